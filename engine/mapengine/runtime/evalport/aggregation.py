"""Checks a Result's verdict against its grader results, under an `openeval.aggregation` policy."""

from typing import Any

# The `grader_id`, `type`, `score` and `passed` of a grader result whose score is not null.
ScoredGrade = tuple[str, str, float, bool]

DEFAULT_POLICY = {"strategy": "all"}
_DEFAULT_MAJORITY_THRESHOLD = 0.5


def is_verdict_consistent(passed: bool, policy: Any, grades: list[ScoredGrade], weights: list[float]) -> bool:
    """Return True if aggregating the non-empty `grades` by `policy` gives `passed`. An invalid policy gives False.

    `weights` has one entry for each grade, or is empty if the Suite is unknown. In that case a weighted policy
    accepts either verdict.
    """
    if not isinstance(policy, dict):
        return False
    strategy = policy.get("strategy")
    if strategy == "weighted":
        threshold = policy.get("threshold")
        if not isinstance(threshold, int | float):
            return False
        return not weights or _reaches_threshold(grades, weights, threshold) == passed

    verdicts = [grader_passed for _, _, _, grader_passed in grades]
    if strategy == "all":
        return all(verdicts) == passed
    if strategy == "any":
        return any(verdicts) == passed
    if strategy == "majority":
        threshold = policy.get("threshold", _DEFAULT_MAJORITY_THRESHOLD)
        return isinstance(threshold, int | float) and (sum(verdicts) / len(verdicts) > threshold) == passed
    return False


def _reaches_threshold(grades: list[ScoredGrade], weights: list[float], threshold: float) -> bool:
    """Return True if the weighted mean score is defined and at least `threshold`."""
    total_weight = sum(weights)
    weighted_sum = sum([weight * score for weight, (_, _, score, _) in zip(weights, grades, strict=True)])
    return total_weight > 0 and weighted_sum / total_weight >= threshold
