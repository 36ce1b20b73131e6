"""Builds a mapping's tables in order, and releases each after its last reader."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from ..compiler.linking import FunctionKind
from ..compiler.planner import PrefetchPlan, TablePlan
from ..ir.rules import Rule
from ..readers.records import Record, SourceFile
from ..runtime.errors import AlreadyReportedError, BadValue
from .context import RuntimeContext
from .jobs import split_into_batches

# For each join, by its rule's index, and the path of each anchor: the records beside that anchor.
PrefetchedBatch = dict[tuple[int, str], list[Record]]


def build_tables(context: RuntimeContext) -> None:
    """Build every table into `context.rows_by_name`."""
    if partition_plan := context.key_recorder and context.program.partition_plan:
        _record_candidate_keys(context, partition_plan.source_name)
    for table_plan in context.program.table_plans:
        _build_table(context, table_plan)
        _record_candidate_keys(context, table_plan.name)
        if not context.options.retains_rows:
            for released_name in table_plan.released_tables:
                del context.rows_by_name[released_name]


def _build_table(context: RuntimeContext, plan: TablePlan) -> None:
    with _prefetch_joins(context, plan.prefetch):
        context.rows_by_name[plan.name] = context.call_function(FunctionKind.ROWS, plan.rule)
    context.joins.clear_indexes()


def _record_candidate_keys(context: RuntimeContext, name: str) -> None:
    """Record the keys that the source or table `name` offers to joins, even to those that only other partitions run."""
    if not context.key_recorder or not context.program.partition_plan:
        return
    for rule, candidates_name in context.program.partition_plan.joins.items():
        if candidates_name == name:
            get_key = context.program.get_function(FunctionKind.JOIN_KEY, rule).untraced
            for candidate in context.get_rows(name):
                try:
                    context.key_recorder.record_candidate(rule, get_key(context, candidate))
                except Exception:
                    context.key_recorder.record_invalid_candidate(rule)


@contextmanager
def _prefetch_joins(context: RuntimeContext, plan: PrefetchPlan | None) -> Iterator[None]:
    if plan is None:
        yield
        return
    prefetcher = JoinPrefetcher(context, plan)
    context.joins.take_prefetched_records = prefetcher.take_records
    try:
        yield
        prefetcher.finish()
    finally:
        context.joins.take_prefetched_records = None


class JoinPrefetcher:
    """Has workers read the files that a table joins beside its records, while the table is built.

    The workers stay only a few batches ahead, so memory holds only the records that the table keeps.
    """

    def __init__(self, context: RuntimeContext, plan: PrefetchPlan) -> None:
        self._joins = frozenset(plan.joins)
        anchors = {record.file["path"]: record.file for record in context.get_rows(plan.source_name)}
        batches = split_into_batches(list(anchors.values()), context.options.config.files_per_job)
        job = partial(_read_beside_anchors, [rule.index for rule in plan.joins])
        self._results = zip(batches, context.runner.run_jobs(context, job, batches, len(batches)), strict=True)
        self._pending_paths = set(anchors)
        self._records: PrefetchedBatch = {}

    def take_records(self, rule: Rule, anchor: Any) -> list[Record] | None:
        """Return the records beside `anchor`, once. Return None if the join must read them itself."""
        if rule not in self._joins:
            return None
        path = anchor.file["path"]
        while path in self._pending_paths:
            anchors, records = next(self._results)
            self._pending_paths.difference_update(file["path"] for file in anchors)
            self._records.update(records)
        return self._records.pop((rule.index, path), None)

    def finish(self) -> None:
        """Collect the remaining results, whose stats count even if the table has failed."""
        for _ in self._results:
            pass


def _read_beside_anchors(
    rule_indexes: list[int], context: RuntimeContext, anchors: Sequence[SourceFile]
) -> PrefetchedBatch:
    """Return the records beside each anchor. An anchor whose files cannot be read is left for the join to report."""
    records: PrefetchedBatch = {}
    for anchor in anchors:
        for rule_index in rule_indexes:
            rule = context.program.spec.rules[rule_index]
            with suppress(AlreadyReportedError, BadValue):
                records[rule_index, anchor["path"]] = list(context.joins.read_beside(rule, anchor))
    return records
