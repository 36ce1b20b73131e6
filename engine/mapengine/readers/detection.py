"""Counts the input files that each of several mappings recognizes. A file is decoded once for all of them."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..diagnostics import Problem
from ..ir.mapping import MappingSpec
from ..ir.sources import Source
from ..runtime.paths import EACH_ELEMENT, PathTree, build_path_tree
from .classification import DocumentCache, read_first_record, select_best_candidate
from .directories import DirectoryCache
from .discovery import DiscoveredFile, FileFinder, MatchKind
from .document_reader import SEEKABLE_JSONL
from .errors import DecodeError
from .formats.base import DecodeOptions, Documents
from .formats.registry import read_documents
from .jsonl import read_first_line
from .profiler import ProfileSpec
from .record_reader import RecordReader
from .scan_plan import ScanPlan

# The number of files that are sampled for each mapping.
_SAMPLE_SIZE = 500
# One generic key, such as `question` or `spec`, occurs in unrelated data.
_MIN_EVIDENCE_COUNT = 3


class Detection(NamedTuple):
    # For each mapping, the estimated number of files of each source.
    file_counts: dict[str, Counter[str]]
    # The errors of the files that could not be decoded in any format that was tried.
    problems: list[Problem]


class _SharedDecoder:
    """Decodes the current file once per format, with every field that any of `scan_plans` reads."""

    def __init__(self, scan_plans: list[ScanPlan]) -> None:
        self._columns = frozenset[str]().union(*(scan_plan.columns for scan_plan in scan_plans))
        self._projection: PathTree = build_path_tree(((), scan_plan.required_file_paths) for scan_plan in scan_plans)
        # The documents, or the error, for each format and `by_sheet`.
        self.results: dict[tuple[str, bool], Documents | DecodeError] = {}

    def decode_file(self, path: str, file_format: str, by_sheet: bool) -> Documents:
        key = file_format, by_sheet
        if key not in self.results:
            try:
                self.results[key] = self._read_documents(path, file_format, by_sheet)
            except DecodeError as error:
                self.results[key] = error.detach()
        result = self.results[key]
        if isinstance(result, DecodeError):
            raise result
        return result

    def _read_documents(self, path: str, file_format: str, by_sheet: bool) -> Documents:
        if file_format == SEEKABLE_JSONL:
            return [read_first_line(path)]
        options = DecodeOptions(columns=self._columns, projection=self._projection, by_sheet=by_sheet)
        documents = read_documents(path, file_format, options=options)
        if file_format != "parquet":
            return documents
        # Parquet rows are decoded on iteration.
        first_row = next(iter(documents), None)
        return [first_row] if first_row else []


class _DetectionReader(RecordReader):
    """Identifies files from the documents of a decoder that all mappings share."""

    def __init__(self, scan_plans: dict[str, ScanPlan], directories: DirectoryCache, decoder: _SharedDecoder) -> None:
        super().__init__(scan_plans, directories, profiles_all_fields=False, encodings={})
        self._decoder = decoder

    def read_for_identification(self, path: str, file_format: str, source: Source) -> Documents:
        return self._decoder.decode_file(path, file_format, file_format == "xlsx" and bool(source.records))


def detect_sources(mappings: Mapping[str, tuple[MappingSpec, dict[str, ScanPlan]]], paths: list[str]) -> Detection:
    """Return how many files under `paths` each source of each of `mappings` recognizes."""
    directories = DirectoryCache({})
    decoder = _SharedDecoder([scan_plan for _, scan_plans in mappings.values() for scan_plan in scan_plans.values()])
    detection = Detection({}, [])
    samples_by_path: dict[str, list[tuple[RecordReader, DiscoveredFile, Counter[str], int]]] = {}
    for name, (spec, scan_plans) in mappings.items():
        finder = FileFinder(spec, directories, [])
        reader = _DetectionReader(scan_plans, directories, decoder)
        files = list(finder.find_files(finder.resolve_roots(paths)))
        counts = Counter(record.source for record in finder.directory_records if spec.sources[record.source].holds)
        detection.file_counts[name] = counts
        stride = len(files) // _SAMPLE_SIZE + 1
        for file in files[::stride]:
            samples_by_path.setdefault(file.path, []).append((reader, file, counts, stride))
    for samples in samples_by_path.values():
        decoder.results.clear()
        for sample_reader, file, counts, stride in samples:
            if source_name := _recognize_file(sample_reader, file):
                counts[source_name] += stride
        errors = [result for result in decoder.results.values() if isinstance(result, DecodeError)]
        if errors and len(errors) == len(decoder.results):
            detection.problems.append(errors[0].to_problem())
    return detection


def _recognize_file(reader: RecordReader, file: DiscoveredFile) -> str | None:
    """Return the name of the source whose `has` keys are all in the file's first record, given enough evidence.

    A specific file name is evidence, and so is each field of the record that the mapping reads.
    """
    cache: DocumentCache = {}
    candidate, _ = select_best_candidate(reader, file, cache)
    if candidate is None or reader.sources[candidate.source].skip:
        return None
    source = reader.sources[candidate.source]
    if not source.has and candidate.matched_by is not MatchKind.NAME:
        return None
    if candidate.matched_by is MatchKind.CONTENT and len(source.has) < 2:
        return None  # not even the extension matches, and one key identifies nothing
    record = read_first_record(reader, file.path, source, cache)
    if not isinstance(record, dict) or (source.has and source.compute_key_coverage(record) < 1):
        return None
    scan_plan = reader.scan_plans[source.name]
    evidence_count = max(len(source.has), _count_profiled_fields(record, scan_plan.profile_spec))
    if candidate.matched_by is MatchKind.NAME:
        evidence_count += 1
    return source.name if evidence_count >= _MIN_EVIDENCE_COUNT else None


def _count_profiled_fields(value: Any, profile_spec: ProfileSpec) -> int:
    """Return how many fields of `profile_spec` are in `value`, at any depth. A list's first element represents it."""
    if isinstance(value, list) and value:
        return _count_profiled_fields(value[0], profile_spec.children.get(EACH_ELEMENT, profile_spec))
    if not isinstance(value, dict):
        return 0
    return sum(
        1 + _count_profiled_fields(value[key], child) for key, child in profile_spec.children.items() if key in value
    )
