"""Chooses the record groups that hold the tasks and the results, and derives a source definition for each."""

import os
import re
from typing import NamedTuple

from .field_inference import Role, collect_ids, guess_field, has_model_output
from .record_group import RecordGroup
from .verdicts import Likelihood, find_passed_id_lists, find_verdict_candidates, get_best_likelihood

_MAX_REQUIRED_KEYS = 3


class GroupSelection(NamedTuple):
    """At least one of `tasks` and `results` is not None."""

    tasks: RecordGroup | None
    results: RecordGroup | None
    # All groups that look like results, including `results`.
    result_candidates: list[RecordGroup]
    unused: list[RecordGroup]


class SourceDefinition(NamedTuple):
    name: str
    group: RecordGroup
    patterns: list[str]
    required_keys: list[str]


def select_groups(groups: list[RecordGroup]) -> GroupSelection:
    """Return the most likely groups of tasks and of results. In a tie, the earlier of `groups` is chosen."""
    likelihoods = {group: _rate_as_results(group) for group in groups}
    result_candidates = [group for group in groups if likelihoods[group] > Likelihood.UNNAMED]
    results = max(result_candidates, key=lambda group: likelihoods[group], default=None)
    task_candidates = [group for group in groups if group is not results and _can_be_tasks(group, results)]
    tasks = min(task_candidates, key=lambda group: group in result_candidates, default=None)
    if tasks is None and results is None:
        tasks = groups[0]
    unused = [group for group in groups if group not in (tasks, results)]
    return GroupSelection(tasks, results, result_candidates, unused)


def _rate_as_results(group: RecordGroup) -> Likelihood:
    """Return the likelihood of the group's verdict. A model's output or a list of passed ids counts as a weak one."""
    has_output = has_model_output(group)
    if guess_field(group, Role.INPUT) and not has_output and not _has_task_verdict(group):
        return Likelihood.NONE
    likelihood = get_best_likelihood(group)
    if has_output or find_passed_id_lists(group):
        return max(likelihood, Likelihood.NAMED_CONSTANT)
    return likelihood


def _has_task_verdict(group: RecordGroup) -> bool:
    """Return True if records that look like tasks are graded. A `label` or constant points belong to the task."""
    candidates = (candidate for candidate in find_verdict_candidates(group) if candidate.name != "label")
    return any(candidate.likelihood >= Likelihood.NAMED or candidate.is_binary_verdict for candidate in candidates)


def _can_be_tasks(group: RecordGroup, results: RecordGroup | None) -> bool:
    """Return True if `group` has an input and, where `results` has ids, shares one of them."""
    if not guess_field(group, Role.INPUT):
        return False
    if results is None or not guess_field(results, Role.ID):
        return True
    return not collect_ids(group).isdisjoint(collect_ids(results))


def define_source(name: str, group: RecordGroup, all_groups: list[RecordGroup]) -> SourceDefinition:
    """Return a source that matches the files of `group`, and as few files of the other groups as possible."""
    other_groups = [other_group for other_group in all_groups if other_group is not group]
    return SourceDefinition(name, group, _choose_patterns(group, other_groups), _choose_keys(group, other_groups))


def _choose_patterns(group: RecordGroup, other_groups: list[RecordGroup]) -> list[str]:
    """Return the file name if the group has only one and no other group has it, and otherwise extension patterns.

    A file that matches by its exact name but lacks the source's keys would be an error.
    """
    # Braces would be read as a capture.
    names = list(dict.fromkeys(re.sub(r"[{}]", "*", os.path.basename(path)) for path in group.file_paths))
    other_names = {os.path.basename(path) for other_group in other_groups for path in other_group.file_paths}
    if len(names) == 1 and names[0] not in other_names:
        return names
    extensions = (os.path.splitext(name.removesuffix(".gz"))[1] for name in names)
    return list(dict.fromkeys(f"*{extension}" for extension in extensions))


def _choose_keys(group: RecordGroup, other_groups: list[RecordGroup]) -> list[str]:
    """Return keys that every record of `group` has, preferring those that the fewest other groups have."""
    guessed_paths = [guess_field(group, Role.INPUT), guess_field(group, Role.ID)]
    guessed_keys = [path[0] for path in guessed_paths if path]
    keys = dict.fromkeys([*guessed_keys, *group.records[0]])
    common_keys = [key for key in keys if all(key in record for record in group.records)]
    common_keys.sort(key=lambda key: sum(key in other_group.records[0] for other_group in other_groups))
    return common_keys[:_MAX_REQUIRED_KEYS]
