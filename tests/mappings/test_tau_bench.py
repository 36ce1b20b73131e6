import pytest

import mapengine
from support.helpers import (
    FIXTURES,
    edit_json_file,
    index_results,
    summarize_result,
)
from support.mapping_errors import get_failed_totals

SAMPLE = FIXTURES / "tau-bench"
(FIRST_RELEASE,) = SAMPLE.glob("tool-calling-*.json")


def convert_run(path):
    return mapengine.load("tau-bench").apply(path)


def test_crash_is_unscored_and_counts_as_failure_in_headline():
    converted = convert_run(FIRST_RELEASE)
    (run,) = converted.result_sets
    assert [summarize_result(index_results(run)["10", attempt]) for attempt in (1, 2)] == [
        (False, None, "runner_error"),
        (True, 1, None),
    ]
    assert run["metadata"]["tau_bench"]["pass_hat_k"] == pytest.approx({"1": 1 / 2, "2": 1 / 3})
    assert run["provider"] == {"model": "heron-1b"}
    assert converted.suites[0]["test_cases"][-1]["input"] == "You are Ada, and want to cancel order W10."


def test_tau2_headline_excludes_infrastructure_error():
    converted = convert_run(SAMPLE / "shop.json")
    (run,) = converted.result_sets
    assert [summarize_result(result)[:2] for result in run["results"]] == [
        (True, 1),
        (False, None),
        (False, 0),
        (True, 1),
    ]
    assert run["metadata"]["tau_bench"]["pass_hat_k"] == {"1": 0.75}
    assert [case["input"] for case in converted.suites[0]["test_cases"]] == [
        "You want to cancel order W2.\n\nYou are Ada.\n\nBe brief.",
        "You want a refund.",
    ]


def test_simulation_files_must_match_index(workspace):
    run_directory = workspace.copy_sample("tau-bench", FIXTURES) / "voice"
    (run,) = convert_run(run_directory).result_sets
    assert (run["run_id"], run["summary"]["passed"], run["metadata"]["openeval"]) == ("voice", 1, {"partial": True})
    edit_json_file(
        run_directory / "simulations/s00.json", lambda simulation: simulation["reward_info"].update(reward=0.0)
    )
    assert get_failed_totals(lambda: convert_run(run_directory)) == ["reward"]


def test_reward_passes_within_tolerance(workspace):
    trials = [
        mapengine.read(FIRST_RELEASE)[1] | {"trial": trial, "reward": reward}
        for trial, reward in enumerate([0.9999995, 0.999])
    ]
    (run,) = convert_run(workspace.write_file("near.json", trials)).result_sets
    assert [result["passed"] for result in run["results"]] == [True, False]


def test_run_with_only_crashes_converts(workspace):
    converted = convert_run(workspace.write_file("down.json", mapengine.read(FIRST_RELEASE)[:1]))
    assert (converted.suites, converted.result_sets[0]["summary"]["skipped"]) == ([], 1)
