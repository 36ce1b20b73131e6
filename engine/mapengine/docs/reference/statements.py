"""The statement type, and the helpers that all parts of the reference share."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ...ir.nodes import Node
from ...ir.rules import Rule
from ..context import ReviewContext
from ..doc_nodes import Clause, map_children
from ..english.sentences import describe_branches
from ..english.templates import find_multiline_template, render_template_outline
from ..field_uses import FieldUses
from ..markup import join_sentences


@dataclass
class Statement:
    """One row of the reference."""

    # Identifies the statement in another version of the mapping. It need not be unique.
    key: str
    subject: str
    # The generated sentences, as opposed to the author's `note`.
    lines: list[str]
    note: str = ""
    anchor: str = ""
    example: str = ""
    # The outline of the multi-line template in the rule, if it has one.
    template_outline: str = ""
    rule: Rule | None = None
    uses: FieldUses = field(default_factory=dict)


def build_value_statement(context: ReviewContext, key: str, subject: str, value: Node) -> Statement:
    """Return a statement with a sentence for each branch of `value`. A multi-line template is outlined separately."""
    template = find_multiline_template(value)
    if template is None:
        return Statement(key, subject, describe_branches(value, context.phrases))
    lines = describe_branches(_replace_node(value, template, Clause("the text shown below")), context.phrases)
    return Statement(key, subject, lines, template_outline=render_template_outline(template, context.phrases))


def _replace_node(node: Node, old: Node, new: Node) -> Node:
    if node is old:
        return new
    return map_children(node, lambda child: _replace_node(child, old, new))


def describe_noted_clauses(context: ReviewContext, clauses: Iterable[Node]) -> list[str]:
    """Return a sentence for each of `clauses`, followed by its note."""
    return [*describe_branches(clause, context.phrases) for clause in clauses]


def collect_notes(rule: Rule, lines: list[str]) -> str:
    """Return the notes of `rule` and of the rules in its body, without those that `lines` already contain."""
    is_already_shown = any(rule.note in line for line in lines)
    notes = ["" if is_already_shown else rule.note]
    notes += [collect_notes(child, lines) for child in rule.children]
    return join_sentences(*dict.fromkeys(notes))
