"""Validates a ResultSet across its Results and against its Suite, and computes its `summary`."""

import math
import pickle
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from operator import itemgetter
from sys import intern
from typing import Any

from ..codes import Code
from ..validation import Document, DocumentValidator, ItemPatch, Violation
from .aggregation import DEFAULT_POLICY, ScoredGrade, is_verdict_consistent
from .metadata import NOT_IN_SUITE, NOT_IN_SUITE_NOTE, add_not_in_suite_flag, get_reserved_metadata
from .suites import HeaderCheck, SuiteIndex

# A Result's `test_case_id`, `attempt` and `passed`, its scored grades, its aggregation policy, and whether it has the
# flag NOT_IN_SUITE. Summaries are plain tuples, which are the cheapest to build and to pickle.
ResultSummary = tuple[str, int | None, bool, list[ScoredGrade], Any, bool]

# Summaries are pickled in batches of this size, to save memory.
_BATCH_SIZE = 5000
_make_scored_grade = itemgetter("grader_id", "type", "score", "passed")
_get_score = itemgetter(2)


def summarize_result(result: Document) -> ResultSummary:
    grades = [_make_scored_grade(grade) for grade in result["grader_results"] if grade["score"] is not None]
    flags = result["metadata"].get("flags") if "metadata" in result else None
    is_flagged = isinstance(flags, list) and NOT_IN_SUITE in flags
    policy = get_reserved_metadata(result, "aggregation")
    return result["test_case_id"], result.get("attempt"), result["passed"], grades, policy, is_flagged


class ResultSetValidator(DocumentValidator):
    """Checks that attempts are unique, that each Result matches the Suite in `suites`, and that verdicts follow.

    A Result whose test case the Suite lacks is flagged if `flags_unknown_cases` is true, and otherwise a violation.
    """

    def __init__(
        self,
        spec_version: str,
        find_header_violations: HeaderCheck,
        suites: dict[str, SuiteIndex],
        flags_unknown_cases: bool,
    ) -> None:
        self._spec_version = spec_version
        self._find_header_violations = find_header_violations
        self._suites = suites
        self._flags_unknown_cases = flags_unknown_cases
        self._pickled_batches: list[bytes] = []
        self._current_batch: list[ResultSummary] = []
        self._scores = array("d")
        self._case_ids_by_attempt: defaultdict[int, set[str]] = defaultdict(set)
        self._indexes_to_flag: set[int] = set()
        self._counts = {"results": 0, "passed": 0, "failed": 0, "unscored": 0}

    def add_item(self, list_key: str, item_summary: ResultSummary) -> list[Violation]:
        case_id, attempt, passed, grades, _, _ = item_summary
        case_ids = self._case_ids_by_attempt[attempt or 1]
        if case_id in case_ids:
            message = "An earlier Result has the same `test_case_id` and `attempt`."
            hint = "Give each repeat of a test case a distinct `attempt`."
            return [Violation(("test_case_id",), message, Code.DUPLICATE_ID, case_id, hint)]
        case_ids.add(intern(case_id))

        self._current_batch.append(item_summary)
        if len(self._current_batch) == _BATCH_SIZE:
            self._pickled_batches.append(pickle.dumps(self._current_batch))
            self._current_batch = []

        self._scores.extend(map(_get_score, grades))
        self._counts["results"] += 1
        if passed:
            self._counts["passed"] += 1
        elif grades:
            self._counts["failed"] += 1
        else:
            self._counts["unscored"] += 1
        return []

    def finish_document(self, header: Document, list_lengths: dict[str, int]) -> tuple[Document, list[Violation]]:
        result_set = {"version": self._spec_version, **header, "summary": self._compute_summary()}
        if violations := self._find_header_violations(result_set, list_lengths):
            return result_set, violations
        return result_set, list(self._check_results(self._suites.get(result_set["suite_id"])))

    def get_item_patch(self) -> ItemPatch | None:
        if not self._indexes_to_flag:
            return None
        return ItemPatch(self._indexes_to_flag, add_not_in_suite_flag, NOT_IN_SUITE, NOT_IN_SUITE_NOTE)

    def get_counts(self) -> dict[str, int]:
        return self._counts

    def close(self) -> None:
        self._pickled_batches = []
        self._current_batch = []
        self._scores = array("d")
        self._case_ids_by_attempt.clear()

    def _compute_summary(self) -> Document:
        counts = self._counts
        summary = {
            "total": counts["results"],
            "passed": counts["passed"],
            "failed": counts["failed"],
            "skipped": counts["unscored"],
            "pass_rate": counts["passed"] / max(1, counts["results"]),
        }
        if self._scores:
            summary["avg_score"] = math.fsum(self._scores) / len(self._scores)
        return summary

    def _check_results(self, suite: SuiteIndex | None) -> Iterator[Violation]:
        """Yield the violations of all Results, and record the indexes of those that need the flag NOT_IN_SUITE."""
        pickled_summaries = chain.from_iterable(map(pickle.loads, self._pickled_batches))
        for index, summary in enumerate(chain(pickled_summaries, self._current_batch)):
            case_id, _, passed, grades, policy, is_flagged = summary
            if suite and not is_flagged and case_id not in suite.graders_by_case_id:
                if self._flags_unknown_cases:
                    self._indexes_to_flag.add(index)
                else:
                    yield _make_unknown_case_violation(index, case_id)
            if grades and (violation := _find_grading_violation(case_id, passed, grades, policy, suite)):
                yield violation._replace(path=("results", index, *violation.path))


def _make_unknown_case_violation(index: int, case_id: str) -> Violation:
    message = "The Suite has no test case with this Result's `test_case_id`."
    hint = f"If that is expected, add `{NOT_IN_SUITE}` to the Result's `metadata.flags`, or use `grades`, which does."
    return Violation(("results", index, "test_case_id"), message, Code.DANGLING_REFERENCE, case_id, hint)


def _find_grading_violation(
    case_id: str, passed: bool, grades: list[ScoredGrade], policy: Any, suite: SuiteIndex | None
) -> Violation | None:
    """Return a violation if a grade has no matching grader in `suite`, or if `passed` contradicts `grades`."""
    weights = []
    if suite:
        policy = policy or suite.aggregation_policy
        if graders := suite.resolve_graders(case_id):
            for grader_id, grade_type, _, _ in grades:
                grader_type, weight = graders.get(grader_id) or (None, 0)
                if grader_type != grade_type:
                    message = f"The test case has no grader of type `{grade_type}` with this `grader_id`."
                    return Violation(("grader_results",), message, Code.DANGLING_REFERENCE, grader_id)
                weights.append(weight)

    policy = policy or DEFAULT_POLICY
    if is_verdict_consistent(passed, policy, grades, weights):
        return None
    message = "The Result's `passed` does not follow from its grader results under the aggregation policy."
    hint = "Set `metadata.openeval.aggregation` to the strategy any, majority, or weighted with a threshold."
    return Violation(("passed",), message, Code.INCONSISTENT_VERDICT, policy, hint)
