"""Rebuilds source records from the items of a document, by inverting the rules that copied their fields."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ...analysis.copies import FieldCopy, KeyPath
from ...analysis.invertibility import InversePlan, find_inverse_plans
from ...common.json_codec import encode_json_unformatted
from ...diagnostics import DataError, Problem, preview_value
from ...executor.context import RuntimeContext
from ...executor.options import ExecutionOptions
from ...ir.lookup_table import LookupTable
from ...ir.rules import Rule
from ...readers.records import RecordLocation
from ...redaction import MASK
from ...runtime.codes import Code
from ...runtime.paths import format_path
from ...runtime.validation import Document
from ...runtime.values import NO_VALUE, are_equal, get_nested_value
from .documents import ReverseTask

_ENCODED_MASK = MASK.encode()
# Markdown that contains the asterisks of MASK: strong emphasis, and horizontal rules.
_MARKDOWN_ASTERISKS = re.compile(r"\*\*\*\w[^*\n]*\*\*\*|\*{4,}|\n\*\*\*\n")


class RebuiltRecord(NamedTuple):
    """A source record, with the item that it was rebuilt from and the rule `block` that makes such items."""

    block: Rule
    plan: InversePlan
    # The path of the record's file, relative to the source's root directory.
    path: str
    fields: dict[str, Any]
    item: Document
    # False if the item has no `rest`, which means that this mapping did not write it.
    is_complete: bool


class RecordRebuilder:
    """Rebuilds the records of one document. `warnings` collects what could not be restored."""

    def __init__(self, task: ReverseTask) -> None:
        self.warnings: list[Problem] = []
        self._task = task
        self._program = task.program
        self._context = RuntimeContext(task.program, ExecutionOptions([], task.params))

    def rebuild_records(self) -> list[RebuiltRecord]:
        """Return a record for each item and each reversible source. Raises DataError if a source's rule fails."""
        program = self._program
        plans = [
            (block, plan)
            for block in self._task.blocks
            for plan in find_inverse_plans(program.spec, program.dataflow, block)
        ]
        self._report_irreversible_sources([plan for _, plan in plans])
        records: list[RebuiltRecord] = []
        for block, plan in plans:
            if not plan.unsupported_reason:
                records.extend(self._apply_plan(block, plan))
        if errors := self._context.stats.problems:
            located_errors = [replace(error, location=self._task.document_name) for error in errors]
            raise DataError([*self.warnings, *located_errors])
        return records

    def _report_irreversible_sources(self, plans: list[InversePlan]) -> None:
        value_origins = self._program.dataflow.value_origins
        read_sources = {
            origin.source for rule in self._task.output.rule.walk() for origin in value_origins.get(rule, ())
        }
        reasons = dict.fromkeys(read_sources, "no rule keeps its `rest`")
        reasons.update((plan.source.name, plan.unsupported_reason) for plan in plans)
        for source_name in self._program.spec.sources:
            if reason := reasons.get(source_name):
                message = f"Source `{source_name}` cannot be rebuilt from a {self._task.target.title}: {reason}."
                self.warnings.append(Problem(message, location=self._task.document_name, code=Code.IRREVERSIBLE_SOURCE))

    def _apply_plan(self, block: Rule, plan: InversePlan) -> Iterator[RebuiltRecord]:
        document = self._task.document
        for item in document[self._task.list_key]:
            rest = get_nested_value(item, plan.rest.target)
            has_rest = isinstance(rest, dict)
            # A conditional `rest` is absent where there was no record, and any other in another program's item.
            if not has_rest and plan.rest.rule.when:
                continue
            location = self._task.format_item_location(item)
            fields = self._restore_fields(plan, item, rest if has_rest else {}, location)
            if _ENCODED_MASK in encode_json_unformatted(fields):
                self._report_redacted_values(fields, location)
            if not has_rest:
                self._report_missing_fields(plan, fields, location)
            path = self._context.render_layout(plan.source, fields, item, document)
            yield RebuiltRecord(block, plan, path, fields, item, has_rest)

    def _restore_fields(self, plan: InversePlan, item: Document, rest: dict[str, Any], location: str) -> dict[str, Any]:
        """Return `rest` with the copied fields of `item` put back, ahead of its other keys."""
        # A document that was written before a schema change holds its `rest` in the legacy schema.
        fields: dict[str, Any] = self._context.reader.migrate_record(rest, plan.source.name, RecordLocation(location))
        leading_keys: dict[str, Any] = {}
        for copy in plan.copies:
            value = self._invert_copy(copy, item, fields, location)
            if value is not NO_VALUE:
                fields = copy_with_value(fields, copy.keys, value)
                leading_keys[copy.keys[0]] = None
        return leading_keys | fields

    def _invert_copy(self, copy: FieldCopy, item: Document, fields: dict[str, Any], location: str) -> Any:
        """Return the source value from which `copy` makes its field of `item`, or NO_VALUE if there is none."""
        value = get_nested_value(item, copy.target)
        rest_value = get_nested_value(fields, copy.keys)
        if value is NO_VALUE:
            if not copy.rule.optional and rest_value is NO_VALUE:
                message = f"`{format_path(copy.target)}` is missing, so `{format_path(copy.keys)}` cannot be restored."
                self.warnings.append(Problem(message, location=location, code=Code.FIELD_NOT_RESTORED))
            return NO_VALUE
        if copy.rule.lookup_table is not None:
            return self._invert_lookup(copy, copy.rule.lookup_table, value, location)
        if copy.rule.steps and rest_value is not NO_VALUE:
            return _restore_type(value, rest_value)
        return value

    def _invert_lookup(self, copy: FieldCopy, table: LookupTable, value: Any, location: str) -> Any:
        for key, result in table.items():
            if are_equal(result, value):
                return key
        rule = copy.rule
        message = f"`{format_path(copy.target)}` cannot be reversed: no entry of the rule's `values` gives this value."
        self.warnings.append(
            Problem(message, rule.span, rule.label, location, preview_value(value), code=Code.FIELD_NOT_RESTORED)
        )
        return NO_VALUE

    def _report_redacted_values(self, fields: dict[str, Any], location: str) -> None:
        for path in dict.fromkeys(_find_redacted_paths(fields)):
            message = f"`{path}` contains `{MASK}`. If that replaces a redacted credential, it cannot be restored."
            hint = "Copy the value from the original file."
            self.warnings.append(Problem(message, location=location, hint=hint, code=Code.REDACTED_VALUE))

    def _report_missing_fields(self, plan: InversePlan, fields: dict[str, Any], location: str) -> None:
        reads = self._program.dataflow.get_source_reads(plan.source.name)
        missing_keys = {format_path(read.path[:1]) for read in reads if read.path and read.path[0] not in fields}
        description = ", ".join(sorted(missing_keys)) or "those that no rule reads"
        message = f"This mapping did not write the item, so these source fields cannot be restored: {description}."
        self.warnings.append(Problem(message, location=location, code=Code.FIELD_NOT_RESTORED))


def _restore_type(text: Any, original: Any) -> Any:
    """Undo the transform `str`: return `text` as a value of the type of `original`, or unchanged if it is none."""
    if isinstance(original, str):
        return text
    if type(original) is int and text == str(original):
        return original
    try:
        value = json.loads(text)
    except (ValueError, TypeError, RecursionError):
        return text
    # `str` writes 7.0 as "7".
    if type(original) is float and type(value) is int and value == original:
        return original
    return value if type(value) is type(original) and json.dumps(value) == text else text


def _find_redacted_paths(value: Any, path: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _find_redacted_paths(member, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for element in value:
            yield from _find_redacted_paths(element, f"{path}[]")
    elif isinstance(value, str) and MASK in value and MASK in _MARKDOWN_ASTERISKS.sub("", value):
        yield path


def copy_with_value(fields: Any, keys: KeyPath, value: Any) -> dict[str, Any]:
    """Return a copy of `fields` that has `value` at `keys`. Anything but an object on that path is replaced by one."""
    if not isinstance(fields, dict):
        fields = {}
    if len(keys) > 1:
        value = copy_with_value(fields.get(keys[0]), keys[1:], value)
    return {**fields, keys[0]: value}
