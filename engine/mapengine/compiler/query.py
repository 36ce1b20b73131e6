"""Evaluates a JMESPath expression on one value, with the compiler that mappings use."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ..diagnostics import DataError, ExpressionError, MappingError, Problem, SourceSpan, preview_value
from ..ir.symbols import Symbol
from ..runtime.codes import Code
from ..runtime.errors import BadValue
from ..runtime.values import NO_VALUE
from .codegen.context import EvaluationMode
from .codegen.standalone import compile_expression

_CACHE_SIZE = 512

Query = Callable[[Any], Any]


def search(expression: str, data: Any) -> Any:
    """Evaluate a JMESPath expression. Transforms can be called as functions."""
    return run_query(compile_query(expression), data)


@lru_cache(maxsize=_CACHE_SIZE)
def compile_query(expression: str, is_mapping: bool = False) -> Query:
    """Return a function that evaluates `expression` on a value. Raises MappingError if `expression` is invalid.

    With `is_mapping`, `expression` is in the dialect of mapping files, and otherwise in standard JMESPath.
    """
    from ..parser.jmespath_lowering import lower_query, lower_relative_expression  # slow to import

    data = Symbol("data")
    span = SourceSpan("<expression>", expression, 0, len(expression))
    try:
        node = lower_relative_expression(expression, data, {}) if is_mapping else lower_query(expression, data)
        return compile_expression(node, [data], EvaluationMode.STANDARD)
    except ExpressionError as error:
        problem = Problem(error.message, span.narrow_to(error.fragment), hint=error.hint, code=error.code)
    except (RecursionError, SyntaxError, MemoryError):
        problem = Problem("The expression is nested too deeply to compile.", span, code=Code.CODE_TOO_DEEP)
    raise MappingError([problem])


def run_query(query: Query, data: Any) -> Any:
    """Return `query(data)`. Raises DataError if the evaluation fails."""
    try:
        return query(data)
    except BadValue as error:
        value = "" if error.value is NO_VALUE else preview_value(error.value)
        problem = Problem(error.message, value=value, hint=error.hint, code=error.code)
    except (ValueError, ArithmeticError) as error:
        problem = Problem(f"The expression failed: {error}.", code=Code.VALUE_INVALID)
    raise DataError([problem])
