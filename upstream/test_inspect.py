"""Runs Inspect with a scripted model, and converts its logs."""

import inspect_ai
import pytest
from inspect_ai import Epochs, Task
from inspect_ai import scorer as scoring
from inspect_ai.dataset import Sample
from inspect_ai.log import HeadlineMetric, edit_score, write_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import Score, ScoreEdit, accuracy, grouped, mean, value_to_float
from inspect_ai.solver import generate, solver
from inspect_ai.util import EarlyStop

# Each question's target, and the model's answer in each epoch.
QUIZ = {
    "bees": ("honey", ["honey", "honey", "honey"]),
    "cows": ("milk", ["warm milk", "milk", "grass"]),
    "hens": ("eggs", ["noise", "noise", "noise"]),
    "sheep/lambs": ("wool", ["wool", "wool", "cheese"]),
}
CRASH = object()


@pytest.fixture(params=["eval", "json"])
def run_inspect(request, tmp_path):
    def run_task(scorer, solver=None, options=None, **task):
        answers = {question: iter(replies) for question, (_, replies) in QUIZ.items()}

        def generate_answer(messages, *_):
            output = ModelOutput.from_content("scripted", next(answers[messages[-1].text]))
            output.usage = ModelUsage()  # counting tokens would download a tokenizer
            return output

        samples = [Sample(name, target=QUIZ[name][0], id=name, metadata={"bird": name == "hens"}) for name in QUIZ]
        (log,) = inspect_ai.eval(
            Task(samples, solver=solver or generate(), scorer=scorer, name="farm", **task),
            get_model("mockllm/scripted", custom_outputs=generate_answer),
            log_dir=str(tmp_path),
            log_format=request.param,
            display="none",
            max_samples=1,
            **{"ctl_server": False, **(options or {})},
        )
        return log

    return run_task


def make_scorer(*values, metrics=None):
    """Return a scorer that gives each sample its entry of `values`. A tuple gives one value per epoch."""

    @scoring.scorer(metrics=metrics or [accuracy()], name="judge")
    def make_judge():
        async def score(state, target):
            value = values[list(QUIZ).index(state.sample_id)]
            value = value[state.epoch - 1] if isinstance(value, tuple) else value
            if value is CRASH:
                raise RuntimeError("The judge is down.")
            return None if value is None else Score(value=value)

        return score

    return make_judge()


def get_expected_headline(log):
    headline = log.results.headline
    scores = {(score.name, score.reducer): score for score in reversed(log.results.scores)}
    return pytest.approx(scores[headline.score, headline.reducer].metrics[headline.metric].value)


NAN = float("nan")
CUSTOM_VALUE_TO_FLOAT = value_to_float(correct="pass", incorrect="fail", partial="nearly")
OBJECT_SCORES = [{"short": short, "right": right} for short, right in ["CC", "IC", "II", "IC"]]
TASKS = {
    "match": (lambda: {"scorer": scoring.match()}, (4, 3, 0)),
    "exact and f1": (lambda: {"scorer": [scoring.exact(), scoring.f1()]}, (4, 2, 0)),
    "f1": (lambda: {"scorer": scoring.f1()}, (4, 2, 0)),
    "one scorer twice": (lambda: {"scorer": [scoring.match("exact"), scoring.match("any")]}, (4, 2, 0)),
    "epochs": (lambda: {"scorer": scoring.match(), "epochs": 3}, (12, 7, 0)),
    "max": (lambda: {"scorer": scoring.match(), "epochs": Epochs(3, ["max", "mean"])}, (12, 7, 0)),
    "pass at 2": (lambda: {"scorer": scoring.match(), "epochs": Epochs(3, "pass_at_2")}, (12, 7, 0)),
    "at least 3": (lambda: {"scorer": scoring.match(), "epochs": Epochs(3, "at_least_3")}, (12, 7, 0)),
    "unreduced": (lambda: {"scorer": make_scorer(("C", None), "I", "I", "C"), "epochs": Epochs(2, [])}, (8, 3, 1)),
    "uneven epochs": (lambda: {"scorer": make_scorer(("C", NAN), "I", "P", None), "epochs": 2}, (8, 1, 3)),
    "every kind of value": (lambda: {"scorer": make_scorer(True, "No", "0.25", "unsure")}, (4, 1, 0)),
    "first key": (lambda: {"scorer": make_scorer(*OBJECT_SCORES, metrics={"*": [mean()]})}, (4, 1, 0)),
    "declared key": (
        lambda: {
            "scorer": [
                scoring.exact(),
                make_scorer(*OBJECT_SCORES, metrics=[{"short": [mean()], "right": [accuracy()]}]),
            ],
            "headline_metric": HeadlineMetric(scorer="judge", score="right"),
        },
        (4, 3, 0),
    ),
    "custom enum values": (
        lambda: {
            "scorer": make_scorer("pass", ("pass", "fail"), "fail", "nearly"),
            "epochs": Epochs(2, scoring.mean_score(CUSTOM_VALUE_TO_FLOAT)),
        },
        (8, 3, 0),
    ),
    "crashed scorer": (
        lambda: {"scorer": make_scorer("C", ("C", CRASH), "I", CRASH), "epochs": 2, "fail_on_error": False},
        (8, 3, 3),
    ),
    "crashed second scorer": (
        lambda: {"scorer": [scoring.match(), make_scorer("C", CRASH, "I", "C")], "fail_on_error": False},
        (4, 3, 0),
    ),
    "limit": (lambda: {"scorer": scoring.match(), "options": {"limit": (1, 3)}}, (2, 1, 0)),
    "chosen samples": (lambda: {"scorer": scoring.match(), "options": {"sample_id": ["bees"]}}, (1, 1, 0)),
    "message limit": (lambda: {"scorer": scoring.match(), "message_limit": 1}, (4, 0, 0)),
}


@pytest.mark.parametrize("name", TASKS)
def test_headline_matches_inspect(run_inspect, convert_output, name):
    make_task_options, expected_counts = TASKS[name]
    log = run_inspect(**make_task_options())
    converted = convert_output("inspect", log.location)
    assert (converted.result_counts, converted.headlines) == ([expected_counts], [get_expected_headline(log)])


def test_grouped_metric_headline_covers_all_samples(run_inspect, convert_output):
    log = run_inspect(scoring.match(), metrics=[grouped(accuracy(), "bird")])
    assert convert_output("inspect", log.location).headlines == [log.results.scores[0].metrics["all"].value]


@pytest.mark.parametrize("options", [{"all_label": "overall"}, {"all": "groups"}, {"all": False}], ids=str)
def test_grouped_metric_options_are_not_drift(run_inspect, convert_output, options):
    log = run_inspect(scoring.match(), metrics=[grouped(accuracy(), "bird", **options)])
    assert convert_output("inspect", log.location).result_counts == [(4, 3, 0)]


def test_custom_reducer_headline_matches_for_single_epoch(run_inspect, convert_output):
    @scoring.score_reducer(name="kindest")
    def make_max_reducer():
        return lambda scores: scoring.max_score()(scores)

    log = run_inspect(scoring.match(), epochs=Epochs(1, make_max_reducer()))
    assert convert_output("inspect", log.location).headlines == [get_expected_headline(log)]


def test_ratings_require_scale(run_inspect, convert_output):
    log = run_inspect(make_scorer(9, 7, 1, 6, metrics=[mean()]))
    assert convert_output("inspect", log.location).result_counts == [(4, 0, 4)]
    converted = convert_output("inspect", log.location, scale=10, pass_mark=7)
    assert (converted.result_counts, converted.headlines) == ([(4, 2, 0)], [get_expected_headline(log)])


@pytest.mark.parametrize("values", ["ACBA", ["safe", "unsafe"] * 2, [[1, 0]] * 4, OBJECT_SCORES], ids=str)
def test_values_for_custom_metric_are_unscored(run_inspect, convert_output, values):
    @scoring.metric(name="share")
    def make_constant_metric():
        return lambda scores: 0.75

    assert convert_output(
        "inspect", run_inspect(make_scorer(*values, metrics=[make_constant_metric()])).location
    ).result_counts == [(4, 0, 4)]


def test_run_without_scorer_is_unscored(run_inspect, convert_output):
    assert convert_output("inspect", run_inspect(None).location).result_counts == [(4, 0, 4)]


def test_run_stopped_by_error_is_partial(run_inspect, convert_output):
    converted = convert_output("inspect", run_inspect(make_scorer("C", CRASH, "C", "C")).location)
    assert converted.result_sets[0]["metadata"]["openeval"]["partial"]
    assert [result["passed"] for result in converted.result_sets[0]["results"][:2]] == [True, False]
    assert len(converted.result_sets[0]["results"]) == 4


def test_solver_can_set_answer_and_score(run_inspect, convert_output):
    @solver
    def make_solver():
        async def solve(state, generate):
            state.output.completion = state.sample_id.upper()
            state.scores = {"own": Score(value=state.sample_id == "bees")}
            return state

        return solve

    log = run_inspect(None, make_solver())
    converted = convert_output("inspect", log.location)
    assert (converted.result_counts, converted.headlines) == ([(4, 1, 0)], [get_expected_headline(log)])
    assert converted.result_sets[0]["results"][0]["actual_output"] == "BEES"


def test_early_stopping_is_not_error(run_inspect, convert_output):
    class SkipHens:
        async def start_task(self, task, samples, epochs):
            return "skip"

        async def schedule_sample(self, id, epoch):
            return EarlyStop(id=id, epoch=epoch) if id == "hens" else None

        async def complete_sample(self, id, epoch, scores):
            pass

        async def complete_task(self):
            return {}

    log = run_inspect(scoring.match(), early_stopping=SkipHens())
    converted = convert_output("inspect", log.location)
    assert (converted.result_counts, converted.headlines) == ([(4, 3, 1)], [get_expected_headline(log)])
    assert not any("error" in result for result in converted.result_sets[0]["results"])


@pytest.mark.parametrize("recompute", [True, False])
def test_edited_score_is_used(run_inspect, convert_output, recompute):
    log = run_inspect(scoring.match())
    edit_score(log, "hens", "match", ScoreEdit(value="C"), recompute_metrics=recompute)
    write_eval_log(log)
    assert convert_output("inspect", log.location).result_counts == [(4, 4, 0)]


@pytest.mark.parametrize(("action", "passed"), [("overwrite", 2), ("append", 3)])
def test_rescored_copy_is_separate_run(run_inspect, convert_output, tmp_path, action, passed):
    log = run_inspect(scoring.match())
    stem, _, extension = log.location.rpartition(".")
    rescored_log = inspect_ai.score(log, scoring.exact(), action=action, display="none")
    write_eval_log(rescored_log, f"{stem}-scored.{extension}")
    converted = convert_output("inspect", tmp_path)
    assert (converted.result_counts, converted.headlines) == (
        [(4, passed, 0), (4, 3, 0)],
        [get_expected_headline(rescored_log), get_expected_headline(log)],
    )
