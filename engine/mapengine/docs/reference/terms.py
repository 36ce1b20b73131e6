"""Statements that define terms: the lets, defines, tables and joins that other statements link to."""

from collections.abc import Iterator

from ..context import ReviewContext
from ..doc_nodes import DescribedValue, TableRows, Term
from ..english.names import describe_term_negation, format_term_heading
from ..english.sentences import describe_branches
from ..english.values import describe_value
from ..markup import capitalize_text
from .statements import Statement, build_value_statement, collect_notes, describe_noted_clauses


def resolve_all_terms(context: ReviewContext) -> list[Term]:
    """Return all terms, including those of the tables and lets that no field refers to."""
    resolver = context.inliner.symbols
    for table_name in context.spec.tables:
        resolver.resolve_table(table_name)
    for rule in context.spec.rules:
        for symbol in rule.scope.lets:
            resolver.resolve_symbol(symbol)
    return resolver.terms


def describe_term(context: ReviewContext, term: Term) -> Statement:
    subject = format_term_heading(term)
    match term.definition:
        case TableRows(clauses):
            statement = Statement(term.anchor, subject, describe_noted_clauses(context, clauses))
            statement.uses = context.use_finder.find_deciding_uses(*clauses)
        case DescribedValue(description):
            statement = Statement(term.anchor, subject, describe_branches(description, context.phrases))
            statement.uses = context.use_finder.find_deciding_uses(description)
        case definition:
            statement = build_value_statement(context, term.anchor, subject, definition)
            statement.uses = context.use_finder.find_uses(definition)
    statement.lines += describe_term_negation(term)
    statement.anchor = term.anchor
    statement.rule = term.rule
    if term.rule:
        statement.note = collect_notes(term.rule, statement.lines)
    return statement


def describe_inlined_notes(context: ReviewContext) -> Iterator[Statement]:
    """Yield the notes of the rules that are written out where they are used, and so have no term."""
    for rule, value in context.inliner.symbols.inlined_rules.items():
        if notes := collect_notes(rule, lines=[]):
            subject = capitalize_text(describe_value(value, context.phrases))
            yield Statement(f"note on {rule.label}", subject, lines=[], note=notes)
