"""Parses a whole mapping, one top-level key at a time."""

import os

from ..diagnostics import MappingError, Problem, SourceSpan
from ..ir.mapping import MappingSpec, Parameter
from ..ir.rules import Rule, Unset
from ..runtime.codes import Code
from .context import ParseContext, SymbolTable
from .entry_points import EntryPointParser
from .grammar import FORMAT_VERSION
from .includes import MappingTexts, parse_merged_yaml
from .macros import MacroExpander
from .outputs import OutputParser
from .rules import RuleParser
from .sources import SourceParser
from .validation import validate_structure
from .yaml_nodes import YamlNode, as_node_list, list_members


def parse_mapping(texts: MappingTexts, expander: MacroExpander, problems: list[Problem]) -> MappingSpec:
    """Return the valid parts of the mapping in `texts`, and append its errors to `problems`.

    Raises MappingError if `texts` is not valid YAML, or has no keys at the top level.
    """
    root = parse_merged_yaml(texts, problems)
    if not root.is_block:
        message = "This file is not a mapping: it must have the keys `mapengine: 1`, `sources` and `outputs`."
        raise MappingError([Problem(message, root.span, code=Code.MISSING_KEY)])
    validate_structure(root, expander, problems)
    expander.expand_root(root)
    context = ParseContext(_parse_header(texts, root), problems)
    _check_version(context, root.get("mapengine"))
    _parse_sections(context, root, expander)
    return context.spec


def _parse_header(texts: MappingTexts, root: YamlNode) -> MappingSpec:
    """Return a spec with the top-level keys of `root` that contain no expressions."""
    directory, file_name = os.path.split(texts.file)
    spec = MappingSpec(
        file=texts.file,
        text=texts.text,
        title=root.get_text("title", file_name),
        description=root.get_text("description"),
        sample=[os.path.normpath(os.path.join(directory, path)) for path in root.get_texts("sample")],
        shape_file=os.path.join(directory, root["shape"].text) if "shape" in root else "",
        framework=root.get_texts("framework"),
        decisions=root.get_json_value("decisions", {}),
        questions=root.get_texts("questions"),
    )
    for name, block, _ in list_members(root.get("params")):
        default = block.get_json_value("default")
        spec.params[name] = Parameter(default, block.get_json_value("sample", default), block.get_text("note"))
    spec.params_symbol.is_record = True
    return spec


def _check_version(context: ParseContext, version: YamlNode | None) -> None:
    if version is not None and version.value != FORMAT_VERSION:
        message = f"Unsupported language version {version.value}: this mapengine reads version {FORMAT_VERSION} only."
        context.report_error(Code.LANGUAGE_VERSION_UNSUPPORTED, message, version.span)


def _parse_sections(context: ParseContext, root: YamlNode, expander: MacroExpander) -> None:
    """Add the other top-level keys of `root` to the spec. Each can use the names that those before it declare."""
    spec = context.spec
    symbols = {"params": spec.params_symbol}

    for name, block, span in list_members(root.get("define")):
        _add_definition(context, block, name, span, symbols)

    source_parser = SourceParser(context)
    for name, block, span in list_members(root.get("sources")):
        context.declare_symbol(name, span, symbols, is_global=True)
        spec.sources[name] = source_parser.parse_source(block, name, span, symbols)

    for name, block, span in list_members(root.get("tables")):
        _add_table(context, block, name, span, symbols)

    output_parser = OutputParser(context, root, expander)
    for name, block, span in list_members(root.get("outputs")):
        spec.outputs[name] = output_parser.parse_output(block, name, span, symbols)

    entry_point_parser = EntryPointParser(context)
    for name, block, span in list_members(root.get("entry_points")):
        spec.entry_points[name] = entry_point_parser.parse_entry_point(block, name, span)


def _add_definition(context: ParseContext, block: YamlNode, name: str, span: SourceSpan, symbols: SymbolTable) -> None:
    """Add the definition `name` to the spec and to `symbols`. It sees only `symbols` and its own parameters."""
    symbol = context.declare_symbol(name, span, {})
    body_symbols = dict(symbols)
    for parameter in as_node_list(block.get("of")):
        symbol.parameters.append(context.declare_symbol(parameter.text, parameter.span, body_symbols))
    rule = RuleParser(context).parse_rule(block.omit_keys("of"), name, span, body_symbols)
    symbol.definition = rule
    symbol.can_be_number = rule.can_be_number
    context.spec.definitions[symbol] = rule
    symbols[f"{name}()"] = symbol


def _add_table(context: ParseContext, block: YamlNode, name: str, span: SourceSpan, symbols: SymbolTable) -> None:
    """Add the table `name` to the spec and to `symbols`."""
    rule = context.register_rule(Rule(name, span, Unset(""), note=block.get_text("note"), says=block.get_text("says")))
    rule.scope = RuleParser(context).parse_scope(block, dict(symbols))
    symbol = context.declare_symbol(name, span, symbols, is_global=True)
    context.table_columns[symbol] = rule.scope.symbols
    context.spec.tables[name] = rule
