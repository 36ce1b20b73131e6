"""Reads sample files, locates the records in each, and groups the files whose records have similar keys."""

import os
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...diagnostics import DataError, Problem
from ...readers.directories import DirectoryCache
from ...readers.discovery import make_absolute
from ...readers.errors import DecodeError
from ...readers.formats.registry import get_file_format, read_file_content
from ...runtime.codes import Code
from ...runtime.paths import quote_key
from .field_inference import Role, guess_field
from .record_group import Record, RecordGroup
from .verdicts import has_named_verdict

_MAX_FILES = 500
_MAX_INSPECTED_RECORDS = 50
# The Jaccard index of their first records' keys above which two files are in one group.
_MIN_KEY_SIMILARITY = 0.6


def read_record_groups(paths: list[str], encoding: str) -> tuple[list[RecordGroup], list[Problem]]:
    """Return the groups of files under `paths`, largest first, and a problem for each unreadable file.

    Raises DataError if no file contains records.
    """
    groups: list[RecordGroup] = []
    problems = []
    for path in islice(_iterate_files(paths), _MAX_FILES):
        try:
            file_group = _locate_records(read_file_content(path, encoding))
        except DecodeError as error:
            problems.append(error.to_problem())
            continue
        if file_group.records:
            _add_file(groups, path, file_group)
    if not groups:
        hint = "Records are read from JSON, JSON Lines, YAML, TOML, CSV, XLSX, Parquet, pickle and ZIP files."
        no_records = Problem(
            "No input file contains records.", location=", ".join(paths), hint=hint, code=Code.NOTHING_TO_CONVERT
        )
        raise DataError(problems or [no_records])
    return sorted(groups, key=lambda group: len(group.records), reverse=True), problems


def _add_file(groups: list[RecordGroup], path: str, file_group: RecordGroup) -> None:
    """Add the records of the file at `path` to the first similar group, or to a new group."""
    group = next((group for group in groups if _are_similar(file_group, group)), None)
    if group is None:
        group = RecordGroup([], file_group.records_expression, format="zip" if _is_unmarked_zip(path) else "")
        groups.append(group)
    group.file_paths.append(path)
    group.records += file_group.records


def _are_similar(first: RecordGroup, second: RecordGroup) -> bool:
    if first.records_expression != second.records_expression:
        return False
    first_keys = first.records[0].keys()
    second_keys = second.records[0].keys()
    return len(first_keys & second_keys) > _MIN_KEY_SIMILARITY * len(first_keys | second_keys)


def _iterate_files(paths: list[str]) -> Iterator[str]:
    """Yield the files among `paths`, and the data files under its directories. Linked subdirectories are skipped."""
    for path in map(make_absolute, paths):
        if not os.path.isdir(path):
            yield path
            continue
        listing = DirectoryCache({}).list_directory(path)
        for name in sorted(listing.files):
            file_path = f"{path}/{name}"
            if get_file_format(file_path) not in ("", "text") or _is_unmarked_zip(file_path):
                yield file_path
        yield from _iterate_files(
            [f"{path}/{name}" for name in sorted(listing.subdirectories) if name not in listing.links]
        )


def _is_unmarked_zip(path: str) -> bool:
    """Return True for a ZIP archive whose extension is not that of a known format."""
    return not get_file_format(path) and os.path.isfile(path) and zipfile.is_zipfile(path)


def _locate_records(content: Any) -> RecordGroup:
    """Return the records of a file: its elements, the file itself, or the most likely collection nested in it."""
    if not isinstance(content, dict):
        return RecordGroup(_select_objects(content))
    whole_file = RecordGroup(_select_objects([content]))
    if _is_single_record(whole_file):
        return whole_file
    candidates = [group for group in _iterate_nested_groups(content) if _has_known_field(group)]
    if content and all(map(_is_graded_object, content.values())):
        candidates.append(RecordGroup([{"key": key, "value": value} for key, value in content.items()], "entries(@)"))
    return max(candidates, key=lambda group: (_is_graded(group), len(group.records)), default=whole_file)


def _is_single_record(whole_file: RecordGroup) -> bool:
    """Return True if the file's top-level object has an input or an id of its own, and is not a run."""
    input_path = guess_field(whole_file, Role.INPUT)
    id_path = guess_field(whole_file, Role.ID)
    if not any(path and len(path) == 1 for path in (input_path, id_path)):
        return False
    if input_path:
        return True
    # The id is a run's if the object contains graded records with their own ids.
    nested_groups = _iterate_nested_groups(whole_file.records[0])
    return not any(guess_field(group, Role.ID) and _is_graded(group) for group in nested_groups)


def _has_known_field(group: RecordGroup) -> bool:
    return bool(guess_field(group, Role.ID) or guess_field(group, Role.INPUT) or _is_graded(group))


def _is_graded(group: RecordGroup) -> bool:
    return has_named_verdict(RecordGroup(group.records[:_MAX_INSPECTED_RECORDS]))


def _is_graded_object(value: Any) -> bool:
    return isinstance(value, dict) and _is_graded(RecordGroup([value]))


def _iterate_nested_groups(content: Record, prefix: str = "") -> Iterator[RecordGroup]:
    """Yield each list of objects in the top two levels of `content`, and each top-level dict of objects with ids."""
    for key, value in content.items():
        if isinstance(value, dict) and not prefix:
            yield from _iterate_nested_groups(value, f"{quote_key(key)}.")
            keyed_group = RecordGroup(_select_objects(list(value.values())), f"values({quote_key(key)})")
            if guess_field(keyed_group, Role.ID):
                yield keyed_group
            continue
        records = _select_objects(value)
        if records and len(records) == len(value):
            yield RecordGroup(records, prefix + quote_key(key))


def _select_objects(value: Any) -> list[Record]:
    """Return the non-empty objects in `value` if it is a list."""
    if not isinstance(value, list):
        return []
    return [element for element in value if isinstance(element, dict) and element]
