import pytest
from hypothesis import assume, given, seed, settings
from hypothesis import strategies as st

import mapengine
from mapengine.analysis.required_paths import find_migration_paths, find_required_paths, find_used_fields
from mapengine.ir.symbols import Symbol
from mapengine.parser.jmespath_lowering import lower_query
from mapengine.runtime.paths import ANY_KEY, EACH_ELEMENT, WHOLE_VALUE, project_paths
from support.analysis import analyze_fields, get_field_rule
from support.expressions import JSON_VALUES, KEYS, assert_same_json, build_expression_strategy

TEMPLATES = [
    *("{}.a", "{}.b", "{}[0]", "{}[*].a", "({} | {})", "({} || {})", "({} && {})", "{}.{{a: {}, b: {}}}"),
    *("merge({}, {})", "values({})", "entries({})", "map(&{}, {})", "type({})"),
]


def find_data_paths(expression, result_paths=WHOLE_VALUE):
    data = Symbol("data")
    required_paths = find_required_paths(lower_query(expression, data), result_paths)
    assert required_paths.keys() <= {data}
    return required_paths.get(data, {})


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("'constant'", {}),
        ("a.b", {"a": {"b": WHOLE_VALUE}}),
        ("(a || b).x", {"a": {"x": WHOLE_VALUE}, "b": {"x": WHOLE_VALUE}}),
        ("merge(a, b).x", {"a": {"x": WHOLE_VALUE}, "b": {"x": WHOLE_VALUE}}),
        ("a.{x: b, y: c}.x", {"a": {"b": WHOLE_VALUE, "c": {}}}),
        ("a[?b].c", {"a": WHOLE_VALUE}),
        ("sort_by(a, &b)", {"a": WHOLE_VALUE}),
        ("file(a).name", {"a": {}}),
        ("length(@)", WHOLE_VALUE),
    ],
)
def test_required_paths(expression, expected):
    assert find_data_paths(expression) == expected


@pytest.mark.parametrize(
    ("expression", "element_paths"), [("values(a)", {"x": WHOLE_VALUE}), ("entries(a)", {"value": {"x": WHOLE_VALUE}})]
)
def test_result_paths_pass_through_restructuring(expression, element_paths):
    assert find_data_paths(expression, {EACH_ELEMENT: element_paths}) == {"a": {ANY_KEY: {"x": WHOLE_VALUE}}}


@seed(7)
@settings(max_examples=500, deadline=None, database=None)
@given(build_expression_strategy(TEMPLATES, max_leaves=6), st.dictionaries(KEYS, JSON_VALUES, min_size=2))
def test_projection_preserves_result(expression, data):
    try:
        expected = mapengine.search(expression, data)
    except mapengine.MapengineError:
        assume(False)
    assert_same_json(mapengine.search(expression, project_paths(data, find_data_paths(expression))), expected)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [("[row.a.b, row.c]", {"a", "c"}), ("file(row).name", set()), ("values(row)", None), ("[row.a, row]", None)],
)
def test_used_fields(expression, expected):
    rule = get_field_rule(analyze_fields(f'x: "{expression}"'), "x")
    assert list(find_used_fields([rule.body]).values()) == [expected]


@pytest.mark.parametrize(
    ("legacy_rule", "expected"),
    [
        ("{from: old}", [("new",), ("old",)]),
        ("{from: lower(a.b), when: c}", [("new",), ("a",), ("c",)]),
        ("{from: keys(@)}", [("new",), ()]),
    ],
)
def test_migration_paths(legacy_rule, expected):
    dataflow = analyze_fields("x: row.new", source_keys=f"formerly: {{new: {legacy_rule}}}")
    (migration,) = dataflow.spec.sources["rows"].migration_rules
    assert find_migration_paths(migration) == expected
