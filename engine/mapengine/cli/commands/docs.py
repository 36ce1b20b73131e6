"""`mapengine docs`."""

import os
from pathlib import Path
from typing import Any

import click

from ..options import Paths, add_input_options
from ..progress import ProgressDisplay
from ..terminal import print_line
lazy from ... import api
lazy from ...diagnostics import DataError, Problem
lazy from ...runtime.codes import Code
lazy from ...writers.user_files import write_user_file


@click.command("docs")
@click.argument("mapping_name", metavar="MAPPING")
@add_input_options
@click.option(
    "-o",
    "--out",
    "output_path",
    default="",
    metavar="FILE",
    help="Output file: HTML if it ends in .html, else Markdown. Default: Markdown on standard output.",
)
@click.option("--since", default="", metavar="REV", help="Render only the changes since this git revision.")
@click.option("--check", "check_only", is_flag=True, help="Write nothing; exit with status 1 if FILE is out of date.")
def run_docs_command(mapping_name: str, paths: Paths, output_path: str, check_only: bool, **options: Any) -> None:
    """Render a mapping's documentation for review."""
    if check_only and not output_path:
        raise click.UsageError("--check requires -o FILE.")
    is_html = output_path.lower().endswith((".html", ".htm"))
    with ProgressDisplay() as progress:
        mapping = api.load(mapping_name)
        text = mapping.docs(*paths, format="html" if is_html else "markdown", progress=progress, **options)
    content = text.encode(errors="replace")
    if check_only:
        _check_docs(output_path, content)
    elif output_path:
        _write_docs(output_path, content)
    else:
        click.echo(content, nl=False)


def _check_docs(path: str, expected_content: bytes) -> None:
    """Raise DataError unless the file at `path` has `expected_content`, apart from line endings."""
    if _read_existing_content(path).replace(b"\r\n", b"\n") != expected_content:
        hint = "Run the same command without --check."
        raise DataError([Problem(f"{path} is out of date.", hint=hint, code=Code.DOCS_OUT_OF_DATE)])
    print_line(f"{path} is up to date.")


def _write_docs(path: str, content: bytes) -> None:
    """Write `content` to `path`. Raises DataError if that would overwrite anything but generated docs."""
    existing_content = _read_existing_content(path)
    if existing_content and api.DOCS_MARKER.encode() not in existing_content:
        message = f"The output file {path} already exists, and `mapengine docs` did not write it."
        raise DataError([Problem(message, hint="Choose another name for -o.", code=Code.OUTPUT_EXISTS)])
    write_user_file(path, content)
    print_line(f"Wrote {path}")


def _read_existing_content(path: str) -> bytes:
    return Path(path).read_bytes() if os.path.isfile(path) else b""
