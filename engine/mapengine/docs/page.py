"""Renders a review as one self-contained HTML page."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from ..ir.rules import Rule
from ..redaction import redact
from .blocks import (
    Block,
    Cell,
    CodeBlock,
    CollapsibleBlock,
    ExampleBlock,
    FieldTracer,
    Heading,
    ListBlock,
    Paragraph,
    TableBlock,
)
from .markup import FIELD_TRACER_ANCHOR, split_code_spans, split_links
from .panes import PaneLimits, lay_out_content
from .review import Review
from .sections.field_tracer import build_field_graph

# The positions after a `.` or `/` in a path, where a browser may wrap it.
_PATH_BREAK = re.compile(r"(?<=\w[./])|(?<=[]}][./])")
_PANE_LIMITS = PaneLimits(max_string_length=300, max_array_elements=12, max_object_members=120)
_MAX_YAML_LINES = 29
# The template's tests, as in `block is heading`.
_BLOCK_TESTS = frozendict(
    heading=Heading,
    paragraph=Paragraph,
    list_block=ListBlock,
    table_block=TableBlock,
    code_block=CodeBlock,
    field_tracer=FieldTracer,
    example_block=ExampleBlock,
    collapsible_block=CollapsibleBlock,
)


def render_page(review: Review) -> str:
    yaml_by_anchor = {
        statement.anchor: _extract_yaml(statement.rule)
        for statement in review.reference.iterate_statements()
        if statement.rule and not statement.rule.is_synthesized
    }
    template = _create_environment().get_template("page.html")
    page = template.render(
        title=review.spec.title,
        blocks=review.blocks,
        contents=list(_iterate_contents(review.blocks)),
        graph=build_field_graph(review.context, review.reference),
        yaml_by_anchor=yaml_by_anchor,
    )
    # Input data can contain lone surrogates, which UTF-8 cannot encode.
    return page.encode(errors="replace").decode()


def _create_environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["prose"] = _render_prose
    environment.filters["redact"] = redact
    environment.filters["pane_lines"] = partial(lay_out_content, limits=_PANE_LIMITS)
    for test_name, block_type in _BLOCK_TESTS.items():
        environment.tests[test_name] = _make_type_test(block_type)
    return environment


def _make_type_test(block_type: type) -> Any:
    return lambda block: isinstance(block, block_type)


def _iterate_contents(blocks: Iterable[Block]) -> Iterator[Heading]:
    """Yield the entries of the table of contents."""
    for block in blocks:
        match block:
            case Heading():
                yield block
            case CollapsibleBlock(title, anchor):
                yield Heading(3, title, anchor)
            case FieldTracer():
                yield Heading(3, "Follow a field", FIELD_TRACER_ANCHOR)


def _render_prose(text: Cell) -> Markup:
    """Return redacted HTML for inline markup. Each line of a list becomes a paragraph."""
    if isinstance(text, list):
        return Markup().join(Markup("<p>%s</p>") % _render_prose(line) for line in text if line)
    html = Markup()
    for segment, anchor in split_links(redact(text)):
        content = _render_code_spans(segment)
        html += Markup('<a href="#%s">%s</a>') % (anchor, content) if anchor else content
    return html


def _render_code_spans(text: str) -> Markup:
    html = Markup()
    for plain_text, code_span in split_code_spans(text):
        html += escape(plain_text)
        if code_span:
            wrappable_code = Markup(_PATH_BREAK.sub("<wbr>", escape(code_span["code"].strip())))
            html += Markup("<code>%s</code>") % wrappable_code
    return html


def _extract_yaml(rule: Rule) -> str:
    """Return the first line of `rule` and the lines indented under it, or "" if they exceed `_MAX_YAML_LINES`."""
    span = rule.span
    first_line, *following_lines = span.text[span.start :].split("\n")
    margin = span.column - 1
    # The span of a field covers only its key. That of a list item covers several keys, which all start at the margin.
    is_list_item = span.end > span.start + len(first_line)
    min_indent = margin if is_list_item else margin + 1
    lines = [first_line]
    for line in following_lines:
        indent = len(line) - len(line.lstrip())
        if line.strip() and indent < min_indent:
            break
        lines.append(line[margin:])
    if len(lines) > _MAX_YAML_LINES:
        return ""
    return str(redact("\n".join(lines).rstrip()))
