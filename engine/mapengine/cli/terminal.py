"""Writes lines, JSON and problems to the terminal, and defines the exit statuses."""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum, StrEnum
from typing import Any

import click

lazy from ..common.json_codec import encode_json
lazy from ..diagnostics import Problem
lazy from ..redaction import redact
lazy from ..runtime.values import replace_non_finite

_MAX_PRINTED_PROBLEMS = 30
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class ExitStatus(IntEnum):
    SUCCESS = 0
    # Bad data, or a failed check.
    FAILURE = 1
    # Bad arguments, or an invalid mapping.
    USAGE_ERROR = 2


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


_SEVERITY_COLORS = frozendict({Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "blue"})


def print_line(text: str, *, stderr: bool = False) -> None:
    click.echo(_sanitize_text(text), err=stderr)


def print_json(value: Any) -> None:
    click.echo(encode_json(replace_non_finite(value), indent=2).decode())


def print_problem(problem: Problem, severity: Severity, *, stderr: bool = True) -> None:
    """Print `problem` after a label such as `error[field-absent]:`, followed by a blank line."""
    label = click.style(f"{severity}[{problem.code}]:", fg=_SEVERITY_COLORS[severity], bold=True)
    click.echo(f"{label} {_sanitize_text(str(problem))}\n", err=stderr)


def print_problems(problems: Sequence[Problem], severity: Severity = Severity.ERROR) -> None:
    """Print the first problems to standard error, and the number of the others."""
    for problem in problems[:_MAX_PRINTED_PROBLEMS]:
        print_problem(problem, severity)
    omitted_count = len(problems) - _MAX_PRINTED_PROBLEMS
    if omitted_count > 0:
        print_line(f"… and {omitted_count:,} more. With --json, `apply` and `check` list them all.", stderr=True)


def _sanitize_text(text: str) -> str:
    """Return `text` with credentials masked and control characters escaped, so data cannot control the terminal."""
    return _CONTROL_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), redact(text))


def format_truncated_list(items: Sequence[str], max_count: int) -> str:
    """Return the first `max_count` items and the number of the others: "a, b and 3 more"."""
    text = ", ".join(items[:max_count])
    if len(items) > max_count:
        text += f" and {len(items) - max_count:,} more"
    return text


def format_source_counts(counts: Mapping[str, int]) -> str:
    """Return each source's name with its count: "tasks (7), runs (180)"."""
    return ", ".join(f"{source} ({count:,})" for source, count in counts.items())
