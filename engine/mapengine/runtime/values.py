"""The semantics of JSON values in JMESPath: types, truth, equality and hashing."""

import json
import math
import re
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, ClassVar, cast


class NonFinite(float):
    """NaN or an infinity. msgspec rejects this subclass, whereas it would write the plain float as null."""

    def __str__(self) -> str:
        return json.dumps(float(self))


class Entity(dict[str, Any]):
    """An object that represents a record or a file of the input. It is true even if none of its fields is loaded."""

    __slots__ = ("is_used",)
    is_used: bool
    # All subclasses. `type(value) in TYPES` is faster than `isinstance`.
    TYPES: ClassVar[set[type]] = set()

    def __init_subclass__(cls) -> None:
        Entity.TYPES.add(cls)

    # Truth is tested often, and a built-in method avoids a Python call.
    __bool__ = True.__bool__

    def get_identity(self) -> Hashable:
        """Return a value that is equal for two entities exactly if they represent the same part of the input."""
        raise NotImplementedError


# Represents an absent value, where null is a valid one.
NO_VALUE: Any = object()
NUMBER_TYPES = frozenset({int, float, NonFinite})
# The types whose values Python hashes and compares exactly as JMESPath does.
NATIVE_KEY_TYPES = frozenset({str, int, float, type(None)})

_JSON_TYPE_NAMES = {
    str: "string",
    bool: "boolean",
    list: "array",
    type(None): "null",
    **dict.fromkeys(NUMBER_TYPES, "number"),
}
# A number in lower case, with a decimal point or a decimal comma.
_NUMBER_PATTERN = r"[-+]?([0-9]+[.,]?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?"
_MAX_SCALAR_LENGTH = 39


def get_json_type(value: Any) -> str:
    """Return the JMESPath name of the type of `value`. That of a function is "expression"."""
    return _JSON_TYPE_NAMES.get(type(value)) or ("object" if isinstance(value, dict) else "expression")


def add_article(type_name: str) -> str:
    """Return `type_name` as a message uses it: "a string", "an array" or "null"."""
    if type_name == "null":
        return type_name
    article = "an" if type_name[0] in "aeiou" else "a"
    return f"{article} {type_name}"


def describe_type(value: Any) -> str:
    """Return the JSON type of `value` with its article."""
    return add_article(get_json_type(value))


def normalize_number(value: float) -> float:
    """Return `value`, as a NonFinite if it is NaN or an infinity."""
    return value if type(value) is int or math.isfinite(value) else NonFinite(value)


def format_scalar(value: str | float) -> str:
    """Return a string, number or boolean as text. JSON has one number type, so 7.0 gives "7"."""
    if type(value) is float:
        return str(value).removesuffix(".0")
    if type(value) is bool:
        return "true" if value else "false"
    return str(value)


def parse_scalar(text: str) -> float | None:
    """Return the number or boolean that `text` spells in the style of a spreadsheet cell, or None."""
    if len(text) > _MAX_SCALAR_LENGTH:
        return None
    normalized = text.strip().lower()
    if normalized in ("true", "false"):
        return normalized == "true"
    if re.fullmatch(_NUMBER_PATTERN, normalized):
        return float(normalized.replace(",", "."))
    return None


def is_truthy(value: Any) -> bool:
    """Return whether `value` is true in JMESPath, where every number is."""
    return True if value else type(value) in NUMBER_TYPES


def are_equal(left: Any, right: Any) -> bool:
    """Return whether two JSON values are equal. Unlike `==`, this distinguishes true from 1 at every depth."""
    return bool(left == right) and (type(left) is str or make_hashable(left) == make_hashable(right))


def make_hashable(value: Any) -> Hashable:
    """Return a hashable key that is equal for equal JSON values."""
    if type(value) in NATIVE_KEY_TYPES:
        return value  # type: ignore[no-any-return]
    if type(value) is bool:
        return ("boolean", "True") if value else ("boolean", "False")
    if isinstance(value, Entity):
        return value.get_identity()
    # Both containers test for native types inline, which saves a call for most members.
    if isinstance(value, dict):
        members = [
            (key, member if type(member) in NATIVE_KEY_TYPES else make_hashable(member))
            for key, member in value.items()
        ]
        return frozenset(members)
    if isinstance(value, list):
        return tuple(value if NATIVE_KEY_TYPES.issuperset(map(type, value)) else map(make_hashable, value))
    if isinstance(value, NonFinite):
        return ("number", str(value))
    return cast(Hashable, value)


def replace_non_finite(value: Any) -> Any:
    """Return a copy of `value` that is valid JSON: NaN and the infinities are replaced by their names."""
    if isinstance(value, dict):
        return {key: replace_non_finite(member) for key, member in value.items()}
    if isinstance(value, list):
        return [replace_non_finite(element) for element in value]
    return str(value) if isinstance(value, NonFinite) else value


def get_nested_value(value: Any, keys: Iterable[str]) -> Any:
    """Return the value under the nested `keys` of `value`, or NO_VALUE if it is absent."""
    for key in keys:
        value = value.get(key, NO_VALUE) if isinstance(value, dict) else NO_VALUE
    return value


def find_differences(old: Any, new: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Yield the path, old value and new value of each innermost difference.

    An absent member is NO_VALUE. A path has `[]` in place of an index.
    """
    if isinstance(old, dict) and isinstance(new, dict):
        for key in new | old:
            member_path = f"{path}.{key}" if path else key
            yield from find_differences(old.get(key, NO_VALUE), new.get(key, NO_VALUE), member_path)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for old_element, new_element in zip(old, new, strict=True):
            yield from find_differences(old_element, new_element, f"{path}[]")
    elif not are_equal(old, new):
        yield path, old, new
