"""Redaction of documents, file names, pages and messages."""

import base64
import json
from urllib.parse import quote_plus

import pytest

import mapengine
from support.helpers import FIXTURES, edit_json_file, read_files
from support.invented_secrets import SECRET, SECRET_WITH_SYMBOLS


def test_answer_is_redacted_only_if_it_is_an_exception(workspace):
    input_directory = workspace.copy_sample("lexbench", FIXTURES)
    edit_json_file(
        next(input_directory.rglob("*100000/tasks/7/result.json")),
        lambda answer: answer.update(answer="[Task Failed: wss://h?token=abc]"),
    )
    edit_json_file(
        next(input_directory.rglob("tasks/3/result.json")),
        lambda answer: answer.update(answer="It is in /home/ann/notes."),
    )
    first, second, *_ = mapengine.load("lexbench").apply(input_directory).result_sets[0]["results"]
    assert (first["actual_output"], second["actual_output"]) == (
        "[Task Failed: wss://h?token=***]",
        "It is in /home/ann/notes.",
    )


def test_messages_and_rejects_are_redacted(workspace):
    mapping = workspace.load_rows_mapping(
        "a: {from: row.api_key, transform: number}\nb: {from: row.url, transform: number}"
    )
    rows = workspace.write_file(
        "rows.jsonl", [{"api_key": "planted", "url": "https://u:planted@h"}, {"api_key": "1", "url": "2"}]
    )
    process = workspace.run_command("apply", mapping.file, rows, "--keep-going")
    text = process.stderr + (workspace.path / "out/m.rejects.jsonl").read_text()
    assert "***" in text
    assert "planted" not in text


def test_output_is_redacted_unless_mask_is_false(workspace):
    mapping = workspace.load_rows_mapping("row: row")
    converted = mapping.apply({"token": "abc123xyz"})
    assert converted.documents["out.json"]["items"] == [{"row": {"token": "***"}}]
    assert converted.report.masked_paths == {"items[].row.token": 1}
    unmasked = workspace.load_mapping(mapping.text.replace("  out:\n", "  out:\n    mask: false\n"))
    assert unmasked.apply({"token": "abc123xyz"}).documents["out.json"]["items"] == [{"row": {"token": "abc123xyz"}}]


RUNS = """
    mapengine: 1
    sources:
      runs: {files: "*.json", content: "rows[].choices", settings: config}
    graders: {check: {handler: h}}
    outputs:
      suite:
        target: evalport.suite
        for: {run: runs}
        fields:
          id: {value: s}
          test_cases:
            for: {row: run.rows}
            fields: {id: row.id, input: row.text, metadata.copy: "[row.text]", metadata.row: {rest: row}}
      results:
        target: evalport.resultset
        for: {run: runs}
        fields:
          suite_id: {value: s}
          run_id: file(run).stem
          started_at: {else_modified: run}
          results:
            for: {row: run.rows}
            fields: {test_case_id: row.id, passed: row.ok, actual_output: row.answer, error.message: row.log}
            grades: {check: {}}
"""
CODE = 'login(password="testpass") in /home/alice/app'


def write_run(workspace, config, name="run.json", **row):
    row = {"id": "sk-" + "a1" * 10, "text": CODE, "choices": [CODE], "answer": CODE, "log": CODE, "ok": False} | row
    workspace.write_file(f"in/{name}", {"config": config, "rows": [row]})
    return workspace.load_mapping(RUNS)


def test_copied_content_is_exact_and_metadata_is_redacted(workspace):
    converted = write_run(workspace, {}).apply("in")
    (case,) = converted.suites[0]["test_cases"]
    (result,) = converted.result_sets[0]["results"]
    kept_row = case["metadata"]["row"]
    assert [
        case["input"],
        *case["metadata"]["copy"],
        *kept_row["choices"],
        kept_row["answer"],
        result["actual_output"],
    ] == [CODE] * 5
    assert kept_row["log"] == result["error"]["message"] == 'login(password="***") in /home/***/app'
    assert converted.report.masked_paths == {"results[].error.message": 1, "test_cases[].metadata.row.log": 1}


@pytest.mark.parametrize(
    "config", [{"token": SECRET}, {"args": f"model=m,api_key={SECRET}"}, {"url": f"wss://h?token={SECRET}"}]
)
def test_generated_credential_is_removed_from_content_and_file_names(workspace, config):
    write_run(workspace, config, f"run-{SECRET}.json", text=f"Use {SECRET}.", answer=f"x{SECRET}x")
    stdout = workspace.run_command("apply", "m.yaml", "in").stdout
    assert mapengine.read("out/s.suite.json")["test_cases"][0]["input"] == "Use ***."
    assert SECRET not in stdout + repr(read_files("out"))


@pytest.mark.parametrize(
    "password",
    [
        *("postgres", "acknowledgment", "mysecretpassword", "changeme123", "P@ssw0rd", "correct-horse-battery"),
        *("sk-no-key-required", "token-abc123", "sk-1234567890abcdef", "YOUR_API_KEY", "AKIAIOSFODNN7EXAMPLE"),
    ],
)
def test_word_or_placeholder_is_not_removed_from_content(workspace, password):
    text = f"psql -U {password}"
    converted = write_run(workspace, {"DB_PASSWORD": password}, text=text, answer=text, log=text).apply("in")
    (case,) = converted.suites[0]["test_cases"]
    (result,) = converted.result_sets[0]["results"]
    assert (case["input"], result["actual_output"], result["error"]["message"]) == (text, text, "psql -U ***")


def test_ids_built_from_settings_are_not_redacted(workspace):
    write_run(workspace, {"zorp": SECRET, "llm": "heron/heron-1b", "api_key": "heron"}, answer=SECRET)
    text = RUNS.replace("run_id: file(run).stem", "run_id: run.config.zorp\n          provider.model: run.config.llm")
    converted = workspace.load_mapping(text).apply("in")
    (result_set,) = converted.result_sets
    assert (result_set["run_id"], result_set["provider"]["model"]) == (SECRET, "heron/heron-1b")
    assert any(name.startswith(SECRET) for name in converted.documents)
    assert result_set["results"][0]["actual_output"] == "***"


def test_settings_that_feed_an_id_do_not_become_content(workspace):
    write_run(workspace, {"password": "sunshine"})
    text = RUNS.replace("id: row.id, input", "id: digest(run.config), metadata.config: run.config, input")
    (case,) = workspace.load_mapping(text).apply("in").suites[0]["test_cases"]
    assert case["metadata"]["config"] == {"password": "***"}


# Log lines, each with a fragment of its secret.
LOGGED_SECRETS = {
    "a " * 44 + SECRET: SECRET[:6],  # a preview of the log ends inside this secret
    "curl -u ci:Ab3Kq9Zx7Tv2 x": "Ab3Kq9Zx7Tv2",
    "db://app:Hj5Wn8/Qz4Rk6@host": "Qz4Rk6",
    quote_plus(SECRET_WITH_SYMBOLS): "Qz9",
    base64.b64encode(f"ci:{SECRET}".encode()).decode(): base64.b64encode(SECRET.encode()).decode()[:12],
}


def test_logged_secret_reaches_no_document_page_or_message(workspace):
    log = "\n".join(LOGGED_SECRETS)
    config = {"zorp": SECRET, "key": SECRET_WITH_SYMBOLS}
    write_run(workspace, config, id="q1", log=f"{log} FAILURE")
    text = RUNS.replace("mapengine: 1", "mapengine: 1\n    sample: in")
    workspace.load_mapping(text)
    workspace.load_mapping(
        text.replace(", settings: config", "").replace("message: row.log", "message: row.id"), "old.yaml"
    )
    workspace.load_mapping(
        text.replace("passed: row.ok", "passed: {from: row.log, transform: boolean}"), "failing.yaml"
    )
    commands = [
        ["apply", "m.yaml", "in"],
        ["docs", "m.yaml", "-o", "out/page.html"],
        ["docs", "m.yaml", "-o", "out/page.md"],
        ["diff", "old.yaml", "m.yaml", "in"],
        ["diff", "m.yaml", "old.yaml", "in"],
        ["explain", "m.yaml", "in", "--id", "q1"],
        ["query", "rows[].log", "in/run.json"],
        ["apply", "failing.yaml", "in"],
    ]
    outputs = {}
    for command in commands:
        process = workspace.run_command(*command)
        assert process.returncode == (1 if "failing.yaml" in command else 0), process.stderr
        outputs[" ".join(command)] = process.stdout + process.stderr
    outputs |= {name: content.decode() for name, content in read_files("out").items()}
    assert "***" in outputs["apply failing.yaml in"]
    assert "FAILURE" in outputs["page.html"]
    for fragment in LOGGED_SECRETS.values():
        assert [name for name, output in outputs.items() if fragment in output] == []


def test_host_and_user_names_are_redacted_in_metadata_only(workspace):
    mapping = write_run(workspace, {"host": "gpu1", "user": "ann"}, log="ann@gpu1: planning failed", answer="Ask ann.")
    (result,) = mapping.apply("in").result_sets[0]["results"]
    assert (result["error"]["message"], result["actual_output"]) == ("***@***: planning failed", "Ask ann.")


def test_credential_copied_to_another_name_is_redacted(workspace):
    fields = """
        copied: row.api_key
        printed: {template: "key {{ row.nested.password }}!"}
        listed: entries(row.env)[].value
    """
    row = {"api_key": "abc", "nested": {"password": "plain words"}, "env": {"HF_TOKEN": "wxyz", "LANG": "en"}}
    assert workspace.convert_rows(fields, [row]) == [{"copied": "***", "printed": "key ***!", "listed": ["***", "en"]}]


def test_field_with_credential_name_can_be_the_answer(workspace):
    mapping = workspace.load_mapping(
        RUNS.replace("input: row.text", "input: row.text, expected_output: row.password"), "answers.yaml"
    )
    write_run(workspace, {}, password="wavelength")
    assert mapping.apply("in").suites[0]["test_cases"][0]["expected_output"] == "wavelength"


def test_query_redacts_after_evaluation(workspace):
    path = workspace.write_file("a.json", {"rows": [{"token": "Paris", "n": 1}, {"api_key": "abc", "n": 2}]})
    process = workspace.run_command("query", "[rows[?token == 'Paris'], rows[?api_key == 'abc'].[n, api_key]]", path)
    assert json.loads(process.stdout) == [[{"token": "Paris", "n": 1}], [[2, "***"]]]
