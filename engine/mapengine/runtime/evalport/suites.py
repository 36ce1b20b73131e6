"""Validates a Suite across its test cases, and indexes it for the ResultSets that refer to it."""

from collections.abc import Callable, Iterator, Sequence
from sys import intern
from typing import Any, NamedTuple

from ..codes import Code
from ..validation import Document, DocumentValidator, Violation
from .invariants import SchemaCheck, find_grader_violation
from .metadata import get_reserved_metadata

# Returns the structural violations of a document, given its header and the lengths of its lists.
HeaderCheck = Callable[[Document, dict[str, int]], list[Violation]]
# The id of a grader that the Suite defines, or the id, type and weight of one that the test case defines.
GraderSummary = str | tuple[str, str, float]
# The id and the graders of a test case. Summaries are plain tuples, which are the cheapest to build and to pickle.
CaseSummary = tuple[str, list[GraderSummary]]

_DEFAULT_WEIGHT = 1


def summarize_test_case(test_case: Document) -> CaseSummary:
    graders: list[GraderSummary] = [
        grader if isinstance(grader, str) else (grader["id"], grader["type"], grader.get("weight", _DEFAULT_WEIGHT))
        for grader in test_case["graders"]
    ]
    return test_case["id"], graders


class SuiteIndex(NamedTuple):
    """The parts of a Suite against which a ResultSet is validated."""

    graders_by_case_id: dict[str, Sequence[GraderSummary]]
    # The type and weight of each grader in the Suite's `graders`, by id.
    shared_graders: dict[str, tuple[str, float]]
    aggregation_policy: Any

    def resolve_graders(self, case_id: str) -> dict[str, tuple[str, float] | None]:
        """Return the type and weight of each grader of a test case, by id. An undefined grader maps to None."""
        graders: dict[str, tuple[str, float] | None] = {}
        for grader in self.graders_by_case_id.get(case_id, ()):
            if isinstance(grader, str):
                graders[grader] = self.shared_graders.get(grader)
            else:
                graders[grader[0]] = grader[1:]
        return graders


class SuiteValidator(DocumentValidator):
    """Checks that ids are unique and that grader references resolve, and adds the Suite to `suites`.

    The graders of each test case are indexed only if `indexes_graders` is true, since they take much memory.
    """

    def __init__(
        self,
        spec_version: str,
        find_header_violations: HeaderCheck,
        is_valid_schema: SchemaCheck,
        suites: dict[str, SuiteIndex],
        indexes_graders: bool,
    ) -> None:
        self._spec_version = spec_version
        self._find_header_violations = find_header_violations
        self._is_valid_schema = is_valid_schema
        self._suites = suites
        self._indexes_graders = indexes_graders
        self._graders_by_case_id: dict[str, Sequence[GraderSummary]] = {}
        self._inline_grader_ids: set[str] = set()
        self._referenced_grader_ids: set[str] = set()

    def add_item(self, list_key: str, item_summary: CaseSummary) -> list[Violation]:
        case_id, graders = item_summary
        if case_id in self._graders_by_case_id:
            return [Violation(("id",), "An earlier test case has the same id.", Code.DUPLICATE_ID, case_id)]
        for grader in graders:
            if isinstance(grader, str):
                self._referenced_grader_ids.add(grader)
                continue
            grader_id = grader[0]
            if grader_id in self._inline_grader_ids:
                message = "An earlier grader has the same id."
                hint = "Include the test case's id in the grader's id."
                return [Violation(("graders",), message, Code.DUPLICATE_ID, grader_id, hint)]
            self._inline_grader_ids.add(grader_id)
        if self._indexes_graders:
            # Interning lets the Results of this test case share the string.
            self._graders_by_case_id[intern(case_id)] = tuple(graders)
        else:
            self._graders_by_case_id[case_id] = ()
        return []

    def finish_document(self, header: Document, list_lengths: dict[str, int]) -> tuple[Document, list[Violation]]:
        suite = {"version": self._spec_version, **header}
        if violations := self._find_header_violations(suite, list_lengths):
            return suite, violations

        graders = suite.get("graders", [])
        violations = list(self._find_shared_grader_violations(graders))
        if suite["id"] in self._suites:
            hint = "Convert the two inputs separately."
            violations.append(
                Violation(("id",), "Another Suite has the same id.", Code.DUPLICATE_ID, suite["id"], hint)
            )
        shared_graders = {grader["id"]: (grader["type"], grader.get("weight", _DEFAULT_WEIGHT)) for grader in graders}
        policy = get_reserved_metadata(suite, "aggregation")
        self._suites[suite["id"]] = SuiteIndex(self._graders_by_case_id, shared_graders, policy)
        return suite, violations

    def get_counts(self) -> dict[str, int]:
        return {"test_cases": len(self._graders_by_case_id)}

    def close(self) -> None:
        self._inline_grader_ids = set()

    def _find_shared_grader_violations(self, graders: list[Document]) -> Iterator[Violation]:
        for index, grader in enumerate(graders):
            if violation := find_grader_violation(grader, ("graders", index), self._is_valid_schema):
                yield violation
        shared_ids = {grader["id"] for grader in graders}
        for grader_id in sorted(shared_ids & self._inline_grader_ids):
            message = "The Suite and one of its test cases define graders with the same id."
            yield Violation(("graders",), message, Code.DUPLICATE_ID, grader_id)
        for grader_id in sorted(self._referenced_grader_ids - shared_ids):
            message = "A test case refers to a grader id that the Suite does not define."
            yield Violation(("test_cases", 0, "graders"), message, Code.DANGLING_REFERENCE, grader_id)
