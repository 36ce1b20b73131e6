"""Parses the field paths and file patterns in a source."""

from ..ir.patterns import FilePattern
from ..runtime.codes import Code
from ..runtime.paths import FieldPath, parse_path
from .context import ParseContext
from .yaml_nodes import YamlNode, as_node_list


def parse_field_paths(context: ParseContext, node: YamlNode | None) -> list[FieldPath]:
    """Return the valid paths in `node`, which is one path or a list of them, and report the others."""
    paths = []
    for element in as_node_list(node):
        try:
            paths.append(parse_path(element.text))
        except ValueError:
            message = f"`{element.text}` is not a valid path, such as `a.b[].c`."
            context.report_error(Code.PATH_INVALID, message, element.span)
    return paths


def parse_file_patterns(context: ParseContext, node: YamlNode | None) -> list[FilePattern]:
    """Return the valid patterns in `node`, which is one pattern or a list of them, and report the others."""
    patterns = []
    for element in as_node_list(node):
        try:
            patterns.append(FilePattern(element.text))
        except ValueError as error:
            context.report_error(Code.PATTERN_INVALID, f"Invalid pattern: {error}.", element.span)
    return patterns
