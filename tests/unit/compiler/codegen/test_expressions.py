"""The behaviour of the code that is generated for the expressions of a mapping."""

import pytest

from mapengine.runtime.codes import Code
from support.helpers import collect_problems


def test_absent_null_and_mistyped_paths_have_distinct_problems(workspace):
    rows = [{"a": {}}, {"a": {"b": None}}, {"a": {}}, {"a": None}, {"a": "text"}]
    problems = workspace.collect_problems("b: row.a.b\nc: {from: row.n, optional: true}", rows)
    assert [(problem.code, problem.path, problem.location, problem.count) for problem in problems] == [
        (Code.FIELD_ABSENT, ("a", "b"), "rows.jsonl:1", 2),
        (Code.VALUE_NULL, ("a", "b"), "rows.jsonl:2", 1),
        (Code.VALUE_NULL, ("a",), "rows.jsonl:4", 1),
        (Code.VALUE_TYPE, (), "rows.jsonl:5", 1),
    ]


def test_absence_is_allowed_in_conditions_and_left_of_or(workspace):
    fields = "a: row.old || row.new\nb: {test: \"starts_with(row.missing, 'x') || !row.missing.deeper\"}"
    assert workspace.convert_rows(fields, [{"new": 1}]) == [{"a": 1, "b": True}]
    (problem,) = workspace.collect_problems(fields, [{}])
    assert (problem.code, problem.path) == (Code.FIELD_ABSENT, ("new",))


def test_not_applies_to_whole_path(workspace):
    fields = 'a: "!row.x.y"\nb: "!row.list[?@ > `1`]"'
    assert workspace.convert_rows(fields, [{"x": {"y": False}, "list": [2]}]) == [{"a": True, "b": False}]


def test_filter_reads_enclosing_variables(workspace):
    row = {"id": 2, "runs": [{"owner": 1, "n": "a"}, {"owner": 2, "n": "b"}]}
    assert workspace.convert_rows("a: row.runs[?owner == row.id].n", [row]) == [{"a": ["b"]}]


def test_true_false_and_null_are_constants_in_filter(workspace):
    row = {"l": [{"ok": True, "n": 1, "true": 5}, {"ok": False, "n": 2}, {"n": 3}]}
    fields = "a: row.l[?ok == true].n\nb: row.l[?ok == null].n\nc: row.l[0].true\nd: row.l[?@.true].n"
    assert workspace.convert_rows(fields, [row]) == [{"a": [1], "b": [3], "c": 5, "d": [1]}]


@pytest.mark.parametrize(
    ("base", "expected"),
    [
        ("row.missing || row.list", [2]),
        ("row.zero && row.list", [2]),
        ("not_null(row.missing, row.list)", [2]),
        ("row.list[?@ > `0`] || row.zero", [2]),
    ],
)
def test_projection_base_can_short_circuit(workspace, base, expected):
    """Python forbids assignment expressions in this position, so these operators compile to helper calls."""
    assert workspace.convert_rows(f'a: "({base})[?@ > `1`]"', [{"zero": 0, "list": [1, 2]}]) == [{"a": expected}]


@pytest.mark.parametrize(
    "comparison", ["row.n == 1", "row.n != 1.0", "row.n == length('a')", "contains([1, 2], row.n)", "row.ok == true"]
)
def test_comparing_csv_cell_with_value_it_spells_fails(workspace, comparison):
    mapping = workspace.load_rows_mapping(f'a: "{comparison}"')
    (problem,) = collect_problems(lambda: mapping.apply(workspace.write_file("rows.csv", "n,ok\n1,True\n")))
    assert (problem.code, problem.location) == (Code.VALUE_COMPARISON, "rows.csv:2")


def test_repeated_comparison_allows_mixed_types(workspace):
    items = workspace.convert_rows("a: row.n == 1 || row.n == '1'", [{"n": 1}, {"n": "1"}, {"n": "x"}])
    assert items == [{"a": True}, {"a": True}, {"a": False}]


def test_slice_applies_to_strings_and_arrays(workspace):
    fields = "a: row.t[:2]\nb: {maybe: 'row.t[-1:]'}\nc: row.l[1:]"
    assert workspace.convert_rows(fields, [{"t": "abc", "l": [1, 2]}]) == [{"a": "ab", "b": "c", "c": [2]}]
    (problem,) = workspace.collect_problems("a: row.t[:2]", [{"t": 5}])
    assert (problem.code, problem.value) == (Code.VALUE_TYPE, "5")


def test_get_accepts_integral_float_index(workspace):
    rows = [{"names": ["a", "b"], "index": index} for index in (1.0, 0.5)]
    assert workspace.convert_rows("name: {maybe: 'get(row.names, row.index)'}", rows) == [{"name": "b"}, {}]


def test_contains_agrees_for_short_and_long_arrays(workspace):
    rows = [{"ids": list(map(str, range(length))), "queries": ["3", "30", "x"]} for length in (5, 50, 20)]
    items = workspace.convert_rows('a: {for: {id: row.queries}, from: "contains(row.ids, id)"}', rows)
    assert [item["a"] for item in items] == [[True, False, False], [True, True, False], [True, False, False]]


def test_tested_object_stays_true_without_projected_key(workspace):
    mapping = workspace.load_rows_mapping("a: {test: row.box}\nb: {maybe: row.box.size}", files="rows.yaml")
    rows = workspace.write_file("rows.yaml", [{"box": {"other": 1}}, {"box": {}}, {"box": {"size": 2}}])
    assert mapping.apply(rows).documents["out.json"]["items"] == [{"a": True}, {"a": False}, {"a": True, "b": 2}]
