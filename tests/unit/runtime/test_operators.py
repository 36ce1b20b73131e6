"""The errors of the operators that generated code calls."""

import pytest

from mapengine.runtime import operators
from mapengine.runtime.codes import Code
from mapengine.runtime.errors import BadValue

# The helper, its arguments, and the expected code and message.
GOLDEN_ERRORS = [
    (operators.require_field, [{"a": {}}, ("a", "b"), "row"], Code.FIELD_ABSENT, "`row.a.b` is absent."),
    (operators.require_field, [{"a": None}, ("a", "b"), "row"], Code.VALUE_NULL, "`row.a` is null, so it has no `b`."),
    (operators.require_field, ["x", ("a",), "row"], Code.VALUE_TYPE, "`row` is a string, so it has no `a`."),
    (operators.require_type, [None, list, "row.a"], Code.VALUE_NULL, "`row.a` is null, not an array."),
    (operators.require_optional_array, [{}], Code.VALUE_TYPE, "The value is an object, not an array."),
    (
        operators.slice_sequence_checked,
        [5, 1],
        Code.VALUE_TYPE,
        "Only an array or a string can be sliced, not a number.",
    ),
    (
        operators.compare_order_checked,
        ["1", "<", 2],
        Code.VALUE_COMPARISON,
        "`<` cannot compare a string with a number.",
    ),
    (
        operators.are_equal_checked,
        [True, "true"],
        Code.VALUE_COMPARISON,
        "The expression compares a string with a boolean, and the two are never equal.",
    ),
    (operators.raise_no_matching_case, [], Code.NO_MATCHING_CASE, "No case matches: every `when` is false."),
    (
        operators.insert_field,
        [{"a": 1}, "a", 2],
        Code.COMPUTED_KEY_COLLISION,
        "The computed key is already in the object.",
    ),
]


@pytest.mark.parametrize(("helper", "arguments", "expected_code", "expected_message"), GOLDEN_ERRORS)
def test_error_has_code_and_message(helper, arguments, expected_code, expected_message):
    with pytest.raises(BadValue) as caught:
        helper(*arguments)
    assert (caught.value.code, caught.value.message) == (expected_code, expected_message)


@pytest.mark.parametrize(("value", "expected_function"), [(1, "`number(...)`"), (True, "`boolean(...)`")])
def test_comparison_hint_names_conversion_function(value, expected_function):
    with pytest.raises(BadValue) as caught:
        operators.are_equal_checked(str(value), value)
    assert expected_function in caught.value.hint


def test_join_keys_compare_as_json_values():
    assert operators.make_join_key(1, [2]) == operators.make_join_key(1.0, [2.0])
    assert operators.make_join_key(1) != operators.make_join_key(True)
