"""Adapter packages, run from their source. test_installing.py installs them."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mapengine
from mapengine import Code
from support.adapters import (
    collect_adapter_problems,
    load_quiz_mapping,
    read_project_table,
    run_adapter_script,
    run_adapter_tests,
)
from support.helpers import FIXTURES, ROOT, edit_json_file, get_error_codes, make_key_renamer, read_files

ADAPTER_NAMES = ["browsergym", "clawbench", "lexbench", "inspect", "lighteval", "harbor"]
SAMPLE_SPELLINGS = ["rows.jsonl", "[rows.jsonl]  # a comment", "\n- rows.jsonl  # a comment", "\n  - rows.jsonl"]
ENTRY_POINT_YAML = """entry_points:\n  {name}: {{takes: {{row: rows}}, gives: suite, note: 'a \"\"\" \\ b"'}}\n"""


@pytest.mark.parametrize("name", ADAPTER_NAMES)
def test_adapter_matches_engine_and_passes_its_tests(get_bundled_adapter, name):
    package = get_bundled_adapter(name)
    output = run_adapter_script(package, "print(json.dumps(adapter.convert(sys.argv[1]).documents))", FIXTURES / name)
    assert json.loads(output) == mapengine.load(name).apply(FIXTURES / name).documents
    assert re.match(r"\d+ passed in ", run_adapter_tests(package))


@pytest.mark.parametrize("name", ADAPTER_NAMES)
def test_adapter_omits_compiler_docs_and_local_paths(get_bundled_adapter, name):
    (runtime_directory,) = get_bundled_adapter(name).glob("src/*/_runtime")
    omitted_paths = [
        "parser/mapping.py",
        "compiler/codegen",
        "compiler/loader.py",
        "docs",
        "writers/output_directory.py",
    ]
    assert all((ROOT / "engine/mapengine" / path).exists() for path in omitted_paths)
    assert [path for path in omitted_paths if (runtime_directory / path).exists()] == []
    files = read_files(get_bundled_adapter(name))
    assert [path for path, content in files.items() if str(ROOT).encode() in content] == []


@pytest.mark.parametrize("name", ["browsergym", "clawbench", "lexbench"])
def test_engine_adapter_uses_public_api_and_passes_its_tests(workspace, name):
    package = Path(mapengine.load(name).package("adapters", engine="mapengine>=0.1"))
    assert read_project_table(package)["dependencies"] == ["mapengine>=0.1"]
    (module_path,) = package.glob("src/**/*.py")
    code = module_path.read_text()
    assert len(code.splitlines()) < 100
    imports = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.ImportFrom)]
    assert {node.module for node in imports} == {"pathlib", "typing", "mapengine"}
    manual = (ROOT / "docs/python.md").read_text("utf-8")
    assert [method for method in re.findall(r"_converter\.(\w+)", code) if f"`{method}" not in manual] == []

    environment = os.environ | {"PYTHONPATH": os.path.abspath(shutil.move(package / "src", "installed"))}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests"]
    assert b" passed" in subprocess.run(command, cwd=package, env=environment, capture_output=True, check=True).stdout


@pytest.mark.parametrize("sample", SAMPLE_SPELLINGS)
def test_engine_adapter_mapping_has_no_sample(workspace, sample):
    package = load_quiz_mapping(workspace, sample=sample).package("adapters", engine="mapengine")
    assert mapengine.load(next(Path(package).rglob("quiz.yaml"))).sample == []


@pytest.mark.parametrize("sample", SAMPLE_SPELLINGS)
def test_repackaging_packaged_mapping_changes_nothing(workspace, sample):
    package = load_quiz_mapping(workspace, sample=sample).package("adapters")
    original_files = read_files(package)
    mapengine.load(next(Path(package).rglob("quiz.yaml"))).package("adapters")
    assert read_files(package) == original_files


def test_readme_has_examples_from_test_input(workspace):
    readme = Path(load_quiz_mapping(workspace).package("adapters"), "README.md").read_text("utf-8")
    assert '"q0"' in readme
    assert '"q1"' not in readme


def test_returned_objects_keep_public_methods(get_bundled_adapter):
    package = get_bundled_adapter("browsergym")
    script = "print([type(document).__name__ for document in adapter.convert(sys.argv[1]).sdk_objects()])"
    assert run_adapter_script(package, script, package / "tests") == "['EvalSuite', 'ResultSet']\n"


def test_adapter_stops_at_renamed_field(workspace, get_bundled_adapter):
    input_directory = workspace.copy_sample("browsergym", FIXTURES)
    for path in input_directory.glob("study/2*/summary_info.json"):
        path.write_text(path.read_text().replace('"err_msg"', '"error_msg"'))
    problems = collect_adapter_problems(get_bundled_adapter("browsergym"), "convert(sys.argv[1])", input_directory)
    assert problems[0]["code"] == Code.DRIFT_FIELD_MISSING
    text = json.dumps(problems)
    # The hint must name `package`, since editing the installed mapping does not change the generated code.
    for expected_text in ("`err_msg`", "`error_msg`", "`mapengine check browsergym.yaml ", "`mapengine package`"):
        assert expected_text in text


def test_mapping_without_shape_file_gets_baseline_from_sample(workspace):
    package = load_quiz_mapping(workspace).package("adapters")
    edit_json_file(workspace.path / "rows.jsonl", make_key_renamer("seconds", "second"))
    problem = collect_adapter_problems(package, "convert('rows.jsonl')")[0]
    assert problem["code"] == Code.DRIFT_FIELD_MISSING
    assert "`second`" in json.dumps(problem)


def test_adapter_migrates_legacy_record(workspace):
    package = load_quiz_mapping(workspace).package("adapters")
    script = "print(adapter.to_openeval({'id': 'a', 'text': 'b', 'minutes': 2})['test_cases'][0]['metadata'])"
    assert run_adapter_script(package, script) == "{'seconds': 120}\n"


def test_adapter_tests_detect_edited_mapping(workspace):
    package = Path(load_quiz_mapping(workspace).package("adapters"))
    with next(package.glob("src/*/quiz.yaml")).open("a") as stream:
        stream.write("          tags: row.tags\n")
    assert run_adapter_tests(package).startswith("1 failed")


def test_from_openeval_returns_edited_source_fields(get_bundled_adapter):
    package = get_bundled_adapter("browsergym")
    script = """
suite = adapter.to_openeval(sys.argv[1])
suite["test_cases"][0]["metadata"]["browsergym"]["task_seed"] = 8
print(json.dumps(adapter.from_openeval(suite)))"""
    records = json.loads(run_adapter_script(package, script, package / "tests/fixtures"))
    assert records == [{"env_args": {"task_name": "shop.price", "task_seed": 8}}]


def test_from_openeval_rejects_test_case_without_source_fields(get_bundled_adapter):
    call = "from_openeval({'test_cases': [{'id': 'a'}]})"
    (problem,) = collect_adapter_problems(get_bundled_adapter("browsergym"), call)
    assert problem["input"] == "test_cases (item 1)"


def test_entry_point_note_is_escaped_in_docstring(workspace):
    package = load_quiz_mapping(workspace, extra_yaml=ENTRY_POINT_YAML.format(name="convert_row")).package(".")
    docstring = run_adapter_script(package, "print(adapter.convert_row.__doc__.strip())")
    assert docstring == 'Return one test case, as a dict. a """ \\ b"\n'


@pytest.mark.parametrize("name", ["convert", "conversion"])
def test_entry_point_cannot_shadow_adapter_name(workspace, name):
    mapping = load_quiz_mapping(workspace, extra_yaml=ENTRY_POINT_YAML.format(name=name))
    assert get_error_codes(lambda: mapping.package(".")) == [Code.ADAPTER_UNSUPPORTED]


def test_mapping_with_other_target_cannot_be_packaged(workspace):
    path = workspace.write_file("rows.jsonl", [{"id": 1}])
    mapping = workspace.load_rows_mapping("id: row.id")
    assert get_error_codes(lambda: mapping.package(".", test_input=[path])) == [Code.ADAPTER_UNSUPPORTED]
