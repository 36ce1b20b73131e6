"""Writes a larger copy of a bundled mapping's sample, in which one test case is repeated."""

import csv
import json
import re
from functools import partial
from pathlib import Path

lazy import pyarrow
lazy from pyarrow import parquet

import mapengine

ID_KEY = re.compile(r"(?i)(id|index|idx)$")
# In these formats a test case has no id, and is identified by its text or its position.
MAPPINGS_WITHOUT_IDS = ("alpaca-eval", "deepeval", "lighteval", "promptfoo", "ragas")
EDITABLE_SUFFIXES = (".json", ".jsonl", ".csv", ".parquet")
# The ids and positions of copies start here, above those in any sample.
FIRST_COPY_ID = 100_000
FIRST_COPY_POSITION = 1000


class IdRepeater:
    """Repeats each element, member, line, file and directory that mentions the first test case id and no other."""

    def __init__(self, case_ids, copy_count):
        self._case_ids = set(case_ids)
        self._repeated_id = case_ids[0]
        self._copy_count = copy_count

    def is_repeated(self, value, key="id"):
        return self._find_ids(value, key) == {self._repeated_id}

    def is_repeated_path(self, relative_path):
        return self.is_repeated(list(relative_path.parts))

    def make_copy(self, value, copy_index, key="id"):
        """Return `value` with the repeated id replaced by that of copy `copy_index`. Copy 0 keeps the id."""
        if isinstance(value, dict):
            return {
                self.make_copy(name, copy_index, ""): self.make_copy(member, copy_index, name)
                for name, member in value.items()
            }
        if isinstance(value, list):
            return [self.make_copy(element, copy_index, key.removesuffix("s")) for element in value]
        if copy_index == 0 or not self.is_repeated(value, key):
            return value
        new_id = re.sub(r"\d*$", str(FIRST_COPY_ID + copy_index), self._repeated_id, count=1)
        return int(new_id) if isinstance(value, int) else value.replace(self._repeated_id, new_id)

    def expand_value(self, value, key="id"):
        """Return `value` with the copies of each repeated element and member."""
        if isinstance(value, list):
            return [copy for element in value for copy in self._expand_element(element, key.removesuffix("s"))]
        if not isinstance(value, dict):
            return value
        members = {name: self.expand_value(member, name) for name, member in value.items()}
        for name in filter(self.is_repeated, value):
            for copy_index in range(self._copy_count):
                members[self.make_copy(name, copy_index)] = self.make_copy(value[name], copy_index)
        return members

    def _expand_element(self, element, key):
        if self.is_repeated(element, key):
            return [self.make_copy(element, copy_index, key) for copy_index in range(self._copy_count)]
        return [self.expand_value(element, key)]

    def _find_ids(self, value, key):
        """Return the test case ids that `value` mentions. A number counts only if `key` is the name of an id."""
        case_ids = set()
        if isinstance(value, dict):
            for name, member in value.items():
                case_ids |= self._find_ids(name, "") | self._find_ids(member, name)
        elif isinstance(value, list):
            for element in value:
                case_ids |= self._find_ids(element, key.removesuffix("s"))
        elif str(value).isdigit():
            if ID_KEY.search(key):
                case_ids = {str(value)} & self._case_ids
        elif isinstance(value, str):
            case_ids = {case_id for case_id in self._case_ids if not case_id.isdigit() and case_id in value}
        return case_ids


class TextRepeater:
    """Repeats the first element of a file's largest array of objects, with a number appended to its texts."""

    def __init__(self, copy_count):
        self._copy_count = copy_count

    def is_repeated_path(self, relative_path):
        return False

    def make_copy(self, value, copy_index, key=""):
        if isinstance(value, dict):
            return {name: self.make_copy(member, copy_index, name) for name, member in value.items()}
        if isinstance(value, list):
            return [self.make_copy(element, copy_index) for element in value]
        if type(value) is int and key in ("testIdx", "order"):
            return FIRST_COPY_POSITION + copy_index
        if isinstance(value, str) and (key in ("id", "name") or " " in value):
            return f"{value} {copy_index}"
        return value

    def expand_value(self, value):
        arrays = list(iterate_object_arrays(value))
        if arrays:
            largest = max(arrays, key=lambda array: len(json.dumps(array, default=str)))
            largest += [self.make_copy(largest[0], copy_index) for copy_index in range(self._copy_count)]
        return value


def iterate_object_arrays(value):
    """Yield each array in `value` whose first element is an object."""
    if isinstance(value, dict):
        for member in value.values():
            yield from iterate_object_arrays(member)
    elif isinstance(value, list):
        if value and isinstance(value[0], dict):
            yield value
        for element in value:
            yield from iterate_object_arrays(element)


def read_editable_content(path):
    """Return the content of `path`, or None if it is unreadable or in a format that is copied unchanged."""
    if path.suffix not in EDITABLE_SUFFIXES:
        return None
    try:
        return mapengine.read(path)
    except mapengine.DataError:
        return None


def copy_file(source_path, target_path, convert_content):
    target_path.parent.mkdir(parents=True, exist_ok=True)
    content = read_editable_content(source_path)
    if content is None:
        source_path.copy(target_path)
    elif source_path.suffix == ".parquet":
        parquet.write_table(pyarrow.Table.from_pylist(convert_content(content)), target_path)
    elif source_path.suffix == ".csv":
        with target_path.open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream).writerows([content[0], *(row.values() for row in convert_content(content))])
    else:
        has_record_lines = isinstance(content, list) and source_path.read_bytes().startswith(b"{")
        is_json_lines = source_path.suffix == ".jsonl" or has_record_lines
        lines = convert_content(content) if is_json_lines else [convert_content(content)]
        target_path.write_text("".join(json.dumps(line) + "\n" for line in lines))


def list_case_ids(mapping_name):
    """Return the test case ids of the Results in a mapping's sample."""
    # All exporters share one sample, whose ids are in the rows of `to-table`.
    mapping = mapengine.load("to-table" if mapping_name.startswith("to-") else mapping_name)
    documents = mapping.apply(mapping.sample).documents.values()
    rows = [row for document in documents for rows in document.values() if isinstance(rows, list) for row in rows]
    return list(dict.fromkeys(row["test_case_id"] for row in rows if "test_case_id" in row))


def write_grown_sample(mapping_name, output_directory, copy_count):
    if mapping_name in MAPPINGS_WITHOUT_IDS:
        repeater = TextRepeater(copy_count)
    else:
        repeater = IdRepeater(list_case_ids(mapping_name), copy_count)
    (sample_directory,) = map(Path, mapengine.load(mapping_name).sample)
    for source_path in filter(Path.is_file, sample_directory.rglob("*")):
        relative_path = source_path.relative_to(sample_directory)
        if not repeater.is_repeated_path(relative_path):
            copy_file(source_path, output_directory / relative_path, repeater.expand_value)
            continue
        for copy_index in range(copy_count):
            target_path = output_directory.joinpath(*repeater.make_copy(list(relative_path.parts), copy_index))
            copy_file(source_path, target_path, partial(repeater.make_copy, copy_index=copy_index))
