"""Splits a document's streamed list into two stages: planning, done once, and mapping, done per row in any process."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ..functions.dataflow import Operation
from ..functions.registry import get_function
from ..ir import nodes
from ..ir.mapping import MappingSpec
from ..ir.rules import Expression, Join, Rule
from ..ir.symbols import Symbol


class ListStages(NamedTuple):
    # The lets that planning computes: those that search the input, or that filters and orderings depend on.
    early_lets: list[Symbol]
    # The lets and the expressions that are evaluated when a row is mapped.
    late_lets: list[Symbol]
    late_expressions: list[Expression]

    @property
    def global_input(self) -> str:
        """A source or table that mapping a row reads, or "". Only the process that holds the input can read one."""
        node = _find_global_read(self.late_expressions)
        return nodes.format_node(node) if node else ""


def find_symbols(expressions: Iterable[Expression]) -> set[Symbol]:
    """Return the symbols that `expressions` reference."""
    return {symbol for expression in expressions for symbol in expression.node.find_symbols()}


@lru_cache(maxsize=256)
def split_stages(rule: Rule) -> ListStages:
    """Assign the lets and expressions of the streamed list `rule` to planning or to mapping."""
    scope = rule.scope
    planning_symbols = find_symbols([*scope.filters, *scope.orderings])
    # A let references only earlier lets, so one backward pass finds all dependencies.
    for symbol, let in reversed(scope.lets.items()):
        if symbol in planning_symbols or _searches_input(let):
            planning_symbols |= {symbol, *find_symbols(let.iterate_expressions())}
    early_lets = [symbol for symbol in scope.lets if symbol in planning_symbols]
    late_lets = [symbol for symbol in scope.lets if symbol not in planning_symbols]

    late_expressions = list(rule.iterate_body_expressions())
    if scope.credentials:
        late_expressions.append(scope.credentials)
    for late_rule in [*(scope.lets[symbol] for symbol in late_lets), *rule.children]:
        late_expressions.extend(late_rule.iterate_expressions())
    return ListStages(early_lets, late_lets, late_expressions)


def _searches_input(let: Rule) -> bool:
    if isinstance(let.body, Join) and not let.body.beside:
        return True
    return _find_global_read(let.iterate_expressions()) is not None


def _find_global_read(expressions: Iterable[Expression]) -> nodes.Node | None:
    """Return the first node in `expressions` that reads a source, a table or the records of a file."""
    for expression in expressions:
        for node in expression.node.walk():
            if (isinstance(node, nodes.Reference) and node.symbol.is_global) or _lists_file_records(node):
                return node
    return None


def _lists_file_records(node: nodes.Node) -> bool:
    if not isinstance(node, nodes.Call):
        return False
    return get_function(node.function_name).dataflow.operation is Operation.LIST_RECORDS


def find_streamed_input(rule: Rule, spec: MappingSpec) -> nodes.Node | None:
    """Return the source, or the call of `records`, whose records are exactly the rows of the list `rule`.

    Returns None if the list needs planning.
    """
    scope = rule.scope
    loop, *inner_loops = scope.loops
    if inner_loops or not loop.symbol:
        return None
    if scope.filters or scope.counters or scope.orderings or split_stages(rule).early_lets:
        return None
    iterable = loop.iterable.unwrapped_node
    if isinstance(iterable, nodes.Reference) and iterable.symbol.is_global:
        source = spec.sources.get(iterable.symbol.name)
        return iterable if source and not source.is_directory else None
    return iterable if _lists_file_records(iterable) else None
