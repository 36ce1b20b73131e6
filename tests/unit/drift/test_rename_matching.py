"""Which new field, if any, is taken as the new name of a missing one."""

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.drift import Drift, collect_drift, copy_fixture, load_accepted_mapping
from support.helpers import edit_json_file, make_key_renamer


def make_answer_rows(key, get_answer):
    rows = [{"n": index, key: get_answer(index), "ms": 5} for index in range(30)]
    return [{name: value for name, value in row.items() if value is not None} for row in rows]


def test_two_missing_fields_get_distinct_new_names(workspace):
    flags = [(index % 2 == 0, index % 3 == 0) for index in range(30)]
    old_rows = [{"terminated": terminated, "truncated": truncated} for terminated, truncated in flags]
    new_rows = [{"is_over": terminated, "is_cut": truncated} for terminated, truncated in flags]
    mapping = load_accepted_mapping(workspace, "ended: {test: row.terminated || row.truncated}", old_rows)
    drift = collect_drift(mapping, workspace.write_file("new/rows.jsonl", new_rows))
    assert {change.new_path for change in drift} == {"is_over", "is_cut"}


@pytest.mark.parametrize(
    "get_answer",
    [
        lambda index: None if index % 10 else "seven herons",
        lambda index: {"text": "yes"} if index < 2 else "seven herons",
    ],
    ids=["rare field", "string or object"],
)
def test_optional_field_with_unrelated_new_name_stops_apply(workspace, get_answer):
    fields = "answer: {maybe: row.answer, transform: to_string}"
    mapping = load_accepted_mapping(workspace, fields, make_answer_rows("answer", get_answer))
    path = workspace.write_file("new/rows.jsonl", make_answer_rows("xylo", lambda index: get_answer(index + 2)))
    assert collect_drift(mapping, path) == [Drift(Code.DRIFT_FIELD_MISSING, "answer", "xylo")]


def test_new_rare_field_does_not_replace_absent_optional_field(workspace):
    cache_directory = copy_fixture(workspace, "clawbench") / "run_cache"
    paths = sorted(cache_directory.rglob("run*.json"))
    for path in paths:
        edit_json_file(path, lambda run: run.get("judge_result", {}).pop("rejudged_at", None))
    edit_json_file(paths[0], lambda run: run["judge_result"].update(request_id="req_8f3a0c21"))
    assert mapengine.load("clawbench").check(cache_directory).ok


def test_always_null_field_does_not_replace_non_null_field(task_file):
    def replace_threshold(task):
        del task["score_threshold"]
        task["score_threshold_note"] = None

    edit_json_file(task_file, replace_threshold)
    assert len(mapengine.load("lexbench").apply(task_file).suites) == 1


def test_legacy_migration_does_not_hide_rename(workspace):
    input_directory = copy_fixture(workspace, "lm-eval")
    for path in input_directory.glob("example*/results_*.json"):
        edit_json_file(path, make_key_renamer("model_name", "xylo"))
    expected = Drift(Code.DRIFT_FIELD_MISSING, "model_name", "xylo")
    assert expected in collect_drift(mapengine.load("lm-eval"), input_directory)


def test_weak_candidate_does_not_hide_rename(workspace):
    input_directory = copy_fixture(workspace, "bfcl")
    for path in input_directory.rglob("*_score.json"):
        path.write_text(path.read_text().replace("total_count", "xylo"))
    expected = Drift(Code.DRIFT_FIELD_MISSING, "total_count", "xylo")
    assert expected in collect_drift(mapengine.load("bfcl"), input_directory)


def test_key_sets_distinguish_rename_from_addition(workspace):
    unjudged = {"n": 2}
    rows = [{"n": 1, "judge": "oak", "mark": 3}, unjudged, unjudged]
    mapping = load_accepted_mapping(workspace, "mark: {maybe: row.mark}", rows)
    workspace.write_file("renamed/rows.jsonl", [{"n": 1, "judge": "oak", "xylo": 3}, unjudged, unjudged])
    assert collect_drift(mapping, "renamed") == [Drift(Code.DRIFT_FIELD_MISSING, "mark", "xylo")]
    workspace.write_file("added/rows.jsonl", [unjudged | {"xylo": 3}, unjudged])
    assert mapping.check("added").ok


def test_small_key_set_under_varies_is_no_evidence(workspace):
    rows = [{"args": {"metric": "mean", "all": "samples"}}, {"args": {}}, {"args": {}}]
    mapping = load_accepted_mapping(workspace, "all: {maybe: row.args.all}", rows, source_keys="varies: [args.*]")
    workspace.write_file("new/rows.jsonl", [{"args": {"metric": "mean", "group_key": "bird"}}] * 3)
    assert mapping.check("new").ok


def test_new_wrapper_does_not_replace_object_with_same_key(workspace):
    limit = {"type": "message", "limit": 20}
    rows = [{"n": 1, "limit": limit}, {"n": 2}, {"n": 3}]
    mapping = load_accepted_mapping(workspace, "limit: {maybe: row.limit}", rows)
    workspace.write_file("new/rows.jsonl", [{"n": 1, "ending": {"limit": limit}}, {"n": 2}, {"n": 3}])
    assert "row.ending.limit" in mapping.fixed(mapping.check("new")).text


def test_new_wrapper_does_not_replace_optional_sibling_with_same_key(workspace):
    rows = [{"model": "oak"}, {"model": "elm", "chat": {"model": "ash"}}] * 2
    mapping = load_accepted_mapping(workspace, "{model: row.model, chat: {maybe: row.chat.model}}", rows)
    workspace.write_file("new/rows.jsonl", [{"spec": {"model": "oak"}}] * 4)
    text = mapping.fixed(mapping.check("new")).text
    assert "row.spec.model" in text
    assert "row.chat.model" in text
