import pytest

from mapengine.analysis.invertibility import find_invertible_rules
from support.analysis import analyze_fields, get_field_rule


def is_invertible(rule, rest="{rest: row}", source_keys="layout: record", sections=""):
    dataflow = analyze_fields(f"x: {rule}\nothers: {rest}", source_keys=source_keys, sections=sections)
    rules = find_invertible_rules(dataflow.spec, dataflow, dataflow.spec.outputs["out"])
    return get_field_rule(dataflow, "x") in rules


@pytest.mark.parametrize(
    ("rule", "expected"),
    [("row.a", True), ("{from: row.a, transform: str}", True), ("{from: row.a, transform: lower}", False)],
)
def test_copy_invertibility(rule, expected):
    assert is_invertible(rule) is expected


@pytest.mark.parametrize(("step", "expected"), [("redact", True), ("non_empty", False), ("tojson", False)])
def test_rest_step_invertibility(step, expected):
    assert is_invertible("row.a", rest=f"{{rest: row, transform: {step}}}") is expected


def test_source_without_layout_is_not_invertible():
    assert not is_invertible("row.a", source_keys="")


def test_definition_step_is_not_invertible():
    assert not is_invertible(
        "{from: row.a, transform: shorten}", sections="define: {shorten: {of: [text], from: 'text[:3]'}}"
    )
