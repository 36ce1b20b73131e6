"""Renders a DocumentDiff as a Markdown summary line and a table of examples."""

from collections.abc import Iterator
from typing import Any

from ..diagnostics import preview_value
from ..docs.markdown import render_table
from ..docs.markup import format_code
from ..runtime.limits import MEGABYTE
from ..runtime.values import NO_VALUE
from .document_diff import DocumentDiff, FieldChange

# Every other field has one example.
_MAX_VERDICT_EXAMPLES = 10
_EXCERPT_LENGTH = 70
# An excerpt skips a common prefix that is longer than this, except for its last `_CONTEXT_LENGTH` characters.
_MAX_COMMON_PREFIX_LENGTH = 40
_CONTEXT_LENGTH = 20


def render_document_diff(diff: DocumentDiff) -> Iterator[str]:
    if not diff.changes:
        conclusion = "The documents are equal."
    elif diff.is_free_form_only:
        conclusion = "The documents differ only in metadata."
    else:
        conclusion = "The documents differ."
    verdict_count = sum(change.path == diff.verdict_key for change in diff.changes)
    yield (
        f"{conclusion} **Records that change: {diff.changed_item_count:,} of {diff.item_count:,}. "
        f"Verdicts that change: {verdict_count:,}.**"
    )
    yield ""
    yield from render_table(["Field", "Records", "Example", "Before", "After"], list(_generate_rows(diff)))


def _generate_rows(diff: DocumentDiff) -> Iterator[list[str | list[str]]]:
    changes_by_path: dict[str, list[FieldChange]] = {}
    for change in diff.changes:
        changes_by_path.setdefault(change.path, []).append(change)
    for path in sorted(changes_by_path, key=lambda path: _rank_path(path, diff.verdict_key)):
        changes = changes_by_path[path]
        field_cell = format_code(path) if path else "the whole record"
        item_count = len({(change.document_name, change.item_name) for change in changes})
        example_count = _MAX_VERDICT_EXAMPLES if path == diff.verdict_key else 1
        for change in changes[:example_count]:
            example_cell = [format_code(change.item_name), change.document_name]
            yield [field_cell, f"{item_count:,}", example_cell, *_format_value_cells(change)]


def _rank_path(path: str, verdict_key: str | None) -> int:
    """Return a sort key that puts the verdict first, then scores and nested verdicts, and then all other fields."""
    if path == verdict_key:
        return 0
    is_nested_verdict = verdict_key is not None and path.endswith(verdict_key)
    return 1 if is_nested_verdict or path.endswith("score") else 2


def _format_value_cells(change: FieldChange) -> list[str]:
    """Return the cells for the old and the new value. Long values are shown from where they start to differ."""
    old_text = _encode_value(change.old_value, change.path)
    new_text = _encode_value(change.new_value, change.path)
    character_pairs = enumerate(zip(old_text, new_text, strict=False))
    prefix_length = next((index for index, (old, new) in character_pairs if old != new), 0)
    start = prefix_length - _CONTEXT_LENGTH if prefix_length > _MAX_COMMON_PREFIX_LENGTH else 0
    return [format_code(_make_excerpt(text, start)) if text else "none" for text in (old_text, new_text)]


def _encode_value(value: Any, path: str) -> str:
    """Return the redacted JSON of `value`, or "" if it is absent."""
    return "" if value is NO_VALUE else preview_value(value, path, MEGABYTE)


def _make_excerpt(text: str, start: int) -> str:
    end = start + _EXCERPT_LENGTH
    leading_ellipsis = "…" if start > 0 else ""
    trailing_ellipsis = "…" if end < len(text) else ""
    return leading_ellipsis + text[start:end] + trailing_ellipsis
