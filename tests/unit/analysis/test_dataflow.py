import dataclasses
import pickle
from collections.abc import MutableMapping, MutableSequence, MutableSet

import pytest

from mapengine.analysis.abstract_values import FILE_PREFIX, Origin, PathValue
from mapengine.analysis.dataflow import ReadUse
from mapengine.runtime.codes import Code
from mapengine.runtime.paths import ANY_KEY, EACH_ELEMENT, WHOLE_VALUE, format_path
from support.analysis import analyze_fields, format_origins, get_field_rule


def analyze_expression(expression, **options):
    return analyze_fields(f'x: "{expression}"', **options)


def get_value_uses(dataflow):
    reads = dataflow.get_source_reads("rows")
    return {(format_path(read.path), read.use) for read in reads if read.use is not ReadUse.TRAVERSED}


def test_result_is_immutable():
    dataflow = analyze_expression("row.a == 'x' || row.b || 'y'")
    with pytest.raises(dataclasses.FrozenInstanceError):
        dataflow.reads = ()
    containers = [*vars(dataflow).values(), dataflow.fallbacks["rows"], dataflow.enum_values["rows"]["a",]]
    assert not any(isinstance(value, MutableMapping | MutableSequence | MutableSet) for value in containers)


def test_result_survives_pickling():
    dataflow = pickle.loads(pickle.dumps(analyze_expression("row.a || 'y'")))
    rule = next(rule for rule in dataflow.spec.rules if rule.label == "items[].x")
    assert dataflow.value_origins[rule] == {Origin("rows", ("a",))}
    assert dataflow.fallbacks["rows"] == {("a",): ("y",)}


def test_every_source_and_rule_has_entry():
    dataflow = analyze_expression("row.a")
    assert dataflow.enum_values == dataflow.fallbacks == {"rows": {}}
    assert dataflow.lookup_subjects == dataflow.condition_origins == dict.fromkeys(dataflow.spec.rules, frozenset())


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("row.a", {("a", ReadUse.WHOLE)}),
        ("number(row.a)", {("a", ReadUse.CONVERTED)}),
        ("type(row.a)", {("a", ReadUse.TYPE_TESTED)}),
        ("length(row.a)", {("a[]", ReadUse.COUNTED)}),
        ("row.a != `null`", set()),
        ("row.a[?b].c", {("a[].b", ReadUse.WHOLE), ("a[].c", ReadUse.WHOLE)}),
        ("max_by(row.a, &b).c", {("a[].b", ReadUse.WHOLE), ("a[].c", ReadUse.WHOLE)}),
        ("group_by(row.a, &b)[0][0].c", {("a[].b", ReadUse.WHOLE), ("a[].c", ReadUse.WHOLE)}),
        ("map(&b, row.a)", {("a[].b", ReadUse.WHOLE)}),
        ("values(row.a)[0].b", {("a.*.b", ReadUse.WHOLE)}),
        ("entries(row.a)[0].value.b", {("a.*.b", ReadUse.WHOLE)}),
        ("entries(row.a)[0].key", set()),
        ("enumerate(row.a)[0].value.b", {("a[].b", ReadUse.WHOLE)}),
        ("non_empty(row.a).b", {("a", ReadUse.COUNTED), ("a.b", ReadUse.WHOLE)}),
        ("get(row.a, 'b')", {("a.b", ReadUse.WHOLE)}),
        ("get(row.a, row.k).b", {("k", ReadUse.WHOLE), ("a.*", ReadUse.COUNTED), ("a.*.b", ReadUse.WHOLE)}),
        ("{k: row.a, unused: row.b}.k", {("a", ReadUse.WHOLE)}),
    ],
)
def test_read_uses(expression, expected):
    assert get_value_uses(analyze_expression(expression)) == expected


@pytest.mark.parametrize(
    ("expression", "required", "required_somewhere"),
    [
        ("row.a.b", {"a", "a.b"}, set()),
        ("row.a || row.b", {"b"}, set()),
        ("not_null(row.a, row.b)", {"b"}, set()),
        ("row.a[*].b", {"a", "a[]"}, {"a[].b"}),
        ("row.a[?b == c]", {"a", "a[]"}, {"a[].c"}),
    ],
)
def test_required_paths(expression, required, required_somewhere):
    reads = analyze_expression(expression).get_source_reads("rows")
    accesses = [read for read in reads if read.use is ReadUse.TRAVERSED]
    assert format_origins(read for read in accesses if read.required) == required
    assert format_origins(read for read in accesses if read.required_somewhere) == required_somewhere


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("row.a == 'x'", {("a",): {"x"}}),
        ("lower(trim(row.a)) == 'x'", {("a",): {"x"}}),
        ("contains(['x', 'y'], row.a)", {("a",): {"x", "y"}}),
        ("digest(row.a) == 'x'", {}),
    ],
)
def test_enum_values(expression, expected):
    assert analyze_expression(expression).enum_values["rows"] == expected


def test_fallbacks_include_parameter_defaults():
    dataflow = analyze_expression(
        "[row.a || 'x', not_null(row.b, params.limit), row.c || row.d]", sections="params: {limit: {default: 5}}"
    )
    assert dataflow.fallbacks["rows"] == {("a",): ("x",), ("b",): (5,)}


def test_value_and_condition_origins_are_separate():
    dataflow = analyze_fields("x: {when: row.flag, from: alias.b}", list_keys="let: {alias: row.a}")
    rule = get_field_rule(dataflow, "x")
    assert format_origins(dataflow.value_origins[rule]) == {"a.b"}
    assert format_origins(dataflow.condition_origins[rule]) == {"flag"}


def test_definition_is_evaluated_for_each_call():
    dataflow = analyze_fields(
        "x: name(row.a)\ny: name(row.b)", sections="define: {name: {of: [person], from: person.name}}"
    )
    (definition,) = dataflow.spec.definitions.values()
    assert format_origins(dataflow.value_origins[get_field_rule(dataflow, "y")]) == {"b.name"}
    assert format_origins(dataflow.value_origins[definition]) == {"a.name", "b.name"}


def test_file_attribute_has_file_origin():
    dataflow = analyze_expression("file(row).stem")
    assert dataflow.value_origins[get_field_rule(dataflow, "x")] == {Origin(f"{FILE_PREFIX}rows", ("stem",))}


def test_lookup_and_rest_subjects():
    dataflow = analyze_fields("x: {from: row.a, values: {old: new}}\ny: {rest: row.b}")
    assert dataflow.lookup_subjects[get_field_rule(dataflow, "x")] == {PathValue("rows", ("a",), loaded=True)}
    assert dataflow.rest_values == {get_field_rule(dataflow, "y"): {PathValue("rows", ("b",), loaded=True)}}


def test_presence_guard_is_not_condition_read():
    dataflow = analyze_fields("x: {when: row.note, from: row.note}\ny: {when: row.flag, from: row.a}")
    assert format_origins(dataflow.condition_reads) == {"flag"}


def test_planning_tree_omits_reads_of_loaded_records():
    dataflow = analyze_fields("x: row.a[*].b\ny: values(row.c)", list_keys="where: row.flag")
    assert dataflow.build_read_tree("rows", planning=True) == {"flag": {}}
    assert dataflow.build_read_tree("rows") == {
        "flag": {},
        "a": {EACH_ELEMENT: {"b": WHOLE_VALUE}},
        "c": {ANY_KEY: WHOLE_VALUE},
    }


@pytest.mark.parametrize(
    ("expression", "source_keys", "code", "message"),
    [
        ("params.limit", "", Code.UNKNOWN_NAME, "Unknown parameter `limit`."),
        ("file(row).model", "", Code.UNKNOWN_NAME, "The files of source `rows` have no attribute or capture `model`."),
        ("files(row.a)", "", Code.ARGUMENT_TYPE, "The argument of `files` must be the name of a source."),
        ("row.a", "skip: Unused.", Code.SOURCE_NOT_READABLE, "Source `rows` has `skip`, so it has no records."),
        ("row.a", "ignore: {a.key: Secret.}", Code.IGNORED_FIELD_COPIED, "The rule copies `a.key`, which source `rows` ignores."),
    ],
)  # fmt: skip
def test_error_message(expression, source_keys, code, message):
    problems = []
    analyze_expression(expression, source_keys=source_keys, problems=problems)
    assert [(problem.code, problem.message) for problem in problems] == [(code, message)]
