"""Holds a finished conversion against the shapes that its mapping was accepted with."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from ..diagnostics import Problem, deduplicate_problems, format_count, format_display_path
from ..executor.conversion import Conversion
from ..readers.profiler import SourceProfile, profile_all_fields
from ..readers.records import SourceFile
from ..runtime.codes import Code
from ..runtime.paths import format_path
from .baseline import Baselines
from .compare import Comparison
from .conflicts import Contradictions
from .findings import FINDING_CODES, CheckReport, Finding
from .layouts import UnmatchedFileFinder
from .leaks import leaks, may_leak
from .null_values import Emptied
from .shape import SchemaBaseline
from .unmatched_files import UnmatchedFile, UnmatchedReason
from .unmatched_joins import unmatched

_RULES_NAMED = 4
_More = Callable[[Comparison, list[Finding]], Iterator[Finding]]


class DriftAnalysis:
    """`command` is how the user would check this same input, and `afterwards` what makes a change take effect."""

    def __init__(
        self, conversion: Conversion, shapes: Baselines, command: str, is_bundled: bool = False, afterwards: str = ""
    ) -> None:
        self._afterwards = afterwards
        self._fixing = "see how to fix a copy of the mapping" if is_bundled else "fix the mapping"
        self.conversion, self.shapes, self.command = conversion, shapes, command
        self.program, self.reader = conversion.program, conversion.context.reader
        self.problems = conversion.problems
        finder = UnmatchedFileFinder(conversion.context, shapes)
        self.strays = list(finder.strays())
        self.observations = dict(conversion.stats.profiles)
        for stray in self.strays:
            if stray.file and stray.source.name not in self.observations:
                self._observe(stray.file)
        self._overall = list(self._compared())
        for each in self._overall:
            if each.source.name in conversion.stats.profiles and (keys := {p[0] for p in each.vanished if not p[1:]}):
                self.strays += finder.holding(each.source, set(map(str, keys)))
        accepted = {form for shape in shapes.values() for form in shape.strangers}
        self._unmatched = [stray for stray in unmatched(conversion.context) if stray.fingerprint not in accepted]

    def _observe(self, file: SourceFile) -> None:
        """A file that was not recognised shows, when read as its source, which of its keys changed."""
        values = [(value, spot) for value, spot in self.reader.sample_records(file) if isinstance(value, dict)]
        observation = self.observations[file.source] = SourceProfile()
        observation.root = profile_all_fields(
            [value for value, _ in values], self.reader.scan_plans[file.source].profile_spec
        )
        observation.first_records = [(file, spot) for _, spot in values[:40]]

    def _compared(self) -> Iterator[Comparison]:
        failed_spans = {problem.place for problem in self.problems if problem.code is Code.MIGRATION_FAILED}
        for name, observation in self.observations.items():
            if any(migration.span in failed_spans for migration in self.program.spec.sources[name].migration_rules):
                continue  # A migration failed, so some records still have the legacy schema.
            yield Comparison(
                self.program.field_usage[name],
                self.shapes.get(name, SchemaBaseline()),
                SchemaBaseline.of(observation.root),
            )

    def _findings(self, comparison: Comparison, missed: set[str], more: _More | None) -> list[Finding]:
        name, emptied, contradictions = comparison.source.name, Emptied(comparison), Contradictions(comparison)
        is_amiss = (
            comparison.needs_detail
            or emptied.needs_records
            or contradictions.needs_records
            or may_leak(comparison)
            or (self.problems and comparison.lacking)
        )
        if records := self._examples(self.observations[name]) if more or is_amiss else []:
            detail = SchemaBaseline.of(profile_all_fields(records, self.reader.scan_plans[name].profile_spec))
            comparison = Comparison(comparison.expected, comparison.before, comparison.found, detail)
        is_stray = any(stray.source is comparison.source for stray in self.strays)
        errors = list(comparison.errors(missed, is_stray or bool(self.problems)))
        told = {path for each in errors for path in (each.path, each.new_path)}
        further = () if errors else (*leaks(comparison), *contradictions.errors(records))
        errors += [each for each in (*emptied.errors(records), *further) if each.path not in told]
        return [*errors, *(more(comparison, errors) if more else ())]

    def _examples(self, observation: SourceProfile) -> list[Any]:
        values = []
        for _, examples in groupby(sorted(observation.examples, key=lambda each: each[1]), lambda each: each[1].path):
            files, spots = zip(*examples, strict=True)
            values += [
                value for value, _ in self.reader.sample_records(files[0], set(spots)) if isinstance(value, dict)
            ]
        return values

    def drift(self, more: _More | None = None) -> list[Finding]:
        """`more` gives further findings of a source, from a close look at it and from its errors."""
        missed = {problem.path[-1] for problem in self.problems if problem.code is Code.FIELD_ABSENT}
        findings = [finding for comparison in self._overall for finding in self._findings(comparison, missed, more)]
        renamed = {finding.source for finding in findings if finding.is_certain}
        findings += (
            self._of_stray(stray)
            for stray in self.strays
            if not (stray.reason is UnmatchedReason.MISSING_REQUIRED_KEYS and stray.source.name in renamed)
        )
        # Any other change would explain a join that fails.
        if not any(finding.is_error for finding in findings):
            findings += map(self._of_stray, self._unmatched[:1])
        return [self._add_impact(finding) if finding.is_error else finding for finding in findings]

    @property
    def new_fields(self) -> dict[str, list[str]]:
        shown = {each.source.name: list(map(format_path, each.added)) for each in self._overall if each.added}
        # A list's elements can be watched by position too.
        return {
            name: [each for each in paths if ".*" not in each or each.replace(".*", "[]") not in paths]
            for name, paths in shown.items()
        }

    @property
    def strangers(self) -> list[UnmatchedFile]:
        """What accepting the input declares harmless."""
        return [*self.strays, *self._unmatched]

    def _of_stray(self, stray: UnmatchedFile) -> Finding:
        source, expected = stray.source, self.program.field_usage[stray.source.name]
        hint = stray.hint or (
            f"If the layout changed, add the new pattern to the source, or run `{self.command} --fix`. "
            "After `--accept`, such files are skipped."
        )
        problem = Problem(
            stray.format_message(),
            source.span,
            f"sources.{source.name}",
            format_display_path(stray.path),
            hint=hint,
            code=FINDING_CODES["files"],
        )
        rules = list(
            dict.fromkeys(
                read.rule.label
                for reads in expected.reads_by_path.values()
                for read in reads
                if read.rule is not source.layout
            )
        )
        missed = sum(
            self.conversion.stats.join_miss_counts[number]
            for number in UnmatchedFileFinder.joins_of(self.conversion.context, source)
        )
        return Finding(
            "files",
            True,
            problem,
            source.name,
            count=max(1, missed),
            file="" if stray.hint else stray.path,
            rules=rules,
            affects_verdict=any(map(expected.affects_verdict, expected.reads_by_path)),
        )

    def _add_impact(self, finding: Finding) -> Finding:
        targets = self.program.targets
        verdicts = sum(
            each.length
            for draft in self.conversion.documents
            if targets[draft.output_name].verdict_key
            for each in draft.arrays.values()
        )
        if len(finding.path) < 3 and finding.kind != "files":
            verdicts = min(verdicts, finding.count)
        problem = replace(finding.problem, impact=_format_impact(finding, verdicts), hint=self._format_hint(finding))
        return replace(finding, problem=problem.redact_secrets(self.conversion.stats.secrets))

    def _format_hint(self, finding: Finding) -> str:
        """Return the finding's hint, followed by the commands that resolve it."""
        sentences = [finding.problem.hint]
        if finding.is_certain:
            sentences.append(f"Run `{self.command} --fix` to {self._fixing}.")
        elif finding.new_path:
            sentences.append("If it is the same field, rename it in the rules, and list the old name under `formerly`.")
        # Only an input that converts can be accepted.
        if not self.conversion.has_failed:
            sentences.append(f"If the change is harmless, run `{self.command} --accept`.")
        sentences.append(self._afterwards)
        return " ".join(filter(None, sentences))

    def unexplained(self, drift: list[Finding]) -> list[Problem]:
        """The conversion's own problems, without those that only repeat a change."""
        explained = {finding.path[-1:] for finding in drift if finding.is_error and finding.kind == "gone"}
        return [problem for problem in self.problems if not problem.path or problem.path[-1:] not in explained]

    def check_report(self) -> CheckReport:
        findings = self.drift(Comparison.harmless_changes)
        problems = self.unexplained(findings)
        findings += _unlisted([problem for problem in problems if problem.code is Code.LOOKUP_MISS])
        findings += (
            Finding("failure", True, each, count=each.count)
            for each in deduplicate_problems(problems)
            if each.code is not Code.LOOKUP_MISS
        )
        findings.sort(key=lambda finding: (finding.problem.code is not Code.NOTHING_TO_CONVERT, not finding.is_error))
        records = {name: each.root.type_counts.total() for name, each in self.conversion.stats.profiles.items()}
        return CheckReport(findings, records, request=self.conversion.options)


def _format_impact(finding: Finding, max_verdict_count: int) -> str:
    """Return how many values and verdicts `finding` can make wrong, and through which rules."""
    values = format_count(finding.count, "value")
    if not finding.rules:
        return f"{values} of a private field could be exported."
    if not finding.affects_verdict:
        verdicts = "no verdicts"
    elif max_verdict_count:
        verdicts = f"up to {format_count(max_verdict_count, 'verdict')}"
    else:
        verdicts = "the verdicts that depend on them"
    rules = ", ".join(f"`{rule}`" for rule in finding.rules[:_RULES_NAMED])
    if len(finding.rules) > _RULES_NAMED:
        rules += f" and {len(finding.rules) - _RULES_NAMED} more"
    return f"{values} and {verdicts} ({rules})."


def _unlisted(problems: list[Problem]) -> Iterator[Finding]:
    counts = Counter((problem.place, problem.value) for problem in problems)
    for (place, value), count in counts.items():
        first = next(problem for problem in problems if (problem.place, problem.value) == (place, value))
        message = f"{value} is missing from the lookup table of `{first.rule}` ({format_count(count, 'record')})."
        yield Finding("unlisted", True, replace(first, message=message, value=""), count=count, rules=[first.rule])
