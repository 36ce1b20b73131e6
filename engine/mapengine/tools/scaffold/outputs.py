"""Derives the Suite and ResultSet outputs of a draft mapping from the selected record groups."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from .field_inference import Role, guess_field
from .formatting import format_field_expression, format_flow_yaml
from .record_group import KeyPath, RecordGroup
from .sources import GroupSelection


class FieldRule(NamedTuple):
    """The YAML of an output field's rule. `todo` tells the user what to fill in, if no input field suits it."""

    key: str
    text: str
    todo: str = ""


class RunGrouping(StrEnum):
    """How the result records are divided into ResultSets."""

    BY_MODEL = "by_model"
    BY_FILE = "by_file"
    SINGLE_RUN = "single_run"


@dataclass(frozen=True)
class SuiteOutline:
    source: str
    is_numbered: bool
    # The path of the id, if several records have the same one.
    repeated_id_path: KeyPath | None
    rules: list[FieldRule]


@dataclass(frozen=True)
class ResultSetOutline:
    run_grouping: RunGrouping
    model_path: KeyPath | None
    is_numbered: bool
    # The path of the id, if several records have the same one.
    repeated_id_path: KeyPath | None
    id_rule: FieldRule
    output_rule: FieldRule | None


def outline_result_set(selection: GroupSelection) -> ResultSetOutline | None:
    """Return the outline of the ResultSet output, or None if there are no results."""
    results = selection.results
    if results is None:
        return None
    model_path = guess_field(results, Role.MODEL)
    run_grouping = _choose_run_grouping(results, model_path)
    # Positions can serve as ids only if no task has to be matched.
    can_number = run_grouping is RunGrouping.BY_FILE and selection.tasks is None
    is_numbered = can_number and not guess_field(results, Role.ID)
    if is_numbered:
        id_rule = _build_position_rule("test_case_id")
    else:
        id_rule = _build_rule("test_case_id", results, "result", Role.ID)
    output_rule = None
    if guess_field(results, Role.ACTUAL_OUTPUT):
        output_rule = _build_rule("actual_output", results, "result", Role.ACTUAL_OUTPUT)
    return ResultSetOutline(run_grouping, model_path, is_numbered, _find_repeated_id(results), id_rule, output_rule)


def _choose_run_grouping(results: RecordGroup, model_path: KeyPath | None) -> RunGrouping:
    """Return the grouping that gives the most runs. With one record per file, the files together are one run."""
    has_multi_record_files = len(results.records) > len(results.file_paths)
    file_run_count = len(results.file_paths) if has_multi_record_files else 1
    models = set(results.get_values(model_path)) if model_path else set()
    if len(models) > file_run_count and models.isdisjoint([None, ""]):
        return RunGrouping.BY_MODEL
    return RunGrouping.BY_FILE if has_multi_record_files else RunGrouping.SINGLE_RUN


def outline_suite(selection: GroupSelection, result_set: ResultSetOutline | None) -> SuiteOutline | None:
    """Return the outline of the Suite output, from the tasks or else from results that include their input."""
    if selection.tasks:
        source = "tasks"
        group = selection.tasks
    elif selection.results and result_set and _can_provide_tasks(selection.results, result_set):
        source = "results"
        group = selection.results
    else:
        return None
    is_numbered = not guess_field(group, Role.ID)
    id_rule = _build_position_rule("id") if is_numbered else _build_rule("id", group, "task", Role.ID)
    rules = [id_rule, _build_rule("input", group, "task", Role.INPUT)]
    expected_path = guess_field(group, Role.EXPECTED_OUTPUT)
    # In results, a field named `answer` is the model's answer.
    is_actual_output = group is selection.results and expected_path == guess_field(group, Role.ACTUAL_OUTPUT)
    if expected_path and not is_actual_output:
        rules.append(_build_rule("expected_output", group, "task", Role.EXPECTED_OUTPUT))
    return SuiteOutline(source, is_numbered, _find_repeated_id(group), rules)


def _can_provide_tasks(results: RecordGroup, result_set: ResultSetOutline) -> bool:
    """Return True if each result has an input, and an id or a position in the only file."""
    if not guess_field(results, Role.INPUT):
        return False
    if result_set.is_numbered:
        return len(results.file_paths) == 1
    return guess_field(results, Role.ID) is not None


def _find_repeated_id(group: RecordGroup) -> KeyPath | None:
    id_path = guess_field(group, Role.ID)
    return id_path if id_path and group.count_max_repeats(id_path) > 1 else None


def _build_position_rule(key: str) -> FieldRule:
    return FieldRule(key, "str(position)  # GUESS: no field looks like an id")


def _build_rule(key: str, group: RecordGroup, record_variable: str, role: Role) -> FieldRule:
    """Return the rule that copies the field with `role` as a string, or an `unset` rule if there is no such field."""
    key_path = guess_field(group, role)
    if key_path is None:
        todo = f"FILL IN the {role} as `{record_variable}.FIELD`"
        if role is Role.ID and len(group.records) == len(group.file_paths):
            todo += f", or from `file({record_variable}).path`"
        todo += f". The fields are {', '.join(group.records[0])}."
        return FieldRule(key, format_flow_yaml({"unset": todo}), todo)
    values = group.get_values(key_path)
    expression = format_field_expression(key_path, record_variable)
    rule = {"maybe": expression} if None in values else {"from": expression}
    if any(value is not None and not isinstance(value, str) for value in values):
        rule["transform"] = "str"
    text = format_flow_yaml(expression if rule.keys() == {"from"} else rule)
    return FieldRule(key, f"{text}  # GUESS")
