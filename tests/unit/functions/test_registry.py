import sys
from typing import Any

import pytest

import mapengine
from mapengine.functions.dataflow import ArgumentRole, Operation
from mapengine.functions.registry import Function, get_function, load_built_in_functions
from mapengine.runtime.paths import iterate_values

BUILT_IN_FUNCTIONS = [function for function in load_built_in_functions().values() if function.is_built_in]
RESTRUCTURING_FUNCTIONS = [
    function for function in BUILT_IN_FUNCTIONS if function.dataflow.operation is Operation.RESTRUCTURE
]


def test_function_works_as_step_call_and_filter(workspace):
    fields = """
        step: {from: row.n, transform: [{divide: 4}, clamp]}
        call: clamp(divide(row.n, `4`))
        filter: {template: "{{ row.n | divide(4) | clamp }}"}
    """
    assert workspace.convert_rows(fields, [{"n": 3}]) == [{"step": 0.75, "call": 0.75, "filter": "0.75"}]


def test_join_step_passes_subject_last(workspace):
    fields = "text: {from: row.parts, transform: {join: '-'}}"
    assert workspace.convert_rows(fields, [{"parts": ["a", "b"]}]) == [{"text": "a-b"}]


def test_entry_point_registers_transform(workspace):
    module_source = 'import mapengine\nmapengine.transform("exclaim", "string")(lambda text: text + "!")'
    workspace.write_file("site/exclaim.py", module_source)
    workspace.write_file("site/exclaim-1.dist-info/METADATA", "Name: exclaim\nVersion: 1\n")
    workspace.write_file("site/exclaim-1.dist-info/entry_points.txt", "[mapengine.transforms]\nexclaim = exclaim\n")
    input_path = workspace.write_file("a.json", {"a": "hi"})
    process = workspace.run_command("query", "exclaim(a)", input_path, env={"PYTHONPATH": "site"})
    assert process.stdout == '"hi!"\n'


@pytest.mark.parametrize("name", ["lower", "two words", "größe"])
def test_transform_rejects_duplicate_or_invalid_name(name):
    with pytest.raises(ValueError, match=name):
        mapengine.transform(name, "string")(str.title)


@pytest.mark.parametrize(
    ("name", "return_type", "never_returns_null"),
    [("lower", str, True), ("extract", str, False), ("split", list, True), ("reverse", Any, True), ("get", Any, False)],
)
def test_return_type_comes_from_annotation(name, return_type, never_returns_null):
    function = get_function(name)
    assert (function.return_type, function.never_returns_null) == (return_type, never_returns_null)


def test_custom_function_annotation_is_not_trusted():
    function = Function("custom", "string", get_function("lower").implementation, is_built_in=False)
    assert (function.return_type, function.never_returns_null) == (Any, False)


@pytest.mark.parametrize("function", BUILT_IN_FUNCTIONS, ids=lambda function: function.name)
def test_implementation_is_importable_by_name(function):
    implementation = function.implementation
    assert getattr(sys.modules[implementation.__module__], implementation.__name__) is implementation


@pytest.mark.parametrize("function", RESTRUCTURING_FUNCTIONS, ids=lambda function: function.name)
def test_restructuring_dataflow_matches_implementation(function):
    dataflow = function.dataflow
    samples = {"array": [{"id": 1}], "object": {"key": {"id": 1}}, "expression": lambda element: element["id"]}
    arguments = [samples[json_type] for json_type in function.signature.split(", ")]
    passed = arguments[dataflow.argument_roles.index(ArgumentRole.PASSED)]
    if callable(passed):
        passed = passed(samples["array"][0])
    result = function.implementation(*arguments)
    (expected,) = (value for _, value in iterate_values(passed, dataflow.argument_path))
    assert [value for _, value in iterate_values(result, dataflow.result_path)] == [expected]
