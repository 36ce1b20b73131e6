"""A program whose rules and code were written out, as an adapter package has them."""

from dataclasses import replace
from pathlib import Path

from ..analysis.rule_analyzer import analyze_dataflow
from ..compiler.linking import LinkedModule
from ..compiler.program import Program
from ..diagnostics import MappingError, Problem
from ..drift.checker import DriftChecker
from ..ir.mapping import MappingSpec
from ..parser.includes import MappingTexts
from ..targets import create_target
from .failures import explaining


def build_prebuilt_program(spec: MappingSpec, module: LinkedModule) -> Program:
    """Return the program of an adapter package. Its traced variant reruns `module` and explains the traceback."""
    problems: list[Problem] = []
    targets = {name: create_target(output, problems) for name, output in spec.outputs.items()}
    dataflow = analyze_dataflow(spec, problems)
    if problems:
        raise MappingError(problems)
    return Program(
        texts=MappingTexts(spec.file, spec.text),
        spec=spec,
        targets=targets,
        dataflow=dataflow,
        untraced=module,
        build_traced=lambda: explaining(module),
    )


def create_prebuilt_checker(spec: MappingSpec, module: LinkedModule, package_directory: Path) -> DriftChecker:
    """Return the drift checker of an adapter, whose baseline is the shape file in `package_directory`."""
    program = build_prebuilt_program(
        replace(spec, sample=[], shape_file=str(package_directory / spec.shape_file)), module
    )
    checker = DriftChecker(program, spec.file, False, lambda path: Path(path).read_text("utf-8"))
    checker.afterwards = (
        "Edit the mapping that this adapter was generated from, and then run `mapengine package` again."
    )
    return checker
