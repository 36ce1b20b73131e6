"""Splits the rows of a document's list into chunks, each of which is the payload of one job."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..compiler.program import Program
from ..ir.rules import Rule
from ..readers.document_reader import SEEKABLE_JSONL
from ..readers.records import ByteRange, Record, RecordLocation
from ..redaction import SecretSet
from ..runtime.rows import Row
from .context import RecordStream, RuntimeContext
from .jobs import split_into_batches
from .rows import ENTITY_TYPES, find_row_location


class Chunk(NamedTuple):
    output_name: str
    # The document's field that holds the list.
    list_key: str
    # The index of the rule that maps each row.
    rule_index: int
    # The variables of the document.
    scope: Row
    rows: Sequence[Row] | ByteRange
    source_secrets: SecretSet


def split_rows(context: RuntimeContext, rule: Rule, rows: list[Row] | RecordStream) -> Iterator[Any]:
    """Yield the `rows` of each chunk: a batch of rows, or a range of a JSON Lines file."""
    config = context.options.config
    if not isinstance(rows, RecordStream):
        yield from split_into_batches(rows, config.rows_per_job)
        return
    variable = rule.scope.loop_symbols[0].name
    pending_rows: list[Row] = []
    for file in rows.files:
        if file.format == SEEKABLE_JSONL:
            yield from split_into_batches(pending_rows, config.rows_per_job)
            pending_rows = []
            yield from context.store.split_into_ranges(file, config.bytes_per_job)
        else:
            pending_rows += [{variable: record} for record in context.get_records(file)]
    yield from split_into_batches(pending_rows, config.rows_per_job)


def iterate_rows(context: RuntimeContext, chunk: Chunk) -> Iterator[Row]:
    if not isinstance(chunk.rows, ByteRange):
        return iter(chunk.rows)
    variable = context.program.spec.rules[chunk.rule_index].scope.loop_symbols[0].name
    return ({variable: record} for record in context.reader.read_range(chunk.rows))


def reread_rows(context: RuntimeContext, chunk: Chunk) -> list[Row]:
    """Return the rows of a chunk that has been mapped, without profiling them again."""
    if isinstance(chunk.rows, ByteRange):
        chunk = chunk._replace(rows=chunk.rows._replace(is_profiled=True))
    return list(iterate_rows(context, chunk))


def locate_rows(context: RuntimeContext, chunk: Chunk) -> list[RecordLocation | None]:
    """Return the location of each row. Only an error needs them, so a range of lines is read again."""
    return list(map(find_row_location, reread_rows(context, chunk)))


def pack_chunk(program: Program, tracks_secrets: bool, chunk: Chunk) -> Chunk:
    """Return `chunk` with only the variables and fields that a worker reads, so that less is pickled."""
    plan = program.list_plans[program.spec.rules[chunk.rule_index]]
    packer = _RowPacker(plan.used_fields)
    secret_variables = program.record_variables if tracks_secrets else set()
    # An item's secrets include those of the rows in its document's scope, but not those of lists there.
    scope_variables = {variable for variable in secret_variables if type(chunk.scope.get(variable)) is dict}
    scope = packer.pack_row(chunk.scope, scope_variables | plan.used_fields.keys(), reloaded_variables=())
    if isinstance(chunk.rows, ByteRange):
        return chunk._replace(scope=scope)
    row_variables = secret_variables | plan.used_fields.keys()
    rows = [packer.pack_row(row, row_variables, plan.reloaded_variables) for row in chunk.rows]
    return chunk._replace(scope=scope, rows=rows)


class _RowPacker:
    def __init__(self, used_fields: dict[str, set[str] | None]) -> None:
        self._used_fields = used_fields
        # Rows that share a record also share its packed form, which is then pickled once.
        self._packed_records: dict[tuple[str, int], Record] = {}

    def pack_row(self, row: Row, variables: set[str], reloaded_variables: Sequence[str]) -> Row:
        """Return the `variables` of `row`, and all its records and files, since those locate an error."""
        packed_row = {name: value for name, value in row.items() if name in variables or type(value) in ENTITY_TYPES}
        for variable, value in packed_row.items():
            if type(value) is Record:
                is_reloaded = value.is_partial and variable in reloaded_variables
                packed_row[variable] = self._pack_record(variable, value, is_reloaded)
        return packed_row

    def _pack_record(self, variable: str, record: Record, is_reloaded: bool) -> Record:
        keys = () if is_reloaded else self._used_fields.get(variable, ())
        if keys is None:
            return record
        cache_key = variable, id(record)
        if cache_key not in self._packed_records:
            self._packed_records[cache_key] = record.replace_fields({key: record[key] for key in keys if key in record})
        return self._packed_records[cache_key]
