"""`mapengine check`."""

import os
import shlex
from collections.abc import Sequence
from typing import Any

import click

from ..options import Paths, add_input_options, json_option, parse_assignments
from ..progress import ProgressDisplay
from ..terminal import ExitStatus, Severity, format_source_counts, print_json, print_line, print_problem
lazy from ... import api, catalog
lazy from ...diagnostics import MappingError, Problem, format_count, format_display_path, format_unified_diff
lazy from ...drift.findings import CheckReport
lazy from ...runtime.codes import Code


@click.command("check")
@click.argument("mapping_name", metavar="MAPPING")
@add_input_options
@click.option(
    "--schema",
    "schemas",
    multiple=True,
    callback=parse_assignments,
    metavar="SOURCE=SCHEMA",
    help="Check a source against a JSON Schema file, or a Python class written as package.module:Model.",
)
@click.option("--fix", is_flag=True, help="Edit the mapping for each renamed or moved field whose fix can be verified.")
@click.option("--accept", is_flag=True, help="Add the input's schema to the baseline in the mapping's shape file.")
@json_option
def run_check_command(
    mapping_name: str, paths: Paths, fix: bool, accept: bool, as_json: bool, **options: Any
) -> ExitStatus:
    """Detect schema drift: input changes that break the mapping."""
    original_mapping = mapping = api.load(mapping_name)
    if fix and not os.path.isfile(mapping_name):
        raise _build_bundled_mapping_error(mapping_name, paths)
    inputs = paths if paths or options["schemas"] else [mapping.sample]
    with ProgressDisplay() as progress:
        options["progress"] = progress
        report = mapping.check(*inputs, **options)
        if fix:
            mapping, report = _apply_fixes(mapping, report, inputs, options)
        fixed_texts = {file: text for file, text in mapping.texts.items() if text != original_mapping.texts[file]}
        accepted_texts = mapping.accept(*inputs, **options) if accept else {}
        for file, text in (fixed_texts | accepted_texts).items():
            catalog.save_mapping(file, text)
        if accept:
            report = api.load(mapping_name).check(*inputs, **options)

    patch = "".join(
        format_unified_diff(original_mapping.texts[file], text, format_display_path(file))
        for file, text in fixed_texts.items()
    )
    if as_json:
        print_json({**report.as_json(), "patch": patch} if fix else report.as_json())
    else:
        if fix:
            click.echo(patch or "--fix found no edit that it could verify.\n")
        if accepted_texts:
            print_line(f"Wrote {' and '.join(map(format_display_path, accepted_texts))}")
        _print_report(report)
    return ExitStatus.SUCCESS if report.ok else ExitStatus.FAILURE


def _build_bundled_mapping_error(name: str, paths: Paths) -> MappingError:
    copy_path = os.path.join("mappings", f"{name}.yaml")
    check_command = shlex.join(["mapengine", "check", copy_path, *map(format_display_path, paths), "--fix"])
    hint = f"Edit a copy: run `mapengine copy {name} {copy_path}`, and then `{check_command}`."
    return MappingError(
        [Problem(f"--fix cannot edit the bundled mapping `{name}`.", hint=hint, code=Code.INVALID_OPTION)]
    )


def _apply_fixes(
    mapping: api.Mapping, report: CheckReport, inputs: Sequence[Any], options: dict[str, Any]
) -> tuple[api.Mapping, CheckReport]:
    """Return the fixed mapping and its report. This repeats until nothing changes, since one fix can expose another."""
    while True:
        fixed_mapping = mapping.fixed(report)
        if fixed_mapping.texts == mapping.texts:
            return mapping, report
        mapping = fixed_mapping
        report = mapping.check(*inputs, **options)


def _print_report(report: CheckReport) -> None:
    for finding in report.findings:
        print_problem(finding.problem, Severity.ERROR if finding.is_error else Severity.NOTE, stderr=False)
    if report.suggested:
        print_problem(api.build_suggestion_problem(report.suggested), Severity.NOTE, stderr=False)
    error_count = sum(finding.is_error for finding in report.findings)
    print_line(f"Found {format_count(error_count, 'error')}." if error_count else "No schema drift detected.")
    if report.records:
        print_line(f"Records read, by source: {format_source_counts(report.records)}")
