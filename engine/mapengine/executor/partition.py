"""Plans the documents of one partition, and runs jobs on the chunks of their lists."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from ..compiler.linking import FunctionKind
from ..ir.outputs import Output
from ..ir.rules import Rule
from ..readers.records import ByteRange
from ..redaction import NO_SECRETS, SecretSet
from ..runtime.rows import Row
from .chunks import Chunk, pack_chunk, split_rows
from .context import RecordStream, RuntimeContext
from .jobs import Job, Result
from .rows import mark_used
from .tables import build_tables


class ListInput(NamedTuple):
    """The rule that maps the rows of a document's list, and those rows."""

    rule: Rule
    rows: list[Row] | RecordStream


class DocumentPlan(NamedTuple):
    """All that is known of a document before any of its items is mapped."""

    context: RuntimeContext
    output: Output
    # The variables of the output's loop.
    scope: Row
    # The secrets of records that contribute to the document, but that are in no item's row.
    source_secrets: SecretSet
    lists: dict[str, ListInput]

    def iterate_chunks(self) -> Iterator[Chunk]:
        for list_key, (rule, rows) in self.lists.items():
            for chunk_rows in split_rows(self.context, rule, rows):
                yield Chunk(self.output.name, list_key, rule.index, self.scope, chunk_rows, self.source_secrets)


class InputSummary(NamedTuple):
    """What every document depends on in the whole input. A partition that lacked some of it must run again."""

    has_rejections: bool
    # The `source_secrets` of each output that has any, by the output's name.
    source_secrets: dict[str, SecretSet]

    def merge(self, other: "InputSummary") -> "InputSummary":
        source_secrets = dict(self.source_secrets)
        for output_name, secrets in other.source_secrets.items():
            source_secrets[output_name] = source_secrets.get(output_name, NO_SECRETS).union(secrets)
        return InputSummary(self.has_rejections or other.has_rejections, source_secrets)


class Partition:
    """The part of the input that `context` has loaded. Creating it builds the tables and plans the documents.

    `input_summary` is what is already known of the whole input. If the partition `is_retained`, it runs in the calling
    process, and its outputs may refer to its rows.
    """

    def __init__(self, context: RuntimeContext, input_summary: InputSummary, is_retained: bool = True) -> None:
        self.context = context
        self.is_retained = is_retained
        # Whether a document was finished while no record had been rejected.
        self.has_unmarked_documents = False
        build_tables(context)
        outputs = context.program.ordered_outputs
        scopes = {output: context.call_function(FunctionKind.ROWS, output.rule) for output in outputs}
        self.input_summary = input_summary.merge(InputSummary(False, _collect_secrets_by_output(context)))
        # They are in the order in which targets validate them.
        self.documents = [
            _plan_document(context, output, scope, self.input_summary.source_secrets.get(output.name, NO_SECRETS))
            for output in outputs
            for scope in scopes[output]
        ]
        context.joins.clear_indexes()

    @property
    def is_incomplete(self) -> bool:
        """Whether any record of the whole input has been rejected so far."""
        return self.input_summary.has_rejections or bool(self.context.stats.problems)

    @property
    def has_failed(self) -> bool:
        """Whether an error so far means that no document will be written."""
        return bool(self.context.stats.fatal_problems) or (self.is_incomplete and not self.context.options.keep_going)

    def run_chunk_jobs(self, job: Job[Chunk, Result], stage: str) -> Iterator[tuple[int, Chunk, Result]]:
        """Yield the index of each chunk's document, the chunk and its result, in order. `stage` names the progress."""
        context = self.context
        chunks = [(index, chunk) for index, plan in enumerate(self.documents) for chunk in plan.iterate_chunks()]
        portable_chunks = [chunk for _, chunk in chunks if not self._needs_whole_input(chunk)]
        job_count = sum(map(self._estimate_job_count, portable_chunks))
        pack = partial(pack_chunk, context.program, context.secret_tracker.is_enabled)
        results = context.runner.run_jobs(context, job, portable_chunks, job_count, pack)
        for finished_count, (document_index, chunk) in enumerate(chunks, 1):
            result = job(context, chunk) if self._needs_whole_input(chunk) else next(results)
            yield document_index, chunk, result
            context.options.progress(stage, finished_count, len(chunks))

    def _needs_whole_input(self, chunk: Chunk) -> bool:
        """Return True if the chunk's rule reads a source or a table, which only this process holds."""
        program = self.context.program
        return bool(program.list_plans[program.spec.rules[chunk.rule_index]].global_input)

    def _estimate_job_count(self, chunk: Chunk) -> float:
        if isinstance(chunk.rows, ByteRange):
            return 1
        return len(chunk.rows) / self.context.options.config.rows_per_job


def _plan_document(context: RuntimeContext, output: Output, scope: Row, source_secrets: SecretSet) -> DocumentPlan:
    mark_used([scope])
    lists = {}
    for list_key in output.streamed_lists:
        planned: Any = context.call_function(FunctionKind.PLAN, output.fields[list_key,], scope, scopes=(scope,))
        if planned:
            rule, rows = planned
            lists[list_key] = ListInput(rule, rows)
            if not isinstance(rows, RecordStream):
                mark_used(rows)
    return DocumentPlan(context, output, scope, source_secrets, lists)


def _collect_secrets_by_output(context: RuntimeContext) -> dict[str, SecretSet]:
    secrets_by_output = {
        output.name: _collect_source_secrets(context, output) for output in context.program.ordered_outputs
    }
    return {output_name: secrets for output_name, secrets in secrets_by_output.items() if any(secrets)}


def _collect_source_secrets(context: RuntimeContext, output: Output) -> SecretSet:
    """Return the secrets of each source that feeds `output` without its record being in the row.

    Any record of such a source can be the one, so all of them count, and so do the records joined so far.
    """
    program = context.program
    if not context.secret_tracker.is_enabled:
        return NO_SECRETS
    indirect_sources = program.sensitivity.find_indirect_sources(output)
    source_names = sorted(name for name in indirect_sources if program.scan_plans[name].secret_finder.tree)
    if not source_names:
        return NO_SECRETS
    secret_sets = {record.secrets for name in source_names for record in context.get_rows(name)}
    return context.secret_tracker.current.union(*secret_sets)
