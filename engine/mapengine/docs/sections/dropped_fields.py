"""The section "What is dropped": unwritten fields, skipped records, masking, and what a round trip restores."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...analysis.abstract_values import Origin
from ...analysis.invertibility import find_inverse_plans
from ...ir.mapping import MappingSpec
from ...ir.sources import IgnoredPath, Source
from ...redaction import redact
from ...runtime.paths import ANY_KEY, EACH_ELEMENT, FieldPath, format_path, has_prefix
from ..blocks import Block, ListBlock, Paragraph, ReviewRow, TableBlock
from ..context import ReviewContext
from ..english.names import describe_origins, format_type_name
from ..field_uses import UseKind
from ..markup import format_code, format_code_series, join_series

_MAX_FIELD_COUNT = 40
# The path of `ignore: {"*": ...}`.
_ALL_OTHER_FIELDS: FieldPath = (ANY_KEY,)


def build_dropped_fields(context: ReviewContext) -> Iterator[Block]:
    sources_by_type: dict[str, list[Source]] = defaultdict(list)
    for source in context.spec.sources.values():
        if not source.skip and not source.is_directory:
            sources_by_type[format_type_name(source)].append(source)
    rows = []
    for type_name, sources in sources_by_type.items():
        for index, (fields, reason) in enumerate(_DroppedFieldFinder(context, sources).describe_fields()):
            rows.append(ReviewRow([type_name if index == 0 else "", fields, reason]))
    yield TableBlock(["Of", "Dropped", "Why"], rows) if rows else Paragraph("No field is known to be dropped.")
    if reasons := _list_skip_reasons(context.spec):
        yield Paragraph("A whole record or file is left out, and counted, where:")
        yield ListBlock(reasons)
    yield Paragraph(f"{_describe_masking(context.spec)} {_describe_round_trip(context)}")


class _DroppedFieldFinder:
    """Finds the dropped fields of the sources that have one type."""

    def __init__(self, context: ReviewContext, sources: list[Source]) -> None:
        self._phrases = context.phrases.with_default_source(sources[0].name)
        self._example_records = [*context.examples.get_records(source.name) for source in sources]
        self._ignored_paths: dict[FieldPath, IgnoredPath] = {**source.ignore for source in sources}
        self._wildcard = self._ignored_paths.pop(_ALL_OTHER_FIELDS, None)
        source_names = {source.name for source in sources}
        uses = [
            (origin.path, kind)
            for entry in context.iterate_entries()
            for origin, kind in entry.uses.items()
            if origin.source in source_names
        ]
        self._read_paths = list(dict.fromkeys(path for path, _ in uses))
        self._written_paths = list(dict.fromkeys(path for path, kind in uses if kind > UseKind.DECIDES))
        self._copied_paths = {_strip_array_steps(path) for path, kind in uses if kind >= UseKind.COPIES}

    def describe_fields(self) -> Iterator[tuple[str, str]]:
        """Yield `(fields, reason)`, first for the fields that are ignored by name and then for all others."""
        fields_by_reason: dict[str, list[str]] = defaultdict(list)
        for path, ignored_path in self._ignored_paths.items():
            # A field that a rule copies is ignored only so that `rest` does not write it a second time.
            if _strip_array_steps(path) not in self._copied_paths:
                fields_by_reason[ignored_path.reason].append(self._describe_ignored_field(path))
        for reason, fields in fields_by_reason.items():
            yield ", ".join(fields), reason

        unwritten_paths = self._find_unwritten_paths()
        is_record_written = () in self._written_paths
        if unwritten_paths:
            names = self._format_field_names(unwritten_paths)
            yield f"All that no rule writes. In the example input: {names}", self._find_reason(unwritten_paths)
        elif self._wildcard or not (self._example_records or is_record_written):
            yield "All that no rule writes", self._find_reason(unwritten_paths)

    def _describe_ignored_field(self, path: FieldPath) -> str:
        written_members = [
            format_path(written_path[len(path) :])
            for written_path in self._written_paths
            if has_prefix(written_path, path) and len(_strip_array_steps(written_path)) > len(path)
        ]
        description = format_code(format_path(path))
        if written_members:
            description += f" (apart from what rules take of {format_code_series(dict.fromkeys(written_members))})"
        return description

    def _find_reason(self, unwritten_paths: list[FieldPath]) -> str:
        if self._wildcard:
            return self._wildcard.reason
        if unwritten_paths and all(map(self._is_read, unwritten_paths)):
            return "It only decides other values."
        return "The mapping gives no reason."

    def _is_read(self, path: FieldPath) -> bool:
        return any(has_prefix(read_path, path) for read_path in self._read_paths)

    def _find_unwritten_paths(self) -> list[FieldPath]:
        # With the wildcard, a `rest` of the whole record writes nothing.
        written_paths = [path for path in self._written_paths if path or not self._wildcard]
        paths = [*self._iterate_unwritten_paths(record, (), written_paths) for record in self._example_records]
        return list(dict.fromkeys(paths))

    def _iterate_unwritten_paths(
        self, value: Any, path: FieldPath, written_paths: list[FieldPath]
    ) -> Iterator[FieldPath]:
        """Yield the outermost fields in `value`, at `path`, of which nothing is written and that are not ignored."""
        if any(has_prefix(path, prefix) for prefix in [*self._ignored_paths, *written_paths]):
            return
        depth = len(path)
        inner_paths = [written_path for written_path in written_paths if has_prefix(written_path, path)]
        if path and not inner_paths:
            yield _strip_array_steps(path)
        elif isinstance(value, dict):
            has_computed_keys = any(inner_path[depth] == ANY_KEY for inner_path in inner_paths)
            for key, member in value.items():
                step = ANY_KEY if has_computed_keys else str(key)
                yield from self._iterate_unwritten_paths(member, (*path, step), inner_paths)
        elif isinstance(value, list | tuple):
            # `get` is recorded as a member access, but also selects an array element.
            element_paths = [
                (*inner_path[:depth], EACH_ELEMENT, *inner_path[depth + 1 :]) for inner_path in inner_paths
            ]
            for element in value:
                yield from self._iterate_unwritten_paths(element, (*path, EACH_ELEMENT), element_paths)

    def _format_field_names(self, paths: list[FieldPath]) -> str:
        shown_paths = sorted(paths[:_MAX_FIELD_COUNT], key=len)
        origins = [Origin(self._phrases.default_source, path) for path in shown_paths]
        # The keys come from input data, and can contain credentials.
        names = [redact(name) for name in describe_origins(origins, self._phrases)]
        if len(paths) > _MAX_FIELD_COUNT:
            names.append(f"and {len(paths) - _MAX_FIELD_COUNT} more")
        return "; ".join(names)


def _strip_array_steps(path: FieldPath) -> FieldPath:
    """Return `path` without trailing `[]` steps."""
    while path and path[-1] == EACH_ELEMENT:
        path = path[:-1]
    return path


def _list_skip_reasons(spec: MappingSpec) -> list[str]:
    reasons = [skip.reason for rule in spec.rules for skip in rule.scope.skips]
    reasons += [exclusion.reason for source in spec.sources.values() for exclusion in source.exclusions]
    reasons += [source.skip for source in spec.sources.values() if source.skip]
    return list(dict.fromkeys(reasons))


def _describe_masking(spec: MappingSpec) -> str:
    unmasked_outputs = [name for name, output in spec.outputs.items() if not output.mask]
    exception = f", except in {format_code_series(unmasked_outputs)}" if unmasked_outputs else ""
    return (
        "Eval content stays exact: inputs, answers, prompts, and what a source lists as such. Only credentials "
        "from the run's settings are taken out of it. Elsewhere, credentials and home directory names are masked"
        f"{exception}."
    )


def _describe_round_trip(context: ReviewContext) -> str:
    list_rules = [*rules for output in context.spec.outputs.values() for rules in output.streamed_lists.values()]
    plans = [*find_inverse_plans(context.spec, context.program.dataflow, rule) for rule in list_rules]
    type_names = list(dict.fromkeys(format_type_name(plan.source) for plan in plans if not plan.unsupported_reason))
    if not type_names:
        return "No record can be rebuilt whole from the output."
    return f"Converting back rebuilds only the {join_series(type_names)} records, without what is dropped or masked."
