"""The section "Everything else": one collapsible table for each part of the reference."""

from collections.abc import Iterator

from ..blocks import Block, Cell, CodeBlock, CollapsibleBlock, Paragraph, ReviewRow, TableBlock
from ..context import ReviewContext
from ..reference import MappingReference, ReferencePart
from ..reference.statements import Statement

_LEGEND = (
    "Every rule, in full. "
    "“Absent” includes null. “Empty” is absent, `false`, or an empty text, list or object; 0 is not empty. "
    "“A, or else B” is B where A is empty. A step after a comma applies to all before it."
)
_FIELD_LEGEND = (
    "A value that is absent stops the conversion, unless it is in a condition, or its rule says “if present” or gives "
    "another. A time without a zone is read as UTC."
)


def build_appendix(context: ReviewContext, reference: MappingReference) -> Iterator[Block]:
    yield Paragraph(_LEGEND)
    for part in reference.parts:
        yield CollapsibleBlock(part.title, context.anchors.allocate_anchor(part.title), list(_build_part(part)))


def _build_part(part: ReferencePart) -> Iterator[Block]:
    if part.document:
        yield Paragraph(_FIELD_LEGEND)
    yield _build_table(part.statements)
    for statement in part.statements:
        if statement.template_outline:
            yield Paragraph(f"The text of {statement.subject}:")
            yield CodeBlock(statement.template_outline)


def _build_table(statements: list[Statement]) -> TableBlock:
    has_examples = any(statement.example for statement in statements)
    rows = []
    for statement in statements:
        cells: list[Cell] = [statement.subject, [*statement.lines, statement.note]]
        if has_examples:
            cells.append(statement.example)
        rows.append(ReviewRow(cells, statement.anchor))
    return TableBlock(["What", "Rule", "Example"] if has_examples else ["What", "Rule"], rows)
