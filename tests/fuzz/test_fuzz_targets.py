"""Runs the first seeds of each fuzz target."""

import random

import pytest

from fuzz.fuzz_targets import TARGETS

SEED_COUNTS = {"fixture": 40, "document": 60, "mapping": 40, "expression": 400, "pickled": 400}


@pytest.mark.parametrize("target_name", TARGETS)
def test_mutated_input_is_accepted_or_rejected_with_an_error(workspace, target_name):
    run_target = TARGETS[target_name]
    is_accepted = {run_target(random.Random(seed), workspace.path) for seed in range(SEED_COUNTS[target_name])}
    # A target that only ever has one outcome is not reaching the code that it should test.
    assert is_accepted == {True, False}
