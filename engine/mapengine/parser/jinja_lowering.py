"""Lowers a Jinja template to expression nodes. Jinja only parses, so a template can access data and nothing else."""

from collections.abc import Mapping, Sequence
from functools import cache

from jinja2 import Environment, TemplateSyntaxError
from jinja2 import nodes as jinja

from ..diagnostics import ExpressionError
from ..ir import nodes
from ..ir.symbols import Symbol
from ..runtime.codes import Code
from .calls import build_call, build_step_call
from .jmespath_dialect import ARITHMETIC_FUNCTIONS
from .names import resolve_name

_Symbols = Mapping[str, Symbol]
_COMPARISON_OPERATORS = {"eq": "==", "ne": "!=", "lt": "<", "lteq": "<=", "gt": ">", "gteq": ">="}
# Each Jinja test, with the operator that compares its operand to null.
_NULL_TEST_OPERATORS = {"defined": "!=", "undefined": "==", "none": "=="}
_FILTER_ALIASES = {"count": "length", "string": "str", "float": "number"}


@cache
def _get_environment() -> Environment:
    return Environment(trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)


def lower_template(text: str, scope: _Symbols) -> nodes.Node:
    """Return the node for the template `text`. Raises ExpressionError if it is invalid or unsupported."""
    try:
        template = _get_environment().parse(text)
    except TemplateSyntaxError as error:
        line = "".join(text.split("\n")[error.lineno - 1 : error.lineno]).strip()
        raise ExpressionError(f"Invalid template: {error.message}", line, code=Code.TEMPLATE_SYNTAX) from None
    return _lower_statements(template.body, scope, allows_set=True)


def _lower_statements(statements: Sequence[jinja.Node], scope: _Symbols, allows_set: bool = False) -> nodes.Node:
    pieces: list[nodes.Node] = []
    for index, statement in enumerate(statements):
        match statement:
            case jinja.Output():
                pieces.extend(_lower_output(child, scope) for child in statement.nodes)
            case jinja.If():
                pieces.append(_lower_if(statement, scope))
            case jinja.For(recursive=False):
                pieces.append(_lower_for(statement, scope))
            case jinja.Assign(target=jinja.Name(name=name)):
                # In Jinja the name would outlive the `if`, which a Binding cannot express.
                if not allows_set:
                    hint = "Use `a if test else b`."
                    raise ExpressionError(
                        "`set` is not supported inside `if`.", "set", hint, code=Code.TEMPLATE_UNSUPPORTED
                    )
                symbol = Symbol(name)
                body = _lower_statements(statements[index + 1 :], {**scope, name: symbol}, allows_set=True)
                pieces.append(nodes.Binding(_lower_expression(statement.node, scope), body, symbol))
                break
            case _:
                raise _make_unsupported_error(statement)
    return nodes.Concatenation(tuple(pieces))


def _lower_output(node: jinja.Expr, scope: _Symbols) -> nodes.Node:
    if isinstance(node, jinja.TemplateData):
        return nodes.Literal(node.data)
    return nodes.Interpolation(_lower_expression(node, scope))


def _lower_if(statement: jinja.If, scope: _Symbols) -> nodes.Node:
    result = _lower_statements(statement.else_, scope)
    for branch in reversed([statement, *statement.elif_]):
        result = nodes.Conditional(_lower_condition(branch.test, scope), _lower_statements(branch.body, scope), result)
    return result


def _lower_for(statement: jinja.For, scope: _Symbols) -> nodes.Node:
    if not isinstance(statement.target, jinja.Name):
        hint = "Loop over `object | entries`, and use .key and .value."
        raise ExpressionError(
            "A template loop must have exactly one variable.", "for", hint, code=Code.TEMPLATE_UNSUPPORTED
        )
    element = Symbol(statement.target.name)
    element_scope = {**scope, element.name: element}
    iterable = _lower_expression(statement.iter, scope)
    if statement.test:
        condition = _lower_condition(statement.test, element_scope)
        iterable = nodes.Projection(iterable, condition, nodes.Reference(element), element)
    loop_variable = Symbol("loop")
    body = _lower_statements(statement.body, {**element_scope, "loop": loop_variable}, allows_set=True)
    loop = nodes.TemplateLoop(iterable, body, element, loop_variable)
    if statement.else_:
        return nodes.Conditional(iterable, loop, _lower_statements(statement.else_, scope))
    return loop


def _lower_condition(node: jinja.Node, scope: _Symbols) -> nodes.Node:
    return nodes.TemplateTruth(_lower_expression(node, scope))


def _lower_expression(node: jinja.Node, scope: _Symbols) -> nodes.Node:
    match node:
        case jinja.Const():
            return nodes.Literal(node.value)
        case jinja.Neg(node=jinja.Const(value=int() | float() as number)):
            return nodes.Literal(-number)
        case jinja.Name():
            return nodes.Reference(resolve_name(node.name, scope))
        case jinja.Getattr():
            return nodes.Field(_lower_expression(node.node, scope), node.attr)
        case jinja.Getitem():
            return _build_subscript(_lower_expression(node.node, scope), _lower_expression(node.arg, scope))
        case jinja.List():
            return nodes.ArrayConstructor(tuple(_lower_expression(element, scope) for element in node.items))
        case jinja.Concat():
            return nodes.Concatenation(tuple(_lower_output(piece, scope) for piece in node.nodes))
        case jinja.CondExpr():
            if_false = _lower_expression(node.expr2, scope) if node.expr2 else nodes.Literal("")
            return nodes.Conditional(_lower_condition(node.test, scope), _lower_expression(node.expr1, scope), if_false)
        case jinja.Call(node=jinja.Name(name=name)):
            return build_call(name, _lower_arguments(node, scope), scope)
        case jinja.Filter(node=jinja.Expr() as subject):
            arguments = _lower_arguments(node, scope)
            return _build_filter_call(node.name, _lower_expression(subject, scope), arguments, scope)
    return _lower_operator(node, scope)


def _lower_operator(node: jinja.Node, scope: _Symbols) -> nodes.Node:
    match node:
        case jinja.Not():
            return nodes.Not(_lower_condition(node.node, scope))
        case jinja.Or():
            left = _lower_expression(node.left, scope)
            return nodes.Conditional(nodes.TemplateTruth(left), left, _lower_expression(node.right, scope))
        case jinja.And():
            condition = _lower_condition(node.left, scope)
            right = _lower_expression(node.right, scope)
            return nodes.Conditional(condition, right, _lower_expression(node.left, scope))
        case jinja.BinExpr() if node.operator in ARITHMETIC_FUNCTIONS:
            operands = (_lower_expression(node.left, scope), _lower_expression(node.right, scope))
            return nodes.Call(operands, ARITHMETIC_FUNCTIONS[node.operator])
        case jinja.Test() if node.name in _NULL_TEST_OPERATORS:
            operand = _lower_expression(node.node, scope)
            return nodes.Comparison(operand, nodes.Literal(None), _NULL_TEST_OPERATORS[node.name])
        case jinja.Compare(ops=[comparison]):
            left = _lower_expression(node.expr, scope)
            right = _lower_expression(comparison.expr, scope)
            if comparison.op in _COMPARISON_OPERATORS:
                return nodes.Comparison(left, right, _COMPARISON_OPERATORS[comparison.op])
            membership = nodes.Call((right, left), "contains")
            return membership if comparison.op == "in" else nodes.Not(membership)
    raise _make_unsupported_error(node)


def _lower_arguments(node: jinja.Filter | jinja.Call, scope: _Symbols) -> tuple[nodes.Node, ...]:
    if node.kwargs or node.dyn_args or node.dyn_kwargs:
        raise ExpressionError("A template supports only positional arguments.", code=Code.TEMPLATE_UNSUPPORTED)
    return tuple(_lower_expression(argument, scope) for argument in node.args)


def _build_subscript(base: nodes.Node, key: nodes.Node) -> nodes.Node:
    """Return the node for `base[key]`."""
    if isinstance(key, nodes.Literal) and type(key.value) is str:
        return nodes.Field(base, key.value)
    if isinstance(key, nodes.Literal) and type(key.value) is int:
        return nodes.Index(base, key.value)
    return nodes.Call((base, key), "get")


def _build_filter_call(
    name: str, subject: nodes.Node, arguments: tuple[nodes.Node, ...], scope: _Symbols
) -> nodes.Node:
    match name, arguments:
        case "default" | "d", [_, _]:
            hint = "To replace empty values too, write `a or b`."
            raise ExpressionError("`default` takes one argument.", "default", hint, code=Code.ARGUMENT_COUNT)
        case "default" | "d", [fallback]:
            return nodes.Call((subject, fallback), "not_null")
        case "first", []:
            return nodes.Index(subject, 0)
        case "last", []:
            return nodes.Index(subject, -1)
    return build_step_call(_FILTER_ALIASES.get(name, name), subject, arguments, scope)


def _make_unsupported_error(node: jinja.Node) -> ExpressionError:
    action = "call a method" if isinstance(node, jinja.Call) else f"use Jinja's {type(node).__name__}"
    hint = "Templates support {{ expressions }}, filters, if, for and set."
    return ExpressionError(f"A template cannot {action}.", hint=hint, code=Code.TEMPLATE_UNSUPPORTED)
