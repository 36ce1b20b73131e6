import textwrap

from mapengine import Code, Problem
from mapengine.diagnostics import SourceSpan, deduplicate_problems

SPAN = SourceSpan("m.yaml", "fields:\n  id: row.id\n", 14, 20)
PROBLEM = Problem(
    "`row.id` is absent.",
    SPAN,
    rule="items[].id",
    location="rows.jsonl:1",
    value="{}",
    hint="Use `maybe`.",
    count=5,
    other_locations=["rows.jsonl:2"],
    code=Code.FIELD_ABSENT,
    impact="5 values",
)


def test_problem_text_has_aligned_details():
    expected_text = """\
        `row.id` is absent.
          input: rows.jsonl:1, rows.jsonl:2 and 3 more
          value: {}
           rule: items[].id at m.yaml:2:7
              2 |   id: row.id
                |       ^^^^^^
         impact: 5 values
           hint: Use `maybe`."""
    assert str(PROBLEM) == textwrap.dedent(expected_text)


def test_problem_json_has_documented_keys():
    assert PROBLEM.as_json() == {
        "code": "field-absent",
        "message": "`row.id` is absent.",
        "mapping": {"file": "m.yaml", "line": 2, "column": 7, "excerpt": "  id: row.id"},
        "rule": "items[].id",
        "input": "rows.jsonl:1",
        "value": "{}",
        "impact": "5 values",
        "hint": "Use `maybe`.",
        "count": 5,
        "other_locations": ["rows.jsonl:2"],
    }


def test_carets_underline_span_in_shortened_line():
    span = SourceSpan("m.yaml", "x" * 200 + "target" + "y" * 200, 200, 206)
    *_, excerpt, carets = str(Problem("Invalid.", span, code=Code.UNKNOWN_NAME)).splitlines()
    assert excerpt[carets.index("^") : len(carets)] == "target"
    assert len(excerpt) < 120


def test_deduplication_counts_each_location_of_same_problem():
    problems = [Problem("Absent.", SPAN, location=location, code=Code.FIELD_ABSENT) for location in "aabcd"]
    (problem,) = deduplicate_problems(problems)
    assert (problem.location, problem.other_locations, problem.count) == ("a", ["b", "c"], 4)
