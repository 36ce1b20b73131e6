"""Builds fragments of Python source, with parentheses only where precedence requires them."""

import math
import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any

# A longer string with line breaks is written as adjacent literals, which a formatter puts on separate lines.
_MAX_UNSPLIT_STRING_LENGTH = 60


class Precedence(IntEnum):
    """How tightly the outermost operator of an expression binds."""

    ASSIGNMENT = 0
    LAMBDA = 1
    CONDITIONAL = 2
    OR = 3
    AND = 4
    NOT = 5
    COMPARISON = 6
    SUM = 7
    ATOM = 8


class PythonExpression(str):
    """The source of an expression, with the precedence of its outermost operator."""

    precedence: Precedence

    def __new__(cls, source: str, precedence: Precedence = Precedence.ATOM) -> "PythonExpression":
        expression = super().__new__(cls, source)
        expression.precedence = precedence
        return expression


NONE = PythonExpression("None")


def parenthesize(code: PythonExpression, min_precedence: Precedence = Precedence.ATOM) -> str:
    """Return `code`, in parentheses if it binds less tightly than `min_precedence`."""
    # An atom can be followed by `.name`, which a number literal cannot.
    is_number_as_atom = min_precedence is Precedence.ATOM and code[0] in "-0123456789"
    if code.precedence < min_precedence or is_number_as_atom:
        return f"({code})"
    return code


def format_call(function: str | Callable[..., Any], *arguments: str) -> PythonExpression:
    """Return a call. `function` is source code, or a helper or built-in that generated code knows by its name."""
    callee = function if isinstance(function, str) else function.__name__
    return PythonExpression(f"{callee}({', '.join(arguments)})")


def format_list(elements: Iterable[str]) -> PythonExpression:
    return PythonExpression(f"[{', '.join(elements)}]")


def format_tuple(elements: list[str]) -> PythonExpression:
    if len(elements) == 1:
        return PythonExpression(f"({elements[0]},)")
    return PythonExpression(f"({', '.join(elements)})")


def format_dict(members: Iterable[tuple[str, str]]) -> PythonExpression:
    """Return a dict display of `members`, each a key and the code of its value."""
    entries = ", ".join(f"{key!r}: {code}" for key, code in members)
    return PythonExpression(f"{{{entries}}}")


def format_constant(value: Any) -> PythonExpression:
    """Return code that builds the JSON value `value`."""
    if isinstance(value, dict):
        return format_dict((key, format_constant(member)) for key, member in value.items())
    if isinstance(value, list):
        return format_list(map(format_constant, value))
    if isinstance(value, str) and len(value) > _MAX_UNSPLIT_STRING_LENGTH and "\n" in value:
        lines = re.findall(r"[^\n]*\n+|[^\n]+", value)
        return PythonExpression(" ".join(map(repr, lines)))
    if isinstance(value, float) and not math.isfinite(value):
        return format_call("NonFinite", repr(str(value)))
    return PythonExpression(repr(value))


def format_conditional(
    condition: PythonExpression, if_true: PythonExpression, if_false: PythonExpression
) -> PythonExpression:
    source = f"{parenthesize(if_true, Precedence.OR)} if {parenthesize(condition, Precedence.OR)} else {if_false}"
    return PythonExpression(source, Precedence.CONDITIONAL)


def format_or(left: PythonExpression, right: PythonExpression) -> PythonExpression:
    source = f"{parenthesize(left, Precedence.OR)} or {parenthesize(right, Precedence.OR)}"
    return PythonExpression(source, Precedence.OR)


def format_and(left: PythonExpression, right: PythonExpression) -> PythonExpression:
    source = f"{parenthesize(left, Precedence.AND)} and {parenthesize(right, Precedence.AND)}"
    return PythonExpression(source, Precedence.AND)


def format_not(operand: PythonExpression) -> PythonExpression:
    return PythonExpression(f"not {parenthesize(operand, Precedence.NOT)}", Precedence.NOT)


def negate_condition(condition: PythonExpression) -> str:
    """Return code that is truthy exactly if `condition` is not. Its value need not be a boolean."""
    if condition.precedence is Precedence.NOT:
        return condition.removeprefix("not ")
    return format_not(condition)


def format_comparison(left: PythonExpression, operator: str, right: str) -> PythonExpression:
    """Return a comparison. `right` must be an atom."""
    return PythonExpression(f"{parenthesize(left, Precedence.SUM)} {operator} {right}", Precedence.COMPARISON)


def format_not_none_test(operand: PythonExpression) -> PythonExpression:
    return format_comparison(operand, "is not", NONE)


def format_assignment(variable: str, value: str) -> PythonExpression:
    return PythonExpression(f"{variable} := {value}", Precedence.ASSIGNMENT)


def format_lambda(parameters: Iterable[str], body: str) -> PythonExpression:
    header = f"lambda {', '.join(parameters)}".rstrip()
    return PythonExpression(f"{header}: {body}", Precedence.LAMBDA)


def format_docstring(text: str) -> str:
    """Return a docstring that `text`, which can come from a mapping, cannot terminate."""
    return f'"""{escape_docstring_text(text)}"""'


def escape_docstring_text(text: str) -> str:
    return text.encode("unicode_escape").decode().replace('"', "'")
