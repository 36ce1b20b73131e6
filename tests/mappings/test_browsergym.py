import gzip
import pickle

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import (
    FIXTURES,
    convert_sample,
    index_results,
    summarize_result,
)
from support.mapping_errors import get_error_hint, get_failed_totals


def test_sample_verdicts():
    converted = convert_sample(mapengine.load("browsergym"))
    large_run, small_run = converted.result_sets
    results = index_results(large_run)
    assert {case: summarize_result(result) for case, result in results.items()} == {
        ("shop.price_3", 1): (True, 1, None),
        ("shop.price_3", 2): (False, 0, None),  # terminated, but wrong
        ("miniwob.click-link_7", 1): (True, 0.9999999999, None),
        ("shop.picture_1", 1): (True, 1, None),  # truncated, with a reward of 3
        ("shop.login_2", 1): (False, None, "runner_error"),
        ("shop.cart_4", 1): (False, None, "runner_error"),
        ("shop.review_5", 1): (False, None, None),  # NaN
    }
    assert [results["shop.price_3", attempt]["actual_output"] for attempt in (1, 2)] == [
        "18 EUR",
        "The shop has no teapots.",
    ]
    assert "actual_output" not in results["miniwob.click-link_7", 1]
    assert (large_run["started_at"], small_run["provider"]["model"]) == ("2026-03-01T09:01:00Z", "heron-small")
    inputs = {case["id"]: case["input"] for case in converted.suites[0]["test_cases"]}
    assert (inputs["shop.hours_6"], inputs["shop.hours_8"]) == ("When does the shop open?", "shop.hours")


def test_attempt_with_different_goal_is_flagged(workspace):
    second_episode = sorted(workspace.copy_sample("browsergym", FIXTURES).glob("study/*shop.price_3"))[1]
    workspace.write_file(
        str(second_episode / "goal_object.pkl.gz"), gzip.compress(pickle.dumps(({"type": "text", "text": "Another."},)))
    )
    results = index_results(mapengine.load("browsergym").apply("input").result_sets[0])
    assert [results["shop.price_3", attempt]["metadata"].get("flags") for attempt in (1, 2)] == [None, ["other_goal"]]
    assert results["shop.price_3", 2]["metadata"]["browsergym"]["goal"] == "Another."


def test_dropped_episode_fails_total():
    mapping = mapengine.load("browsergym")
    filtered_text = mapping.text.replace(
        "        number: {attempt: case_id}", "        number: {attempt: case_id}\n        where: seed != 7"
    )
    filtered_mapping = mapengine.Mapping(filtered_text, mapping.file)
    assert get_failed_totals(lambda: convert_sample(filtered_mapping)) == ["episodes with the pass reward"]


def test_summary_without_episode_is_rejected():
    summary = min(FIXTURES.glob("browsergym/**/summary_info.json"))
    assert "`beside`" in get_error_hint(lambda: mapengine.load("browsergym").apply(summary), Code.NOTHING_TO_CONVERT)
