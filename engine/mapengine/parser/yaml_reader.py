"""Reads the text of a mapping file into YamlNodes. Scalars follow the YAML 1.2 core schema."""

import math
import re
from typing import Any

import yaml

from ..diagnostics import MappingError, Problem, SourceSpan
from ..runtime import limits
from ..runtime.codes import Code
from ..runtime.values import NonFinite, normalize_number
from .yaml_nodes import YamlNode, YamlScalar, make_yaml_key

SafeLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

# PyYAML breaks lines at these characters, as YAML 1.1 did, so they pass through it as private-use characters.
_YAML_1_1_LINE_BREAKS = "\x85\u2028\u2029"
_PLACEHOLDERS = "\U0010fff0\U0010fff1\U0010fff2"
_KEYWORD_SCALARS: dict[str, YamlScalar] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), None),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), NonFinite(math.nan)),
    **dict.fromkeys((".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF"), NonFinite(math.inf)),
    **dict.fromkeys(("-.inf", "-.Inf", "-.INF"), NonFinite(-math.inf)),
}
_DECIMAL_INTEGER = re.compile(r"[-+]?[0-9]+")
_PREFIXED_INTEGER = re.compile(r"0o[0-7]+|0x[0-9a-fA-F]+")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
# Python converts between an integer and text only up to 4,300 decimal digits, which is about 3,570 hexadecimal ones.
_MAX_INTEGER_LENGTH = 3500
_MAX_NODE_COUNT = 100_000
_SYNTAX_HINT = (
    "Check the indentation. Quote a string that starts with a symbol or contains `: `. "
    "Inside { } or [ ], also quote one that contains `,`, `[` or `?`."
)


def parse_yaml(text: str, file: str, problems: list[Problem]) -> YamlNode:
    """Return the root node of `text`, and append its invalid keys to `problems`.

    Raises MappingError if `text` is not one valid YAML document, or exceeds a size limit.
    """
    try:
        return _YamlReader(text, file, problems).read_document()
    except yaml.MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else 0
        span = SourceSpan(file, text, offset, offset + 1)
        hint = "Indent with spaces, not tabs." if "\t" in span.excerpt else _SYNTAX_HINT
        problem = Problem(f"Invalid YAML: {error.problem}.", span, hint=hint, code=Code.YAML_SYNTAX)
    except yaml.reader.ReaderError as error:
        span = SourceSpan(file, text, 0, len(text)).narrow_to(chr(int(error.character)))
        problem = Problem(f"Invalid YAML: {error.reason}.", span, code=Code.YAML_SYNTAX)
    raise MappingError([problem])


def _replace_characters(text: str, old_characters: str, new_characters: str) -> str:
    for old_character, new_character in zip(old_characters, new_characters, strict=True):
        text = text.replace(old_character, new_character)
    return text


class _YamlReader:
    """Builds nodes from PyYAML's events."""

    def __init__(self, text: str, file: str, problems: list[Problem]) -> None:
        self._text = text
        self._file = file
        self._problems = problems
        self._events = yaml.parse(_replace_characters(text, _YAML_1_1_LINE_BREAKS, _PLACEHOLDERS), SafeLoader)
        self._anchors: dict[str, YamlNode] = {}

    def read_document(self) -> YamlNode:
        root = None
        for event in self._events:
            if not isinstance(event, yaml.NodeEvent):
                continue
            node = self._read_node(event, depth=0)
            if root is None:
                root = node
            elif node.value is not None:
                raise self._make_error(Code.YAML_SYNTAX, "A mapping file must contain one YAML document.", node.span)
        return root or YamlNode(None, SourceSpan(self._file, self._text))

    def _read_node(self, event: Any, depth: int) -> YamlNode:
        """Return the node that starts with `event`."""
        span = SourceSpan(self._file, self._text, event.start_mark.index, event.end_mark.index)
        if depth > limits.NESTING_DEPTH:
            message = f"The mapping is nested deeper than the limit of {limits.NESTING_DEPTH}."
            raise self._make_error(Code.MAPPING_LIMIT, message, span)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._make_error(Code.YAML_SYNTAX, f"The alias *{event.anchor} has no anchor before it.", span)
            return self._anchors[str(event.anchor)]
        if event.tag:
            message = "YAML tags are not allowed. Quote an expression that starts with `!`."
            raise self._make_error(Code.YAML_SYNTAX, message, span)
        if isinstance(event, yaml.ScalarEvent):
            node = self._read_scalar(event, span)
        else:
            node = self._read_collection(event, span, depth)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _read_scalar(self, event: yaml.ScalarEvent, span: SourceSpan) -> YamlNode:
        text = event.value
        if not text.isascii():
            text = _replace_characters(text, _PLACEHOLDERS, _YAML_1_1_LINE_BREAKS)
        return YamlNode(text if event.style else self._resolve_plain_scalar(text, span), span)

    def _resolve_plain_scalar(self, text: str, span: SourceSpan) -> YamlScalar:
        """Return the value of the unquoted scalar `text`."""
        if text in _KEYWORD_SCALARS:
            return _KEYWORD_SCALARS[text]
        is_decimal = _DECIMAL_INTEGER.fullmatch(text)
        if is_decimal or _PREFIXED_INTEGER.fullmatch(text):
            if len(text) > _MAX_INTEGER_LENGTH:
                message = f"The integer is longer than the limit of {_MAX_INTEGER_LENGTH:,} characters."
                raise self._make_error(Code.MAPPING_LIMIT, message, span)
            return int(text, 10 if is_decimal else 0)
        return normalize_number(float(text)) if _FLOAT.fullmatch(text) else text

    def _read_collection(self, start_event: yaml.Event, start_span: SourceSpan, depth: int) -> YamlNode:
        children = []
        event = next(self._events)
        while not isinstance(event, yaml.CollectionEndEvent):
            children.append(self._read_node(event, depth + 1))
            event = next(self._events)
        end = event.end_mark.index if event.end_mark else start_span.end
        span = SourceSpan(self._file, self._text, start_span.start, end)
        node_count = 1 + sum(child.node_count for child in children)
        if node_count > _MAX_NODE_COUNT:
            message = f"With its aliases expanded, the mapping exceeds the limit of {_MAX_NODE_COUNT:,} values."
            raise self._make_error(Code.MAPPING_LIMIT, message, span)
        if not isinstance(start_event, yaml.MappingStartEvent):
            return YamlNode(children, span, node_count=node_count)
        block = YamlNode({}, span, node_count=node_count)
        for key_node, member in zip(children[::2], children[1::2], strict=True):
            self._add_member(block, key_node, member)
        return block

    def _add_member(self, block: YamlNode, key_node: YamlNode, member: YamlNode) -> None:
        span = key_node.span
        if isinstance(key_node.value, dict | list):
            hint = "Quote a template that starts with `{{`."
            self._problems.append(Problem("A key must be a string.", span, hint=hint, code=Code.YAML_SYNTAX))
            return
        # The span also covers an anchor before the scalar.
        key = make_yaml_key(key_node.value, self._text[span.start : span.end].rpartition(" ")[2])
        if key in block:
            message = f"Duplicate key `{key}`; it is also on line {block.key_spans[key].line}."
            self._problems.append(Problem(message, span, code=Code.DUPLICATE_KEY))
            return
        block.members[key] = member
        block.key_spans[key] = span
        member.key_span = member.key_span or span

    def _make_error(self, code: Code, message: str, span: SourceSpan) -> MappingError:
        """Return an error that ends reading, with the problems found before it."""
        return MappingError([*self._problems, Problem(message, span, code=code)])
