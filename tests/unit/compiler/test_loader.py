"""Loading a program: stale targets, and code that Python cannot compile."""

import os

import pytest

import mapengine
from mapengine.compiler.loader import clear_loaded_programs
from mapengine.runtime.codes import Code
from support.helpers import get_error_codes


@pytest.mark.parametrize("edited_file", ["schema.json", "referenced.json"])
@pytest.mark.parametrize("is_new_process", [False, True])
def test_edited_target_schema_applies_on_reload(workspace, edited_file, is_new_process):
    text = "mapengine: 1\nsources: {rows: {files: rows.jsonl}}\noutputs: {out: {target: schema.json, fields: {a: 1}}}"
    file = workspace.write_file("m.yaml", text)
    rows = workspace.write_file("rows.jsonl", [{}])
    workspace.write_file("schema.json", {"$ref": "referenced.json"})
    workspace.write_file("referenced.json", {"required": ["a"]})
    assert mapengine.load(file).apply(rows).documents == {"out.json": {"a": 1}}

    workspace.write_file(edited_file, {"required": ["b"]})
    if is_new_process:
        clear_loaded_programs()
    assert get_error_codes(lambda: mapengine.load(file).apply(rows)) == [Code.SCHEMA_VIOLATION]

    os.remove(edited_file)
    assert get_error_codes(lambda: mapengine.load(file)) == [Code.INVALID_TARGET_SCHEMA]


def test_too_many_nested_loops_are_rejected(workspace):
    loops = ", ".join(f"{{element{depth}: row.list}}" for depth in range(60))
    fields = f"a: {{for: [{loops}], from: element0}}"
    assert get_error_codes(lambda: workspace.load_rows_mapping(fields)) == [Code.CODE_TOO_DEEP]
