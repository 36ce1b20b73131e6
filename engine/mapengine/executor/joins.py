"""Executes joins: by key in an index of the candidates, or on the files beside a record."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from ..compiler.program import Program
from ..ir.rules import Join, Rule
from ..readers.record_loader import RecordLoader
from ..readers.records import Record, SourceFile
from ..readers.scanner import RecordScanner
from ..redaction import NO_SECRETS
from ..runtime.codes import Code
from ..runtime.errors import AlreadyReportedError, BadValue
from ..runtime.joins import JoinIndex, JoinKey, look_up_matches, select_best_matches
from ..runtime.values import NO_VALUE, make_hashable
from .conflicts import KeyRecorder
from .rows import ENTITY_TYPES, find_records, mark_used
from .secret_tracker import SecretTracker
from .stats import ExecutionStats
from .tracing import Trace

# A generated function of one candidate: its key, its `where` condition or its `prefer` values.
CandidateFunction = Callable[[Any], Any]
# Returns the records that were read in advance beside an anchor, or None if there are none.
PrefetchedRecords = Callable[[Rule, Any], list[Record] | None]
_MAX_LISTED_TIES = 4


class JoinExecutor:
    def __init__(
        self,
        program: Program,
        scanner: RecordScanner,
        loader: RecordLoader,
        secret_tracker: SecretTracker,
        stats: ExecutionStats,
        key_recorder: KeyRecorder | None,
    ) -> None:
        self._program = program
        self._scanner = scanner
        self._loader = loader
        self._secret_tracker = secret_tracker
        self._stats = stats
        self._key_recorder = key_recorder
        # For each join, the list of candidates that it last indexed, and the index.
        self._indexes: dict[Rule, tuple[list[Any], JoinIndex]] = {}
        self.trace: Trace | None = None
        self.take_prefetched_records: PrefetchedRecords | None = None

    def execute_join(
        self,
        rule: Rule,
        candidates: Any,
        key: CandidateFunction | None = None,
        lookup_keys: list[JoinKey] | None = None,
        where: CandidateFunction | None = None,
        prefer: CandidateFunction | None = None,
    ) -> Any:
        """Return the selected match, a list of matches if `several` is `all`, or None if an optional join has none.

        For a join with `beside`, `candidates` is the anchor. Raises BadValue for a missing or an ambiguous match.
        """
        join: Join = rule.body  # type: ignore[assignment]
        matches: Iterable[Any]
        if join.beside:
            matches = self._find_beside_matches(rule, candidates, key, lookup_keys)
        else:
            matches = self._find_indexed_matches(rule, join, candidates, key, lookup_keys)
        if where:
            # Only a join that takes one of several matches can stop at the first.
            is_exhaustive = join.several == "error" and not join.beside
            matches = list(filter(where, matches)) if is_exhaustive else filter(where, matches)
        if type(matches) is list and len(matches) == 1 and join.several != "all":
            selected = matches[0]
        else:
            selected = self._select_match(rule, join, matches, prefer, candidates, lookup_keys)

        if type(selected) is Record:
            selected.is_used = True
            if selected.secrets is not NO_SECRETS:
                self._secret_tracker.add_secrets(selected.secrets)
        elif selected:
            mark_used(selected if join.several == "all" else [selected])
            self._secret_tracker.collect_row_secrets({join.candidate.name: selected})
        elif self.trace is None:
            self._stats.join_miss_counts[rule.index] += 1
            missed_keys = _list_directories(candidates) if join.beside else chain.from_iterable(lookup_keys or ())
            self._stats.add_missed_keys(rule.index, missed_keys)
        return selected

    def read_beside(self, rule: Rule, anchor: Any) -> Iterator[Record]:
        """Yield the records beside `anchor`, in reverse if `several` is `last`. Each file is opened on demand."""
        join: Join = rule.body  # type: ignore[assignment]
        reader = self._scanner.reader
        step = -1 if join.several == "last" else 1
        # A table keeps its rows in memory, so it gets projected records.
        read_file = self._scanner.scan_file if rule in self._program.dataflow.table_joins else reader.read_file
        for file in reader.find_files_beside(anchor, reader.sources[join.candidates.text], step):
            problem_count = len(reader.problems)
            records = list(read_file(file))
            if len(reader.problems) > problem_count:
                raise AlreadyReportedError
            yield from records[::step]

    def clear_indexes(self) -> None:
        self._indexes.clear()

    def load_content(self, value: Any) -> Any:
        """Return what must be equal for two matches or rows to be copies: their data, without their locations."""
        if type(value) in ENTITY_TYPES:
            return self._load_entity_content(value)
        if type(value) is list:
            return list(map(self.load_content, value))
        if type(value) is not dict:
            return value
        excluded = self._program.location_dependent_variables if find_records(value) else ()
        return {variable: self.load_content(member) for variable, member in value.items() if variable not in excluded}

    def _load_entity_content(self, entity: Record | SourceFile) -> Any:
        if isinstance(entity, Record):
            return dict(self._loader.load_record(entity) if entity.is_partial else entity)
        if entity.is_directory:
            return entity["path"]
        return [dict(record) for record in self._scanner.reader.read_file(entity, is_profiled=True)]

    def _find_beside_matches(
        self, rule: Rule, anchor: Any, get_key: CandidateFunction | None, lookup_keys: list[JoinKey] | None
    ) -> Iterable[Record]:
        records: Iterable[Record] | None = None
        if self.take_prefetched_records:
            records = self.take_prefetched_records(rule, anchor)
        if records is None:
            records = self.read_beside(rule, anchor)
        if get_key and lookup_keys:
            return (record for record in records if get_key(record) in lookup_keys)
        return records

    def _find_indexed_matches(
        self,
        rule: Rule,
        join: Join,
        candidates: Any,
        get_key: CandidateFunction | None,
        lookup_keys: list[JoinKey] | None,
    ) -> list[Any]:
        """Return the candidates that have one of `lookup_keys`, in reverse if `several` is `last`."""
        if not isinstance(candidates, list):
            message = f"`{join.candidates.text}` must be a list of join candidates."
            raise BadValue(message, candidates, code=Code.JOIN_CANDIDATES_TYPE)
        if self._key_recorder and lookup_keys:
            self._key_recorder.record_lookup(rule, lookup_keys)
        matches = candidates
        if get_key and lookup_keys and candidates:
            indexed_candidates, index = self._indexes.get(rule) or (None, {})
            if indexed_candidates is not candidates:
                index = self._build_index(rule, candidates, get_key)
            matches = look_up_matches(index, lookup_keys)
        return matches[::-1] if join.several == "last" else matches

    def _build_index(self, rule: Rule, candidates: list[Any], get_key: CandidateFunction) -> JoinIndex:
        """Return the candidates by key. Under a trace, report each candidate whose key fails, and omit it."""
        index: JoinIndex = {}
        for candidate in candidates:
            try:
                index.setdefault(get_key(candidate), []).append(candidate)
            except BadValue as error:
                if self.trace is None:
                    raise
                error.record = next(iter(find_records(candidate)), None)
                self._stats.problems.append(self.trace.build_problem(error))
        self._indexes[rule] = candidates, index
        return index

    def _select_match(
        self,
        rule: Rule,
        join: Join,
        matches: Iterable[Any],
        get_preference: CandidateFunction | None,
        candidates: Any,
        lookup_keys: list[JoinKey] | None,
    ) -> Any:
        if type(matches) is list and (join.several == "error" or get_preference):
            paths = (record.file["path"] for match in matches for record in find_records(match))
            self._stats.join_candidate_paths.update(paths)
        try:
            best_matches = select_best_matches(matches, get_preference, join.several in ("first", "last"))
            if join.several == "all":
                return best_matches
            self._check_match_count(rule, join, best_matches)
        except BadValue as error:
            self._stats.add_missed_keys(rule.index, _list_directories(candidates) if join.beside else ())
            if lookup_keys and error.value is NO_VALUE and error.expression is None:
                error.value = _describe_key(join, lookup_keys[0])
            raise
        if not best_matches:
            return None
        if lookup_keys and len(lookup_keys) == 1 and rule in self._program.key_determined_joins:
            # Later rows with this key need not rank the matches again.
            _, index = self._indexes[rule]
            index[lookup_keys[0]] = best_matches[:1]
        return best_matches[0]

    def _check_match_count(self, rule: Rule, join: Join, matches: list[Any]) -> None:
        """Raise BadValue if a required join has no match, or if `several` is `error` and the matches differ."""
        if not matches and not rule.optional:
            raise BadValue(
                f"Join `{rule.label}` matched 0 records in `{join.candidates.text}`.",
                hint=join.hint or "Set `optional: true` on the join to allow a missing match.",
                code=Code.JOIN_NO_MATCH,
            )
        if len(matches) < 2 or join.several != "error":
            return
        if len({make_hashable(self.load_content(match)) for match in matches}) > 1:
            summary = f"Join `{rule.label}` matched {len(matches)} records in `{join.candidates.text}`, expected 1"
            locations = _format_locations(matches[:_MAX_LISTED_TIES])
            raise BadValue(
                f"{summary}: {locations}." if locations else f"{summary}.",
                hint=join.hint or "Add `where` or `prefer`, or set `several` to first, last or all.",
                code=Code.JOIN_AMBIGUOUS,
            )


def _list_directories(anchor: Any) -> list[str]:
    """Return the directories that a join with `beside` searches for `anchor`, which may be a list."""
    anchors = anchor if isinstance(anchor, list) else [anchor]
    files = [entity.file for entity in anchors if type(entity) in ENTITY_TYPES]
    return [file["path"] if file.is_directory else file["folder"] for file in files]


def _describe_key(join: Join, key: JoinKey) -> dict[str, Any]:
    """Return the string and integer parts of `key`, each under the candidate's expression that it must equal."""
    pairs = zip(join.keys, key, strict=True)
    return {expression.text: part for (expression, _), part in pairs if isinstance(part, str | int)}


def _format_locations(matches: list[Any]) -> str:
    locations = (str(record.location) for match in matches for record in find_records(match)[:1])
    return ", ".join(dict.fromkeys(locations))
