"""Parses the entries under a source's `formerly`."""

import re

from ..diagnostics import SourceSpan
from ..ir import nodes
from ..ir.rules import Expression
from ..ir.sources import MigrationRule, Source
from ..runtime.codes import Code
from ..runtime.paths import FieldPath, get_list_prefix
from .context import ParseContext
from .expressions import ExpressionParser
from .paths import parse_field_paths, parse_file_patterns
from .steps import StepParser
from .yaml_nodes import YamlNode, as_node_list, list_members

_PATH_KEY = r'(?:[^\W\d]\w*|"(?:[^"\\]|\\.)*"|\*)'
# An expression that only names a path, and computes nothing.
_PLAIN_PATH = re.compile(rf"{_PATH_KEY}(?:(?:\[\])*\.{_PATH_KEY})*(?:\[\])*")


class MigrationParser:
    def __init__(self, context: ParseContext) -> None:
        self._context = context
        self._expressions = ExpressionParser(context)
        self._steps = StepParser(context)

    def add_migrations(self, source: Source, block: YamlNode) -> None:
        """Add the migration rules and the legacy layouts in the `formerly` block to `source`."""
        for key, entries, span in list_members(block):
            for entry in as_node_list(entries):
                if "files" in entry or "folders" in entry:
                    self._add_legacy_layout(source, entry, key, span)
                    continue
                for path in parse_field_paths(self._context, YamlNode(key, span)):
                    for old_value in _split_alternative_paths(entry.get("from")):
                        source.migration_rules.append(self._parse_migration(entry, old_value, path, span))

    def _add_legacy_layout(self, source: Source, entry: YamlNode, name: str, span: SourceSpan) -> None:
        pattern_key = "folders" if source.is_directory else "files"
        if entry.members.keys() - {pattern_key, "note"}:
            message = f"A legacy layout of this source can have only `{pattern_key}` and `note`."
            self._context.report_error(Code.MIGRATION_INVALID, message, span)
        description = f"{name[:1].upper()}{name[1:]}."
        if note := entry.get_text("note"):
            description += f" {note}"
        for pattern in parse_file_patterns(self._context, entry.get("files") or entry.get("folders")):
            source.patterns.append(pattern)
            source.legacy_layouts[pattern] = description

    def _parse_migration(
        self, entry: YamlNode, old_value: YamlNode | None, path: FieldPath, span: SourceSpan
    ) -> MigrationRule:
        """Return the migration to `path`. `old_value` is the `from` of `entry`, or one of its alternatives."""
        migration = MigrationRule(path, span, note=entry.get_text("note"))
        self._parse_value_origin(migration, old_value, entry.get("value"))
        if "when" in entry:
            symbols = {"value": migration.value}
            condition = self._expressions.parse_relative_expression(entry["when"], migration.record, symbols)
            migration.when = condition.make_lenient()
        migration.steps = self._steps.parse_steps(entry.get("transform"), migration.value, {})
        if "values" in entry:
            migration.lookup_table = entry["values"].to_lookup_table()
        if _applies_to_current_records(migration):
            message = "This `formerly` entry would also change current records."
            hint = "Add `from` for a legacy path, `values` for legacy values, or a `when` that selects legacy records."
            self._context.report_error(Code.MIGRATION_INVALID, message, span, hint)
        return migration

    def _parse_value_origin(
        self, migration: MigrationRule, old_value: YamlNode | None, constant: YamlNode | None
    ) -> None:
        """Set `old_path` or `computed` of `migration` from its keys `from` and `value`."""
        if old_value and constant:
            message = "A `formerly` entry cannot have both `from` and `value`."
            self._context.report_error(Code.MIGRATION_INVALID, message, migration.span)
        elif constant:
            value = constant.to_json_value()
            migration.computed = Expression(nodes.Literal(value), repr(value), constant.span)
        elif old_value is None:
            migration.old_path = migration.path
        elif _PLAIN_PATH.fullmatch(old_value.text):
            self._parse_old_path(migration, old_value)
        else:
            expression = self._expressions.parse_relative_expression(old_value, migration.record, {})
            migration.computed = expression.make_lenient()

    def _parse_old_path(self, migration: MigrationRule, node: YamlNode) -> None:
        for old_path in parse_field_paths(self._context, node):
            migration.old_path = old_path
            if get_list_prefix(old_path) != get_list_prefix(migration.path):
                message = "A field cannot move into or out of a list."
                hint = 'Write both paths in full, as in `rows[].new: {from: "rows[].old"}`.'
                self._context.report_error(Code.MIGRATION_INVALID, message, node.span, hint)


def _split_alternative_paths(node: YamlNode | None) -> list[YamlNode | None]:
    """Return a node for each path if `node` is plain paths joined by `||`, and otherwise `[node]`."""
    if node is None:
        return [None]
    alternatives = [alternative.strip() for alternative in node.text.split("||")]
    if not all(map(_PLAIN_PATH.fullmatch, alternatives)):
        return [node]
    return [YamlNode(alternative, node.span) for alternative in alternatives]


def _applies_to_current_records(migration: MigrationRule) -> bool:
    """Return whether `migration` has nothing that tells a legacy record from a current one."""
    if migration.when or migration.old_path != migration.path:
        return False
    return bool(migration.steps) or not migration.lookup_table
