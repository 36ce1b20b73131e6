import pytest

from mapengine.docs.doc_nodes import FALSE, NULL, Conjunction, Disjunction, NotedValue, RecordRef
from mapengine.docs.simplifier import Branch, assume_condition, list_branches, simplify_condition, simplify_value
from mapengine.ir.nodes import TRUE, Call, Comparison, Conditional, Field, Literal, Not

A, B, C = (Field(RecordRef("rows"), key) for key in "abc")


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (Conjunction((A, Conjunction((B, A)))), Conjunction((A, B))),
        (Conjunction((A, Not(A))), FALSE),
        (Disjunction((A, Not(A))), TRUE),
        (Conjunction((A, Disjunction((B, Not(A))))), Conjunction((A, B))),
        (Not(Conjunction((A, B))), Disjunction((Not(A), Not(B)))),
        (Conditional(A, B, FALSE), Conjunction((A, B))),
        (Comparison(Conditional(A, B, NULL), NULL, "!="), Conjunction((A, Comparison(B, NULL, "!=")))),
    ],
)
def test_simplify_condition(condition, expected):
    assert simplify_condition(condition) == expected


def test_true_and_one_are_different_constants():
    is_true = Comparison(A, TRUE, "==")
    is_one = Comparison(A, Literal(1), "==")
    assert simplify_condition(Disjunction((is_true, is_one))) == Disjunction((is_true, is_one))
    assert simplify_condition(is_one, assume_condition(is_true)) != TRUE


@pytest.mark.parametrize(("assumption", "expected"), [(A, B), (Not(A), C), (Conjunction((C, A)), B)])
def test_assumption_selects_branch(assumption, expected):
    assert simplify_value(Conditional(A, B, C), assume_condition(assumption)) == expected


def test_fallback_of_non_null_value_is_removed():
    assert simplify_value(Call((Literal(0), A), "not_null")) == Literal(0)


def test_nested_conditionals_flatten_to_branches():
    value = Conditional(A, NotedValue(Conditional(B, TRUE, FALSE), "Note."), NULL)
    assert list_branches(value) == [Branch(Conjunction((A, B)), TRUE, "Note."), Branch(A, FALSE), Branch(TRUE, NULL)]
