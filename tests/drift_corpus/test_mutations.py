"""Each mutation of a bundled mapping's sample converts correctly or stops, and `--fix` repairs all but the listed ones."""

import random
from itertools import islice

import pytest

from drift_corpus.mutation_generator import generate_mutations
from drift_corpus.mutations import DEFAULT_SEED, FIXABLE_KINDS, read_unfixed_mutations, run_mutation
from drift_corpus.outcomes import FAILURES, Outcome
from drift_corpus.sample_copy import SampleCopy
from support.helpers import MAPPING_NAMES

KNOWN_SILENT_MUTATIONS = [
    ("inspect", "logs.samples[].scores.*.value: multiply by 0.01, in all"),
    ("inspect", "logs.samples[].scores.*.value: multiply by 0.01, in half"),
    ("inspect", "logs.samples[].total_time: multiply by 1000, in half"),
    ("tau-bench", "trials.duration: multiply by 1000, in all"),
]
# `--fix` is slow, so it runs on this many mutations of each mapping.
FIXED_SAMPLE_SIZE = 4
UNFIXED_SAMPLE_SIZE = 1


def index_mutations(sample):
    return {str(mutation): mutation for mutation in generate_mutations(sample, DEFAULT_SEED)}


def run_fix_on_random_mutations(sample, mutations, count):
    """Return the outcomes, by description, of `count` seeded choices among the `mutations` that stop `apply`."""
    shuffled = sorted(mutations, key=lambda mutation: random.Random(str(mutation)).random())
    outcomes = ((str(mutation), run_mutation(sample, mutation, with_fix=True)) for mutation in shuffled)
    return dict(islice((item for item in outcomes if item[1] not in (None, Outcome.CONVERTED)), count))


@pytest.mark.parametrize("name", MAPPING_NAMES)
def test_mutations_convert_correctly_or_stop(tmp_path, name):
    sample = SampleCopy(name, tmp_path)
    mutations = index_mutations(sample)
    # These are run by the next test.
    for mapping_name, description in KNOWN_SILENT_MUTATIONS:
        if mapping_name == name:
            del mutations[description]
    outcomes = {
        description: run_mutation(sample, mutation, with_fix=False) for description, mutation in mutations.items()
    }
    assert {description: outcome for description, outcome in outcomes.items() if outcome in FAILURES} == {}

    stopped_mutations = {description for description, outcome in outcomes.items() if outcome is Outcome.STOPPED}
    assert stopped_mutations
    assert set(read_unfixed_mutations()[name]) - stopped_mutations == set()


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="The new values are within the plausible range.")
@pytest.mark.parametrize(("name", "description"), KNOWN_SILENT_MUTATIONS)
def test_known_silent_mutation_converts_correctly_or_stops(tmp_path, name, description):
    sample = SampleCopy(name, tmp_path)
    assert run_mutation(sample, index_mutations(sample)[description], with_fix=False) not in FAILURES


@pytest.mark.parametrize("name", MAPPING_NAMES)
def test_fix_repairs_mutations_unless_listed_as_unfixed(tmp_path, name):
    sample = SampleCopy(name, tmp_path)
    mutations = index_mutations(sample)
    unfixed_mutations = [mutations.pop(description) for description in read_unfixed_mutations()[name]]
    fixable_mutations = [mutation for mutation in mutations.values() if mutation.kind in FIXABLE_KINDS]

    outcomes = run_fix_on_random_mutations(sample, fixable_mutations, FIXED_SAMPLE_SIZE)
    assert len(outcomes) == FIXED_SAMPLE_SIZE
    assert outcomes == dict.fromkeys(outcomes, Outcome.FIXED)

    outcomes = run_fix_on_random_mutations(sample, unfixed_mutations, UNFIXED_SAMPLE_SIZE)
    assert outcomes == dict.fromkeys(outcomes, Outcome.STOPPED)
