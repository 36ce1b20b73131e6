"""Plans an execution: how the input is partitioned, how each table is built, and what each list decodes."""

from typing import NamedTuple

from ..analysis.abstract_values import FILE_PREFIX, contains_records, find_origins, find_record_sources
from ..analysis.dataflow import DataflowResult
from ..analysis.required_paths import find_used_fields
from ..analysis.stages import find_streamed_input, find_symbols, split_stages
from ..ir import nodes
from ..ir.mapping import MappingSpec
from ..ir.rules import Expression, Join, Rule
from ..ir.symbols import Symbol
from ..readers.partial_decoding import DecodedKeys, get_top_level_keys
from ..readers.scan_plan import ScanPlan
from ..runtime.paths import build_path_tree


class ListPlan(NamedTuple):
    """How the rows of one of a document's lists are mapped."""

    # Whether its rows are all the records of some files, which are then read only where they are mapped.
    is_streamed: bool
    # The variables of a row whose records are reloaded when it is mapped.
    reloaded_variables: list[str]
    # For the source of each reloaded record, the keys that are decoded.
    decoded_keys: dict[str, DecodedKeys]
    # The variables that an item's rules read, each with the keys that they read of it, or None for all.
    used_fields: dict[str, set[str] | None]
    # A source or table that an item's rules read whole. Only the process that has the partition can then map them.
    global_input: str


class PrefetchPlan(NamedTuple):
    """The joins of a table that open a file beside every record of a source, so that workers can read ahead."""

    source_name: str
    joins: list[Rule]


class TablePlan(NamedTuple):
    name: str
    rule: Rule
    prefetch: PrefetchPlan | None
    # The tables that nothing reads after this one is built.
    released_tables: list[str]


def plan_list(rule: Rule, dataflow: DataflowResult, scan_plans: dict[str, ScanPlan]) -> ListPlan:
    stages = split_stages(rule)
    fields_by_symbol = find_used_fields(stages.late_expressions)
    loaded_symbols = [
        symbol for symbol in dataflow.loaded_symbols[rule] if fields_by_symbol.get(symbol, set()) != set()
    ]
    loaded_sources = {name for symbol in loaded_symbols for name in find_record_sources(dataflow.symbol_values[symbol])}
    return ListPlan(
        is_streamed=find_streamed_input(rule, dataflow.spec) is not None,
        reloaded_variables=[symbol.name for symbol in loaded_symbols if symbol not in stages.late_lets],
        decoded_keys={
            name: _find_decoded_keys(rule, dataflow, scan_plans[name])
            for name in sorted(loaded_sources & scan_plans.keys())
        },
        used_fields=_merge_fields_by_name(fields_by_symbol),
        global_input=stages.global_input,
    )


def _find_decoded_keys(rule: Rule, dataflow: DataflowResult, scan_plan: ScanPlan) -> DecodedKeys:
    """Return the keys of a source's records that `rule`, any definition or a migration reads."""
    reading_rules = {inner for root in [rule, *dataflow.spec.definitions.values()] for inner in root.walk()}
    read_paths = dataflow.build_read_tree(scan_plan.source.name, rules=reading_rules)
    return get_top_level_keys(build_path_tree([((), read_paths), ((), scan_plan.migration_paths)]))


def _merge_fields_by_name(fields_by_symbol: dict[Symbol, set[str] | None]) -> dict[str, set[str] | None]:
    """Return the fields by variable name. A row's variable can have the same name as one of its document's."""
    fields_by_name: dict[str, set[str] | None] = {}
    for symbol, fields in fields_by_symbol.items():
        earlier_fields = fields_by_name.get(symbol.name, set())
        fields_by_name[symbol.name] = None if fields is None or earlier_fields is None else fields | earlier_fields
    return fields_by_name


def plan_tables(spec: MappingSpec) -> list[TablePlan]:
    last_readers = _find_last_readers(spec)
    return [
        TablePlan(
            name,
            rule,
            _plan_prefetch(rule, spec),
            [table for table, reader in last_readers.items() if reader == name and table in spec.tables],
        )
        for name, rule in spec.tables.items()
    ]


def _find_last_readers(spec: MappingSpec) -> dict[str, str | None]:
    """Return the last table that reads each source or table, or None if a rule outside the tables reads it."""
    table_names = {rule: name for name, table in spec.tables.items() for rule in table.walk()}
    other_rules = [rule for rule in spec.rules if rule not in table_names]
    last_readers = {}
    for rule in [*table_names, *other_rules]:
        for symbol in find_symbols(rule.iterate_own_expressions()):
            if symbol.is_global:
                last_readers[symbol.name] = table_names.get(rule)
    return last_readers


def _plan_prefetch(table: Rule, spec: MappingSpec) -> PrefetchPlan | None:
    scope = table.scope
    if table.when or scope.filters or len(scope.loops) != 1:
        return None
    (loop,) = scope.loops
    source_symbol = _get_referenced_symbol(loop.iterable)
    if source_symbol is None or source_symbol.name not in spec.sources:
        return None
    joins = [let for let in scope.lets.values() if _always_reads_beside(let, loop.symbol)]
    return PrefetchPlan(source_symbol.name, joins) if joins else None


def _always_reads_beside(let: Rule, anchor: Symbol | None) -> bool:
    """Return True if `let` is an unconditional join that reads all its files beside `anchor`."""
    join = let.body
    if not isinstance(join, Join) or not join.beside or let.when or let.scope.loops:
        return False
    return join.several in ("error", "all") and _get_referenced_symbol(join.beside) is anchor


def _get_referenced_symbol(expression: Expression) -> Symbol | None:
    node = expression.unwrapped_node
    return node.symbol if isinstance(node, nodes.Reference) else None


def find_dead_joins(dataflow: DataflowResult) -> set[Symbol]:
    """Return the tables' joins with `beside` whose records nothing reads once their row is built."""
    spec = dataflow.spec
    group_keys = {symbol.name for rule in spec.rules if rule.scope.group for symbol in rule.scope.group.by}
    dead_joins = set()
    for table in spec.tables.values():
        table_rules = set(table.walk())
        other_rules = [rule for rule in spec.rules if rule not in table_rules]
        other_symbols = find_symbols(
            expression for rule in other_rules for expression in rule.iterate_own_expressions()
        )
        live_names = {*dataflow.accessed_members, *group_keys, *(symbol.name for symbol in other_symbols)}
        for symbol, let in table.scope.lets.items():
            if not isinstance(let.body, Join) or not let.body.beside or symbol.name in live_names:
                continue
            reads = dataflow.get_source_reads(let.body.candidates.text)
            is_used_whole = any(not read.path and read.rule not in table_rules for read in reads)
            if not is_used_whole:
                dead_joins.add(symbol)
    return dead_joins


def find_key_determined_joins(spec: MappingSpec) -> set[Rule]:
    """Return the joins whose selected match depends on the lookup key alone, so that it can be cached."""
    return {
        rule
        for rule in spec.rules
        if isinstance(join := rule.body, Join)
        and not (join.beside or join.where or join.several == "all")
        and find_symbols(join.prefer) <= {join.candidate}
    }


def find_location_dependent_variables(dataflow: DataflowResult) -> set[str]:
    """Return the variables in which rows from two copies of a file can differ: by its path, its time or its order."""
    rules = dataflow.spec.rules
    plain_values = {symbol: value for symbol, value in dataflow.symbol_values.items() if not contains_records(value)}
    path_variables = {
        symbol.name
        for symbol, value in plain_values.items()
        if any(origin.source.startswith(FILE_PREFIX) for origin in find_origins(value))
    }
    order_variables = {symbol.name for rule in rules for symbol in rule.scope.counters}
    for rule in rules:
        for symbol, let in rule.scope.lets.items():
            read_names = {read_symbol.name for read_symbol in find_symbols(let.iterate_expressions())}
            if symbol in plain_values and read_names & order_variables:
                order_variables.add(symbol.name)
    return path_variables | order_variables
