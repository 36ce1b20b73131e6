import json

import pytest

import mapengine
from support.helpers import FIXTURES, index_results, summarize_result
from support.mapping_errors import get_failed_totals

LOGS = FIXTURES / "openai-evals"


def convert_run(path, **params):
    return mapengine.load("openai-evals").apply(path, params=params).result_sets[0]


def summarize_results(name, **params):
    return [summarize_result(result) for result in convert_run(LOGS / name, **params)["results"]]


def test_match_events_decide_verdict_unless_metric_is_set():
    assert summarize_results("quiz.jsonl") == [(False, 0, None), (True, 1, None)]
    assert summarize_results("quiz.jsonl", metric="f1_score", pass_mark=0.5) == [(True, 0.5, None), (False, None, None)]


def test_invalid_judge_choice_is_unscored():
    assert summarize_results("judged.jsonl") == [(True, 1, None), (False, 0, None), (False, None, None)]


def test_answer_comes_from_model_and_reason_from_judge():
    result = convert_run(LOGS / "judged.jsonl")["results"][0]
    assert (result["actual_output"], result["grader_results"][0]["reason"]) == ("Biscuit", "It fits. Y")


def test_points_require_scale():
    assert summarize_results("jokes.jsonl") == [(False, None, None)] * 2
    assert summarize_results("jokes.jsonl", scale=5, pass_mark=4) == [(False, 0.2, None), (True, 0.8, None)]


def test_single_score_of_one_point_is_unscored(workspace):
    lines = (LOGS / "jokes.jsonl").read_text().splitlines(keepends=True)
    path = workspace.write_file("low.jsonl", "".join([lines[0], *lines[2:5]]))
    assert [summarize_result(result) for result in convert_run(path)["results"]] == [(False, None, None)]


def test_killed_run_keeps_repeats_and_errors():
    killed = convert_run(LOGS / "killed.jsonl")
    assert killed["metadata"]["openeval"] == {"partial": True}
    assert {key: summarize_result(result) for key, result in index_results(killed).items()} == {
        ("killed.dev.0", 1): (True, 1, None),
        ("killed.dev.0", 2): (False, 0, None),
        "killed.dev.1": (False, None, "runner_error"),
    }


def test_concatenated_logs_are_separate_runs(workspace):
    path = workspace.write_file("all.jsonl", (LOGS / "quiz.jsonl").read_text() + (LOGS / "judged.jsonl").read_text())
    assert [len(result_set["results"]) for result_set in mapengine.load("openai-evals").apply(path).result_sets] == [
        2,
        3,
    ]


@pytest.mark.parametrize("name", ["quiz.jsonl", "judged.jsonl"])
def test_missing_events_fail_total(workspace, name):
    path = workspace.write_file(name, "".join((LOGS / name).read_text().splitlines(keepends=True)[:-3]))
    assert "headline" in get_failed_totals(lambda: convert_run(path))


def test_api_key_is_redacted_in_events(workspace):
    input_directory = workspace.copy_sample("openai-evals", FIXTURES)
    for path in input_directory.rglob("*.jsonl"):
        text = path.read_text().replace("sk-planted0123456789abcdefghij", "heron4417quay")
        path.write_text(text.replace("No answer.", "The server refused heron4417quay"))
    output_text = json.dumps(mapengine.load("openai-evals").apply(input_directory).documents)
    assert "The server refused ***" in output_text
    assert "heron4417quay" not in output_text
