"""JSON Lines, CSV and YAML outputs."""

import csv
import json

import pytest
import yaml
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import mapengine
from mapengine.runtime.codes import Code
from mapengine.writers.yaml_format import encode_yaml
from support.helpers import collect_problems, get_error_codes, get_error_text, read_documents, read_files

FORMATS = ["jsonl", "csv", "yaml"]


def load_output_mapping(workspace, output_format, rule="from: row", output_keys=""):
    output = f"{{format: {output_format}, {output_keys} fields: {{items: {{for: {{row: rows}}, {rule}}}}}}}"
    return workspace.load_mapping(f"mapengine: 1\nsources: {{rows: {{files: 'rows.*'}}}}\noutputs: {{out: {output}}}")


def convert_to_csv_rows(workspace, rows, rule="from: row"):
    load_output_mapping(workspace, "csv", rule).write(workspace.write_file("rows.jsonl", rows), out="out")
    with open("out/out.csv", newline="", encoding="utf-8") as stream:
        return list(csv.reader(stream))


def convert_to_yaml(workspace, value):
    mapping = load_output_mapping(workspace, "yaml", output_keys="mask: false,")
    mapping.write(workspace.write_file("rows.jsonl", [{"v": value}]), out="out")
    return read_files("out")["out.yaml"]


@pytest.mark.parametrize("output_format", FORMATS)
def test_output_is_redacted_and_independent_of_jobs(workspace, small_jobs, output_format):
    rows = [{"n": str(number), "text": "a,\n\ud800é", "api_key": "planted-9f8e7d"} for number in range(9)]
    path = workspace.write_file("rows.jsonl", rows)
    mapping = load_output_mapping(workspace, output_format)
    mapping.write(path, out="serial")
    mapping.write(path, out="parallel", jobs=2, pretty=True)
    assert read_documents("serial") == read_documents("parallel")
    if output_format == "yaml":
        actual = yaml.safe_load(read_files("serial")["out.yaml"])["items"]
    else:
        actual = mapengine.read(f"serial/out.{output_format}")
    text = "a,\n\\ud800é" if output_format == "csv" else "a,\n\ud800é"
    assert actual == [row | {"text": text, "api_key": "***"} for row in rows]


@pytest.mark.parametrize("output_format", FORMATS)
def test_schema_violation_leaves_output_unchanged(workspace, output_format):
    workspace.write_file("schema.json", {"properties": {"items": {"items": {"required": ["n"]}}}})
    mapping = load_output_mapping(workspace, output_format, output_keys="target: schema.json,")
    mapping.write(workspace.write_file("rows.jsonl", [{"n": 1}]), out="out")
    expected = read_files("out")
    path = workspace.write_file("rows.jsonl", [{"n": 2}, {}])
    assert "rows.jsonl:2" in [problem.location for problem in collect_problems(lambda: mapping.write(path, out="out"))]
    assert read_files("out") == expected


@pytest.mark.parametrize(("output_format", "expected"), [("jsonl", b""), ("csv", b"n\r\n"), ("yaml", b"items: []\n")])
def test_empty_list_gives_file_without_rows(workspace, output_format, expected):
    mapping = load_output_mapping(workspace, output_format, "where: row.n > 1, fields: {n: row.n}")
    mapping.write(workspace.write_file("rows.jsonl", [{"n": 1}]), out="out")
    assert read_documents("out") == {f"out.{output_format}": expected}


@pytest.mark.parametrize("output_format", ["jsonl", "csv"])
def test_second_top_level_field_is_rejected(workspace, output_format):
    codes = get_error_codes(lambda: load_output_mapping(workspace, output_format, "from: row}, title: {value: a"))
    assert codes == [Code.KEY_VALUE_INVALID]


def test_csv_formulas_are_escaped(workspace):
    formulas = ["=1+1", "+A1", "-1+A1", "@SUM(A1)", "\t=1", "\r=1", " \n=1", "\uff1d1", "-1\n"]
    plain_values = ["-1", "+2.5", "a=1", "'", -3, 1e-07, True]
    rows = convert_to_csv_rows(workspace, [{"=key": value} for value in formulas + plain_values])
    assert rows == [[f"'{text}"] for text in ["=key", *formulas]] + [[str(value).lower()] for value in plain_values]


def test_csv_columns_follow_rule_order(workspace):
    rule = """fields: {never: {maybe: row.z}, "s.{{ e.key }}": {for: {e: entries(row.s)}, from: e.value}, a.b: row.b}"""
    records = [{"s": {}, "b": [1, "é"]}, {"s": {"y": 0, "x": False}, "b": {"c": None}}]
    assert convert_to_csv_rows(workspace, records, rule) == [
        ["never", "s.y", "s.x", "a.b"],
        ["", "", "", '[1,"é"]'],
        ["", "0", "false", '{"c":null}'],
    ]


def test_csv_scalar_rows_have_one_column(workspace):
    rows = convert_to_csv_rows(workspace, [{"n": "a"}, {"n": {"b": 1}}], "from: row.n")
    assert rows == [["items", "b"], ["a", ""], ["", "1"]]


def test_csv_column_limit_leaves_no_output(workspace):
    record = dict.fromkeys(map(str, range(16_385)), 1)
    assert "16,385" in get_error_text(lambda: convert_to_csv_rows(workspace, [record]))
    assert not (workspace.path / "out").exists()


STRINGS = (
    st.text() | st.text("\n \t#:-|a1e.\\\"'\x85") | st.sampled_from(["No", "null", "~", "<<", "12:30", "k" * 1100])
)
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | STRINGS,
    lambda children: st.lists(children, max_size=3) | st.dictionaries(STRINGS, children, max_size=3),
)


@settings(deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(value=st.dictionaries(STRINGS, JSON_VALUES, max_size=3))
@example(value={"a": [[1e-07, 1e22], {"k" * 1100: {"b": "x\n  y\n\n#z\n"}}]})
def test_yaml_round_trips(workspace, value):
    assert json.dumps(yaml.safe_load(convert_to_yaml(workspace, value))) == json.dumps({"items": [{"v": value}]})


@pytest.mark.parametrize("text", ["1e3", "0o7", ".inf"])
def test_yaml_quotes_strings_that_are_numbers_in_yaml_1_2(workspace, text):
    scalars = [token for token in yaml.scan(convert_to_yaml(workspace, text)) if isinstance(token, yaml.ScalarToken)]
    assert (scalars[-1].value, scalars[-1].plain) == (text, False)


def test_yaml_nesting_is_not_limited_by_recursion():
    value = "a"
    for _ in range(5000):
        value = [value]
    assert encode_yaml(value) == b"- " * 5000 + b"a\n"
