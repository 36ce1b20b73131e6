"""Compares the documents of two conversions, item by item."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

from ..common.json_codec import decode_json
from ..executor.conversion import Conversion
from ..executor.documents import PendingDocument
from ..executor.encoding import split_items
from ..redaction import NO_SECRETS, SecretSet, redact
from ..runtime.values import NO_VALUE, find_differences
from ..targets.base import Target

# Takes the place of an item's name for a change outside the items.
_HEADER_NAME = "(the document)"


class FieldChange(NamedTuple):
    """A changed value. `path` is "" if the whole item was added or removed, and an absent value is NO_VALUE."""

    document_name: str
    item_name: str
    path: str
    old_value: Any
    new_value: Any


@dataclass
class DocumentDiff:
    changes: list[FieldChange] = field(default_factory=list)
    # The number of items in either conversion, and of those that differ.
    item_count: int = 0
    changed_item_count: int = 0
    # The key of an item's verdict, or None if no output has verdicts.
    verdict_key: str | None = None
    # Whether every change is in a field to which the target gives no meaning.
    is_free_form_only: bool = True


def compare_conversions(old: Conversion, new: Conversion) -> DocumentDiff:
    """Return the differences between the documents of `old` and `new`, with secrets redacted."""
    diff = DocumentDiff()
    for old_document, new_document in _pair_documents(old.documents, new.documents):
        document = new_document or old_document
        assert document
        program = new.program if new_document else old.program
        target = program.targets[document.output_name]
        diff.verdict_key = target.verdict_key or diff.verdict_key
        if old_document and new_document:
            diff.changes.extend(_compare_headers(old_document, new_document, target))
        _compare_items(diff, old_document, new_document, document.name, target)

    # The settings that hold a secret may be declared by only one of the two mappings.
    secrets = NO_SECRETS.union(*(document.secrets for document in old.documents + new.documents))
    diff.changes = [_redact_change(change, secrets) for change in diff.changes]
    targets = new.program.targets.values()
    diff.is_free_form_only = all(any(target.is_free_form(change.path) for target in targets) for change in diff.changes)
    return diff


def _pair_documents(
    old_documents: list[PendingDocument], new_documents: list[PendingDocument]
) -> Iterator[tuple[PendingDocument | None, PendingDocument | None]]:
    """Pair documents by name, and the remaining ones by their order in an output, since a change can rename them."""
    old_documents_by_name = {document.name: document for document in old_documents}
    paired_names = set()
    for document in new_documents:
        if document.name in old_documents_by_name:
            paired_names.add(document.name)
            yield old_documents_by_name[document.name], document

    old_unpaired = [document for document in old_documents if document.name not in paired_names]
    new_unpaired = [document for document in new_documents if document.name not in paired_names]
    for output_name in dict.fromkeys(document.output_name for document in new_documents + old_documents):
        yield from zip_longest(
            [document for document in old_unpaired if document.output_name == output_name],
            [document for document in new_unpaired if document.output_name == output_name],
        )


def _compare_headers(old: PendingDocument, new: PendingDocument, target: Target) -> Iterator[FieldChange]:
    # The summary is computed from the items, so its changes would repeat theirs.
    blank_summary = {target.summary_key: None}
    for difference in find_differences(old.header | blank_summary, new.header | blank_summary):
        yield FieldChange(new.name, _HEADER_NAME, *difference)


def _compare_items(
    diff: DocumentDiff, old: PendingDocument | None, new: PendingDocument | None, document_name: str, target: Target
) -> None:
    """Add the changes between the items of `old` and `new` to `diff`, and update its counts."""
    removed_items, added_items = _find_unequal_items(old, new)
    old_items = _index_items_by_name(removed_items, target)
    new_items = _index_items_by_name(added_items, target)
    names = list(new_items | old_items)
    old_item_count = sum(array.length for array in old.arrays.values()) if old else 0
    diff.item_count += old_item_count - removed_items.total() + len(names)
    for name in names:
        # Items with different bytes can still be equal, if only the order of their keys differs.
        differences = list(find_differences(old_items.get(name, NO_VALUE), new_items.get(name, NO_VALUE)))
        if differences:
            diff.changed_item_count += 1
            diff.changes.extend(FieldChange(document_name, name, *difference) for difference in differences)


def _find_unequal_items(
    old: PendingDocument | None, new: PendingDocument | None
) -> tuple[Counter[bytes], Counter[bytes]]:
    """Return the encoded items that only `old` has, and those that only `new` has."""
    old_items = Counter[bytes]()
    new_items = Counter[bytes]()
    old_blocks = old.iterate_blocks() if old else ()
    new_blocks = new.iterate_blocks() if new else ()
    for old_block, new_block in zip_longest(old_blocks, new_blocks, fillvalue=b""):
        # Most blocks are equal, and skipping them keeps their items out of memory.
        if old_block != new_block:
            old_items.update(split_items(old_block))
            new_items.update(split_items(new_block))
    return old_items - new_items, new_items - old_items


def _index_items_by_name(encoded_items: Counter[bytes], target: Target) -> dict[str, Any]:
    """Return the decoded items by name. The second item of a name gets the suffix ` (2)`, and so on."""
    items_by_name = {}
    name_counts = Counter[str]()
    for item in map(decode_json, encoded_items.elements()):
        name = _format_item_name(item, target)
        name_counts[name] += 1
        if name_counts[name] > 1:
            name = f"{name} ({name_counts[name]})"
        items_by_name[name] = item
    return items_by_name


def _format_item_name(item: Any, target: Target) -> str:
    """Return the id of `item` or, if it has none, its first value, followed by its attempt number if it has one."""
    if not isinstance(item, dict):
        return ""
    first_value = next(iter(item.values()), "")
    name = str(item.get(target.item_id_key, first_value))
    return f"{name} #{item[target.attempt_key]}" if target.attempt_key in item else name


def _redact_change(change: FieldChange, secrets: SecretSet) -> FieldChange:
    def redact_value(value: Any) -> Any:
        return value if value is NO_VALUE else redact(value, change.path, secrets)

    names = [change.document_name, change.item_name, change.path]
    document_name, item_name, path = redact(names, secrets=SecretSet(secrets.credentials))
    return FieldChange(document_name, item_name, path, redact_value(change.old_value), redact_value(change.new_value))
