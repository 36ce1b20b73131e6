"""Renders the values and loops of templates, as functions that generated code calls."""

import re
from collections.abc import Callable
from typing import Any

from . import limits
from .codes import Code
from .errors import BadValue
from .strings import check_length
from .values import describe_type, format_scalar

# The types that `%s` formats exactly as `render_value` does.
_DIRECTLY_FORMATTED_TYPES = frozenset({str, int})
# So few rows cannot exceed the length limit by much, so they are formatted without checking it.
_MAX_UNCHECKED_ROWS = 16
_WORD_JOINER = "\u2060"


def render_value(value: Any, path: str = "") -> str:
    """Return the output of `{{ value }}`. Raises BadValue, which names `path`, for null, an array or an object."""
    if type(value) is str:
        if len(value) > limits.TEXT_LENGTH:
            check_length(len(value))
        return value
    if type(value) is int:
        return str(value)
    if isinstance(value, float | bool):
        return format_scalar(value)
    subject = f"`{path}`, which" if path else "a value that"
    message = f"The template prints {subject} is {describe_type(value)}."
    if value is None:
        raise BadValue(message, hint="Use `| default(...)` or `{% if %}`.", code=Code.VALUE_UNPRINTABLE)
    raise BadValue(message, value, "Loop over it, or use `| join(...)` or `| tojson`.", code=Code.VALUE_UNPRINTABLE)


def escape_placeholders(text: str, placeholder_pattern: str) -> str:
    """Return `text` with an invisible word joiner after the brace of each `{name}` that the pattern matches.

    A consumer of the document that substitutes those placeholders then leaves the text unchanged.
    """
    if "{" not in text:
        return text
    return re.sub(rf"\{{(?=(?:{placeholder_pattern})\}})", "{" + _WORD_JOINER, text)


def render_loop(
    elements: list[Any], outer_iterations: int, render_body: Callable[[Any, Any, int], str], uses_loop_variable: bool
) -> str:
    """Return the output of a `{% for %}` loop. Raises BadValue at the iteration limit or the length limit.

    `outer_iterations` is the product of the lengths of the enclosing loops. `render_body` takes an element, the value
    of Jinja's `loop` variable, and the `outer_iterations` for nested loops.
    """
    iterations = outer_iterations * len(elements)
    if iterations > limits.TEMPLATE_ITERATIONS:
        message = f"The template's loops exceed the limit of {limits.TEMPLATE_ITERATIONS:,} iterations."
        raise BadValue(message, code=Code.TEMPLATE_ITERATION_LIMIT)
    pieces: list[str] = []
    remaining_length = limits.TEXT_LENGTH
    for element in elements:
        loop_variable = _build_loop_variable(len(pieces), len(elements)) if uses_loop_variable else None
        piece = render_body(element, loop_variable, iterations)
        pieces.append(piece)
        remaining_length -= len(piece)
        if remaining_length < 0:
            check_length(limits.TEXT_LENGTH - remaining_length)
    return "".join(pieces)


def render_rows(row_format: str, rows: list[tuple[Any, ...]]) -> str:
    """Return the output of a loop that only prints. Each of `rows` has a value for each `%s` in `row_format`."""
    if len(rows) <= _MAX_UNCHECKED_ROWS:
        values = sum(rows, ())
        if _DIRECTLY_FORMATTED_TYPES.issuperset(map(type, values)):
            return (row_format * len(rows)) % values
    return render_loop(
        rows, 1, lambda row, loop, iterations: row_format % tuple(map(render_value, row)), uses_loop_variable=False
    )


def _build_loop_variable(index: int, length: int) -> dict[str, int]:
    return {"index": index + 1, "index0": index, "first": index == 0, "last": index == length - 1, "length": length}
