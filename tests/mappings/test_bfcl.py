import json
import shutil

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import (
    FIXTURES,
    convert_sample,
    index_results,
    summarize_result,
)
from support.mapping_errors import get_error_hint, get_failed_totals

ANSWERS = "result/wren/non_live/BFCL_v4_simple_python_result.json"


def index_results_by_run(path=FIXTURES / "bfcl"):
    return {run["run_id"]: index_results(run) for run in mapengine.load("bfcl").apply(path).result_sets}


def get_verdicts(results):
    return {case: result["passed"] for case, result in results.items()}


def test_scored_answer_passes_unless_listed_as_failure():
    results_by_run = index_results_by_run()
    assert [summarize_result(result) for result in results_by_run["wren-bfcl-v4-simple_python"].values()] == [
        (True, 1, None),
        (False, 0, None),
        (False, 0, "runner_error"),
    ]
    assert summarize_result(results_by_run["wren-bfcl-v4-live_simple"]["live_simple_0-0-0"]) == (False, None, None)


def test_legacy_score_ids_index_sorted_answers_from_one():
    results_by_run = index_results_by_run()
    assert get_verdicts(results_by_run["gull-bfcl-v3-irrelevance"]) == {
        "irrelevance_1": True,
        "irrelevance_2": False,
        "irrelevance_10": True,
    }
    assert get_verdicts(results_by_run["tern-bfcl-v1-simple"]) == {"simple_0": False, "simple_1": True}


def test_memory_category_uses_shared_questions_and_sums_latency():
    converted = convert_sample(mapengine.load("bfcl"))
    cases = [case["id"] for case in converted.documents["bfcl-v4-memory_kv.suite.json"]["test_cases"]]
    results = index_results_by_run()["wren-bfcl-v4-memory_kv"]
    assert cases == list(results) == ["memory_kv_0-sailor-0", "memory_kv_1-sailor-1"]
    assert results[cases[0]]["duration_ms"] == 750


def test_answers_added_after_scoring_are_unscored(workspace):
    directory = workspace.copy_sample("bfcl", FIXTURES)
    with (directory / ANSWERS).open("a") as answers:
        answers.write(json.dumps({"id": "simple_python_3", "result": "Later."}) + "\n")
    results = index_results_by_run(directory)["wren-bfcl-v4-simple_python"].values()
    assert [summarize_result(result)[:2] for result in results] == [
        (False, None),
        (False, 0),
        (False, 0),
        (False, None),
    ]


def test_missing_answers_fail_total(workspace):
    path = workspace.copy_sample("bfcl", FIXTURES) / ANSWERS
    path.write_text("".join(path.read_text().splitlines(keepends=True)[1:]))
    assert get_failed_totals(lambda: index_results_by_run(workspace.path / "input")) == [
        "correct_count and total_count"
    ]


def test_unscored_run_does_not_join_scores_of_other_run(workspace):
    for directory, subdirectory in [("a", "result"), ("b", "result"), ("b", "score")]:
        shutil.copytree(
            FIXTURES / "bfcl" / subdirectory / "tern", workspace.path / "runs" / directory / subdirectory / "tern"
        )
    assert {
        name: summarize_result(results["simple_1"])[1]
        for name, results in index_results_by_run(workspace.path / "runs").items()
    } == {
        "tern-bfcl-v1-simple": None,
        "tern-bfcl-v1-simple-2": 1,
    }


def test_scores_without_results_are_rejected():
    assert "its result file is not given" in get_error_hint(
        lambda: index_results_by_run(FIXTURES / "bfcl/score"), Code.NOTHING_TO_CONVERT
    )
