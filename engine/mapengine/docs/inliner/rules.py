"""Inlines a whole rule: its body, condition, steps, lookup table, loop and default."""

from ...ir import nodes
from ...ir.nodes import TRUE, Node
from ...ir.rules import Cases, Constant, Expression, Fields, Flag, Flags, Items, Join, Rest, Rule, Scope
from ...runtime.values import NO_VALUE
from ..doc_nodes import (
    NULL,
    Clause,
    Comprehension,
    DescribedValue,
    Disjunction,
    Failure,
    Lookup,
    NotedValue,
    Omission,
    OptionalValue,
    RemainingFields,
    StatedCondition,
)
from ..logic import split_null_guard
from ..simplifier import simplify_value
from .clauses import ClauseBuilder
from .expressions import NO_BINDINGS, Bindings, ExpressionInliner
from .iterables import build_loop_element

# More cases than this are listed in one clause, since each nested conditional adds a level of recursion.
_MAX_NESTED_CASES = 40


class RuleInliner:
    def __init__(self, expressions: ExpressionInliner, clauses: ClauseBuilder) -> None:
        self._expressions = expressions
        self._clauses = clauses

    def inline_field(self, rule: Rule) -> Node:
        """Return the value of an output field. A missing value is an omission, and each case keeps its note."""
        return self._inline_rule(rule, NO_BINDINGS, is_field=True)

    def inline_value(self, rule: Rule, bindings: Bindings = NO_BINDINGS) -> Node:
        """Return the value of `rule` as an operand. A missing value is null."""
        return self._inline_rule(rule, bindings, is_field=False)

    def _inline_rule(self, rule: Rule, bindings: Bindings, is_field: bool) -> Node:
        fallback = _build_fallback(rule, is_field)
        value = self._inline_without_condition(rule, bindings, is_field, fallback)
        if rule.when is None:
            return value
        return nodes.Conditional(self._expressions.inline_condition(rule.when, bindings), value, fallback)

    def _inline_without_condition(self, rule: Rule, bindings: Bindings, is_field: bool, fallback: Node) -> Node:
        """Return the value of `rule` where its `when` holds."""
        if bindings:
            bindings = self._bind_local_symbols(rule.scope, bindings)
        value = self._inline_body(rule, bindings, is_field, fallback)
        guard: Node = TRUE
        if rule.allows_absence and isinstance(rule.body, Expression) and not rule.scope.loops:
            guard, value = split_null_guard(simplify_value(value))
        for step in rule.steps:
            value = self._expressions.inline_expression(step.call, {**bindings, rule.subject: value})
        if rule.lookup_table is not None:
            value = Lookup(value, rule.lookup_table)
        if rule.scope.loops:
            value = Comprehension(value, tuple(self._clauses.build_loop_clauses(rule.scope, bindings)))
        elif isinstance(rule.body, Cases | Constant):
            return value
        if rule.default is not NO_VALUE:
            # The default of a loop also replaces an empty array.
            value = Disjunction((value, fallback)) if rule.scope.loops else nodes.Call((value, fallback), "not_null")
        elif rule.optional and is_field:
            value = OptionalValue(value)
        return value if guard == TRUE else nodes.Conditional(guard, value, fallback)

    def _bind_local_symbols(self, scope: Scope, arguments: Bindings) -> Bindings:
        """Return the `arguments` of a `define` call, together with the symbols of `scope` that depend on them."""
        bindings = dict(arguments)
        for loop in scope.loops:
            if loop.symbol:
                bindings[loop.symbol] = build_loop_element(self._expressions.inline_expression(loop.iterable, bindings))
        for symbol, let_rule in scope.lets.items():
            bindings[symbol] = self.inline_value(let_rule, bindings)
        return bindings

    def _inline_body(self, rule: Rule, bindings: Bindings, is_field: bool, fallback: Node) -> Node:
        match rule.body:
            case Expression() as expression:
                return self._expressions.inline_expression(expression, bindings)
            case Constant(value):
                return nodes.Literal(value)
            case Rest(subject):
                return RemainingFields(self._expressions.inline_expression(subject, bindings))
            case Fields(members):
                values = tuple(self.inline_value(member, bindings) for member in members.values())
                return nodes.ObjectConstructor(values, tuple(".".join(keys) for keys in members))
            case Items(items):
                return nodes.ArrayConstructor(tuple(self.inline_value(item, bindings) for item in items))
            case Flags(flags):
                return nodes.Flatten(nodes.ArrayConstructor(tuple(self._inline_flag(flag, bindings) for flag in flags)))
            case Join() as join:
                return self._clauses.build_join_clause(rule, join, bindings)
            case Cases(cases) if len(cases) > _MAX_NESTED_CASES:
                return self._list_cases(cases, bindings, is_field, fallback)
            case Cases(cases):
                return self._nest_cases(cases, bindings, is_field, fallback if rule.allows_absence else Failure())
        return Omission() if is_field else NULL

    def _inline_flag(self, flag: Flag, bindings: Bindings) -> Node:
        condition = self._expressions.inline_condition(flag.when, bindings)
        return nodes.Conditional(condition, nodes.Literal(flag.name), NULL)

    def _nest_cases(self, cases: list[Rule], bindings: Bindings, is_field: bool, if_no_match: Node) -> Node:
        """Return `cases` as nested conditionals."""
        result = if_no_match
        for case in reversed(cases):
            value = self._inline_without_condition(case, bindings, is_field, _build_fallback(case, is_field))
            if case.note and is_field:
                value = NotedValue(value, case.note)
            if case.when:
                value = nodes.Conditional(self._expressions.inline_condition(case.when, bindings), value, result)
            result = value
        return result

    def _list_cases(self, cases: list[Rule], bindings: Bindings, is_field: bool, fallback: Node) -> Node:
        """Return `cases` as one clause."""
        conditions = [StatedCondition(self._expressions.inline_condition(case.when, bindings)) for case in cases]
        values = [self._inline_without_condition(case, bindings, is_field, fallback) for case in cases]
        template = "the first that applies of: " + "; ".join("{} if {}" for _ in cases)
        description = Clause(template, tuple(*pair for pair in zip(values, conditions, strict=True)))
        # As an alternative, the description makes the conditions' fields count as used.
        return DescribedValue(description, (description, *values))


def _build_fallback(rule: Rule, is_field: bool) -> Node:
    """Return the outcome of `rule` where it has no value."""
    if rule.default is not NO_VALUE:
        return nodes.Literal(rule.default)
    return Omission() if is_field else NULL
