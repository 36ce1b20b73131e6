"""Runs the rules of a planned document again under a trace, to show what each of them did."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from ..compiler.linking import FunctionKind
from ..readers.records import Record
from ..redaction import Redactor, SecretSet, collect_secrets
from ..runtime.rows import Row
from .chunks import Chunk, iterate_rows
from .context import RuntimeContext
from .partition import DocumentPlan
from .tracing import Trace


class Replay(NamedTuple):
    row: Row
    item: Any
    trace: Trace
    # It knows every secret that a step of the trace can show.
    redactor: Redactor


class Replayer:
    def __init__(self) -> None:
        # One record, such as a whole log, can be in every row.
        self._secrets_by_record: dict[Hashable, SecretSet] = {}

    def replay_row(self, context: RuntimeContext, chunk: Chunk, row: Row) -> Replay:
        rule = context.program.spec.rules[chunk.rule_index]
        context.begin_item(chunk.scope, row, chunk.source_secrets)
        item, trace = context.replay_function(FunctionKind.ITEM, rule, chunk.scope, row, scopes=(chunk.scope, row))
        # A step can show a credential that no field carries, such as one in a column that a loop skips.
        records = [value for value in trace.variables.values() if isinstance(value, Record)]
        secrets = context.end_item().union(*map(self._get_record_secrets, records))
        return Replay(row, item, trace, Redactor(secrets))

    def replay_lists(self, plan: DocumentPlan, max_rows_per_list: int) -> Iterator[Replay]:
        row_counts = dict.fromkeys(plan.lists, 0)
        for chunk in plan.iterate_chunks():
            if row_counts[chunk.list_key] >= max_rows_per_list:
                continue
            for row in iterate_rows(plan.context, chunk):
                yield self.replay_row(plan.context, chunk, row)
                row_counts[chunk.list_key] += 1
                if row_counts[chunk.list_key] == max_rows_per_list:
                    break

    def _get_record_secrets(self, record: Record) -> SecretSet:
        cache_key = record.location, tuple(record), record.is_partial
        if cache_key not in self._secrets_by_record:
            self._secrets_by_record[cache_key] = collect_secrets(dict(record), is_settings=False)
        return self._secrets_by_record[cache_key]


def replay_header(plan: DocumentPlan, projected_lists: dict[str, list[Any]]) -> Trace:
    """Return a trace of the document's fields other than its lists."""
    scope = plan.scope
    _, trace = plan.context.replay_function(
        FunctionKind.HEADER, plan.output.rule, scope, projected_lists, scopes=(scope,)
    )
    return trace
