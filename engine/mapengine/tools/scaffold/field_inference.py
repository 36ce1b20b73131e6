"""Guesses from conventional field names which field holds the id, the input, the answer or the model."""

import re
from collections.abc import Iterator
from enum import StrEnum

from .record_group import KeyPath, Record, RecordGroup

_MAX_INSPECTED_RECORDS = 200
_MAX_PATH_DEPTH = 3


class Role(StrEnum):
    ID = "id"
    INPUT = "input"
    EXPECTED_OUTPUT = "expected output"
    ACTUAL_OUTPUT = "actual output"
    MODEL = "model"


# The names of each role are in descending order of likelihood.
_NAMES_BY_ROLE = frozendict(
    {
        Role.ID: (
            "task_id test_case_id case_id instance_id question_id example_id sample_id doc_id task_name id "
            "uid uuid qid idx"
        ),
        Role.INPUT: "input user_input question query prompt instruction problem_statement problem task goal text",
        Role.EXPECTED_OUTPUT: (
            "expected_output expected expected_answer gold_answer gold ground_truth reference target answer"
        ),
        Role.ACTUAL_OUTPUT: (
            "actual_output model_answer model_output output response prediction completion reply answer"
        ),
        Role.MODEL: "model model_name model_id",
    }
)
_TYPES_BY_ROLE: frozendict[Role, tuple[type, ...]] = frozendict(
    {
        Role.ID: (str, int),
        Role.INPUT: (str,),
        Role.EXPECTED_OUTPUT: (str, int, float),
        Role.ACTUAL_OUTPUT: (str, int, float),
        Role.MODEL: (str,),
    }
)
_REQUIRED_ROLES = (Role.ID, Role.INPUT)
_MODEL_OUTPUT_NAME = re.compile(
    r"^(?!expected|gold|reference|target).*(output|resps|response|prediction|reply|model_(answer|patch))"
)


def guess_field(group: RecordGroup, role: Role) -> KeyPath | None:
    """Return the least nested path whose name and values suit `role`, or None if there is none."""
    records = group.records[:_MAX_INSPECTED_RECORDS]
    paths = list(dict.fromkeys(path for record in records for path in _iterate_paths(record)))
    candidates = [path for name in _NAMES_BY_ROLE[role].split() for path in paths if to_snake_case(path[-1]) == name]
    if role is Role.ID:
        candidates += [path for path in paths if _is_unconventional_id(group, path)]
    for path in sorted(candidates, key=len):
        if _has_suitable_values(group, path, role):
            return path
    return None


def _is_unconventional_id(group: RecordGroup, path: KeyPath) -> bool:
    """Return True if `path` is named like an id, and no value occurs more often than there are files."""
    has_id_name = to_snake_case(path[-1]).endswith("_id") or path == ("key",)
    return has_id_name and group.count_max_repeats(path) <= len(group.file_paths)


def _has_suitable_values(group: RecordGroup, path: KeyPath, role: Role) -> bool:
    values = [value for value in group.get_values(path) if value not in (None, "")]
    if not values:
        return False
    if role in _REQUIRED_ROLES and len(values) < len(group.records):
        return False
    return all(type(value) in _TYPES_BY_ROLE[role] for value in values)


def _iterate_paths(record: Record, max_depth: int = _MAX_PATH_DEPTH) -> Iterator[KeyPath]:
    for key, value in record.items():
        yield (key,)
        if isinstance(value, dict) and max_depth > 1:
            yield from ((key, *subpath) for subpath in _iterate_paths(value, max_depth - 1))


def collect_ids(group: RecordGroup) -> set[str]:
    """Return the records' ids or, if no field looks like an id, their positions from 1."""
    id_path = guess_field(group, Role.ID)
    if id_path is None:
        return {str(position) for position in range(1, len(group.records) + 1)}
    return set(map(str, group.get_values(id_path)))


def has_model_output(group: RecordGroup) -> bool:
    """Return True if a top-level field looks like a model's response."""
    for record in group.records[:_MAX_INSPECTED_RECORDS]:
        for key, value in record.items():
            has_output_type = isinstance(value, str | list) or key == "output"
            if has_output_type and _MODEL_OUTPUT_NAME.search(to_snake_case(key)):
                return True
    return False


def to_snake_case(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]", "_", key).lower()
