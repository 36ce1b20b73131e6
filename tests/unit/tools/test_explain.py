import json

import pytest

import mapengine
from support.helpers import FIXTURES, MAPPING_NAMES, collect_problems, convert_sample

SCALED_SCORE = """
    id: row.id
    score:
      when: row.judged
      from: row.points
      transform: [{divide: row.total}, clamp]
"""


@pytest.fixture
def rows_path(workspace):
    rows = [{"id": row_id, "judged": True, "points": 105, "total": 100} for row_id in "ab"]
    return workspace.write_file("rows.jsonl", rows)


def test_each_step_is_shown_with_file_and_line(workspace, rows_path):
    lines = workspace.load_rows_mapping(SCALED_SCORE).explain(rows_path, id="b", field="score").splitlines()
    assert lines[2:10] == [
        "score = 1",
        "    rule   m.yaml:11",
        "    read   row.judged = true   (judged in [1])",
        "    test   row.judged → true",
        "    read   row.points = 105   (points in [1])",
        "    read   row.total = 100   (total in [1])",
        "    step   divide → 1.05",
        "    step   clamp → 1",
    ]
    assert "[1] rows.jsonl:2" in lines


@pytest.mark.parametrize(
    ("arguments", "suggestion"), [({"id": "a", "field": "scor"}, "`score`"), ({"id": "unknown"}, "a, b")]
)
def test_unknown_id_or_field_suggests_alternatives(workspace, rows_path, arguments, suggestion):
    mapping = workspace.load_rows_mapping(SCALED_SCORE)
    (problem,) = collect_problems(lambda: mapping.explain(rows_path, **arguments))
    assert suggestion in problem.hint


def test_value_is_traced_through_table():
    explanation = mapengine.load("browsergym").explain(id="shop.price_3", field="test_case_id")
    assert "env_args.task_seed = 3" in explanation


def test_failing_rule_is_shown(workspace):
    mapping = workspace.load_rows_mapping("id: row.id\nn: row.n")
    assert "error: `row.n`" in mapping.explain(workspace.write_file("rows.jsonl", [{"id": 1}]), id="1")


def test_long_loop_in_let_is_truncated(workspace):
    rule = "total: {let: {doubled: {for: {n: row.numbers}, from: n * 2}}, from: sum(doubled)}"
    rows_path = workspace.write_file("rows.jsonl", [{"id": "a", "numbers": list(range(1000))}])
    explanation = workspace.load_rows_mapping(f"id: row.id\n{rule}").explain(rows_path, id="a")
    assert "total = 999000" in explanation
    assert explanation.count("\ndoubled = ") == 1
    assert len(explanation.splitlines()) < 100


@pytest.mark.parametrize("name", MAPPING_NAMES)
def test_explanations_and_docs_show_no_planted_credential(name):
    mapping = mapengine.load(name)
    result_sets = convert_sample(mapping).result_sets
    item_ids = {result["test_case_id"] for result_set in result_sets for result in result_set["results"]}
    if not item_ids:
        item_ids = {"heron-0301" if name == "to-table" else "tides"}
    explanations = [mapping.explain(id=item_id) for item_id in item_ids]
    assert "planted" not in "".join([*explanations, mapping.docs(), mapping.docs(format="html")])


def test_query_reads_pickle_and_redacts(workspace):
    path = min(FIXTURES.glob("browsergym/study/2*/exp_args.pkl"))
    process = workspace.run_command("query", "[env_args.task_seed, agent_args.chat_model_args.api_key]", path)
    assert json.loads(process.stdout) == [3, "***"]
