import pyarrow
import pyarrow.parquet
import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import FIXTURES
from support.mapping_errors import get_error_hint, get_failed_totals

HARBOUR = FIXTURES / "ragas/harbour.csv"


def convert_table(path, **params):
    return mapengine.load("ragas").apply(path, params=params)


def summarize_results(path, **params):
    results = convert_table(path, **params).result_sets[0]["results"]
    return [
        (result["passed"], {grade["grader_id"]: grade["score"] for grade in result["grader_results"]})
        for result in results
    ]


def test_missing_score_and_rubric_score_are_unscored():
    rows = summarize_results(HARBOUR)
    assert rows[1] == (False, {"faithfulness": 0.5, "answer_relevancy": 0.75, "domain_specific_rubrics": None})
    assert [(passed, scores["faithfulness"]) for passed, scores in rows] == [
        (True, 1),
        (False, 0.5),
        (True, None),
        (False, None),
    ]


def test_parameters_set_metric_scale_and_pass_mark():
    assert summarize_results(HARBOUR, metric="faithfulness", pass_mark="0.5")[1] == (True, {"faithfulness": 0.5})
    assert summarize_results(HARBOUR, scale="5", pass_mark="4")[0] == (False, {"domain_specific_rubrics": 0.2})
    assert "none that `metric` and `scale` choose" in get_error_hint(
        lambda: convert_table(HARBOUR, metric="faithful"), Code.NOTHING_TO_CONVERT
    )
    assert get_failed_totals(lambda: convert_table(HARBOUR, metric="faithfulness", scale=0.5)) == [
        "mean of {{ metric.name }}"
    ]


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("harbour.csv", "retrieval_context", ["The ferry's bell rings at six.", "It leaves at ten past."]),
        ("release-0.1.csv", "retrieval_context", ["The north pier is green.", "The south pier is grey."]),
        ("conversation.jsonl", "input", ["Book a berth.", "Friday."]),
    ],
)
def test_list_cells_are_parsed(name, key, value):
    assert convert_table(FIXTURES / "ragas" / name).suites[0]["test_cases"][0][key] == value


def test_scale_is_inferred_per_column(workspace):
    columns = {"response": ["007", "b"], "reference": ["a", "b"], "comment": ["Odd.", None], "tone": [1, 7]}
    columns |= {"exact_match": [False, True], "semantic_similarity": [-0.25, float("nan")]}
    pyarrow.parquet.write_table(pyarrow.table(columns), "scores.parquet")
    assert summarize_results("scores.parquet") == [
        (False, {"tone": None, "exact_match": 0, "semantic_similarity": 0}),
        (True, {"tone": None, "exact_match": 1, "semantic_similarity": None}),
    ]


def test_dataset_next_to_scores_is_skipped(workspace):
    workspace.write_file("in/dataset.csv", "question,answer,contexts\nWhy?,42,[]\n")
    workspace.write_file("in/scores.csv", HARBOUR.read_bytes())
    assert [run["summary"]["total"] for run in convert_table("in").result_sets] == [4]


def write_table(workspace, extra_header, *extra_cells):
    """Write a table with one row of full faithfulness for each of `extra_cells`."""
    rows = [f"Q{index}?,[],yes,yes,1.0,{cells}" for index, cells in enumerate(extra_cells)]
    header = f"user_input,retrieved_contexts,response,reference,faithfulness,{extra_header}"
    return workspace.write_file("scores.csv", "\n".join([header, *rows]) + "\n")


def get_verdicts(path, **params):
    return [passed for passed, _ in summarize_results(path, **params)]


@pytest.mark.parametrize("column", ["temperature", "top_p", "alpha", "use_reranker", "fold", "faithfulness_threshold"])
def test_unknown_column_is_kept_and_does_not_decide(workspace, column):
    results = convert_table(write_table(workspace, column, "0", "0.5")).result_sets[0]["results"]
    assert [(result["passed"], result["metadata"]["ragas"][column]) for result in results] == [
        (True, "0"),
        (True, "0.5"),
    ]


def test_scale_does_not_turn_setting_into_metric(workspace):
    path = write_table(workspace, "domain_specific_rubrics,rubric_version", "5,2", "3,2")
    assert get_verdicts(path, scale="5") == [True, False]


def test_custom_metric_decides_once_it_is_listed(workspace):
    path = write_table(workspace, "politeness", "1", "0")
    assert summarize_results(path)[1] == (True, {"faithfulness": 1, "politeness": None})
    assert summarize_results(path, metric="faithfulness, politeness")[1] == (
        False,
        {"faithfulness": 1, "politeness": 0},
    )
    assert "lacks one of the columns" in get_error_hint(
        lambda: convert_table(path, metric="faithfulness,polite"), Code.NOTHING_TO_CONVERT
    )
    assert (
        "unscored unless listed in metric: politeness"
        in workspace.run_command("apply", "ragas", path, "-o", "out").stdout
    )


@pytest.mark.parametrize(
    "column", ["id_based_context_recall", "rouge_score(mode=fmeasure)", "Answer Relevancy", "context_precision_score"]
)
def test_built_in_metric_decides(workspace, column):
    assert get_verdicts(write_table(workspace, column, "1", "0.5")) == [True, False]


@pytest.mark.parametrize("column", ["harmfulness", "maliciousness", "noise_sensitivity(mode=relevant)"])
def test_lower_is_better_metric_is_inverted(workspace, column):
    assert summarize_results(write_table(workspace, column, "0", "1", "0")) == [
        (True, {"faithfulness": 1, column: 1}),
        (False, {"faithfulness": 1, column: 0}),
        (True, {"faithfulness": 1, column: 1}),
    ]


@pytest.mark.parametrize("index", [0, 1, 2])
@pytest.mark.parametrize(
    "summary_row",
    [",Total,,,,1.5", ",AVERAGE:,-,-,-,0.75", ",,,,Mean score,0.75", ",,,,,0.75", "sum,Total?Why?,[][],ab,ab,1.5"],
)
def test_summary_row_is_counted_and_is_no_result(workspace, summary_row, index):
    rows = ["0,Total,[],a,a,1.0", "1,Why?,[],b,b,0.5"]
    rows.insert(index, summary_row)
    workspace.write_file(
        "scores.csv", "\n".join([",user_input,retrieved_contexts,response,reference,faithfulness", *rows])
    )
    converted = convert_table("scores.csv")
    assert [(case["id"], case["input"]) for case in converted.suites[0]["test_cases"]] == [
        ("1", "Total"),
        ("2", "Why?"),
    ]
    assert summarize_results("scores.csv") == [(True, {"faithfulness": 1}), (False, {"faithfulness": 0.5})]
    assert converted.result_sets[0]["metadata"]["ragas"]["means"] == {"faithfulness": 0.75}
    assert [(tally.count, tally.unit) for tally in converted.report.skipped] == [(1, "row")]


def test_summary_row_with_null_cells_is_no_result(workspace):
    sample = {"user_input": "Why?", "response": "So.", "retrieved_contexts": ["So."], "faithfulness": 1}
    summary = {"user_input": "Mean", "response": None, "retrieved_contexts": None, "faithfulness": 1}
    assert get_verdicts(workspace.write_file("scores.jsonl", [sample, summary])) == [True]
