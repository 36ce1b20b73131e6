"""Shortens inlined expressions by removing what the enclosing conditions already decide."""

from typing import NamedTuple

from ..ir import nodes
from ..ir.lookup_table import LookupTable
from ..ir.nodes import TRUE, Node
from .doc_nodes import (
    FALSE,
    NULL,
    ColumnValue,
    Conjunction,
    Connective,
    Disjunction,
    Lookup,
    NotedValue,
    StatedCondition,
    VerdictRef,
    map_children,
)
from .logic import (
    conjoin,
    convert_to_condition,
    disjoin,
    flatten_operands,
    is_boolean,
    is_never_null,
    negate,
    split_null_guard,
)

# The conditions that are known to hold.
type Assumptions = frozenset[Node]


class Branch(NamedTuple):
    """One case of a value. The first branch whose `condition` holds gives the value."""

    condition: Node
    value: Node
    note: str = ""


def assume_condition(condition: Node, assumptions: Assumptions = frozenset()) -> Assumptions:
    """Return `assumptions` with each conjunct of `condition` added."""
    return assumptions.union(flatten_operands(condition, Conjunction))


def simplify_condition(node: Node, assumptions: Assumptions = frozenset()) -> Node:
    """Return the truth of `node` as a condition, without the parts that `assumptions` decide.

    Assuming `a`, the expression `a && (b || !a)` becomes `b`.
    """
    condition = convert_to_condition(node)
    if condition in assumptions:
        return TRUE
    if isinstance(condition, Connective):
        return _simplify_connective(condition, assumptions)
    if negate(condition) in assumptions:
        return FALSE
    if isinstance(condition, nodes.Not):
        return negate(simplify_condition(condition.operand, assumptions))
    simplified = convert_to_condition(simplify_value(condition, assumptions))
    return simplified if simplified == condition else simplify_condition(simplified, assumptions)


def _simplify_connective(connective: Connective, assumptions: Assumptions) -> Node:
    """Simplify each operand on the assumption that the earlier ones did not short-circuit."""
    is_conjunction = isinstance(connective, Conjunction)
    operands = []
    for operand in connective.operands:
        simplified = simplify_condition(operand, assumptions)
        operands.append(simplified)
        assumptions = assume_condition(simplified if is_conjunction else negate(simplified), assumptions)
    return conjoin(*operands) if is_conjunction else disjoin(*operands)


def simplify_value(node: Node, assumptions: Assumptions = frozenset()) -> Node:
    """Return `node` without the branches and fallbacks that `assumptions` rule out.

    Assuming `a`, the expression "`x` if `a`, otherwise `y`" becomes `x`.
    """
    match node:
        case nodes.Conditional():
            return _simplify_conditional(node, assumptions)
        case nodes.Predicate() | nodes.Not() | Connective() if is_boolean(node):
            condition = simplify_condition(node, assumptions)
            return condition if isinstance(condition, nodes.Literal | nodes.Comparison) else nodes.Predicate(condition)
        case StatedCondition(condition):
            return StatedCondition(simplify_condition(condition, assumptions))
        case nodes.Projection(base, condition, body, element):
            # The assumptions are about the current row, and do not hold for the elements.
            return nodes.Projection(simplify_value(base, assumptions), simplify_condition(condition), body, element)
        case ColumnValue() | nodes.Lambda() | VerdictRef():
            return node
        case nodes.Call((value, fallback), "not_null"):
            return _simplify_fallback(simplify_value(value, assumptions), fallback, assumptions)
        case Lookup(subject, table) if is_boolean(subject) and _has_boolean_keys(table):
            conditional = nodes.Conditional(subject, nodes.Literal(table[True]), nodes.Literal(table[False]))
            return _simplify_conditional(conditional, assumptions)
        case Disjunction():
            first_operand = flatten_operands(node, Disjunction)[0]
            if convert_to_condition(first_operand) in assumptions:
                return simplify_value(first_operand, assumptions)
        case Conjunction((left, right)):
            left = simplify_value(left, assumptions)
            right = simplify_value(right, assume_condition(convert_to_condition(left), assumptions))
            return Conjunction((left, right))
    return map_children(node, lambda child: simplify_value(child, assumptions))


def _has_boolean_keys(table: LookupTable) -> bool:
    return set(map(nodes.Literal, table)) == {TRUE, FALSE}


def _simplify_conditional(node: nodes.Conditional, assumptions: Assumptions) -> Node:
    condition = simplify_condition(node.condition, assumptions)
    if isinstance(condition, nodes.Literal):
        return simplify_value(node.if_true if condition.value else node.if_false, assumptions)
    if_true = simplify_value(node.if_true, assume_condition(condition, assumptions))
    if_false = simplify_value(node.if_false, assume_condition(negate(condition), assumptions))
    return nodes.Conditional(condition, if_true, if_false)


def _simplify_fallback(value: Node, fallback: Node, assumptions: Assumptions) -> Node:
    """Simplify `not_null(value, fallback)`, in which `value` is already simplified."""
    guard, guarded_value = split_null_guard(value)
    if guard != TRUE:
        if_true = nodes.Call((guarded_value, fallback), "not_null")
        return _simplify_conditional(nodes.Conditional(guard, if_true, fallback), assumptions)
    fallback = simplify_value(fallback, assumptions)
    if value == NULL:
        return fallback
    if is_never_null(value) or fallback == NULL:
        return value
    return nodes.Call((value, fallback), "not_null")


def list_branches(node: Node, outer_condition: Node = TRUE) -> list[Branch]:
    """Flatten nested conditionals into branches. The last one has the condition `outer_condition`."""
    match node:
        case nodes.Conditional(condition, if_true, if_false):
            true_branches = list_branches(if_true, conjoin(outer_condition, condition))
            return true_branches + list_branches(if_false, outer_condition)
        case NotedValue(operand, note):
            first_branch, *other_branches = list_branches(operand, outer_condition)
            return [first_branch._replace(note=f"{note} {first_branch.note}".strip()), *other_branches]
    return [Branch(outer_condition, node)]
