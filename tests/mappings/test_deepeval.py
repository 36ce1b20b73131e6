import mapengine
from support.helpers import (
    FIXTURES,
    edit_json_file,
    index_results,
    summarize_result,
)
from support.mapping_errors import get_failed_totals

RUN = "results/test_run_20260301_101500.json"


def convert_run(path=FIXTURES / "deepeval" / RUN):
    return mapengine.load("deepeval").apply(path)


def summarize_grades(result):
    return [(grade["score"], grade["passed"]) for grade in result["grader_results"][1:]]


def test_test_case_and_metrics_have_separate_verdicts():
    results = index_results(convert_run().result_sets[0])
    assert (results["test_quiz"]["passed"], summarize_grades(results["test_quiz"])) == (
        True,
        [(0, True), (0.25, False)],
    )
    assert (summarize_result(results["traced"]), summarize_grades(results["traced"])) == (
        (False, 0, None),
        [(0.25, False)],
    )


def test_crashed_or_thresholdless_metric_leaves_case_unscored():
    results = index_results(convert_run().result_sets[0])
    for name in ("crashed", "measured"):
        assert results[name]["metadata"]["openeval"]["aggregation_status"] == "unscored"
    assert results["crashed"]["grader_results"][1]["reason"] == "The judge gave no JSON."


def test_score_of_one_on_ten_point_scale_does_not_pass():
    result = index_results(convert_run().result_sets[0])["test_quiz#2"]
    assert (summarize_result(result), summarize_grades(result)) == ((False, 0, None), [(None, False)])
    assert result["grader_results"][1]["metadata"]["openeval"]["raw_score"] == 1


def test_conversation_has_user_turns_and_last_reply():
    for name, turns, reply in [
        (RUN, ["Where is the ferry?", "Thanks."], "Safe trip."),
        ("results/20240501_090000", ["Hello?"], "Go away."),
    ]:
        converted = convert_run(FIXTURES / "deepeval" / name)
        assert converted.suites[0]["test_cases"][-1]["input"] == turns
        assert converted.result_sets[0]["results"][-1]["actual_output"] == reply


def test_timestamped_copy_of_run_is_kept():
    start_times = [
        run["started_at"] for run in convert_run(FIXTURES / "deepeval").result_sets if len(run["results"]) == 6
    ]
    assert start_times == ["2026-03-01T10:15:00Z"]


def test_missing_test_case_fails_total(workspace):
    path = workspace.copy_sample("deepeval", FIXTURES) / RUN
    edit_json_file(path, lambda run: run["testCases"].pop(1))
    assert get_failed_totals(lambda: convert_run(path)) == ["testPassed and testFailed"]
