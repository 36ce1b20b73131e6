"""Building blocks for invented upstream changes.

A record edit is a function that changes one record in place. A directory change is a function that changes the files
under a root directory. Field paths are written `a/b/c`; arrays are traversed implicitly, and `*` is any key.
"""

import re
from datetime import UTC, datetime

import mapengine
from drift_corpus.sample_files import is_json_lines, rename_member, write_content


def find_members(value, path):
    """Return (parent object, key) for each occurrence of `path` in `value`."""
    key, _, remaining_path = path.partition("/")
    if isinstance(value, list):
        return [member for element in value for member in find_members(element, path)]
    if not isinstance(value, dict):
        return []
    if remaining_path:
        return find_members(list(value.values()) if key == "*" else value.get(key), remaining_path)
    return [(value, key)] if key in value else []


# Value conversions.


def keep_value(value):
    return value


def map_values(**replacements):
    return lambda value: replacements.get(value, value)


def multiply_by(factor):
    return lambda number: number * factor


def to_epoch_seconds(timestamp):
    return datetime.fromisoformat(timestamp).timestamp()


def to_iso_timestamp(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat()


# Record edits.


def convert_field(path, convert, new_key=""):
    """Convert each non-null value at `path`, and rename its key if `new_key` is given."""

    def edit_record(record):
        for parent, key in find_members(record, path):
            if parent[key] is not None:
                parent[key] = convert(parent[key])
            rename_member(new_key or key, parent, key)

    return edit_record


def rename_field(path, new_key):
    return convert_field(path, keep_value, new_key)


def set_field(path, value):
    def edit_record(record):
        for parent, key in find_members(record, path):
            parent[key] = value

    return edit_record


def add_field(key, value):
    return lambda record: record.update({key: value})


def remove_field(path):
    def edit_record(record):
        for parent, key in find_members(record, path):
            del parent[key]

    return edit_record


def move_field(path, new_path, convert=keep_value):
    """Move the value at `path` to `new_path`, which starts at the record."""
    *parent_keys, new_key = new_path.split("/")

    def edit_record(record):
        for parent, key in find_members(record, path):
            value = parent.pop(key)
            new_parent = record
            for parent_key in parent_keys:
                new_parent = new_parent.setdefault(parent_key, {})
            new_parent[new_key] = None if value is None else convert(value)

    return edit_record


def merge_fields(keys, new_key, merge):
    def edit_record(record):
        if all(key in record for key in keys):
            record[new_key] = merge(*(record.pop(key) for key in keys))

    return edit_record


def split_field(key, split):
    """Replace `key` with the members that `split` returns for its value."""

    def edit_record(record):
        if key in record:
            record.update(split(record.pop(key)))

    return edit_record


def wrap_record(key):
    def edit_record(record):
        content = dict(record)
        record.clear()
        record.update({"schema": 3, key: content})

    return edit_record


def use_camel_case(record):
    for key in list(record):
        rename_member(re.sub(r"_(.)", lambda match: match[1].upper(), key), record, key)


def edit_if(predicate, *edits):
    def edit_record(record):
        if predicate(record):
            for edit in edits:
                edit(record)

    return edit_record


# Directory changes. With `step=2`, only every second file is changed.


def read_matching_files(root, pattern, step=1):
    """Yield (path, content) for the files that match `pattern`. Empty and truncated files are skipped."""
    for path in sorted(root.rglob(pattern))[::step]:
        try:
            yield path, mapengine.read(path)
        except mapengine.DataError:
            continue


def edit_records(pattern, *edits, step=1):
    def change_directory(root):
        for path, content in read_matching_files(root, pattern, step):
            is_array = isinstance(content, list)
            records = content if is_array else [content]
            for record in records:
                for edit in edits:
                    edit(record)
            write_content(path, content, as_lines=is_array and is_json_lines(path))

    return change_directory


def rewrite_files(pattern, convert=keep_value, old="", new="", step=1):
    """Convert each file's whole content, and replace `old` with `new` in its name."""

    def change_directory(root):
        for path, content in read_matching_files(root, pattern, step):
            path.unlink()
            new_path = path.with_name(path.name.replace(old, new))
            write_content(new_path, convert(content), as_lines=new_path.suffix == ".jsonl")

    return change_directory


def move_paths(pattern, regex, replacement, step=1):
    """Substitute `regex` in the name of each file or directory. `replacement` can add directories."""

    def change_directory(root):
        for path in sorted(root.rglob(pattern))[::step]:
            new_path = path.parent / re.sub(regex, replacement, path.name, count=1)
            # `new_path` can be inside `path`.
            temporary_path = path.rename(root / "temporary")
            new_path.parent.mkdir(parents=True, exist_ok=True)
            temporary_path.rename(new_path)

    return change_directory


def move_to_sibling_file(pattern, keys, name_template):
    def change_directory(root):
        for path, content in read_matching_files(root, pattern):
            moved_members = {key: content.pop(key) for key in keys if key in content}
            if moved_members:
                write_content(path, content)
                write_content(path.with_name(name_template.format(path.stem)), moved_members)

    return change_directory


def add_sibling_file(pattern, name, content):
    def change_directory(root):
        for path in sorted(root.rglob(pattern)):
            write_content(path.with_name(name), content)

    return change_directory
