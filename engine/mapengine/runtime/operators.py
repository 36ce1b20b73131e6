"""The operators of expressions and the checks of rules, as functions that generated code calls.

A `path` parameter is the subject as the mapping spells it, for the error message. Untraced code omits it.
"""

import operator
from collections.abc import Callable
from typing import Any

from .codes import Code
from .errors import BadValue, NullResultError, suggest_name
from .paths import quote_key
from .values import (
    NATIVE_KEY_TYPES,
    NUMBER_TYPES,
    are_equal,
    describe_type,
    get_json_type,
    make_hashable,
    parse_scalar,
)

_SCALAR_TYPES = frozenset({str, int, float, bool})
_FINITE_NUMBER_TYPES = frozenset({int, float})
_ORDERING_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# `contains` scans a list of up to this length, and looks up a string in a longer one through a set.
_MAX_SCANNED_LENGTH = 16
_STRING_SET_CACHE_SIZE = 32
# By the id of a list: the list, which keeps that id in use, and its set of strings.
_string_set_cache: dict[int, tuple[list[Any], frozenset[str] | None]] = {}


# Lenient access: a value of the wrong type gives None.


def get_field(value: Any, key: str) -> Any:
    """Return `value.key`."""
    return value.get(key) if isinstance(value, dict) else None


def get_nested_field(value: Any, outer_key: str, inner_key: str) -> Any:
    """Return `value.outer_key.inner_key`."""
    if isinstance(value, dict):
        value = value.get(outer_key)
        if isinstance(value, dict):
            return value.get(inner_key)
    return None


def is_field_truthy(value: Any, key: str) -> bool:
    """Return whether `value.key` is true in JMESPath, where every number is."""
    if not isinstance(value, dict):
        return False
    member = value.get(key)
    return True if member else type(member) in NUMBER_TYPES


def get_element(value: Any, index: int) -> Any:
    """Return `value[index]`, or None if `index` is out of range."""
    return value[index] if isinstance(value, list) and -len(value) <= index < len(value) else None


def get_member_values(value: Any) -> Any:
    """Return `value.*`."""
    return list(value.values()) if isinstance(value, dict) else None


def project_field(value: Any, key: str) -> Any:
    """Return `value[*].key`."""
    if not isinstance(value, list):
        return None
    return [member for element in value if isinstance(element, dict) and (member := element.get(key)) is not None]


def project_array(value: Any, project: Callable[[list[Any]], Any]) -> Any:
    """Return `project(value)` if `value` is an array."""
    return project(value) if isinstance(value, list) else None


def flatten_array(value: Any) -> Any:
    """Return `value[]`."""
    if not isinstance(value, list):
        return None
    flattened = []
    for element in value:
        if type(element) is list:
            flattened += element
        else:
            flattened.append(element)
    return flattened


def drop_nulls(elements: list[Any]) -> list[Any]:
    return elements if all(elements) else [element for element in elements if element is not None]


def drop_nulls_if_array(value: Any) -> Any:
    return drop_nulls(value) if isinstance(value, list) else None


def slice_array(value: Any, *bounds: int | None) -> Any:
    return value[slice(*bounds)] if isinstance(value, list) else None


def slice_sequence(value: Any, *bounds: int | None) -> Any:
    """Return a slice of a string, or the non-null elements in a slice of an array."""
    if isinstance(value, str):
        return value[slice(*bounds)]
    return drop_nulls_if_array(slice_array(value, *bounds))


# Strict access: a value of the wrong type raises BadValue.


def require_field(value: Any, keys: tuple[str, ...], path: str) -> Any:
    """Return the value under the nested `keys` of `value`. Raises BadValue that names the first key that fails."""
    for depth, key in enumerate(keys):
        if value is None:
            raise BadValue(f"`{path}` is null, so it has no `{key}`.", code=Code.VALUE_NULL, path=keys[:depth])
        if not isinstance(value, dict):
            raise BadValue(f"`{path}` is {describe_type(value)}, so it has no `{key}`.", value, code=Code.VALUE_TYPE)
        path += f".{quote_key(key)}"
        if key not in value:
            hint = suggest_name(key, value)
            raise BadValue(f"`{path}` is absent.", hint=hint, code=Code.FIELD_ABSENT, path=keys[: depth + 1])
        value = value[key]
    return value


def require_type(value: Any, expected_type: type, path: str = "") -> Any:
    """Return `value`. Raises BadValue unless it is an instance of `expected_type`."""
    if isinstance(value, expected_type):
        return value
    subject = f"`{path}`" if path else "The value"
    message = f"{subject} is {describe_type(value)}, not {describe_type(expected_type())}."
    if value is None:
        raise BadValue(message, code=Code.VALUE_NULL)
    raise BadValue(message, value, code=Code.VALUE_TYPE)


def require_optional_array(value: Any, path: str = "") -> Any:
    """Return an array unchanged, and an empty one for null. Raises BadValue for any other value."""
    return [] if value is None else require_type(value, list, path)


def require_non_null(value: Any) -> Any:
    """Return `value`. Raises NullResultError if it is null."""
    if value is None:
        raise NullResultError
    return value


def slice_sequence_checked(value: Any, *bounds: int | None) -> Any:
    """Return `slice_sequence(value, *bounds)`. Raises BadValue unless `value` is a string or an array."""
    if not isinstance(value, str | list):
        message = f"Only an array or a string can be sliced, not {describe_type(value)}."
        raise BadValue(message, value, code=Code.VALUE_TYPE)
    return slice_sequence(value, *bounds)


# Short-circuit operators, for the positions in which Python forbids an assignment expression.


def evaluate_or(left: Any, compute_right: Callable[[], Any]) -> Any:
    return left if left or type(left) in NUMBER_TYPES else compute_right()


def evaluate_and(left: Any, compute_right: Callable[[], Any]) -> Any:
    return compute_right() if left or type(left) in NUMBER_TYPES else left


def coalesce_null(left: Any, compute_right: Callable[[], Any]) -> Any:
    return compute_right() if left is None else left


# Comparisons.


def are_equal_checked(left: Any, right: Any) -> bool:
    """Return whether `left` equals `right`.

    Raises BadValue if one is a string that spells the other, as "1" does 1: the author expects those to be equal.
    """
    if type(left) is type(right) and type(left) in _SCALAR_TYPES:
        return left == right  # type: ignore[no-any-return]
    if left is None or right is None:
        return left is right
    if type(left) in _FINITE_NUMBER_TYPES and type(right) in _FINITE_NUMBER_TYPES:
        return left == right  # type: ignore[no-any-return]
    string, other = (left, right) if type(left) is str else (right, left)
    if type(string) is str and type(other) in _SCALAR_TYPES and parse_scalar(string) == other:
        raise BadValue(
            f"The expression compares a string with {describe_type(other)}, and the two are never equal.",
            [left, right],
            f"Convert the string with `{get_json_type(other)}(...)`. Every cell of a CSV file is a string.",
            code=Code.VALUE_COMPARISON,
        )
    return are_equal(left, right)


def contains_checked(contains: Callable[[Any, Any], Any], container: Any, value: Any) -> Any:
    """Return `contains(container, value)`. Raises BadValue where `are_equal_checked` does for an element."""
    if type(value) is str and type(container) is list and len(container) > _MAX_SCANNED_LENGTH:
        strings = _get_string_set(container)
        if strings:
            return value in strings
    result = contains(container, value)
    if result is False and type(container) is list and container and type(container[0]) is not type(value):
        for element in container:
            are_equal_checked(element, value)
    return result


def _get_string_set(elements: list[Any]) -> frozenset[str] | None:
    """Return `elements` as a set, or None unless all are strings. It is cached, since loops search one list often."""
    entry = _string_set_cache.get(id(elements))
    if entry is None:
        if len(_string_set_cache) > _STRING_SET_CACHE_SIZE:
            _string_set_cache.clear()
        strings = frozenset(elements) if set(map(type, elements)) == {str} else None
        entry = _string_set_cache[id(elements)] = (elements, strings)
    return entry[1]


def compare_order(left: Any, operator_symbol: str, right: Any) -> bool | None:
    """Return the result of <, <=, > or >= for two numbers or two strings, and None for other operands."""
    is_comparable = type(right) in NUMBER_TYPES if type(left) in NUMBER_TYPES else type(left) is str is type(right)
    return _ORDERING_OPERATORS[operator_symbol](left, right) if is_comparable else None


def compare_order_checked(left: Any, operator_symbol: str, right: Any) -> bool | None:
    """Return `compare_order(...)`. Raises BadValue if the operands are not comparable and neither is null."""
    if type(left) in NUMBER_TYPES and type(right) in NUMBER_TYPES:
        return _ORDERING_OPERATORS[operator_symbol](left, right)  # type: ignore[no-any-return]
    result = compare_order(left, operator_symbol, right)
    if result is None and left is not None and right is not None:
        message = f"`{operator_symbol}` cannot compare {describe_type(left)} with {describe_type(right)}."
        raise BadValue(message, [left, right], code=Code.VALUE_COMPARISON)
    return result


# Rules.


def raise_no_matching_case() -> None:
    hint = "End `cases` with a case that has no `when`, or give a `default`."
    raise BadValue("No case matches: every `when` is false.", hint=hint, code=Code.NO_MATCHING_CASE)


def insert_field(target: dict[str, Any], key: str, value: Any) -> None:
    """Set a field whose key is computed. Raises BadValue if `target` already has `key`."""
    if key in target:
        hint = "Change the key template so that each key is unique."
        raise BadValue("The computed key is already in the object.", key, hint, code=Code.COMPUTED_KEY_COLLISION)
    target[key] = value


def make_join_key(*parts: Any) -> tuple[Any, ...]:
    """Return a hashable key that equals another exactly if their `parts` are equal as JSON values."""
    for part in parts:
        if type(part) not in NATIVE_KEY_TYPES:
            return tuple(map(make_hashable, parts))
    return parts
