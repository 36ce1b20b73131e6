"""Tables, and the joined records that their rows keep."""

import pytest

from mapengine.runtime.codes import Code
from support.helpers import get_error_codes

CHAINED_TABLES = """
    mapengine: 1
    sources: {rows: {files: rows.jsonl}}
    tables:
      counted: {for: {row: rows}}
      first: {for: {row: rows}, let: {n: row.n}}
      second: {for: first, let: {twice: n * length(first), of: length(counted)}}
      third: {for: second, let: {same: {join: first, key: {same.n: n}}}}
    outputs:
      out:
        fields:
          all: length(counted)
          items: {for: third, fields: {id: str(same.n), twice: twice}}
"""
JOIN_BESIDE = """
mapengine: 1
sources:
  runs: {files: run.json}
  goals: {files: goal.json, settings: [key]}
tables:
  trials:
    for: {run: runs}
    let: {goal: {join: goals, beside: run, optional: true}, text: {maybe: goal.text}}
outputs:
  out:
    mask: true
    fields:
      items: {for: {trial: trials}, fields: {text: {maybe: trial.text}, more: RULE}}
"""


def convert_items(mapping, **options):
    return mapping.apply("in", **options).documents["out.json"]["items"]


def test_table_is_released_after_last_reader_but_not_for_explain(workspace):
    mapping = workspace.load_mapping(CHAINED_TABLES)
    rows = workspace.write_file("rows.jsonl", [{"n": 1}, {"n": 2}])
    released_tables = {plan.name: plan.released_tables for plan in mapping._program.table_plans}
    assert released_tables == {"counted": [], "first": [], "second": [], "third": ["first", "second"]}
    expected_items = [{"id": "1", "twice": 2}, {"id": "2", "twice": 4}]
    assert mapping.apply(rows).documents["out.json"] == {"all": 2, "items": expected_items}
    assert "n * length(first) → 4" in mapping.explain(rows, id="2")


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("rule", "expected_values", "is_released"),
    [
        ("trial.run.n", [0, 1, 2], True),
        ("{test: trial.goal}", [True, False, True], False),
        ("{maybe: 'get(trials, 0).goal.note'}", ["private"] * 3, False),
        ("length(trial.*)", [3, 1, 3], False),
        ("\"to_string(trial) && contains(to_string(trial), 'private')\"", [True, False, True], False),
    ],
)
def test_joined_record_is_released_only_if_unread(workspace, small_jobs, rule, expected_values, is_released, jobs):
    for index in range(3):
        workspace.write_file(f"in/{index}/run.json", {"n": index})
    workspace.write_file("in/0/goal.json", {"text": "Open it", "note": "private"})
    goal_with_secret = {"text": "Use heron-4417-quay", "note": "private", "key": {"token": "heron-4417-quay"}}
    workspace.write_file("in/2/goal.json", goal_with_secret)
    mapping = workspace.load_mapping(JOIN_BESIDE.replace("RULE", rule))
    items = convert_items(mapping, jobs=jobs)
    assert [item["more"] for item in items] == expected_values
    assert ("engine.release_record(" in mapping.python) == is_released
    assert [item.get("text") for item in items] == ["Open it", None, "Use ***"]


def test_rows_that_differ_in_released_record_are_not_duplicates(workspace):
    for name in "ab":
        workspace.write_file(f"in/{name}/run.json", {"n": 1})
        workspace.write_file(f"in/{name}/goal.json", {"text": name})
    rule = "{let: {same: {join: trials, key: {same.run.n: trial.run.n}}}, from: same.text}"
    mapping = workspace.load_mapping(JOIN_BESIDE.replace("RULE", rule).replace(", settings: [key]", ""))
    assert set(get_error_codes(lambda: mapping.apply("in"))) == {Code.JOIN_AMBIGUOUS}
    workspace.write_file("in/b/goal.json", {"text": "a"})
    assert [item["more"] for item in convert_items(mapping)] == ["a", "a"]


def test_row_selected_by_index_has_fields_that_rules_read(workspace):
    for index in range(2):
        workspace.write_file(f"in/{index}/run.json", {"n": index, "log": "long"})
    mapping = workspace.load_mapping(JOIN_BESIDE.replace("RULE", '"get(trials, 1).run.n"'))
    assert [item["more"] for item in convert_items(mapping)] == [1, 1]


@pytest.mark.parametrize("jobs", [1, 2])
def test_prefetched_files_are_counted_once_after_row_fails(workspace, small_jobs, jobs):
    for index in range(12):
        workspace.write_file(f"in/{index}/run.json", {"n": index} if index else {})
        workspace.write_file(f"in/{index}/goal.json", {"text": "Open it"})
    text = JOIN_BESIDE.replace("RULE", "trial.n").replace("let: {goal", "let: {n: run.n, goal")
    assert workspace.load_mapping(text).check("in", jobs=jobs).records["goals"] == 12
