"""Compares the references of two versions of a mapping, and renders the differences as Markdown."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from ..compiler.program import Program
from ..diagnostics import format_unified_diff
from ..ir.mapping import MappingSpec
from ..redaction import redact
from .blocks import Cell
from .context import ReviewContext
from .markdown import escape_prose, render_code_block, render_table
from .markup import format_code, format_sentence, strip_link_labels, strip_links
from .reference import build_reference
from .reference.statements import Statement

# The `---` and `+++` lines of a unified diff.
_DIFF_HEADER_LINE_COUNT = 2


class _TitledStatement(NamedTuple):
    # The statement's subject, after the title of its part.
    title: str
    statement: Statement


class _StatementChange(NamedTuple):
    title: str
    old: Statement | None
    new: Statement | None

    @property
    def label(self) -> str:
        if self.old and self.new:
            return "changed"
        return "added" if self.new else "removed"


def describe_rule_changes(old: Program, new: Program) -> Iterator[str]:
    """Yield Markdown lines for the rules whose behavior changed. Names, order and notes are ignored."""
    rows: list[list[Cell]] = []
    patch_lines = []
    for change in _find_changes(old, new, _get_behavior):
        rows.append([change.title, change.label, _get_plain_lines(change.old), _get_plain_lines(change.new)])
        patch_lines += _render_template_patch(change)
    yield from map(redact, [*render_table(["What", "Change", "Before", "After"], rows), *patch_lines])


def render_changes(old: Program, new: Program, since: str, rules_and_data: str) -> str:
    """Return the Markdown of `docs --since`. `rules_and_data` is the output of `diff`, and `since` names `old`."""
    title = escape_prose(f"{new.spec.title}: changes since {format_code(since)}")
    wording_lines = _describe_wording_changes(old, new) or ["None changed."]
    lines = [f"## {title}", "", rules_and_data, "### Reasons, decisions and questions", "", *wording_lines]
    return "\n".join(lines).rstrip() + "\n"


def _find_changes(old: Program, new: Program, get_content: Callable[[Statement], str]) -> Iterator[_StatementChange]:
    """Yield a change for each statement whose non-empty content the other version does not have under its key."""
    old_statements = _index_statements(old)
    new_statements = _index_statements(new)
    for key in new_statements | old_statements:
        removed = _subtract_statements(old_statements[key], new_statements[key], get_content)
        added = _subtract_statements(new_statements[key], old_statements[key], get_content)
        for old_item, new_item in zip_longest(removed, added):
            yield _StatementChange(
                title=(new_item or old_item).title,
                old=old_item.statement if old_item else None,
                new=new_item.statement if new_item else None,
            )


def _index_statements(program: Program) -> defaultdict[str, list[_TitledStatement]]:
    statements_by_key = defaultdict(list)
    for part in build_reference(ReviewContext(program, conversion=None)).parts:
        for statement in part.statements:
            title = f"{part.short_title}: {strip_links(statement.subject)}"
            statements_by_key[statement.key].append(_TitledStatement(title, statement))
    return statements_by_key


def _subtract_statements(
    items: list[_TitledStatement], other_items: list[_TitledStatement], get_content: Callable[[Statement], str]
) -> list[_TitledStatement]:
    excluded_contents = {"", *(get_content(item.statement) for item in other_items)}
    return [item for item in items if get_content(item.statement) not in excluded_contents]


def _get_behavior(statement: Statement) -> str:
    return strip_link_labels("\n".join([*statement.lines, statement.template_outline]).strip())


def _get_wording(statement: Statement | None) -> str:
    """Return the author's `says` and notes. The `says` of a synthesized rule is only a name, and is left out."""
    if statement is None:
        return ""
    rule = statement.rule
    says = rule.says if rule and not rule.is_synthesized else ""
    return f"{format_sentence(says)} {statement.note}".strip()


def _get_plain_lines(statement: Statement | None) -> list[str]:
    return [strip_links(line) for line in statement.lines] if statement else []


def _render_template_patch(change: _StatementChange) -> list[str]:
    old_outline = change.old.template_outline if change.old else ""
    new_outline = change.new.template_outline if change.new else ""
    if old_outline == new_outline:
        return []
    hunks = format_unified_diff(old_outline, new_outline, "").split("\n", _DIFF_HEADER_LINE_COUNT)[-1]
    return [escape_prose(f"{change.title}:"), "", *render_code_block(hunks, "diff")]


def _describe_wording_changes(old: Program, new: Program) -> list[str]:
    """Return a table of the notes, decisions and questions that differ."""
    rows: list[list[Cell]] = [
        [change.title, _get_wording(change.old), _get_wording(change.new)]
        for change in _find_changes(old, new, _get_wording)
    ]
    old_texts = _index_mapping_texts(old.spec)
    new_texts = _index_mapping_texts(new.spec)
    for key in old_texts | new_texts:
        title, _ = key
        old_text = old_texts.get(key, "")
        new_text = new_texts.get(key, "")
        if old_text != new_text:
            rows.append([title, old_text, new_text])
    return [redact(line) for line in render_table(["What", "Before", "After"], rows)]


def _index_mapping_texts(spec: MappingSpec) -> dict[tuple[str, str], str]:
    """Return the description, decisions and questions by `(title, id)`. Only its text identifies a question."""
    texts = {("Description", ""): spec.description}
    for heading, text in spec.decisions.items():
        texts[f"Decision: {heading}", ""] = text
    for question in spec.questions:
        texts["Question", question] = question
    return texts
