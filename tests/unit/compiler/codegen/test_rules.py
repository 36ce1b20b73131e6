"""The behaviour of the code that is generated for rules."""

import json

import pytest

from mapengine.runtime.codes import Code

SIZE_CASES = """
    size:
      cases:
        - {when: "row.n > `9`", value: large}
        - {when: "row.n > `0`", value: small}
"""
COMPUTED_KEYS = """
    "{{ row.name }}_score": row.n
    by_metric.{{ metric.key | upper }}: {for: {metric: entries(row.m)}, from: metric.value}
    '"{{ as written }}"': 1
"""


def test_default_keeps_false_zero_and_empty_string(workspace):
    rows = [{"a": False}, {"a": 0}, {"a": ""}, {"a": None}, {}]
    items = workspace.convert_rows("a: {from: row.a, default: d}", rows)
    assert json.dumps([item["a"] for item in items]) == '[false, 0, "", "d", "d"]'


def test_optional_field_is_omitted_with_empty_parents(workspace):
    fields = "a.b: {from: row.x.y, transform: upper, optional: true}"
    assert workspace.convert_rows(fields, [{"x": {"y": "v"}}, {"x": None}, {}]) == [{"a": {"b": "V"}}, {}, {}]


@pytest.mark.parametrize(("value", "shown_value"), [(True, "true"), ("1", '"1"')])
def test_lookup_table_distinguishes_json_types(workspace, value, shown_value):
    (problem,) = workspace.collect_problems("a: {from: row.a, values: {1: one}}", [{"a": 1}, {"a": value}])
    assert (problem.code, problem.location, problem.value) == (Code.LOOKUP_MISS, "rows.jsonl:2", shown_value)


def test_cases_select_first_match(workspace):
    assert workspace.convert_rows(SIZE_CASES, [{"n": 10}, {"n": 1}]) == [{"size": "large"}, {"size": "small"}]


@pytest.mark.parametrize(("number", "expected_code"), [(0, Code.NO_MATCHING_CASE), ("10", Code.VALUE_COMPARISON)])
def test_cases_without_match_fail(workspace, number, expected_code):
    (problem,) = workspace.collect_problems(SIZE_CASES, [{"n": number}])
    assert problem.code == expected_code


def test_rest_omits_only_exact_copies(workspace):
    fields = """
        id: {from: row.id, transform: str}
        text: row.inner.text
        note: {from: row.note, optional: true}
        level: {from: row.level, values: {1: low, 2: low}}
        side: {from: row.side, values: {l: left, r: right}}
        maybe: {when: row.never, from: row.maybe}
        others: {rest: row}
    """
    row = {"id": 1, "inner": {"text": "t", "n": 2}, "note": None, "level": 1, "side": "l", "maybe": 3}
    (item,) = workspace.convert_rows(fields, [row])
    assert item["others"] == {"id": 1, "inner": {"n": 2}, "note": None, "level": 1, "maybe": 3}


def test_list_mixes_entries_conditions_and_loops(workspace):
    fields = """
        list:
          - name: row.a
          - {when: row.missing, value: never}
          - for: {entry: entries(row.map)}
            sort: entry.key
            number: {n: []}
            template: "{{ n }}{{ entry.key }}"
    """
    (item,) = workspace.convert_rows(fields, [{"a": "x", "map": {"z": 0, "y": 0}}])
    assert item == {"list": [{"name": "x"}, "1y", "2z"]}


def test_key_templates_are_rendered(workspace):
    (item,) = workspace.convert_rows(COMPUTED_KEYS, [{"name": "f1", "n": 2, "m": {"a": 1, "b": 2}}])
    assert item == {"f1_score": 2, "by_metric": {"A": 1, "B": 2}, "{{ as written }}": 1}


def test_colliding_computed_keys_fail(workspace):
    (problem,) = workspace.collect_problems(COMPUTED_KEYS, [{"name": "f1", "n": 2, "m": {"a": 1, "A": 2}}])
    assert (problem.code, problem.value) == (Code.COMPUTED_KEY_COLLISION, '"A"')


def test_mapping_text_enters_code_only_as_literals(workspace):
    text = "'\"); import os #\\\n{x}"
    fields = f"{json.dumps(json.dumps(text))}: {{value: {json.dumps(text)}, note: {json.dumps(text)}}}"
    assert workspace.convert_rows(fields, [{}]) == [{text: text}]


@pytest.mark.parametrize("name", ["operand", "functions", "null_safe", "get_field", "engine", "list", "lambda"])
def test_variable_can_have_name_that_generated_code_uses(workspace, name):
    fields = f"a: {{let: {{{name}: row.a}}, from: '[row.b.c || upper({name}), upper(row.d) || {name}]'}}"
    assert workspace.convert_rows(fields, [{"a": "x"}]) == [{"a": ["X", "x"]}]
