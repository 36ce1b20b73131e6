"""Parses the entries under `sources`."""

from ..diagnostics import SourceSpan
from ..ir import nodes
from ..ir.rules import Expression, Rule
from ..ir.sources import Exclusion, IgnoredPath, Source
from ..runtime.codes import Code
from ..runtime.paths import FieldPath
from .context import ParseContext, SymbolTable
from .expressions import ExpressionParser
from .migrations import MigrationParser
from .paths import parse_field_paths, parse_file_patterns
from .yaml_nodes import YamlNode, as_node_list, list_members


class SourceParser:
    def __init__(self, context: ParseContext) -> None:
        self._context = context
        self._expressions = ExpressionParser(context)
        self._migrations = MigrationParser(context)

    def parse_source(self, block: YamlNode, name: str, span: SourceSpan, symbols: SymbolTable) -> Source:
        context = self._context
        if ("files" in block) == ("folders" in block) and not block.is_incomplete:
            code = Code.MISPLACED_KEY if "files" in block else Code.MISSING_KEY
            context.report_error(code, f"The source `{name}` must have exactly one of `files` and `folders`.", span)
        source = Source(
            name=name,
            span=span,
            patterns=parse_file_patterns(context, block.get("files") or block.get("folders")),
            is_directory="folders" in block,
            holds=parse_file_patterns(context, block.get("holds")),
            has=[Expression(nodes.Literal(key.text), key.text, key.span) for key in as_node_list(block.get("has"))],
            format=block.get_text("format"),
            unreadable_is_missing=block.get_text("unreadable") == "missing",
            skip=block.get_text("skip"),
            ignore=self._parse_ignored_paths(block.get("ignore")),
            content=parse_field_paths(context, block.get("content")),
            settings=parse_field_paths(context, block.get("settings")),
            varies=block.get_texts("varies"),
            path_attribute=block.get_text("path_attribute"),
            type=block.get_text("type"),
            exclusions=[self._parse_exclusion(entry) for entry in as_node_list(block.get("exclude"))],
            note=block.get_text("note"),
        )
        if "records" in block:
            source.records = self._expressions.parse_relative_expression(block["records"], source.content_symbol, {})
        if "layout" in block:
            source.layout = self._parse_layout(block["layout"], name, symbols)
        if "formerly" in block:
            self._migrations.add_migrations(source, block["formerly"])
        return source

    def _parse_ignored_paths(self, block: YamlNode | None) -> dict[FieldPath, IgnoredPath]:
        ignored_paths = {}
        for path_text, reason, span in list_members(block):
            for path in parse_field_paths(self._context, YamlNode(path_text, span)):
                ignored_paths[path] = IgnoredPath(path_text, span, reason.text)
        return ignored_paths

    def _parse_exclusion(self, block: YamlNode) -> Exclusion:
        return Exclusion(parse_file_patterns(self._context, block.get("files")), block.get_text("reason"))

    def _parse_layout(self, node: YamlNode, source_name: str, symbols: SymbolTable) -> Rule:
        """Return the rule for a `layout` template, which can use only the definitions and the layout symbols."""
        spec = self._context.spec
        layout_symbols = {name: symbol for name, symbol in symbols.items() if symbol in spec.definitions}
        layout_symbols.update((symbol.name, symbol) for symbol in spec.layout_symbols)
        template = self._expressions.parse_template(node, layout_symbols)
        return self._context.register_rule(Rule(f"sources.{source_name}.layout", template.span, template))
