import json

import pytest

from mapengine.runtime.codes import Code
from support.helpers import SHARED, collect_problems, get_error_codes, needs_shared

PASS_THROUGH = """
    mapengine: 1
    sources:
      suites: {files: suite.json}
      runs: {files: run.json}
    outputs:
      suite:
        target: evalport.suite
        for: {suite: suites}
        fields: {id: suite.id, graders: {from: suite.graders, optional: true}, test_cases: suite.test_cases}
      results:
        target: evalport.resultset
        for: {run: runs}
        fields:
          suite_id: run.suite_id
          run_id: run.run_id
          started_at: run.started_at
          results: {for: {result: run.results}, from: result}
"""
CASE = {"id": "a", "input": "q", "graders": [{"id": "g", "type": "human"}]}
GRADE = {"grader_id": "g", "type": "human", "score": 1, "passed": True}
RESULT = {"test_case_id": "a", "passed": True, "grader_results": [GRADE]}


def convert_documents(workspace, cases=(CASE,), results=(RESULT,), graders=None, **run_fields):
    run = {"suite_id": "s", "run_id": "r", "started_at": "2026-03-01T09:00:00Z", "results": results}
    workspace.write_file("suite.json", {"id": "s", "graders": graders, "test_cases": cases})
    workspace.write_file("run.json", run | run_fields)
    return workspace.load_mapping(PASS_THROUGH).apply(workspace.path)


def make_case(grader_type, **params):
    return CASE | {"graders": [{"id": "g", "type": grader_type, "params": params}]}


def make_result(**grade_fields):
    return RESULT | {"grader_results": [GRADE | grade_fields]}


@pytest.mark.parametrize(
    ("cases", "code", "label"),
    [
        ([CASE, CASE], Code.DUPLICATE_ID, "test_cases[].id"),
        ([CASE, CASE | {"id": "b"}], Code.DUPLICATE_ID, "test_cases[].graders"),
        ([CASE | {"graders": ["undefined"]}], Code.DANGLING_REFERENCE, "test_cases[].graders"),
        ([CASE | {"input": [""]}], Code.EMPTY_TEST_INPUT, "test_cases[].input"),
        ([], Code.EMPTY_DOCUMENT, "test_cases"),
        ([make_case("llm_judge", model="m", prompt="rubric")], Code.SDK_VIOLATION, "test_cases[].graders[].params.prompt"),
        ([make_case("llm_judge", model="m", prompt="{input}")], Code.INVALID_GRADER, "test_cases[].graders[].params.prompt"),
        ([make_case("llm_judge", model="m", prompt="{output}", threshold="high")], Code.INVALID_GRADER, "test_cases[].graders[].params.threshold"),
        ([make_case("regex", pattern="a(?=b)")], Code.INVALID_GRADER, "test_cases[].graders[].params.pattern"),
        ([make_case("json_path", path="a", expected="b")], Code.INVALID_GRADER, "test_cases[].graders[].params.path"),
        ([make_case("json_schema", schema={"type": "word"})], Code.INVALID_GRADER, "test_cases[].graders[].params.schema"),
    ],
)  # fmt: skip
def test_invalid_test_case_is_rejected(workspace, cases, code, label):
    problem = collect_problems(lambda: convert_documents(workspace, cases=cases))[0]
    assert (problem.code, problem.rule) == (code, label)


def test_empty_document_hint_points_to_input(workspace):
    (problem,) = collect_problems(lambda: convert_documents(workspace, cases=[]))
    assert "input has files for the source" in problem.hint


@pytest.mark.parametrize(
    ("results", "code", "label"),
    [
        ([RESULT, RESULT], Code.DUPLICATE_ID, "results[].test_case_id"),
        ([RESULT | {"grader_results": [GRADE, GRADE]}], Code.DUPLICATE_ID, "results[].grader_results"),
        ([RESULT | {"test_case_id": "b"}], Code.DANGLING_REFERENCE, "results[].test_case_id"),
        ([make_result(type="code")], Code.DANGLING_REFERENCE, "results[].grader_results"),
        ([make_result(grader_id="h")], Code.DANGLING_REFERENCE, "results[].grader_results"),
        ([RESULT | {"passed": False}], Code.INCONSISTENT_VERDICT, "results[].passed"),
        ([RESULT | {"error": {"type": "timeout"}}], Code.INCONSISTENT_VERDICT, "results[].error.type"),
        ([make_result(score=None)], Code.INCONSISTENT_VERDICT, "results[].grader_results[].passed"),
        ([make_result(score=None, passed=False)], Code.INCONSISTENT_VERDICT, "results[].passed"),
        ([make_result(score=float("nan"))], Code.SCHEMA_VIOLATION, "results[].grader_results[].score"),
        ([RESULT | {"actual_output": None}], Code.SCHEMA_VIOLATION, "results[].actual_output"),
        ([RESULT | {"attempt": 0}], Code.SCHEMA_VIOLATION, "results[].attempt"),
    ],
)
def test_invalid_result_is_rejected_with_location(workspace, results, code, label):
    problem = collect_problems(lambda: convert_documents(workspace, results=results))[0]
    assert (problem.code, problem.rule, problem.location) == (code, label, "run.json")


def test_timestamp_without_offset_is_rejected(workspace):
    (problem,) = collect_problems(lambda: convert_documents(workspace, started_at="2026-03-01T09:00:00"))
    assert (problem.code, problem.rule, problem.value) == (Code.SCHEMA_VIOLATION, "started_at", '"2026-03-01T09:00:00"')


def test_shared_and_inline_grader_with_same_id_are_rejected(workspace):
    problem = collect_problems(lambda: convert_documents(workspace, graders=CASE["graders"]))[0]
    assert (problem.code, problem.rule) == (Code.DUPLICATE_ID, "graders")


@pytest.mark.parametrize(
    ("policy", "expected_verdict"),
    [
        ({"strategy": "all"}, False),
        ({"strategy": "any"}, True),
        ({"strategy": "majority"}, False),
        ({"strategy": "majority", "threshold": 0.4}, True),
        ({"strategy": "weighted", "threshold": 0.75}, True),
        ({"strategy": "weighted", "threshold": 0.8}, False),
    ],
)
def test_verdict_must_follow_aggregation_policy(workspace, policy, expected_verdict):
    case = CASE | {"graders": [{"id": "g", "type": "human", "weight": 3}, {"id": "h", "type": "human"}]}
    grades = [GRADE, GRADE | {"grader_id": "h", "score": 0, "passed": False}]
    result = RESULT | {"grader_results": grades, "metadata": {"openeval": {"aggregation": policy}}}
    converted = convert_documents(workspace, [case], [result | {"passed": expected_verdict}])
    assert converted.result_sets[0]["results"][0]["passed"] is expected_verdict
    codes = get_error_codes(lambda: convert_documents(workspace, [case], [result | {"passed": not expected_verdict}]))
    assert codes == [Code.INCONSISTENT_VERDICT]


def test_results_in_pickled_batches_are_counted_and_checked(workspace):
    results = [RESULT | {"attempt": attempt} for attempt in range(1, 10_501)]
    results[7] |= {"passed": False, "grader_results": [GRADE | {"score": 0, "passed": False}]}
    summary = convert_documents(workspace, results=results).result_sets[0]["summary"]
    assert (summary["failed"], summary["avg_score"]) == (1, 10_499 / 10_500)
    assert get_error_codes(lambda: convert_documents(workspace, results=[*results, results[3]])) == [Code.DUPLICATE_ID]
    results[6000] |= {"passed": False}
    assert get_error_codes(lambda: convert_documents(workspace, results=results)) == [Code.INCONSISTENT_VERDICT]


def test_summary_counts_unscored_results_as_skipped(workspace):
    grades = [GRADE, GRADE | {"score": 0.5, "passed": False}, GRADE | {"score": None, "passed": False}]
    results = [
        RESULT | {"attempt": attempt, "passed": grade["passed"], "grader_results": [grade]}
        for attempt, grade in enumerate(grades, 1)
    ]
    (run,) = convert_documents(workspace, results=results).result_sets
    assert run["summary"] == {"total": 3, "passed": 1, "failed": 1, "skipped": 1, "pass_rate": 1 / 3, "avg_score": 0.75}
    unscored_metadata = {"openeval": {"aggregation_status": "unscored"}}
    assert [result.get("metadata") for result in run["results"]] == [None, None, unscored_metadata]


def add_result_set_rule(rule):
    return PASS_THROUGH.replace("          results:", f"          {rule}\n          results:")


def test_result_set_can_have_group(workspace):
    convert_documents(workspace)
    mapping = workspace.load_mapping(add_result_set_rule("group: {fields: {group_id: run.suite_id, sequence: 0}}"))
    assert mapping.apply(workspace.path).result_sets[0]["group"] == {"group_id": "s", "sequence": 0}


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("group: {fields: {label: run.suite_id}}", Code.MISSING_TARGET_FIELD),
        ("group: {fields: {groupid: run.suite_id}}", Code.UNKNOWN_TARGET_FIELD),
        ("runner.nmae: run.run_id", Code.UNKNOWN_TARGET_FIELD),
        ("version: run.run_id", Code.GENERATED_TARGET_FIELD),
    ],
)
def test_invalid_field_is_rejected_at_load(workspace, rule, code):
    assert get_error_codes(lambda: workspace.load_mapping(add_result_set_rule(rule))) == [code]


@needs_shared
def test_conformance_fixtures(workspace):
    paths = sorted((SHARED / "evalport/conformance").glob("*.json"))
    assert len(paths) == 8
    for path in paths:
        fixture = json.loads(path.read_bytes())
        document = fixture["document"]
        if fixture["type"] == "testcase":
            document = {"id": "s", "test_cases": [document]}
        file_name = "run.json" if "results" in document else "suite.json"
        input_path = workspace.write_file(f"{path.stem}/{file_name}", document)
        assert workspace.load_mapping(PASS_THROUGH).check(input_path).ok == fixture["expect"]["valid"], path.name
