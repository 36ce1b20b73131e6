"""Reverses documents one at a time, and merges the results."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ...common.json_codec import decode_json, encode_spaced_json
from ...compiler.program import Program
from ...diagnostics import DataError, Problem, deduplicate_problems
from ...runtime.codes import Code
from .documents import NamedDocument, ReverseTask, create_reverse_task
from .edits import find_header_edits, find_item_edits, list_unchecked_fields
from .records import RebuiltRecord, RecordRebuilder

# The JSON of each record, by the path of its file relative to the source's root directory.
EncodedFiles = dict[str, list[bytes]]


@dataclass
class Reversal:
    """The source files that were rebuilt from some documents."""

    encoded_files: EncodedFiles = field(default_factory=dict, repr=False)
    # Warnings about the edits, fields and sources that could not be restored.
    notes: list[Problem] = field(default_factory=list)
    # The fields in which an edit is neither reversed nor detected.
    unchecked: list[str] = field(default_factory=list)
    # The written files that replaced an earlier version with different content.
    replaced: list[str] = field(default_factory=list)
    # For each path, the index of the first document that gave that file.
    document_index_by_path: dict[str, int] = field(default_factory=dict)

    @cached_property
    def files(self) -> dict[str, list[dict[str, Any]]]:
        """The records of each file, by path."""
        return {path: list(map(decode_json, lines)) for path, lines in self.encoded_files.items()}

    @property
    def records(self) -> list[dict[str, Any]]:
        return [record for records in self.files.values() for record in records]


class DocumentReversal(NamedTuple):
    """The part of a Reversal that comes from one document."""

    files: EncodedFiles
    warnings: list[Problem]
    unchecked_fields: list[str]


DocumentReverser = Callable[[Program, dict[str, Any], NamedDocument], DocumentReversal]


def reverse_items(task: ReverseTask) -> tuple[list[RebuiltRecord], list[Problem]]:
    """Return the records that the document's items give, and the warnings about those items."""
    rebuilder = RecordRebuilder(task)
    records = rebuilder.rebuild_records()
    return records, [*rebuilder.warnings, *find_item_edits(task, records)]


def encode_records(records: list[RebuiltRecord]) -> EncodedFiles:
    files: EncodedFiles = {}
    for record in records:
        files.setdefault(record.path, []).append(encode_spaced_json(record.fields))
    return files


def reverse_document(program: Program, params: dict[str, Any], document: NamedDocument) -> DocumentReversal:
    task = create_reverse_task(program, params, document)
    records, warnings = reverse_items(task)
    header_edits = find_header_edits(task, records)
    warnings.extend(header_edits or ())
    unchecked_fields = list_unchecked_fields(task, records, is_header_checked=header_edits is not None)
    return DocumentReversal(encode_records(records), warnings, unchecked_fields)


def reverse_documents(
    program: Program,
    documents: list[NamedDocument],
    params: dict[str, Any],
    reverse_one_document: DocumentReverser = reverse_document,
) -> Reversal:
    """Return the source files of all `documents`. Raises DataError if no record can be rebuilt."""
    reversal = Reversal()
    for document_index, document in enumerate(documents):
        files, warnings, unchecked_fields = reverse_one_document(program, params, document)
        reversal.notes.extend(warnings)
        _add_files(reversal, files, document_index)
        reversal.unchecked = list(dict.fromkeys(reversal.unchecked + unchecked_fields))
    reversal.notes = deduplicate_problems(reversal.notes)
    if not reversal.encoded_files:
        problem = Problem("No source record can be rebuilt from these documents.", code=Code.NOTHING_TO_REVERSE)
        raise DataError([*reversal.notes, problem])
    return reversal


def _add_files(reversal: Reversal, files: EncodedFiles, document_index: int) -> None:
    """Add `files` to `reversal`. A file whose path is taken, ignoring case, goes into a numbered directory.

    A file that is already there with the same content is added only once, as when two judges scored one run.
    """
    taken_paths = {path.casefold() for path in reversal.encoded_files}
    for requested_path, lines in files.items():
        path = requested_path
        copy_number = 1
        while path.casefold() in taken_paths and reversal.encoded_files.get(path) != lines:
            copy_number += 1
            path = f"{copy_number}/{requested_path}"
        if path != requested_path:
            message = "Two different files have the same path, so the later one is in a numbered directory."
            reversal.notes.append(Problem(message, location=path, code=Code.PATH_COLLISION))
        taken_paths.add(path.casefold())
        reversal.encoded_files[path] = lines
        reversal.document_index_by_path.setdefault(path, document_index)
