"""Formats values from sample files for the draft mapping and the terminal."""

import json
import os
import re
from typing import Any

from ...runtime.paths import quote_key
from .record_group import KeyPath, RecordGroup

_PLAIN_SCALAR = re.compile(r"[A-Za-z_][\w./()-]*")


def escape_unprintable(text: str) -> str:
    """Return `text` with JSON escapes, so that input data cannot end a YAML comment or control the terminal."""
    return "".join(character if character.isprintable() else json.dumps(character)[1:-1] for character in text)


def format_flow_yaml(value: Any) -> str:
    """Return `value` as YAML on one line."""
    if isinstance(value, list):
        return f"[{', '.join(map(format_flow_yaml, value))}]"
    if isinstance(value, dict):
        entries = (f"{format_flow_yaml(key)}: {format_flow_yaml(member)}" for key, member in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, str) and _PLAIN_SCALAR.fullmatch(value) and value.lower() not in ("true", "false", "null"):
        return value
    return escape_unprintable(json.dumps(value, ensure_ascii=False))


def format_field_expression(key_path: KeyPath, base: str) -> str:
    """Return the expression that reads `key_path` from the expression `base`."""
    return ".".join([base, *map(quote_key, key_path)])


def format_file_names(group: RecordGroup) -> str:
    """Return the name of the group's first file, and the number of its other files."""
    text = os.path.basename(group.file_paths[0])
    if len(group.file_paths) > 1:
        text += f" and {len(group.file_paths) - 1} more like it"
    return text
