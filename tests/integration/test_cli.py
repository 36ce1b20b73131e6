import json

import pytest
from click.testing import CliRunner

from mapengine import Code
from mapengine.cli import progress
from mapengine.cli.commands import commands
from support.helpers import FIXTURES, MAPPING_NAMES, ROOT, read_documents


@pytest.mark.parametrize(
    ("arguments", "expected_status", "expected_code"),
    [
        ("apply clawbnch", 2, Code.MAPPING_NOT_FOUND),
        ("apply clawbench nowhere", 2, Code.INPUT_NOT_FOUND),
        ("apply clawbench --set include_hidden=maybe", 2, Code.PARAMETER_TYPE),
        ("apply clawbench .", 1, Code.NOTHING_TO_CONVERT),
        ("docs clawbench --check -o missing.md", 1, Code.DOCS_OUT_OF_DATE),
        ("check clawbench --fix", 2, Code.INVALID_OPTION),
        ("diff no-such-revision clawbench", 2, Code.MAPPING_NOT_FOUND),
        ("init . --encoding no-such-codec", 2, Code.INVALID_OPTION),
    ],
)
def test_error_has_exit_status_and_code(workspace, arguments, expected_status, expected_code):
    process = workspace.run_command(*arguments.split())
    assert process.returncode == expected_status
    assert process.stderr.startswith(f"error[{expected_code}]: ")
    assert list(workspace.path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "expected_status", "expected_text"),
    [
        ("apply clawbnch", 2, "Did you mean `clawbench`?"),
        ("apply clawbench --set judge", 2, "expected NAME=VALUE"),
        ("docs clawbench --check", 2, "--check requires -o FILE."),
        ("detect .", 1, "No bundled mapping matches this input."),
    ],
)
def test_usage_message(workspace, arguments, expected_status, expected_text):
    process = workspace.run_command(*arguments.split())
    assert process.returncode == expected_status
    assert expected_text in process.stderr
    assert list(workspace.path.iterdir()) == []


@pytest.mark.parametrize("arguments", ["docs lexbench -o mine.yaml", "init . -o mine.yaml", "copy lexbench mine.yaml"])
def test_existing_file_is_not_overwritten(workspace, arguments):
    path = workspace.write_file("mine.yaml", "id: mine\n")
    process = workspace.run_command(*arguments.split())
    assert process.returncode == 1
    assert process.stderr.startswith(f"error[{Code.OUTPUT_EXISTS}]: ")
    assert path.read_text() == "id: mine\n"


@pytest.mark.parametrize("name", MAPPING_NAMES)
def test_sample_gives_expected_json_report(workspace, name):
    """`make generated` writes the expected reports, from the repository's root."""
    process = workspace.run_command("apply", name, "--json", "-o", workspace.path / "out", cwd=ROOT)
    expected_report = json.loads((FIXTURES / "expected-reports" / f"{name}.json").read_bytes())
    assert json.loads(process.stdout) | {"output_directory": f"fixtures/expected/{name}"} == expected_report


def test_json_error_lists_problem_codes(workspace):
    output = json.loads(workspace.run_command("apply", "clawbench", ".", "--json").stdout)
    assert output["ok"] is False
    assert [problem["code"] for problem in output["problems"]] == ["nothing-to-convert"]


def test_rejected_record_has_code_in_report_and_rejects_file(workspace):
    workspace.write_file("rows.jsonl", [{"a": 1}, {}])
    workspace.load_rows_mapping("a: row.a")
    process = workspace.run_command("apply", "m.yaml", "rows.jsonl", "--keep-going", "--json")
    (rejected,) = json.loads(process.stdout)["rejected"]
    assert process.returncode == 1
    assert (rejected["code"], rejected["input"]) == ("field-absent", "rows.jsonl:2")
    assert json.loads((workspace.path / "out/m.rejects.jsonl").read_bytes()) == rejected


def test_numeric_text_stays_string_for_string_parameter(workspace):
    report = json.loads(workspace.run_command("apply", "clawbench", "--json", "--set", "suite_id=7").stdout)
    assert report["documents"][0]["name"] == "7.suite.json"


def test_list_prints_every_bundled_mapping(workspace):
    assert [line.split()[0] for line in workspace.run_command("list").stdout.splitlines()] == MAPPING_NAMES


def test_compile_prints_valid_python(workspace):
    code = workspace.run_command("compile", workspace.load_rows_mapping("a: row.query").file).stdout
    assert '["query"]' in code
    compile(code, "printed", "exec")


def test_pretty_changes_only_whitespace(workspace):
    workspace.run_command("apply", "lexbench", "-o", "plain")
    workspace.run_command("apply", "lexbench", "-o", "pretty", "--pretty")
    reindented = {
        name: (json.dumps(json.loads(content), indent=2, ensure_ascii=False) + "\n").encode()
        for name, content in read_documents("plain").items()
    }
    assert reindented
    assert read_documents("pretty") == reindented


@pytest.mark.parametrize(
    ("arguments", "stage"),
    [
        ("apply lexbench", "Converting"),
        ("check lexbench", "Reading"),
        ("diff lexbench lexbench", "Reading"),
        ("docs lexbench", "Reading"),
        ("explain lexbench --id 7", "Reading"),
    ],
)
def test_long_command_logs_progress(workspace, monkeypatch, arguments, stage):
    monkeypatch.setattr(progress, "LOG_INTERVAL_SECONDS", 0)
    assert f"{stage}: 100%" in CliRunner().invoke(commands, arguments.split()).stderr


def test_control_characters_from_input_are_escaped(workspace):
    workspace.write_file("rows\x1b[2J.jsonl", [{}])
    mapping = workspace.load_rows_mapping("a: row.a", files="*.jsonl")
    assert "rows\\x1b[2J.jsonl:1" in workspace.run_command("apply", mapping.file, ".").stderr
