"""`mapengine apply`."""

import os
from typing import Any

import click

from ..options import Paths, add_input_options, json_option
from ..progress import ProgressDisplay
from ..terminal import ExitStatus, print_json, print_line, print_problems
lazy from ... import api
lazy from ...diagnostics import deduplicate_problems, format_count, format_display_path
lazy from ...executor.report import Report
lazy from ...redaction import redact
lazy from ..conversion_report import format_report


@click.command("apply")
@click.argument("mapping_name", metavar="MAPPING")
@add_input_options
@click.option(
    "-o", "--out", "output_directory", default="out", show_default=True, metavar="DIR", help="Output directory."
)
@click.option("--pretty", is_flag=True, help="Indent the output documents.")
@click.option(
    "--keep-going",
    is_flag=True,
    help="Convert the valid records, list the invalid ones in a rejects file, and exit with status 1 if there are any.",
)
@json_option
def run_apply_command(
    mapping_name: str, paths: Paths, output_directory: str, as_json: bool, **options: Any
) -> ExitStatus:
    """Convert files or directories."""
    mapping = api.load(mapping_name)
    if not paths and mapping.sample:
        sample_paths = ", ".join(map(format_display_path, mapping.sample))
        print_line(f"No PATH given; converting the mapping's sample: {sample_paths}", stderr=as_json)
    inputs = paths or [mapping.sample]
    with ProgressDisplay() as progress:
        report = mapping.write(*inputs, out=output_directory, progress=progress, **options)
    if as_json:
        display_directory = redact(format_display_path(output_directory))
        print_json({"ok": not report.rejected, "output_directory": display_directory, **report.as_json()})
    else:
        _print_report(report, output_directory)
    return ExitStatus.FAILURE if report.rejected else ExitStatus.SUCCESS


def _print_report(report: Report, output_directory: str) -> None:
    for line in format_report(report, output_directory):
        print_line(line)
    if report.rejected:
        print_problems(deduplicate_problems(report.rejected))
        rejects_path = format_display_path(os.path.join(output_directory, report.rejects_file))
        error_count = format_count(len(report.rejected), "error")
        print_line(f"Some records were not converted: {error_count}, listed in {rejects_path}", stderr=True)
