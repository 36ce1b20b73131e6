"""Runs the command that `sys.argv` names, and turns its errors into messages and an exit status."""

import io
import os
import sys

import click

from .commands import commands
from .terminal import ExitStatus, print_json, print_problems
lazy from ..diagnostics import MapengineError, MappingError, Problem, format_display_path
lazy from ..runtime.codes import Code


def run_command() -> int:
    """Return the command's exit status. Raises KeyboardInterrupt after Ctrl-C."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return commands.main(prog_name="mapengine", standalone_mode=False) or ExitStatus.SUCCESS
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
    except (MemoryError, RecursionError, OSError) as error:
        _print_errors([_convert_system_error(error)])
        return ExitStatus.FAILURE
    except MapengineError as error:
        _print_errors(error.problems)
        return ExitStatus.USAGE_ERROR if isinstance(error, MappingError) else ExitStatus.FAILURE


def _convert_system_error(error: MemoryError | RecursionError | OSError) -> Problem:
    """Return the problem for an error that the engine could not attribute to an input file."""
    if isinstance(error, MemoryError):
        return Problem("Out of memory.", code=Code.SYSTEM_ERROR)
    if isinstance(error, RecursionError):
        return Problem("A value is nested too deeply to process.", code=Code.SYSTEM_ERROR)
    message = error.strerror or str(error)
    if error.filename:
        message += f": {format_display_path(os.fsdecode(error.filename))}"
    return Problem(message, code=Code.SYSTEM_ERROR)


def _print_errors(problems: list[Problem]) -> None:
    # The error can come from an argument's callback, before click has parsed the other options.
    if "--json" in sys.argv:
        print_json({"ok": False, "problems": [problem.as_json() for problem in problems]})
    else:
        print_problems(problems)
