import mapengine
from support.helpers import (
    FIXTURES,
    edit_json_file,
    index_results,
    summarize_result,
)
from support.mapping_errors import get_failed_totals

SAMPLE = FIXTURES / "terminal-bench"


def convert_run(path):
    return mapengine.load("terminal-bench").apply(path)


def test_attempts_follow_trial_name_and_timeout_can_pass():
    (run,) = convert_run(SAMPLE / "chores").result_sets
    assert run["provider"] == {"model": "example/heron"}
    assert {key: summarize_result(result) for key, result in index_results(run).items()} == {
        ("find-typo", 1): (True, 1, "runner_error"),
        ("find-typo", 2): (False, None, "runner_error"),
        ("zip-logs", 1): (True, 1, None),
        ("zip-logs", 2): (False, 0, "timeout"),
    }


def test_interrupted_legacy_run_is_partial():
    converted = convert_run(SAMPLE / "early")
    assert converted.suites[0]["test_cases"][0]["input"] == "Pack the logs of last week into logs.zip."
    assert converted.result_sets[0]["metadata"]["openeval"] == {"partial": True}


def test_results_without_metadata_start_at_first_trial():
    assert convert_run(SAMPLE / "chores/results.json").result_sets[0]["started_at"] == "2026-03-01T09:01:00Z"


def test_empty_agent_log_converts_and_wrong_accuracy_fails_total(workspace):
    run = workspace.copy_sample("terminal-bench", FIXTURES) / "chores"
    workspace.write_file("input/chores/zip-logs/zip-logs.1-of-2.chores/agent-logs/episode-0/response.json", "")
    assert convert_run(run).result_sets[0]["summary"]["passed"] == 2
    edit_json_file(run / "results.json", lambda results: results.update(accuracy=0.75))
    assert get_failed_totals(lambda: convert_run(run)) == ["accuracy"]
