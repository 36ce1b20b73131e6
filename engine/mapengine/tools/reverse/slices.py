"""Reverses a large JSON document in parallel, in slices of its items, if those are independent of each other."""

import os
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from ...common.json_codec import decode_json
from ...compiler.program import Program
from ...converter import read
from ...diagnostics import DataError
from ...executor.context import RuntimeContext
from ...executor.jobs import split_into_batches
from ...executor.options import ExecutionOptions
from ...runtime.limits import FILE_BYTES, MEGABYTE
from ...runtime.validation import Document
from .documents import NamedDocument, ReverseTask, create_reverse_task
from .edits import find_header_edits, list_unchecked_fields
from .reversal import DocumentReversal, encode_records, reverse_document, reverse_items

MIN_SLICED_BYTES = 4 * MEGABYTE
ITEMS_PER_SLICE = 250
# After one of these, the document is reversed whole, which either succeeds or reports the error with its location.
_SLICING_ERRORS = (ValueError, RecursionError, DataError)


class _UnreadFile(NamedTuple):
    path: str


class _Slice(NamedTuple):
    document_name: str
    header: Document
    list_key: str
    # The JSON of each item, as `msgspec.Raw` or bytes.
    encoded_items: list[Any]
    is_first: bool

    def __reduce__(self) -> tuple[Any, ...]:
        # A `Raw` is a view of the file's content, and is copied only when its slice is sent to a worker.
        return _Slice, tuple(self._replace(encoded_items=list(map(bytes, self.encoded_items))))


def read_unless_large(path: str | os.PathLike[str]) -> Any:
    """Return the content of `path` or, for a large JSON file, a placeholder that `reverse_in_slices` accepts."""
    path = os.fspath(path)
    is_large = os.path.isfile(path) and MIN_SLICED_BYTES < os.path.getsize(path) < FILE_BYTES
    return _UnreadFile(path) if is_large and path.endswith(".json") else read(path)


def reverse_in_slices(jobs: int, program: Program, params: dict[str, Any], document: NamedDocument) -> DocumentReversal:
    """Return what `reverse_document` does, using `jobs` processes if `read_unless_large` left `document` unread."""
    name, content = document
    if not isinstance(content, _UnreadFile):
        return reverse_document(program, params, document)
    context = RuntimeContext(program, ExecutionOptions([], params, jobs=jobs))
    try:
        with suppress(*_SLICING_ERRORS):
            slices = _split_file(program, params, name, content.path)
            reversals = list(filter(None, context.runner.run_jobs(context, _reverse_slice, slices, len(slices))))
            if slices and len(reversals) == len(slices):
                return _merge_reversals(reversals, name)
    finally:
        context.runner.close()
    return reverse_document(program, params, NamedDocument(name, read(content.path)))


def _split_file(program: Program, params: dict[str, Any], name: str, path: str) -> list[_Slice]:
    """Return the slices of the document at `path`, or none if its items are not independent."""
    with open(path, "rb") as stream:
        encoded_members = msgspec.json.decode(stream.read(), type=dict[str, msgspec.Raw])
    # The keys suffice to identify the output.
    task = create_reverse_task(program, params, NamedDocument(name, {key: [] for key in encoded_members}))
    if not _are_items_independent(task):
        return []
    encoded_items = msgspec.json.decode(encoded_members.pop(task.list_key), type=list[msgspec.Raw])
    header = {key: decode_json(bytes(member)) for key, member in encoded_members.items()}
    return [
        _Slice(name, header, task.list_key, list(batch), is_first=index == 0)
        for index, batch in enumerate(split_into_batches(encoded_items, ITEMS_PER_SLICE))
    ]


def _are_items_independent(task: ReverseTask) -> bool:
    """Return True if each item depends on its own record alone, and on no variable of the document."""
    document_variables = {symbol.name for symbol in task.output.rule.scope.symbols}
    plans = [task.program.list_plans[block] for block in task.blocks]
    return all(
        plan.is_streamed and not plan.global_input and document_variables.isdisjoint(plan.used_fields) for plan in plans
    )


def _reverse_slice(context: RuntimeContext, item_slice: _Slice) -> DocumentReversal | None:
    """Return None if the slice fails, or if it is the first and does not reproduce the document's header."""
    try:
        items = [decode_json(bytes(encoded_item)) for encoded_item in item_slice.encoded_items]
        document = NamedDocument(item_slice.document_name, item_slice.header | {item_slice.list_key: items})
        task = create_reverse_task(context.program, context.params, document)
        records, warnings = reverse_items(task)
    except _SLICING_ERRORS:
        return None
    if not item_slice.is_first:
        return DocumentReversal(encode_records(records), warnings, unchecked_fields=[])
    if find_header_edits(task, records) != []:
        return None
    unchecked_fields = list_unchecked_fields(task, records, is_header_checked=True)
    return DocumentReversal(encode_records(records), warnings, unchecked_fields)


def _merge_reversals(reversals: list[DocumentReversal], document_name: str) -> DocumentReversal:
    merged, *other_reversals = reversals
    for reversal in other_reversals:
        for path, lines in reversal.files.items():
            merged.files.setdefault(path, []).extend(lines)
        # Every slice repeats the warnings about the whole document.
        merged.warnings.extend(warning for warning in reversal.warnings if warning.location != document_name)
    return merged
