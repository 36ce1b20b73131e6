"""The implementations of the expression functions that convert a value to another type."""

import hashlib
import json
import re
from typing import Any

from .codes import Code
from .errors import BadValue
from .strings import check_length
from .values import NUMBER_TYPES, format_scalar, normalize_number

_BOOLEAN_STRINGS = {
    "": None,
    **dict.fromkeys(["true", "yes", "on", "1"], True),
    **dict.fromkeys(["false", "no", "off", "0"], False),
}
_AMBIGUOUS_COMMA_NUMBER = r"\s*[-+]?[1-9]\d{0,2},\d{3}\s*"
_DECIMAL_COMMA_NUMBER = r"\s*[-+]?\d+,\d+\s*"
_NUMBER = r"(?i)\s*[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)\s*"
# Searching for this is faster than the ValueError that `int` and `float` raise for other strings.
_NUMBER_FRAGMENT = re.compile(r"(?i)\d|nan|inf")
_DIGEST_LENGTH = 8


def scalar_to_string(value: str | float) -> str:
    """Converts a number or a boolean to a string."""
    return format_scalar(value)


def value_to_string(value: Any) -> str:
    """Return a string unchanged, and any other value as compact JSON."""
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def to_boolean(value: str | float) -> bool | None:
    """Parses true, yes, on or 1, and false, no, off or 0, ignoring case. An empty string is null."""
    text = format_scalar(value).strip().lower()
    if text not in _BOOLEAN_STRINGS:
        message = "The value is not a boolean: expected true, yes, on, 1, false, no, off or 0."
        raise BadValue(message, value, code=Code.UNPARSABLE_VALUE)
    return _BOOLEAN_STRINGS[text]


def to_number(value: str | float) -> float:
    """Parses a string as a number. Any other string is an error, where `to_number` returns null."""
    if not isinstance(value, str):
        return value
    if re.fullmatch(_AMBIGUOUS_COMMA_NUMBER, value):
        message = "The comma in this number can be a thousands separator or a decimal separator."
        raise BadValue(message, value, "Use `replace` first, to remove it or make it a point.", Code.UNPARSABLE_VALUE)
    if re.fullmatch(_DECIMAL_COMMA_NUMBER, value):
        value = value.replace(",", ".")
    if not re.fullmatch(_NUMBER, value):
        raise BadValue("The string is not a number.", value, code=Code.UNPARSABLE_VALUE)
    is_integer = value.strip().lstrip("+-").isdigit()
    return int(value) if is_integer else normalize_number(float(value))


def to_number_or_null(value: Any) -> float | None:
    """Return a number unchanged, a numeric string as its number, and None for any other value."""
    if type(value) in NUMBER_TYPES:
        return value  # type: ignore[no-any-return]
    if not isinstance(value, str) or not _NUMBER_FRAGMENT.search(value):
        return None
    for parse in (int, float):
        try:
            return normalize_number(parse(value))
        except ValueError:
            continue
    return None


def to_integer(value: str | float) -> int:
    """Converts a string or a number to an integer. A fractional part is an error: use `round` for that."""
    number = to_number(value)
    if isinstance(number, float) and not number.is_integer():
        raise BadValue("The value is not an integer.", value, code=Code.UNPARSABLE_VALUE)
    return int(number)


def to_array(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def to_json(value: Any) -> str:
    """Encodes a value as a JSON string."""
    text = json.dumps(value, ensure_ascii=False)
    check_length(len(text))
    return text


def to_python_literal(value: str | float) -> str:
    """Formats a value as a Python literal, so that it stays data inside generated code."""
    return repr(value)


def compute_digest(value: Any) -> str:
    """Returns the first eight hexadecimal digits of the SHA-256 hash of a value's JSON."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:_DIGEST_LENGTH]
