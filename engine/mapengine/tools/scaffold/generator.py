"""Renders a draft mapping. Each guess is marked, and an ambiguous verdict is left for the user to fill in."""

import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...diagnostics import Problem
from ...functions.literal_parsing import parse_literal
from ...redaction import redact
from ...targets import evalport
from .field_inference import Role, guess_field
from .formatting import escape_unprintable, format_field_expression, format_file_names, format_flow_yaml
from .outputs import RunGrouping, outline_result_set, outline_suite
from .samples import read_record_groups
from .sources import GroupSelection, define_source, select_groups
from .verdicts import ScalarField, describe_ambiguity, find_passed_id_lists, find_verdict_candidates

_MAX_LISTED_CANDIDATES = 8
_MAX_LISTED_VALUES = 8
_MAX_LISTED_GROUPS = 5
_MAX_LISTED_CANDIDATES_PER_OTHER_GROUP = 3
_MAX_LISTED_UNUSED_GROUPS = 10


class Scaffold(NamedTuple):
    text: str
    # What the user must fill in before the mapping runs, as lines for the terminal.
    todo_lines: list[str]
    read_errors: list[Problem]


class _VerdictGuess(NamedTuple):
    """Either a rule, or the reason that there is none with lines that describe the candidates."""

    rule: dict[str, Any] | None = None
    ambiguity: str = ""
    candidate_lines: tuple[str, ...] = ()


def generate_scaffold(paths: list[str], mapping_directory: str, encoding: str = "") -> Scaffold:
    """Return a draft mapping for the files under `paths`, with `sample` relative to `mapping_directory`.

    Raises DataError if no file contains records.
    """
    groups, read_errors = read_record_groups(paths, encoding)
    selection = select_groups(groups)
    groups_by_source = {"tasks": selection.tasks, "results": selection.results}
    result_set = outline_result_set(selection)
    suite = outline_suite(selection, result_set)
    verdict = _guess_verdict(selection, has_read_errors=bool(read_errors))
    text = _render_template(
        name=_derive_suite_name(paths[0]),
        sample=[os.path.relpath(path, mapping_directory).replace(os.sep, "/") for path in paths],
        sources=[define_source(name, group, groups) for name, group in groups_by_source.items() if group],
        unused_groups=selection.unused[:_MAX_LISTED_UNUSED_GROUPS],
        has_expected_output=bool(selection.tasks and guess_field(selection.tasks, Role.EXPECTED_OUTPUT)),
        suite=suite,
        result_set=result_set,
        verdict=verdict,
    )

    rules = list(suite.rules) if suite else []
    if result_set:
        rules.append(result_set.id_rule)
    todo_lines = [f"{rule.key}: {rule.todo}" for rule in rules if rule.todo]
    if verdict.ambiguity:
        todo_lines.append(f"verdict: FILL IN. {verdict.ambiguity}")
        todo_lines += (f"  {line}" for line in verdict.candidate_lines)
    return Scaffold(text, list(map(escape_unprintable, todo_lines)), read_errors)


def _derive_suite_name(path: str) -> str:
    stem = os.path.basename(os.path.abspath(path)).partition(".")[0]
    return re.sub(r"[^\w-]+", "-", stem) or "suite"


def _render_template(**context: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(os.path.dirname(evalport.__file__)),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        yaml=format_flow_yaml,
        expression=format_field_expression,
        printable=escape_unprintable,
        file_names=format_file_names,
    )
    return environment.get_template("draft.yaml.jinja").render(context, RunGrouping=RunGrouping)


def _guess_verdict(selection: GroupSelection, has_read_errors: bool) -> _VerdictGuess:
    if selection.results is None:
        return _VerdictGuess()
    candidates = find_verdict_candidates(selection.results)
    are_tasks_graded = selection.tasks in selection.result_candidates
    has_unread_files = bool(selection.unused) or has_read_errors or are_tasks_graded
    ambiguity = describe_ambiguity(selection.results, candidates, has_unread_files)
    if not ambiguity:
        return _VerdictGuess(candidates[0].build_rule("result"))
    return _VerdictGuess(None, ambiguity, (*_describe_candidates(candidates), *_describe_other_evidence(selection)))


def _describe_candidates(candidates: list[ScalarField]) -> Iterator[str]:
    if not candidates:
        yield "No field holds a verdict or a score."
        return
    yield "Candidate fields, each with its values and a rule to copy:"
    for candidate in candidates[:_MAX_LISTED_CANDIDATES]:
        yield f"  {candidate.path}: {_summarize_values(candidate)}"
        yield f"    verdict: {format_flow_yaml(candidate.build_rule('result'))}"
    if len(candidates) > _MAX_LISTED_CANDIDATES:
        yield f"  And {len(candidates) - _MAX_LISTED_CANDIDATES} less likely."


def _describe_other_evidence(selection: GroupSelection) -> Iterator[str]:
    """Yield lines about lists of passed ids, and about verdict candidates in files that `results` does not read."""
    for group in selection.result_candidates[:_MAX_LISTED_GROUPS]:
        for key, id_count in find_passed_id_lists(group).items():
            yield f"In {format_file_names(group)}, `{key}` lists ids ({id_count}). Those may be the ones that passed."
        if group is selection.results:
            continue
        candidates = find_verdict_candidates(group)[:_MAX_LISTED_CANDIDATES_PER_OTHER_GROUP]
        if candidates:
            yield f"In {format_file_names(group)}, which `results` does not read:"
            yield from (f"  {candidate.path}: {_summarize_values(candidate)}" for candidate in candidates)


def _summarize_values(field: ScalarField) -> str:
    """Return each value of `field` with its count or, for many numbers, their range."""
    if len(field.value_counts) > _MAX_LISTED_VALUES and field.is_numeric:
        numbers = list(map(parse_literal, field.scored_values))
        return f"from {min(numbers):g} to {max(numbers):g}"
    parts = []
    for value, count in field.value_counts:
        redacted_value = redact({field.name: value})[field.name]
        parts.append(f"{format_flow_yaml(redacted_value)} ({count})")
    return ", ".join(parts)
