"""Standard JMESPath, checked against the compliance suite and the `jmespath` package."""

import json

import jmespath
import pytest
from hypothesis import assume, given, seed, settings

import mapengine
from support.expressions import JSON_VALUES, assert_same_json, build_expression_strategy
from support.helpers import SHARED, needs_shared

OPERATOR_TEMPLATES = [
    *("{}.a", "{}.b", "{}[0]", "{}[-1]", "{}[1:]", "{}[::-1].a", "{}[]", "{}[*].a", "{}.*", "{}[].b[]", "{}[?{}]"),
    *("{}[?{} == {}].a", "({} | {})", "({} || {})", "({} && {})", "!{}", "({} < {})", "({} != {})", "[{}, {}]"),
    "{}.{{x: {}, y: {}}}",
]
FUNCTION_TEMPLATES = [
    *("length({})", "type({})", "not_null({}, {})", "map(&{}, {})", "sort_by({}, &{})", "max({})", "keys({})"),
    *("to_array({})", "to_string({})", "to_number({})", "sum({})", "join('-', {})", "reverse({})"),
    *("values({})", "sort({})", "avg({})", "abs({})"),
]


@needs_shared
def test_compliance_suite():
    case_count = 0
    for path in (SHARED / "jmespath").glob("*.json"):
        for group in json.loads(path.read_bytes()):
            for case in group["cases"]:
                if "error" in case:
                    with pytest.raises(mapengine.MapengineError):
                        mapengine.search(case["expression"], group["given"])
                    case_count += 1
                elif "result" in case:
                    assert mapengine.search(case["expression"], group["given"]) == case["result"], case
                    case_count += 1
    assert case_count == 892


@seed(7)
@settings(max_examples=2000, deadline=None, database=None)
@given(build_expression_strategy(OPERATOR_TEMPLATES + FUNCTION_TEMPLATES, max_leaves=9), JSON_VALUES)
def test_search_matches_jmespath_package(expression, data):
    try:
        expected = jmespath.search(expression, data)
    except TypeError:  # the package orders a string and a number, for which the specification gives null
        assume(False)
    except jmespath.exceptions.JMESPathError:
        with pytest.raises(mapengine.MapengineError):
            mapengine.search(expression, data)
    else:
        assert_same_json(mapengine.search(expression, data), expected)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("`0` || 'x'", 0),
        ("!`0`", False),
        ("`1` == `true`", False),
        ("`[0]` == `[false]`", False),
        ("'a' < `1`", None),
        ("contains(`[1]`, `true`)", False),
        ("`1` == `1.0`", True),
    ],
)
def test_truth_and_equality_differ_from_python(expression, expected):
    assert_same_json(mapengine.search(expression, {}), expected)


@pytest.mark.parametrize(("function_name", "expected"), [("min_by", "a"), ("max_by", "b")])
def test_extreme_by_key_returns_first_tied_element(function_name, expected):
    elements = [{"id": "a", "n": 1}, {"id": "b", "n": 2}, {"id": "c", "n": 1}, {"id": "d", "n": 2}]
    assert mapengine.search(f"{function_name}(@, &n).id", elements) == expected
