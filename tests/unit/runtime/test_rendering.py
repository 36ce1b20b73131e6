"""The template helpers that generated code calls."""

import pytest

from mapengine.runtime import limits
from mapengine.runtime.codes import Code
from mapengine.runtime.errors import BadValue
from mapengine.runtime.rendering import escape_placeholders, render_loop, render_rows, render_value


@pytest.mark.parametrize(("value", "expected"), [("a", "a"), (7, "7"), (7.0, "7"), (0.5, "0.5"), (False, "false")])
def test_scalar_renders_as_in_json(value, expected):
    assert render_value(value) == expected


@pytest.mark.parametrize(("value", "type_description"), [(None, "null"), ([], "an array"), ({}, "an object")])
def test_null_and_containers_are_unprintable(value, type_description):
    with pytest.raises(BadValue) as caught:
        render_value(value, "row.a")
    assert caught.value.code == Code.VALUE_UNPRINTABLE
    assert caught.value.message == f"The template prints `row.a`, which is {type_description}."


@pytest.mark.parametrize("row_count", [0, 2, 100])
@pytest.mark.parametrize(("value", "expected"), [(1, "1"), (1.0, "1"), (True, "true"), ("%s", "%s")])
def test_rows_render_alike_at_any_count(row_count, value, expected):
    assert render_rows("%s%%;", [(value,)] * row_count) == f"{expected}%;" * row_count


def test_nested_loops_stop_at_iteration_limit():
    with pytest.raises(BadValue) as caught:
        render_loop([1, 2], limits.TEMPLATE_ITERATIONS, lambda *_: "", uses_loop_variable=False)
    assert caught.value.code == Code.TEMPLATE_ITERATION_LIMIT


def test_only_listed_placeholders_are_escaped():
    assert escape_placeholders("{input} {other} {input", "input|output") == "{\u2060input} {other} {input"
