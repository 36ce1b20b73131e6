"""Checks the arguments of an expression function against its signature.

A signature lists the JSON types of the parameters, as in "string|array, number?". The suffix `?` marks an optional
parameter, and `...` a repeated one. "any" accepts every value, and "expression" accepts `&expression`.
"""

from collections.abc import Callable
from itertools import chain, repeat
from types import FunctionType, NoneType
from typing import Any

from .codes import Code
from .errors import BadValue
from .values import NO_VALUE, NUMBER_TYPES, Entity, add_article, get_json_type

_JSON_TYPES: dict[type, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
    NoneType: "null",
    FunctionType: "expression",
}


def parse_parameter_types(signature: str) -> list[list[str]]:
    """Return the accepted JSON types of each parameter in `signature`."""
    return [parameter.rstrip("?.").split("|") for parameter in signature.split(", ")]


def add_type_checks(
    name: str, signature: str, implementation: Callable[..., Any], null_passes: bool
) -> Callable[..., Any]:
    """Return a function that calls `implementation`, or raises BadValue if an argument does not match `signature`.

    If `null_passes` is true, a null that `signature` does not accept makes the result null instead.
    """
    if signature == "any":
        return implementation
    parameter_types = parse_parameter_types(signature)

    def call_checked(*arguments: Any) -> Any:
        types_by_argument = chain(parameter_types, repeat(parameter_types[-1]))
        for accepted_types, argument in zip(types_by_argument, arguments, strict=False):
            if "any" in accepted_types or get_json_type(argument) in accepted_types:
                continue
            if argument is None and null_passes:
                return None
            expected = " or ".join(map(add_article, accepted_types))
            message = f"`{name}` expects {expected}, but got {add_article(get_json_type(argument))}."
            raise BadValue(message, argument, code=Code.ARGUMENT_TYPE)
        return implementation(*arguments)

    # The functions below run for each record. They skip `call_checked` if the exact Python types are accepted.
    first_types = _get_python_types(parameter_types[0])
    last_types = _get_python_types(parameter_types[-1])
    passing_null = None if null_passes else NO_VALUE

    def call_unary(first: Any) -> Any:
        if type(first) in first_types:
            return implementation(first)
        return None if first is passing_null else call_checked(first)

    def call_binary(first: Any, last: Any) -> Any:
        if type(first) in first_types and type(last) in last_types:
            return implementation(first, last)
        if first is passing_null and NoneType not in first_types:
            return None
        return call_checked(first, last)

    def call_with_uniform_tail(first: Any, *tail: Any) -> Any:
        if type(first) in first_types and last_types.issuperset(map(type, tail)):
            return implementation(first, *tail)
        return call_checked(first, *tail)

    if "..." in signature:
        return call_checked
    if len(parameter_types) == 1:
        return call_unary
    if len(parameter_types) == 2 and "?" not in signature:
        return call_binary
    if all(accepted_types == parameter_types[-1] for accepted_types in parameter_types[1:]):
        return call_with_uniform_tail
    return call_checked


def _get_python_types(json_types: list[str]) -> frozenset[type]:
    """Return the common Python types whose values have one of `json_types`."""
    candidates = _JSON_TYPES | dict.fromkeys(Entity.TYPES, "object")
    if "any" in json_types:
        return frozenset(candidates)
    return frozenset(python_type for python_type, json_type in candidates.items() if json_type in json_types)


def check_element_types(function_name: str, values: list[Any], *json_types: str) -> list[Any]:
    """Return `values` if they all have the same one of `json_types`, and otherwise raise BadValue."""
    if not values or ("number" in json_types and NUMBER_TYPES.issuperset(map(type, values))):
        return values
    first_type = get_json_type(values[0])
    expected_type = first_type if first_type in json_types else json_types[0]
    for value in values:
        if get_json_type(value) != expected_type:
            message = f"`{function_name}` expects {expected_type}s, but got {add_article(get_json_type(value))}."
            raise BadValue(message, value, code=Code.ARGUMENT_TYPE)
    return values
