"""The reference: every rule of a mapping in full, as English statements.

The review's appendix shows it, the HTML page traces fields through it, and two versions are compared by it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..context import ReviewContext
from ..entries import FieldEntry
from .inputs import describe_legacy_formats, describe_parameters, describe_sources
from .outputs import describe_fields, describe_totals
from .statements import Statement
from .terms import describe_inlined_notes, describe_term, resolve_all_terms


class ReferencePart(NamedTuple):
    title: str
    # The title where it precedes a statement's subject.
    short_title: str
    statements: list[Statement]
    # The output whose fields this part states, if it does.
    document: FieldEntry | None = None


class MappingReference(NamedTuple):
    # Only the parts that have statements.
    parts: list[ReferencePart]

    def iterate_statements(self) -> Iterator[Statement]:
        for part in self.parts:
            yield from part.statements


def build_reference(context: ReviewContext) -> MappingReference:
    parts = []
    for document in context.documents:
        title = context.format_document_title(document)
        field_statements = list(describe_fields(context, document))
        parts.append(ReferencePart(f"Every field of the {title}", title, field_statements, document))
    totals = list(describe_totals(context))
    inputs = [*describe_sources(context), *describe_parameters(context)]
    legacy_formats = list(describe_legacy_formats(context))
    # The terms come last, since any statement above can add one.
    terms = resolve_all_terms(context)
    value_terms = [describe_term(context, term) for term in terms if not term.is_table_or_join]
    matching_terms = [describe_term(context, term) for term in terms if term.is_table_or_join]
    statements_by_title = {
        "Checks against your totals": totals,
        "Terms": [*value_terms, *describe_inlined_notes(context)],
        "How records are matched": matching_terms,
        "Input files and parameters": inputs,
        "Older shapes of the input": legacy_formats,
    }
    parts += [ReferencePart(title, title, statements) for title, statements in statements_by_title.items()]
    return MappingReference([part for part in parts if part.statements])
