"""The tree of a mapping's YAML, in which each node knows its source span."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

from ..diagnostics import SourceSpan
from ..ir.lookup_table import LookupTable
from ..runtime.values import make_hashable

YamlScalar = str | int | float | bool | None


@dataclass(frozen=True)
class NonStringKey:
    """A key such as `true`, `null` or `1.10`. It is `value` in a lookup table, and `text` everywhere else."""

    value: YamlScalar = field(compare=False)
    text: str = field(compare=False)
    # Keys are compared as JSON values: unlike in Python, true is not 1.
    comparison_key: Hashable

    def __str__(self) -> str:
        return self.text


YamlKey = str | NonStringKey


def make_yaml_key(value: YamlScalar, text: str) -> YamlKey:
    """Return the key for the scalar `value`, which is written as `text`."""
    return value if isinstance(value, str) else NonStringKey(value, text, make_hashable(value))


@dataclass
class YamlNode:
    """A scalar, a list or a block. A block is what YAML calls a mapping."""

    value: "YamlScalar | list[YamlNode] | dict[YamlKey, YamlNode]"
    span: SourceSpan
    # The span of each key, if this node is a block.
    key_spans: dict[YamlKey, SourceSpan] = field(default_factory=dict)
    # The span of the key under which this node was written, if it is a member of a block.
    key_span: SourceSpan | None = None
    # The number of nodes in this subtree, with aliases expanded.
    node_count: int = 1
    # Whether validation removed an invalid child, whose absence must not be reported as a second error.
    is_incomplete: bool = False
    # Whether a macro generated it.
    is_synthesized: bool = False
    # The label of its rule in diagnostics, if a macro has moved it under another key.
    label: str = ""

    @property
    def is_block(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def members(self) -> dict[YamlKey, "YamlNode"]:
        """The members of a block. Any other node has none."""
        return self.value if isinstance(self.value, dict) else {}

    @property
    def text(self) -> str:
        """The value of a node that the grammar requires to be a string."""
        return str(self.value)

    @property
    def entry_span(self) -> SourceSpan:
        """The span of its key if it has one, and otherwise its own."""
        return self.key_span or self.span

    def __contains__(self, key: YamlKey) -> bool:
        return key in self.members

    def __getitem__(self, key: YamlKey) -> "YamlNode":
        return self.members[key]

    def get(self, key: str) -> "YamlNode | None":
        return self.members.get(key)

    def get_text(self, key: str, default: str = "") -> str:
        """Return the string under `key`, or `default` if there is no such member."""
        return self[key].text if key in self else default

    def get_texts(self, key: str) -> list[str]:
        """Return the strings under `key`, which holds one string or a list of them."""
        return [node.text for node in as_node_list(self.get(key))]

    def get_json_value(self, key: str, default: Any = None) -> Any:
        """Return the JSON value under `key`, or `default` if there is no such member."""
        return self[key].to_json_value() if key in self else default

    def get_member(self, step: str | int) -> "YamlNode":
        """Return the child at `step`, which is an index or a key in the result of `to_json_value`."""
        if isinstance(self.value, list):
            return self.value[int(step)]
        return {str(key): member for key, member in self.members.items()}[str(step)]

    def omit_keys(self, *keys: str) -> "YamlNode":
        """Return a copy of this block without `keys`."""
        return replace(self, value={key: member for key, member in self.members.items() if key not in keys})

    def merge_members(self, other: "YamlNode") -> "YamlNode":
        """Return a copy of this block with the members of `other` added. A shared key takes its value from `other`."""
        return replace(self, value=self.members | other.members, key_spans=other.key_spans | self.key_spans)

    def remove_child(self, child: "YamlNode") -> None:
        """Remove the invalid `child` from this list or block."""
        self.is_incomplete = True
        if isinstance(self.value, list):
            self.value = [element for element in self.value if element is not child]
        else:
            self.value = {key: member for key, member in self.members.items() if member is not child}

    def to_json_value(self) -> Any:
        """Return this subtree as a JSON value."""
        if isinstance(self.value, dict):
            return {str(key): member.to_json_value() for key, member in self.value.items()}
        if isinstance(self.value, list):
            return [element.to_json_value() for element in self.value]
        return self.value

    def to_lookup_table(self) -> LookupTable:
        """Return this block as a lookup table, in which the keys keep their YAML types."""
        entries = []
        for key, result in self.members.items():
            lookup_key = key.value if isinstance(key, NonStringKey) else key
            entries.append((lookup_key, result.to_json_value()))
        return LookupTable(entries)


def as_node_list(node: YamlNode | None) -> list[YamlNode]:
    """Return the elements of a list, `[node]` for any other node, or [] for None."""
    if node is None:
        return []
    return node.value if isinstance(node.value, list) else [node]


def list_members(block: YamlNode | None) -> list[tuple[str, YamlNode, SourceSpan]]:
    """Return the key, the node and the key's span for each member of `block`, or [] for None."""
    if block is None:
        return []
    return [(str(key), member, block.key_spans[key]) for key, member in block.members.items()]
