"""Extracts what a bundled mapping reports when it rejects an input."""

from mapengine.runtime.codes import Code
from support.helpers import collect_problems


def get_failed_totals(action):
    """Return the keys, under the mapping's `totals`, of the totals that make `action` fail."""
    problems = collect_problems(action)
    return [problem.rule.removeprefix("totals.") for problem in problems if problem.code is Code.TOTAL_MISMATCH]


def get_error_hint(action, expected_code):
    """Return the hint of the only problem of `action`, which must have `expected_code`. It quotes the mapping's text."""
    (problem,) = collect_problems(action)
    assert problem.code is expected_code
    return problem.hint
