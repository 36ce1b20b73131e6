"""What `check` reports."""

from dataclasses import dataclass, field
from typing import Any

from ..diagnostics import Problem
from ..runtime.codes import Code
from ..runtime.paths import FieldPath, format_path

# The code of each kind of finding. A finding of kind "failure" keeps the code of the conversion's error.
FINDING_CODES = {
    "gone": Code.DRIFT_FIELD_MISSING,
    "retyped": Code.DRIFT_TYPE_CHANGED,
    "reworded": Code.DRIFT_ENUM_CHANGED,
    "rescaled": Code.DRIFT_SCALE_CHANGED,
    "contradicted": Code.DRIFT_FIELD_CONFLICT,
    "default": Code.DRIFT_DEFAULT_CHANGED,
    "files": Code.DRIFT_UNMATCHED_FILE,
    "unlisted": Code.LOOKUP_MISS,
    "new": Code.DRIFT_NEW_FIELD,
    "uncarried": Code.DRIFT_UNMAPPED_FIELD,
}


@dataclass
class Finding:
    """`kind` is a key of FINDING_CODES, or "failure". `problem` has the message, the code and the locations."""

    kind: str
    is_error: bool
    problem: Problem
    source: str = ""
    path: FieldPath = ()
    # How many records, or values inside them, it is about.
    count: int = 0
    # Where a vanished path probably is now, and whether that is sure enough to fix the mapping.
    new_path: FieldPath | None = None
    is_certain: bool = False
    # Where the two names declare units: what an older value is multiplied by to give today's.
    factor: float = 1
    was_whole: bool = False
    # A file that is like the source's, and that its patterns do not take as they should.
    file: str = ""
    # The rules that it touches, and whether one of them is behind a verdict or a score.
    rules: list[str] = field(default_factory=list)
    affects_verdict: bool = False

    def as_json(self) -> dict[str, Any]:
        fields = {"kind": self.kind, "error": self.is_error, "source": self.source, "path": format_path(self.path)}
        moved = {"new_path": format_path(self.new_path), "fixable": self.is_certain} if self.new_path else {}
        impact = {"count": self.count, "rules": self.rules, "affects_verdict": self.affects_verdict}
        return {**self.problem.as_json(), **fields, **impact, **moved}


@dataclass
class CheckReport:
    findings: list[Finding] = field(default_factory=list)
    # How many records of each source were looked at.
    records: dict[str, int] = field(default_factory=dict)
    # Bundled mappings that fit the input better.
    suggested: list[str] = field(default_factory=list)
    # What was checked, on which a fix is verified.
    request: Any = field(default=None, repr=False, compare=False)

    @property
    def ok(self) -> bool:
        return not any(finding.is_error for finding in self.findings)

    def as_json(self) -> dict[str, Any]:
        findings = [finding.as_json() for finding in self.findings]
        return {"ok": self.ok, "records": self.records, "findings": findings, "suggested": self.suggested}
