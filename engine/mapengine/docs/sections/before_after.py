"""The section "One record, before and after", in which each value names the rules that read or wrote it."""

from collections.abc import Iterator
from typing import Any

from ...analysis.abstract_values import FILE_PREFIX, PARAMS_SOURCE, Origin
from ...executor.rows import find_records
from ...executor.tracing import iterate_frames
from ...readers.records import Record, SourceFile
from ...redaction import Redactor
from ...runtime.paths import EACH_ELEMENT, FieldPath, has_prefix
from ...runtime.values import NO_VALUE, replace_non_finite
from ...targets.evalport.grader_macros import METADATA
from ..blocks import Block, ExampleBlock, ExampleValue, Pane
from ..context import ReviewContext
from ..english.names import get_type_name
from ..entries import COMPUTED_KEY, FieldEntry
from ..examples import TracedItem
from ..field_uses import UseKind
from ..panes import drop_missing_values, filter_content
from .record_trace import RecordTrace

_WITHHELD_VALUE = "(not shown)"
# These attributes of a file reveal the directories of the machine that read it.
_PRIVATE_FILE_ATTRIBUTES = ("path", "folder")
_PRIVATE_PATH_PREFIXES = ("/", "<")


def build_before_after(context: ReviewContext) -> Iterator[Block]:
    documents = [document for document in context.documents if context.examples.runs[document.output]]
    if not documents or context.conversion is None:
        return
    document = next((document for document in documents if context.get_target(document).verdict_key), documents[0])
    target = context.get_target(document)
    run = max(context.examples.runs[document.output], key=lambda run: _rank_run(run, target.verdict_key))
    trace = RecordTrace(context, document, run)
    redactor = Redactor(run.replay.redactor.secrets.union(run.document.secrets))
    target.complete_items(run.replay.item)
    output_record = redactor.redact(replace_non_finite(run.replay.item))

    list_keys = trace.executed_entries[0].keys if trace.executed_entries else ()
    after = Pane(f"The {target.item_noun}", _annotate_output(trace, output_record, list_keys, list(trace.leaf_uses)))
    input_builder = _InputPaneBuilder(context, run, trace, redactor, output_record)
    yield ExampleBlock(list(input_builder.build_panes(context.conversion.options.params)), after)


def _rank_run(run: TracedItem, verdict_key: str) -> tuple[bool, int]:
    """Return a key that is highest for a passing record made from the most sources, since that shows the most."""
    item = run.replay.item
    has_passed = isinstance(item, dict) and item.get(verdict_key) is True
    sources = {record.file.source for frame in iterate_frames(run.replay.trace.root) for record in frame.records}
    return has_passed, len(sources)


def _annotate_output(trace: RecordTrace, value: Any, keys: tuple[str, ...], candidates: list[FieldEntry]) -> Any:
    """Return pane content for the output `value` at `keys`, which some of `candidates` wrote."""
    if isinstance(value, dict) and value:
        return {key: _annotate_output(trace, member, (*keys, key), candidates) for key, member in value.items()}
    if isinstance(value, list) and value:
        blocks = trace.list_executed_objects(keys)
        if len(blocks) != len(value):
            return [_annotate_output(trace, element, keys, candidates) for element in value]
        return [
            _annotate_output(trace, element, keys, list(block.walk()))
            for element, block in zip(value, blocks, strict=True)
        ]
    anchors = tuple(entry.anchor for entry in candidates if entry in trace.leaf_uses and _writes_path(entry, keys))
    return ExampleValue(value, anchors, is_main=METADATA not in keys)


def _writes_path(entry: FieldEntry, keys: tuple[str, ...]) -> bool:
    """Return True if `entry` writes the value at `keys`, or an object that contains it."""
    if len(entry.keys) > len(keys):
        return False
    return all(entry_key in (key, COMPUTED_KEY) for entry_key, key in zip(entry.keys, keys, strict=False))


class _InputPaneBuilder:
    """Builds the panes of the input records, file paths and parameters that one output record used."""

    def __init__(
        self, context: ReviewContext, run: TracedItem, trace: RecordTrace, redactor: Redactor, output_record: Any
    ) -> None:
        self._sources = context.spec.sources
        self._trace = trace
        self._redactor = redactor
        self._output_scalars = list(_iterate_scalars(output_record))
        document_values = list(run.document.scope.values())
        self._document_record_locations = {
            record.location for value in document_values for record in find_records(value)
        }
        let_values = [frame.result for frame in trace.frames if frame.is_let]
        self._bound_values = [*document_values, *run.replay.row.values(), *let_values]

    def build_panes(self, params: dict[str, Any]) -> Iterator[Pane]:
        used_sources = {origin.source for _, origin, _ in self._trace.iterate_uses()}
        for record in self._list_input_records():
            source = self._sources[record.file.source]
            if isinstance(record, Record) and source.name in used_sources:
                content = self._annotate_record(record)
                if content is not NO_VALUE:
                    yield Pane(get_type_name(source), content)
            attributes = {key: value for key, value in record.file.items() if key not in _PRIVATE_FILE_ATTRIBUTES}
            if content := self._annotate_used_values(FILE_PREFIX + source.name, attributes):
                yield Pane(f"The path of {get_type_name(source)}", content)
        if content := self._annotate_used_values(PARAMS_SOURCE, params):
            yield Pane("Parameters", content)

    def _list_input_records(self) -> list[Record | SourceFile]:
        """Return each record and file that the rules had access to, in the order of the mapping's sources."""
        records = [*reversed(frame.records) for frame in reversed(self._trace.frames)]
        records += [*find_records(value) for value in self._bound_values]
        # A fully loaded record takes precedence over its projection.
        records.sort(key=lambda record: isinstance(record, Record) and record.is_partial)
        unique_records: dict[Any, Record | SourceFile] = {}
        for record in records:
            unique_records.setdefault((record.location, type(record)), record)
        source_names = list(self._sources)
        return sorted(unique_records.values(), key=lambda record: source_names.index(record.file.source))

    def _annotate_used_values(self, source_name: str, values: dict[str, Any]) -> dict[str, ExampleValue]:
        """Return pane content for those of `values` that a rule used."""
        content = {}
        for key, value in self._redactor.redact(replace_non_finite(values)).items():
            anchors = self._trace.find_reader_anchors(Origin(source_name, (key,)))
            if anchors and not str(value).startswith(_PRIVATE_PATH_PREFIXES):
                content[key] = ExampleValue(value, anchors)
        return content

    def _annotate_record(self, record: Record) -> Any:
        redactor = Redactor(self._redactor.secrets.union(record.secrets))
        redacted_record = redactor.redact(replace_non_finite(dict(record)))
        content = self._annotate_field(record, redacted_record, record.file.source, ())
        # Of a record that the whole document shares, only the fields that this output record used are shown.
        if content is not NO_VALUE and record.location in self._document_record_locations:
            return filter_content(content, lambda value: bool(value.rule_anchors))
        return content

    def _annotate_field(self, raw_value: Any, value: Any, source_name: str, path: FieldPath) -> Any:
        """Return pane content for `value`, the redacted copy of `raw_value`, or NO_VALUE if none of it is shown."""
        if isinstance(value, dict) and value:
            members = {
                key: self._annotate_field(raw_member, member, source_name, (*path, key))
                for (key, member), raw_member in zip(value.items(), raw_value.values(), strict=False)
            }
            return drop_missing_values(members)
        if isinstance(value, list) and value:
            elements = [
                self._annotate_field(raw_value[index], value[index], source_name, (*path, EACH_ELEMENT))
                for index in self._select_element_indexes(raw_value)
            ]
            return drop_missing_values(elements)
        field = Origin(source_name, path)
        ignored_paths = [prefix for prefix in self._sources[source_name].ignore if has_prefix(path, prefix)]
        if ignored_paths:
            return self._annotate_ignored_field(field, value, ignored_paths)
        return ExampleValue(value, self._trace.find_reader_anchors(field), self._trace.is_main_field(field))

    def _select_element_indexes(self, array: list[Any]) -> list[int]:
        """Return the indexes of the objects that a loop or a let bound for this record, or else all indexes."""
        bound_indexes = [
            index
            for index, element in enumerate(array)
            if isinstance(element, dict) and any(element is value for value in self._bound_values)
        ]
        return bound_indexes or list(range(len(array)))

    def _annotate_ignored_field(self, field: Origin, value: Any, ignored_paths: list[FieldPath]) -> Any:
        """Show an ignored field only if a rule used it, and withhold its value unless that discloses nothing new."""
        anchors = self._trace.find_reader_anchors(field)
        is_in_output = self._is_in_output(value)
        if not any(origin == field for _, origin, _ in self._trace.iterate_uses()):
            is_shown = is_in_output and self._is_in_copied_object(field, ignored_paths)
            return ExampleValue(value, anchors) if is_shown else NO_VALUE
        # `"*"` ignores only what no rule reads, so it does not make a used field private. But a string in an array
        # may belong to an element that the rule did not select.
        is_ignored_by_name = any(len(path) > 1 or isinstance(path[-1], str) for path in ignored_paths)
        is_array_string = isinstance(value, str) and EACH_ELEMENT in field.path
        if (is_ignored_by_name or is_array_string) and not is_in_output and value is not None:
            return ExampleValue(_WITHHELD_VALUE, anchors)
        return ExampleValue(value, anchors, self._trace.is_main_field(field))

    def _is_in_output(self, value: Any) -> bool:
        """Return True if the output record has `value` as a scalar, or as a line of one."""
        for scalar in self._output_scalars:
            if type(scalar) is type(value) and scalar == value:
                return True
            if isinstance(value, str) and value in str(scalar).split("\n"):
                return True
        return False

    def _is_in_copied_object(self, field: Origin, ignored_paths: list[FieldPath]) -> bool:
        """Return True if a rule copies an object that contains `field` and is itself inside all `ignored_paths`."""
        min_depth = max(map(len, ignored_paths))
        for _, origin, kind in self._trace.iterate_uses():
            contains_field = origin.source == field.source and has_prefix(field.path, origin.path)
            if contains_field and kind >= UseKind.COPIES and len(origin.path) >= min_depth:
                return True
        return False


def _iterate_scalars(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list):
        yield value
        return
    for element in value:
        yield from _iterate_scalars(element)
