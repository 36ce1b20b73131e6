"""Finds the edits to a document that its rebuilt records do not reflect.

The records are converted again, and the result is compared with the document. A field is derivable if the rebuilt
records alone determine its value. An edit to any other field cannot be detected.
"""

import re
from collections.abc import Iterator
from typing import Any

from ...analysis.abstract_values import PARAMS_SOURCE
from ...analysis.invertibility import find_inverse_plans
from ...compiler.program import Program
from ...diagnostics import Problem, preview_value
from ...ir.rules import Rule
from ...runtime.codes import Code
from ...runtime.paths import has_prefix
from ...runtime.validation import Document
from ...runtime.values import NO_VALUE, find_differences
from .documents import ReverseTask
from .reconversion import reconvert_header, reconvert_items
from .records import RebuiltRecord

_PREVIEW_WIDTH = 60


def find_item_edits(task: ReverseTask, records: list[RebuiltRecord]) -> Iterator[Problem]:
    """Yield a warning for each derivable field in which an item differs from what its rebuilt record gives."""
    complete_records = [record for record in records if record.is_complete]
    if not complete_records:
        return
    underivable_labels = _find_underivable_item_labels(task.program, complete_records[0].block)
    ignored_labels = [*underivable_labels, *task.target.generated_fields]
    for record, expected_item in zip(complete_records, reconvert_items(task, complete_records), strict=True):
        if expected_item is None:
            message = "The rebuilt record cannot be converted again, so its item was not checked for edits."
            yield Problem(message, location=task.format_item_location(record.item), code=Code.RECONVERSION_FAILED)
        elif expected_item != record.item:
            location = task.format_item_location(record.item)
            yield from _find_edits(record.item, expected_item, f"{task.list_key}[].", ignored_labels, location)


def find_header_edits(task: ReverseTask, records: list[RebuiltRecord]) -> list[Problem] | None:
    """Return a warning for each edit to a derivable header field, or None if `records` do not give a header."""
    if not records or any(record.plan.source.is_beside or not record.is_complete for record in records):
        return None
    # A header seldom depends on more than the first record, and that record alone is much faster to convert.
    if len(records) > 1 and find_header_edits(task, records[:1]) == []:
        return []
    expected_header = reconvert_header(task, records)
    if expected_header is None:
        return None
    ignored_labels = [*_find_underivable_document_labels(task, records[0].block), *task.target.generated_fields]
    actual_fields = _remove_lists(task, task.document)
    expected_fields = _remove_lists(task, expected_header)
    return list(_find_edits(actual_fields, expected_fields, "", ignored_labels, task.document_name))


def list_unchecked_fields(task: ReverseTask, records: list[RebuiltRecord], is_header_checked: bool) -> list[str]:
    """Return the fields in which an edit is neither reversed nor detected. Header fields start with the title."""
    header_labels = [keys[0] for keys in task.output.fields if keys[0] not in task.output.streamed_lists]
    if is_header_checked:
        underivable_labels = _find_underivable_document_labels(task, records[0].block)
        header_labels = [label for label in underivable_labels if re.split(r"[.\[]", label)[0] in header_labels]
    unchecked_fields = [f"{task.target.title}.{label}" for label in header_labels]
    if records:
        item_labels = _find_underivable_item_labels(task.program, records[0].block)
        unchecked_fields.extend(label for label in item_labels if "[]." in label)
    return unchecked_fields


def _remove_lists(task: ReverseTask, document: Document) -> Document:
    return {key: value for key, value in document.items() if key not in task.output.streamed_lists}


def _find_edits(
    actual: Any, expected: Any, label_prefix: str, ignored_labels: list[str], location: str
) -> Iterator[Problem]:
    for path, actual_value, expected_value in find_differences(actual, expected):
        if any(_do_labels_overlap(label_prefix + path, label) for label in ignored_labels):
            continue
        message = f"An edit to `{path}` cannot be reversed."
        values = (
            f"{_preview_field(actual_value, path)}, but the rebuilt source gives {_preview_field(expected_value, path)}"
        )
        yield Problem(message, location=location, value=values, code=Code.IRREVERSIBLE_EDIT)


def _do_labels_overlap(label: str, other_label: str) -> bool:
    """Return True if the labels name the same field, or if one field is inside the other."""
    shorter, longer = sorted((label, other_label), key=len)
    return longer == shorter or longer.startswith((f"{shorter}.", f"{shorter}["))


def _preview_field(value: Any, path: str) -> str:
    return "no value" if value is NO_VALUE else preview_value(value, path, _PREVIEW_WIDTH)


def _find_underivable_item_labels(program: Program, block: Rule) -> list[str]:
    return _find_underivable_labels(program, block, _find_rebuilt_sources(program, block) | {PARAMS_SOURCE})


def _find_underivable_document_labels(task: ReverseTask, block: Rule) -> list[str]:
    """Parameters count as unknown here, since those of a header, such as its time, are seldom passed to `reverse`."""
    return _find_underivable_labels(task.program, task.output.rule, _find_rebuilt_sources(task.program, block))


def _find_rebuilt_sources(program: Program, block: Rule) -> set[str]:
    return {plan.source.name for plan in find_inverse_plans(program.spec, program.dataflow, block)}


def _find_underivable_labels(program: Program, root_rule: Rule, available_sources: set[str]) -> list[str]:
    leaf_rules = [rule for rule in root_rule.walk() if not rule.children]
    return [rule.label for rule in leaf_rules if not _is_derivable(program, rule, available_sources)]


def _is_derivable(program: Program, rule: Rule, available_sources: set[str]) -> bool:
    """Return True if `rule` depends only on `available_sources`, and takes its value from no ignored field."""
    value_origins = program.dataflow.value_origins.get(rule, frozenset())
    for source_name, path in value_origins:
        source = program.spec.sources.get(source_name)
        if source and any(has_prefix(path, ignored_path) for ignored_path in source.ignore):
            return False
    origins = value_origins | program.dataflow.condition_origins[rule]
    return all(origin.source in available_sources for origin in origins)
