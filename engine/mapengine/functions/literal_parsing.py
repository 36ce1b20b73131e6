"""The implementations of the expression functions that parse a string as JSON or as a Python literal."""

import ast
import math
import re
import warnings
from contextlib import suppress
from typing import Any

from ..common.json_codec import decode_json
from ..runtime.codes import Code
from ..runtime.conversions import to_number
from ..runtime.errors import BadValue
from ..runtime.values import NonFinite, normalize_number

_NAMED_CONSTANTS: dict[str, Any] = {
    "": None,
    "none": None,
    "null": None,
    "true": True,
    "false": False,
    "nan": NonFinite(math.nan),
    "inf": NonFinite(math.inf),
    "-inf": NonFinite(-math.inf),
}
# Group 1 is a quoted string. Group 2 is the whitespace after it, if another quoted string follows.
_STRING_LITERAL = re.compile(r"""('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")(\s+(?=['"]))?""", re.DOTALL)
_NUMPY_CONSTRUCTOR = re.compile(r"array|tensor|(?:np|numpy)\.\w+")


def parse_json(text: str) -> Any:
    """Parses a string as JSON."""
    try:
        return decode_json(text.encode("utf-8", "surrogatepass"))
    except (ValueError, RecursionError):
        raise BadValue("The string is not valid JSON.", text, code=Code.UNPARSABLE_VALUE) from None


def parse_literal(value: Any) -> Any:
    """Parses a string that contains a JSON or Python literal. An empty string is null. Other values are unchanged."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    is_container = text.startswith(("[", "{")) and text.endswith(("]", "}"))
    if not is_container and text.lower() in _NAMED_CONSTANTS:
        return _NAMED_CONSTANTS[text.lower()]
    parsers = (parse_json, _parse_python_literal) if is_container else (to_number,)
    for parse in parsers:
        with suppress(BadValue, ValueError, SyntaxError, RecursionError, MemoryError):
            return parse(text)
    return value


def _parse_python_literal(text: str) -> Any:
    """Return the value that Python's `str`, NumPy or pandas printed as `text`. No code is run."""
    # NumPy prints no comma between strings, and Python would concatenate them.
    text = _STRING_LITERAL.sub(lambda match: f"{match[1]}," if match[2] else match[1], text)
    with warnings.catch_warnings(action="ignore"):  # about invalid escape sequences
        return _evaluate_literal(ast.parse(text, mode="eval").body)


def _evaluate_literal(node: ast.expr | None) -> Any:
    """Return the JSON value of `node`. Raises ValueError if it is not a literal."""
    match node:
        case ast.Constant(value=float(number)):
            return normalize_number(number)
        case ast.Constant(value=str() | int() | None):
            return node.value
        case ast.Name(id=name) if name in _NAMED_CONSTANTS:
            return _NAMED_CONSTANTS[name]
        case ast.UnaryOp(op=ast.USub()):
            operand = _evaluate_literal(node.operand)
            if isinstance(operand, int | float):
                return normalize_number(-operand)
        case ast.List() | ast.Tuple():
            return [_evaluate_literal(element) for element in node.elts]
        case ast.Dict():
            members = zip(node.keys, node.values, strict=True)
            return {str(_evaluate_literal(key)): _evaluate_literal(member) for key, member in members}
        case ast.Call(args=[argument]) if _NUMPY_CONSTRUCTOR.fullmatch(ast.unparse(node.func)):
            return _evaluate_literal(argument)
        case ast.Attribute(value=ast.Name(id="np"), attr="True_" | "False_"):
            return node.attr == "True_"
    raise ValueError("not a literal")
