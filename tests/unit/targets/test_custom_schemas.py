"""An output whose target is the user's own JSON Schema."""

import socket

import pytest

from mapengine.runtime.codes import Code
from support.helpers import collect_problems, get_error_codes

MAPPING = """
    mapengine: 1
    sources: {rows: {files: rows.jsonl}}
    outputs:
      out: {target: out.schema.json, fields: {items: {for: {row: rows}, fields: {n: row.n}}}}
"""
NON_NEGATIVE_ITEM = {"type": "object", "properties": {"n": {"minimum": 0}}}


@pytest.mark.parametrize("item_schema", [NON_NEGATIVE_ITEM, {"anyOf": [{"type": "string"}, NON_NEGATIVE_ITEM]}])
def test_violation_names_record_rule_and_closest_constraint(workspace, item_schema):
    workspace.write_file("out.schema.json", {"properties": {"items": {"items": {"$ref": "item.json"}}}})
    workspace.write_file("item.json", item_schema)
    rows = workspace.write_file("rows.jsonl", [{"n": 1}, {"n": -1}])
    (problem,) = collect_problems(lambda: workspace.load_mapping(MAPPING).apply(rows))
    assert problem.code == Code.SCHEMA_VIOLATION
    assert (problem.location, problem.rule, problem.value) == ("rows.jsonl:2", "items[].n", "-1")
    assert "minimum of 0" in problem.message


def test_invalid_schema_is_located(workspace):
    workspace.write_file("out.schema.json", {"properties": {"items": {"minItems": "one"}}})
    (problem,) = collect_problems(lambda: workspace.load_mapping(MAPPING))
    assert problem.code == Code.INVALID_TARGET_SCHEMA
    assert "$.properties.items.minItems" in problem.message


def test_reference_outside_mapping_directory_is_rejected(workspace):
    outside_schema = workspace.write_file("outside.json", {"type": "object"})
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.json"
        for reference in ("../outside.json", outside_schema.as_uri(), url):
            workspace.write_file("inside/out.schema.json", {"$ref": reference})
            codes = get_error_codes(lambda: workspace.load_mapping(MAPPING, "inside/m.yaml"))
            assert codes == [Code.INVALID_TARGET_SCHEMA]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
