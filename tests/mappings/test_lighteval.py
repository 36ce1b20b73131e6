import shutil

import pyarrow
import pyarrow.parquet
import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import FIXTURES, edit_json_file
from support.mapping_errors import get_error_hint, get_failed_totals

SAMPLE = FIXTURES / "lighteval"
STAMP = "2026-03-01T09-00-00.000001"


def find_details_file(task, directory=SAMPLE):
    return min(directory.rglob(f"details_{task}_*.parquet"))


def convert_run(*paths, **params):
    return mapengine.load("lighteval").apply(*paths, params=params)


def summarize_results(*paths, **params):
    results = convert_run(*paths, **params).result_sets[0]["results"]
    return [
        (result["test_case_id"], result["passed"], [grade["score"] for grade in result["grader_results"]])
        for result in results
    ]


def test_first_score_metric_decides_verdict():
    assert summarize_results(find_details_file("birds_5")) == [("0", True, [None, 1]), ("1", False, [None, 0])]
    assert summarize_results(find_details_file("tides_0")) == [("2", True, [1, 1]), ("0", False, [0, 0.5])]
    assert summarize_results(find_details_file("tides_0"), metric="f1", pass_mark="0.5")[1] == ("0", True, [0, 0.5, 1])


def test_judge_score_requires_scale():
    assert summarize_results(find_details_file("letters_0")) == [("0", False, [None]), ("1", False, [None])]
    assert summarize_results(find_details_file("letters_0"), scale="10", pass_mark="7") == [
        ("0", False, [0.1, 0]),
        ("1", True, [0.9, 1]),
    ]


def test_stringified_cells_are_parsed():
    converted = convert_run(find_details_file("custom_knots_0"))
    assert converted.suites[0]["test_cases"][1]["expected_output"] == "sheet bend"
    assert [(result["passed"], result["actual_output"]) for result in converted.result_sets[0]["results"]] == [
        (True, "It's the bowline"),
        (False, "A hitch"),
    ]


def test_headline_is_checked_for_original_file_name(workspace):
    directory = workspace.copy_sample("lighteval", FIXTURES)
    find_details_file("tides_0", directory).rename(
        find_details_file("tides_0", directory).with_name(f"details_tides|0_{STAMP}.parquet")
    )
    summary_path = directory / f"results/example/wren-1b/results_{STAMP}.json"
    edit_json_file(summary_path, lambda content: content["results"]["tides|0"].update(em=1))
    assert get_failed_totals(lambda: convert_run(directory)) == ["headline"]
    edit_json_file(
        summary_path,
        lambda content: content["config_tasks"]["tides|0"]["metrics"][0]["corpus_level_fn"].update(em="max"),
    )
    assert len(convert_run(directory).result_sets) == 6


@pytest.mark.parametrize("ids", [["0", "0"], ["", ""]])
def test_rows_without_unique_ids_are_numbered(workspace, ids):
    rows = pyarrow.parquet.read_table(find_details_file("tides_0")).to_pylist()
    for row, document_id in zip(rows, ids, strict=True):
        row["doc"] |= {"id": document_id, "choices": None, "gold_index": -1}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), "renamed.parquet")
    assert summarize_results("renamed.parquet") == [("0", True, [1, 1]), ("1", False, [0, 0.5])]


def test_lower_is_better_metric_gives_no_verdict(workspace):
    shutil.copy(find_details_file("tides_0"), ".")
    summary_path = workspace.write_file(
        f"results_{STAMP}.json", (SAMPLE / f"results/example/wren-1b/results_{STAMP}.json").read_text()
    )
    edit_json_file(
        summary_path,
        lambda content: content["config_tasks"]["tides|0"]["metrics"][0]["higher_is_better"].update(em=False),
    )
    assert summarize_results(".") == [("2", True, [None, 1]), ("0", False, [None, 0.5])]


def test_results_without_details_are_rejected():
    assert "--save-details" in get_error_hint(lambda: convert_run(SAMPLE / "results"), Code.NOTHING_TO_CONVERT)
