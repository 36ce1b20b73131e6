import pytest

import mapengine
from mapengine.functions.registry import load_built_in_functions
from mapengine.runtime.codes import Code
from support.expressions import assert_same_json
from support.helpers import collect_problems

EXAMPLES = [example for function in load_built_in_functions().values() for example in function.examples.items()]


@pytest.mark.parametrize(("expression", "expected"), EXAMPLES)
def test_documented_example(expression, expected):
    assert_same_json(mapengine.search(expression, {}), expected)


@pytest.mark.parametrize(
    ("expression", "code", "message"),
    [
        ("lower('a', 'b')", Code.ARGUMENT_COUNT, "`lower` takes (string), but is given 2 arguments."),
        ("lowre('a')", Code.UNKNOWN_NAME, "Unknown function `lowre`."),
        ("str(`[]`)", Code.ARGUMENT_TYPE, "`str` expects a string or a number or a boolean, but got an array."),
        ("avg(['a'])", Code.ARGUMENT_TYPE, "`avg` expects numbers, but got a string."),
        ("sort(['a', `1`])", Code.ARGUMENT_TYPE, "`sort` expects strings, but got a number."),
        ("from_entries([`1`])", Code.ARGUMENT_TYPE, "`from_entries` expects pairs, or objects with `key` and `value`, whose keys are strings."),
        ("file(@)", Code.ARGUMENT_TYPE, "The object is not a record of a source."),
        ("from_entries([['a', `1`], ['a', `2`]])", Code.ARGUMENT_VALUE, "`from_entries` got a duplicate key."),
        ("zip(`[1]`, `[]`)", Code.ARGUMENT_VALUE, "`zip` expects arrays of the same length."),
        ("split('a', '')", Code.ARGUMENT_VALUE, "The separator of `split` is empty."),
        ("clamp(number('NaN'))", Code.ARGUMENT_VALUE, "Cannot clamp NaN."),
        ("round(number('inf'))", Code.ARGUMENT_VALUE, "Cannot round Infinity."),
        ("divide(`1`, `0`)", Code.ARGUMENT_VALUE, "Cannot divide by 0."),
        ("floor_divide(`1`, `0`)", Code.ARGUMENT_VALUE, "Cannot divide by 0."),
        ("modulo(`1`, number('NaN'))", Code.ARGUMENT_VALUE, "Cannot divide by NaN."),
        ("pass_hat_k(`2`, `3`, `1`)", Code.ARGUMENT_VALUE, "The arguments must satisfy 0 <= passes <= trials <= 100,000 and k >= 1."),
        ("int(`1.5`)", Code.UNPARSABLE_VALUE, "The value is not an integer."),
        ("number('one')", Code.UNPARSABLE_VALUE, "The string is not a number."),
        ("number('1,500')", Code.UNPARSABLE_VALUE, "The comma in this number can be a thousands separator or a decimal separator."),
        ("boolean('maybe')", Code.UNPARSABLE_VALUE, "The value is not a boolean: expected true, yes, on, 1, false, no, off or 0."),
        ("timestamp('01/02/2026')", Code.UNPARSABLE_VALUE, "The value is neither an ISO 8601 time nor Unix seconds."),
        ("fromjson('{')", Code.UNPARSABLE_VALUE, "The string is not valid JSON."),
        ("range(`1000001`)", Code.RESULT_TOO_LARGE, "The range would exceed the limit of 1,000,000 elements."),
        ("join(join('', map(&'a', range(`9000`))), map(&'a', range(`9000`)))", Code.RESULT_TOO_LARGE, "The string would exceed the limit of 67,108,864 characters."),
    ],
)  # fmt: skip
def test_invalid_call_message(expression, code, message):
    (problem,) = collect_problems(lambda: mapengine.search(expression, {}))
    assert (problem.code, problem.message) == (code, message)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" True ", True),
        ("{'a': (1, -2.5), 3: None}", {"a": [1, -2.5], "3": None}),
        ("['a' 'b']", ["a", "b"]),
        ("[array([1, 2]), np.float64(0.5), np.True_]", [[1, 2], 0.5, True]),
        ("[print('a')]", "[print('a')]"),
        ("[-'a']", "[-'a']"),
        ("1,500", "1,500"),
    ],
)
def test_parsed_evaluates_only_literals(text, expected):
    assert_same_json(mapengine.search("parsed(@)", text), expected)


def test_substitute_inserts_replacement_literally():
    assert mapengine.search("substitute('ab', '(a)', @)", r"\1") == r"\1b"
