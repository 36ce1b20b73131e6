"""Assigns a discovered file to a source: by its name if that is sufficient, or else by its first record."""

from typing import Any

from msgspec import Struct

from ..diagnostics import Problem, format_display_path
from ..ir.sources import Source
from ..runtime.codes import Code
from .discovery import DiscoveredFile, MatchKind, SourceCandidate
from .document_reader import SEEKABLE_JSONL, estimate_decoded_size
from .errors import DecodeError, UserActionRequiredError
from .formats.base import Documents
from .record_reader import RecordReader
from .records import Record, RecordLocation, SourceFile, make_file
from .scan_plan import ScanPlan
from .scanner import RecordScanner

# The documents of one file, or its error, for each way in which it was decoded.
DocumentCache = dict[tuple[str, ...], Documents | DecodeError]

# With this fraction of its `has` keys, a source is still the likeliest one, and its rules report the missing keys.
_MIN_KEY_COVERAGE = 0.5
# The score of a source without `has`. Only a source with all its keys present outranks it.
_KEYLESS_SCORE = 0.99
# A shorter invalid file may have been truncated before its first key.
_MIN_IDENTIFIABLE_BYTES = 24
# This many keys are unlikely to be all renamed, or all shared with unrelated data.
_SIGNIFICANT_KEY_COUNT = 3


class ClassifiedFile(Struct):
    # None if the file is skipped or was reported as an error.
    file: SourceFile | None
    # None if the records have not been read yet.
    records: list[Record] | None = None
    # A source name, which may be empty, and the reason for skipping the file.
    skip_reason: tuple[str, str] | None = None
    # The file's path, if it may hold data that no source reads.
    unmatched_path: str = ""


def classify_file(scanner: RecordScanner, discovered: DiscoveredFile) -> ClassifiedFile:
    """Return the source of a file, with its records unless it is seekable JSON Lines. Errors go to the reader."""
    reader = scanner.reader
    cache: DocumentCache = {}
    candidate, _ = select_best_candidate(reader, discovered, cache)
    if candidate is None:
        if discovered.exclusion:
            return ClassifiedFile(None, skip_reason=discovered.exclusion)
        return _reject_file(reader, discovered, next(iter(cache.values()), None))
    source = reader.sources[candidate.source]
    if source.skip:
        # A skipped source without `has` also matches the files of another source whose keys have changed.
        is_ambiguous = not source.has and _matches_keyed_source(reader, discovered, cache)
        unmatched_path = discovered.path if is_ambiguous else ""
        return ClassifiedFile(None, skip_reason=(source.name, source.skip), unmatched_path=unmatched_path)
    file = make_file(discovered.path, source.name, candidate.captures, reader.get_format(discovered.path, source))
    if file.format == SEEKABLE_JSONL:
        return ClassifiedFile(file)
    documents = cache.get(_get_cache_key(reader, file.format, source)) if cache else None
    if isinstance(documents, DecodeError):
        documents = None  # the scanner reads the file again, and reports the error
    return ClassifiedFile(file, scanner.scan_file(file, documents))


def select_best_candidate(
    reader: RecordReader, discovered: DiscoveredFile, cache: DocumentCache
) -> tuple[SourceCandidate | None, float]:
    """Return the first candidate with the highest score from 0 to 1, and that score, or (None, 0) if none matches."""
    if discovered.candidates and _is_conclusive(reader, discovered.candidates[0]):
        return discovered.candidates[0], 1
    best_candidate = None
    best_score = 0.0
    for candidate in discovered.candidates:
        score = _score_candidate(reader, discovered, candidate, cache)
        is_named = candidate.matched_by is MatchKind.NAME or discovered.is_explicit
        is_sufficient = score >= _MIN_KEY_COVERAGE if is_named else score > _MIN_KEY_COVERAGE
        if is_sufficient and score > best_score:
            best_candidate = candidate
            best_score = score
        if best_score == 1:
            break
    return best_candidate, best_score


def read_first_record(reader: RecordReader, path: str, source: Source, cache: DocumentCache) -> Any:
    """Return the first value of the file as `source` reads it, or None. It is migrated if it lacks a `has` key."""
    file_format = reader.get_format(path, source)
    key = _get_cache_key(reader, file_format, source)
    if key not in cache:
        try:
            cache[key] = reader.read_for_identification(path, file_format, source)
        except DecodeError as error:
            cache[key] = error.detach()
    documents = cache[key]
    if isinstance(documents, DecodeError):
        return None
    record, location = next(reader.split_records(source, documents), (None, RecordLocation(path)))
    if isinstance(record, DecodeError) and not source.records:
        cache[key] = record
    if source.has and source.compute_key_coverage(record) == 1:
        return record
    # The file may belong to another source, so a failed migration is not an error.
    return reader.migrate_silently(record, source.name, location, file_format == "pickle")


def _get_cache_key(reader: RecordReader, file_format: str, source: Source) -> tuple[str, ...]:
    """Return a key that is equal for the sources that get the same documents from a file."""
    if file_format == "json":
        return file_format, source.name  # each source decodes only the fields that it reads
    return reader.document_reader.get_decoding_key(file_format, source)


def _is_conclusive(reader: RecordReader, candidate: SourceCandidate) -> bool:
    """Return True if `candidate` can be accepted without reading the file."""
    if candidate.matched_by is MatchKind.CALLER:
        return True
    return candidate.matched_by is not MatchKind.CONTENT and not reader.sources[candidate.source].has


def _score_candidate(
    reader: RecordReader, discovered: DiscoveredFile, candidate: SourceCandidate, cache: DocumentCache
) -> float:
    """Return the fraction of the source's `has` keys that the file's first record has."""
    source = reader.sources[candidate.source]
    if not source.has:
        return _KEYLESS_SCORE
    record = read_first_record(reader, discovered.path, source, cache)
    has_generic_name = candidate.matched_by is MatchKind.EXTENSION and not discovered.is_explicit
    if has_generic_name and _is_flat_summary(record, reader.scan_plans[source.name]):
        return 0
    return source.compute_key_coverage(record)


def _is_flat_summary(record: Any, scan_plan: ScanPlan) -> bool:
    """Return True if `record` has only scalars, and lacks a `has` key at which rules read a list or an object."""
    if not isinstance(record, dict) or any(isinstance(value, list | dict) for value in record.values()):
        return False
    return any(
        child_spec.children and key in scan_plan.identifying_keys and key not in record
        for key, child_spec in scan_plan.profile_spec.children.items()
    )


def _matches_keyed_source(reader: RecordReader, discovered: DiscoveredFile, cache: DocumentCache) -> bool:
    """Return True if the file has the specific name, and enough of the `has` keys, of one of its candidates."""
    return any(
        _score_candidate(reader, discovered, candidate, cache) >= _MIN_KEY_COVERAGE
        for candidate in discovered.candidates
        if candidate.matched_by is MatchKind.NAME and reader.sources[candidate.source].has
    )


def _reject_file(
    reader: RecordReader, discovered: DiscoveredFile, documents: Documents | DecodeError | None
) -> ClassifiedFile:
    """Skip or report a file that matches no candidate. `documents` is the result of the first attempt to decode it."""
    path = discovered.path
    sources = [reader.sources[candidate.source] for candidate in discovered.candidates]
    if _is_unrelated(reader, discovered, documents):
        return ClassifiedFile(None, skip_reason=("", "Its keys match no source of the mapping."), unmatched_path=path)
    if documents == []:
        documents = DecodeError("The file is empty.", RecordLocation(path))
    if isinstance(documents, DecodeError):
        reader.report_decode_error(sources[0], documents)
        return ClassifiedFile(None)
    if discovered.is_explicit and (beside_source := _find_beside_source(reader, path)):
        reason = "It is read only by a `beside` join. Pass its directory instead."
        return ClassifiedFile(None, skip_reason=(beside_source.name, reason))
    reader.problems.append(_make_unrecognized_problem(reader, path, sources))
    _profile_unrecognized_file(reader, discovered)
    return ClassifiedFile(None)


def _is_unrelated(reader: RecordReader, discovered: DiscoveredFile, documents: Documents | DecodeError | None) -> bool:
    """Return True if only generic patterns match the file, and it does not look like a damaged file of a source."""
    if discovered.is_explicit or isinstance(documents, UserActionRequiredError):
        return False
    if any(candidate.matched_by is not MatchKind.EXTENSION for candidate in discovered.candidates):
        return False
    if not isinstance(documents, DecodeError):
        return True
    try:
        # Without its null bytes, UTF-16 can be searched for ASCII keys too.
        content = reader.document_reader.read_content(discovered.path).replace(b"\0", b"")
    except (DecodeError, MemoryError):
        return False
    sources = [reader.sources[candidate.source] for candidate in discovered.candidates]
    first_keys = [source.has[0].text.encode() for source in sources if source.has]
    return len(content) >= _MIN_IDENTIFIABLE_BYTES and not any(key in content for key in first_keys)


def _find_beside_source(reader: RecordReader, path: str) -> Source | None:
    name = path.rpartition("/")[2]
    for source in reader.sources.values():
        if source.is_beside and any(pattern.match_name(name) for pattern in source.patterns):
            return source
    return None


def _make_unrecognized_problem(reader: RecordReader, path: str, candidate_sources: list[Source]) -> Problem:
    key_lists = [
        f"{source.name} ({', '.join(key.text for key in source.has)})"
        for source in candidate_sources
        if not source.skip
    ]
    if key_lists:
        hint = f"Expected the keys of {' or '.join(key_lists)}."
    else:
        patterns = [source.patterns[-1].display_text for source in reader.sources.values() if not source.skip]
        hint = f"Expected a name such as {' or '.join(patterns)}."
    message = "The file matches no source of the mapping."
    problem = Problem(message, location=format_display_path(path), hint=hint, code=Code.UNRECOGNIZED_INPUT)
    if candidate_sources:
        problem.place = candidate_sources[0].span
        problem.rule = f"sources.{candidate_sources[0].name}"
    return problem


def _profile_unrecognized_file(reader: RecordReader, discovered: DiscoveredFile) -> None:
    """Profile a file that has a source's name but not its keys, so that the drift check can find renamed keys.

    A record that may be unrelated to the source is omitted, because its keys would be reported as renames.
    """
    for candidate in discovered.candidates:
        source = reader.sources[candidate.source]
        if candidate.matched_by is not MatchKind.CONTENT and not source.skip:
            break
    else:
        return
    is_name_sufficient = candidate.matched_by is not MatchKind.EXTENSION and len(source.has) < _SIGNIFICANT_KEY_COUNT
    columns = reader.scan_plans[source.name].columns
    file = make_file(discovered.path, source.name, candidate.captures, reader.get_format(discovered.path, source))
    for value, location in reader.sample_records(file):
        if isinstance(value, dict) and (is_name_sufficient or _has_expected_keys(value, columns)):
            reader.profile_value(value, file, location, estimate_decoded_size(file))


def _has_expected_keys(record: dict[str, Any], expected_keys: frozenset[str]) -> bool:
    """Return True if `record`, or an object directly in it, has a significant number of the `expected_keys`."""
    min_count = min(_SIGNIFICANT_KEY_COUNT, len(expected_keys) // 2)
    objects = [record, *(value for value in record.values() if isinstance(value, dict))]
    return any(len(expected_keys.intersection(keys)) >= min_count for keys in objects)
