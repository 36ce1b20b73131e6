"""The macros `graders`, `grades` and `else_modified`."""

import os

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import collect_problems, index_results

MAPPING = """\
mapengine: 1
sources:
  tasks: {files: tasks.jsonl}
  answers: {files: answers.jsonl}
graders:
  outcome: {handler: "quiz:outcome", decides: true}
  judge:
    when: task.rubric
    id: judge_{{ id }}
    type: llm_judge
    params: {model: {value: m}, prompt: {template: "{{ task.rubric }} {output}"}}
  metric: {for: {metric: "['f1', 'ppl']"}, id: "{{ metric }}", handler: "quiz:{{ metric }}"}
outputs:
  suite:
    target: evalport.suite
    fields:
      id: {value: quiz}
      test_cases:
        for: {task: tasks}
        let: {id: task.id}
        fields: {id: id, input: task.text}
  results:
    target: evalport.resultset
    for: {run: files(answers)}
    fields:
      suite_id: {value: quiz}
      run_id: run.stem
      started_at: {maybe: "records(run)[0].at", else_modified: run}
      results:
        for: {answer: records(run)}
        let: {id: answer.id}
        fields: {test_case_id: id, passed: {test: answer.ok}}
        scored: "!answer.crashed"
        grades:
          outcome: {}
          judge:
            when: answer.judge
            scored: "!answer.judge.error"
            raw: answer.judge.points
            out_of: 10
            passed: answer.judge.points >= 6
            reason: answer.judge.why
            unscored: answer.judge.error
          metric:
            raw: {maybe: "get(answer, metric)"}
            score: {when: metric == 'f1', from: answer.f1}
            passed: false
"""
TASKS = [{"id": "a", "text": "?", "rubric": "R"}, {"id": "b", "text": "?"}]
ANSWER = {"id": "a", "ok": True, "f1": 0.5, "ppl": 31.0, "judge": {"points": 12, "why": "Good."}}
SECONDS_PER_DAY = 86400


def convert_answers(workspace, answers, **options):
    workspace.write_file("in/tasks.jsonl", TASKS)
    os.utime(workspace.write_file("in/answers.jsonl", answers), (SECONDS_PER_DAY, SECONDS_PER_DAY))
    return workspace.load_mapping(MAPPING).apply("in", **options)


def convert_grades(workspace, answer):
    (result,) = convert_answers(workspace, [answer]).result_sets[0]["results"]
    return {grade.pop("grader_id"): grade for grade in result["grader_results"]}


def test_case_independent_graders_are_defined_in_suite(workspace):
    (suite,) = convert_answers(workspace, [ANSWER]).suites
    assert [(grader["id"], grader["type"], grader["weight"], grader["params"]) for grader in suite["graders"]] == [
        ("outcome", "custom", 1, {"handler": "quiz:outcome"}),
        ("f1", "custom", 0, {"handler": "quiz:f1"}),
        ("ppl", "custom", 0, {"handler": "quiz:ppl"}),
    ]
    judge = {"id": "judge_a", "type": "llm_judge", "weight": 0, "params": {"model": "m", "prompt": "R {output}"}}
    assert [case["graders"] for case in suite["test_cases"]] == [
        ["outcome", judge, "f1", "ppl"],
        ["outcome", "f1", "ppl"],
    ]


def test_scores_are_scaled_and_clamped_and_raw_values_kept(workspace):
    assert convert_grades(workspace, ANSWER) == {
        "outcome": {"type": "custom", "score": 1, "passed": True},
        "judge_a": {
            "type": "llm_judge",
            "score": 1,
            "passed": True,
            "reason": "Good.",
            "metadata": {"openeval": {"raw_score": 12}},
        },
        "f1": {"type": "custom", "score": 0.5, "passed": False, "metadata": {"openeval": {"raw_score": 0.5}}},
        "ppl": {"type": "custom", "score": None, "passed": False, "metadata": {"openeval": {"raw_score": 31.0}}},
    }


def test_unscored_grade_has_null_score(workspace):
    unscored = {"type": "llm_judge", "score": None, "passed": False}
    assert convert_grades(workspace, ANSWER | {"judge": {"error": "503"}})["judge_a"] == unscored | {"reason": "503"}
    assert convert_grades(workspace, ANSWER | {"f1": float("nan")})["f1"]["score"] is None
    (result_set,) = convert_answers(workspace, [{"id": "b", "crashed": True}]).result_sets
    assert result_set["summary"]["skipped"] == 1
    assert result_set["results"][0]["metadata"]["openeval"] == {
        "aggregation": {"strategy": "weighted", "threshold": 1},
        "aggregation_status": "unscored",
    }


@pytest.mark.parametrize("jobs", [1, 2])
def test_result_outside_suite_is_flagged(workspace, small_jobs, jobs):
    converted = convert_answers(workspace, [ANSWER, *({"id": f"x{n}", "f1": 0} for n in range(40))], jobs=jobs)
    results = index_results(converted.result_sets[0])
    assert [results[case_id]["metadata"].get("flags") for case_id in ("a", "x39")] == [None, ["not_in_suite"]]
    assert [(flag.subject, flag.count) for flag in converted.report.flagged] == [("not_in_suite", 40)]
    mapengine.load("m.yaml").write("in", out="out", pretty=True, jobs=jobs)
    assert mapengine.read("out/answers.results.json") == converted.result_sets[0]


@pytest.mark.parametrize(
    ("answer", "params", "time", "source"),
    [
        ({"at": 60}, {"started_at": "2026-03-01"}, "1970-01-01T00:01:00Z", None),
        ({}, {"started_at": "2026-03-01"}, "2026-03-01T00:00:00Z", "a parameter"),
        ({}, {}, "1970-01-02T00:00:00Z", "the modification time of answers.jsonl"),
    ],
)
def test_start_time_names_its_source(workspace, answer, params, time, source):
    (result_set,) = convert_answers(workspace, [ANSWER | answer], params=params).result_sets
    assert (result_set["started_at"], result_set.get("metadata", {}).get("started_at_source")) == (time, source)


# Each case has the text to replace, its replacement, and the code, line and message of the only error.
# fmt: off
GOLDEN_MESSAGES = [
    ("          judge:\n", "          jugde:\n", Code.UNKNOWN_NAME, 36, "Unknown grader `jugde`."),
    ("            passed: false\n", "", Code.MISSING_KEY, 44, "The grade `metric` requires the key `passed`."),
    ("raw: answer.judge.points", "raw: anser.judge.points", Code.UNKNOWN_NAME, 39, "Unknown name `anser`."),
    ("out_of: 10", "outof: 10", Code.UNKNOWN_KEY, 40, "Unknown key `outof` in a grade."),
    ("raw: answer.judge.points", "score: answer.judge.points", Code.MISPLACED_KEY, 40, "`out_of` requires `raw`, and cannot be combined with `score`."),
    ("judge_{{ id }}", "judge_{{ task.id }}", Code.UNKNOWN_NAME, 9, "Unknown name `task`."),
    ("decides: true", "decides: true, params: {handler: {value: x}}", Code.FIELD_OVERLAP, 6, "The grader `outcome` cannot have both `handler` and `params.handler`."),
    ("input: task.text", "input: task.text, graders: []", Code.FIELD_OVERLAP, 21, "`graders` is generated from the mapping's `graders`, so it cannot have a rule."),
]
# fmt: on


@pytest.mark.parametrize(("old", "new", "code", "line", "message"), GOLDEN_MESSAGES)
def test_mapping_error_is_located_in_unexpanded_text(workspace, old, new, code, line, message):
    (problem,) = collect_problems(lambda: workspace.load_mapping(MAPPING.replace(old, new)))
    assert (problem.code, problem.place.line, problem.message) == (code, line, message)


@pytest.mark.parametrize(
    ("judge", "code"), [({"why": ""}, Code.FIELD_ABSENT), ({"points": "7", "why": ""}, Code.ARGUMENT_TYPE)]
)
def test_data_error_is_located_in_unexpanded_text(workspace, judge, code):
    (problem,) = collect_problems(lambda: convert_answers(workspace, [ANSWER | {"judge": judge}]))
    assert (problem.code, problem.rule, problem.place.line) == (code, "grades.judge.raw", 39)
