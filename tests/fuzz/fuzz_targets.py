"""Fuzzes one target with seeded mutations, and prints each distinct failure.

Usage: PYTHONPATH=tests python -m fuzz.fuzz_targets TARGET SECONDS [FIRST_SEED]

A target takes a random generator and a working directory. It returns True if mapengine accepted the mutated input, and
False if it reported an error. Any exception is a failure.
"""

import argparse
import gzip
import json
import pickle
import random
import shutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

from openeval.validate import validate_result_set, validate_suite

import mapengine
from fuzz.mutators import mutate_bytes, mutate_text, mutate_value
from support.helpers import FIXTURES, MAPPING_NAMES, ROOT, get_sample_directory

MAX_SECONDS_PER_RUN = 5
REVERSIBLE_MAPPING_NAMES = ["lexbench", "lexbench2", "clawbench", "financebench"]
SEED_EXPRESSIONS = [
    "row.a[?b > `1` && !c].{x: b, y: [c, row.d]} | sort_by(@, &x)[-1:]",
    "not_null(row.d.*, join(', ', map(&to_string(@), row.a[].b)))",
    "{% for x in row.a if x.b %}{{ x.b + 1 if loop.first else row.d | tojson }}{% else %}-{% endfor %}",
]
ROW = {"a": [{"b": 2, "c": False}, {"b": 1}], "d": {"e": "f"}}


def run_checked(action):
    """Return True if `action` succeeds with valid output, and False if it raises a well-formed MapengineError."""
    try:
        result = action()
    except mapengine.MapengineError as error:
        assert str(error)
        json.dumps([problem.as_json() for problem in error.problems])
        return False
    if isinstance(result, mapengine.Converted):
        json.dumps(result.documents, allow_nan=False)
        assert all(validate_suite(suite).valid for suite in result.suites)
        assert all(validate_result_set(result_set).valid for result_set in result.result_sets)
    return True


def run_random_command(rng, mapping, source):
    """Run `apply` on `source` in 4 of 10 calls, and otherwise another command."""
    if rng.random() < 0.4:
        return mapping.apply(source)
    commands = [
        lambda: mapping.apply(source, keep_going=True),
        lambda: mapping.check(source),
        lambda: mapping.docs(source),
        lambda: mapping.diff(mapping, source),
        lambda: mapping.explain(source, id="7"),
        lambda: mapping.reverse(*mapping.apply(source).documents.values()),
    ]
    return rng.choice(commands)()


def mutate_file(rng, path):
    """Return the content of `path` with one value changed or, in 1 of 4 calls, with some bytes changed."""
    if rng.random() < 0.25 or not run_checked(lambda: mapengine.read(path)):
        return mutate_bytes(rng, path.read_bytes())
    value = mutate_value(rng, mapengine.read(path))
    if ".pkl" in path.suffixes:
        content = pickle.dumps(value)
    else:
        lines = value if isinstance(value, list) else [value]
        content = "\n".join(map(json.dumps, lines)).encode()
    return gzip.compress(content) if path.suffix == ".gz" else content


def fuzz_fixture(rng, working_directory):
    mapping_name = rng.choice(MAPPING_NAMES)
    sample_directory = get_sample_directory(mapping_name)
    original_path = rng.choice([path for path in sorted(sample_directory.rglob("*.*")) if path.is_file()])
    input_directory = working_directory / sample_directory.name
    if not input_directory.exists():
        shutil.copytree(sample_directory, input_directory)
    mutated_path = input_directory / original_path.relative_to(sample_directory)
    mutated_path.write_bytes(mutate_file(rng, original_path))
    try:
        return run_checked(lambda: run_random_command(rng, mapengine.load(mapping_name), input_directory))
    finally:
        shutil.copy(original_path, mutated_path)


def fuzz_document(rng, working_directory):
    mapping = mapengine.load(rng.choice(REVERSIBLE_MAPPING_NAMES))
    document = rng.choice(list(mapping.apply(mapping.sample).documents.values()))
    path = working_directory / "document.json"
    path.write_text(json.dumps(mutate_value(rng, document)))
    return run_checked(lambda: mapping.reverse(path, out=tempfile.mkdtemp(dir=working_directory)))


def fuzz_mapping(rng, working_directory):
    mapping_name = rng.choice(MAPPING_NAMES)
    path = ROOT / "mappings" / f"{mapping_name}.yaml"
    text = mutate_text(rng, path.read_text("utf-8"))
    # The input is passed explicitly, because a mutated `sample` could name any directory.
    sample_directory = get_sample_directory(mapping_name)
    return run_checked(lambda: run_random_command(rng, mapengine.Mapping(text, str(path)), sample_directory))


def fuzz_expression(rng, working_directory):
    text = rng.choice(SEED_EXPRESSIONS)
    body_key = "template" if "{%" in text else rng.choice(["from", "test"])
    for _ in range(rng.randrange(1, 4)):
        text = mutate_text(rng, text)
    run_checked(lambda: mapengine.search(text, {"row": ROW}))
    items = {"for": {"row": "rows"}, "fields": {"a": {body_key: text, "optional": rng.random() < 0.3}}}
    spec = {"mapengine": 1, "sources": {"rows": {"files": "*.json"}}, "outputs": {"out": {"fields": {"items": items}}}}
    return run_checked(lambda: run_random_command(rng, mapengine.Mapping(json.dumps(spec), "m.yaml"), ROW))


def choose_seed_pickle(rng):
    """Return a fixture's pickle, or a small pickle in a random protocol."""
    if rng.random() < 0.5:
        value = {"a": [ROW, (1.5, b"x", {2})], "when": Path("a")}
        return pickle.dumps(value, rng.randint(0, pickle.HIGHEST_PROTOCOL))
    path = rng.choice(sorted(FIXTURES.rglob("*.pkl*")))
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def fuzz_pickle(rng, working_directory):
    content = choose_seed_pickle(rng)
    for _ in range(rng.randrange(1, 4)):
        content = mutate_bytes(rng, content)
    path = working_directory / "exp_args.pkl"
    path.write_bytes(content)
    if rng.random() < 0.05:
        run_checked(lambda: mapengine.load("browsergym").apply(path))
    return run_checked(lambda: json.dumps(mapengine.read(path)))


TARGETS = {
    "fixture": fuzz_fixture,
    "document": fuzz_document,
    "mapping": fuzz_mapping,
    "expression": fuzz_expression,
    "pickled": fuzz_pickle,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("seconds", type=float)
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    options = parser.parse_args()
    deadline = time.monotonic() + options.seconds
    failure_locations = set()
    seed = options.first_seed
    with tempfile.TemporaryDirectory() as working_directory:
        while time.monotonic() < deadline:
            start_time = time.process_time()
            try:
                TARGETS[options.target](random.Random(seed), Path(working_directory))
                assert time.process_time() - start_time < MAX_SECONDS_PER_RUN, "The run took too long."
            except Exception as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                if (frame.filename, frame.lineno) not in failure_locations:
                    failure_locations.add((frame.filename, frame.lineno))
                    print(f"seed {seed}:", "".join(traceback.format_exception(error, limit=-3)), flush=True)
            seed += 1
    print(f"{options.target}: {seed - options.first_seed} runs, {len(failure_locations)} distinct failures")
    return 1 if failure_locations else 0


if __name__ == "__main__":
    sys.exit(main())
