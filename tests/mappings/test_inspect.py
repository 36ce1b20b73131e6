import json
import shutil
import zipfile

import pytest

import mapengine
from support.helpers import (
    FIXTURES,
    edit_json_file,
    index_results,
    summarize_result,
)
from support.mapping_errors import get_failed_totals

NAN = float("nan")


@pytest.fixture
def write_log(workspace):
    """A function that writes a log with one sample per value. A tuple gives one value per epoch."""

    def write_file(*values, metric="inspect_ai/accuracy", headline=None, score_fields=(), name="log.json", **overrides):
        samples = [
            {"id": number, "epoch": epoch, "input": "Why?", "target": "", "scores": {"judge": {"value": value}}}
            for number, epoch_values in enumerate(values, 1)
            for epoch, value in enumerate(epoch_values if isinstance(epoch_values, tuple) else [epoch_values], 1)
        ]
        spec = {"eval_id": "e", "created": "2026-03-01T09:00:00Z", "task": "quiz", "model": "m", "config": {}}
        content = {"version": 2, "status": "success", "plan": {}, "samples": samples}
        content["eval"] = spec | {"scorers": [{"name": "school/judge", "metrics": [{"name": metric}]}]}
        if headline is not None:
            metrics = {metric.split("/")[-1]: {"value": headline}}
            content["results"] = {
                "scores": [{"name": "judge", "scorer": "judge", "metrics": metrics, **dict(score_fields)}]
            }
        return workspace.write_file(name, content | overrides)

    return write_file


def convert_log(path, **params):
    return mapengine.load("inspect").apply(path, params=params)


def get_scores(path, **params):
    return [summarize_result(result)[1] for result in convert_log(path, **params).result_sets[0]["results"]]


def get_verdicts(path, **params):
    return [result["passed"] for result in convert_log(path, **params).result_sets[0]["results"]]


def get_total_matches(path, **params):
    return {total.name: total.matches for total in convert_log(path, **params).report.documents[-1].totals}


def make_reductions(*values, reducer="mean"):
    samples = [{"sample_id": number, "value": value} for number, value in enumerate(values, 1)]
    return [{"scorer": "judge", "reducer": reducer, "samples": samples}]


def test_sample_that_never_ran_has_result(workspace):
    log = workspace.copy_sample("inspect", FIXTURES) / "riddles.json"
    edit_json_file(log, lambda content: content["eval"]["dataset"]["sample_ids"].append("late"))
    results = index_results(convert_log(log).result_sets[0])
    assert (summarize_result(results["late", 2]), results["late", 2]["metadata"]["flags"]) == (
        (False, None, "runner_error"),
        ["not_in_suite"],
    )
    assert (summarize_result(results["1", 2]), results["1", 2]["grader_results"][1]["score"]) == ((False, 0, None), 0.5)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("CPIN", [1, 0.5, 0, 0]),
        (["Yes", "no", True, "FALSE", "0.25"], [1, 0, 1, 0, 0.25]),
        ([1, NAN, None], [1, None, None]),
        (["C", "unsure"], [1, 0]),
        ("CIA", [1, 0, 0]),
        ([9, 1, 0], [None] * 3),
        ([1, -1], [None] * 2),
        ("ACB", [None] * 3),
        ("CF", [None] * 2),
        (["pass", "fail", 0], [None] * 3),
        ([[1, 0], "C"], [None] * 2),
        ([{"a": 1, "b": 0}], [None]),
    ],
    ids=str,
)
def test_scale_is_inferred_per_scorer(write_log, values, expected):
    assert (get_scores(write_log(*values)), get_verdicts(write_log(*values))) == (
        expected,
        [score == 1 for score in expected],
    )


def test_parameters_set_scale_and_pass_mark(write_log, workspace):
    path = write_log(10, 7, 1, metric="inspect_ai/mean", headline=6)
    assert "For numbers beyond 1, set `scale`" in workspace.run_command("apply", "inspect", path).stdout
    assert (get_scores(path, scale=10), get_verdicts(path, scale=10)) == ([1, 0.7, 0.1], [True, False, False])
    assert get_verdicts(path, scale=10, pass_mark=7) == [True, True, False]
    assert get_total_matches(path, scale=10, pass_mark=7) == {"headline": True, "built-in metric": True}
    assert get_scores(path, scale=5) == [None] * 3
    report = workspace.run_command("apply", "inspect", path, "--set", "scale=10", "--set", "pass_mark=0").stdout
    assert "3 passed" in report
    assert "verdict: judge, from 0 to 10, passes at 0." in report


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({}, [True, False, True, False]),
        ({"metric": "rubric.clear"}, [True, True, False, False]),
        ({"metric": "tone"}, [True, False, True, False]),
        ({"metric": "rating", "scale": 10, "pass_mark": 8}, [True, False, False, False]),
        ({"metric": "absent"}, [False] * 4),
    ],
    ids=str,
)
def test_declared_headline_is_default_metric(params, expected):
    assert get_verdicts(FIXTURES / "inspect" / "essays.json", **params) == expected


def test_first_reported_key_of_object_score_decides_verdict(write_log):
    path = write_log({"a": 0, "b": "C"}, {"a": 1, "b": NAN}, NAN, headline=1, score_fields={"name": "b"})
    assert (get_verdicts(path), get_total_matches(path)["headline"]) == ([True, False, False], True)


def test_custom_enum_values_are_scored_from_reductions(write_log):
    path = write_log(("A", "A"), ("A", "C"), ("C", "C"), ("C", "D"), reductions=make_reductions(1, 0.75, 0.5, 0.375))
    assert get_scores(path) == [1, 1, 1, 0.5, 0.5, 0.5, 0.5, None]


@pytest.mark.parametrize(
    "log_reductions",
    [make_reductions(0, 0), make_reductions("good", "bad"), make_reductions(1, 0, reducer="pass_at_1")],
)
def test_uninformative_reductions_leave_enum_values_unscored(write_log, log_reductions):
    assert get_scores(write_log("good", "bad", reductions=log_reductions)) == [None, None]


@pytest.mark.parametrize(
    ("score_fields", "headline"),
    [
        ({}, 4 / 9),
        ({"scored_samples": 8}, 3 / 8),
        ({"reducer": "max"}, 2 / 3),
        ({"reducer": "at_least_2"}, 1 / 3),
        ({"reducer": "pass_at_2"}, 5 / 9),
    ],
    ids=str,
)
def test_headline_matches_under_each_reducer(write_log, score_fields, headline):
    assert get_total_matches(
        write_log(("C", "C", NAN), tuple("CII"), tuple("III"), headline=headline, score_fields=score_fields)
    )["headline"]


@pytest.mark.parametrize("reducer", ["median", "school/kindest"])
def test_single_epoch_headline_is_compared_under_any_reducer(write_log, reducer):
    assert get_total_matches(write_log("C", "I", headline=0.5, score_fields={"reducer": reducer})) == {"headline": True}


def test_headline_without_scores_converts(write_log):
    assert get_scores(write_log(NAN, NAN, headline=0.0)) == [None, None]


def test_only_built_in_metric_mismatch_is_error(write_log):
    assert get_failed_totals(lambda: convert_log(write_log("C", "I", headline=0.75))) == ["built-in metric"]
    assert get_total_matches(write_log("C", "I", metric="accuracy", headline=50)) == {"headline": False}


def test_edited_score_overrides_stale_headline(write_log):
    path = write_log("C", "I", headline=0.5, reductions=make_reductions(1, 0))
    edited = {"value": "C", "history": [{"value": "I"}, {"value": "C"}]}
    edit_json_file(path, lambda content: content["samples"][1]["scores"].update(judge=edited))
    assert (get_verdicts(path), get_total_matches(path)) == ([True, True], {"headline": False})


def test_answer_is_completion_and_early_stop_is_no_error():
    (run,) = convert_log(FIXTURES / "inspect" / "essays.json").result_sets
    assert index_results(run)["2", 1]["actual_output"] == "It is painted."
    assert (summarize_result(index_results(run)["4", 1]), "openeval" in run["metadata"]) == ((False, None, None), False)


def test_rescored_copy_is_separate_run_and_identical_copy_is_not(write_log, workspace):
    write_log("C", "C", name="a-scored.json")
    shutil.copy(write_log("C", "I", name="a.json"), workspace.path / "b.json")
    runs = convert_log(workspace.path).result_sets
    assert [(run["run_id"], run["summary"]["passed"]) for run in runs] == [("quiz-e", 1), ("quiz-e-2", 2)]


def test_incomplete_archive_is_partial(write_log, workspace):
    content = json.loads(write_log("C").read_text())
    with zipfile.ZipFile(workspace.path / "running.eval", "w") as archive:
        archive.writestr("_journal/start.json", json.dumps({key: content[key] for key in ("version", "eval", "plan")}))
        archive.writestr("samples/1_epoch_1.json", json.dumps(content["samples"][0]))
    (run,) = convert_log(workspace.path / "running.eval").result_sets
    assert (run["summary"]["passed"], run["metadata"]["openeval"]["partial"]) == (1, True)
