"""Parses the JMESPath dialect of mappings, which adds bare constants and the arithmetic of JMESPath Community."""

import json
import re
from typing import Any

from jmespath import exceptions, lexer, parser

from ..diagnostics import ExpressionError
from ..runtime.codes import Code
from ..runtime.paths import quote_key

# The `jmespath` package represents both as dicts with the key "type".
JmespathToken = dict[str, Any]
JmespathAst = dict[str, Any]

ARITHMETIC_FUNCTIONS = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "//": "floor_divide",
    "%": "modulo",
}
CONSTANTS = {"true": True, "false": False, "null": None}
# The spellings of the constants in other languages.
_MISSPELLED_CONSTANTS = {
    **dict.fromkeys(("True", "TRUE"), "true"),
    **dict.fromkeys(("False", "FALSE"), "false"),
    **dict.fromkeys(("None", "Null", "NULL"), "null"),
}
# Quoted strings and identifiers are matched only so that nothing inside them is read as a number or an operator.
_DIALECT_TOKEN = re.compile(
    r"""(?s)'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`|[A-Za-z_]\w*"""
    r"|(?P<number>[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?)|(?P<operator>//|[-+*/%])"
)
_LEADING_ZEROS = re.compile("^0+(?=[0-9])")
_COMPARISON_TOKENS = {"eq", "ne", "lt", "lte", "gt", "gte"}
_OPERAND_END_TOKENS = {
    "current",
    "flatten",
    "literal",
    "number",
    "quoted_identifier",
    "rbrace",
    "rbracket",
    "rparen",
    "star",
    "unquoted_identifier",
}
# The token types of operators that do not follow an operand.
_PREFIX_OPERATOR_TOKENS = {"*": "star", "-": "negation"}


def _make_literal_ast(value: Any) -> JmespathAst:
    return {"type": "literal", "value": value, "children": []}


def _make_call_ast(name: str, *arguments: JmespathAst) -> JmespathAst:
    return {"type": "function_expression", "value": name, "children": list(arguments)}


def _tokenize_dialect(text: str) -> list[JmespathToken]:
    """Return the tokens of `text`. The standard lexer reads everything between numbers and arithmetic operators."""
    tokens: list[JmespathToken] = []
    offset = 0
    sign = ""
    for match in _DIALECT_TOKEN.finditer(text):
        if match.lastgroup is None:
            continue
        tokens += _tokenize_standard(text, offset, match.start())
        offset = match.end()
        follows_operand = bool(tokens) and tokens[-1]["type"] in _OPERAND_END_TOKENS
        value: Any = match[0]
        if match["number"]:
            token_type = "number"
            value = json.loads(sign + _LEADING_ZEROS.sub("", value))
            sign = ""
        elif follows_operand:
            token_type = "sum" if value in ("+", "-") else "product"
        elif value == "-" and text[offset : offset + 1].isdigit():
            sign = "-"
            continue
        else:
            token_type = _PREFIX_OPERATOR_TOKENS.get(value, "product")
        tokens.append({"type": token_type, "value": value, "start": match.start(), "end": offset})
    tokens += _tokenize_standard(text, offset, len(text))
    tokens.append({"type": "eof", "value": "", "start": len(text), "end": len(text)})
    return tokens


def _tokenize_standard(text: str, start: int, end: int) -> list[JmespathToken]:
    if start == end:
        return []
    # The padding keeps the offsets of tokens and errors relative to `text`.
    tokens: Any = lexer.Lexer().tokenize(" " * start + text[start:end])
    return [token for token in tokens if token["type"] != "eof"]


def _is_subscript(previous: JmespathToken, number: JmespathToken, following: JmespathToken) -> bool:
    """Return whether `number` is an index or a slice bound, as opposed to a constant."""
    is_delimited = previous["type"] in ("lbracket", "colon") and following["type"] in ("rbracket", "colon")
    return is_delimited and isinstance(number["value"], int)


def _reject_misspelled_constant(token: JmespathToken) -> None:
    """Raise ExpressionError if `token`, the right operand of a comparison, is a field that looks like a constant."""
    name = token["value"]
    if token["type"] == "quoted_identifier":
        message = f'"{name}" in double quotes is a field, not a string.'
        hint = f"Write '{name}' for a string, or @.{quote_key(name)} for a field."
        raise ExpressionError(message, f'"{name}"', hint, code=Code.EXPRESSION_AMBIGUOUS)
    if token["type"] == "unquoted_identifier" and name in _MISSPELLED_CONSTANTS:
        hint = f"Write `{_MISSPELLED_CONSTANTS[name]}`."
        raise ExpressionError(f"`{name}` is not a JMESPath constant.", name, hint, code=Code.EXPRESSION_AMBIGUOUS)


class DialectParser(parser.Parser):
    """The Pratt parser of `jmespath`, which dispatches to `_token_nud_TYPE` (prefix) and `_token_led_TYPE` (infix).

    `self` is typed as Any where a method uses members of the base class that its type stubs omit.
    """

    BINDING_POWER = parser.Parser.BINDING_POWER | {"negation": 0, "sum": 6, "product": 7}

    def parse_ast(self: Any, text: str) -> Any:
        """Return the AST of `text`. Raises ExpressionError, or an exception of `jmespath`, if it is invalid."""
        tokens = _tokenize_dialect(text)
        if len(tokens) == 1:
            raise exceptions.EmptyExpressionError
        for previous, token, following in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if token["type"] == "number" and not _is_subscript(previous, token, following):
                token["type"] = "literal"
            if previous["type"] in _COMPARISON_TOKENS and following["type"] != "dot":
                _reject_misspelled_constant(token)
        self._tokens = tokens
        self._index = 0
        ast = self._expression(0)
        if self._current_token() != "eof":
            self._raise_parse_error_for_token(self._lookahead_token(0), "unexpected token")
        return ast

    def _token_nud_unquoted_identifier(self: Any, token: JmespathToken) -> JmespathAst:
        name = token["value"]
        # The parser has already advanced past `token`.
        follows_dot = self._index >= 2 and self._lookahead(-2) == "dot"
        if name in CONSTANTS and not follows_dot:
            return _make_literal_ast(CONSTANTS[name])
        return {"type": "field", "value": name, "children": []}

    def _token_nud_number(self, token: JmespathToken) -> JmespathAst:
        return _make_literal_ast(token["value"])

    def _token_nud_negation(self: Any, token: JmespathToken) -> JmespathAst:
        return _make_call_ast("subtract", _make_literal_ast(0), self._expression(self.BINDING_POWER["product"]))

    def _token_nud_lbrace(self: Any, token: JmespathToken) -> Any:
        if self._current_token() != "rbrace":
            return self._parse_multi_select_hash()
        self._advance()
        return _make_literal_ast({})

    def _token_led_sum(self: Any, left: JmespathAst) -> JmespathAst:
        operator = self._lookahead_token(-1)
        right = self._expression(self.BINDING_POWER[operator["type"]])
        return _make_call_ast(ARITHMETIC_FUNCTIONS[operator["value"]], left, right)

    _token_led_product = _token_led_sum
