"""An execution that gives documents, and its report."""

from itertools import count

from ..common.filenames import normalize_filename
from ..compiler.program import Program
from ..diagnostics import Problem
from ..readers.records import RecordLocation
from ..redaction import redact
from ..runtime.codes import Code
from .document_sinks import DocumentSink
from .documents import PendingDocument
from .execution import ExecutionResult, execute
from .options import ExecutionOptions
from .report import DocumentReport, Report, ReportCount
from .stats import CounterKind

_MAX_LISTED_PATHS = 3


class Conversion:
    """The documents of an execution. If it `has_failed`, they must not be used."""

    def __init__(self, result: ExecutionResult[PendingDocument]) -> None:
        self.documents = result.outputs
        self.context = result.context
        self.program = result.context.program
        self.options = result.context.options
        self.stats = result.context.stats
        # For each source, the fields that the drift check found to be new.
        self.new_fields: dict[str, list[str]] = {}
        if self.stats.problems and all(map(_has_only_empty_lists, self.documents)):
            # Every record was rejected.
            self.documents = []
        self._assign_unique_names()
        if not self.documents and not self.has_failed:
            self.stats.fatal_problems.append(self._build_empty_input_problem())
        self.problems = result.list_problems()

    @property
    def has_failed(self) -> bool:
        return bool(self.stats.fatal_problems or (self.stats.problems and not self.options.keep_going))

    def build_report(self) -> Report:
        return Report(
            documents=[self._build_document_report(document) for document in self.documents],
            skipped=self._list_counts(CounterKind.SKIPPED),
            flagged=self._list_counts(CounterKind.FLAGGED),
            new_fields=redact(dict(sorted(self.new_fields.items()))),
            masked_paths=dict(sorted(self.stats.redaction_counts.items())),
            rejected=self.problems,
        )

    def _assign_unique_names(self) -> None:
        """Number the documents whose file names are equal, even if only on a case-insensitive file system."""
        used_names: set[str] = set()
        for document in self.documents:
            target = self.program.targets[document.output_name]
            numbers = count(2)
            while normalize_filename(document.name) in used_names:
                document.name = target.add_name_suffix(document.requested_name, str(next(numbers)))
            used_names.add(normalize_filename(document.name))

    def _build_document_report(self, document: PendingDocument) -> DocumentReport:
        has_verdicts = bool(self.program.targets[document.output_name].verdict_key)
        return DocumentReport(
            document.name,
            document.output_name,
            document.counts,
            document.totals,
            document.unchecked_totals,
            has_verdicts,
            document.details,
        )

    def _list_counts(self, kind: CounterKind) -> list[ReportCount]:
        return [
            ReportCount(key.subject, key.unit, total, key.reason, self.stats.format_example(key))
            for key, total in sorted(self.stats.counts.items())
            if key.kind is kind and total > 0
        ]

    def _build_empty_input_problem(self) -> Problem:
        reasons = [f"Skipped ({line.count}): {line.reason}" for line in self._list_counts(CounterKind.SKIPPED)]
        sources = [source for source in self.program.spec.sources.values() if not source.skip and not source.is_beside]
        patterns = dict.fromkeys((source.holds or source.patterns)[-1].display_text for source in sources)
        return Problem(
            "There is nothing to convert.",
            location=", ".join(str(RecordLocation(path)) for path in self.options.paths[:_MAX_LISTED_PATHS]),
            hint=" ".join(reasons) or f"This mapping reads {', '.join(patterns)}.",
            code=Code.NOTHING_TO_CONVERT,
        )


def _has_only_empty_lists(document: PendingDocument) -> bool:
    return bool(document.arrays) and not any(array.length for array in document.arrays.values())


def run_conversion(program: Program, options: ExecutionOptions, sink: DocumentSink) -> Conversion:
    return Conversion(execute(program, options, sink))
