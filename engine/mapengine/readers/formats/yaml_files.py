"""Decodes YAML data files. Scalars follow YAML 1.1 as PyYAML reads it, since PyYAML writes most of these files."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from ...parser.yaml_reader import SafeLoader
from ...runtime import limits
from ...runtime.normalization import NESTING_LIMIT_REASON, REPETITION_LIMIT_REASON, to_json_key, to_json_value
from ..errors import LineError, NotUtf8Error
from ..records import RecordLocation
from .base import Documents

# A smaller file cannot nest deeply enough to overflow the C parser's stack.
_MAX_UNCHECKED_BYTES = 4000
_MAP_TAG = "tag:yaml.org,2002:map"
_MERGE_TAG = "tag:yaml.org,2002:merge"
_SCIENTIFIC_TAG = "!scientific"
# JavaScript writes 1e-100, which is a string in YAML 1.1. Only normalized notation is accepted, because PyYAML writes
# a hash such as 1234e56 without quotes.
_SCIENTIFIC_NUMBER = re.compile(r"[-+]?[0-9](\.[0-9]+)?[eE][-+]?[0-9]{1,3}\Z")

_Entry = tuple[yaml.Node, yaml.Node]


class _DataLoader(SafeLoader):  # type: ignore[misc,valid-type]
    """Constructs objects with string keys, since `true`, `1` and `1.0` are one key in a dict."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._flattened_nodes: set[yaml.MappingNode] = set()

    def construct_json_object(self, node: yaml.Node) -> Iterator[dict[str, Any]]:
        """Yield an empty object and then fill it, as PyYAML requires of a constructor that supports cycles."""
        if not isinstance(node, yaml.MappingNode):
            raise LineError("a value with the tag `!!map` is not a mapping", _get_line(node))
        members: dict[str, Any] = {}
        yield members
        self.flatten_mapping(node)
        key_tags: dict[str, str] = {}
        for key_node, value_node in node.value:
            key = self._construct_key(key_node)
            # An entry may override a merged one, but the integer 1 does not override the string "1".
            if key_tags.setdefault(key, key_node.tag) != key_node.tag:
                raise _make_duplicate_key_error(key, key_node)
            members[key] = self.construct_object(value_node)

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        """Expand the merge keys of `node`. Raises LineError if two of its explicit entries conflict."""
        if node in self._flattened_nodes:
            return
        self._flattened_nodes.add(node)
        explicit_entries = [entry for entry in node.value if entry[0].tag != _MERGE_TAG]
        super().flatten_mapping(node)
        self._reject_conflicts(explicit_entries)

    def _reject_conflicts(self, entries: list[_Entry]) -> None:
        value_nodes: dict[str, yaml.Node] = {}
        for key_node, value_node in entries:
            key = self._construct_key(key_node)
            if key in value_nodes and not _is_same_scalar(value_nodes[key], value_node):
                raise _make_duplicate_key_error(key, key_node)
            value_nodes[key] = value_node

    def _construct_key(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise LineError("a key must be a scalar, not a sequence or a mapping", _get_line(node))
        if node.tag in (self.DEFAULT_SCALAR_TAG, _SCIENTIFIC_TAG):
            return str(node.value)
        return to_json_key(self.construct_object(node))


_DataLoader.add_constructor(_MAP_TAG, _DataLoader.construct_json_object)
_DataLoader.add_constructor(_SCIENTIFIC_TAG, _DataLoader.construct_yaml_float)
_DataLoader.add_implicit_resolver(_SCIENTIFIC_TAG, _SCIENTIFIC_NUMBER, list("-+0123456789"))


def decode_yaml_file(content: bytes, path: str) -> Documents:
    """Return each non-null document, or each non-null element of a document that is a sequence."""
    try:
        if len(content) > _MAX_UNCHECKED_BYTES:
            _check_nesting(content)
        documents = [(value, line) for value, line in _load_documents(content) if value is not None]
    except yaml.reader.ReaderError:
        raise NotUtf8Error(RecordLocation(path)) from None
    except yaml.MarkedYAMLError as error:
        if error.problem_mark is None:
            raise
        raise LineError(str(error.problem), error.problem_mark.line + 1) from None
    # One call converts all values, so that the limit on repetition applies to the whole file.
    values = to_json_value([value for value, _ in documents], len(content))
    locations = [RecordLocation(path, line=line) for _, line in documents]
    return list(zip(values, locations, strict=True))


def _load_documents(content: bytes) -> Iterator[tuple[Any, int]]:
    loader = _DataLoader(content)
    may_have_merge_keys = b"<<" in content
    while loader.check_node():
        root = loader.get_node()
        if may_have_merge_keys:
            _count_expanded_nodes(root, {}, len(content) + limits.REPEATED_VALUES)
        nodes = root.value if isinstance(root, yaml.SequenceNode) else [root]
        for node in nodes:
            yield loader.construct_document(node), _get_line(node)


def _check_nesting(content: bytes) -> None:
    depth = 0
    for event in yaml.parse(content, SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
            if depth > limits.NESTING_DEPTH:
                raise ValueError(NESTING_LIMIT_REASON)
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1


def _count_expanded_nodes(node: yaml.Node, counts: dict[yaml.Node, int], max_count: int) -> int:
    """Return the number of nodes in `node` with aliases expanded. Raises ValueError if it exceeds `max_count`.

    PyYAML expands merge keys while it loads, before `to_json_value` can apply the limit.
    """
    if node not in counts and isinstance(node, yaml.CollectionNode):
        counts[node] = 1
        children = node.value
        if isinstance(node, yaml.MappingNode):
            children = [child for entry in node.value for child in entry]
        counts[node] += sum(_count_expanded_nodes(child, counts, max_count) for child in children)
        if counts[node] > max_count:
            raise ValueError(REPETITION_LIMIT_REASON)
    return counts.get(node, 1)


def _is_same_scalar(left: yaml.Node, right: yaml.Node) -> bool:
    return isinstance(left, yaml.ScalarNode) and (left.tag, left.value) == (right.tag, right.value)


def _make_duplicate_key_error(key: str, node: yaml.Node) -> LineError:
    return LineError(f"two entries of one mapping have the key `{key}`. Rename or remove one", _get_line(node))


def _get_line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1
