"""`mapengine init`."""

import os

import click

from ..options import Paths, encoding_option, resolve_paths
from ..terminal import Severity, print_line, print_problems
lazy from ...diagnostics import DataError, Problem
lazy from ...parameters import validate_encoding
lazy from ...runtime.codes import Code
lazy from ...tools.scaffold.generator import generate_scaffold
lazy from ...writers.user_files import write_user_file


@click.command("init")
@click.argument("paths", nargs=-1, required=True, callback=resolve_paths, metavar="PATH...")
@click.option("-o", "--out", "output_path", default="", metavar="FILE", help="Output file. Default: standard output.")
@encoding_option
def run_init_command(paths: Paths, output_path: str, encoding: str) -> None:
    """Generate a draft mapping from sample files."""
    validate_encoding(encoding)
    if os.path.lexists(output_path):
        message = f"The output file {output_path} already exists."
        raise DataError([Problem(message, hint="Choose another name for -o.", code=Code.OUTPUT_EXISTS)])
    scaffold = generate_scaffold(list(paths), os.path.dirname(output_path) or ".", encoding)
    print_problems(scaffold.read_errors, Severity.WARNING)
    if output_path:
        write_user_file(output_path, scaffold.text.encode(errors="replace"))
        if scaffold.todo_lines:
            print_line(f"Wrote {output_path}. Before you run it, fill in:")
        else:
            print_line(f"Wrote {output_path}. Check the lines marked GUESS, then run: mapengine apply {output_path}")
    else:
        click.echo(scaffold.text, nl=False)
    for line in scaffold.todo_lines:
        print_line(f"  {line}", stderr=not output_path)
