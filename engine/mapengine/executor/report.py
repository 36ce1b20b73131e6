"""The report of a conversion: the documents that it produced, and what it skipped, flagged, masked or rejected."""

from dataclasses import asdict, dataclass, field
from typing import Any

from ..diagnostics import Problem
from ..redaction import redact
from ..runtime.values import replace_non_finite


@dataclass(frozen=True)
class TotalCheck:
    """A total that the source states (`source`), compared with the one computed from the output (`actual`)."""

    name: str
    source: Any
    actual: Any
    matches: bool
    # The mapping's explanation of how the two can differ. Without one, a mismatch is an error.
    mismatch_reason: str = ""


@dataclass(frozen=True)
class UncheckedTotal:
    """A total that could not be compared for this input."""

    name: str
    reason: str


@dataclass
class DocumentReport:
    # The document's file name, and the name of the mapping's output that produced it.
    name: str
    output: str
    counts: dict[str, int]
    totals: list[TotalCheck]
    not_compared: list[UncheckedTotal]
    # If True, the first of `counts` is the number of items, and the others divide it by verdict.
    has_verdicts: bool = False
    # The values of the output's `report` rules.
    details: dict[str, Any] = field(default_factory=dict)
    # Whether it overwrote an earlier version with different content.
    replaced: bool = False
    # Its usual file name, if a document from another input already had that name.
    requested_name: str = ""


@dataclass(frozen=True)
class ReportCount:
    """The number of files, records or items that were skipped or flagged for one reason."""

    # The name of the source or the flag. It is empty for rows that a rule skipped.
    subject: str
    # The singular noun for what is counted. It is empty for flags.
    unit: str
    count: int
    reason: str
    # The location of the first such file or record, unless `reason` identifies them.
    example: str = ""


@dataclass
class Report:
    documents: list[DocumentReport] = field(default_factory=list)
    skipped: list[ReportCount] = field(default_factory=list)
    flagged: list[ReportCount] = field(default_factory=list)
    # By source, the paths that are not in its shape file and are siblings of paths that rules read.
    new_fields: dict[str, list[str]] = field(default_factory=dict)
    # The number of masked values at each path of the documents.
    masked_paths: dict[str, int] = field(default_factory=dict)
    # With `keep_going`, one problem for each record that was not converted.
    rejected: list[Problem] = field(default_factory=list)
    # The name of the file that lists `rejected`, if one was written.
    rejects_file: str = ""

    @property
    def masked(self) -> int:
        """The total number of masked values."""
        return sum(self.masked_paths.values())

    def as_json(self) -> dict[str, Any]:
        """Return the report as `apply --json` prints it."""
        sections = {
            "documents": [asdict(document) for document in self.documents],
            "skipped": [asdict(count) for count in self.skipped],
            "flagged": [asdict(count) for count in self.flagged],
        }
        return {
            **redact(replace_non_finite(sections)),
            "new_fields": self.new_fields,
            "masked": self.masked,
            "masked_paths": self.masked_paths,
            "rejected": [problem.as_json() for problem in self.rejected],
        }
