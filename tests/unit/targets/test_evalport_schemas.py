"""Compares mapengine's EvalPort schemas with the official ones, on randomly mutated documents."""

import copy
import json
import random

import jsonschema
import jsonschema_rs
from referencing import Registry, Resource

from mapengine.targets.evalport import schemas
from support.helpers import FIXTURES, SHARED, needs_shared

MUTATIONS_PER_DOCUMENT = 150
DELETION_PROBABILITY = 0.2
# mapengine never writes `test_cases_file`, and `group` is newer than the official schema.
EXCLUDED_KEYS = {"test_cases_file", "group"}
SCALAR_VALUES = [None, "", "x", -1, 0, 1, 0.5, 3, 150, True, "python", "eq", "2026-03-01T09:00:00Z"]
CONTAINER_VALUES = [[], ["x"], [1], {}, {"x": 1}]


def iterate_containers(value):
    """Yield each non-empty object and list in `value`, outside of `metadata`."""
    if isinstance(value, dict | list) and value:
        yield value
        children = [child for key, child in value.items() if key != "metadata"] if isinstance(value, dict) else value
        for child in children:
            yield from iterate_containers(child)


def mutate_document(original, keys, values, rng):
    """Return a copy of `original` with one value set or deleted, and the container that changed."""
    document = copy.deepcopy(original)
    container = rng.choice(list(iterate_containers(document)))
    key = rng.choice([rng.choice(keys), rng.choice(list(container))]) if isinstance(container, dict) else 0
    if rng.random() < DELETION_PROBABILITY and (key == 0 or key in container):
        del container[key]
    else:
        container[key] = rng.choice(values)
    return document, container


@needs_shared
def test_schemas_agree_with_official_schemas():
    official = {path.stem: json.loads(path.read_bytes()) for path in (SHARED / "evalport/schemas").glob("*.json")}
    registry = Registry().with_resources(
        (schema["$id"], Resource.from_contents(schema)) for schema in official.values()
    )
    schema_objects = [container for container in iterate_containers([*official.values()]) if type(container) is dict]
    keys = sorted(set().union(*schema_objects) - EXCLUDED_KEYS)
    values = [*SCALAR_VALUES, *CONTAINER_VALUES, *official["grader"]["properties"]["type"]["examples"]]
    rng = random.Random(5)
    expected_outcomes = []
    for path in sorted(FIXTURES.glob("expected/*/*.json")):
        original = json.loads(path.read_bytes())
        if "test_cases" in original:
            list_key, official_schema, schema = "test_cases", official["suite"], schemas.SUITE
        else:
            list_key, official_schema, schema = "results", official["resultset"], schemas.RESULT_SET
        original[list_key] = original[list_key][:1]
        validator = jsonschema_rs.Draft202012Validator(schema, validate_formats=True)
        official_validator = jsonschema.Draft202012Validator(
            official_schema, registry=registry, format_checker=jsonschema.Draft202012Validator.FORMAT_CHECKER
        )
        for _ in range(MUTATIONS_PER_DOCUMENT):
            document, container = mutate_document(original, keys, values, rng)
            expected_outcomes.append(official_validator.is_valid(document))
            assert validator.is_valid(document) == expected_outcomes[-1], container
    assert 0.1 < sum(expected_outcomes) / len(expected_outcomes) < 0.9
