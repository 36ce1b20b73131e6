import shutil

import pytest

import mapengine
from support.helpers import FIXTURES, edit_json_file
from support.mapping_errors import get_failed_totals

STAMP = "2026-03-01T09-00-00.000000"
SAMPLE = FIXTURES / "lm-eval"


@pytest.fixture
def write_run(workspace):
    """A function that writes a run of the task `quiz`, with one line per object of metric values."""

    def write_files(*metrics, headlines=(), aggregation="mean", document_count=None, line=(), **metric_fields):
        request = {"doc": {}, "target": "5", "arguments": {"gen_args_0": {"arg_0": "2 + 3?", "arg_1": {"until": []}}}}
        request |= {"resps": [["5"]], "filtered_resps": ["5"], "filter": "none", **dict(line)}
        lines = [
            {"doc_id": number, **request, "metrics": list(scores), **scores} for number, scores in enumerate(metrics)
        ]
        workspace.write_file(f"run/samples_quiz_{STAMP}.jsonl", lines)
        metric_list = [{"metric": name, "aggregation": aggregation, **metric_fields} for name in metrics[0]]
        summary = {"results": {"quiz": {f"{name},none": value for name, value in dict(headlines).items()}}}
        summary |= {"configs": {"quiz": {"metric_list": metric_list}}, "model_name": "example/heron"}
        summary["n-samples"] = {"quiz": {"effective": document_count or len(lines)}}
        return workspace.write_file(f"run/results_{STAMP}.json", summary).parent

    return write_files


def convert_run(path, **params):
    return mapengine.load("lm-eval").apply(path, params=params)


def get_verdicts(path, **params):
    """Return each Result's `passed`, or None if it is unscored."""
    return [
        result["passed"] if any(grade["score"] is not None for grade in result["grader_results"]) else None
        for result in convert_run(path, **params).result_sets[0]["results"]
    ]


def get_total_matches(path, **params):
    return {total.name: total.matches for total in convert_run(path, **params).report.documents[-1].totals}


def summarize_runs(path):
    return sorted(
        (
            *map(result_set["metadata"]["lm_eval"].get, ["task", "filter"]),
            result_set.get("provider", {}).get("model"),
            result_set["summary"]["passed"],
        )
        for result_set in convert_run(path).result_sets
    )


@pytest.mark.parametrize(
    ("metrics", "options", "expected"),
    [
        ([{"perplexity": -0.4, "acc": 1}, {"perplexity": -2, "acc": 0}], {}, [True, False]),
        ([{"f1": [1, 1], "acc": True}, {"f1": [1, 0], "acc": False}], {}, [True, False]),
        ([{"bleu": 53.7}, {"bleu": 1}, {"bleu": 0.72}], {}, [None] * 3),
        ([{"errors": 1}, {"errors": 0}], {"higher_is_better": False}, [None] * 2),
        ([{"sign": 1}, {"sign": -1}], {}, [None] * 2),
        ([{"4k": 1, "8k": -1}, {"4k": -1, "8k": 1}, {"4k": -1, "8k": 0}], {"aggregation": "def"}, [True, True, False]),
        ([{"acc": 1}, {}, {"acc": float("nan")}, {"acc": None}], {}, [True, None, None, None]),
        ([{"acc": 1, "f1": 0.5}, {}, {}], {}, [True, None, None]),
        ([{"acc": 0, "parsed": 1}, {"parsed": 1}], {}, [False, None]),
        ([{}, {}], {}, [None] * 2),
    ],
    ids=str,
)
def test_first_score_metric_decides_verdict(write_run, metrics, options, expected):
    assert get_verdicts(write_run(*metrics, **options)) == expected


def test_parameters_set_metric_scale_and_pass_mark(write_run, workspace):
    path = write_run({"acc": 1, "bleu": 20}, {"acc": 0, "bleu": 60}, headlines={"acc": 0.5, "bleu": 40})
    params = {"metric": "bleu", "scale": 100, "pass_mark": 50}
    assert (get_verdicts(path, **params), get_total_matches(path, **params)["declared mean"]) == ([False, True], True)
    assert get_verdicts(path, metric="bleu") == get_verdicts(path, metric="absent") == [None, None]
    assert (
        "`metric` chooses among acc, bleu."
        in workspace.run_command("apply", "lm-eval", path, "--set", "metric=bleu").stdout
    )


def test_declared_mean_mismatch_is_error(write_run):
    assert get_failed_totals(lambda: convert_run(write_run({"acc": 1}, headlines={"acc": 0.5}))) == ["declared mean"]


@pytest.mark.parametrize("options", [{"document_count": 2}, {"aggregation": "def median(values): ..."}], ids=str)
def test_other_headline_mismatch_is_allowed(write_run, options):
    assert get_total_matches(write_run({"acc": 1}, headlines={"acc": 0.5}, **options)) == {"headline": False}


def test_log_likelihood_is_not_actual_output(write_run):
    path = write_run({"bits": [-7.5, 4]}, line={"arguments": {"gen_args_0": {"arg_0": "Text."}}, "resps": [["-7.5"]]})
    assert "actual_output" not in convert_run(path).result_sets[0]["results"][0]


def test_input_contains_all_request_text(write_run):
    inputs = {suite["id"].split("-")[0]: suite["test_cases"][0]["input"] for suite in convert_run(SAMPLE).suites}
    assert inputs["colours"] == "Q: Is grass green?\nA:"
    assert inputs["needle"] == ["Be brief.", "The code is 41. What is it?"]
    assert inputs["pronouns"] == ["The jug filled the cup, as the jug", "The jug filled the cup, as the cup"]
    requests = {f"gen_args_{index}": {"arg_0": "", "arg_1": text} for index, text in enumerate(["He runs.", "He run."])}
    (suite,) = convert_run(write_run({"acc": 1}, line={"arguments": requests})).suites
    assert suite["test_cases"][0]["input"] == ["He runs.", "He run."]


@pytest.mark.parametrize(
    ("summary", "samples"),
    [
        (f"nightly_{STAMP}.json", f"samples_quiz_{STAMP}.jsonl"),
        ("results.json", f"samples_quiz_{STAMP}.jsonl"),
        (f"results_{STAMP}.json", "samples_quiz.jsonl"),
        ("results.json", "quiz.jsonl"),
    ],
)
def test_renamed_summary_and_samples_are_joined(write_run, summary, samples):
    directory = write_run({"acc": 1})
    (directory / f"results_{STAMP}.json").rename(directory / summary)
    (directory / f"samples_quiz_{STAMP}.jsonl").rename(directory / samples)
    assert summarize_runs(directory) == [("quiz", "none", "example/heron", 1)]


def test_summary_of_other_run_is_not_joined(write_run):
    directory = write_run({"acc": 1})
    (directory / f"results_{STAMP}.json").rename(directory / "results_2026-04-01T09-00-00.000000.json")
    assert summarize_runs(directory) == [("quiz", "none", None, 1)]


def test_unnamed_filters_use_task_order_or_numbers():
    directory = SAMPLE / "release-0.4.3"
    assert summarize_runs(directory) == [
        ("plurals", "as-is", "example/wren", 0),
        ("plurals", "lower", "example/wren", 1),
    ]
    assert summarize_runs(next(directory.glob("samples_*"))) == [
        ("plurals", "2", None, 1),
        ("plurals", "none", None, 0),
    ]


def test_two_0_4_2_models_in_one_directory_are_distinct(workspace):
    directory = shutil.copytree(SAMPLE / "release-0.4.2", workspace.path / "input")
    shutil.copy(
        directory / "pretrained__example__wren_pronouns.jsonl", directory / "pretrained__example__wren_2_pronouns.jsonl"
    )
    (directory / "pretrained__example__wren_prose.jsonl").unlink()
    shutil.copy(directory / "results.json", directory / "second.json")
    edit_json_file(
        directory / "second.json", lambda summary: summary["config"].update(model_args="pretrained=example/wren_2")
    )
    assert summarize_runs(directory) == [
        ("pronouns", "none", "example/wren", 1),
        ("pronouns", "none", "example/wren_2", 1),
    ]


def test_group_headline_is_kept():
    runs = convert_run(SAMPLE / "example__heron").result_sets
    assert [result_set["metadata"]["lm_eval"]["groups"] for result_set in runs] == [
        {"common_sense": {"acc,none": 1}}
    ] * 4


def test_credential_in_file_name_is_not_exported(workspace):
    samples = next((SAMPLE / "release-0.4.2").glob("*pronouns.jsonl"))
    converted = convert_run(shutil.copy(samples, workspace.path / "model__wren,token__planted_pronouns.jsonl"))
    assert (len(converted.documents), "planted" in repr(converted.documents)) == (2, False)
    (workspace.path / "x").mkdir()
    copied_paths = [shutil.copy(path, workspace.path / "x") for path in workspace.path.glob("*.jsonl")]
    duplicated = convert_run(
        [*copied_paths, *workspace.path.glob("*.jsonl"), shutil.copytree(workspace.path / "x", workspace.path / "y/x")]
    )
    assert [tally.example for tally in duplicated.report.skipped] == ["y/x/***"]


def test_summary_without_samples_is_counted_as_skipped(write_run):
    directory = write_run({"acc": 1})
    shutil.copy(directory / f"results_{STAMP}.json", directory / "results_2026-04-01T09-00-00.000000.json")
    assert [tally.count for tally in convert_run(directory).report.skipped] == [1]


def test_same_name_file_is_duplicate_only_if_model_and_scores_match(workspace, write_run):
    for name, score in (("a", 1), ("b", 1), ("c", 0), ("d", 1)):
        shutil.move(write_run({"acc": score}), workspace.path / name)
    edit_json_file(
        workspace.path / f"d/results_{STAMP}.json", lambda summary: summary.update(model_name="example/wren")
    )
    converted = convert_run([workspace.path / name for name in "abcd"])
    assert [
        (result_set["run_id"], result_set["provider"]["model"], result_set["summary"]["passed"])
        for result_set in converted.result_sets
    ] == [
        (f"quiz-none-{STAMP}", "example/heron", 1),
        (f"quiz-none-{STAMP}-2", "example/heron", 0),
        (f"quiz-none-{STAMP}-3", "example/wren", 1),
    ]
    skipped = [(tally.unit, tally.example) for tally in converted.report.skipped]
    assert ("samples file", f"b/samples_quiz_{STAMP}.jsonl") in skipped
