"""Diagnostics as data: `Problem`, the exceptions that carry problems, and helpers that format values for messages."""

import difflib
import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from .common.json_codec import encode_json
from .redaction import NO_SECRETS, SecretSet, redact
from .runtime.codes import Code

# The name prefix of the temporary directory that holds input read from a pipe.
PIPE_DIRECTORY_PREFIX = "mapengine-piped-"

_MAX_OTHER_LOCATIONS = 2
_MAX_EXCERPT_WIDTH = 100
# How many characters before a span stay visible when its line is too long to show in full.
_EXCERPT_CONTEXT_WIDTH = 40
_LABEL_WIDTH = 8


@dataclass(frozen=True)
class SourceSpan:
    """The characters `text[start:end]` of the mapping file `file`. Lines and columns count from 1."""

    file: str
    text: str = field(repr=False, compare=False)
    start: int = 0
    end: int = 0

    @property
    def line(self) -> int:
        return self.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.text.rfind("\n", 0, self.start)

    @property
    def excerpt(self) -> str:
        """The whole line on which the span starts."""
        line_start = self.start - self.column + 1
        return self.text[line_start:].partition("\n")[0]

    def narrow_to(self, fragment: str) -> "SourceSpan":
        """Return the span of the first occurrence of `fragment` inside this span, or this span if there is none."""
        start = self.text.find(fragment, self.start, self.end)
        if not fragment or start < 0:
            return self
        return replace(self, start=start, end=start + len(fragment))

    def as_json(self) -> dict[str, Any]:
        return {
            "file": format_display_path(self.file),
            "line": self.line,
            "column": self.column,
            "excerpt": self.excerpt,
        }

    def __str__(self) -> str:
        return f"{format_display_path(self.file)}:{self.line}:{self.column}"


@dataclass
class Problem:
    """One error, warning or note. Programs should test `code`, since the wording of `message` can change."""

    message: str
    # The position in the mapping, and the label of the rule there.
    place: SourceSpan | None = None
    rule: str = ""
    # The file or record in the input, and a preview of the offending value.
    location: str = ""
    value: str = ""
    hint: str = ""
    # How many records have this problem, and the locations of the first few after `location`.
    count: int = 1
    other_locations: list[str] = field(default_factory=list)
    code: Code = field(kw_only=True)
    # For schema drift: the output values that could be wrong.
    impact: str = ""
    # For an absent or null value: its keys, as the rule writes them.
    path: tuple[str, ...] = ()

    def redact_secrets(self, secrets: SecretSet) -> "Problem":
        """Return this problem with `secrets` masked in its message, location, value and hint."""
        if secrets == NO_SECRETS:
            return self
        message, location, value, hint = redact([self.message, self.location, self.value, self.hint], secrets=secrets)
        return replace(self, message=message, location=location, value=value, hint=hint)

    def as_json(self) -> dict[str, Any]:
        """Return the non-empty fields, redacted, as `--json` and rejects files show them."""
        fields = {
            "code": self.code.value,
            "message": self.message,
            "mapping": self.place.as_json() if self.place else None,
            "rule": self.rule,
            "input": self.location,
            "value": self.value,
            "impact": self.impact,
            "hint": self.hint,
            "count": self.count,
            "other_locations": self.other_locations,
        }
        return {key: redact(value) for key, value in fields.items() if value}

    def __str__(self) -> str:
        lines = [self.message]
        if self.location:
            lines.append(_format_detail("input", self._format_locations()))
        if self.value:
            lines.append(_format_detail("value", self.value))
        if self.place:
            if self.rule:
                lines.append(_format_detail("rule", f"{self.rule} at {self.place}"))
            else:
                lines.append(_format_detail("at", str(self.place)))
            lines += _format_excerpt(self.place)
        if self.impact:
            lines.append(_format_detail("impact", self.impact))
        if self.hint:
            lines.append(_format_detail("hint", self.hint))
        return str(redact("\n".join(lines)))

    def _format_locations(self) -> str:
        locations = [self.location, *self.other_locations]
        unlisted_count = self.count - len(locations)
        suffix = f" and {unlisted_count:,} more" if unlisted_count else ""
        return ", ".join(locations) + suffix


def _format_detail(label: str, text: str) -> str:
    return f"{label + ':':>{_LABEL_WIDTH}} {text}"


def _format_excerpt(span: SourceSpan) -> list[str]:
    """Return the source line of `span`, shortened if it is long, and a line of carets that underlines the span."""
    excerpt = span.excerpt
    indent = span.column - 1
    if len(excerpt) > _MAX_EXCERPT_WIDTH and indent > _EXCERPT_CONTEXT_WIDTH:
        excerpt = "…" + excerpt[indent - _EXCERPT_CONTEXT_WIDTH + 1 :]
        indent = _EXCERPT_CONTEXT_WIDTH
    excerpt = excerpt[:_MAX_EXCERPT_WIDTH]
    caret_count = max(1, min(span.end - span.start, len(excerpt) - indent))
    return [
        f"{span.line} |".rjust(_LABEL_WIDTH + 1) + f" {excerpt}",
        "|".rjust(_LABEL_WIDTH + 1) + f" {' ' * indent}{'^' * caret_count}",
    ]


def deduplicate_problems(problems: Iterable[Problem]) -> list[Problem]:
    """Return one problem for each message and mapping position, with the count and first locations of its group."""
    groups: dict[tuple[str, SourceSpan | None], Problem] = {}
    for problem in problems:
        key = (problem.message, problem.place)
        first = groups.get(key)
        if first is None:
            groups[key] = replace(problem, other_locations=list(problem.other_locations))
        elif problem.location != first.location:
            first.count += problem.count
            if len(first.other_locations) < _MAX_OTHER_LOCATIONS:
                first.other_locations.append(problem.location)
    return list(groups.values())


class MapengineError(Exception):
    """The base class of every error that mapengine raises. `problems` lists its diagnostics."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = deduplicate_problems(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.problems))


class MappingError(MapengineError):
    """The mapping, or an argument of the call, is invalid."""


class DataError(MapengineError):
    """The input cannot be converted, or the output cannot be written."""


class ExpressionError(Exception):
    """An expression that cannot be parsed or resolved. `fragment` is its offending text, for the caller to locate."""

    def __init__(self, message: str, fragment: str = "", hint: str = "", *, code: Code) -> None:
        super().__init__(message)
        self.message = message
        self.fragment = fragment
        self.hint = hint
        self.code = code


def format_unified_diff(old_text: str, new_text: str, file_name: str) -> str:
    lines = difflib.unified_diff(
        old_text.splitlines(), new_text.splitlines(), f"a/{file_name}", f"b/{file_name}", n=1, lineterm=""
    )
    return "".join(f"{line}\n" for line in lines)


def preview_value(value: Any, key: str = "", width: int = 100) -> str:
    """Return `value` as JSON of at most `width` characters, redacted as if it were stored under `key`."""
    text = encode_json(redact(value, key)).decode()
    return text if len(text) <= width else text[: width - 1] + "…"


def format_display_path(path: str) -> str:
    """Return `path` relative to the working directory or to `~`, so that messages do not reveal the user's name."""
    if not os.path.isabs(path):
        return path
    if PIPE_DIRECTORY_PREFIX in path:
        return os.path.basename(path)
    working_directory = os.path.join(os.getcwd(), "")
    if path.startswith(working_directory):
        return path.removeprefix(working_directory)
    home_directory = os.path.join(os.path.expanduser("~"), "")
    if path.startswith(home_directory):
        return "~/" + path.removeprefix(home_directory)
    return path


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by `noun`, in the plural unless `count` is 1: "1 file", "1,200 files"."""
    if count == 1 or noun.endswith("s"):
        return f"{count:,} {noun}"
    return f"{count:,} {noun}s"
