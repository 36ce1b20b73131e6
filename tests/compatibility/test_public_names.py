"""The commands, flags, YAML keys and Python names that the released manuals show."""

import inspect
import json
from operator import attrgetter

import pytest

import mapengine
from mapengine.cli.commands import commands
from support.helpers import RELEASED, ROOT, collect_problems

FLAGS_BY_COMMAND = {
    "apply": "-o --set --encoding --pretty --json --jobs --keep-going",
    "check": "--schema --fix --accept --json",
    "compile": "",
    "copy": "",
    "detect": "",
    "diff": "--was",
    "docs": "-o --since --check",
    "explain": "--id --field",
    "init": "-o",
    "list": "",
    "package": "-o --license --license-file --framework --engine --test-input",
    "query": "",
    "reverse": "-o --set --jobs",
    "schema": "",
}
PARAMETERS_BY_FUNCTION = {
    "load": "",
    "read": "path",
    "search": "expression data",
    "detect": "paths",
    "transform": "phrase",
    "BadValue": "message",
    "Mapping.apply": "inputs records params keep_going jobs executor encoding",
    "Mapping.write": "inputs out params encoding",
    "Mapping.check": "inputs schemas",
    "Mapping.fixed": "report",
    "Mapping.docs": "inputs format since",
    "Mapping.reverse": "documents out jobs",
    "Mapping.copy": "out",
    "Mapping.at_revision": "revision",
    "Mapping.diff": "old inputs",
    "Mapping.explain": "inputs id field",
    "Mapping.package": "out license",
}


def list_schema_keys(schema):
    """Return each (section, key) pair of a JSON Schema of mapping files."""
    sections = schema["$defs"] | {"mapping": schema}
    return {(name, key) for name, section in sections.items() for key in section["properties"]}


def list_missing_attributes(instance, names):
    return [name for name in names.split() if not hasattr(instance, name)]


@pytest.mark.parametrize(("command", "flags"), FLAGS_BY_COMMAND.items())
def test_command_accepts_released_flags(command, flags):
    accepted_flags = {flag for parameter in commands.commands[command].params for flag in parameter.opts}
    assert set(flags.split()) <= accepted_flags


@pytest.mark.parametrize(("function", "parameters"), PARAMETERS_BY_FUNCTION.items())
def test_function_accepts_released_parameters(function, parameters):
    assert set(parameters.split()) <= inspect.signature(attrgetter(function)(mapengine)).parameters.keys()


def test_grammar_has_released_yaml_keys():
    released_keys = json.loads((RELEASED.with_name("0.2.0") / "yaml_keys.json").read_bytes())
    current_keys = list_schema_keys(json.loads((ROOT / "docs/mapping.schema.json").read_bytes()))
    assert {(section, key) for section, keys in released_keys.items() for key in keys.split()} <= current_keys


def test_results_have_released_attributes():
    mapping = mapengine.load("lexbench")
    converted = mapping.apply(mapping.sample)
    assert list_missing_attributes(mapping, "text entry_points") == []
    assert list_missing_attributes(converted, "documents suites result_sets sdk_objects") == []
    assert list_missing_attributes(converted.report, "new_fields") == []
    assert list_missing_attributes(converted.report.documents[0], "counts") == []
    assert list_missing_attributes(mapping.check(mapping.sample), "ok findings") == []
    assert list_missing_attributes(mapping.reverse(*converted.suites), "records files notes unchecked") == []


def test_problems_have_released_attributes():
    (problem,) = collect_problems(lambda: mapengine.load("no-such-mapping"))
    assert list_missing_attributes(problem, "message rule place location value hint count") == []
    assert issubclass(mapengine.MappingError, mapengine.MapengineError)
    assert issubclass(mapengine.DataError, mapengine.MapengineError)
