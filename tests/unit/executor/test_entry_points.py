"""A mapping's functions of single records."""

import dataclasses
import inspect
import json

import pydantic
import pytest
from openeval.validate import validate_test_case

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import FIXTURES, collect_problems, get_error_codes, index_results

CLAWBENCH = FIXTURES / "clawbench"
TASK_PATH = CLAWBENCH / "tasks-public/tier1/t1-fix-rounding.yaml"
RUN_PATH = CLAWBENCH / "run_cache/example_heron_large/v2-1a2b3c4d/t1-fix-rounding/run0.json"


class OpenModel(pydantic.BaseModel, extra="allow"):
    pass


def load_entry_points(name):
    return mapengine.load(name).entry_points


def test_test_case_has_inline_graders():
    test_case = load_entry_points("clawbench").task_to_testcase(mapengine.read(TASK_PATH))
    (suite,) = mapengine.load("clawbench").apply(TASK_PATH).suites
    assert validate_test_case(test_case).valid
    assert test_case["input"] == suite["test_cases"][0]["input"]
    assert [grader["id"] for grader in test_case["graders"][:2]] == ["gr_outcome", "gr_completion"]
    assert test_case["graders"][0] == suite["graders"][0]


def test_result_equals_item_of_result_set():
    run = mapengine.read(RUN_PATH)
    task = mapengine.read(TASK_PATH)
    run_to_result = load_entry_points("clawbench").run_to_result
    (expected,) = mapengine.load("clawbench").apply(TASK_PATH, RUN_PATH).result_sets[0]["results"]
    assert run_to_result(run, task) == expected
    assert run_to_result(task=OpenModel(**task), run=OpenModel(**run)) == expected
    assert run_to_result(run)["passed"] is expected["passed"]
    assert str(inspect.signature(run_to_result)) == "(run, task=None, *, params=None)"


def test_skipped_record_is_error_with_skip_reason():
    task = mapengine.read(TASK_PATH) | {"pool": "official_hidden"}
    task_to_testcase = load_entry_points("clawbench").task_to_testcase
    (problem,) = collect_problems(lambda: task_to_testcase(task))
    assert "hidden pool" in problem.hint
    assert task_to_testcase(task, params={"include_hidden": True})["id"] == "t1-fix-rounding@main"


@pytest.mark.parametrize(
    ("name", "verdicts_pattern"), [("lexbench", "*_eval_results.json"), ("lexbench2", "judge_results_*")]
)
def test_lexbench_result_needs_only_answer_and_verdict(name, verdicts_pattern):
    mapping = mapengine.load(name)
    verdicts_path = next((FIXTURES / name).rglob(verdicts_pattern))
    run_directory = next(directory for directory in verdicts_path.parents if (directory / "tasks").is_dir())
    tasks = {str(task["id"]): task for task in mapengine.read(next((FIXTURES / name).rglob("task.jsonl")))}
    verdict_records = map(json.loads, verdicts_path.read_text().splitlines())
    verdicts = {str(verdict["task_id"]): verdict for verdict in verdict_records}
    answer_paths = [path for path in run_directory.glob("tasks/*/result.json") if path.stat().st_size]
    answers = {path.parent.name: mapengine.read(path) for path in answer_paths}
    snapshot = mapengine.read(run_directory / "config_snapshot.json")
    snapshot["run"]["split"] = "sample50"
    expected_results = index_results(mapping.apply(FIXTURES / name / "data", run_directory).result_sets[0])
    agent_eval_to_result = mapping.entry_points.agent_eval_to_result

    task_ids = sorted(tasks.keys() & verdicts.keys() & answers.keys())
    for task_id in task_ids:
        records = answers[task_id], verdicts[task_id]
        expected = expected_results[task_id]
        assert agent_eval_to_result(*records, tasks[task_id], snapshot) == expected
        assert agent_eval_to_result(*records)["grader_results"] == expected["grader_results"]
        assert mapping.entry_points.task_to_testcase(tasks[task_id])["id"] == task_id
    mismatched_records = answers[task_ids[0]], verdicts[task_ids[1]]
    assert get_error_codes(lambda: agent_eval_to_result(*mismatched_records)) == [Code.ENTRY_POINT_ITEM_COUNT]


def test_episode_is_read_from_its_directory():
    directory = min(FIXTURES.glob("browsergym/study/2*"))
    run_to_result = load_entry_points("browsergym").run_to_result
    result = run_to_result(directory)
    assert (result["test_case_id"], result["passed"]) == ("shop.price_3", True)
    assert run_to_result(dataclasses.make_dataclass("ExpResult", ["exp_dir"])(directory)) == result
    assert run_to_result({"exp_dir": str(directory)}) == result
    record_without_path = {"env_args": {"task_name": "a", "task_seed": 1}}
    assert get_error_codes(lambda: run_to_result(record_without_path)) == [Code.ENTRY_POINT_ARGUMENT]


@pytest.mark.parametrize(
    ("argument", "expected_code"),
    [(None, Code.ENTRY_POINT_ARGUMENT), (3, Code.RECORD_NOT_OBJECT), ({}, Code.DRIFT_FIELD_MISSING)],
)
def test_invalid_argument_is_error(argument, expected_code):
    assert get_error_codes(lambda: load_entry_points("clawbench").run_to_result(argument))[0] is expected_code


@pytest.mark.parametrize(
    ("definition", "expected_text"),
    [
        ("class: {takes: {row: rows}, gives: out}", "`class`"),
        ("one: {takes: {a-b: rows}, gives: out}", "`a-b`"),
        ("one: {takes: {params: rows}, gives: out}", "`params`"),
        ("one: {takes: {row: row}, gives: out}", "`row`"),
        ("one: {takes: {}, gives: out}", "at least one"),
        ("one: {takes: {row: rows}, gives: outs}", "`outs`"),
        ("one: {takes: {row: rows}, gives: out, params: {a: 1}}", "`a`"),
        ("one: {takes: {row: 3}}", "`gives`"),
    ],
)
def test_invalid_definition_is_located(workspace, definition, expected_text):
    text = workspace.load_rows_mapping("id: row.id").text + f"entry_points:\n  {definition}\n"
    problems = collect_problems(lambda: workspace.load_mapping(text))
    assert [problem.place.line for problem in problems if expected_text in problem.message] == [12]
