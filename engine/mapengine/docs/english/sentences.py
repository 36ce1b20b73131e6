"""Renders values and conditions as whole sentences."""

from ...ir.nodes import TRUE, Node
from ..doc_nodes import Omission
from ..markup import format_sentence
from ..simplifier import list_branches
from .conditions import describe_condition
from .context import PhraseContext
from .values import describe_value


def describe_branches(node: Node, context: PhraseContext) -> list[str]:
    """Return one sentence for each branch of `node`, followed by the branch's note."""
    branches = list_branches(node)
    has_single_outcome = len(branches) == 2 and isinstance(branches[1].value, Omission)
    sentences = []
    for index, (condition, value, note) in enumerate(branches):
        if condition == TRUE and index == 0:
            prefix = ""
        elif condition == TRUE:
            if isinstance(value, Omission) and not note:
                continue
            prefix = "otherwise "
        elif index == 0:
            prefix = f"{'only if' if has_single_outcome else 'if'} {describe_condition(condition, context)}: "
        else:
            prefix = f"or if {describe_condition(condition, context)}: "
        sentences.append(f"{format_sentence(prefix + describe_value(value, context))} {note}".strip())
    return sentences


def describe_clauses(clauses: list[Node], context: PhraseContext) -> list[str]:
    """Return one sentence for each of `clauses`, without notes."""
    return [format_sentence(describe_value(clause, context)) for clause in clauses]


def describe_requirement(condition: Node, context: PhraseContext) -> list[str]:
    """Return the sentence "Only if ...", or no sentence if `condition` always holds."""
    if condition == TRUE:
        return []
    return [format_sentence(f"only if {describe_condition(condition, context)}")]
