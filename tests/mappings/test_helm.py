import json
import shutil

import mapengine
from support.helpers import FIXTURES, summarize_result
from support.mapping_errors import get_failed_totals

RUNS = FIXTURES / "helm/runs/v1"
BIRDS = "birds-model=wren-1b"


def convert_run(path, **params):
    return mapengine.load("helm").apply(path, params=params)


def get_results(name, **params):
    return convert_run(RUNS / name, **params).result_sets[0]["results"]


def test_trials_are_attempts_and_perturbation_is_separate_case():
    assert [
        (result["test_case_id"][:9], result["attempt"], *summarize_result(result)) for result in get_results(BIRDS)
    ] == [
        ("id1", 1, True, 1, None),
        ("id1@typos", 1, False, 0, None),
        ("id2", 1, False, 0, "runner_error"),
        ("id1", 2, False, 0, None),
        ("id1@typos", 2, False, 0, None),
        ("id2", 2, True, 1, None),
    ]


def test_choice_requests_merge_into_most_likely_choice():
    assert [(result["passed"], result["actual_output"]) for result in get_results("choices-model=wren-1b")] == [
        (True, "heron")
    ]


def test_display_files_convert_with_scenario_main_metric():
    assert [summarize_result(result) for result in get_results("narrative_qa-model=gull-7b")] == [
        (True, 1, None),
        (False, 0.5, None),
    ]


def test_unknown_metric_requires_name_and_scale():
    def summarize_results(**params):
        return [summarize_result(result)[:2] for result in get_results("advice-model=wren-1b", **params)]

    assert summarize_results() == summarize_results(metric="jury_score") == [(False, None)] * 2
    assert summarize_results(metric="jury_score", scale=5, pass_mark=4) == [(False, 0.2), (True, 0.8)]


def test_stats_without_requests_give_results_and_no_suite(workspace):
    run_directory = shutil.copytree(
        RUNS / BIRDS, workspace.path / "run", ignore=shutil.ignore_patterns("scenario_state.json")
    )
    converted = convert_run(run_directory)
    assert (converted.suites, converted.result_sets[0]["summary"]["passed"]) == ([], 2)


def test_same_name_runs_are_distinct_and_share_suite(workspace):
    for suite in ("v1", "v2"):
        shutil.copytree(RUNS / BIRDS, workspace.path / "runs" / suite / BIRDS)
    converted = convert_run(workspace.path / "runs")
    assert (len(converted.suites), len({run["run_id"] for run in converted.result_sets})) == (1, 2)


def test_missing_stats_fail_total(workspace):
    path = shutil.copytree(RUNS / BIRDS, workspace.path / "run") / "per_instance_stats.json"
    path.write_text(json.dumps(json.loads(path.read_text())[:-1]))
    assert get_failed_totals(lambda: convert_run(path.parent)) == ["mean on {{ part_of(figure.name) }}"]


def test_nan_stats_are_unscored(workspace):
    run_directory = shutil.copytree(RUNS / BIRDS, workspace.path / "run")
    for name in ("per_instance_stats.json", "stats.json"):
        content = json.loads((run_directory / name).read_text())
        for stat in [stat for entry in content for stat in entry.get("stats", [entry])]:
            stat["mean"] = float("nan") if "match" in stat["name"]["name"] else stat.get("mean")
        (run_directory / name).write_text(json.dumps(content))
    summaries = [summarize_result(result)[:2] for result in convert_run(run_directory).result_sets[0]["results"]]
    assert summaries == [(False, None)] * len(get_results(BIRDS))
