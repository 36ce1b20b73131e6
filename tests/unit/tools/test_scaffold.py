import re
from pathlib import Path

import pytest

import mapengine
from mapengine import Code
from mapengine.tools.scaffold.generator import generate_scaffold
from support.helpers import FIXTURES, IMPORTER_NAMES, collect_problems, convert_sample, get_error_codes, index_results

DRAFT_PATH = Path("mappings/draft.yaml")


def run_init(workspace, *paths):
    """Write the draft to DRAFT_PATH, and return what the command prints."""
    output = workspace.run_command("init", *paths, "-o", DRAFT_PATH).stdout
    assert "# GUESS" in DRAFT_PATH.read_text("utf-8")
    return output


def convert_draft():
    return convert_sample(mapengine.load(DRAFT_PATH))


def load_completed_draft(workspace, placeholder="", value=""):
    """Return the draft with its first candidate as the verdict, and with `value` for `placeholder`."""
    text = DRAFT_PATH.read_text("utf-8")
    rule = re.search(r"# +(verdict: .*)", text)[1].replace(placeholder, value)
    return workspace.load_mapping(text.replace("verdict: FILL_IN", rule), "mappings/completed.yaml")


def count_results(mapping):
    """Return (total, passed, unscored) for each ResultSet of the sample."""
    summaries = [result_set["summary"] for result_set in convert_sample(mapping).result_sets]
    return [(summary["total"], summary["passed"], summary["skipped"]) for summary in summaries]


def assert_draft_is_incomplete():
    problems = collect_problems(lambda: mapengine.load(DRAFT_PATH))
    assert all("FILL IN" in problem.place.excerpt for problem in problems)


def test_draft_converts_tasks_and_results_without_edits(workspace):
    workspace.write_file(
        "data/questions.csv", "Question ID,Question,Gold Answer\n1,Two and two?,4\n2,Three and one?,4\n"
    )
    for model, statuses in (("a", ["PASS", "FAIL"]), ("b", ["PASS", "skipped"])):
        rows = [
            {"task_id": task_id, "model": model, "response": "4", "eval": {"status": status}}
            for task_id, status in enumerate(statuses, 1)
        ]
        workspace.write_file(f"data/{model}.json", {"about": "a run", "rows": rows})
    run_init(workspace, "data")
    converted = convert_draft()
    test_case = converted.suites[0]["test_cases"][0]
    del test_case["metadata"]
    assert test_case == {"id": "1", "input": "Two and two?", "expected_output": "4", "graders": ["verdict"]}
    verdicts = [
        [(result["passed"], result["grader_results"][0]["score"]) for result in result_set["results"]]
        for result_set in converted.result_sets
    ]
    assert verdicts == [[(True, 1), (False, 0)], [(True, 1), (False, None)]]


def test_tasks_without_ids_are_numbered(workspace):
    run_init(workspace, workspace.write_file("t.jsonl", [{"prompt": "a"}, {"prompt": "b"}]))
    assert [test_case["id"] for test_case in convert_draft().suites[0]["test_cases"]] == ["1", "2"]


def test_repeated_result_ids_become_attempts(workspace):
    run_init(workspace, workspace.write_file("r.jsonl", [{"id": "a", "passed": True}, {"id": "a", "passed": False}]))
    assert list(index_results(convert_draft().result_sets[0])) == [("a", 1), ("a", 2)]


def test_models_in_one_file_become_separate_runs(workspace):
    rows = [{"id": "a", "model": "heron", "passed": True}, {"id": "a", "model": "wren", "passed": False}]
    run_init(workspace, workspace.write_file("r.jsonl", rows))
    passes = {result_set["run_id"]: result_set["summary"]["passed"] for result_set in convert_draft().result_sets}
    assert passes == {"heron": 1, "wren": 0}


@pytest.mark.parametrize(
    ("path", "test_case_count"), [("lexbench/data", 7), ("financebench/data", 3), ("swe-bench/dataset.jsonl", 5)]
)
def test_draft_converts_every_benchmark_task(workspace, path, test_case_count):
    run_init(workspace, FIXTURES / path)
    assert [document.counts for document in convert_draft().report.documents] == [{"test_cases": test_case_count}]


def test_missing_input_field_must_be_filled_in(workspace):
    assert "input: FILL IN" in run_init(workspace, FIXTURES / "clawbench/tasks-public/tier2")
    assert_draft_is_incomplete()


def test_request_success_is_not_taken_for_verdict(workspace):
    requests = [{"instance": {"id": task_id, "text": "Why?"}, "result": {"success": True}} for task_id in "abc"]
    stats = [
        {"instance_id": task_id, "stats": [{"name": "exact_match", "mean": float(task_id == "a")}]} for task_id in "abc"
    ]
    workspace.write_file("run/state.json", {"requests": requests})
    workspace.write_file("run/stats.json", stats)
    output = run_init(workspace, "run")
    assert "stats[?name == 'exact_match'] | [0].mean: 0.0 (2), 1.0 (1)" in output
    assert "In state.json, which `results` does not read:\n      result.success: true (3)" in output
    assert_draft_is_incomplete()
    assert get_error_codes(lambda: load_completed_draft(workspace)) == [Code.UNKNOWN_NAME]
    assert count_results(load_completed_draft(workspace, "PASS_MARK", "1")) == [(3, 1, 0)]


@pytest.mark.parametrize(
    ("rows", "expected_reason"),
    [
        ([{"score": 0.8}], "a threshold is never guessed"),
        ([{"success": True}, {"success": False}], "No field is clearly a grader's verdict"),
        ([{"grade": "pass"}, {"grade": "fail"}, {"grade": "partial"}], "No field is clearly a grader's verdict"),
        ([{"passed": True}, {"passed": True}], "`passed` does not have both a pass and a failure"),
        ([{"passed": True, "correct": False}, {"passed": False, "correct": True}], "they disagree"),
        ([{"passed": True}, {"passed": False}, {"event": "sampled"}], "Some records lack `passed`"),
        ([{"passed": True}, {"passed": False, "error": "The judge is down."}], "Some failures have `error`"),
        ([{"checks": [{"name": "a", "passed": passed}]} for passed in (True, False)], "only one grader in a list"),
        ([{"question": "Why?", "response": "So."}], "No field holds a verdict or a score"),
    ],
)
def test_ambiguous_verdict_must_be_filled_in(workspace, rows, expected_reason):
    path = workspace.write_file("r.jsonl", [{"id": index} | row for index, row in enumerate(rows)])
    assert expected_reason in run_init(workspace, path)
    assert_draft_is_incomplete()


def test_unread_file_makes_verdict_ambiguous(workspace):
    workspace.write_file("run/r.jsonl", [{"id": "a", "resolved": True}, {"id": "b", "resolved": False}])
    workspace.write_file("run/report.json", {"resolved_ids": ["a", "c"]})
    assert "In report.json, `resolved_ids` lists ids (2)." in run_init(workspace, "run")
    assert_draft_is_incomplete()
    assert count_results(load_completed_draft(workspace)) == [(2, 1, 0)]


def test_unresolved_enum_placeholder_stops_conversion(workspace):
    run_init(workspace, workspace.write_file("r.csv", "id,grade\n1,pass\n2,partial\n3,\n"))
    problems = collect_problems(lambda: convert_sample(load_completed_draft(workspace)))
    assert "TRUE_FALSE_OR_NULL" in str(problems[0])
    assert count_results(load_completed_draft(workspace, "TRUE_FALSE_OR_NULL", "false")) == [(3, 1, 1)]


def test_table_of_questions_and_verdicts_gives_both_documents(workspace):
    run_init(
        workspace, workspace.write_file("r.csv", "Question,Reply,Correct\nWhy?,So.,TRUE\nHow?,Thus.,FALSE\nWho?,,\n")
    )
    mapping = mapengine.load(DRAFT_PATH)
    assert [test_case["input"] for test_case in convert_draft().suites[0]["test_cases"]] == ["Why?", "How?", "Who?"]
    assert count_results(mapping) == [(3, 1, 1)]
    assert {"maybe", "graders", "grades", "else_modified"} <= set(re.findall(r"(\w+):", mapping.text))


def test_dataset_label_is_not_taken_for_verdict(workspace):
    run_init(workspace, workspace.write_file("t.jsonl", [{"text": "Fine.", "label": 1}, {"text": "Dull.", "label": 0}]))
    assert list(convert_draft().documents) == ["t.suite.json"]


def test_control_characters_in_keys_are_escaped(workspace):
    key = "score\u2028sample: x\x1b[2J\n"
    assert "\x1b" not in run_init(workspace, workspace.write_file("r.jsonl", [{"id": 1, key: 0.5}, {"id": 2, key: 1}]))
    assert count_results(load_completed_draft(workspace, "PASS_MARK", "1")) == [(2, 1, 0)]


def test_unreadable_file_is_named(workspace):
    workspace.write_file("r.xml", "<a><b/></a>")
    (problem,) = collect_problems(lambda: generate_scaffold(["r.xml"], "."))
    assert problem.location == "r.xml"
    assert "XML" in problem.message


@pytest.mark.parametrize("name", IMPORTER_NAMES)
def test_draft_for_tool_output_is_incomplete_or_matches_bundled_mapping(workspace, name):
    output = run_init(workspace, FIXTURES / name)
    assert "planted" not in output + DRAFT_PATH.read_text("utf-8")
    if "FILL IN" in output:
        assert_draft_is_incomplete()
    else:
        assert sorted(count_results(mapengine.load(DRAFT_PATH))) == sorted(count_results(mapengine.load(name)))
