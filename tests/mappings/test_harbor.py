import shutil

import mapengine
from support.helpers import FIXTURES, convert_sample, edit_json_file, index_results, summarize_result

JOBS = FIXTURES / "harbor/jobs"


def index_runs(path, **params):
    return {run["run_id"]: run for run in mapengine.load("harbor").apply(path, params=params).result_sets}


def summarize_results(run):
    return {result["test_case_id"]: summarize_result(result) for result in run["results"]}


def test_trials_are_ordered_by_start_and_killed_trial_is_kept():
    results = index_results(convert_sample(mapengine.load("harbor")).result_sets[0])
    assert [summarize_result(results["find-typo", attempt]) for attempt in (1, 2, 3)] == [
        (True, 1, None),
        *[(False, None, "runner_error")] * 2,
    ]
    assert [summarize_result(results["zip-logs", attempt]) for attempt in (1, 2)] == [
        (True, 1, None),
        (False, 0.5, None),
    ]


def test_missing_trials_mark_run_partial_and_single_reward_has_any_name(workspace):
    job_directory = workspace.copy_sample("harbor", FIXTURES) / "jobs/chores"
    edit_json_file(
        job_directory / "result.json", lambda result: result.update(finished_at="2026-03-01T12:00:00", n_total_trials=6)
    )
    for path in job_directory.rglob("result.json"):
        path.write_text(path.read_text("utf-8").replace('"reward":', '"accuracy":'), "utf-8")
    (actual,), (expected,) = (index_runs(path).values() for path in (job_directory, JOBS / "chores"))
    assert (actual["metadata"]["openeval"], actual["summary"]) == ({"partial": True}, expected["summary"])


def test_datasets_are_separate_and_invalid_reward_is_unscored():
    assert {name: summarize_results(run) for name, run in index_runs(JOBS / "mixed").items()} == {
        "mixed-shell-agent-example/heron-sheets": {"sum-rows": (False, 0, None)},
        "mixed-shell-agent-example/heron-tasks": {
            "find-typo": (False, None, None),
            "move-house": (False, None, "runner_error"),
            "zip-logs": (True, 1, None),
        },
    }


def test_metric_parameter_selects_reward():
    run = index_runs(JOBS / "mixed", metric="tidy")["mixed-shell-agent-example/heron-tasks"]
    assert [result["passed"] for result in run["results"]] == [True, False, False]


def test_legacy_single_reward_converts():
    assert [summarize_results(run) for run in index_runs(JOBS / "early").values()] == [{"zip-logs": (True, 1, None)}]


def test_reward_above_one_requires_scale(workspace):
    job_directory = shutil.copytree(JOBS / "early", workspace.path / "job")
    edit_json_file(
        job_directory / "zip-logs__Ee/result.json", lambda trial: trial.update(verifier_result={"reward": 8})
    )
    assert [
        summarize_result(run["results"][0])
        for params in ({}, {"scale": "10"}, {"scale": 10, "pass_mark": 7})
        for run in index_runs(job_directory, **params).values()
    ] == [(False, None, None), (False, 0.8, None), (True, 0.8, None)]


def test_empty_result_is_killed_trial(workspace):
    job_directory = shutil.copytree(JOBS / "mixed", workspace.path / "mixed")
    (job_directory / "move-house__Cc/result.json").write_text("")
    killed = index_results(index_runs(job_directory)["mixed-shell-agent-example/heron-tasks"])["move-house", 1]
    assert killed["error"] == {"type": "runner_error", "message": "The trial left no result."}


def test_steps_are_turns_and_same_name_tasks_are_distinct(workspace):
    input_directory = workspace.copy_sample("harbor", FIXTURES)
    shutil.copytree(input_directory / "sheets/sum-rows", input_directory / "tasks/sum-rows")
    converted = mapengine.load("harbor").apply(input_directory)
    inputs = {case["id"]: case["input"] for case in converted.suites[0]["test_cases"]}
    assert inputs["move-house"] == ["Pack /old into one archive.\n", "Unpack it in /new.\n"]
    assert {"sheets/sum-rows", "tasks/sum-rows"} <= inputs.keys()
    assert ["sheets/sum-rows"] in [list(summarize_results(run)) for run in converted.result_sets]
