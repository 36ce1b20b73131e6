"""`check --fix` for renamed and moved fields."""

import codecs
import json
import re
from pathlib import Path

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.drift import Drift, collect_drift, convert_items, copy_bundled_mapping, copy_fixture, write_changed_rows
from support.helpers import FIXTURES, ROOT, edit_json_file, make_key_renamer

SHARED_INCLUDE = """\
sources:
  rows: {files: rows.jsonl}
outputs:
  out: {fields: {items: {for: {row: rows}, fields: {a: {maybe: row.mark}}}}}
"""


def convert_mapped_fields(mapping, path):
    """Return the items without `others`, whose keys follow the input's."""
    return [item | {"others": None} for item in convert_items(mapping, path)]


def convert_graders(mapping, path):
    return [case["graders"] for case in mapping.apply(path).suites[0]["test_cases"]]


def test_fix_edits_only_affected_lines(workspace, task_file):
    def change_task(task):
        scoring = task["reference_answer"]["scoring"]
        task["max_points"] = {"total": scoring.pop("total")}
        for item in scoring.get("items", []):
            make_key_renamer("name", "title")(item)
        make_key_renamer("query", "user prompt")(task)

    edit_json_file(task_file, change_task)
    mapping = copy_bundled_mapping(workspace, "lexbench")
    paths = list(map(Path, mapping.texts))
    for path in paths:
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    old_lines = [line for path in paths for line in path.read_bytes().splitlines(keepends=True)]
    process = workspace.run_command("check", mapping.file, task_file, "--fix")
    new_lines = [line for path in paths for line in path.read_bytes().splitlines(keepends=True)]
    added_lines = {line.decode().strip() for line in new_lines if line not in old_lines}

    assert process.returncode == 0
    assert all(path.read_bytes().startswith(codecs.BOM_UTF8) for path in paths)
    assert all(line.endswith(b"\r\n") for line in new_lines)
    assert added_lines >= {
        "- {{ item.title }} ({{ item.score }}/{{ total }}): {{ item.description }}",
        'input: task."user prompt"',
        """tasks: {has: [id, "user prompt", reference_answer], content: ['"user prompt"', reference_answer]}""",
    }
    assert [line for line in old_lines if line not in new_lines and not re.search(rb"query|total|name", line)] == []
    assert all(line in process.stdout for line in added_lines)
    fixed_mapping = mapengine.load(mapping.file)
    expected = convert_graders(mapengine.load("lexbench"), FIXTURES / "lexbench")
    assert convert_graders(fixed_mapping, task_file) == expected
    assert convert_graders(fixed_mapping, FIXTURES / "lexbench") == expected


def test_renamed_ignored_field_is_not_exported_after_fix(workspace):
    input_directory = copy_fixture(workspace, "lexbench")
    for path in input_directory.rglob("20260301*/tasks/[!3]*/result.json"):
        edit_json_file(path, lambda answer: make_key_renamer("machine", "host")(answer["run_metadata"]))
    (next(input_directory.rglob("tasks/3")) / "result.json").unlink()
    mapping = copy_bundled_mapping(workspace, "lexbench")
    assert collect_drift(mapping, input_directory) == [
        Drift(Code.DRIFT_FIELD_MISSING, "run_metadata.machine", "run_metadata.host")
    ]
    fixed_mapping = mapping.fixed(mapping.check(input_directory))
    assert "planted" not in json.dumps(fixed_mapping.apply(input_directory).documents)


def test_fix_skips_ambiguous_rename(workspace, task_file):
    edit_json_file(task_file, lambda task: task.update(dict.fromkeys(["level_a", "level_b"], task.pop("difficulty"))))
    mapping = copy_bundled_mapping(workspace, "lexbench")
    assert workspace.run_command("check", mapping.file, task_file, "--fix").returncode == 1
    assert mapengine.load(mapping.file).texts == mapping.texts
    (change,) = collect_drift(mapping, task_file)
    assert change.new_path in ("level_a", "level_b")


def test_fix_skips_unrelated_field_in_same_position(workspace, task_file):
    task_file.write_text(re.sub(r'"score_threshold": \d+', '"max_steps": 5', task_file.read_text("utf-8")), "utf-8")
    mapping = copy_bundled_mapping(workspace, "lexbench")
    assert mapping.fixed(mapping.check(task_file)).texts == mapping.texts


@pytest.mark.parametrize(
    ("new_key", "is_fixed"), [("was_passed", True), ("success", True), ("not_passed", False), ("flunked", False)]
)
def test_fix_renames_boolean_only_if_polarity_is_same(workspace, new_key, is_fixed):
    workspace.write_file("old/rows.jsonl", [{"passed": True, "n": 1}])
    mapping = workspace.load_mapping(workspace.load_rows_mapping("a: row.passed").text + "sample: old\n")
    report = mapping.check(workspace.write_file("new/rows.jsonl", [{new_key: False, "n": 1}]))
    assert (mapping.fixed(report).text != mapping.text) == is_fixed


def test_fix_converts_unit(workspace, accepted_mapping):
    path = write_changed_rows(workspace, lambda row: row.update(duration_s=row.pop("duration_ms") / 1000))
    expected = convert_mapped_fields(accepted_mapping, "old")
    workspace.run_command("copy", "m.yaml", "before.yaml")
    assert workspace.run_command("check", "m.yaml", path, "--fix").returncode == 0
    fixed_mapping = mapengine.load("m.yaml")
    assert convert_mapped_fields(fixed_mapping, path) == expected
    assert convert_mapped_fields(fixed_mapping, "old") == expected
    diff = workspace.run_command("diff", "before.yaml", "m.yaml", "new", "--was", "old").stdout
    assert "Verdicts that change: 0" in diff
    assert "duration_s" in diff


def test_fix_keeps_existing_migration_of_field(workspace):
    text = workspace.load_rows_mapping("a: row.mark").text
    text = text.replace("{files: ", "{formerly: {mark: {values: {0: 5}}}, files: ")
    workspace.write_file("old/rows.jsonl", [{"mark": 0}, {"mark": 2}])
    mapping = workspace.load_mapping(text + "sample: old\n")
    path = workspace.write_file("new/rows.jsonl", [{"mark_v2": 0}, {"mark_v2": 2}])
    assert convert_items(mapping.fixed(mapping.check(path)), path) == [{"a": 5}, {"a": 2}]


def test_fix_handles_second_rename(workspace, accepted_mapping):
    expected = convert_mapped_fields(accepted_mapping, "old")
    for key in ("points_v2", "points_v3"):
        path = write_changed_rows(workspace, make_key_renamer("points", key))
        assert workspace.run_command("check", "m.yaml", path, "--fix").returncode == 0
    for key in ("points", "points_v2", "points_v3"):
        path = write_changed_rows(workspace, make_key_renamer("points", key))
        assert convert_mapped_fields(mapengine.load("m.yaml"), path) == expected


def fix_mapping_with_shared_include(workspace, other_rule, other_sample="sample: old\n"):
    """Fix `one.yaml`, whose include `two.yaml` also uses, and return the include's new text."""
    workspace.write_file("_part.yaml", SHARED_INCLUDE)
    workspace.write_file("old/rows.jsonl", [{"mark": 1, "n": 1}, {"mark": 2, "n": 2}])
    workspace.write_file("new/rows.jsonl", [{"mark_v2": 1, "n": 1}, {"mark_v2": 2, "n": 2}])
    workspace.write_file("one.yaml", "mapengine: 1\nsample: old\ninclude: _part.yaml\n")
    outputs = "outputs: {out: {fields: {items: {fields: {b: RULE}}}}}".replace("RULE", other_rule)
    workspace.write_file("two.yaml", f"mapengine: 1\n{other_sample}include: _part.yaml\n{outputs}\n")
    assert workspace.run_command("check", "one.yaml", "new", "--fix").returncode == 0
    for directory in ("old", "new"):
        assert convert_items(mapengine.load("one.yaml"), directory) == [{"a": 1}, {"a": 2}]
    return (workspace.path / "_part.yaml").read_text()


@pytest.mark.parametrize(("other_rule", "is_rule_renamed"), [("row.n", True), ("{maybe: row.mark}", False)])
def test_fix_preserves_mapping_with_shared_include(workspace, other_rule, is_rule_renamed):
    assert ("row.mark_v2" in fix_mapping_with_shared_include(workspace, other_rule)) == is_rule_renamed
    for directory in ("old", "new"):
        assert convert_items(mapengine.load("two.yaml"), directory)[1] == {"a": 2, "b": 2}


def test_fix_skips_include_if_other_mapping_has_no_sample(workspace):
    assert fix_mapping_with_shared_include(workspace, "row.n", other_sample="") == SHARED_INCLUDE


def test_fix_never_edits_bundled_include(workspace, task_file):
    text = (ROOT / "mappings/lexbench.yaml").read_text("utf-8").replace("../fixtures", str(FIXTURES))
    mapping = workspace.load_mapping(text.replace("shape: lexbench.shape.json\n", ""))
    edit_json_file(task_file, make_key_renamer("query", "query_text"))
    fixed_mapping = mapping.fixed(mapping.check(task_file))
    assert [path for path, text in fixed_mapping.texts.items() if text != mapping.texts[path]] == [mapping.file]
    assert len(fixed_mapping.apply(task_file).suites[0]["test_cases"]) == 7


def test_fix_for_bundled_mapping_suggests_copy(workspace, task_file):
    edit_json_file(task_file, make_key_renamer("score_threshold", "pass_mark"))
    process = workspace.run_command("check", "lexbench", task_file, "--fix")
    assert "mapengine copy lexbench" in process.stdout + process.stderr
