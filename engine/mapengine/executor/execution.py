"""The one entry point of the executor. Every command calls `execute`, and differs only in its sink."""

from contextlib import closing
from dataclasses import replace
from typing import Generic, NamedTuple

from ..compiler.program import Program
from ..diagnostics import Problem
from ..readers.records import RecordLocation
from .context import RuntimeContext
from .input_loading import InputLoader
from .options import ExecutionOptions
from .partition import InputSummary, Partition
from .partitioning import split_input
from .scheduler import PartitionScheduler
from .sinks import Sink, SinkOutput

_MISSING_FILE_REASON = "It is empty or truncated, so it counts as missing."


class ExecutionResult(NamedTuple, Generic[SinkOutput]):
    outputs: list[SinkOutput]
    # It has the stats and the files of the whole input.
    context: RuntimeContext

    def list_problems(self) -> list[Problem]:
        """Return the redacted problems, each once, though a file may have been read in two stages."""
        stats = self.context.stats
        secrets = stats.secrets
        problems = [problem.redact_secrets(secrets) for problem in [*stats.problems, *stats.fatal_problems]]
        unique = {(problem.message, problem.place, problem.location, problem.value): problem for problem in problems}
        return list(unique.values())


def execute(program: Program, options: ExecutionOptions, sink: Sink[SinkOutput]) -> ExecutionResult[SinkOutput]:
    """Find and load the input, and pass each of its partitions to `sink`.

    An error in the data is not raised. It is among the result's problems.
    """
    return _execute(program, replace(options, retains_rows=sink.replays_rules), sink, has_rejections=False)


def _execute(
    program: Program, options: ExecutionOptions, sink: Sink[SinkOutput], has_rejections: bool
) -> ExecutionResult[SinkOutput]:
    """With `has_rejections`, an earlier execution rejected a record only after it had finished a document."""
    context = RuntimeContext(program, options)
    unpartitioned_sources = list(program.spec.sources)
    has_unmarked_documents = False
    with closing(context.runner):
        loader = InputLoader(context)
        shared_files, partition_files = split_input(context, loader.discover_files())
        loader.load_files(shared_files)
        if partition_files and program.partition_plan:
            outputs = PartitionScheduler(context, loader, sink).run_partitions(partition_files)
            # Each partition has counted its own unused records.
            unpartitioned_sources.remove(program.partition_plan.source_name)
        else:
            partition = Partition(context, InputSummary(has_rejections, {}))
            outputs = [output for _, output in sink.process_partition(partition)]
            has_unmarked_documents = partition.has_unmarked_documents

    stats = context.stats
    if options.keep_going and stats.problems and has_unmarked_documents:
        return _execute(program, options, sink, has_rejections=True)
    for source_name in unpartitioned_sources:
        context.store.count_unused(source_name, stats)
    for path, source_name in stats.missing_files.items():
        stats.count_skipped(source_name, "file", _MISSING_FILE_REASON, RecordLocation(path))
    stats.merge_profiles(context.reader.take_profiles())
    context.store.unmatched_paths = loader.list_unmatched_paths()
    return ExecutionResult(outputs, context)
