import pytest


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ('{split: ", "}', ["a", "b-0"]),
        ("{split: row.dash}", ["a, b", "0"]),
        ("{replace: [a, _]}", "_, b-0"),
        ('{trim: "0"}', "a, b-"),
        ("{extract: '[a-b]-\\d'}", "b-0"),
        ("{replace: [{value: a}, \"'row'\"]}", "row, b-0"),
    ],
)
def test_string_argument_is_constant_or_expression(workspace, step, expected):
    items = workspace.convert_rows(f"x: {{from: row.t, transform: {step}}}", [{"t": "a, b-0", "dash": "-"}])
    assert items == [{"x": expected}]
