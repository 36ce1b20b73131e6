import json
import shutil

import yaml

import mapengine
from support.helpers import FIXTURES, convert_sample, edit_json_file, index_results, summarize_result

SAMPLE = FIXTURES / "promptfoo"


def convert_results(path):
    (result_set,) = mapengine.load("promptfoo").apply(path).result_sets
    return index_results(result_set)


def convert_edited_export(workspace, name, edit_export):
    path = workspace.write_file(name, (SAMPLE / name).read_bytes())
    edit_json_file(path, edit_export)
    return convert_results(path)


def get_scores(result):
    return [grade["score"] for grade in result["grader_results"]]


def test_assertions_are_matched_in_any_order():
    heron, wren = map(index_results, convert_sample(mapengine.load("promptfoo")).result_sets[:2])
    assert [grade["passed"] for grade in heron["1"]["grader_results"]] == [True, True, False]
    assert [summarize_result(result) for result in wren.values()] == [(False, 0, None), (False, None, "provider_error")]


def test_assert_set_is_one_grade():
    assert get_scores(convert_results(SAMPLE / "streamed.jsonl")["0"]) == [1, 0.5, 1]


def test_crashed_judge_is_unscored_unless_other_assertion_failed():
    results = convert_results(SAMPLE / "streamed.jsonl")
    assert (summarize_result(results["1"]), get_scores(results["1"])) == ((False, None, "runner_error"), [None] * 3)
    assert (summarize_result(results["2"]), get_scores(results["2"])) == ((False, 0, None), [0, None, 0])


def test_repetitions_are_attempts():
    results = convert_results(SAMPLE / "streamed.json")
    assert [summarize_result(results["test-3-vars-0", attempt]) for attempt in (1, 2)] == [
        (True, 1, None),
        (False, None, "timeout"),
    ]


def test_legacy_repetitions_are_grouped_by_test(workspace):
    def remove_repeat_markers(export):
        export["runtimeOptions"]["repeat"] = 2
        for record in export["results"]["results"][3:]:
            del record["repeatGroupId"], record["repeatIndex"]

    *_, (first_id, first_attempt), (second_id, second_attempt) = convert_edited_export(
        workspace, "streamed.json", remove_repeat_markers
    )
    assert first_id == second_id
    assert (first_attempt, second_attempt) == (1, 2)


def test_stripped_grading_distinguishes_failures_from_errors(workspace):
    def strip_grading(record):
        record.update(gradingResult=None, response={"output": "[output stripped]"})

    results = convert_edited_export(workspace, "streamed.jsonl", strip_grading)
    assert [summarize_result(result)[1] for result in results.values()] == [1, 0, 0, 1, None]
    assert not any("actual_output" in result for result in results.values())


def test_version_2_takes_verdict_from_table_and_answer_from_record(workspace):
    def fail_comparison(summary):
        summary["table"]["body"][0]["outputs"][0]["pass"] = False
        summary["table"]["body"][0]["test"]["assert"].append({"type": "select-best"})

    results = convert_results(SAMPLE / "version2.json")
    assert [(result["passed"], result["actual_output"]) for result in results.values()] == [
        (True, "Sunny in Oslo.\n---\nWind: low"),
        (False, "Sunny in Pisa.\n---\nWind: low"),
    ]
    assert not convert_edited_export(workspace, "version2.json", fail_comparison)["0"]["passed"]


def test_json_and_yaml_export_of_one_eval_convert_once(workspace):
    directory = workspace.write_file(
        "both/out.yaml", yaml.safe_dump(json.loads((SAMPLE / "streamed.json").read_bytes()))
    ).parent
    expected = convert_results(SAMPLE / "streamed.json")
    assert convert_results(directory) == expected
    shutil.copy(SAMPLE / "streamed.json", directory)
    assert convert_results(directory) == expected


def test_repeated_export_is_duplicate_unless_verdict_changed(workspace):
    first_path, _, rescored_path = (
        workspace.write_file(f"{name}.json", (SAMPLE / "output.json").read_bytes()) for name in "abc"
    )
    edit_json_file(rescored_path, lambda export: export["results"]["results"][0].update(score=0.25))
    converted = mapengine.load("promptfoo").apply(first_path.parent)
    assert [suite["id"] for suite in converted.suites] == ["eval-forecast", "eval-forecast-2"]
    assert "b.json" in [tally.example for tally in converted.report.skipped]
