"""`check --schema`, which compares a mapping with upstream's schema and needs no data."""

import json

import pytest

from mapengine.runtime.codes import Code
from support.drift import RULES, Drift, summarize_finding
from support.helpers import get_error_codes

MODEL = """\
from dataclasses import dataclass
from typing import Literal
@dataclass
class Row:
    points: int
    state: Literal["done", "open"]
    host: str
    n: int
    duration_ms: int = 5
"""


def test_json_schema_is_checked_and_fixed(workspace):
    mapping = workspace.load_rows_mapping(
        "a: row.user_name\nb: {from: row.kind, values: {x: 1}}\nc: row.size\nd: row.free.any"
    )
    properties = {"userName": {"type": "string"}, "kind": {"$ref": "#/$defs/kind"}, "free": {"type": "object"}}
    path = workspace.write_file("s.json", {"properties": properties, "$defs": {"kind": {"enum": ["x", "y"]}}})
    report = mapping.check(schemas={"rows": path})
    assert list(map(summarize_finding, report.findings)) == [
        Drift(Code.DRIFT_FIELD_MISSING, "user_name", "userName"),
        Drift(Code.DRIFT_FIELD_MISSING, "size"),
        Drift(Code.LOOKUP_MISS, "kind"),
    ]
    assert "row.userName" in mapping.fixed(report).text


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("n: int", "n: int\n    added: int", []),
        ('"done"', '"finished"', [("reworded", "state", None)]),
        ("= 5", "= 7", [("default", "duration_ms", None)]),
        ("points", "final_points", [("gone", "points", "final_points")]),
    ],
)
def test_python_class_is_checked(workspace, old, new, expected):
    workspace.load_rows_mapping(RULES.replace("{maybe: row.duration_ms}", "{from: row.duration_ms, default: 5}"))
    workspace.write_file("old_model.py", MODEL)
    workspace.write_file("new_model.py", MODEL.replace(old, new))
    assert workspace.run_command("check", "m.yaml", "--schema", "rows=old_model:Row", "--accept").returncode == 0
    process = workspace.run_command("check", "m.yaml", "--schema", "rows=new_model:Row", "--json")
    errors = [finding for finding in json.loads(process.stdout)["findings"] if finding["error"]]
    assert [(error["kind"], error["path"], error.get("new_path")) for error in errors] == expected
    assert process.returncode == (1 if expected else 0)


@pytest.mark.parametrize(("schema_default", "expected"), [("oak", []), ("elm", [Code.DRIFT_DEFAULT_CHANGED])])
def test_schema_default_is_compared_after_rule_expression(workspace, schema_default, expected):
    mapping = workspace.load_rows_mapping("a: {from: upper(row.name), default: OAK}")
    path = workspace.write_file("s.json", {"properties": {"name": {"type": "string", "default": schema_default}}})
    assert [finding.problem.code for finding in mapping.check(schemas={"rows": path}).findings] == expected


@pytest.mark.parametrize(
    ("source_name", "content", "expected"),
    [
        ("rows", "{", Code.SOURCE_SCHEMA_INVALID),
        ("rows", {"$ref": "other.json"}, Code.SOURCE_SCHEMA_INVALID),
        ("rowz", {}, Code.UNKNOWN_NAME),
    ],
)
def test_invalid_schema_argument_is_error(workspace, source_name, content, expected):
    mapping = workspace.load_rows_mapping("a: row.a")
    path = workspace.write_file("s.json", content)
    assert get_error_codes(lambda: mapping.check(schemas={source_name: path})) == [expected]
