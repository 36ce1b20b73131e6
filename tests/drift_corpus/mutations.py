"""Applies every mutation to each bundled mapping's sample, and prints the failures and the count of each outcome.

Usage: PYTHONPATH=tests python -m drift_corpus.mutations [NAME...] [--write]
"""

import argparse
import json
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from drift_corpus.mutation_generator import UNRELATED_NAME, WRAPPER_KEY, MutationKind, generate_mutations
from drift_corpus.outcomes import CANARY, FAILURES, Outcome
from drift_corpus.sample_copy import SampleCopy
from mapengine.analysis.required_paths import find_migration_paths
from support.helpers import MAPPING_NAMES

DEFAULT_SEED = 1
# For each mapping, the mutations of DEFAULT_SEED that stop `apply` and that `--fix` does not repair.
UNFIXED_MUTATIONS_PATH = Path(__file__).with_name("mutations_unfixed.json")
FIXABLE_KINDS = (MutationKind.RENAME_FIELD, MutationKind.MOVE_FIELD, MutationKind.RENAME_FILES)
# These hold copies of source fields, or digests of them, which are expected to change with a source value.
COPIED_KEYS = ("metadata", "extra", "check", "assertion", "run_id", UNRELATED_NAME)


def read_unfixed_mutations():
    return json.loads(UNFIXED_MUTATIONS_PATH.read_bytes())


def normalize_output(value, mutation):
    """Return `value` with a rename or move undone in it. For other mutations, COPIED_KEYS are removed."""
    if isinstance(value, list):
        return [normalize_output(element, mutation) for element in value]
    if not isinstance(value, dict):
        return value
    members = dict(value)
    wrapper = members.pop(WRAPPER_KEY, None)
    if isinstance(wrapper, dict):
        members |= wrapper
    if mutation.kind not in (MutationKind.RENAME_FIELD, MutationKind.MOVE_FIELD):
        members = {key: member for key, member in members.items() if key not in COPIED_KEYS}
    if mutation.new_key and mutation.new_key in members:
        old_key = mutation.field_path[-1]
        new_value = members.pop(mutation.new_key)
        # If half the rows of a CSV file are renamed, each row has both columns, and one of them is empty.
        if new_value != "" or old_key not in members:
            members[old_key] = new_value
    return {key: normalize_output(member, mutation) for key, member in members.items()}


def is_parent_used_whole(sample, mutation):
    """Return True if a rule uses all of the object that gets a new field, so that the output is expected to change."""
    usage = sample.program.field_usage[mutation.source_name]
    parent_path = mutation.field_path[:-1]
    whole_paths = [path for path in usage.value_paths if not usage.is_only_copied(path)]
    if parent_path:
        return any(parent_path[: len(path)] == path for path in whole_paths if path)
    # In legacy records that do not list their metrics, and in tables of metrics, each further key is a metric.
    is_read_by_migration = any(() in find_migration_paths(migration) for migration in usage.source.migration_rules)
    return is_read_by_migration or (usage.is_variable((UNRELATED_NAME,)) and () in whole_paths)


def are_documents_correct(sample, mutation, documents):
    if CANARY in json.dumps(documents):
        return False
    if mutation.kind is MutationKind.ADD_FIELD and is_parent_used_whole(sample, mutation):
        return True
    return normalize_output(documents, mutation) == normalize_output(sample.expected_documents, mutation)


def run_mutation(sample, mutation, with_fix):
    """Return the Outcome of `mutation`, or None if it changes nothing in `sample`."""
    if mutation.kind is MutationKind.RENAME_FILES:
        mutated_sample = sample.rename_paths(mutation.renames, mutation.step)
    else:
        mutated_sample = sample.edit_field(
            mutation.source_name, mutation.field_path, mutation.edit_member, mutation.step
        )
    with mutated_sample as is_changed:
        if not is_changed:
            return None
        documents = sample.convert_with(sample.mapping)
        if documents is not None:
            return Outcome.CONVERTED if are_documents_correct(sample, mutation, documents) else Outcome.SILENT
        if mutation.kind is MutationKind.ADD_FIELD:
            return Outcome.FALSE_ALARM
        if not with_fix or mutation.kind not in FIXABLE_KINDS:
            return Outcome.STOPPED
        fixed_mapping = sample.mapping.fixed(sample.mapping.check(sample.directory, params=sample.params))
        new_documents = sample.convert_with(fixed_mapping)
    outputs = [new_documents, sample.convert_with(fixed_mapping)]
    if not all(are_documents_correct(sample, mutation, output) for output in outputs if output is not None):
        return Outcome.WRONG_FIX
    return Outcome.STOPPED if None in outputs else Outcome.FIXED


def run_all_mutations(name, seed):
    """Return (description, kind, outcome) for each mutation that changes the sample of the mapping `name`."""
    with tempfile.TemporaryDirectory() as working_directory:
        sample = SampleCopy(name, working_directory)
        results = []
        for mutation in generate_mutations(sample, seed):
            if outcome := run_mutation(sample, mutation, with_fix=True):
                results.append((str(mutation), mutation.kind, outcome))
        return results


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=MAPPING_NAMES, metavar="NAME")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--seed", type=int, default=DEFAULT_SEED)
    mode.add_argument("--write", action="store_true", help=f"update these mappings in {UNFIXED_MUTATIONS_PATH.name}")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        all_results = list(pool.map(partial(run_all_mutations, seed=options.seed), options.names))

    counts = Counter()
    unfixed_mutations = read_unfixed_mutations()
    for name, results in zip(options.names, all_results, strict=True):
        unfixed_mutations[name] = []
        for description, kind, outcome in results:
            is_unfixed = outcome is Outcome.STOPPED and kind in FIXABLE_KINDS
            category = "not fixed" if is_unfixed else str(outcome)
            counts[category] += 1
            if is_unfixed:
                unfixed_mutations[name].append(description)
            if is_unfixed or outcome in FAILURES:
                print(f"{category}: {name} {description}")
        unfixed_mutations[name].sort()
    print(dict(counts))
    if options.write:
        UNFIXED_MUTATIONS_PATH.write_text(json.dumps(unfixed_mutations, indent=1, sort_keys=True) + "\n", "utf-8")


if __name__ == "__main__":
    main()
