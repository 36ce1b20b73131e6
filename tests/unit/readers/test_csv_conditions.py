"""A CSV cell is a string, so a cell that spells false would be true as a condition."""

import pytest

from support.helpers import collect_problems


def convert_csv(workspace, fields, text):
    mapping = workspace.load_rows_mapping(fields)
    return mapping.apply(workspace.write_file("rows.csv", text)).documents["out.json"]["items"]


@pytest.mark.parametrize(
    "rule",
    ["{when: row.ok, value: 1}", "{test: row.n && row.ok}", '"!row.ok"', '{template: "{% if row.ok %}y{% endif %}"}'],
)
def test_false_cell_as_condition_fails(workspace, rule):
    (problem,) = collect_problems(lambda: convert_csv(workspace, f"a: {rule}", "n,ok\n1,True\n2,False\n"))
    assert (problem.location, problem.rule, problem.value) == ("rows.csv:3", "items[].a", '"False"')
    assert "boolean(" in problem.hint


def test_cell_can_be_parsed_or_tested_for_presence(workspace):
    fields = "a: {test: boolean(row.ok)}\nb: {when: row.ok, from: row.ok}\nc: row.ok || 'none'"
    assert convert_csv(workspace, fields, "n,ok\n1,False\n2,\n") == [
        {"a": False, "b": "False", "c": "False"},
        {"a": False, "c": "none"},
    ]
