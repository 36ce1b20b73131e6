"""Rewrites a boolean value as a decision table, in which each row has a constant outcome."""

from collections.abc import Iterator

from ...ir import nodes
from ...ir.nodes import TRUE, Node
from ..doc_nodes import FALSE, Conjunction, Failure, Lookup, LookupMiss, LoopElement, Omission
from ..english.values import group_lookup_keys
from ..logic import conjoin, disjoin, flatten_operands, negate
from ..simplifier import Branch, list_branches, simplify_condition


def build_decision_table(verdict: Node) -> list[Branch]:
    """Return the reachable rows of `verdict`. The first row that applies counts, and the last always applies."""
    branches = list_branches(verdict)
    match branches:
        case [Branch(condition, Lookup()) as lookup, Branch(_, nodes.Literal()) as fallback]:
            # With the fallback first, the lookup's rows need not repeat the condition.
            branches = [fallback._replace(condition=negate(condition)), lookup._replace(condition=TRUE)]
    rows = []
    for branch in branches:
        first_row, *other_rows = _expand_branch(branch.condition, branch.value)
        rows += [first_row._replace(note=branch.note), *other_rows]
    return _remove_redundant_rows(rows)


def make_verdict_explicit(condition: Node) -> Node:
    """Return `field == true` if `condition` is a plain field, since a verdict can only be true or false."""
    if isinstance(condition, nodes.Field | LoopElement):
        return nodes.Comparison(condition, TRUE, "==")
    return condition


def _expand_branch(condition: Node, value: Node) -> Iterator[Branch]:
    match value:
        case nodes.Literal() | Failure() | Omission():
            yield Branch(condition, value)
        case Lookup():
            yield from _expand_lookup(condition, value)
        case _:
            yield Branch(conjoin(condition, make_verdict_explicit(simplify_condition(value))), TRUE)
            yield Branch(condition, FALSE)


def _expand_lookup(condition: Node, lookup: Lookup) -> Iterator[Branch]:
    """Yield a row for each result of `lookup`, and one for a value that it does not list."""
    subject = lookup.subject
    conjuncts = flatten_operands(condition, Conjunction)
    # A subject that equals a non-empty key is not empty, so that conjunct is redundant.
    implies_non_empty = subject in conjuncts and all(lookup.table)
    if implies_non_empty:
        conjuncts = [conjunct for conjunct in conjuncts if conjunct != subject]
    for keys, result in group_lookup_keys(lookup.table):
        matches_key = disjoin(*(nodes.Comparison(subject, nodes.Literal(key), "==") for key in keys))
        yield Branch(conjoin(*conjuncts, simplify_condition(matches_key)), nodes.Literal(result))
    if condition == TRUE:
        yield Branch(TRUE, Failure())
    else:
        yield Branch(conjoin(*conjuncts, LookupMiss(subject, excludes_empty=implies_non_empty)), Failure())


def _remove_redundant_rows(rows: list[Branch]) -> list[Branch]:
    """Remove unreachable rows, and rows without a note that only anticipate the outcome of the default row."""
    default_index = next(index for index, row in enumerate(rows) if row.condition == TRUE)
    default_row = rows[default_index]
    conditional_rows = [row for row in rows[:default_index] if row.condition != FALSE]
    while conditional_rows and conditional_rows[-1].value == default_row.value and not conditional_rows[-1].note:
        conditional_rows.pop()
    return [*conditional_rows, default_row]
