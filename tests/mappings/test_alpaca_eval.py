import json

import pytest

import mapengine
from support.helpers import (
    FIXTURES,
    edit_json_file,
    summarize_result,
)
from support.mapping_errors import get_failed_totals

RUN = "wren-1b/weighted_judge"


def convert_run(path):
    return mapengine.load("alpaca-eval").apply(path)


def summarize_results(path):
    return [summarize_result(result)[:2] for result in convert_run(path).result_sets[0]["results"]]


def test_only_win_passes_and_second_output_is_answer():
    (run,) = convert_run(FIXTURES / "alpaca-eval" / RUN).result_sets
    assert [result["passed"] for result in run["results"]] == [True, False, False, False]
    assert [summarize_result(result)[1] for result in run["results"]] == [
        pytest.approx(0.9),
        0.5,
        pytest.approx(0.1),
        None,
    ]
    assert (run["provider"]["model"], run["results"][2]["actual_output"]) == ("wren-1b", "Tug.")


def test_legacy_draw_scores_half_and_invalid_preference_is_unscored(workspace):
    rows = json.loads((FIXTURES / "alpaca-eval/lark-3b/pairwise_judge/annotations.json").read_text())
    rows[0]["preference"], rows[3]["preference"] = -1, 3
    assert summarize_results(workspace.write_file("renamed.json", rows)) == [
        (False, None),
        (False, 0.5),
        (False, 0),
        (False, None),
    ]


def test_win_rate_is_checked_against_row_with_run_name(workspace):
    run_directory = (workspace.copy_sample("alpaca-eval", FIXTURES) / "wren-1b").rename("tuned") / "weighted_judge"
    leaderboard_path = run_directory / "leaderboard.csv"
    leaderboard_path.write_text(
        leaderboard_path.read_text().replace("wren-1b", "tuned") + "wren-1b,9.0,0,9,0,0,9,verified,9.0\n"
    )
    assert [total.actual for total in convert_run(run_directory).report.documents[1].totals] == [pytest.approx(50), 1]
    edit_json_file(run_directory / "annotations.json", lambda rows: rows[2].update(preference=1.2))
    assert get_failed_totals(lambda: convert_run(run_directory)) == ["win rate"]


def test_annotator_cache_is_skipped_and_repeat_is_attempt(workspace):
    rows = [{"instruction": "Why?", "output_1": "a", "output_2": text, "preference": 2} for text in "bc"]
    for name in ("annotations.json", "annotations_seed0_configs.json"):
        workspace.write_file(f"run/{name}", rows)
    (run,) = convert_run("run").result_sets
    assert [result["attempt"] for result in run["results"]] == [1, 2]


def test_unjudged_run_converts(workspace):
    run_directory = workspace.copy_sample("alpaca-eval", FIXTURES) / RUN
    edit_json_file(run_directory / "annotations.json", lambda rows: [row.update(preference=None) for row in rows])
    (run_directory / "leaderboard.csv").write_text(",win_rate,n_wins\nwren-1b,0.0,0\n")
    assert summarize_results(run_directory) == [(False, None)] * 4
