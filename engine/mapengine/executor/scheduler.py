"""Runs partitions, merges and reruns those that conflict, and combines their results."""

import heapq
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from operator import attrgetter, itemgetter
from typing import Any, Generic, NamedTuple

from ..readers.classification import ClassifiedFile, classify_file
from ..readers.document_reader import SEEKABLE_JSONL
from .conflicts import KeyRecorder, PartitionKeys, find_conflict_groups
from .context import RuntimeContext
from .input_loading import InputLoader
from .jobs import JobRunner
from .options import ExecutionOptions
from .partition import InputSummary, Partition
from .partitioning import PartitionFile
from .record_store import FileUsage, RecordStore
from .sinks import Sink, SinkOutput
from .stats import ExecutionStats

# For a sink that returns rows, this many partitions keep them for each output.
_RETAINED_PARTITION_COUNT = 2


class PartitionSpec(NamedTuple):
    files: list[PartitionFile]
    input_summary: InputSummary
    is_retained: bool = False

    @property
    def byte_count(self) -> int:
        return sum(partition_file.byte_count for partition_file in self.files)


class PartitionResult(NamedTuple):
    spec: PartitionSpec
    outputs: list[Any]
    keys: PartitionKeys
    stats: ExecutionStats
    # For each of the partition's files, what the report and the drift check need of it.
    classified_files: list[ClassifiedFile]
    # What it used of each shared file, by path.
    shared_usage: dict[str, FileUsage]
    # What it knew of the whole input, and whether it finished a document before it knew of any rejection.
    input_summary: InputSummary
    has_unmarked_documents: bool


class PartitionScheduler(Generic[SinkOutput]):
    """`context` has loaded the shared files, and receives the stats of every partition."""

    def __init__(self, context: RuntimeContext, loader: InputLoader, sink: Sink[SinkOutput]) -> None:
        self._context = context
        self._loader = loader
        self._sink = sink
        self._total_bytes = 0

    def run_partitions(self, files: list[PartitionFile]) -> list[SinkOutput]:
        """Return the outputs in the order that one partition of all `files` would give."""
        context = self._context
        self._total_bytes = sum(partition_file.byte_count for partition_file in files)
        assert context.program.partition_plan is not None
        for source_name in context.program.partition_plan.shared_sources:
            # This scans the shared JSON Lines files once, for all partitions.
            context.get_rows(source_name)
        context.rows_by_name.clear()

        shared_summary = InputSummary(bool(context.stats.problems), {})
        results = self._run_until_independent([], [PartitionSpec([file], shared_summary) for file in files])
        results = self._rerun_outdated(results)
        if self._sink.returns_rows:
            results = self._rerun_with_rows(results)
        self._merge_stats(results)
        return [output for _, _, output in self._merge_outputs(results)]

    def _run_until_independent(
        self, results: list[PartitionResult], specs: list[PartitionSpec]
    ) -> list[PartitionResult]:
        """Run `specs`, and then each group of conflicting partitions as one, until no two results conflict."""
        while specs:
            results = sorted([*results, *self._run_specs(specs)], key=lambda result: result.spec.files[0].position)
            groups = find_conflict_groups([result.keys for result in results])
            specs = [_merge_specs([results[index].spec for index in group]) for group in groups]
            conflicting_indexes = set[int]().union(*groups)
            results = [result for index, result in enumerate(results) if index not in conflicting_indexes]
        return results

    def _rerun_outdated(self, results: list[PartitionResult]) -> list[PartitionResult]:
        """Rerun the partitions that did not know of a rejection or a secret, until all have the same summary."""
        while True:
            summary = reduce(InputSummary.merge, (result.input_summary for result in results))
            if self._context.options.keep_going and any(result.stats.problems for result in results):
                summary = summary._replace(has_rejections=True)
            specs = [result.spec._replace(input_summary=summary) for result in results if _is_outdated(result, summary)]
            if not specs:
                return results
            current_results = [result for result in results if not _is_outdated(result, summary)]
            results = self._run_until_independent(current_results, specs)

    def _rerun_with_rows(self, results: list[PartitionResult]) -> list[PartitionResult]:
        """Rerun in this process the partitions with each output's first documents, so that those can be replayed."""
        indexes_by_output: dict[str, set[int]] = {}
        for output_name, result_index, _ in self._merge_outputs(results):
            indexes = indexes_by_output.setdefault(output_name, set())
            if len(indexes) < _RETAINED_PARTITION_COUNT:
                indexes.add(result_index)
        results = list(results)
        for index in sorted(set[int]().union(*indexes_by_output.values())):
            results[index] = self._run_in_caller(results[index].spec._replace(is_retained=True))
        return results

    def _run_specs(self, specs: list[PartitionSpec]) -> Iterator[PartitionResult]:
        """Yield a result for each spec. One that has most of the input runs here, and has its chunks run by workers."""
        context = self._context
        bytes_per_job = context.options.config.bytes_per_job
        worker_specs = []
        for spec in specs:
            if 2 * spec.byte_count > self._total_bytes:
                yield self._run_in_caller(spec)
            else:
                worker_specs.append(spec)
        batches = list(_batch_specs(worker_specs, bytes_per_job))
        job = partial(_run_partition_batch, context.store, self._sink)
        job_count = sum(spec.byte_count for spec in worker_specs) / bytes_per_job
        for finished_count, results in enumerate(context.runner.run_jobs(context, job, batches, job_count), 1):
            for result in results:
                for output in result.outputs:
                    self._sink.receive_output(output)
                yield result
            context.options.progress("Converting", finished_count, len(batches))

    def _run_in_caller(self, spec: PartitionSpec) -> PartitionResult:
        context = self._context
        return _run_partition(context, context.options, context.runner, context.store, self._sink, spec)

    def _merge_stats(self, results: list[PartitionResult]) -> None:
        store = self._context.store
        shared_files = {file["path"]: file for files in store.files_by_source.values() for file in files}
        files_by_position: dict[int, ClassifiedFile] = {}
        for result in results:
            self._context.stats.merge(result.stats)
            for path, usage in result.shared_usage.items():
                store.merge_usage(shared_files[path], usage)
            positions = (partition_file.position for partition_file in result.spec.files)
            files_by_position.update(zip(positions, result.classified_files, strict=True))
        for _, classified_file in sorted(files_by_position.items(), key=itemgetter(0)):
            self._loader.add_classified_file(classified_file)

    def _merge_outputs(self, results: list[PartitionResult]) -> list[tuple[str, int, SinkOutput]]:
        """Return the outputs in order, each after the name of the mapping's output and the index of its result."""
        output_ranks = {output.name: rank for rank, output in enumerate(self._context.program.ordered_outputs)}
        ordered_results = [
            [
                ((output_ranks[interval.output_name], interval.low), (interval.output_name, result_index, output))
                for interval, output in zip(result.keys.document_order, result.outputs, strict=True)
            ]
            for result_index, result in enumerate(results)
        ]
        return [entry for _, entry in heapq.merge(*ordered_results, key=itemgetter(0))]


def _merge_specs(specs: list[PartitionSpec]) -> PartitionSpec:
    files = sorted((partition_file for spec in specs for partition_file in spec.files), key=attrgetter("position"))
    return PartitionSpec(files, reduce(InputSummary.merge, (spec.input_summary for spec in specs)))


def _is_outdated(result: PartitionResult, summary: InputSummary) -> bool:
    if summary.has_rejections and result.has_unmarked_documents:
        return True
    return result.input_summary.source_secrets != summary.source_secrets


def _batch_specs(specs: list[PartitionSpec], bytes_per_job: int) -> Iterator[list[PartitionSpec]]:
    batch: list[PartitionSpec] = []
    batch_bytes = 0
    for spec in specs:
        batch.append(spec)
        batch_bytes += spec.byte_count
        if batch_bytes >= bytes_per_job:
            yield batch
            batch = []
            batch_bytes = 0
    if batch:
        yield batch


def _run_partition_batch(
    shared_store: RecordStore, sink: Sink[Any], context: RuntimeContext, specs: Sequence[PartitionSpec]
) -> list[PartitionResult]:
    options = context.options.to_job_options()
    runner = JobRunner(context.program, options)
    return [_run_partition(context, options, runner, shared_store, sink, spec) for spec in specs]


def _run_partition(
    parent_context: RuntimeContext,
    options: ExecutionOptions,
    runner: JobRunner,
    shared_store: RecordStore,
    sink: Sink[Any],
    spec: PartitionSpec,
) -> PartitionResult:
    """Load, plan and process one partition, in a context of its own."""
    program = parent_context.program
    plan = program.partition_plan
    assert plan is not None
    key_recorder = KeyRecorder(plan, {entry.file.path: entry.position for entry in spec.files})
    context = RuntimeContext(program, options, store=shared_store.copy(), runner=runner, key_recorder=key_recorder)
    context.regex_timeouts = parent_context.regex_timeouts
    context.scanner.retains_full_records = spec.byte_count <= options.config.max_retained_bytes
    shared_files = [file for files in context.store.files_by_source.values() for file in files]

    classified_files = [classify_file(context.scanner, entry.file) for entry in spec.files]
    for classified_file in classified_files:
        if classified_file.file:
            context.store.add_file(classified_file.file, classified_file.records)
    outputs = []
    partition = Partition(context, spec.input_summary, spec.is_retained)
    for document, output in sink.process_partition(partition):
        key_recorder.record_document_order(document.output.name, document.output.rule, document.scope)
        outputs.append(output)

    context.store.count_unused(plan.source_name, context.stats)
    return PartitionResult(
        spec,
        outputs,
        key_recorder.keys,
        context.drain_stats(),
        [_summarize_file(context.store, classified_file) for classified_file in classified_files],
        {file["path"]: context.store.get_usage(file) for file in shared_files},
        partition.input_summary,
        partition.has_unmarked_documents,
    )


def _summarize_file(store: RecordStore, classified_file: ClassifiedFile) -> ClassifiedFile:
    """Return the file with only what the drift check reads: whether it was used, and the ids of its unused records."""
    file = classified_file.file
    if not file:
        return classified_file
    file.is_used = store.is_used(file)
    if file.format == SEEKABLE_JSONL:
        return ClassifiedFile(file)
    unused_records = [
        record.replace_fields({key: value for key, value in record.items() if isinstance(value, str | int)})
        for record in classified_file.records or ()
        if not record.is_used
    ]
    return ClassifiedFile(file, unused_records)
