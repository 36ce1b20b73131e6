"""`mapengine reverse`."""

from typing import Any

import click

from ..options import Paths, jobs_option, params_option
from ..terminal import Severity, format_truncated_list, print_line, print_problems
lazy from ... import api
lazy from ...diagnostics import format_count
lazy from ...readers.exhaustion import locate_exhaustion

_MAX_LISTED_FILES = 5


@click.command("reverse")
@click.argument("mapping_name", metavar="MAPPING")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("-o", "--out", "output_directory", required=True, metavar="DIR", help="Output directory.")
@params_option
@jobs_option
def run_reverse_command(mapping_name: str, files: Paths, output_directory: str, **options: Any) -> None:
    """Convert output documents back to the source format."""
    with locate_exhaustion(files):
        reversal = api.load(mapping_name).reverse(*files, out=output_directory, **options)
    print_problems(reversal.notes, Severity.WARNING)
    record_count = format_count(sum(map(len, reversal.encoded_files.values())), "record")
    print_line(f"Wrote {record_count} in {format_count(len(reversal.encoded_files), 'file')} to {output_directory}")
    if reversal.replaced:
        print_line(f"Replaced {format_truncated_list(reversal.replaced, _MAX_LISTED_FILES)}")
    if reversal.unchecked:
        print_line(f"Edits to these fields cannot be detected or reversed: {', '.join(reversal.unchecked)}")
