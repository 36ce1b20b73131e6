"""The implementations of the expression functions on arrays and objects."""

from collections.abc import Callable
from typing import Any

from . import limits
from .codes import Code
from .conversions import to_integer
from .errors import BadValue
from .signatures import check_element_types
from .values import are_equal, make_hashable

# A compiled `&expression`.
ElementFunction = Callable[[Any], Any]


def get_member(container: dict[str, Any] | list[Any], key: str | float) -> Any:
    """Returns the member of an object, or the element of an array, at a computed key or index. Null if it is absent."""
    if isinstance(container, dict):
        return container.get(key) if isinstance(key, str) else None
    index = int(key) if type(key) is float and key.is_integer() else key
    if type(index) is int and -len(container) <= index < len(container):
        return container[index]
    return None


def contains_value(container: list[Any] | str, value: Any) -> bool:
    if isinstance(value, str):
        return value in container
    return isinstance(container, list) and any(are_equal(element, value) for element in container)


def find_first_non_null(*values: Any) -> Any:
    for value in values:
        if value is not None:
            return value
    return None


def replace_empty_with_null(value: Any) -> Any:
    """Returns null for an empty string, array or object, so that `maybe` omits it. Other values are unchanged."""
    return None if isinstance(value, str | list | dict) and not value else value


def list_member_values(members: dict[str, Any]) -> list[Any]:
    return list(members.values())


def list_entries(members: dict[str, Any]) -> list[dict[str, Any]]:
    """Converts an object to an array of objects with `key` and `value`, to loop over."""
    return [{"key": key, "value": value} for key, value in members.items()]


def build_object(entries: list[Any]) -> dict[str, Any]:
    """Builds an object from pairs, or from objects with `key` and `value`. A duplicate key is an error."""
    members: dict[str, Any] = {}
    for entry in entries:
        match entry:
            case [str(key), value] | {"key": str(key), "value": value}:
                if key in members:
                    raise BadValue("`from_entries` got a duplicate key.", entry, code=Code.ARGUMENT_VALUE)
                members[key] = value
            case _:
                message = "`from_entries` expects pairs, or objects with `key` and `value`, whose keys are strings."
                raise BadValue(message, entry, code=Code.ARGUMENT_TYPE)
    return members


def merge_objects(*objects: dict[str, Any]) -> dict[str, Any]:
    return {key: value for members in objects for key, value in members.items()}


def zip_arrays(*arrays: list[Any]) -> list[list[Any]]:
    """Groups the elements of several arrays by index. The arrays must have the same length."""
    lengths = list(map(len, arrays))
    if len(set(lengths)) > 1:
        raise BadValue("`zip` expects arrays of the same length.", lengths, code=Code.ARGUMENT_VALUE)
    return list(map(list, zip(*arrays, strict=True)))


def build_range(*bounds: float) -> list[int]:
    """Returns the integers from 0, or from the first of two arguments, up to but excluding the last argument."""
    integers = range(*map(to_integer, bounds))
    if integers.stop - integers.start > limits.TEMPLATE_ITERATIONS:
        message = f"The range would exceed the limit of {limits.TEMPLATE_ITERATIONS:,} elements."
        raise BadValue(message, list(bounds), code=Code.RESULT_TOO_LARGE)
    return list(integers)


def enumerate_elements(elements: list[Any]) -> list[dict[str, Any]]:
    """Wraps each element in an object with `value`, a zero-based `index` and a one-based `number`."""
    return [{"index": index, "number": index + 1, "value": element} for index, element in enumerate(elements)]


def remove_duplicates(elements: list[Any]) -> list[Any]:
    """Removes duplicate elements, and keeps the order."""
    by_key = {element if type(element) is str else make_hashable(element): element for element in elements}
    return list(by_key.values())


def reverse_sequence(sequence: list[Any] | str) -> list[Any] | str:
    return sequence[::-1]


def map_elements(function: ElementFunction, elements: list[Any]) -> list[Any]:
    return [function(element) for element in elements]


def group_by_key(elements: list[Any], get_key: ElementFunction) -> list[list[Any]]:
    """Groups the elements for which an expression has the same value, in order of first occurrence."""
    groups: dict[Any, list[Any]] = {}
    for element in elements:
        groups.setdefault(make_hashable(get_key(element)), []).append(element)
    return list(groups.values())


def sort_elements(elements: list[Any]) -> list[Any]:
    return sorted(check_element_types("sort", elements, "number", "string"))


def find_minimum(elements: list[Any]) -> Any:
    return min(check_element_types("min", elements, "number", "string"), default=None)


def find_maximum(elements: list[Any]) -> Any:
    return max(check_element_types("max", elements, "number", "string"), default=None)


def sort_by_key(elements: list[Any], get_key: ElementFunction) -> list[Any]:
    keys = _compute_sort_keys("sort_by", elements, get_key)
    return [elements[index] for index in sorted(range(len(keys)), key=keys.__getitem__)]


def find_minimum_by_key(elements: list[Any], get_key: ElementFunction) -> Any:
    keys = _compute_sort_keys("min_by", elements, get_key)
    return elements[keys.index(min(keys))] if keys else None


def find_maximum_by_key(elements: list[Any], get_key: ElementFunction) -> Any:
    keys = _compute_sort_keys("max_by", elements, get_key)
    return elements[keys.index(max(keys))] if keys else None


def _compute_sort_keys(function_name: str, elements: list[Any], get_key: ElementFunction) -> list[Any]:
    """Return the key of each element. Raises BadValue unless the keys are all numbers or all strings."""
    return check_element_types(function_name, [get_key(element) for element in elements], "number", "string")
