"""Which changes stop `apply`, and what `check` reports."""

import json

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.drift import (
    Drift,
    accept_input,
    collect_drift,
    collect_findings,
    convert_items,
    copy_fixture,
    summarize_finding,
    write_changed_rows,
)
from support.helpers import FIXTURES, edit_json_file, get_error_codes, make_key_renamer


def summarize_report(report):
    return [(finding.kind, finding.is_error, finding.path, finding.count) for finding in report.findings]


def test_renamed_optional_field_stops_apply_and_fails_check(workspace, task_file):
    edit_json_file(task_file, make_key_renamer("score_threshold", "pass_mark"))
    assert workspace.run_command("apply", "lexbench", task_file).returncode == 1
    assert not (workspace.path / "out").exists()

    process = workspace.run_command("check", "lexbench", task_file, "--json")
    (finding,) = json.loads(process.stdout)["findings"]
    expected = {"kind": "gone", "path": "score_threshold", "new_path": "pass_mark", "count": 7, "affects_verdict": True}
    assert process.returncode == 1
    assert expected.items() <= finding.items()
    assert "test_cases[].graders[].params.threshold" in finding["rules"]
    assert "task.score_threshold" in finding["mapping"]["excerpt"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_rename_in_single_record_stops_apply(task_file, jobs, small_jobs):
    rename_key = make_key_renamer("correct_behavior", "correct_behaviour")
    edit_json_file(task_file, lambda task: rename_key(task["reference_answer"]))
    assert collect_drift(mapengine.load("lexbench"), task_file, jobs=jobs) == [
        Drift(Code.DRIFT_FIELD_MISSING, "reference_answer.correct_behavior", "reference_answer.correct_behaviour")
    ]


@pytest.mark.parametrize(
    ("old_key", "new_key"), [("difficulty", "difficulty_level"), ("score_threshold", "pass_threshold")]
)
def test_rename_in_some_records_stops_apply(task_file, old_key, new_key):
    rename_key = make_key_renamer(old_key, new_key)
    edit_json_file(task_file, lambda task: task["id"] > 20 and rename_key(task))
    (finding,) = collect_findings(mapengine.load("lexbench"), task_file)
    assert summarize_finding(finding) == Drift(Code.DRIFT_FIELD_MISSING, old_key, new_key)
    assert finding.count == 4


def test_renamed_key_in_projection_stops_apply(workspace):
    def rename_message_text(run):
        for message in run["transcript"]["messages"]:
            make_key_renamer("text", "content")(message)

    input_directory = copy_fixture(workspace, "clawbench")
    for path in input_directory.rglob("run[0-9].json"):
        edit_json_file(path, rename_message_text)
    assert collect_drift(mapengine.load("clawbench"), input_directory) == [
        Drift(Code.DRIFT_FIELD_MISSING, "transcript.messages[].text", "transcript.messages[].content")
    ]


def test_projection_key_must_exist_in_some_element(workspace):
    rows = [{"items": [{"pts": 1}, {"pts": 2}]}, {"items": [{}]}]
    assert workspace.convert_rows("x: sum(row.items[].pts)", rows) == [{"x": 3}, {"x": 0}]
    assert collect_drift(workspace.load_rows_mapping("x: sum(row.items[].ptz)"), "rows.jsonl") == [
        Drift(Code.DRIFT_FIELD_MISSING, "items[].ptz")
    ]
    rows = [{"items": [{"name": "a"}]}]
    assert workspace.convert_rows('x: {from: "sum(row.items[].pts)", optional: true}', rows) == [{"x": 0}]
    assert collect_drift(workspace.load_rows_mapping("x: sum(row.items[].pts)"), "rows.jsonl") == [
        Drift(Code.DRIFT_FIELD_MISSING, "items[].pts")
    ]


def test_harmless_new_field_and_type_change_are_notes(task_file):
    edit_json_file(task_file, lambda task: task.update(reviewer="a", id=str(task["id"])))
    assert summarize_report(mapengine.load("lexbench").check(task_file)) == [
        ("retyped", False, ("id",), 7),
        ("new", False, ("reviewer",), 7),
    ]


def test_type_change_that_rules_would_accept_is_error(task_file):
    edit_json_file(task_file, lambda task: task.update(login_required=str(task["login_required"])))
    assert summarize_report(mapengine.load("lexbench").check(task_file)) == [("retyped", True, ("login_required",), 7)]


def test_lookup_misses_and_unmapped_fields_are_counted(workspace):
    path = workspace.write_file("rows.jsonl", [{"kind": kind, "extra": {"a": 1}} for kind in ("a", "b", "b")])
    report = workspace.load_rows_mapping("kind: {from: row.kind, values: {a: 1}}").check(path)
    assert summarize_report(report) == [("unlisted", True, (), 2), ("uncarried", False, ("extra",), 3)]
    assert [finding.problem.code for finding in report.findings] == [Code.LOOKUP_MISS, Code.DRIFT_UNMAPPED_FIELD]


@pytest.mark.parametrize(
    ("edit_row", "expected", "expected_count"),
    [
        (
            lambda row: row.update(state=row["state"].replace("done", "finished")),
            Drift(Code.DRIFT_ENUM_CHANGED, "state"),
            15,
        ),
        (lambda row: row.update(points=row["points"] / 1000), Drift(Code.DRIFT_SCALE_CHANGED, "points"), 30),
        (lambda row: row.pop("duration_ms"), Drift(Code.DRIFT_FIELD_MISSING, "duration_ms"), 30),
        (
            lambda row: row.update(duration_ms=row["duration_ms"] * 1000 + 7),
            Drift(Code.DRIFT_SCALE_CHANGED, "duration_ms"),
            30,
        ),
        (make_key_renamer("host", "machine"), Drift(Code.DRIFT_FIELD_MISSING, "host", "machine"), 30),
    ],
    ids=["enum value", "scale", "removed field", "unit", "ignored field"],
)
def test_drift_stops_apply_until_accepted(workspace, accepted_mapping, edit_row, expected, expected_count):
    path = write_changed_rows(workspace, edit_row)
    (finding,) = collect_findings(accepted_mapping, path)
    assert summarize_finding(finding) == expected
    assert finding.count == expected_count
    assert len(convert_items(accept_input(workspace, path), path)) == 30


@pytest.mark.parametrize(
    "edit_row",
    [
        lambda row: row.update(points=0, state="open"),
        lambda row: row["n"] and row.pop("duration_ms"),
        lambda row: row.update(retries=1, n=row["n"] * 10**6),
    ],
    ids=["constant values", "rare optional field", "unread fields"],
)
def test_different_data_is_not_drift(workspace, accepted_mapping, edit_row):
    assert accepted_mapping.check(write_changed_rows(workspace, edit_row)).ok


def test_apply_lists_new_fields_until_accepted(workspace, accepted_mapping):
    path = write_changed_rows(workspace, lambda row: row.update(max_points=50))
    assert accepted_mapping.apply(path).report.new_fields == {"rows": ["max_points"]}
    assert "max_points" in workspace.run_command("apply", "m.yaml", path).stdout
    assert accept_input(workspace, path).apply(path).report.new_fields == {}


def test_few_scores_on_smaller_scale_stop_apply(workspace):
    def divide_score(verdict):
        details = verdict["evaluation_details"]
        details["score"] = (details["score"] or 0) / 10.1

    input_directory = copy_fixture(workspace, "lexbench")
    for path in input_directory.rglob("*_eval_results.json"):
        edit_json_file(path, divide_score)
    assert collect_drift(mapengine.load("lexbench"), input_directory) == [
        Drift(Code.DRIFT_SCALE_CHANGED, "evaluation_details.score")
    ]


def test_wrapped_value_stops_apply_although_rule_tests_its_type(workspace):
    input_directory = copy_fixture(workspace, "inspect")
    for path in input_directory.rglob("*.eval"):
        path.unlink()
    for path in input_directory.rglob("*.json"):
        log = json.loads(path.read_text())
        for sample in log.get("samples") or ():
            if "completion" in sample.get("output", {}):
                sample["output"]["completion"] = {"value": sample["output"]["completion"]}
        path.write_text(json.dumps(log))
    expected = Drift(Code.DRIFT_TYPE_CHANGED, "samples[].output.completion")
    assert expected in collect_drift(mapengine.load("inspect"), input_directory)


@pytest.mark.parametrize(
    ("rule", "expected_path"),
    [
        ("{from: row.levl, optional: true}", "levl"),
        ("{from: row.levl, default: 0}", "levl"),
        ("""{maybe: "get(row, 'levl')"}""", "levl"),
        ("{maybe: row.steps.state}", "steps.state"),
        ('"row.steps[?state == done]"', "steps[].done"),
    ],
)
def test_wrong_path_behind_fallback_stops_apply(workspace, rule, expected_path):
    path = workspace.write_file("rows.jsonl", [{"level": 1, "steps": [{"state": "done"}]}])
    assert collect_drift(workspace.load_rows_mapping(f"a: {rule}"), path) == [
        Drift(Code.DRIFT_FIELD_MISSING, expected_path)
    ]


def test_failed_migration_is_not_also_reported_as_drift(workspace):
    text = workspace.load_rows_mapping("a: {maybe: row.points}").text
    text = text.replace("{files: ", "{formerly: {points: {from: points_text, transform: number}}, files: ")
    workspace.write_file("old/rows.jsonl", [{"points": 1}] * 3)
    mapping = workspace.load_mapping(text + "sample: old\n")
    path = workspace.write_file("new/rows.jsonl", [{"points_text": "many"}])
    assert get_error_codes(lambda: mapping.apply(path)) == [Code.MIGRATION_FAILED]


def test_check_suggests_mapping_for_other_version():
    report = mapengine.load("lexbench").check(FIXTURES / "lexbench2/data/LexBench-Browser2.0/task.jsonl")
    assert not report.ok
    assert report.suggested == ["lexbench2"]


def test_unrecognized_file_argument_is_rejected_and_is_not_drift(workspace):
    path = workspace.write_file("package.json", {"name": "tool", "version": "1.0.0", "scripts": {"test": "true"}})
    mapping = mapengine.load("inspect")
    inputs = [FIXTURES / "inspect", path]
    assert get_error_codes(lambda: mapping.apply(inputs)) == [Code.UNRECOGNIZED_INPUT]
    assert len(mapping.apply(inputs, keep_going=True).report.rejected) == 1


def test_keep_going_does_not_skip_drift(task_file):
    edit_json_file(task_file, make_key_renamer("score_threshold", "pass_threshold"))
    assert get_error_codes(lambda: mapengine.load("lexbench").apply(task_file, keep_going=True)) == [
        Code.DRIFT_FIELD_MISSING,
        Code.DRIFT_NOT_SKIPPABLE,
    ]


def test_record_counts_exclude_unmatched_files(workspace):
    input_directory = copy_fixture(workspace, "browsergym")
    for path in list(input_directory.rglob("summary_info.json")):
        path.rename(path.with_name("outcome.json"))
    report = mapengine.load("browsergym").check(input_directory)
    assert not report.ok
    assert "summaries" not in report.records
