"""Assembles the sections of a mapping's review, in the order of a maintainer's questions."""

from collections.abc import Iterator
from functools import cached_property

from ..compiler.program import Program
from ..executor.conversion import Conversion
from .blocks import Block, FieldTracer, Heading, ListBlock, Paragraph
from .context import ReviewContext
from .markup import format_sentence
from .reference import build_reference
from .sections.appendix import build_appendix
from .sections.before_after import build_before_after
from .sections.dropped_fields import build_dropped_fields
from .sections.field_table import build_field_tables
from .sections.overview import build_overview
from .sections.verdicts import build_verdicts


class Review:
    """The docs of one mapping, independent of their output format."""

    def __init__(self, program: Program, conversion: Conversion | None) -> None:
        """`conversion` supplies the examples. Without it there are none."""
        self.spec = program.spec
        self.context = ReviewContext(program, conversion)
        self.reference = build_reference(self.context)

    @cached_property
    def blocks(self) -> list[Block]:
        """The description and each section that has content."""
        context = self.context
        sections = {
            "What goes in and comes out": build_overview(context),
            "How the verdict and the scores are decided": build_verdicts(context, self.reference),
            "Where each field goes": [*build_field_tables(context), FieldTracer()],
            "What is dropped": build_dropped_fields(context),
            "Questions and decisions": self._build_questions(),
            "One record, before and after": build_before_after(context),
            "Everything else": build_appendix(context, self.reference),
        }
        blocks: list[Block] = []
        if self.spec.description:
            blocks.append(Paragraph(self.spec.description))
        for title, section in sections.items():
            if section_blocks := list(section):
                blocks.append(Heading(2, title, context.anchors.allocate_anchor(title)))
                blocks += section_blocks
        return blocks

    def _build_questions(self) -> Iterator[Block]:
        if self.spec.questions:
            yield ListBlock(self.spec.questions, is_numbered=True)
        for heading, text in self.spec.decisions.items():
            yield Paragraph(text, lead=format_sentence(heading))
