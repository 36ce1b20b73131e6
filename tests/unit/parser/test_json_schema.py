import json

import jsonschema
import pytest
import yaml

from mapengine.parser.json_schema import build_json_schema
from mapengine.targets import MACRO_EXPANDER
from support.helpers import MAPPING_NAMES, ROOT

SCHEMA = json.loads((ROOT / "docs/mapping.schema.json").read_bytes())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
# The others have their required keys only after their includes are merged.
SELF_CONTAINED_MAPPING_NAMES = [name for name in MAPPING_NAMES if not name.startswith(("lexbench", "to-"))]


def read_mapping_as_json(name):
    # The round trip turns non-string keys into strings, as an editor does.
    return json.loads(json.dumps(yaml.safe_load((ROOT / f"mappings/{name}.yaml").read_bytes())))


def test_published_schema_is_current():
    assert build_json_schema(MACRO_EXPANDER.sections) == SCHEMA


@pytest.mark.parametrize("name", SELF_CONTAINED_MAPPING_NAMES)
def test_schema_accepts_bundled_mapping(name):
    assert [error.message for error in VALIDATOR.iter_errors(read_mapping_as_json(name))] == []


def test_schema_rejects_unknown_rule_key():
    mapping = {"mapengine": 1, "sources": {}, "outputs": {"a": {"fields": {"b": {"from": "x", "optionl": True}}}}}
    assert [error.validator for error in VALIDATOR.iter_errors(mapping)] == ["additionalProperties"]
