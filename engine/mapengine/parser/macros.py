"""The interface through which a target adds keys to the language, by expanding them to ordinary rules."""

import json
from collections.abc import Callable
from typing import Any, ClassVar

from ..diagnostics import Problem, SourceSpan
from .grammar import KeySpec
from .yaml_nodes import YamlNode, make_yaml_key

# Returns whether all names in a rule are defined at the level of its document, outside the loops of the lists.
DocumentScopeTest = Callable[[YamlNode], bool]


class MacroExpander:
    """The base class, which adds no keys."""

    # New sections of the grammar, and new keys for its existing sections.
    sections: ClassVar[dict[str, dict[str, KeySpec]]] = {}

    def expand_root(self, root: YamlNode) -> None:
        """Modify the validated `root` in place, before any of it is parsed."""

    def expand_fields(
        self, root: YamlNode, output: YamlNode, is_in_document_scope: DocumentScopeTest, problems: list[Problem]
    ) -> YamlNode:
        """Return the `fields` of `output` with their macros expanded."""
        return output["fields"]


def synthesize_node(value: Any, span: SourceSpan) -> YamlNode:
    """Return the dict, list or scalar `value` as a synthesized node at `span`.

    A YamlNode within `value` is kept, with its own span. A dict member that is None is omitted.
    """
    if isinstance(value, YamlNode):
        return value
    if isinstance(value, list):
        return YamlNode([synthesize_node(element, span) for element in value], span, is_synthesized=True)
    if not isinstance(value, dict):
        return YamlNode(value, span, is_synthesized=True)
    block = YamlNode({}, span, is_synthesized=True)
    for member_name, member_value in value.items():
        if member_value is None:
            continue
        key = make_yaml_key(member_name, json.dumps(member_name))
        member = synthesize_node(member_value, span)
        block.members[key] = member
        block.key_spans[key] = span if member.is_synthesized else member.entry_span
    return block
