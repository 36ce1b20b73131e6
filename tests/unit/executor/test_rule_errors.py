"""How the failure of a rule is located."""

from mapengine.runtime.codes import Code


def test_bad_record_reports_every_failing_rule(workspace):
    fields = "n: {from: row.n, transform: clamp}\nkind: {from: row.kind, values: {pass: true, fail: false}}"
    problems = workspace.collect_problems(fields, [{"n": 1, "kind": "pass"}, {"n": "high", "kind": "passed"}])
    assert [
        (problem.code, problem.location, problem.value, problem.rule, str(problem.place)) for problem in problems
    ] == [
        (Code.ARGUMENT_TYPE, "rows.jsonl:2", '"high"', "items[].n", "m.yaml:10:39"),
        (Code.LOOKUP_MISS, "rows.jsonl:2", '"passed"', "items[].kind", "m.yaml:11:11"),
    ]
    assert "     10 |           n: {from: row.n, transform: clamp}\n        |" + " " * 39 + "^^^^^" in str(problems[0])
    assert problems[1].hint == "Did you mean `pass`?"


def test_null_value_error_names_expression(workspace):
    (problem,) = workspace.collect_problems("b: row.a.b", [{"a": {"b": None}}])
    assert problem.code == Code.VALUE_NULL
    assert "`row.a.b`" in problem.message


def test_absent_sort_key_hint_suggests_fallback(workspace):
    (problem,) = workspace.collect_problems("a: {for: {x: row.list}, sort: x.rank, from: x}", [{"list": [{"b": 1}]}])
    assert problem.code == Code.FIELD_ABSENT
    assert "`||`" in problem.hint
    assert "maybe" not in problem.hint
