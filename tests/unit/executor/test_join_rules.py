"""Which candidate a join selects, and how it fails."""

import pytest

from mapengine.runtime.codes import Code
from support.helpers import collect_problems

JOIN_MAPPING = """
    mapengine: 1
    sources:
      orders: {files: orders.jsonl}
      people: {files: people.jsonl}
    outputs:
      out:
        fields:
          items:
            for: {order: orders}
            let:
              person: {join: people, key: {person.id: order.by}, OPTIONS}
            from: VALUE
"""
PEOPLE = [{"id": 1, "name": "a", "rank": 2}, {"id": 1, "name": "b", "rank": 1}, {"id": 2, "name": "c"}]
TIED_TABLE_MAPPING = """
    mapengine: 1
    sources:
      runs: {files: run.json}
      goals: {files: goal.json}
    tables:
      plain: {for: {run: runs}, let: {path: file(run).path, time: modified(run)}, number: {copy: run.steps}}
      named: {for: plain, let: {name: {template: '{{ length(run.steps) }}-{{ copy }}'}}}
      tied: TABLE
    outputs:
      out:
        fields:
          one: {let: {row: {join: tied}}, from: row.value}
"""


def convert_order(workspace, options="", value="person.name", people=PEOPLE, person_id=1):
    workspace.write_file("orders.jsonl", [{"by": person_id}])
    workspace.write_file("people.jsonl", people)
    mapping = workspace.load_mapping(JOIN_MAPPING.replace("OPTIONS", options).replace("VALUE", value))
    return mapping.apply(workspace.path)


@pytest.mark.parametrize(
    ("options", "value", "expected", "skipped_count"),
    [
        ("several: last", "person.name", "b", 2),
        ("several: first", "person.name", "a", 2),
        ("prefer: person.rank", "person.name", "a", 2),
        ('where: "person.rank == `1`"', "person.name", "b", 2),
        ("several: all", "person[].name", ["a", "b"], 1),
    ],
)
def test_join_selects_match_and_counts_unused_records(workspace, options, value, expected, skipped_count):
    converted = convert_order(workspace, options, value)
    assert converted.documents["out.json"]["items"] == [expected]
    assert [(skipped.subject, skipped.count) for skipped in converted.report.skipped] == [("people", skipped_count)]


def test_tie_between_different_records_fails(workspace):
    (problem,) = collect_problems(lambda: convert_order(workspace))
    assert (problem.rule, problem.location) == ("person", "orders.jsonl:1")
    assert "people.jsonl:1, people.jsonl:2" in problem.message


def test_tie_between_identical_records_is_allowed(workspace):
    assert convert_order(workspace, people=[PEOPLE[0]] * 2).documents["out.json"]["items"] == ["a"]


@pytest.mark.parametrize(
    "table",
    [
        "{for: [{run: runs}, {value: run.steps}]}",
        "{for: [named, {value: run.steps}]}",
        "{for: [{inner: plain}, {value: inner.run.steps}]}",
        "{for: plain, let: {value: {let: {goal: {join: goals, beside: run}}, from: goal.text}}}",
        "{for: plain, let: {all: {join: goals, beside: run, several: all}, value: 'all[0].text'}}",
    ],
)
def test_rows_that_differ_only_in_file_location_are_identical(workspace, table):
    mapping = workspace.load_mapping(TIED_TABLE_MAPPING.replace("TABLE", table))

    def convert_steps(*steps):
        for directory, goal in [("a", steps[0]), ("b", steps[-1])]:
            workspace.write_file(f"in/{directory}/run.json", {"steps": steps})
            workspace.write_file(f"in/{directory}/goal.json", {"text": goal})
        return mapping.apply("in").documents["out.json"]

    assert convert_steps("open") == {"one": "open"}
    (problem,) = collect_problems(lambda: convert_steps("open", "close"))
    assert problem.rule == "row"
    assert "`tied`" in problem.message


@pytest.mark.parametrize(("prefer", "expected"), [("other.n", [3, 3, 3]), ("other.n == row.n", [1, 2, 3])])
def test_match_is_reused_only_if_preference_ignores_row(workspace, prefer, expected):
    fields = f"n: {{let: {{other: {{join: rows, key: {{other.id: row.id}}, prefer: {prefer}}}}}, from: other.n}}"
    items = workspace.convert_rows(fields, [{"id": 7, "n": n} for n in (1, 2, 3)])
    assert [item["n"] for item in items] == expected


def test_join_does_not_coerce_key(workspace):
    (problem,) = collect_problems(lambda: convert_order(workspace, person_id="1"))
    assert (problem.location, problem.value) == ("orders.jsonl:1", '"1"')
    assert "`str(" in problem.hint


def test_candidate_error_names_candidate_record(workspace):
    problems = collect_problems(lambda: convert_order(workspace, people=[PEOPLE[0], {}]))
    assert [(problem.code, problem.path, problem.location) for problem in problems] == [
        (Code.FIELD_ABSENT, ("id",), "people.jsonl:2")
    ]


def test_join_inside_nested_loop(workspace):
    fields = """
        names:
          for: {friend: row.friends}
          let: {other: {join: rows, key: {other.id: friend}}}
          from: other.name
    """
    rows = [{"id": 1, "friends": [2]}, {"id": 2, "friends": [], "name": "b"}]
    assert workspace.convert_rows(fields, rows) == [{"names": ["b"]}, {"names": []}]
