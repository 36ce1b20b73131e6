"""The format-independent blocks of a review. Their strings use the inline markup of `markup`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

# One line, or several.
type Cell = str | list[str]


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str


class Paragraph(NamedTuple):
    text: str
    # A bold opening.
    lead: str = ""


class ListBlock(NamedTuple):
    items: list[str]
    is_numbered: bool = False


class ReviewRow(NamedTuple):
    cells: Sequence[Cell]
    anchor: str = ""
    # The anchor of the full rule that this row summarizes.
    rule_anchor: str = ""


class TableBlock(NamedTuple):
    headings: list[str]
    rows: list[ReviewRow]


class CodeBlock(NamedTuple):
    text: str
    language: str = "text"


class ExampleValue(NamedTuple):
    """A scalar or an empty collection in an example record."""

    value: Any
    # The anchors of the rules that read or wrote it.
    rule_anchors: tuple[str, ...] = ()
    # Whether the short version of the example includes it.
    is_main: bool = False


class Pane(NamedTuple):
    title: str
    # Nested lists and dicts of `ExampleValue`.
    content: Any


class ExampleBlock(NamedTuple):
    """One output record, and the input that it was converted from."""

    before: list[Pane]
    after: Pane


class FieldTracer(NamedTuple):
    """The position of the HTML page's "Follow a field" widget. Markdown renders nothing for it."""


class CollapsibleBlock(NamedTuple):
    title: str
    anchor: str
    blocks: list[Block]


type Block = Heading | Paragraph | ListBlock | TableBlock | CodeBlock | ExampleBlock | FieldTracer | CollapsibleBlock
