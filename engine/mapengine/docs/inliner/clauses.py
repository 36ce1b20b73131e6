"""Builds the English clauses that describe a rule's loop, key or join."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ...ir import nodes
from ...ir.mapping import MappingSpec
from ...ir.nodes import TRUE, Node
from ...ir.rules import Expression, Join, Rule, Scope
from ..doc_nodes import BoundElement, Clause, Conjunction, Disjunction, FileRef, NotedValue, StatedCondition
from ..markup import join_series
from ..simplifier import simplify_condition
from .expressions import NO_BINDINGS, Bindings, ExpressionInliner
from .iterables import unwrap_iterable

if TYPE_CHECKING:
    from .symbols import SymbolResolver

# By the join's `several`.
_JOIN_QUANTIFIERS = frozendict(all="all", first="the first", last="the last", error="the one")


def build_series_clause(prefix: str, operands: Iterable[Node]) -> Clause:
    """Return the clause "`prefix` a, b and c"."""
    operands = tuple(operands)
    return Clause(f"{prefix} {join_series(['{}' for _ in operands])}", operands)


class ClauseBuilder:
    def __init__(self, spec: MappingSpec, resolver: SymbolResolver, expressions: ExpressionInliner) -> None:
        self._spec = spec
        self._resolver = resolver
        self._expressions = expressions

    def build_loop_clauses(self, scope: Scope, bindings: Bindings = NO_BINDINGS) -> Iterator[Node]:
        """Yield clauses for what `scope` loops over, and how it filters, orders and groups the rows."""
        if scope.loops:
            iterables = tuple(unwrap_iterable(self._resolver.resolve_iterable(loop, bindings)) for loop in scope.loops)
            placeholders = ", and within that each of ".join("{}" for _ in iterables)
            yield Clause(f"one for each of {placeholders}", iterables)
        if scope.where:
            yield self._build_condition_clause("only where {}", scope.where, bindings)
        for skip in scope.skips:
            yield NotedValue(self._build_condition_clause("left out if {}", skip.when, bindings), skip.reason)
        if scope.sort:
            yield build_series_clause("in order of", self._inline_all(scope.sort, bindings))
        if scope.distinct:
            yield build_series_clause("only the first with the same", self._inline_all(scope.distinct, bindings))
        if scope.credentials:
            credentials = self._expressions.inline_expression(scope.credentials, bindings)
            yield Clause("credentials are also looked for in {}", (credentials,))
        if scope.group:
            yield build_series_clause("then grouped by", map(self._resolver.resolve_symbol, scope.group.by))

    def build_key_clauses(self, rule: Rule) -> list[Node]:
        """Return the clause for the computed key of `rule`, if it has one."""
        if not rule.key_template:
            return []
        return [Clause("the key is {}", (self._expressions.inline_expression(rule.key_template),))]

    def build_join_clause(self, rule: Rule, join: Join, bindings: Bindings) -> Node:
        """Return a lambda over the join's candidate, whose body says which candidates are selected."""
        candidates = self._expressions.inline_expression(join.candidates, bindings)
        template = _JOIN_QUANTIFIERS[join.several] + " of {}"
        operands = [candidates]
        if join.beside:
            anchor = self._expressions.inline_expression(join.beside, bindings)
            is_directory = isinstance(anchor, FileRef) and self._spec.sources[anchor.source].is_directory
            template += " inside {}" if is_directory else " beside {}"
            operands.append(anchor)
        bindings = {**bindings, join.candidate: BoundElement(join.candidate, candidates)}
        condition = self._build_join_condition(join, bindings)
        if condition != TRUE:
            template += " for which {}"
            operands.append(StatedCondition(condition))
        if join.prefer:
            template += ". Ties go to true or the greater in: " + "; then ".join("{}" for _ in join.prefer)
            operands += self._inline_all(join.prefer, bindings)
        if join.several == "error":
            template += ". Two that differ are an error"
        if join.several != "all":
            template += ". There may be none" if rule.optional else ". There must be one"
        return nodes.Lambda(Clause(template, tuple(operands)), join.candidate)

    def _build_join_condition(self, join: Join, bindings: Bindings) -> Node:
        conditions: list[Node] = []
        for candidate_key, row_keys in join.keys:
            left = self._expressions.inline_expression(candidate_key, bindings)
            equalities = (nodes.Comparison(left, right, "==") for right in self._inline_all(row_keys, bindings))
            conditions.append(Disjunction(tuple(equalities)))
        conditions.append(self._expressions.inline_condition(join.where, bindings))
        return simplify_condition(Conjunction(tuple(conditions)))

    def _build_condition_clause(self, template: str, condition: Expression, bindings: Bindings) -> Clause:
        return Clause(template, (StatedCondition(self._expressions.inline_condition(condition, bindings)),))

    def _inline_all(self, expressions: list[Expression], bindings: Bindings) -> list[Node]:
        return [self._expressions.inline_expression(expression, bindings) for expression in expressions]
