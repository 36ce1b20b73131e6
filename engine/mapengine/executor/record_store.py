"""Holds the files and projected records of an input, and tracks which of them rules have used."""

import os
from collections.abc import Iterable
from copy import copy
from typing import NamedTuple

from ..readers.records import ByteRange, Record, SourceFile, make_record
from .stats import ExecutionStats

_UNUSED_REASON = "Not referenced by any rule: no loop or join selected it, or it is a duplicate."


class FileUsage(NamedTuple):
    is_used: bool
    is_streamed: bool
    used_record_indexes: list[int]


class RecordStore:
    def __init__(self, source_names: Iterable[str]) -> None:
        # The absolute paths that were searched for input.
        self.input_roots: list[str] = []
        # A sample of the readable files that belong to no source.
        self.unmatched_paths: list[str] = []
        self.files_by_source: dict[str, list[SourceFile]] = {name: [] for name in source_names}
        # A JSON Lines file has no entry until a rule needs its records in memory.
        self.records_by_path: dict[str, list[Record]] = {}
        # The files whose every record is mapped as it is read.
        self.streamed_paths: set[str] = set()
        self._profiled_paths: set[str] = set()

    def add_file(self, file: SourceFile, records: list[Record] | None) -> None:
        self.files_by_source[file.source].append(file)
        if records is not None:
            self.records_by_path[file["path"]] = records

    def split_into_ranges(self, file: SourceFile, range_bytes: int) -> list[ByteRange]:
        """Return ranges that cover a JSON Lines file. Only the ranges of the first call are to be profiled."""
        path = file["path"]
        is_profiled = path in self._profiled_paths
        self._profiled_paths.add(path)
        starts = range(0, os.path.getsize(path), range_bytes)
        return [ByteRange(file, start, start + range_bytes, is_profiled) for start in starts]

    def copy(self) -> "RecordStore":
        """Return a store with the same input, in which records and files are marked as used independently."""
        store = RecordStore(self.files_by_source)
        store.input_roots = self.input_roots
        store._profiled_paths = set(self._profiled_paths)
        for files in self.files_by_source.values():
            for file in files:
                copied_file = copy(file)
                records = self.records_by_path.get(file["path"])
                store.add_file(copied_file, records and [_copy_record(record, copied_file) for record in records])
        return store

    def is_used(self, file: SourceFile) -> bool:
        if file.is_used or file["path"] in self.streamed_paths:
            return True
        return any(record.is_used for record in self.records_by_path.get(file["path"], ()))

    def get_usage(self, file: SourceFile) -> FileUsage:
        records = self.records_by_path.get(file["path"], ())
        used_indexes = [index for index, record in enumerate(records) if record.is_used]
        return FileUsage(file.is_used, file["path"] in self.streamed_paths, used_indexes)

    def merge_usage(self, file: SourceFile, usage: FileUsage) -> None:
        """Mark what was used of `file` in a copy of this store."""
        file.is_used |= usage.is_used
        if usage.is_streamed:
            self.streamed_paths.add(file["path"])
        for index in usage.used_record_indexes:
            self.records_by_path[file["path"]][index].is_used = True

    def count_unused(self, source_name: str, stats: ExecutionStats) -> None:
        """Count the unused files of a source as skipped, and the unused records of its other files."""
        for file in self.files_by_source[source_name]:
            records = self.records_by_path.get(file["path"])
            if records == [] or file["path"] in self.streamed_paths:
                continue
            unused_records = [record for record in records or () if not record.is_used]
            if records and len(unused_records) < len(records):
                if unused_records:
                    example = unused_records[0].location
                    stats.count_skipped(source_name, "record", _UNUSED_REASON, example, len(unused_records))
            elif not file.is_used:
                unit = "directory" if file.is_directory else "file"
                stats.count_skipped(source_name, unit, _UNUSED_REASON, file.location)


def _copy_record(record: Record, file: SourceFile) -> Record:
    return make_record(record, file, record.location, record.secrets, record.is_partial)
