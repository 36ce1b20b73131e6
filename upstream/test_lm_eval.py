"""Runs lm-evaluation-harness with a scripted model, and converts its output."""

import json

import datasets
import lm_eval
import pytest
from lm_eval.api.group import AggMetricConfig, Group
from lm_eval.api.model import LM
from lm_eval.api.task import ConfigurableTask
from lm_eval.loggers import EvaluationTracker
from lm_eval.tasks import TaskManager

DOCS = [
    {"q": "2 + 3?", "a": "5", "reply": "#### 5", "label": 0, "size": 8},
    {"q": "4 + 4?", "a": "8", "reply": "It is 8", "label": 0, "size": 8},
    {"q": "1 + 6?", "a": "7", "reply": "#### 9", "label": 1, "size": 16},
    {"q": "3 + 3?", "a": "6", "reply": "#### 6", "label": 0, "size": 16},
]


class ScriptedModel(LM):
    """A model that prefers `yes`, and generates the `reply` of each document."""

    tokenizer_name = "scripted"

    def loglikelihood(self, requests):
        return [(-0.5, True) if "yes" in "".join(request.args) else (-3.0, False) for request in requests]

    def loglikelihood_rolling(self, requests):
        return [-7.5 for _ in requests]

    def generate_until(self, requests):
        return [request.doc["reply"] for request in requests]


def make_task(output_type, metrics, name="sums", **config):
    return {
        "task": name,
        "custom_dataset": lambda **_: datasets.DatasetDict(test=datasets.Dataset.from_list(DOCS)),
        "test_split": "test",
        "output_type": output_type,
        "doc_to_text": "q",
        "doc_to_target": "a",
        "metric_list": [{"metric": metric} if isinstance(metric, str) else metric for metric in metrics],
    } | config


def make_choice_task(metrics=("acc", "acc_norm"), **config):
    return make_task("multiple_choice", metrics, **{"doc_to_choice": ["yes", "no"], "doc_to_target": "label"} | config)


def make_judged_task(judge, *names, aggregation="mean", **config):
    metrics = [{"metric": name, "aggregation": aggregation, "higher_is_better": True} for name in names]
    return make_task(
        "generate_until", metrics, process_results=lambda doc, responses: judge(doc, responses[0]), **config
    )


def make_regex_filter(name, pattern):
    return {"name": name, "filter": [{"function": "regex", "regex_pattern": pattern}, {"function": "take_first"}]}


def average_applicable_values(values):
    applicable_values = [value for value in values if value != -1]
    return sum(applicable_values) / len(applicable_values)


@pytest.fixture
def run_harness(tmp_path):
    def run_tasks(*tasks, output="out", **options):
        """Evaluate `tasks`, and write the files that `--log_samples` writes."""
        tracker = EvaluationTracker(output_path=str(tmp_path / output))
        results = lm_eval.simple_evaluate(
            ScriptedModel(),
            "pretrained=example/scripted",
            list(tasks),
            task_manager=TaskManager(include_defaults=False),
            evaluation_tracker=tracker,
            bootstrap_iters=0,
            **options,
        )
        samples = results.pop("samples")
        tracker.save_results_aggregated(results, samples)
        for name, lines in samples.items():
            tracker.save_results_samples(name, lines)
        return results["results"]

    return run_tasks


FILTERS = [make_regex_filter("strict", "#### ([0-9]+)"), make_regex_filter("loose", "([0-9]+)")]
TASKS = {
    "multiple choice": (make_choice_task(), "acc", [(4, 3, 0)]),
    "corpus metrics beside it": (make_choice_task(["f1", "mcc", "acc_norm", "brier_score"]), "acc_norm", [(4, 3, 0)]),
    "mutual information": (make_choice_task(["acc", "acc_mutual_info"]), "acc", [(4, 3, 0)]),
    "no context": (make_choice_task(doc_to_text=""), "acc", [(4, 3, 0)]),
    "perplexity first": (
        make_task("loglikelihood", ["perplexity", "acc"], doc_to_target="{{ 'no' if label else 'yes' }}"),
        "acc",
        [(4, 3, 0)],
    ),
    "two filters": (
        make_task("generate_until", ["exact_match"], filter_list=FILTERS),
        "exact_match",
        [(4, 2, 0), (4, 3, 0)],
    ),
    "repeats": (
        make_task("generate_until", ["exact_match"], filter_list=FILTERS[:1], repeats=3),
        "exact_match",
        [(4, 2, 0)],
    ),
    "booleans": (make_judged_task(lambda doc, response: {"ok": doc["a"] in response}, "ok"), "ok", [(4, 3, 0)]),
    "percent first": (
        make_judged_task(
            lambda doc, response: {"bleu": doc["label"] * 40 + 1, "ok": doc["a"] in response}, "bleu", "ok"
        ),
        "ok",
        [(4, 3, 0)],
    ),
    "skipped document": (
        make_judged_task(lambda doc, response: {"ok": doc["a"] in response} if "#" in response else {}, "ok"),
        "ok",
        [(4, 2, 1)],
    ),
    "NaN": (
        make_judged_task(
            lambda doc, response: {"ok": 1.0 if "#" in response else float("nan")}, "ok", aggregation="nanmean"
        ),
        "ok",
        [(4, 3, 1)],
    ),
    "not applicable": (
        make_judged_task(
            lambda doc, response: {"8": -1.0, "16": -1.0, str(doc["size"]): float(doc["a"] in response)},
            *["8", "16"],
            aggregation=average_applicable_values,
        ),
        "8",
        [(4, 3, 0)],
    ),
}


@pytest.mark.parametrize("name", TASKS)
def test_headline_matches_harness(run_harness, convert_output, tmp_path, name):
    config, metric, expected_counts = TASKS[name]
    metric_values = run_harness(config)["sums"]
    converted = convert_output("lm-eval", tmp_path)
    expected = sorted(value for key, value in metric_values.items() if key.startswith(f"{metric},"))
    assert (converted.result_counts, converted.headlines) == (expected_counts, pytest.approx(expected))


@pytest.mark.parametrize(
    ("config", "options"),
    [
        (make_task("loglikelihood_rolling", ["word_perplexity", "bits_per_byte"], doc_to_text=""), {}),
        (make_task("generate_until", ["bleu", "chrf"]), {}),
        (make_task("generate_until", ["exact_match"]), {"predict_only": True}),
        (make_judged_task(lambda doc, response: {"sign": 1 - 2 * doc["label"]}, "sign"), {}),
    ],
    ids=["perplexity", "corpus scores", "predict only", "from -1 to 1"],
)
def test_metric_without_pass_criterion_is_unscored(run_harness, convert_output, tmp_path, config, options):
    run_harness(config, **options)
    converted = convert_output("lm-eval", tmp_path)
    assert converted.result_counts == [(4, 0, 4)]
    assert ("actual_output" in converted.result_sets[0]["results"][0]) == (config["output_type"] == "generate_until")


def test_parameters_set_scale_and_pass_mark(run_harness, convert_output, tmp_path):
    metric_values = run_harness(make_judged_task(lambda doc, response: {"points": int(doc["a"])}, "points"))["sums"]
    converted = convert_output("lm-eval", tmp_path, scale=10, pass_mark=7)
    assert (converted.result_counts, converted.headlines) == (
        [(4, 2, 0)],
        [pytest.approx(metric_values["points,none"])],
    )


@pytest.mark.parametrize("options", [{"limit": 3}, {"samples": {"sums": [0, 2, 3]}}, {"limit": 0.7}], ids=str)
def test_document_subset_with_named_output_path_converts(run_harness, convert_output, tmp_path, options):
    metric_values = run_harness(make_choice_task(), output="nightly.json", **options)["sums"]
    converted = convert_output("lm-eval", tmp_path)
    assert (converted.result_counts, converted.headlines) == ([(3, 2, 0)], [pytest.approx(metric_values["acc,none"])])
    assert converted.result_sets[0]["provider"]["model"] == "example/scripted"


def test_group_headline_and_choice_prompts_are_kept(run_harness, convert_output, tmp_path):
    endings = make_choice_task(
        name="endings", doc_to_text="label", doc_to_choice=["Say yes", "Say no"], doc_to_target="a"
    )
    group = Group("school", aggregate_metric_list=[AggMetricConfig("acc")])
    for config in (make_choice_task(), endings):
        group.add(ConfigurableTask(config=config))
    metric_values = run_harness(group)
    converted = convert_output("lm-eval", tmp_path)
    total_count = sum(total for total, _, _ in converted.result_counts)
    passed_count = sum(passed for _, passed, _ in converted.result_counts)
    group_accuracy = converted.result_sets[0]["metadata"]["lm_eval"]["groups"]["school"]["acc,none"]
    assert passed_count / total_count == group_accuracy == metric_values["school"]["acc,none"]
    assert '"input": ["Say yes", "Say no"]' in json.dumps(converted.suites)
