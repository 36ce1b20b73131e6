"""Converts Python objects from YAML, TOML, Parquet, a pickle or a caller to JSON values."""

import dataclasses
import datetime
import decimal
import enum
import os
import sys
import uuid
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from . import limits
from .values import normalize_number

NESTING_LIMIT_REASON = f"it is nested deeper than the limit of {limits.NESTING_DEPTH}"
REPETITION_LIMIT_REASON = f"its references repeat values beyond the limit of {limits.REPEATED_VALUES:,}"

_STRING_TYPE = frozenset({str})
# The types that need no conversion. A float does if it is not finite.
_EXACT_SCALAR_TYPES = frozenset({str, int, bool, type(None)})


class OpaqueObject(dict[Any, Any]):
    """An instance of a class that was never imported. Its items are the instance's state."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__
    # The arguments of its constructor.
    arguments: tuple[Any, ...] = ()

    def to_value(self) -> Any:
        """Return the value of an instance that has arguments but no state, such as an enum member."""
        return self.arguments[0] if len(self.arguments) == 1 else self.arguments


def to_json_value(value: Any, source_size: int = sys.maxsize, decodes_bytes: bool = False) -> Any:
    """Return a copy of `value` with only JSON types. A cyclic reference becomes null.

    `source_size` is the size of the file that `value` came from, which bounds how far shared references may expand.
    With `decodes_bytes`, valid UTF-8 bytes become a string, since some Parquet writers do not annotate strings.
    Raises ValueError if `value` exceeds a limit, has an unsupported type, or has two keys that become equal.
    """
    return _JsonConverter(source_size, decodes_bytes).convert_value(value)


def to_json_key(key: Any) -> str:
    """Return the string that `to_json_value` makes of a dict key."""
    return _format_key(to_json_value(key))


def to_shallow_json_value(value: Any) -> Any:
    """Return `value` with a JSON type, without converting its members. Return None if it has no such form."""
    try:
        if isinstance(value, OpaqueObject) and value.arguments and not value:
            return to_shallow_json_value(value.to_value())
        if isinstance(value, dict):
            if _STRING_TYPE.issuperset(map(type, value)):
                return dict(value)
            return {str(key): member for key, member in value.items()}
        if isinstance(value, list | tuple | set | frozenset):
            return list(value)
        if type(value) in _EXACT_SCALAR_TYPES:
            return value
        if isinstance(value, float):
            return normalize_number(float(value))
        return to_shallow_json_value(_to_builtin_value(value))
    except Exception:  # the stubs in a damaged pickle can raise any exception, which matters only if a rule reads them
        return None


class _JsonConverter:
    def __init__(self, source_size: int, decodes_bytes: bool) -> None:
        self._decodes_bytes = decodes_bytes
        self._remaining_values = source_size + limits.REPEATED_VALUES
        self._remaining_characters = source_size + limits.TEXT_LENGTH
        self._ancestor_ids: set[int] = set()

    def convert_value(self, value: Any) -> Any:
        self._remaining_values -= 1
        if type(value) is str:
            self._remaining_characters -= len(value)
        if self._remaining_values < 0 or self._remaining_characters < 0:
            raise ValueError(REPETITION_LIMIT_REASON)
        if type(value) in _EXACT_SCALAR_TYPES:
            return value
        if isinstance(value, float):
            return normalize_number(float(value))
        if id(value) in self._ancestor_ids:
            return None
        if len(self._ancestor_ids) > limits.NESTING_DEPTH:
            raise ValueError(NESTING_LIMIT_REASON)
        self._ancestor_ids.add(id(value))
        converted = self._convert_compound(value)
        self._ancestor_ids.remove(id(value))
        return converted

    def _convert_compound(self, value: Any) -> Any:
        convert_value = self.convert_value
        # Most objects are flat, and are copied without a call for each member.
        if (
            type(value) is dict
            and _EXACT_SCALAR_TYPES.issuperset(map(type, value.values()))
            and _STRING_TYPE.issuperset(map(type, value))
        ):
            string_lengths = [len(member) for member in value.values() if type(member) is str]
            self._remaining_values -= len(value)
            self._remaining_characters -= sum(map(len, value)) + sum(string_lengths)
            if self._remaining_characters >= 0:
                return dict(value)
        if isinstance(value, OpaqueObject) and value.arguments and not value:
            return convert_value(value.to_value())
        if isinstance(value, dict | Mapping):
            members = {
                key if type(key) is str else self._convert_key(key): convert_value(member)
                for key, member in value.items()
            }
            if len(members) < len(value):
                duplicate_key, _ = Counter(map(self._convert_key, value)).most_common(1)[0]
                raise ValueError(f"two keys of one object both become the JSON key `{duplicate_key}`")
            return members
        if isinstance(value, list | tuple):
            return [convert_value(element) for element in value]
        if isinstance(value, set | frozenset):
            return sorted(map(convert_value, value), key=repr)
        if self._decodes_bytes and isinstance(value, bytes) and b"\0" not in value:
            with suppress(UnicodeDecodeError):
                return value.decode()
        return convert_value(_to_builtin_value(value))

    def _convert_key(self, key: Any) -> str:
        return _format_key(self.convert_value(key))


def _format_key(key: Any) -> str:
    if isinstance(key, str):
        return key
    return "null" if key is None else str(key).lower()


def _to_builtin_value(value: Any) -> Any:
    """Return the built-in scalar or container that represents `value`. Raises ValueError if there is none."""
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, decimal.Decimal):
        return int(value) if value.is_finite() and value == value.to_integral_value() else float(value)
    if isinstance(value, uuid.UUID):
        return str(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bytes | bytearray):
        return f"<{len(value)} bytes>"
    if isinstance(value, type):
        return f"{value.__module__}.{value.__name__}"
    if isinstance(value, str):
        return str.__str__(value)  # a subclass can override `__str__`
    if isinstance(value, int):
        return int(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(type(value), "model_dump"):  # Pydantic
        return value.model_dump(mode="json")
    if hasattr(type(value), "tolist"):  # NumPy
        return value.tolist()
    raise ValueError(f"the type `{type(value).__name__}` has no JSON representation")
