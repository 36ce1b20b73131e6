"""Determines what an adapter's `from_openeval` can return: whole source records, or some of their fields."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..analysis.copies import KeyPath
from ..analysis.invertibility import find_inverse_plans
from ..compiler.program import Program
from ..ir.outputs import Output
from ..targets.evalport.documents import SuiteTarget
from ..tools.reverse.copied_fields import find_copied_fields


@dataclass(frozen=True)
class RoundTrip:
    # The sources whose records can be rebuilt in full, and whether a Suite is enough for one of them.
    reversible_sources: list[str]
    is_suite_reversible: bool
    # If no source is reversible: the source of which a test case has some fields, and their paths in the test case.
    partial_source: str
    copied_fields: dict[KeyPath, KeyPath]
    irreversible_sources: list[str]


def analyze_round_trip(program: Program) -> RoundTrip:
    reversible_sources: dict[str, None] = {}
    is_suite_reversible = False
    for output in program.spec.outputs.values():
        for source_name in _iterate_reversible_sources(program, output):
            reversible_sources[source_name] = None
            is_suite_reversible |= isinstance(program.targets[output.name], SuiteTarget)
    partial_source, copied_fields = ("", {}) if reversible_sources else find_suite_copies(program)
    irreversible_sources = [
        name for name in list_record_sources(program) if name not in reversible_sources and name != partial_source
    ]
    return RoundTrip(list(reversible_sources), is_suite_reversible, partial_source, copied_fields, irreversible_sources)


def _iterate_reversible_sources(program: Program, output: Output) -> Iterator[str]:
    for rules in output.streamed_lists.values():
        for rule in rules:
            for plan in find_inverse_plans(program.spec, program.dataflow, rule):
                if not plan.unsupported_reason:
                    yield plan.source.name


def find_suite_copies(program: Program) -> tuple[str, dict[KeyPath, KeyPath]]:
    """Return the result of `find_copied_fields` for the first Suite output, or ("", {}) if there is none."""
    for name, output in program.spec.outputs.items():
        if isinstance(program.targets[name], SuiteTarget):
            return find_copied_fields(program, output)
    return "", {}


def list_record_sources(program: Program) -> list[str]:
    """Return the names of the sources that have records: all but skipped sources and directories."""
    return [name for name, source in program.spec.sources.items() if not source.skip and not source.is_directory]
