"""The errors of a standalone adapter, which has no traced code."""

import json
import re

import pytest

from mapengine import Code
from mapengine.targets.evalport import schemas
from support.adapters import collect_adapter_problems, load_quiz_mapping


@pytest.mark.parametrize(
    ("row", "expected_code", "expected_fragment"),
    [
        ({"id": "b", "text": None}, Code.VALUE_NULL, '["text"]`'),
        ({"id": "b"}, Code.FIELD_ABSENT, '["text"]`'),
        ({"id": "b", "text": 5}, Code.SCHEMA_VIOLATION, "test_cases[].input"),
    ],
)
def test_error_names_failing_code_and_record(workspace, row, expected_code, expected_fragment):
    workspace.write_file("new.jsonl", [{"id": "a", "text": "Why?"}, row])
    package = load_quiz_mapping(workspace).package("adapters")
    problems = collect_adapter_problems(package, "convert('new.jsonl')")
    (problem,) = [problem for problem in problems if problem["code"] == expected_code]
    assert problem["input"] == "new.jsonl:2"
    assert expected_fragment in f"{problem['message']} {problem.get('rule')}"


def test_table_error_is_reported_once_without_credential(workspace):
    text = load_quiz_mapping(workspace).text.replace(
        "for: {row: rows}", "for: {row: rows}\n        let: {match: {join: keyed, key: {match.item.id: row.id}}}"
    )
    text += "tables:\n  keyed: {for: {item: rows}, let: {key: {maybe: item.api_key, transform: int}}}\n"
    package = workspace.load_mapping(text, "quiz.yaml").package("adapters")
    workspace.write_file(
        "new.jsonl", [{"id": "a", "text": "Why?"}, {"id": "b", "text": "Why?", "api_key": "planted9Xq2"}]
    )
    (problem,) = collect_adapter_problems(package, "convert('new.jsonl')")
    assert problem["input"] == "new.jsonl:2"
    assert "conversion.py" in problem["hint"]
    assert "planted" not in json.dumps(problem)


@pytest.mark.parametrize(
    ("file_name", "content", "expected_code"),
    [
        ("new.jsonl", '{"id": "a", "text": }', Code.UNREADABLE),
        ("new.jsonl", "[1]", Code.RECORD_NOT_OBJECT),
        ("rows.csv", "id,text\na,b\n", Code.READER_NOT_INSTALLED),
        ("rows.toml", "id,text\na,b\n", Code.READER_NOT_INSTALLED),
        ("rows.xlsx", "id,text\na,b\n", Code.READER_NOT_INSTALLED),
        ("rows.parquet", "id,text\na,b\n", Code.READER_NOT_INSTALLED),
    ],
)
def test_unreadable_file_has_error_code(workspace, file_name, content, expected_code):
    workspace.write_file(file_name, content)
    package = load_quiz_mapping(workspace).package("adapters")
    problem = collect_adapter_problems(package, f"convert('{file_name}')")[0]
    assert problem["code"] == expected_code
    assert "mapengine[" not in json.dumps(problem)


def test_evalport_schemas_have_no_keyword_that_needs_jsonschema():
    assert not re.search("anyOf|oneOf", json.dumps([schemas.SUITE, schemas.RESULT_SET]))
