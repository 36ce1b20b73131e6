import dataclasses
import datetime
import enum
import re
import types

import black
import pydantic
import pytest
from openeval import types as sdk

import mapengine
from mapengine import Code
from support.helpers import FIXTURES, collect_problems, convert_sample, get_error_codes, read_files

PARAMETERS_MAPPING = """
    mapengine: 1
    sample: rows.jsonl
    params:
      limit: {default: 1, sample: 2}
      label: {default: plain}
      anything: {default: null}
    sources:
      rows: {files: "*.jsonl"}
    outputs:
      out:
        fields:
          items:
            for: {row: rows}
            fields:
              values: "[params.limit, params.label, params.anything]"
"""


class Side(enum.StrEnum):
    LEFT = "left"


@dataclasses.dataclass
class DataclassRecord:
    side: Side
    day: datetime.date


class PydanticRecord(pydantic.BaseModel):
    side: Side
    day: datetime.date


@pytest.fixture
def parameters_mapping(workspace):
    workspace.write_file("rows.jsonl", [{"id": 1}])
    return workspace.load_mapping(PARAMETERS_MAPPING)


def get_parameter_values(converted):
    return converted.documents["out.json"]["items"][0]["values"]


def test_apply_accepts_dicts_dataclasses_and_models(workspace):
    fields = {"side": Side.LEFT, "day": datetime.date(2026, 3, 1)}
    records = iter([fields, DataclassRecord(**fields), PydanticRecord(**fields)])
    converted = workspace.load_rows_mapping("row: row").apply(records={"rows": records})
    assert converted.documents["out.json"]["items"] == [{"row": {"side": "left", "day": "2026-03-01"}}] * 3


def test_apply_writes_and_prints_nothing(workspace, capsys):
    workspace.load_rows_mapping("row: row").apply(records={"rows": [{"id": 1}]})
    assert list(read_files(".")) == ["m.yaml"]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(("method", "options"), [("apply", {}), ("check", {}), ("write", {"out": "out"})])
def test_missing_input_does_not_default_to_sample(parameters_mapping, method, options):
    assert get_error_codes(lambda: getattr(parameters_mapping, method)(**options)) == [Code.INPUT_REQUIRED]


def test_empty_iterable_does_not_default_to_sample():
    mapping = mapengine.load("clawbench")
    assert get_error_codes(lambda: mapping.apply([])) == [Code.NOTHING_TO_CONVERT]
    assert get_error_codes(lambda: mapping.apply(records={"tasks": []})) == [Code.NOTHING_TO_CONVERT]


def test_mapping_without_sample_requires_input(workspace):
    assert get_error_codes(lambda: convert_sample(workspace.load_rows_mapping("row: row"))) == [Code.INPUT_REQUIRED]


def test_sample_parameter_values_apply_only_to_sample(parameters_mapping):
    assert get_parameter_values(convert_sample(parameters_mapping)) == [2, "plain", None]
    assert get_parameter_values(parameters_mapping.apply("rows.jsonl")) == [1, "plain", None]


def test_string_parameter_is_parsed_only_for_non_string_default(parameters_mapping):
    converted = parameters_mapping.apply("rows.jsonl", params={"limit": "7", "label": "7", "anything": "7"})
    assert get_parameter_values(converted) == [7, "7", "7"]


@pytest.mark.parametrize(
    ("options", "expected_codes"),
    [
        ({"params": {"limt": 1, "limit": "many"}}, [Code.UNKNOWN_PARAMETER, Code.PARAMETER_TYPE]),
        ({"params": {"label": 7}}, [Code.PARAMETER_TYPE]),
        ({"encoding": "no-such-codec"}, [Code.INVALID_OPTION]),
        ({"encoding": {"rws": "cp1252"}}, [Code.INVALID_OPTION]),
    ],
)
def test_invalid_argument_is_rejected(parameters_mapping, options, expected_codes):
    assert get_error_codes(lambda: parameters_mapping.apply("rows.jsonl", **options)) == expected_codes


@pytest.mark.parametrize("content", [b"title: \xff", b"#" * 2_000_000], ids=["not_utf8", "oversized"])
def test_unreadable_mapping_is_rejected(workspace, content):
    assert get_error_codes(lambda: mapengine.load(workspace.write_file("m.yaml", content))) == [Code.MAPPING_UNREADABLE]


def test_compiled_code_is_formatted_and_has_descriptive_names():
    code = mapengine.load("clawbench").python
    assert black.format_str(code, mode=black.Mode(line_length=120)) == code
    assert {"build_test_case", "build_definitions_rows", "plan_results"} <= set(re.findall(r"def (\w+)", code))
    assert not re.search(r"\b(item|value|rows|out)_?\d\d", code)


def test_lexbench_run_converts_from_memory():
    run_directory = next(FIXTURES.glob("lexbench/**/20260301_100000"))
    tasks = mapengine.read(next(FIXTURES.glob("lexbench/**/task.jsonl")))
    records = {
        "answers": [mapengine.read(run_directory / "tasks/7/result.json")],
        "verdicts": mapengine.read(next(run_directory.glob("*/*results.json")))[:2],
    }
    (result,) = mapengine.load("lexbench").apply(tasks[:1], records=records).result_sets[0]["results"]
    assert result["passed"] is True
    assert result["actual_output"] == "The cheapest is 18 EUR."


def test_object_with_path_attribute_is_read_from_its_directory():
    mapping = mapengine.load("browsergym")
    directories = sorted(FIXTURES.glob("browsergym/study/2*"))
    episodes = (types.SimpleNamespace(exp_dir=directory) for directory in directories)
    documents = mapping.apply(episodes).documents
    assert documents
    assert documents == mapping.apply(FIXTURES / "browsergym/study").documents


def test_extract_source_fields_returns_copied_fields():
    mapping = mapengine.load("browsergym")
    suite = convert_sample(mapping).suites[0]
    suite["test_cases"][0]["metadata"]["browsergym"]["task_seed"] = 8
    records = mapping.extract_source_fields(suite)
    assert len(records) == len(suite["test_cases"])
    assert records[0]["env_args"]["task_seed"] == 8


def test_extract_source_fields_requires_suite_output(workspace):
    mapping = workspace.load_rows_mapping("id: row.id")
    assert get_error_codes(lambda: mapping.extract_source_fields({"test_cases": []})) == [Code.INVALID_OPTION]


def test_documents_convert_to_sdk_objects():
    suite, result_set, *_ = convert_sample(mapengine.load("clawbench")).sdk_objects()
    assert isinstance(suite.test_cases[0].graders[4], sdk.Grader)
    assert isinstance(result_set.results[0].grader_results[0], sdk.GraderResult)


def test_problem_has_code_rule_and_location(workspace):
    mapping = workspace.load_rows_mapping("answer: row.answer", files="rows.jsonl")
    (problem,) = collect_problems(lambda: mapping.apply(records={"rows": [{"id": 1}]}))
    assert problem.code is Code.FIELD_ABSENT
    assert problem.rule == "items[].answer"
    assert problem.place.line == 10
    assert problem.location == "<memory>/rows (record 1)"
