"""The data of the HTML page's "Follow a field" widget: a bipartite graph of source fields and rules."""

from typing import NamedTuple

from ...analysis.abstract_values import FILE_PREFIX, OUTPUT_PREFIX, PARAMS_SOURCE, Origin
from ...runtime.paths import format_path
from ..context import ReviewContext
from ..english.names import format_type_name
from ..field_uses import UseKind, covers_field
from ..markup import format_code
from ..reference import MappingReference
from ..reference.statements import Statement


class TracedField(NamedTuple):
    """A source field, with the anchors of the rules that write its value and of those that it only decides."""

    name: str
    fed_anchors: list[str]
    decided_anchors: list[str]


class FieldGraph(NamedTuple):
    # The source fields, by the name of their type.
    source_groups: dict[str, list[TracedField]]
    # The rules that use a source field, with the title of their part.
    target_groups: list[tuple[str, list[Statement]]]
    # The rule that is selected when the page opens.
    initial_anchor: str


def build_field_graph(context: ReviewContext, reference: MappingReference) -> FieldGraph:
    target_groups = []
    for part in reference.parts:
        if statements := [statement for statement in part.statements if statement.anchor and _list_inputs(statement)]:
            target_groups.append((part.short_title, statements))
    traced_statements = [*statements for _, statements in target_groups]
    return FieldGraph(_group_fields(context, traced_statements), target_groups, _find_verdict_anchor(context))


def _list_inputs(statement: Statement) -> list[Origin]:
    return [origin for origin in statement.uses if not origin.source.startswith(OUTPUT_PREFIX)]


def _find_verdict_anchor(context: ReviewContext) -> str:
    for entry in context.iterate_entries():
        if entry.keys[1:] == (context.get_target(entry).verdict_key,):
            return entry.anchor
    return ""


def _group_fields(context: ReviewContext, statements: list[Statement]) -> dict[str, list[TracedField]]:
    titles = {name: format_type_name(source) for name, source in context.spec.sources.items()}
    titles[PARAMS_SOURCE] = "Parameters"
    groups: dict[str, list[TracedField]] = {title: [] for title in titles.values()}
    origins = {*_list_inputs(statement) for statement in statements}
    for origin in sorted(origins, key=lambda origin: (origin.source, format_path(origin.path))):
        title = titles[origin.source.removeprefix(FILE_PREFIX)]
        groups[title].append(_trace_field(context, origin, statements))
    return {title: fields for title, fields in groups.items() if fields}


def _trace_field(context: ReviewContext, field: Origin, statements: list[Statement]) -> TracedField:
    """Return `field` with the rules that use it, or that copy an object that contains it."""
    fed_anchors = []
    used_anchors = []
    for statement in statements:
        omitted_paths = context.program.omitted_paths.get(statement.rule, {}) if statement.rule else {}
        for origin, kind in statement.uses.items():
            if origin == field or (kind >= UseKind.COPIES and covers_field(origin, kind, field, omitted_paths)):
                used_anchors.append(statement.anchor)
                if kind > UseKind.DECIDES:
                    fed_anchors.append(statement.anchor)
    decided_anchors = [anchor for anchor in dict.fromkeys(used_anchors) if anchor not in fed_anchors]
    return TracedField(_format_field_name(field), list(dict.fromkeys(fed_anchors)), decided_anchors)


def _format_field_name(field: Origin) -> str:
    name = format_code(format_path(field.path)) if field.path else "the record as a whole"
    return f"its file's {name}" if field.source.startswith(FILE_PREFIX) else name
