"""What shape files contain, and how they are written and loaded."""

import json

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.drift import accept_input
from support.helpers import MAPPING_NAMES, ROOT, edit_json_file, get_error_codes, make_key_renamer


def test_shape_file_has_enum_values_and_no_private_strings(workspace, accepted_mapping):
    text = (workspace.path / "m.shape.json").read_text()
    assert "oak" not in text
    assert json.loads(text)["sources"]["rows"]["paths"]["state"]["words"] == ["done", "open"]


def test_accept_is_idempotent(workspace, accepted_mapping):
    assert list(accepted_mapping.accept("old").values()) == [(workspace.path / "m.shape.json").read_text()]


def test_accept_rejects_input_that_does_not_convert(workspace, accepted_mapping):
    path = workspace.write_file("new/rows.jsonl", [{"state": "done"}])
    assert get_error_codes(lambda: accepted_mapping.accept(path)) == [Code.FIELD_ABSENT, Code.ACCEPT_REJECTED]


@pytest.mark.parametrize("name", MAPPING_NAMES)
def test_bundled_shape_file_has_no_planted_secret_or_sentence(name):
    text = (ROOT / "mappings" / f"{name}.shape.json").read_text()
    fields = [field for source in json.loads(text)["sources"].values() for field in source["paths"].values()]
    assert "planted" not in text
    assert [value for field in fields for value in field.get("words", ()) if value.count(" ") >= 3] == []


@pytest.mark.parametrize("text", ["{", '{"mapengine_shape": 2}', "[]"])
def test_malformed_shape_file_is_error(workspace, accepted_mapping, text):
    workspace.write_file("m.shape.json", text)
    assert get_error_codes(lambda: mapengine.load("m.yaml").apply("old")) == [Code.SHAPE_FILE_INVALID]


def test_missing_shape_file_is_error(workspace, accepted_mapping):
    (workspace.path / "m.shape.json").unlink()
    assert get_error_codes(lambda: mapengine.load("m.yaml").apply("old")) == [Code.BASELINE_MISSING]


def test_missing_sample_is_error(workspace):
    mapping = workspace.load_mapping(workspace.load_rows_mapping("a: row.a").text + "sample: missing\n")
    path = workspace.write_file("rows.jsonl", [{"a": 1}])
    assert get_error_codes(lambda: mapping.apply(path)) == [Code.BASELINE_MISSING]


def test_accept_for_bundled_mapping_writes_to_working_directory(workspace, task_file):
    edit_json_file(task_file, make_key_renamer("score_threshold", "pass_mark"))
    assert accept_input(workspace, task_file, "lexbench").check(task_file).ok
    assert (workspace.path / ".mapengine/lexbench.shape.json").is_file()
    assert workspace.run_command("apply", "lexbench", task_file).returncode == 0
