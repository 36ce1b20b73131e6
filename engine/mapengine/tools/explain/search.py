"""Finds the output records that have an id, and has each of them explained."""

from functools import partial
from typing import Any, NamedTuple

from ...compiler.linking import FunctionKind
from ...compiler.program import Program
from ...diagnostics import DataError, MappingError, Problem
from ...executor.chunks import Chunk, iterate_rows, reread_rows
from ...executor.context import RuntimeContext
from ...executor.execution import execute
from ...executor.options import ExecutionOptions
from ...executor.partition import DocumentPlan, Partition
from ...executor.replay import Replayer
from ...executor.sinks import Sink
from ...runtime.codes import Code
from ...runtime.errors import suggest_name
from .explanation import Explanation, get_field_path

_MAX_EXPLAINED_RECORDS = 20
# Some of the other ids are collected, to suggest one if none matches.
_MAX_OTHER_IDS_PER_CHUNK = 300
_MAX_OTHER_IDS = 5000
_MAX_LISTED_IDS = 5


class DocumentMatches(NamedTuple):
    # An explanation for each matching record. It is empty if no rule writes the requested field.
    explanations: list[str]
    other_ids: list[str]


class ExplainSink(Sink[DocumentMatches]):
    """Explains the records whose id is `record_id`: all their fields, or only `field`."""

    replays_rules = True

    def __init__(self, record_id: str, field: str) -> None:
        self._record_id = record_id
        self._field = field

    def process_partition(self, partition: Partition) -> list[tuple[DocumentPlan, DocumentMatches]]:
        context = partition.context
        replayer = Replayer()
        outputs = [(plan, DocumentMatches([], [])) for plan in partition.documents]
        match_count = 0
        other_id_count = 0
        results = partition.run_chunk_jobs(partial(_search_chunk, self._record_id), "Searching")
        for document_index, chunk, (row_indexes, other_ids) in results:
            plan, matches = outputs[document_index]
            if other_id_count < _MAX_OTHER_IDS:
                matches.other_ids.extend(other_ids)
                other_id_count += len(other_ids)
            rows = reread_rows(context, chunk) if row_indexes else []
            for row_index in row_indexes[: _MAX_EXPLAINED_RECORDS - match_count]:
                explanation = Explanation(plan, replayer.replay_row(context, chunk, rows[row_index]))
                matches.explanations.append(explanation.render(self._record_id, self._field))
                match_count += 1
            if match_count == _MAX_EXPLAINED_RECORDS:
                break
        return outputs


def explain_record(program: Program, options: ExecutionOptions, record_id: str, field: str = "") -> str:
    """Return the explanations of the records with `record_id`. Raises DataError if there is none."""
    result = execute(program, options, ExplainSink(record_id, field))
    explanations = [text for matches in result.outputs for text in matches.explanations][:_MAX_EXPLAINED_RECORDS]
    if not explanations:
        other_ids = [other_id for matches in result.outputs for other_id in matches.other_ids]
        raise DataError([*result.list_problems(), _build_unknown_id_problem(record_id, other_ids[:_MAX_OTHER_IDS])])
    if not any(explanations):
        paths = [get_field_path(rule.label) for rule in program.spec.rules if "[]" in rule.label]
        hint = suggest_name(field, [path.rpartition(".")[2] for path in paths])
        raise MappingError(
            [Problem(f"No rule writes `{field}` for this record.", hint=hint, code=Code.UNKNOWN_OUTPUT_FIELD)]
        )
    return "\n".join(filter(None, explanations))


def _build_unknown_id_problem(record_id: str, other_ids: list[str]) -> Problem:
    hint = suggest_name(record_id, other_ids)
    if not hint and other_ids:
        hint = f"The first ids are {', '.join(dict.fromkeys(other_ids[:_MAX_LISTED_IDS]))}."
    return Problem(f"No output record has the id `{record_id}`.", hint=hint, code=Code.UNKNOWN_RECORD_ID)


def _search_chunk(record_id: str, context: RuntimeContext, chunk: Chunk) -> tuple[list[int], list[str]]:
    """Return the indexes of the rows whose item has `record_id`, and the first ids of the chunk."""
    rule = context.program.spec.rules[chunk.rule_index]
    id_key = context.program.targets[chunk.output_name].item_id_key
    item_ids = []
    for row in iterate_rows(context, chunk):
        item = context.call_function(FunctionKind.ITEM, rule, chunk.scope, row, scopes=(chunk.scope, row))
        item_ids.append(_get_item_id(item, id_key))
    row_indexes = [index for index, item_id in enumerate(item_ids) if item_id == record_id]
    return row_indexes, item_ids[:_MAX_OTHER_IDS_PER_CHUNK]


def _get_item_id(item: Any, id_key: str) -> str:
    """Return the item's field `id_key`, or else its first field, or else the item itself, as a string."""
    if isinstance(item, dict) and item:
        return str(item.get(id_key, next(iter(item.values()))))
    return str(item)
