"""Each invented change to the real data converts correctly or stops, and `--fix` repairs exactly the listed ones."""

import pytest

from drift_corpus.outcomes import FAILURES, Outcome
from drift_corpus.upstream_changes import ALL_CHANGES, FIXED_CHANGES_PATH, Change, ChangeRunner
from support.helpers import needs_shared

FIXED_CHANGES = FIXED_CHANGES_PATH.read_text("utf-8").splitlines()
KNOWN_MISSES = {
    Change("lexbench", "label is inverted, same name"): Outcome.SILENT,
    Change("lm-eval", "scores as percentages"): Outcome.SILENT,
    Change("lexbench", "no agent metadata, and a new object"): Outcome.FALSE_ALARM,
}


def make_parameter(change):
    if change not in KNOWN_MISSES:
        return change
    return pytest.param(
        change, marks=pytest.mark.xfail(strict=True, raises=AssertionError, reason=KNOWN_MISSES[change].value)
    )


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    return ChangeRunner(tmp_path_factory.mktemp("upstream"))


@needs_shared
@pytest.mark.parametrize("change", list(map(make_parameter, ALL_CHANGES)), ids=str)
def test_change_converts_or_stops_and_is_fixed_as_listed(runner, change):
    outcome, details = runner.run_change(change)
    assert outcome not in FAILURES, details
    assert (outcome is Outcome.FIXED) == (str(change) in FIXED_CHANGES), details


def test_listed_changes_exist():
    assert {*FIXED_CHANGES, *map(str, KNOWN_MISSES)} <= set(map(str, ALL_CHANGES))
