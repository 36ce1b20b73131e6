"""Formats a mapping's generated code for reading, for `mapengine compile`."""

import textwrap

import black

from ..compiler.plan_description import describe_plans
from ..compiler.program import Program

_LINE_LENGTH = 120


def format_python_listing(program: Program) -> str:
    """Return the untraced code of `program`, after comments that describe its execution plan."""
    comments = []
    for description in describe_plans(program):
        # Escaping keeps a line break in the mapping's text from ending the comment.
        escaped_description = ascii(description)[1:-1]
        comments += textwrap.wrap(escaped_description, _LINE_LENGTH, initial_indent="# ", subsequent_indent="#     ")
    return format_python("\n".join([*comments, "", program.untraced.source]))


def format_python(code: str) -> str:
    return black.format_str(code, mode=black.Mode(line_length=_LINE_LENGTH))
