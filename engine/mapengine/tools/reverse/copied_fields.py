"""Rebuilds partial records from the fields that items copy exactly, for a mapping that keeps no whole record."""

from collections import defaultdict
from typing import Any

from ...analysis.abstract_values import find_record_sources, is_record
from ...analysis.copies import KeyPath, find_aliases, find_copies
from ...compiler.program import Program
from ...diagnostics import DataError, Problem
from ...ir.outputs import Output
from ...ir.symbols import Symbol
from ...runtime.codes import Code
from ...runtime.values import NO_VALUE, get_nested_value
from .records import copy_with_value

# The path of a value in an item, by its path in the source record.
CopiedFields = dict[KeyPath, KeyPath]


def find_copied_fields(program: Program, output: Output) -> tuple[str, CopiedFields]:
    """Return the source from which the items of `output` copy the most fields, and those fields.

    A source qualifies only if one of its copies is required, so that no record is empty. Returns ("", {}) if none does.
    """
    blocks = output.streamed_lists.get(output.list_key, [])
    if len(blocks) != 1:
        return "", {}
    fields_by_source: dict[str, CopiedFields] = defaultdict(dict)
    qualified_sources = set()
    for copy in find_copies(blocks[0], find_aliases(program.spec)):
        if not copy.is_exact or copy.rule.lookup_table is not None or copy.conditions:
            continue
        if source_field := _resolve_source_field(program, copy.root, copy.keys):
            source_name, record_path = source_field
            fields_by_source[source_name].setdefault(record_path, copy.target)
            if not copy.rule.optional:
                qualified_sources.add(source_name)
    candidates = [(name, fields) for name, fields in fields_by_source.items() if name in qualified_sources]
    return max(candidates, key=lambda candidate: len(candidate[1]), default=("", {}))


def _resolve_source_field(program: Program, symbol: Symbol, keys: KeyPath) -> tuple[str, KeyPath] | None:
    """Return the source name and record path of `symbol.keys`, or None unless it is a field of exactly one source."""
    spec = program.spec
    if alias := find_aliases(spec).get(symbol):
        return _resolve_source_field(program, alias.root, alias.keys + keys)
    column_origins = spec.column_origins.get(symbol, [])
    if len(column_origins) == 1:
        return _resolve_source_field(program, column_origins[0], keys)

    abstract_value = program.dataflow.symbol_values.get(symbol, frozenset())
    source_names = find_record_sources(abstract_value)
    if not keys or not is_record(abstract_value) or len(source_names) != 1:
        return None
    source = spec.sources.get(min(source_names))
    return (source.name, keys) if source and not source.is_directory else None


def extract_partial_records(document: Any, list_key: str, fields: CopiedFields) -> list[dict[str, Any]]:
    """Return a record of `fields` for each item in the list `list_key`. Raises DataError if one would be empty."""
    items = get_nested_value(document, [list_key])
    if not isinstance(items, list):
        raise DataError([Problem(f"The document has no list `{list_key}`.", code=Code.UNRECOGNIZED_DOCUMENT)])
    records = []
    for item_number, item in enumerate(items, 1):
        record: dict[str, Any] = {}
        for record_path, item_path in fields.items():
            value = get_nested_value(item, item_path)
            if value is not NO_VALUE:
                record = copy_with_value(record, record_path, value)
        if not record:
            field_names = ", ".join(".".join(item_path) for item_path in fields.values())
            message = f"The item has none of the fields that can be reversed: {field_names}."
            location = f"{list_key} (item {item_number})"
            raise DataError([Problem(message, location=location, code=Code.NOTHING_TO_REVERSE)])
        records.append(record)
    return records
