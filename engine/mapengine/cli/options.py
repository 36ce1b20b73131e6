"""The arguments and options that several commands share."""

import os
from collections.abc import Callable
from typing import Any

import click

lazy from ..converter import resolve_input_paths

type Paths = tuple[str, ...]

_ENCODING_HELP = "Encoding of text files that are not UTF-8, such as cp1252."


def parse_assignments(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """Return the values of a repeated NAME=VALUE option as a dict."""
    assignments = {}
    for assignment in values:
        name, separator, value = assignment.partition("=")
        if not separator:
            raise click.BadParameter(f"expected {option.metavar}, not {assignment!r}")
        assignments[name] = value
    return assignments


def _parse_encodings(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """Return the values of a repeated [SOURCE=]NAME option as a dict. A NAME without a source has the key ""."""
    encodings = {}
    for value in values:
        source, _, encoding = value.rpartition("=")
        encodings[source] = encoding
    return encodings


def resolve_paths(context: click.Context, argument: click.Parameter, paths: Paths) -> Paths:
    """Return `paths` with each pipe copied to a temporary file, since a command may read its input several times."""
    return tuple(context.with_resource(resolve_input_paths(paths)))


encoding_option = click.option("--encoding", default="", metavar="NAME", help=_ENCODING_HELP)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
params_option = click.option(
    "--set",
    "params",
    multiple=True,
    callback=parse_assignments,
    metavar="NAME=VALUE",
    help="Set a parameter of the mapping. Repeatable.",
)
jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    default=lambda: os.process_cpu_count() or 1,
    metavar="N",
    help="Number of worker processes for large inputs. Default: one per CPU core.",
)
_paths_argument = click.argument("paths", nargs=-1, callback=resolve_paths, metavar="[PATH]...")
_source_encodings_option = click.option(
    "--encoding",
    multiple=True,
    callback=_parse_encodings,
    metavar="[SOURCE=]NAME",
    help=f"{_ENCODING_HELP} With SOURCE=, it applies to that source only.",
)


def add_input_options[F: Callable[..., Any]](command: F) -> F:
    """Add the `paths` argument and the options `params`, `encoding` and `jobs`, which `Mapping`'s methods take."""
    return _paths_argument(params_option(_source_encodings_option(jobs_option(command))))
