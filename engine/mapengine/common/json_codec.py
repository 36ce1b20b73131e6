"""Decodes and encodes JSON: with msgspec where it can, and otherwise with the standard library."""

import json
from typing import Any

import msgspec

from ..runtime.values import NonFinite, normalize_number

# Both reject NaN, the infinities and lone surrogates.
decode_strict_json = msgspec.json.Decoder().decode
encode_strict_json = msgspec.json.Encoder().encode


def decode_json(raw: bytes) -> Any:
    """Return the value that `raw` encodes. Raises ValueError if `decode_lenient` rejects it too."""
    try:
        return decode_strict_json(raw)
    except ValueError:
        return decode_lenient(raw)


def decode_lenient(raw: bytes) -> Any:
    """Decode with the standard library, which reads NaN, byte-order marks and lone surrogates, and locates errors."""
    return json.loads(raw, parse_constant=NonFinite, parse_float=lambda digits: normalize_number(float(digits)))


def encode_json(value: Any, indent: int | None = None) -> bytes:
    """Return `value` as UTF-8 JSON. NaN is written bare, and a lone surrogate as an escape sequence."""
    key_separator = ": " if indent else ":"
    text = json.dumps(value, ensure_ascii=False, indent=indent, separators=(",", key_separator))
    return text.encode("utf-8", "backslashreplace")


def encode_json_unformatted(value: Any) -> bytes:
    """Return `value` as compact JSON, from the fastest encoder that accepts it. Use it to search or compare."""
    try:
        return encode_strict_json(value)
    except (TypeError, UnicodeEncodeError):  # NaN, or a lone surrogate
        return encode_json(value)


def encode_spaced_json(value: Any) -> bytes:
    """Return `value` as one line of JSON, with a space after each comma and colon."""
    try:
        return msgspec.json.format(encode_strict_json(value), indent=0)
    except (TypeError, UnicodeEncodeError):  # NaN, or a lone surrogate
        return json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace")
