"""Reads records for building tables. All of them are in memory at once, so each keeps only the fields needed there."""

from contextlib import suppress
from typing import Any

from .document_reader import SEEKABLE_JSONL
from .errors import DecodeError
from .projection import RecordProjector
from .record_reader import RecordReader
from .records import ByteRange, Record, SourceFile, make_record

# The formats whose decoders can skip the values that no rule reads.
_PROJECTED_FORMATS = ("json", "zip")


class RecordScanner:
    """With `retains_full_records`, a record that could be read again is kept whole instead."""

    def __init__(self, reader: RecordReader, retains_full_records: bool = False) -> None:
        self.reader = reader
        self.retains_full_records = retains_full_records
        self._projector = RecordProjector()

    def scan_file(self, file: SourceFile, documents: Any = None) -> list[Record]:
        """Return the projected records of `file`. `documents` is its content, if the caller has decoded it."""
        source = self.reader.sources[file.source]
        if documents is None and file.format in _PROJECTED_FORMATS and not source.is_beside:
            # After an error, `read_file` reports it.
            with suppress(DecodeError):
                documents = self.reader.read_documents(file["path"], file.format, source, is_pruned=True)
        records = list(self.reader.read_file(file, documents))
        is_reloadable = file.format == SEEKABLE_JSONL or self._is_single_object_file(file, records)
        return [self._project_record(record, is_reloadable) for record in records]

    def scan_range(self, byte_range: ByteRange) -> list[Record]:
        """Return the projected records in a range of a JSON Lines file."""
        return [self._project_record(record, is_reloadable=True) for record in self.reader.read_range(byte_range)]

    def _is_single_object_file(self, file: SourceFile, records: list[Record]) -> bool:
        return len(records) == 1 and self.reader.is_plain_json(file) and records[0].location == file.location

    def _project_record(self, record: Record, is_reloadable: bool) -> Record:
        if is_reloadable and self.retains_full_records:
            return record
        scan_plan = self.reader.scan_plans[record.file.source]
        fields, is_partial = self._projector.project_record(record, scan_plan, is_reloadable)
        if fields is record:
            return record
        return make_record(fields, record.file, record.location, record.secrets, is_partial)
