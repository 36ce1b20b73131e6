"""Infers from its nodes alone whether an expression can be a number or null, so that generated code can omit checks."""

from ..functions.registry import get_function
from . import nodes

_NON_NULL_NODES = (
    nodes.ArrayConstructor,
    nodes.Concatenation,
    nodes.Interpolation,
    nodes.Lambda,
    nodes.Not,
    nodes.ObjectConstructor,
    nodes.Predicate,
    nodes.TemplateLoop,
    nodes.TemplateTruth,
)
_NON_NUMERIC_NODES = (
    *_NON_NULL_NODES,
    nodes.Comparison,
    nodes.Flatten,
    nodes.MemberValues,
    nodes.Projection,
    nodes.Slice,
    nodes.Subsequence,
)


def can_be_number(node: nodes.Node) -> bool:
    """Return False only if the value of `node` is certainly not a number.

    Python's truth test is then correct for it: JMESPath's differs only in that 0 is true.
    """
    match node:
        case nodes.Literal(value):
            return type(value) in (int, float)
        case nodes.Reference(symbol) | nodes.DefinitionCall(definition=symbol):
            return symbol.can_be_number
        case nodes.Call(function_name=function_name):
            return get_function(function_name).return_type not in (str, bool, list, dict)
        case nodes.Or() | nodes.And() | nodes.Lenient():
            return any(map(can_be_number, node.children))
    return not isinstance(node, _NON_NUMERIC_NODES)


def can_be_null(node: nodes.Node, is_strict: bool = False) -> bool:
    """Return False only if the value of `node` is certainly not null.

    With `is_strict`, a null operand of a call or a projection raises an error instead of propagating.
    """
    match node:
        case nodes.Literal(value):
            return value is None
        case nodes.Comparison(operator=operator):
            return operator not in ("==", "!=")
        case nodes.Or(right=right):
            return can_be_null(right, is_strict)
        case nodes.Call(arguments, function_name):
            if not get_function(function_name).never_returns_null:
                return True
            return not is_strict and any(map(can_be_null, arguments))
        case nodes.Projection():
            return not is_strict
        case nodes.Reference(symbol):
            return not symbol.is_record
    return not isinstance(node, _NON_NULL_NODES)
