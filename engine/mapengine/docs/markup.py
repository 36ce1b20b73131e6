"""The inline markup that the Markdown and HTML renderers share: code spans and links. All else is plain text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..common.json_codec import encode_json

FIELD_TRACER_ANCHOR = "follow-a-field"
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)(?P<code>.+?)(?<!`)\1(?!`)")
# Links are delimited by control characters, so that no author's text is taken for one.
_LINK = re.compile("\x01(?P<anchor>[a-z0-9_-]+)\x02(?P<label>[^\x01\x03]*)\x03")


def make_fence(text: str, min_length: int = 1) -> str:
    """Return a run of backticks that is longer than any in `text`."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(min_length, longest_run + 1)


def format_code(text: str) -> str:
    """Return `text` as a code span on one line."""
    text = " ".join(text.splitlines())
    fence = make_fence(text)
    padding = " " if len(fence) > 1 or not text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def split_code_spans(text: str) -> Iterator[tuple[str, re.Match[str] | None]]:
    """Yield each segment of plain text with the code span that follows it, if any. The span has the group "code"."""
    offset = 0
    for code_span in _CODE_SPAN.finditer(text):
        yield text[offset : code_span.start()], code_span
        offset = code_span.end()
    yield text[offset:], None


def format_constant(value: Any) -> str:
    """Return the JSON of `value` as a code span."""
    return format_code(encode_json(value).decode())


def format_link(label: str, anchor: str) -> str:
    return f"\x01{anchor}\x02{strip_links(label)}\x03"


def split_links(text: str) -> Iterator[tuple[str, str]]:
    """Yield the segments of `text` as `(text, anchor)`. The anchor is empty outside a link."""
    offset = 0
    for link in _LINK.finditer(text):
        yield text[offset : link.start()], ""
        yield link["label"], link["anchor"]
        offset = link.end()
    yield text[offset:], ""


def strip_links(text: str) -> str:
    """Return `text` with each link replaced by its label."""
    return _LINK.sub(r"\g<label>", text)


def strip_link_labels(text: str) -> str:
    """Return `text` with each link replaced by its anchor, so that a reworded label compares equal."""
    return _LINK.sub(r"<\g<anchor>>", text)


def measure_lines(lines: Iterable[str]) -> int:
    """Return the number of characters that `lines` have as one line, without link markup."""
    return len(strip_links(" ".join(lines)))


def join_series(items: Sequence[str], conjunction: str = "and") -> str:
    """Return "a, b and c"."""
    if len(items) <= 1:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def format_code_series(texts: Iterable[str], conjunction: str = "and") -> str:
    """Return "`a`, `b` and `c`"."""
    return join_series([format_code(text) for text in texts], conjunction)


def join_sentences(*sentences: str) -> str:
    """Join the non-empty `sentences` with spaces."""
    return " ".join(filter(None, sentences))


def capitalize_text(text: str) -> str:
    """Return `text` with its first character in upper case, also if that is in the label of a link."""
    link = _LINK.match(text)
    start = link.start("label") if link else 0
    return text[:start] + text[start : start + 1].upper() + text[start + 1 :]


def format_sentence(text: str) -> str:
    """Return `text` capitalized and with final punctuation. An empty string stays empty."""
    if text and not text.endswith((".", ":", "?")):
        text += "."
    return capitalize_text(text)


class AnchorAllocator:
    """Allocates the unique link targets of one document."""

    def __init__(self) -> None:
        self._used_anchors = {FIELD_TRACER_ANCHOR}

    def allocate_anchor(self, text: str) -> str:
        """Return a slug of `text`, with a numeric suffix if the slug is already in use."""
        slug = re.sub(r"[^a-z0-9_]+", "-", text.lower()).strip("-") or "x"
        anchor = slug
        suffix = 1
        while anchor in self._used_anchors:
            suffix += 1
            anchor = f"{slug}-{suffix}"
        self._used_anchors.add(anchor)
        return anchor
