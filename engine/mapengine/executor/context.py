"""The object that generated code calls `engine`. It holds the parts of one execution in one process."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

from ..common.json_codec import encode_json_unformatted
from ..compiler.linking import FunctionKind
from ..compiler.program import Program
from ..diagnostics import Problem, preview_value
from ..ir.rules import Flags, Rule
from ..ir.sources import Source
from ..readers.directories import DirectoryCache
from ..readers.document_reader import SEEKABLE_JSONL
from ..readers.record_loader import RecordLoader
from ..readers.record_reader import RecordReader
from ..readers.records import ByteRange, Record, SourceFile
from ..readers.scanner import RecordScanner
from ..redaction import NO_SECRETS, SecretSet
from ..runtime import rows as row_operations
from ..runtime.codes import Code
from ..runtime.errors import BadValue, suggest_name
from ..runtime.file_names import make_safe_path
from ..runtime.rows import KeyedRow, Row
from ..runtime.values import are_equal, make_hashable
from .conflicts import KeyRecorder
from .jobs import JobRunner
from .joins import JoinExecutor
from .options import ExecutionOptions
from .record_store import RecordStore
from .rows import find_records, mark_used
from .secret_tracker import SecretTracker
from .stats import CounterKey, CounterKind, ExecutionStats
from .tracing import Trace


class RecordStream(NamedTuple):
    """Every record of some files. They are read only where they are mapped."""

    files: list[SourceFile]


class RuntimeContext:
    """Without a `store`, the context can only map rows that it is given. Only a partition has a `key_recorder`."""

    def __init__(
        self,
        program: Program,
        options: ExecutionOptions,
        *,
        store: RecordStore | None = None,
        runner: JobRunner | None = None,
        key_recorder: KeyRecorder | None = None,
    ) -> None:
        self.program = program
        self.options = options
        self.params = options.params
        self.store = store or RecordStore(program.spec.sources)
        self.runner = runner or JobRunner(program, options)
        self.key_recorder = key_recorder
        directories = DirectoryCache(options.memory_files)
        self.reader = RecordReader(
            program.scan_plans, directories, options.profiles_all_fields, options.encodings, options.config
        )
        self.scanner = RecordScanner(self.reader)
        self.loader = RecordLoader(self.reader)
        self.stats = ExecutionStats(problems=self.reader.problems, missing_files=self.reader.missing_files)
        self.secret_tracker = SecretTracker(program)
        self.joins = JoinExecutor(program, self.scanner, self.loader, self.secret_tracker, self.stats, key_recorder)
        self.trace: Trace | None = None
        # The rows of each table that is built and still needed, and of each source that a rule has asked for.
        self.rows_by_name: dict[str, list[Any]] = {}
        # What the current call adds to the report. It is counted only once the call has succeeded.
        self.pending_counts: Counter[CounterKey] = Counter()
        self.regex_timeouts: list[Problem] = []
        self._lookup_tables: dict[Rule, dict[Hashable, Any]] = {}
        # Generated code calls these for each row, so they are bound without a wrapper.
        self.execute_join: Callable[..., Any] = self.joins.execute_join
        self.collect_settings_secrets = self.secret_tracker.collect_settings_secrets

    # Running generated functions.

    def call_function(self, kind: FunctionKind, rule: Rule, *arguments: Any, scopes: tuple[Row, ...] = ()) -> Any:
        """Return the result of a generated function. After a failure, return what its traced form can still give.

        The traced form reports each error in `stats`, and locates it by the records in `scopes`.
        """
        try:
            result = self.program.get_function(kind, rule).untraced(self, *arguments)
        except Exception:
            result, _ = self.diagnose_failure(kind, rule, *arguments, scopes=scopes)
        self.commit_counts()
        return result

    def diagnose_failure(
        self, kind: FunctionKind, rule: Rule, *arguments: Any, scopes: tuple[Row, ...]
    ) -> tuple[Any, Trace]:
        """Run a function that has failed again under a trace, and report its errors. Return its result and trace."""
        self.pending_counts.clear()
        trace = Trace(self.program, self.regex_timeouts, scopes)
        result = self._run_traced(trace, kind, rule, arguments)
        self.stats.problems += trace.problems
        return result, trace

    def replay_function(
        self, kind: FunctionKind, rule: Rule, *arguments: Any, scopes: tuple[Row, ...]
    ) -> tuple[Any, Trace]:
        """Return the result of a function and a trace of all its steps. Nothing is reported or counted again."""
        trace = Trace(self.program, self.regex_timeouts, scopes, records_frames=True)
        try:
            return self._run_traced(trace, kind, rule, arguments), trace
        finally:
            self.pending_counts.clear()

    def _run_traced(self, trace: Trace, kind: FunctionKind, rule: Rule, arguments: tuple[Any, ...]) -> Any:
        self.trace = self.joins.trace = trace
        try:
            return self.program.get_function(kind, rule).traced(self, *arguments)
        finally:
            self.trace = self.joins.trace = None

    def commit_counts(self) -> None:
        if self.pending_counts:
            self.stats.counts.update(self.pending_counts)
            self.pending_counts.clear()

    def begin_item(self, scope: Row, row: Row, source_secrets: SecretSet) -> None:
        """Start tracking the secrets of an item, from its document's `scope` and its own `row`."""
        self.secret_tracker.current = source_secrets
        self.secret_tracker.collect_row_secrets(scope, includes_lists=False)
        self.secret_tracker.collect_row_secrets(row)

    def end_item(self) -> SecretSet:
        """Commit the counts of the item that was just built, and return the secrets to redact in it."""
        self.commit_counts()
        self.stats.secret_sets.add(self.secret_tracker.current)
        return self.secret_tracker.current

    def drain_stats(self) -> ExecutionStats:
        """Return the stats since the last call."""
        self.stats.merge_profiles(self.reader.take_profiles())
        return self.stats.drain()

    def render_layout(self, source: Source, record: Any, item: Any = None, document: Any = None) -> str:
        """Return the relative path of a record's file. No value in the data can make it leave its directory."""
        assert source.layout
        variables = {"record": record, "item": item, "document": document}
        path = self.call_function(FunctionKind.VALUE, source.layout, variables) or ""
        return make_safe_path(path) or source.name

    # Input, as generated code reads it.

    def get_files(self, source_name: str) -> list[SourceFile]:
        return self.store.files_by_source[source_name]

    def get_records(self, file: Any) -> list[Record]:
        """Return the projected records of `file`, or none if it is null. JSON Lines are scanned on first use."""
        if file is None:
            return []
        _require_file(file)
        records = self.store.records_by_path.get(file["path"])
        if records is not None:
            return records
        if file.format != SEEKABLE_JSONL:
            return self.scanner.scan_file(file)
        byte_ranges = self.store.split_into_ranges(file, self.options.config.bytes_per_job)
        _, batches = self.runner.submit_jobs(self, _scan_range, byte_ranges)
        records = [record for batch in batches for record in batch]
        self.store.records_by_path[file["path"]] = records
        return records

    def get_rows(self, name: str) -> list[Any]:
        """Return the rows of a table, or the records or directories of a source."""
        if name not in self.rows_by_name:
            files = self.get_files(name)
            if self.program.spec.sources[name].is_directory:
                self.rows_by_name[name] = files
            else:
                self.rows_by_name[name] = [record for file in files for record in self.get_records(file)]
        return self.rows_by_name[name]

    def stream_records(self, files: list[Any]) -> RecordStream:
        for file in files:
            _require_file(file)
            self.store.streamed_paths.add(file["path"])
        return RecordStream(files)

    def load_record(self, record: Any) -> Any:
        """Return `record` with the keys that the current list reads, or under a trace with all its keys."""
        if isinstance(record, Record):
            if record.secrets is not NO_SECRETS:
                self.secret_tracker.add_secrets(record.secrets)
            if record.is_partial:
                return self.loader.load_record(record, decodes_all_keys=self.trace is not None)
        return record

    def get_member(self, get: Callable[[Any, Any], Any], container: Any, key: Any) -> Any:
        """Return `get(container, key)`. A projected record is reloaded for any member that is not a scalar."""
        member = get(container, key)
        if type(member) in (list, dict) and isinstance(container, Record) and container.is_partial:
            return get(self.loader.load_record(container), key)
        return member

    def release_record(self, joined: Any) -> Any:
        """Return what a row keeps of a joined record that no later rule reads: a hash, so that rows still differ."""
        if self.options.retains_rows or type(joined) is not Record or joined.secrets is not NO_SECRETS:
            return joined
        return hash(encode_json_unformatted(joined))

    # The parts of rules that generated code delegates.

    def look_up_value(self, rule: Rule, value: Any) -> Any:
        """Return the entry for `value` in the rule's lookup table. Raises BadValue if there is none."""
        table = self._lookup_tables.get(rule)
        if table is None:
            table = {make_hashable(key): entry for key, entry in (rule.lookup_table or {}).items()}
            self._lookup_tables[rule] = table
        try:
            return table[value if type(value) is str else make_hashable(value)]
        except KeyError:
            hint = _suggest_lookup_key(value, list(rule.lookup_table or ()))
            raise BadValue("This value is not in the lookup table.", value, hint, code=Code.LOOKUP_MISS) from None

    def raise_flags(self, rule: Rule, conditions: list[Any]) -> list[str]:
        """Return the names of the flags whose conditions are true, and count them."""
        assert isinstance(rule.body, Flags)
        raised_flags = [flag for flag, condition in zip(rule.body.flags, conditions, strict=True) if condition]
        for flag in raised_flags:
            self.pending_counts[CounterKey(CounterKind.FLAGGED, flag.name, "", flag.note)] += 1
        return [flag.name for flag in raised_flags]

    def skip_row(self, rule: Rule, skip_index: int, loop_values: list[Any]) -> None:
        mark_used(loop_values)
        reason = rule.scope.skips[skip_index].reason
        self.pending_counts[CounterKey(CounterKind.SKIPPED, "", _get_row_unit(rule), reason)] += 1

    def arrange_rows(self, rule: Rule, keyed_rows: list[KeyedRow]) -> list[Row]:
        """Return the rows after the rule's `sort`, `distinct` and `number`."""
        if rule.scope.sort:
            row_operations.sort_rows(keyed_rows)
        if rule.scope.distinct:
            keyed_rows = row_operations.deduplicate_rows(keyed_rows, partial(self._count_duplicate, rule))
        row_operations.number_rows(keyed_rows, [symbol.name for symbol in rule.scope.counters])
        if self.key_recorder:
            self.key_recorder.record_arrangement(rule, keyed_rows)
        return [keyed_row[0] for keyed_row in keyed_rows]

    def group_rows(self, rule: Rule, rows: list[Row]) -> list[Row]:
        group = rule.scope.group
        assert group is not None
        groups = row_operations.group_rows(rows, [symbol.name for symbol in group.by], group.into.name)
        if self.key_recorder:
            self.key_recorder.record_groups(rule, groups)
        return list(groups.values())

    def _count_duplicate(self, rule: Rule, first_row: Row, duplicate_row: Row) -> None:
        mark_used([duplicate_row])
        variables = [symbol.name for symbol in rule.scope.loop_symbols]
        if all(self._has_same_content(first_row[variable], duplicate_row[variable]) for variable in variables):
            reason = "It is an exact duplicate of an earlier one."
        else:
            keys = " and ".join(f"`{key.text}`" for key in rule.scope.distinct)
            reason = f"It differs from an earlier one with the same {keys}, which was kept."
        counter_key = CounterKey(CounterKind.SKIPPED, "", _get_row_unit(rule), reason)
        self.pending_counts[counter_key] += 1
        if records := find_records(duplicate_row):
            self.stats.add_example(counter_key, records[0].location)

    def _has_same_content(self, first: Any, second: Any) -> bool:
        return first is second or are_equal(self.joins.load_content(first), self.joins.load_content(second))


def _scan_range(context: RuntimeContext, byte_range: ByteRange) -> list[Record]:
    return context.scanner.scan_range(byte_range)


def _require_file(value: Any) -> None:
    if not isinstance(value, SourceFile) or value.is_directory:
        raise BadValue("The argument of `records` must be a file of a source.", value, code=Code.NOT_A_SOURCE_FILE)


def _get_row_unit(rule: Rule) -> str:
    """Return what the report calls a row of `rule`: the variable of its innermost loop."""
    symbol = rule.scope.loops[-1].symbol
    return symbol.name.replace("_", " ") if symbol else "row"


def _suggest_lookup_key(value: Any, keys: list[Any]) -> str:
    key_texts = list(map(str, keys))
    if isinstance(value, str) and value not in key_texts and (suggestion := suggest_name(value, key_texts)):
        return suggestion
    return f"`values` lists {', '.join(map(preview_value, keys))}."
