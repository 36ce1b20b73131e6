"""Renders a review as GitHub Flavored Markdown."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence

from ..redaction import redact
from ..runtime.values import NO_VALUE
from .blocks import (
    Block,
    Cell,
    CodeBlock,
    CollapsibleBlock,
    ExampleBlock,
    Heading,
    ListBlock,
    Pane,
    Paragraph,
    TableBlock,
)
from .markup import make_fence, split_code_spans, split_links
from .panes import PaneLimits, PaneLine, filter_content, lay_out_content
from .review import Review

_SPECIAL_CHARACTER = re.compile(r"[\\`*<>\[\]~$&]|(?<![^\W_])_|_(?![^\W_])|^[#+-]|!$")
_LINK_TARGET = re.compile(r"\]\(#([\w-]+)\)")
_BRIEF_LIMITS = PaneLimits(max_string_length=40, max_array_elements=4, max_object_members=40, line_width=110)
_FULL_LIMITS = PaneLimits(max_string_length=80, max_array_elements=8, max_object_members=80, line_width=110)
_MAX_BRIEF_PANE_LINES = 16
_MAX_FULL_PANE_LINES = 100


def render_markdown(review: Review, level: int = 1) -> str:
    """Return `review` as Markdown, with its title as a heading of `level`."""
    # A first pass finds the anchors that links use, so that the others are not written.
    draft_lines = _render_blocks(review.blocks, level, linked_anchors=set())
    linked_anchors = set(_LINK_TARGET.findall("\n".join(draft_lines)))
    lines = [*_render_heading(review.spec.title, level), *_render_blocks(review.blocks, level, linked_anchors)]
    return str(redact("\n".join(lines).rstrip() + "\n"))


def escape_prose(text: str) -> str:
    """Return `text` as one line of Markdown, in which only code spans and the docs' own links are markup."""
    line = " ".join(text.strip().splitlines())
    segments = []
    for segment, anchor in split_links(line):
        escaped = _escape_outside_code(segment)
        segments.append(f"[{escaped}](#{anchor})" if anchor else escaped)
    return "".join(segments)


def _escape_outside_code(text: str) -> str:
    return "".join(
        _SPECIAL_CHARACTER.sub(r"\\\g<0>", plain_text) + (code_span[0] if code_span else "")
        for plain_text, code_span in split_code_spans(text)
    )


def render_table(headings: list[str], rows: Iterable[Sequence[Cell]], anchors: Sequence[str] = ()) -> list[str]:
    """Return the lines of a table, or no lines if `rows` is empty. `anchors` has a name or "" for each row."""
    rendered_rows = [[_render_cell(cell) for cell in row] for row in rows]
    if not rendered_rows:
        return []
    for cells, anchor in zip(rendered_rows, anchors, strict=False):
        if anchor:
            cells[0] = f'<a name="{anchor}"></a>{cells[0]}'
    delimiters = ["---" for _ in headings]
    lines = [f"| {' | '.join(cells)} |" for cells in [headings, delimiters, *rendered_rows]]
    return [*lines, ""]


def _render_cell(cell: Cell) -> str:
    lines = [cell] if isinstance(cell, str) else cell
    return "<br>".join(escape_prose(line) for line in lines if line).replace("|", r"\|")


def render_code_block(text: str, language: str = "text") -> list[str]:
    fence = make_fence(text, min_length=3)
    return [fence + language, text.rstrip("\n"), fence, ""]


def _render_blocks(blocks: Iterable[Block], title_level: int, linked_anchors: set[str]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(level, text):
                yield from _render_heading(text, title_level + level - 1)
            case Paragraph(text, lead):
                bold_lead = f"**{escape_prose(lead)}** " if lead else ""
                yield bold_lead + escape_prose(text)
                yield ""
            case ListBlock(items, is_numbered):
                for number, item in enumerate(items, 1):
                    marker = f"{number}." if is_numbered else "-"
                    yield f"{marker} {escape_prose(item)}"
                yield ""
            case TableBlock(headings, rows):
                anchors = [row.anchor if row.anchor in linked_anchors else "" for row in rows]
                yield from render_table(headings, (row.cells for row in rows), anchors)
            case CodeBlock(text, language):
                yield from render_code_block(text, language)
            case ExampleBlock():
                yield from _render_example(block)
            case CollapsibleBlock(title, _, inner_blocks):
                yield from _render_details(title, _render_blocks(inner_blocks, title_level, linked_anchors))


def _render_heading(text: str, level: int) -> list[str]:
    return [f"{'#' * level} {escape_prose(text)}", ""]


def _render_details(title: str, lines: Iterable[str]) -> list[str]:
    summary = html.escape(" ".join(title.split()))
    return ["<details>", f"<summary>{summary}</summary>", "", *lines, "</details>", ""]


def _render_example(example: ExampleBlock) -> Iterator[str]:
    for caption, panes in [("The main values, shortened. Before:", example.before), ("After:", [example.after])]:
        yield caption
        yield ""
        yield from _render_panes(_select_main_values(panes), _BRIEF_LIMITS, _MAX_BRIEF_PANE_LINES)
    full_lines = _render_panes([*example.before, example.after], _FULL_LIMITS, _MAX_FULL_PANE_LINES)
    yield from _render_details("The same record with its other values", full_lines)


def _select_main_values(panes: list[Pane]) -> list[Pane]:
    filtered_panes = [Pane(title, filter_content(content, lambda value: value.is_main)) for title, content in panes]
    return [pane for pane in filtered_panes if pane.content is not NO_VALUE]


def _render_panes(panes: list[Pane], limits: PaneLimits, max_line_count: int) -> list[str]:
    lines = []
    for title, content in panes:
        pane_lines = _pack_lines(lay_out_content(content, limits), limits.line_width)
        if len(pane_lines) > max_line_count:
            pane_lines = [*pane_lines[: max_line_count - 1], " …"]
        lines.append(f"// {' '.join(title.split())}")
        lines += pane_lines
    return render_code_block("\n".join(lines), "jsonc")


def _pack_lines(lines: Iterable[PaneLine], line_width: int) -> list[str]:
    """Return `lines` as indented text, in which adjacent one-line members of an object share a line."""
    packed_lines: list[str] = []
    previous = None
    for line in lines:
        text = line.key + line.text
        follows_sibling = previous is not None and previous.key and previous.depth == line.depth
        is_whole_member = line.key and not line.text.endswith(("{", "["))
        if follows_sibling and is_whole_member and len(packed_lines[-1]) + len(text) < line_width:
            packed_lines[-1] += f" {text}"
        else:
            packed_lines.append(" " * line.depth + text)
        previous = line
    return packed_lines
