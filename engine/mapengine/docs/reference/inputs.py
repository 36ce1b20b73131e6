"""Statements about the sources, their legacy formats, and the parameters."""

import sys
from collections.abc import Iterator

from ...analysis.abstract_values import Origin
from ...diagnostics import preview_value
from ...ir import nodes
from ...ir.nodes import Node
from ...ir.sources import MigrationRule, Source
from ...runtime.paths import EACH_ELEMENT, FieldPath, format_path
from ..context import ReviewContext
from ..doc_nodes import LoopElement, RecordRef
from ..english.conditions import describe_condition
from ..english.names import describe_origin, format_type_name
from ..english.values import describe_value
from ..markup import format_code, format_code_series, format_constant, join_sentences, join_series
from ..simplifier import simplify_value
from .statements import Statement, build_value_statement


def describe_sources(context: ReviewContext) -> Iterator[Statement]:
    """Yield statements for each source's files, layout, exclusions and ignored fields."""
    for source in context.spec.sources.values():
        key = f"source {source.name}"
        type_name = format_type_name(source)
        yield Statement(key, type_name, list(_describe_source_keys(source)), join_sentences(source.skip, source.note))
        if source.layout:
            layout = simplify_value(context.inliner.rules.inline_value(source.layout))
            subject = f"{type_name}, when converted back, is filed as"
            yield build_value_statement(context, f"{key} layout", subject, layout)
        for exclusion in source.exclusions:
            patterns = format_code_series((pattern.text for pattern in exclusion.patterns), "or")
            lines = [f"{patterns} is left out, and counted."]
            yield Statement(f"{key} exclusion", f"Not {type_name}", lines, exclusion.reason)
        for path, ignored_path in source.ignore.items():
            subject = describe_origin(Origin(source.name, path), context.phrases)
            lines = ["Dropped, apart from what a rule names."]
            yield Statement(f"{key} ignore {ignored_path.text}", subject, lines, ignored_path.reason)


def _describe_source_keys(source: Source) -> Iterator[str]:
    """Yield a sentence for each key of `source` that affects how it is read."""
    current_patterns = [pattern.text for pattern in source.patterns if pattern not in source.legacy_layouts]
    yield f"{'Folders' if source.is_directory else 'Files'}: {format_code_series(current_patterns, 'or')}."
    if source.holds:
        yield f"It holds {format_code_series((pattern.text for pattern in source.holds), 'or')}."
    if source.has:
        yield f"Known by the keys {join_series(sorted(format_code(key.text) for key in source.has))}."
    if source.format:
        yield f"Read as {format_code(source.format)}."
    if source.records:
        yield f"Its records are what the JMESPath {format_code(source.records.text)} gives."
    if source.unreadable_is_missing:
        yield "An empty or cut-off file counts as missing."
    if source.skip:
        yield "It is left out, and counted."
    if source.content:
        yield f"Eval content, kept exact: {format_code_series(map(format_path, source.content))}."
    if source.settings:
        yield f"Screened as settings: {format_code_series(map(format_path, source.settings))}."
    if source.varies:
        yield f"New keys are expected in {format_code_series(source.varies)}."


def describe_parameters(context: ReviewContext) -> Iterator[Statement]:
    for name, parameter in context.spec.params.items():
        default = format_code(preview_value(parameter.default, name, sys.maxsize))
        subject = f"The parameter {format_code(name)}"
        yield Statement(f"param {name}", subject, [f"By default {default}."], parameter.note)


def describe_legacy_formats(context: ReviewContext) -> Iterator[Statement]:
    """Yield statements for each source's legacy file patterns and `formerly` entries."""
    for source in context.spec.sources.values():
        key = f"legacy {source.name}"
        for pattern, note in source.legacy_layouts.items():
            subject = f"The {'folders' if source.is_directory else 'files'} of {format_type_name(source)}"
            yield Statement(key, subject, [f"Older ones are at {format_code(pattern.text)}."], note)
        for migration in source.migration_rules:
            subject = describe_origin(Origin(source.name, migration.path), context.phrases)
            lines = list(_describe_migration(context, source, migration))
            yield Statement(f"{key} {format_path(migration.path)}", subject, lines, migration.note)


def _describe_migration(context: ReviewContext, source: Source, migration: MigrationRule) -> Iterator[str]:
    phrases = context.phrases.with_default_source(source.name)
    expressions = context.inliner.expressions
    record = RecordRef(source.name)
    if migration.computed:
        legacy_value = expressions.inline_expression(migration.computed, {migration.record: record})
    else:
        legacy_value = _build_path_node(record, migration.old_path or migration.path)
    value = legacy_value
    for step in migration.steps:
        value = expressions.inline_expression(step.call, {migration.record: record, migration.value: value})

    prefix = "In older records"
    if migration.when:
        bindings = {migration.record: record, migration.value: legacy_value}
        prefix += f" where {describe_condition(expressions.inline_condition(migration.when, bindings), phrases)}"
    if migration.old_path or migration.computed or migration.steps:
        yield f"{prefix}, it is {describe_value(value, phrases)}."
    if migration.lookup_table:
        replacements = [
            f"{format_constant(old_value)} is read as {format_constant(new_value)}"
            for old_value, new_value in migration.lookup_table.items()
        ]
        yield f"{prefix}, {join_series(replacements)}."


def _build_path_node(node: Node, path: FieldPath) -> Node:
    for step in path:
        if isinstance(step, str):
            node = nodes.Field(node, step)
        elif step == EACH_ELEMENT:
            node = LoopElement(node)
        else:
            node = nodes.MemberValues(node)
    return node
