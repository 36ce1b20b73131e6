"""Encodes JSON values as block-style YAML that has the same meaning in YAML 1.1 and YAML 1.2.

PyYAML is not used. Its Python emitter makes a conversion to YAML three times as slow. Its libyaml emitter is
optional, writes different bytes, and rejects lone surrogates.
"""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

_INDENT = "  "
# YAML allows 1,024 characters for a key that has no `?` indicator.
_MAX_IMPLICIT_KEY_LENGTH = 1000
# The strings that need no quotes in either version of YAML.
_PLAIN_STRING = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[A-Za-z][\w ./-]*(?<! )", re.ASCII)
# The characters that YAML forbids or reads as line breaks, other than "\n".
_NEEDS_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
# Leading or trailing whitespace, which a literal block would hide or need further indicators for.
_IRREGULAR_WHITESPACE = re.compile(r"\A\s|[ \t](\n|\Z)|\n\n\Z")

# A value, the text that precedes it, and the indentation of its further lines.
_PendingValue = tuple[Any, str, str]


def encode_yaml(value: Any, indent: str = "") -> bytes:
    """Return the UTF-8 lines for `value`, indented by `indent`. It may be nested to any depth."""
    lines = []
    stack: list[_PendingValue] = [(value, indent, indent)]
    while stack:
        value, prefix, indent = stack.pop()
        if _is_block_collection(value):
            stack.extend(reversed(_list_children(value, prefix, indent)))
        else:
            lines.append(f"{prefix}{_format_scalar(value, indent)}\n")
    return "".join(lines).encode()


def encode_yaml_list_member(key: str, items: Iterable[Any]) -> Iterator[bytes]:
    """Yield the top-level member `key` with the list of `items`, one item at a time."""
    is_empty = True
    for item in items:
        if is_empty:
            yield f"{_format_key(key, '')}\n".encode()
            is_empty = False
        yield encode_yaml([item], _INDENT)
    if is_empty:
        yield encode_yaml({key: []})


def _is_block_collection(value: Any) -> bool:
    """Return True for a non-empty object or list. An empty one is written like a scalar, as `{}` or `[]`."""
    return isinstance(value, (dict, list)) and len(value) > 0


def _list_children(collection: dict[str, Any] | list[Any], prefix: str, indent: str) -> list[_PendingValue]:
    """Return the members or elements of `collection`. The first follows `prefix`, and the others follow `indent`."""
    child_indent = indent + _INDENT
    children = []
    if isinstance(collection, dict):
        for key, value in collection.items():
            separator = f"\n{child_indent}" if _is_block_collection(value) else " "
            children.append((value, f"{prefix}{_format_key(key, indent)}{separator}", child_indent))
            prefix = indent
    else:
        for value in collection:
            children.append((value, f"{prefix}- ", child_indent))
            prefix = indent
    return children


def _format_key(key: str, indent: str) -> str:
    text = _format_inline_string(key)
    return f"{text}:" if len(text) < _MAX_IMPLICIT_KEY_LENGTH else f"? {text}\n{indent}:"


def _format_scalar(value: Any, indent: str) -> str:
    if isinstance(value, float):
        return _format_float(value)
    if not isinstance(value, str):
        return json.dumps(value)
    if "\n" not in value or _NEEDS_ESCAPE.search(value) or _IRREGULAR_WHITESPACE.search(value):
        return _format_inline_string(value)
    return _format_literal_block(value, indent)


def _format_float(value: float) -> str:
    if math.isnan(value):
        return ".nan"
    if math.isinf(value):
        return ".inf" if value > 0 else "-.inf"
    # YAML 1.1 reads `1e+22` as a string, and `1.0e+22` as a number.
    return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))


def _format_literal_block(text: str, indent: str) -> str:
    header = "|" if text.endswith("\n") else "|-"
    lines = [indent + line if line else "" for line in text.removesuffix("\n").split("\n")]
    return "\n".join([header, *lines])


def _format_inline_string(text: str) -> str:
    if _PLAIN_STRING.fullmatch(text):
        return text
    return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))
