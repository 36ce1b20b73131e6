"""Late materialization: reloads a projected record from its location, when a rule reads more of it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, BinaryIO

from ..runtime.errors import AlreadyReportedError
from .errors import DecodeError, make_decode_error
from .io import read_bytes
from .jsonl import decode_object
from .partial_decoding import DecodedKeys, get_record_decoder
from .record_reader import RecordReader
from .records import Record, RecordLocation, make_record

_MAX_OPEN_FILES = 8


class RecordLoader:
    def __init__(self, reader: RecordReader) -> None:
        self._reader = reader
        # For each source, the record that was loaded last, with its decoded keys. Consecutive rows often share one.
        self._last_loaded: dict[str, tuple[Record, DecodedKeys]] = {}
        self._decoded_keys: dict[str, DecodedKeys] = {}
        self._open_files: dict[str, BinaryIO] = {}
        self._file_stack: ExitStack | None = None
        # A failed row is run again for its diagnostics, which must not exhaust memory again.
        self._memory_errors: dict[RecordLocation, DecodeError] = {}

    @contextmanager
    def open_batch(self, decoded_keys: dict[str, DecodedKeys]) -> Iterator[None]:
        """Inside the block, keep JSON Lines files open, and decode only the `decoded_keys` of each source."""
        self._decoded_keys = decoded_keys
        try:
            with ExitStack() as self._file_stack:
                yield
        finally:
            self._decoded_keys = {}
            self._open_files = {}
            self._file_stack = None

    def load_record(self, record: Record, decodes_all_keys: bool = True) -> Record:
        """Return `record` as its file has it. Reports an unreadable file, and raises AlreadyReportedError."""
        location = record.location
        source_name = record.file.source
        keys = None if decodes_all_keys else self._decoded_keys.get(source_name)
        if source_name in self._last_loaded:
            last_record, last_keys = self._last_loaded[source_name]
            if last_record.location == location and last_keys in (None, keys):
                return last_record
        try:
            fields = self._decode_record(location, keys)
        except DecodeError as error:
            # The record is already in a row, so its file can no longer count as missing.
            error.is_fatal = True
            self._reader.report_decode_error(self._reader.sources[source_name], error)
            raise AlreadyReportedError from None
        fields = self._reader.migrate_record(fields, source_name, location)
        loaded_record = make_record(fields, record.file, location, record.secrets)
        self._last_loaded[source_name] = loaded_record, keys
        return loaded_record

    def _decode_record(self, location: RecordLocation, keys: DecodedKeys) -> Any:
        """Return the `keys` of the record at `location`. Raises DecodeError."""
        if location not in self._memory_errors:
            content = self._read_record_bytes(location)
            try:
                return get_record_decoder(keys)(content)
            except (ValueError, RecursionError):
                return decode_object(content, location)
            except MemoryError as error:
                self._memory_errors[location] = make_decode_error(error, location, "JSON")
        raise self._memory_errors[location]

    def _read_record_bytes(self, location: RecordLocation) -> bytes:
        try:
            stream = self._open_files.get(location.path) or self._open_file(location)
            if stream is None:
                return read_bytes(location.path, location.offset, location.length)
            stream.seek(location.offset)
            return stream.read(location.length)
        except OSError as error:
            raise make_decode_error(error, location, "JSON") from None

    def _open_file(self, location: RecordLocation) -> BinaryIO | None:
        """Open the JSON Lines file of `location` for the rest of the batch. Return None if it cannot be kept open."""
        is_line = location.offset >= 0
        if not is_line or self._file_stack is None or len(self._open_files) == _MAX_OPEN_FILES:
            return None
        stream = self._file_stack.enter_context(open(location.path, "rb", buffering=0))  # noqa: SIM115
        self._open_files[location.path] = stream
        return stream
