"""Writes changed records back in the format of their file."""

import csv
import gzip
import io
import json
import pickle

from mapengine.readers.formats.registry import get_file_format

WRITABLE_FORMATS = ("json", "jsonl", "yaml", "pickle", "csv", "toml")


def format_toml_value(value):
    if isinstance(value, dict):
        members = [f"{json.dumps(key)} = {format_toml_value(member)}" for key, member in value.items()]
        return "{" + ", ".join(members) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(format_toml_value, value))}]"
    return json.dumps(value, ensure_ascii=False)


def format_csv(rows):
    output = io.StringIO()
    writer = csv.DictWriter(output, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    writer.writerows(rows)
    return output.getvalue()


def encode_content(content, file_format, as_lines):
    match file_format:
        case "pickle":
            return pickle.dumps(content)
        case "csv":
            text = format_csv(content)
        case "toml":
            text = "".join(f"{json.dumps(key)} = {format_toml_value(value)}\n" for key, value in content.items())
        case "yaml":
            # YAML does not combine escaped surrogate pairs.
            text = json.dumps(content, indent=1, ensure_ascii=False)
        case _ if as_lines:
            text = "\n".join(map(json.dumps, content))
        case _:
            text = json.dumps(content, indent=1)
    return text.encode()


def write_content(path, content, as_lines=False):
    encoded = encode_content(content, get_file_format(str(path)), as_lines)
    path.write_bytes(gzip.compress(encoded) if path.suffix == ".gz" else encoded)


def is_json_lines(path):
    """Return True if `path` is JSON Lines, which some tools write to a `.json` file."""
    file_format = get_file_format(str(path))
    if file_format != "json":
        return file_format == "jsonl"
    try:
        return not json.loads(path.read_bytes())
    except ValueError:
        return True


def rename_member(new_key, parent, key):
    """Rename `key` in `parent`, and keep its position."""
    members = [(new_key if name == key else name, value) for name, value in parent.items()]
    parent.clear()
    parent.update(members)
