import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import get_error_codes


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("row.a + row.b * 2", 11),
        ("(row.a + row.b) * 2", 18),
        ("row.a-1-row.b", 4),
        ("row.a / row.b", 3.5),
        ("[row.a // row.b, row.a % row.b]", [3, 1]),
        ("-row.a + -1.5e1", -22),
        ("row.l[-1] * row.l[0]", 3),
        ("row.l[?@ * 2 > 3 && @ != 2.5]", [2, 3]),
        ("sum(row.o.*) * length(row.l[*])", 12),
        ("row.l[1:] | [0]", 2),
        ("{x: 1, y: [2, 3]}", {"x": 1, "y": [2, 3]}),
        ("[row.absent || [], row.absent || {}, [7], '1 - 1', `2`]", [[], {}, [7], "1 - 1", 2]),
        ('row."k-1" - 1', 0),
    ],
)
def test_arithmetic_and_bare_constants(workspace, expression, expected):
    row = {"a": 7, "b": 2, "l": [1, 2, 3], "o": {"p": 4}, "k-1": 1}
    assert workspace.convert_rows(f"x: >-\n  {expression}", [row]) == [{"x": expected}]


def test_search_reads_true_as_field():
    assert mapengine.search("[?a == true]", [{"a": 1, "true": 1}]) == [{"a": 1, "true": 1}]


def test_search_rejects_arithmetic():
    assert get_error_codes(lambda: mapengine.search("a / b", {})) == [Code.EXPRESSION_SYNTAX]
