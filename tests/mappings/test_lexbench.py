import shutil

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import (
    FIXTURES,
    convert_sample,
    edit_json_file,
    get_error_codes,
    index_results,
    summarize_result,
)
from support.mapping_errors import get_error_hint


def test_sample_verdicts():
    judged, unjudged = convert_sample(mapengine.load("lexbench")).result_sets
    results = index_results(judged)
    assert {task: summarize_result(result) for task, result in results.items()} == {
        "7": (True, 1, None),  # the last line wins, and 105 is clamped
        "3": (False, 0.35, None),
        "12": (True, 0.7, None),  # it timed out, yet passed
        "21": (False, 0.1, "timeout"),
        "25": (False, None, "runner_error"),  # a crash with a placeholder
        "30": (False, None, "runner_error"),  # killed
        "31": (False, None, "runner_error"),  # never run
    }
    assert results["7"]["grader_results"][0]["metadata"] == {"openeval": {"raw_score": 105}}
    assert results["12"]["error"]["code"] == "timeout"
    assert results["3"]["metadata"]["flags"] == ["stale_verdict"]
    assert judged["started_at"] == "2026-03-01T09:00:19.750000Z"
    assert unjudged["summary"]["skipped"] == 7
    assert "error" not in index_results(unjudged)["7"]


def test_moved_run_is_found_from_any_path_inside_it(workspace):
    run = shutil.copytree(next(FIXTURES.glob("lexbench/**/20260301_100000")), workspace.path / "my run")
    tasks = shutil.copy(next(FIXTURES.glob("lexbench/**/task.jsonl")), workspace.path / "renamed.txt.jsonl")
    for input_path in (run, run / "tasks", next(run.glob("tasks_eval_result/*results.json"))):
        assert mapengine.load("lexbench").apply(tasks, input_path).result_sets[0]["summary"]["passed"] == 2


def test_missing_or_ambiguous_task_file_is_rejected(workspace):
    input_directory = workspace.copy_sample("lexbench", FIXTURES)
    mapping = mapengine.load("lexbench")
    assert "Pass exactly one task file" in get_error_hint(
        lambda: mapping.apply(input_directory / "experiments"), Code.JOIN_NO_MATCH
    )
    other = shutil.copytree(input_directory / "data", input_directory / "older")
    assert len(mapping.apply(input_directory).result_sets) == 2  # An identical copy is not ambiguous.
    edit_json_file(other / "LexBench-Browser/task.jsonl", lambda task: task.update(domain="relabelled"))
    assert get_error_codes(lambda: mapping.apply(input_directory)) == [Code.JOIN_AMBIGUOUS]


@pytest.mark.parametrize(
    ("name", "other", "expected_count"), [("lexbench", "lexbench2", 2), ("lexbench2", "lexbench", 3)]
)
def test_runs_of_other_version_are_counted_as_skipped(workspace, name, other, expected_count):
    workspace.write_file("data/BrowseComp/task.jsonl", [{"question": "Another benchmark's shape."}])
    converted = mapengine.load(name).apply(FIXTURES / name, FIXTURES / other, "data")
    assert converted.documents == convert_sample(mapengine.load(name)).documents
    assert (
        sum(tally.count for tally in converted.report.skipped if f"`{other}` converts" in tally.reason)
        == expected_count
    )


def test_result_without_task_is_flagged(workspace):
    input_directory = workspace.copy_sample("lexbench", FIXTURES)
    tasks = input_directory / "data/LexBench-Browser/task.jsonl"
    tasks.write_text(tasks.read_text("utf-8").split("\n", 1)[1], "utf-8")
    result = index_results(mapengine.load("lexbench").apply(input_directory).result_sets[0])["7"]
    assert (result["passed"], result["metadata"]["flags"]) == (True, ["not_in_suite"])


def test_task_text_cannot_become_prompt_placeholder():
    task = mapengine.read(FIXTURES / "lexbench/data/LexBench-Browser/task.jsonl")[0]
    task["reference_answer"]["common_mistakes"] = ["Echoing {output} or {{ x }}"]
    prompt = mapengine.load("lexbench").apply(task).suites[0]["test_cases"][0]["graders"][0]["params"]["prompt"]
    assert prompt.count("{output}") == 1
    assert "Echoing {output} or {{ x }}" in prompt.replace("\u2060", "")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("lexbench", "gpt-5.4", "openai/gpt-5.4"), ("lexbench2", "gpt-5.5", "openai/gpt-5.5")],
)
def test_judge_name_with_slash_keeps_verdicts(workspace, name, old, new):
    (path,) = (
        candidate
        for candidate in workspace.copy_sample(name, FIXTURES).rglob(f"*{old}*")
        if "results" in candidate.name and candidate.suffix != ".bak"
    )
    workspace.write_file(str(path.parent / path.name.replace(old, new)), path.read_bytes())
    path.unlink()
    judged, expected = (mapengine.load(name).apply(path).result_sets[0] for path in ("input", FIXTURES / name))
    assert (judged["results"], judged["run_id"]) == (expected["results"], expected["run_id"].replace(old, new))


def test_sparse_result_converts_and_machine_is_redacted(workspace):
    def make_sparse(answer):
        del answer["metrics"]
        machine = {"hostname": "rack-seven", "user": "annsmith"}
        answer.update(agent_done=None, error="annsmith on rack-seven", run_metadata={"machine": machine})

    edit_json_file(next(workspace.copy_sample("lexbench", FIXTURES).rglob("*100000/tasks/7/result.json")), make_sparse)
    result = index_results(mapengine.load("lexbench").apply("input").result_sets[0])["7"]
    assert (result["passed"], result["error"]["message"], "duration_ms" in result) == (True, "*** on ***", False)


def test_moved_run_takes_split_from_judge_file_name(workspace):
    run = shutil.copytree(next(FIXTURES.glob("lexbench/**/20260301_100000")), workspace.path / "moved")
    (run / "config_snapshot.json").unlink()
    verdicts = next(run.glob("tasks_eval_result/*results.json"))
    verdicts.rename(verdicts.with_name(verdicts.name.replace("task_", "task_sample50_", 1)))
    tasks = next(FIXTURES.glob("lexbench/**/task.jsonl"))
    converted = mapengine.load("lexbench").apply(run, tasks, shutil.copy(tasks, "task_sample50.jsonl"))
    assert converted.result_sets[0]["suite_id"] == "LexBench-Browser-sample50"
