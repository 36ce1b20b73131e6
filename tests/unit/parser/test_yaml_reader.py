import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import collect_problems, get_error_codes


@pytest.mark.parametrize(
    ("scalar", "expected"),
    [
        ("1e-100", 1e-100),
        ("-1.5E+300", -1.5e300),
        (".5e001", 5.0),
        ("1" + "0" * 305 + ".", 1e305),
        ("010", 10),
        ("0o17", 15),
        ("0xFF", 255),
        ("1_000", "1_000"),
        ("'1e-100'", "1e-100"),
        ("inf", "inf"),
    ],
)
def test_core_schema_scalar_has_its_type(workspace, scalar, expected):
    (item,) = workspace.convert_rows(f"a: {{value: {scalar}}}", [{}])
    assert (item["a"], type(item["a"])) == (expected, type(expected))


@pytest.mark.parametrize(
    ("scalar", "expected"), [(".inf", "Infinity"), ("-.INF", "-Infinity"), (".NaN", "NaN"), ("1e999", "Infinity")]
)
def test_non_finite_scalar_is_number(workspace, scalar, expected):
    fields = f"kind: {{value: {scalar}, transform: type}}\ntext: {{value: {scalar}, transform: str}}"
    assert workspace.convert_rows(fields, [{}]) == [{"kind": "number", "text": expected}]


@pytest.mark.parametrize("key", ["true", "False", "null", "010", "0xFF", "1e3"])
def test_non_string_key_keeps_its_spelling(workspace, key):
    assert workspace.convert_rows(f"{key}: {{value: {{{key}: 1}}}}", [{}]) == [{key: {key: 1}}]


@pytest.mark.parametrize("table", ["{true: a, True: b}", "{1: a, 1.0: b}", "{.nan: a, .NaN: b}"])
def test_equal_keys_are_duplicates(workspace, table):
    fields = f"a: {{from: row.key, values: {table}}}"
    assert get_error_codes(lambda: workspace.load_rows_mapping(fields)) == [Code.DUPLICATE_KEY]


def test_bom_crlf_and_line_separator(workspace):
    text = workspace.load_rows_mapping('a: {value: x ~ y}\nb: {template: "z\\n"}').text.replace("~", "\u2028")
    path = workspace.write_file("windows.yaml", b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    converted = mapengine.load(path).apply(workspace.write_file("rows.jsonl", [{}]))
    assert converted.documents["out.json"]["items"] == [{"a": "x \u2028 y", "b": "z\n"}]


def test_syntax_error_is_located(workspace):
    (problem,) = collect_problems(lambda: workspace.load_mapping("mapengine: 1\nsources:\n\trows: {}\n"))
    assert (problem.code, problem.place.line) == (Code.YAML_SYNTAX, 3)
