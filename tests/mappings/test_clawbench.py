import json
import shutil

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import (
    FIXTURES,
    collect_problems,
    convert_sample,
    edit_json_file,
    index_results,
    summarize_result,
)
from support.mapping_errors import get_error_hint

TASK_PATH = FIXTURES / "clawbench/tasks-public/tier1/t1-fix-rounding.yaml"


def run_code_grader(task):
    """Convert `task`, execute the code grader of its first check, and return the score."""
    (case,) = mapengine.load("clawbench").apply(task).suites[0]["test_cases"]
    namespace = {}
    exec(case["graders"][4]["params"]["source"], namespace)
    return namespace["grade"]("", "", "", [])


def test_runs_are_joined_and_crash_is_kept():
    results = index_results(convert_sample(mapengine.load("clawbench")).documents["heron-large-0301.results.json"])
    assert [summarize_result(result) for result in results.values()] == [
        *[(True, 1, None), (False, 0, None), (True, 1, None)],
        *[(True, 1, None), (False, None, "runner_error"), (True, 1, None)],  # A stale cache file is not joined.
    ]
    grades = {
        grade["grader_id"]: (grade["score"], grade["passed"])
        for grade in results["t1-fix-rounding", 2]["grader_results"]
    }
    assert (grades["gr_judge_t1-fix-rounding"], grades["gr_exec_t1-fix-rounding_2"]) == ((0.75, False), (0, False))
    assert results["t1-fix-rounding", 3]["grader_results"][4]["score"] is None
    assert results["t1-fix-rounding", 1]["actual_output"] == "I will look.\nThe rounding happened twice. Fixed."


def test_missing_run_file_falls_back_to_task_results(workspace):
    input_directory = workspace.copy_sample("clawbench", FIXTURES)
    next(input_directory.glob("run_cache/*/*/t1*/run0.json")).unlink()
    converted = mapengine.load("clawbench").apply(input_directory / "results", input_directory / "run_cache")
    assert list(index_results(converted.result_sets[0])) == ["t1-fix-rounding", "t2-remember-dates"]
    assert [tally.subject for tally in converted.report.flagged] == ["run_files_missing"]


def test_identical_run_copies_merge_and_differing_ones_are_rejected(workspace):
    input_directory = workspace.copy_sample("clawbench", FIXTURES)
    cache_copy = shutil.copytree(input_directory / "run_cache", input_directory / "run_cache_copy")
    assert (
        mapengine.load("clawbench").apply(input_directory).documents
        == convert_sample(mapengine.load("clawbench")).documents
    )
    edit_json_file(next(cache_copy.glob("*/*/t1*/run0.json")), lambda run: run.update(duration_ms=1))
    assert "Two different runs fit this submission" in get_error_hint(
        lambda: mapengine.load("clawbench").apply(input_directory), Code.JOIN_AMBIGUOUS
    )


def test_cache_without_submission_is_partial(workspace):
    input_directory = workspace.copy_sample("clawbench", FIXTURES) / "run_cache"
    other_cache = shutil.copytree(
        next(input_directory.glob("*/v2-1a*")), input_directory / "example_heron_large/v2-ffff"
    )
    edit_json_file(next(other_cache.glob("*/run0.json")), lambda run: run.update(duration_ms=1))
    edit_json_file(next(other_cache.glob("*/run1.json")), lambda run: run.update(prompt_variant="ambiguous"))
    clear_run, ambiguous_run = mapengine.load("clawbench").apply(input_directory).result_sets
    assert [attempt for case, attempt in index_results(clear_run) if case == "t1-fix-rounding"] == [1, 2, 3, 4]
    assert (ambiguous_run["run_id"], ambiguous_run["metadata"]["openeval"]) == (
        "example_heron_large-ambiguous",
        {"partial": True},
    )


def test_hidden_pool_requires_parameter_and_omits_canary():
    (suite,) = convert_sample(mapengine.load("clawbench"), params={"include_hidden": "true"}).suites
    assert [case["id"] for case in suite["test_cases"]] == [
        "t1-fix-rounding@spring",
        "t1-fix-rounding",
        "t2-remember-dates",
    ]
    assert "planted" not in json.dumps(suite)
    assert "include_hidden=true" in get_error_hint(
        lambda: mapengine.load("clawbench").apply(FIXTURES / "clawbench/private_tasks"), Code.NOTHING_TO_CONVERT
    )


@pytest.mark.parametrize(("exit_code", "score"), [(3, 1.0), (0, 0.0)])
def test_code_grader_runs_command_verbatim(workspace, exit_code, score):
    task = mapengine.read(TASK_PATH)
    task["completion"]["execution_checks"] = [
        {"name": "n", "command": "echo \"'''\\\\\" > said\nexit 3", "expected_exit_code": exit_code}
    ]
    assert run_code_grader(task) == score
    assert (workspace.path / "said").read_text() == "'''\\\n"


@pytest.mark.parametrize(("solution", "score"), [("x * 2", 1.0), ("x + 2", 0.0)])
def test_code_grader_scores_solution(workspace, monkeypatch, solution, score):
    task = mapengine.read(TASK_PATH)
    task["completion"]["execution_checks"] = [{"name": "n", "command": "pytest -q tests", "cwd": "checks"}]
    workspace.write_file("solution.py", f"def double(x):\n    return {solution}")
    workspace.write_file("checks/figures.py", "GIVEN = 3")
    workspace.write_file(
        "checks/tests/test_it.py",
        "import figures, solution\ndef test_it():\n    assert solution.double(figures.GIVEN) == 6",
    )
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    assert run_code_grader(task) == score


def test_unknown_pool_is_rejected():
    task = mapengine.read(TASK_PATH)
    (problem,) = collect_problems(lambda: mapengine.load("clawbench").apply(task | {"pool": "held_out"}))
    assert (problem.code, problem.value) == (Code.LOOKUP_MISS, '"held_out"')


def test_each_task_variant_is_test_case():
    task = mapengine.read(TASK_PATH)
    (suite,) = mapengine.load("clawbench").apply(task | {"variant_id": "v2"}, task).suites
    assert [case["id"] for case in suite["test_cases"]] == ["t1-fix-rounding@v2", "t1-fix-rounding"]


def test_run_rejudged_before_submission_is_not_joined(workspace):
    input_directory = workspace.copy_sample("clawbench", FIXTURES) / "archive"
    assert "attempt" in mapengine.load("clawbench").apply(input_directory).result_sets[0]["results"][0]
    edit_json_file(
        input_directory / "results/heron-small.json",
        lambda submission: submission.update(timestamp="2026-12-01T00:00:00Z"),
    )
    assert mapengine.load("clawbench").apply(input_directory).result_sets[0]["metadata"]["flags"] == ["no_run_files"]
