"""Reports, as Markdown, how two versions of a mapping differ in their rules, their input schema and their output."""

import math
from collections.abc import Iterator
from dataclasses import replace
from tempfile import TemporaryDirectory

from ..compiler.codegen.standalone import evaluate_constant
from ..compiler.loader import load_program
from ..compiler.program import Program
from ..diagnostics import deduplicate_problems, format_count
from ..docs.changes import describe_rule_changes
from ..docs.markdown import escape_prose, render_table
from ..drift.checker import DriftChecker
from ..drift.editing import Move
from ..drift.fix import adapt_to_moved_fields
from ..executor.conversion import Conversion, run_conversion
from ..executor.document_sinks import DocumentSink
from ..executor.mapper import EncodingOptions
from ..executor.options import ExecutionOptions
from ..ir.sources import MigrationRule
from .baseline_diff import describe_baseline_changes
from .document_diff import compare_conversions
from .document_diff_table import render_document_diff

_MAX_LISTED_PROBLEMS = 5


def diff_mappings(
    old: DriftChecker, new: DriftChecker, old_options: ExecutionOptions | None, new_options: ExecutionOptions | None
) -> str:
    """Return the report. It compares the output only if both `old_options` and `new_options` give an input."""
    rule_changes = list(describe_rule_changes(old.program, new.program))
    lines = ["### Rules", "", *(rule_changes or ["No rule changed.", ""])]
    baseline_rows = list(
        describe_baseline_changes(old.load_stored_baselines(), new.load_stored_baselines(), new.program)
    )
    if baseline_rows:
        lines += ["### Input schema", "", *render_table(["Source", "Field", "Change"], baseline_rows)]
    if old_options and new_options:
        lines += ["### Effect on the data", ""]
        lines += _describe_output_changes(old.program, new.program, old_options, new_options)
    return "\n".join(lines).rstrip() + "\n"


def _describe_output_changes(
    old_program: Program, new_program: Program, old_options: ExecutionOptions, new_options: ExecutionOptions
) -> Iterator[str]:
    if old_options.paths != new_options.paths:
        yield "The old mapping ran on the old input, and the new mapping on the new input."
    elif moves := list(_find_new_moves(old_program, new_program)):
        old_program = load_program(adapt_to_moved_fields(old_program.texts, moves))
        yield "Both mappings ran on this input. The old mapping read the moved fields at their new paths."
    else:
        yield "Both mappings ran on this input."
    yield ""

    with TemporaryDirectory() as old_spool_directory, TemporaryDirectory() as new_spool_directory:
        old_conversion = _convert_leniently(old_program, old_options, old_spool_directory)
        new_conversion = _convert_leniently(new_program, new_options, new_spool_directory)
        yield from _describe_problems(old_conversion, "old")
        yield from _describe_problems(new_conversion, "new")
        yield from render_document_diff(compare_conversions(old_conversion, new_conversion))


def _convert_leniently(program: Program, options: ExecutionOptions, spool_directory: str) -> Conversion:
    sink = DocumentSink(EncodingOptions(spool_directory=spool_directory))
    return run_conversion(program, replace(options, keep_going=True), sink)


def _describe_problems(conversion: Conversion, version_name: str) -> Iterator[str]:
    problems = deduplicate_problems(conversion.problems)
    if not problems:
        return
    yield f"The {version_name} mapping fails on this input, so only the records that it converted are compared:"
    yield ""
    for problem in problems[:_MAX_LISTED_PROBLEMS]:
        yield f"- {escape_prose(problem.message)} ({format_count(problem.count, 'time')})"
    yield ""


def _find_new_moves(old_program: Program, new_program: Program) -> Iterator[Move]:
    """Yield each invertible `formerly` entry that only `new_program` has, for a field that `old_program` reads."""
    for name, new_source in new_program.spec.sources.items():
        old_source = old_program.spec.sources.get(name)
        if old_source is None:
            continue
        existing_moves = {(migration.old_path, migration.path) for migration in old_source.migration_rules}
        for migration in new_source.migration_rules:
            old_path = migration.old_path
            if not old_path or old_path == migration.path or (old_path, migration.path) in existing_moves:
                continue
            factor = _find_scale_factor(migration)
            if factor is not None and old_path in old_program.field_usage[name].watched_paths:
                yield Move(name, old_path, migration.path, factor, was_whole=factor < 1)


def _find_scale_factor(migration: MigrationRule) -> float | None:
    """Return the non-zero constant by which `migration` multiplies a value, or None if it does anything else."""
    if migration.when or migration.lookup_table:
        return None
    factors = []
    for step in migration.steps:
        if step.name not in ("multiply", "divide") or len(step.arguments) != 1:
            return None
        operand = evaluate_constant(step.arguments[0].node)
        if type(operand) not in (int, float) or operand == 0:
            return None
        factors.append(operand if step.name == "multiply" else 1 / operand)
    return math.prod(factors)
