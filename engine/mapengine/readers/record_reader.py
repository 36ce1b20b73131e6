"""Reads the records of a source's files: decodes, migrates and profiles them, and reports what is invalid."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import Any

from msgspec.structs import replace

from ..common.config import DEFAULT_CONFIG, ExecutionConfig
from ..diagnostics import Problem, preview_value
from ..ir.sources import Source
from ..runtime.codes import Code
from ..runtime.errors import BadValue
from ..runtime.paths import WHOLE_VALUE
from ..runtime.values import NO_VALUE
from .beside import find_beside_paths
from .directories import DirectoryCache
from .document_reader import SEEKABLE_JSONL, DocumentReader, estimate_decoded_size
from .errors import DecodeError, make_decode_error
from .formats.base import Documents
from .formats.registry import FILE_FORMATS, get_file_format, load_unpickler
from .jsonl import LineBlock, decode_lines, read_first_line, read_line_blocks, read_lines, reread_record
from .partial_decoding import get_record_decoder
from .profiler import Profiler, SourceProfile
from .record_builder import build_record, find_false_conditions, find_secrets, make_record_type_error
from .records import MEMORY_ROOT, ByteRange, LocatedValue, Record, RecordLocation, SourceFile, make_file, make_record
from .scan_plan import ScanPlan

_DEFAULT_SAMPLE_SIZE = 200
_MAX_PROFILED_BESIDE_FILES = 5000


class RecordReader:
    """Reads records for one process. An invalid file or record is skipped, and added to `problems` or `missing`.

    `scan_plans` and `encodings` are keyed by source name.
    """

    def __init__(
        self,
        scan_plans: dict[str, ScanPlan],
        directories: DirectoryCache,
        profiles_all_fields: bool,
        encodings: dict[str, str],
        config: ExecutionConfig = DEFAULT_CONFIG,
    ) -> None:
        self.scan_plans = scan_plans
        self.directories = directories
        self.profiles_all_fields = profiles_all_fields
        self.encodings = encodings
        self.config = config
        self.sources = {name: scan_plan.source for name, scan_plan in scan_plans.items()}
        self.document_reader = DocumentReader(encodings, config)
        self.problems: list[Problem] = []
        # The source name of each unreadable file that counts as missing, by path.
        self.missing_files: dict[str, str] = {}
        self._profilers = {
            name: Profiler(scan_plan.profile_spec, profiles_all_fields) for name, scan_plan in scan_plans.items()
        }
        # Several rows can join one `beside` file, which must be profiled only once.
        self._profiled_beside_files: set[tuple[str, str]] = set()

    def get_format(self, path: str, source: Source) -> str:
        return self.document_reader.get_format(path, source)

    def is_plain_json(self, file: SourceFile) -> bool:
        return self.document_reader.is_plain_json(file, self.sources[file.source])

    def find_files_beside(self, anchor: Any, source: Source, step: int) -> Iterator[SourceFile]:
        """Yield the files of `source` beside `anchor`, in reverse order if `step` is -1. Raises BadValue."""
        for path, captures in find_beside_paths(self.directories, anchor, source, step):
            yield make_file(path, source.name, captures, self.document_reader.get_format(path, source))

    def read_file(
        self, file: SourceFile, documents: Documents | None = None, is_profiled: bool = False
    ) -> Iterable[Record]:
        """Return the records of `file`, and profile them unless `is_profiled`.

        `documents` is the file's content, if the caller has decoded it.
        """
        source = self.sources[file.source]
        if source.is_beside:
            is_profiled = self._mark_profiled(file) or is_profiled
        if file.format == SEEKABLE_JSONL:
            return self.read_range(ByteRange(file, is_profiled=is_profiled))
        if documents is None and (record := self._read_single_record(file, source, is_profiled)):
            return [record]
        return self._build_records(file, self._read_values(file, documents), is_profiled)

    def read_range(self, byte_range: ByteRange) -> Iterator[Record]:
        """Return the records in a range of a JSON Lines file."""
        blocks = self._read_line_blocks(byte_range)
        return chain.from_iterable(self._decode_block(byte_range, lines, locations) for lines, locations in blocks)

    def read_documents(
        self, path: str, file_format: str, source: Source, is_whole: bool = False, is_pruned: bool = False
    ) -> Documents:
        """Return the top-level values of a file. Raises DecodeError.

        The fields that no rule reads may be null: in Parquet unless `is_whole`, and in other formats if `is_pruned`.
        """
        if path in self.directories.memory:
            return [(self.directories.memory[path].records, RecordLocation(path))]
        scan_plan = self.scan_plans[source.name]
        if self.profiles_all_fields:
            projection = WHOLE_VALUE
        elif file_format == "parquet":
            projection = WHOLE_VALUE if is_whole or source.records else scan_plan.required_paths
        else:
            projection = scan_plan.required_file_paths if is_pruned else WHOLE_VALUE
        return self.document_reader.decode_file(path, file_format, scan_plan, projection)

    def read_for_identification(self, path: str, file_format: str, source: Source) -> Documents:
        """Return enough of the file's documents to find its first record. Raises DecodeError."""
        if file_format == SEEKABLE_JSONL:
            return [read_first_line(path)]
        return self.read_documents(path, file_format, source, is_pruned=True)

    def split_records(self, source: Source, documents: Documents) -> Iterator[LocatedValue]:
        """Yield the value that the source's `records` selects from each document, or its elements if it is a list."""
        for value, location in documents:
            is_selectable = not isinstance(value, DecodeError) and not location.path.startswith(MEMORY_ROOT)
            if source.select_records and is_selectable:
                try:
                    value = source.select_records(list(value) if type(value) is tuple else value)
                except (BadValue, ValueError, ArithmeticError) as error:
                    value = DecodeError(f"The source's `records` expression failed: {error}", location)
            if not isinstance(value, list | tuple):
                yield value, location
                continue
            if not any(map(isinstance, value, repeat(dict))):
                value = value[:1]  # a list without records gives one error, whatever its length
            for position, element in enumerate(value, 1):
                yield element, replace(location, position=position)

    def migrate_record(self, value: Any, source_name: str, location: RecordLocation, is_pickled: bool = False) -> Any:
        """Return `value` in the source's current schema. A migration that fails is reported and skipped."""
        if not isinstance(value, dict):
            return value
        for migration in self.scan_plans[source_name].migrations:
            if migration.required_key is not None and migration.required_key not in value:
                continue
            try:
                value = migration.apply(value, is_pickled)
            except BadValue as error:
                problem = Problem(
                    error.message,
                    migration.rule.span,
                    f"sources.{source_name}.formerly",
                    str(location),
                    "" if error.value is NO_VALUE else preview_value(error.value),
                    error.hint,
                    code=Code.MIGRATION_FAILED,
                )
                self.problems.append(problem)
        return value

    def migrate_silently(self, value: Any, source_name: str, location: RecordLocation, is_pickled: bool) -> Any:
        """Return `value` in the source's current schema, without reporting the migrations that fail."""
        problem_count = len(self.problems)
        value = self.migrate_record(value, source_name, location, is_pickled)
        del self.problems[problem_count:]
        return value

    def sample_records(self, file: SourceFile, locations: set[RecordLocation] | None = None) -> list[LocatedValue]:
        """Return the migrated values at `locations`, or else the first values of `file`. No error is reported."""
        is_pickled = file.format == "pickle"
        try:
            return [
                (self.migrate_silently(value, file.source, location, is_pickled), location)
                for value, location in self._read_sample(file, locations)
            ]
        except DecodeError:
            return []

    def profile_value(self, value: dict[str, Any], file: SourceFile, location: RecordLocation, size: int) -> None:
        """Add one record of `size` bytes to the profile of its source."""
        self._profilers[file.source].add_records([value], file, [location], size)

    def take_profiles(self) -> dict[str, SourceProfile]:
        """Return the profile of each source that has had records since the previous call."""
        return {name: profile for name, profiler in self._profilers.items() if (profile := profiler.take_profile())}

    def report_decode_error(self, source: Source, error: DecodeError) -> None:
        """Add `error` to `problems`, or its file to `missing` if the source allows that."""
        path = error.location.path
        if source.unreadable_is_missing and not error.is_fatal:
            self.missing_files[path] = source.name
            return
        problem = Problem(
            error.message,
            source.span,
            f"sources.{source.name}",
            str(error.location),
            hint=error.get_hint(source.name),
            # A file with an unknown extension may be valid in a format that another mapping declares.
            code=error.code if error.is_fatal or get_file_format(path) else Code.UNKNOWN_FORMAT,
        )
        self.problems.append(problem)

    def _mark_profiled(self, file: SourceFile) -> bool:
        """Add `file` to the recently profiled `beside` files, and return True if it was among them."""
        key = file.source, file["path"]
        was_profiled = key in self._profiled_beside_files
        if len(self._profiled_beside_files) >= _MAX_PROFILED_BESIDE_FILES:
            self._profiled_beside_files.clear()
        self._profiled_beside_files.add(key)
        return was_profiled

    def _read_single_record(self, file: SourceFile, source: Source, is_profiled: bool) -> Record | None:
        """Return the record of a JSON or pickle file that is one valid object, or None for any other file.

        This is the fast path for the most common kind of file. The general path reports errors.
        """
        path = file["path"]
        document_reader = self.document_reader
        is_pickled = file.format == "pickle"
        if not is_pickled and not document_reader.is_plain_json(file, source):
            return None
        if document_reader.has_failed(path, file.format, source):
            return None
        location = RecordLocation(path)
        try:
            content = document_reader.read_content(path)
            value = load_unpickler()(content) if is_pickled else get_record_decoder(None)(content)
            if source.select_records:
                value = source.select_records(list(value) if type(value) is tuple else value)
            if not isinstance(value, dict):
                return None
            if source.migration_rules:
                value = self.migrate_record(value, source.name, location, is_pickled)
            record = build_record(value, file, location, self.scan_plans[source.name])
        except MemoryError as error:
            document_reader.cache_read_error(path, make_decode_error(error, location, file.format))
            return None
        except Exception:  # a damaged pickle can raise any exception
            return None
        if not is_profiled:
            self.profile_value(value, file, location, len(content))
        return record

    def _read_line_blocks(self, byte_range: ByteRange) -> Iterator[LineBlock]:
        try:
            yield from read_line_blocks(byte_range.file["path"], byte_range.start, byte_range.end)
        except DecodeError as error:
            self.report_decode_error(self.sources[byte_range.file.source], error)

    def _decode_block(
        self, byte_range: ByteRange, lines: list[bytes], locations: list[RecordLocation]
    ) -> Iterable[Record]:
        """Return the records of consecutive lines. If every line is a strict JSON object, no Python loop runs."""
        file = byte_range.file
        scan_plan = self.scan_plans[file.source]
        try:
            values = list(map(get_record_decoder(None), lines))
            if scan_plan.migrations:
                values = list(map(self.migrate_record, values, repeat(file.source), locations))
            if scan_plan.secret_finder.tree:
                secrets = map(find_secrets, values, locations, repeat(scan_plan))
                records = list(map(make_record, values, repeat(file), locations, secrets))
            else:
                records = list(map(make_record, values, repeat(file), locations))
        except (ValueError, RecursionError, MemoryError, DecodeError):
            # Decoding line by line accepts blank lines and NaN, and locates each error.
            return self._build_records(file, decode_lines(lines, locations), byte_range.is_profiled)
        if not byte_range.is_profiled:
            self._profilers[file.source].add_records(values, file, locations, sum(map(len, lines)))
        return records

    def _build_records(self, file: SourceFile, values: Iterable[LocatedValue], is_profiled: bool) -> Iterator[Record]:
        """Yield a record for each object in `values`, and report every other value."""
        source = self.sources[file.source]
        scan_plan = self.scan_plans[file.source]
        has_string_cells = file.format != SEEKABLE_JSONL and FILE_FORMATS[file.format].has_string_cells
        is_first_record = True
        try:
            for value, location in values:
                if not isinstance(value, dict):
                    error = value if isinstance(value, DecodeError) else make_record_type_error(value, location)
                    self.report_decode_error(source, error)
                    continue
                if source.migration_rules:
                    value = self.migrate_record(value, source.name, location, file.format == "pickle")
                if not is_profiled:
                    # If records have no byte lengths, the first one accounts for the whole file.
                    size = location.length
                    if is_first_record and not size:
                        size = estimate_decoded_size(file)
                    is_first_record = False
                    self.profile_value(value, file, location, size)
                if has_string_cells:
                    self.problems.extend(find_false_conditions(value, location, scan_plan))
                yield build_record(value, file, location, scan_plan)
        except DecodeError as error:
            self.report_decode_error(source, error)

    def _read_values(self, file: SourceFile, documents: Documents | None) -> Iterator[LocatedValue]:
        """Yield the value of each record. As a generator, it raises DecodeError only on iteration."""
        source = self.sources[file.source]
        yield from self.split_records(source, documents or self.read_documents(file["path"], file.format, source))

    def _read_sample(self, file: SourceFile, locations: set[RecordLocation] | None) -> Iterable[LocatedValue]:
        if file.format != SEEKABLE_JSONL:
            source = self.sources[file.source]
            values = self.split_records(source, self.read_documents(file["path"], file.format, source, is_whole=True))
        elif locations:
            return [(reread_record(location), location) for location in sorted(locations)]
        else:
            values = read_lines(file["path"])
        if locations is None:
            return islice(values, _DEFAULT_SAMPLE_SIZE)
        return islice(((value, location) for value, location in values if location in locations), len(locations))
