"""Decides whether a mapping's input can be partitioned by the files of one source."""

from typing import NamedTuple

from ..analysis.stages import find_symbols
from ..ir import nodes
from ..ir.mapping import MappingSpec
from ..ir.rules import Expression, Join, Rule

# The subscripts that lead from a row to the record or file that it descends from.
RowPath = tuple[str | int, ...]


class PartitionPlan(NamedTuple):
    """Every row of every table and output descends from one file of a source.

    Rows of two files can then interact only through equal keys, which the executor checks at run time.
    """

    source_name: str
    # For each table and output, the path in its rows before any grouping.
    row_paths: dict[Rule, RowPath]
    # The keyed joins whose candidates are that source or a table, each with the name of its candidates.
    joins: dict[Rule, str]
    # For each output, the rules that sort its rows, from the output itself down to the source.
    sorting_rules: dict[str, list[Rule]]
    # The other sources that a rule refers to.
    shared_sources: list[str]


def plan_partitions(spec: MappingSpec) -> PartitionPlan | None:
    """Return the plan, or None if some rule needs rows of several files other than through a key."""
    row_rules = [*spec.tables.values(), *(output.rule for output in spec.outputs.values())]
    lineages = {rule: _trace_lineage(rule, spec) for rule in row_rules}
    source_names = {_get_loop_input(lineage[-1]) for lineage in lineages.values()}
    if len(source_names) != 1:
        return None
    (source_name,) = source_names
    if source_name not in spec.sources or spec.sources[source_name].is_directory:
        return None
    joins = _find_partitioned_joins(spec, {source_name, *spec.tables}, set(row_rules))
    if joins is None:
        return None
    symbols = find_symbols(expression for rule in spec.rules for expression in rule.iterate_own_expressions())
    global_names = {symbol.name for symbol in symbols if symbol.is_global}
    return PartitionPlan(
        source_name,
        {rule: _build_row_path(lineage) for rule, lineage in lineages.items()},
        joins,
        {name: [rule for rule in lineages[output.rule] if rule.scope.sort] for name, output in spec.outputs.items()},
        [name for name in spec.sources if name in global_names and name != source_name],
    )


def _get_loop_input(rule: Rule) -> str:
    """Return the source or table that the first loop of `rule` runs over, or "" if it runs over anything else."""
    if not rule.scope.loops:
        return ""
    match rule.scope.loops[0].iterable.unwrapped_node:
        case nodes.Reference(symbol) | nodes.Call((nodes.Reference(symbol),), "files") if symbol.is_global:
            return symbol.name
    return ""


def _trace_lineage(rule: Rule, spec: MappingSpec) -> list[Rule]:
    """Return `rule`, the table that it loops over, the table that this loops over, and so on."""
    lineage = [rule]
    while table := spec.tables.get(_get_loop_input(lineage[-1])):
        lineage.append(table)
    return lineage


def _build_row_path(lineage: list[Rule]) -> RowPath:
    path: list[str | int] = []
    for rule in lineage:
        if rule.scope.group and rule is not lineage[0]:
            # A group stands where its first member does.
            path += [rule.scope.group.into.name, 0]
        # A loop without a variable copies the columns of the table's row.
        if loop_symbol := rule.scope.loops[0].symbol:
            path.append(loop_symbol.name)
    return tuple(path)


def _find_partitioned_joins(
    spec: MappingSpec, partitioned_names: set[str], row_rules: set[Rule]
) -> dict[Rule, str] | None:
    """Return the keyed joins on `partitioned_names`, or None if anything but these and the first loops reads one."""
    joins = {}
    for rule in spec.rules:
        first_iterable = rule.scope.loops[0].iterable if rule in row_rules else None
        for expression in rule.iterate_own_expressions():
            symbols = expression.node.find_symbols()
            read_names = {symbol.name for symbol in symbols if symbol.is_global} & partitioned_names
            if not read_names or expression is first_iterable:
                continue
            if not _is_keyed_join_input(rule, expression):
                return None
            (joins[rule],) = read_names
    return joins


def _is_keyed_join_input(rule: Rule, expression: Expression) -> bool:
    join = rule.body
    if not isinstance(join, Join) or expression is not join.candidates:
        return False
    return bool(join.keys) and isinstance(expression.unwrapped_node, nodes.Reference)
