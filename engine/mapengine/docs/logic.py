"""Boolean algebra on inlined expressions."""

from ..functions.phrases import PredicatePhrase
from ..functions.registry import get_function
from ..ir import nodes
from ..ir.nodes import TRUE, Node
from ..runtime.values import is_truthy
from .doc_nodes import (
    FALSE,
    NULL,
    ColumnValue,
    Conjunction,
    Connective,
    Disjunction,
    FileRef,
    Lookup,
    NotedValue,
    RecordRef,
    TermRef,
    VerdictRef,
)


def find_predicate_phrase(function_name: str) -> PredicatePhrase | None:
    """Return the function's phrase if the registry declares it as a predicate, and otherwise None."""
    phrase = get_function(function_name).phrase
    return phrase if isinstance(phrase, PredicatePhrase) else None


def is_boolean(node: Node) -> bool:
    """Return True if `node` is a truth value, and not arbitrary data."""
    match node:
        case nodes.Comparison() | nodes.Not() | nodes.Predicate() | nodes.TemplateTruth() | VerdictRef():
            return True
        case nodes.Literal(value):
            return isinstance(value, bool)
        case Connective(operands):
            return all(map(is_boolean, operands))
        case nodes.Conditional(_, if_true, if_false):
            return is_boolean(if_true) and is_boolean(if_false)
        case NotedValue(operand) | ColumnValue(operand):
            return is_boolean(operand)
        case TermRef():
            return is_boolean(node.expansion)
        case Lookup(_, table):
            return all(isinstance(result, bool) for result in table.values())
        case nodes.Call(_, function_name):
            return find_predicate_phrase(function_name) is not None
    return False


def is_never_null(node: Node) -> bool:
    match node:
        case nodes.Predicate() | nodes.Not() | nodes.Concatenation() | VerdictRef():
            return True
        case nodes.Comparison(operator="==" | "!="):
            return True
        case nodes.Literal(value):
            return value is not None
        case nodes.Conditional(_, if_true, if_false):
            return is_never_null(if_true) and is_never_null(if_false)
        case TermRef():
            return is_never_null(node.expansion)
    return False


def flatten_operands(node: Node, node_type: type[Node]) -> list[Node]:
    """Return the operands of nested `node_type` nodes, or `[node]` if it has another type."""
    if not isinstance(node, node_type):
        return [node]
    return [*flatten_operands(child, node_type) for child in node.children]


def conjoin(*conditions: Node) -> Node:
    """Return the condition that all of `conditions` hold."""
    return _connect(Conjunction, conditions, neutral=TRUE, absorbing=FALSE)


def disjoin(*conditions: Node) -> Node:
    """Return the condition that one of `conditions` holds."""
    return _connect(Disjunction, conditions, neutral=FALSE, absorbing=TRUE)


def _connect(connective: type[Connective], conditions: tuple[Node, ...], neutral: Node, absorbing: Node) -> Node:
    """Return `conditions` under one `connective`, without duplicates and constants."""
    unique_operands = dict.fromkeys([*flatten_operands(condition, connective) for condition in conditions])
    if absorbing in unique_operands:
        return absorbing
    operands = tuple(operand for operand in unique_operands if operand != neutral)
    if not operands:
        return neutral
    return operands[0] if len(operands) == 1 else connective(operands)


def negate(condition: Node) -> Node:
    """Return the negation of `condition`, with `not` pushed inside connectives and equalities."""
    match condition:
        case nodes.Literal(value):
            return nodes.Literal(not value)
        case nodes.Not(operand):
            return operand
        case Conjunction(operands):
            return disjoin(*map(negate, operands))
        case Disjunction(operands):
            return conjoin(*map(negate, operands))
        case nodes.Comparison(left, right, "=="):
            return nodes.Comparison(left, right, "!=")
        case nodes.Comparison(left, right, "!="):
            return nodes.Comparison(left, right, "==")
    return nodes.Not(condition)


def split_null_guard(node: Node) -> tuple[Node, Node]:
    """Split "`value` if `guard`, otherwise null" into `(guard, value)`. Any other node has the guard TRUE."""
    if isinstance(node, nodes.Conditional) and node.if_false == NULL:
        inner_guard, value = split_null_guard(node.if_true)
        return conjoin(node.condition, inner_guard), value
    return TRUE, node


def convert_to_condition(node: Node) -> Node:
    """Return a condition that holds exactly when the value of `node` is truthy."""
    match node:
        case nodes.Literal(value):
            return nodes.Literal(is_truthy(value))
        case nodes.Predicate(operand) | NotedValue(operand):
            return convert_to_condition(operand)
        case nodes.Not(operand):
            return negate(convert_to_condition(operand))
        case Conjunction(operands):
            return conjoin(*map(convert_to_condition, operands))
        case Disjunction(operands):
            return disjoin(*map(convert_to_condition, operands))
        case nodes.TemplateTruth(operand):
            return _convert_template_truth(operand) or node
        case nodes.Conditional(condition, if_true, if_false):
            return _convert_conditional(condition, if_true, if_false) or node
        case nodes.Call((operand, nodes.Literal(False)), "not_null"):
            return convert_to_condition(operand)
        case nodes.Call((operand,), "is_finite" | "is_score"):
            guard, number = split_null_guard(operand)
            return conjoin(guard, nodes.Call((number,), "is_finite"))
        case nodes.Comparison(operand, nodes.Literal(None), "!="):
            return _build_presence_condition(operand)
        case nodes.Comparison(operand, nodes.Literal(None), "=="):
            return negate(_build_presence_condition(operand))
    return node


def _convert_template_truth(operand: Node) -> Node | None:
    """Return the condition that `operand` is true in Jinja, or None if it has no simpler form."""
    if isinstance(operand, nodes.Literal):
        return nodes.Literal(bool(operand.value))
    if is_boolean(operand) or isinstance(operand, RecordRef):
        return convert_to_condition(operand)
    if isinstance(operand, nodes.Conditional):
        if_true = nodes.TemplateTruth(operand.if_true)
        if_false = nodes.TemplateTruth(operand.if_false)
        return _convert_conditional(operand.condition, if_true, if_false)
    return None


def _convert_conditional(condition: Node, if_true: Node, if_false: Node) -> Node | None:
    """Return the truth of a conditional as one conjunction or disjunction, or None if it is neither."""
    condition, if_true, if_false = map(convert_to_condition, (condition, if_true, if_false))
    if if_false in (FALSE, condition):
        return conjoin(condition, if_true)
    if if_true in (TRUE, condition):
        return disjoin(condition, if_false)
    if if_true == FALSE:
        return conjoin(negate(condition), if_false)
    return None


def _build_presence_condition(node: Node) -> Node:
    guard, value = split_null_guard(node)
    if isinstance(value, RecordRef | FileRef):
        return conjoin(guard, value)
    if is_never_null(value):
        return guard
    return conjoin(guard, nodes.Comparison(value, NULL, "!="))
