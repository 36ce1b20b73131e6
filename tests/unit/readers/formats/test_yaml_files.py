"""YAML data files: scalar types, and keys that are equal in Python or in JSON."""

import json

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import collect_problems


def read_yaml(workspace, text):
    return mapengine.read(workspace.write_file("data.yaml", text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("yes", True),
        ("2026-03-01", "2026-03-01"),
        ("010", 8),
        ("1e3", 1000.0),
        ("1e-100", 1e-100),
        ("-1.5E21", -1.5e21),
        ("1.0e-05", 1e-05),
        ('"1e3"', "1e3"),
        ("1e3 steps", "1e3 steps"),
        # PyYAML writes these hashes without quotes.
        ("1234e56", "1234e56"),
        ("1e23456", "1e23456"),
    ],
)
def test_scalar_type(workspace, text, expected):
    value = read_yaml(workspace, f"a: {text}")["a"]
    assert (type(value), value) == (type(expected), expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{true: a, 1: b, 1.0: c}", {"true": "a", "1": "b", "1.0": "c"}),
        ("{0: a, no: b, ~: c}", {"0": "a", "false": "b", "null": "c"}),
        ("{1e-5: a, 2026-03-01: b}", {"1e-5": "a", "2026-03-01": "b"}),
        ("{a: 1, a: 1}", {"a": 1}),
        ("{<<: {true: a}, 1: b}", {"true": "a", "1": "b"}),
        ("{<<: [{a: 1, b: 1}, {b: 2, c: 2}], a: 3}", {"b": 1, "c": 2, "a": 3}),
        ("- &x {<<: {a: 1}, a: 2}\n- *x\n- {<<: *x, a: 3}", [{"a": 2}, {"a": 2}, {"a": 3}]),
    ],
)
def test_no_entry_is_lost(workspace, text, expected):
    assert json.dumps(read_yaml(workspace, text), sort_keys=True) == json.dumps(expected, sort_keys=True)


@pytest.mark.parametrize(
    "text",
    [
        '1: a\n"1": b',
        "yes: a\ntrue: b",
        "1: a\n0x1: b",
        '~: a\n"null": b',
        "a: 1\na: 2",
        '<<: {1: a}\n"1": b',
        "<<: {a: 1,\n  a: 2}",
    ],
)
def test_conflicting_keys_are_located(workspace, text):
    (problem,) = collect_problems(lambda: read_yaml(workspace, text))
    assert (problem.code, problem.location) == (Code.UNREADABLE, "data.yaml:2")
