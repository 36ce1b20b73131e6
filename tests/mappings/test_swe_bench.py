import shutil

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import FIXTURES, convert_sample, edit_json_file
from support.mapping_errors import get_error_hint

SAMPLE = FIXTURES / "swe-bench"
SUBMISSION = "lite/20260301_wren"


def convert_paths(*paths):
    return mapengine.load("swe-bench").apply(*paths, params={"started_at": "2026-03-01T09:00:00Z"})


def convert_single_run(*paths):
    (result_set,) = convert_paths(*paths).result_sets
    return result_set


def get_scores(result_set):
    return [result["grader_results"][0]["score"] for result in result_set["results"]]


def test_predictions_keyed_by_instance_convert(workspace):
    input_directory = workspace.copy_sample("swe-bench", FIXTURES)
    predictions_by_id = {
        prediction.pop("instance_id"): prediction
        for prediction in mapengine.read(input_directory / "predictions.jsonl")
    }
    (input_directory / "predictions.jsonl").unlink()
    workspace.write_file("input/preds.json", predictions_by_id)
    assert convert_paths(input_directory).documents == convert_sample(mapengine.load("swe-bench")).documents


def test_predictions_outside_instance_ids_have_no_result():
    assert get_scores(convert_single_run(SAMPLE / "example__heron.two-ids.json", SAMPLE / "predictions.jsonl")) == [
        1,
        0,
    ]


def test_legacy_report_without_submitted_ids_converts(workspace):
    report = {"total_instances": 3, "resolved_ids": ["a"], "unresolved_ids": ["b"], "error_ids": ["c"]}
    assert get_scores(convert_single_run(workspace.write_file("wren.first.json", report))) == [1, 0, None]


def test_legacy_report_with_stage_lists_converts():
    result_set = convert_single_run(SAMPLE / "2024")
    assert (get_scores(result_set), result_set["provider"]) == ([0, 1, None, None, None], {"model": "finch"})


def test_submission_requires_predictions_or_logs(workspace):
    input_directory = workspace.copy_sample("swe-bench", FIXTURES) / SUBMISSION
    assert get_scores(convert_single_run(input_directory)) == [1, 0, None, None]
    assert get_scores(convert_single_run(input_directory / "results", input_directory / "logs")) == [1, 0, None, None]
    assert get_scores(convert_single_run(input_directory / "results", input_directory / "all_preds.jsonl")) == [
        1,
        0,
        None,
        None,
    ]
    assert "does not list the unresolved instances" in get_error_hint(
        lambda: convert_paths(input_directory / "results"), Code.JOIN_NO_MATCH
    )


def test_interrupted_run_is_read_from_logs(workspace):
    logs = shutil.copytree(SAMPLE / SUBMISSION / "logs", workspace.path / "run/logs/run_evaluation/night/wren")
    shutil.copy(SAMPLE / SUBMISSION / "all_preds.jsonl", workspace.path / "run")
    (logs / "example__shop-12/report.json").write_text("")
    result_set = convert_single_run(workspace.path / "run")
    assert (result_set["run_id"], get_scores(result_set)) == ("wren.night", [1, None, None, None])
    assert result_set["metadata"]["openeval"] == {"partial": True}


def test_report_joins_predictions_by_longest_model_name_or_ids(workspace):
    def get_models_by_run(*names):
        reports = [
            workspace.write_file(name, (SAMPLE / "example__heron.first-try.json").read_bytes()) for name in names
        ]
        return {
            run["run_id"]: run.get("provider", {}).get("model")
            for run in convert_paths(*reports, *prediction_paths).result_sets
        }

    prediction_paths = [
        workspace.write_file(f"{name}.jsonl", (SAMPLE / "predictions.jsonl").read_bytes()) for name in ("m-4", "m-4.1")
    ]
    for path in prediction_paths:
        edit_json_file(path, lambda prediction, model=path.stem: prediction.update(model_name_or_path=model))
    assert get_models_by_run("m-4.a.json", "m-4.1.a.json", "other.a.json") == {
        "m-4.a": "m-4",
        "m-4.1.a": "m-4.1",
        "other.a": None,
    }
    prediction_paths.pop()
    assert get_models_by_run("results.v2.json") == {"results.v2": "m-4"}


def test_agent_output_file_is_not_read_as_dataset(workspace):
    input_directory = workspace.copy_sample("swe-bench", FIXTURES)
    workspace.write_file(
        "input/a/own.json", {"instance_id": "example__shop-11", "repo": "r", "problem_statement": "Cut…"}
    )
    assert convert_paths(input_directory).suites == convert_paths(SAMPLE).suites
