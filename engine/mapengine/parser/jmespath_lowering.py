"""Lowers a JMESPath expression from the AST of the `jmespath` package to expression nodes."""

import warnings
from collections.abc import Mapping
from typing import Any

from jmespath import exceptions, parser

from ..diagnostics import ExpressionError
from ..functions.registry import get_function
from ..ir import nodes
from ..ir.symbols import Symbol
from ..runtime.codes import Code
from .calls import build_call
from .jmespath_dialect import DialectParser, JmespathAst
from .names import resolve_name

_COMPARISON_OPERATORS = {"eq": "==", "ne": "!=", "lt": "<", "lte": "<=", "gt": ">", "gte": ">="}
# AST types in which each child is evaluated on the result of the previous one.
_CHAIN_TYPES = {"subexpression", "index_expression", "pipe"}
# AST types that access the current value directly.
_ACCESS_TYPES = {"field", "index", "slice", "current", "identity"}
_PROJECTION_TYPES = {"projection", "value_projection", "filter_projection", "flatten"}
_ERROR_EXCERPT_LENGTH = 20


def lower_query(text: str, data: Symbol) -> nodes.Node:
    """Return the node for standard JMESPath on the value of `data`."""
    return _AstLowerer({}, is_dialect=False).lower_ast(_parse_text(text, is_dialect=False), nodes.Reference(data))


def lower_expression(text: str, scope: Mapping[str, Symbol]) -> nodes.Node:
    """Return the node for a mapping's expression, in which every path starts with a name in `scope`."""
    return _AstLowerer(scope, is_dialect=True).lower_ast(_parse_text(text, is_dialect=True), None)


def lower_relative_expression(text: str, value: Symbol, scope: Mapping[str, Symbol]) -> nodes.Node:
    """Return the node for a mapping's expression in which paths start at `value`, as they do inside a filter."""
    return _AstLowerer(scope, is_dialect=True).lower_ast(_parse_text(text, is_dialect=True), nodes.Reference(value))


def _parse_text(text: str, is_dialect: bool) -> Any:
    """Return the AST of `text`. Raises ExpressionError if it is invalid."""
    try:
        with warnings.catch_warnings(action="ignore", category=PendingDeprecationWarning):
            return DialectParser().parse_ast(text) if is_dialect else parser.Parser().parse(text).parsed
    except exceptions.EmptyExpressionError:
        raise _make_syntax_error("The expression is empty.") from None
    except exceptions.IncompleteExpressionError:
        raise _make_syntax_error("The expression is incomplete.") from None
    except exceptions.ParseError as error:
        remainder = text[error.lex_position :]
        if not remainder:
            raise _make_syntax_error("The expression is incomplete.") from None
        reason = error.message if isinstance(error, exceptions.LexerError) else error.msg
        hint = "Put a number in backticks, as in `1`." if remainder[0].isdigit() and not is_dialect else ""
        message = f"Invalid JMESPath at `{remainder[:_ERROR_EXCERPT_LENGTH]}`: {reason}."
        raise _make_syntax_error(message, remainder, hint) from None
    except (ValueError, TypeError, KeyError):
        # The parser raises these for some malformed calls and numbers.
        raise _make_syntax_error("Invalid JMESPath.") from None


def _make_syntax_error(message: str, fragment: str = "", hint: str = "") -> ExpressionError:
    return ExpressionError(message, fragment, hint, code=Code.EXPRESSION_SYNTAX)


def _reads_current_once(ast: JmespathAst) -> bool:
    if ast["type"] in _CHAIN_TYPES or ast["type"] in _PROJECTION_TYPES:
        return _reads_current_once(ast["children"][0])
    return ast["type"] in _ACCESS_TYPES


def _strip_leading_not(ast: JmespathAst) -> JmespathAst | None:
    """Return the AST of `a.b` if `ast` is `!a.b`, and otherwise None.

    The parser reads `!a.b` as `(!a).b`, which is always null. The dialect reads it as `!(a.b)`.
    """
    if ast["type"] == "pipe" or ast["type"] not in _CHAIN_TYPES | _PROJECTION_TYPES:
        return None
    first, *remaining = ast["children"]
    stripped = first["children"][0] if first["type"] == "not_expression" else _strip_leading_not(first)
    return None if stripped is None else {**ast, "children": [stripped, *remaining]}


def _match_array_literal(ast: JmespathAst) -> list[int] | None:
    """Return the array if `ast` is `[]` or one integer in brackets, which parse as a flatten and an index."""
    match ast:
        case {
            "type": "projection",
            "children": [{"type": "flatten", "children": [{"type": "identity"}]}, {"type": "identity"}],
        }:
            return []
        case {"type": "index_expression", "children": [{"type": "identity"}, {"type": "index", "value": number}]}:
            return [number]
    return None


class _AstLowerer:
    """In each method, `current` is the node for JMESPath's `@`, or None at the top level of a mapping's expression."""

    def __init__(self, scope: Mapping[str, Symbol], is_dialect: bool) -> None:
        self._scope = scope
        self._is_dialect = is_dialect

    def lower_ast(self, ast: JmespathAst, current: nodes.Node | None, is_chained: bool = False) -> nodes.Node:
        """Return the node for `ast`.

        `is_chained` is true directly after a dot, a pipe, a projection or `&`, where an identifier is always a field.
        """
        if self._is_dialect and (negated := _strip_leading_not(ast)):
            return nodes.Not(self.lower_ast(negated, current))
        if current is None and (array := _match_array_literal(ast)) is not None:
            return nodes.Literal(array)
        ast_type = ast["type"]
        children = ast["children"]
        if ast_type in _CHAIN_TYPES:
            node = self.lower_ast(children[0], current, is_chained)
            for child in children[1:]:
                node = self._lower_chained(child, node)
            return node
        if ast_type in _PROJECTION_TYPES:
            return self._lower_projection(ast, self.lower_ast(children[0], current, is_chained))
        if ast_type in _ACCESS_TYPES:
            return self._lower_access(ast, current, is_chained)
        match ast_type:
            case "literal":
                return nodes.Literal(ast["value"])
            case "expref":
                raise _make_syntax_error("`&` is allowed only before an argument such as the key of `sort_by`.", "&")
            case "function_expression":
                return self._lower_call(ast["value"], children, current)
            case "multi_select_list" | "multi_select_dict":
                return self._lower_multi_select(ast, current)
        return self._lower_operator(ast, current)

    def _lower_operator(self, ast: JmespathAst, current: nodes.Node | None) -> nodes.Node:
        operands = [self.lower_ast(child, current) for child in ast["children"]]
        match ast["type"]:
            case "not_expression":
                return nodes.Not(operands[0])
            case "or_expression":
                return nodes.Or(operands[0], operands[1])
            case "and_expression":
                return nodes.And(operands[0], operands[1])
        return nodes.Comparison(operands[0], operands[1], _COMPARISON_OPERATORS[ast["value"]])

    def _lower_multi_select(self, ast: JmespathAst, current: nodes.Node | None) -> nodes.Node:
        children = ast["children"]
        constructor: nodes.Node
        if ast["type"] == "multi_select_list":
            constructor = nodes.ArrayConstructor(tuple(self.lower_ast(child, current) for child in children))
        else:
            members = tuple(self.lower_ast(pair["children"][0], current) for pair in children)
            constructor = nodes.ObjectConstructor(members, tuple(pair["value"] for pair in children))
        if current is None:
            return constructor
        # `_lower_chained` binds any other node to a symbol before it gets here.
        assert isinstance(current, nodes.Reference)
        return nodes.NullGuard(current, constructor, current.symbol)

    def _lower_call(self, name: str, argument_asts: list[JmespathAst], current: nodes.Node | None) -> nodes.Node:
        function = None if f"{name}()" in self._scope else get_function(name, self._scope)
        arguments: list[nodes.Node] = []
        for index, ast in enumerate(argument_asts):
            if ast["type"] == "expref" and function and "expression" in function.get_argument_types(index):
                parameter = Symbol("")
                body = self.lower_ast(ast["children"][0], nodes.Reference(parameter), is_chained=True)
                arguments.append(nodes.Lambda(body, parameter))
            else:
                arguments.append(self.lower_ast(ast, current))
        return build_call(name, tuple(arguments), self._scope)

    def _lower_chained(self, ast: JmespathAst, subject: nodes.Node) -> nodes.Node:
        """Return the node for `ast` with `subject` as its current value, which is evaluated only once."""
        if isinstance(subject, nodes.Reference) or _reads_current_once(ast):
            return self.lower_ast(ast, subject, is_chained=True)
        symbol = Symbol("")
        return nodes.Binding(subject, self.lower_ast(ast, nodes.Reference(symbol), is_chained=True), symbol)

    def _lower_access(self, ast: JmespathAst, current: nodes.Node | None, is_chained: bool) -> nodes.Node:
        if ast["type"] == "field":
            return self._lower_identifier(ast["value"], current, is_chained)
        if current is None:
            raise _make_syntax_error("There is no current value here.", "@", "Start the path with a name.")
        if ast["type"] == "index":
            return nodes.Index(current, ast["value"])
        if ast["type"] == "slice":
            start, stop, step = ast["children"]
            if step == 0:
                raise _make_syntax_error("The step of a slice cannot be 0.")
            return nodes.Slice(current, (start, stop, step))
        return current

    def _lower_identifier(self, name: str, current: nodes.Node | None, is_chained: bool) -> nodes.Node:
        """Return a reference or a field of `current`. A local name shadows a field; a source or a table does not."""
        if current is None:
            return nodes.Reference(resolve_name(name, self._scope))
        symbol = self._scope.get(name)
        if symbol is None or symbol.is_global or is_chained:
            return nodes.Field(current, name)
        return nodes.Reference(symbol)

    def _lower_projection(self, ast: JmespathAst, base: nodes.Node) -> nodes.Node:
        if ast["type"] == "flatten":
            return nodes.Flatten(base)
        body_ast = ast["children"][1]
        if self._is_dialect and isinstance(base, nodes.Slice) and body_ast["type"] == "identity":
            return nodes.Subsequence(base.base, base.bounds)
        element = Symbol("")
        condition = nodes.TRUE
        if ast["type"] == "value_projection":
            base = nodes.MemberValues(base)
        elif ast["type"] == "filter_projection":
            condition = self.lower_ast(ast["children"][2], nodes.Reference(element))
            if self._is_dialect:
                _reject_shadowed_field(condition, element)
        body = self.lower_ast(body_ast, nodes.Reference(element), is_chained=True)
        return nodes.Projection(base, condition, body, element)


def _reject_shadowed_field(condition: nodes.Node, element: Symbol) -> None:
    """Raise ExpressionError if a term of the filter `condition` reads other symbols, but not `element`."""
    if isinstance(condition, nodes.And | nodes.Or | nodes.Not):
        for operand in condition.children:
            _reject_shadowed_field(operand, element)
        return
    symbols = condition.find_symbols()
    if symbols and element not in symbols:
        name = min(symbol.name for symbol in symbols)
        message = f"This filter does not read the element: the name `{name}` shadows its field."
        raise ExpressionError(message, name, f"Write @.{name} for the element's field.", code=Code.EXPRESSION_AMBIGUOUS)
