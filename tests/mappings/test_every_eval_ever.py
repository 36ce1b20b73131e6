import re

import mapengine
from support.helpers import FIXTURES, index_results, summarize_result

DATA = FIXTURES / "every-eval-ever/data"


def convert_runs(path, **params):
    return mapengine.load("every-eval-ever").apply(path, params=params).result_sets


def test_sample_lines_merge_and_epochs_are_attempts():
    assert {key: summarize_result(result) for key, result in index_results(convert_runs(DATA / "quiz")[0]).items()} == {
        ("1", 1): (False, None, "runner_error"),
        ("1", 2): (True, 1, None),
        ("2", 1): (False, 0, None),
    }


def test_selected_metric_uses_scale_of_aggregate():
    results = convert_runs(DATA / "quiz", metric="judge")[0]["results"][1:]
    assert [(result["passed"], result["grader_results"][-1]["score"]) for result in results] == [
        (False, 0.1),
        (True, 0.8),
    ]


def test_points_without_aggregate_are_unscored():
    results = convert_runs(next(DATA.glob("quiz/**/*.jsonl")))[0]["results"][1:]
    assert [(result["passed"], result["grader_results"][-1]["score"]) for result in results] == [
        (True, None),
        (False, None),
    ]


def test_legacy_schema_converts_and_perplexity_is_unscored():
    chores, perplexity = (run["results"][0] for run in convert_runs(DATA / "chores"))
    assert (chores["test_case_id"], chores["actual_output"], summarize_result(chores)) == ("7", "done", (True, 1, None))
    assert summarize_result(perplexity) == (False, None, None)
    assert perplexity["grader_results"][1]["metadata"]["openeval"]["raw_score"] == 12.5


def test_missing_lines_mark_run_partial(workspace):
    directory = workspace.copy_sample("every-eval-ever", FIXTURES) / "data/quiz"
    path = next(directory.rglob("*.jsonl"))
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:3]))
    assert convert_runs(directory)[0]["metadata"]["openeval"] == {"partial": True}


def test_nan_score_is_unscored(workspace):
    directory = workspace.copy_sample("every-eval-ever", FIXTURES) / "data/quiz"
    path = next(directory.rglob("*.jsonl"))
    path.write_text(re.sub(r'"score": [0-9.]+', '"score": NaN', path.read_text()))
    grade = convert_runs(directory)[0]["results"][0]["grader_results"][1]
    assert (grade["score"], grade["metadata"]["openeval"]["raw_score"]) == (None, "NaN")
