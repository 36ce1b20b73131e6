import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from mapengine import Code
from mapengine.adapters.project import ALWAYS_UNUSED_MODULES
from support.adapters import load_quiz_mapping, read_project_table
from support.helpers import get_error_codes, read_files

OPTIONAL_LIBRARIES = {"pyarrow", "openpyxl", "jinja2", "jmespath", "jsonschema"}


def list_optional_dependencies(package):
    names = {Requirement(requirement).name for requirement in read_project_table(package)["dependencies"]}
    return sorted(names & OPTIONAL_LIBRARIES)


@pytest.mark.parametrize(
    ("name", "expected_libraries", "expected_python"),
    [("clawbench", [], ">=3.11"), ("lighteval", ["pyarrow"], ">=3.11"), ("inspect", [], ">=3.14")],
)
def test_requirements_follow_input_formats(get_bundled_adapter, name, expected_libraries, expected_python):
    package = get_bundled_adapter(name)
    assert list_optional_dependencies(package) == expected_libraries
    assert read_project_table(package)["requires-python"] == expected_python


def test_pattern_without_extension_requires_every_reader(workspace):
    assert list_optional_dependencies(load_quiz_mapping(workspace, "rows.*").package(".")) == ["openpyxl", "pyarrow"]


@pytest.mark.parametrize("module_name", ALWAYS_UNUSED_MODULES)
def test_omitted_module_name_is_current(module_name):
    assert find_spec(module_name)


def test_apache_license_has_full_text(workspace):
    text = read_files(load_quiz_mapping(workspace).package(".", license="Apache-2.0"))["LICENSE"]
    assert b"Version 2.0, January 2004" in text
    assert b"END OF TERMS AND CONDITIONS" in text


def test_options_set_license_extra_and_test_input(workspace):
    load_quiz_mapping(workspace)
    workspace.write_file("COPYING", "An invented license.\n")
    options = "--license mit --license-file COPYING --framework quiz>=1,<2 --test-input rows.jsonl"
    assert workspace.run_command("package", "quiz.yaml", "-o", ".", *options.split()).returncode == 0
    project = read_project_table("quiz-openeval-adapter")
    files = read_files("quiz-openeval-adapter")
    assert project["license"] == "MIT"
    assert project["optional-dependencies"]["quiz"] == ["quiz>=1,<2"]
    assert files["LICENSE"] == b"An invented license.\n"
    assert files["tests/fixtures/rows.jsonl"] == Path("rows.jsonl").read_bytes()


@pytest.mark.parametrize(
    ("options", "expected_code"),
    [
        ({"license": "Apache 2"}, Code.INVALID_OPTION),
        ({"license_file": "absent"}, Code.INVALID_OPTION),
        ({"framework": ["quiz 1"]}, Code.INVALID_OPTION),
        ({"engine": "other"}, Code.INVALID_OPTION),
        ({"test_input": ["absent"]}, Code.INPUT_NOT_FOUND),
    ],
)
def test_invalid_option_writes_nothing(workspace, options, expected_code):
    mapping = load_quiz_mapping(workspace)
    assert get_error_codes(lambda: mapping.package("adapters", **options)) == [expected_code]
    assert not Path("adapters").exists()


def test_transform_plugin_becomes_dependency(workspace):
    plugin_code = 'import mapengine\n@mapengine.transform("shout", "string")\ndef add_mark(text): return text + "!"'
    workspace.write_file("site/shout.py", plugin_code)
    workspace.write_file("site/shout-1.dist-info/METADATA", "Name: shout\nVersion: 1\n")
    workspace.write_file("site/shout-1.dist-info/top_level.txt", "shout\n")
    workspace.write_file("site/shout-1.dist-info/entry_points.txt", "[mapengine.transforms]\nshout = shout\n")
    workspace.write_file("quiz.yaml", load_quiz_mapping(workspace).text.replace("row.text", "shout(row.text)"))
    assert workspace.run_command("package", "quiz.yaml", "-o", ".", env={"PYTHONPATH": "site"}).returncode == 0
    assert "shout>=1" in read_project_table("quiz-openeval-adapter")["dependencies"]
    script = "from quiz_openeval_adapter import *; print(to_openeval('rows.jsonl')['test_cases'][0]['input'])"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(["site", "quiz-openeval-adapter/src"])}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "Why?!\n"
