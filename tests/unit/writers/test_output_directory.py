"""A run that fails or is interrupted leaves earlier output intact, and one that rejects records lists them."""

import os
import resource
import signal
import subprocess
import sys
import time

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import PROGRAM, get_error_codes, read_documents, read_files
from support.output_mappings import (
    DOCUMENT_PER_ROW,
    EVALPORT_ROWS,
    make_evalport_rows,
    read_document_values,
    write_documents,
)

APPLY_ARGUMENTS = ["apply", "m.yaml", "rows.jsonl"]
API_SCRIPT = "import mapengine; mapengine.load('m.yaml').write('rows.jsonl', out='out', jobs=2)"
TIMEOUT_SECONDS = 60


@pytest.fixture
def earlier_documents(workspace):
    """Convert a small input, replace it by a large one, and return the documents of the small one."""
    workspace.load_mapping(EVALPORT_ROWS).write(workspace.write_file("rows.jsonl", make_evalport_rows(2)), out="out")
    workspace.write_file("rows.jsonl", make_evalport_rows(100_000))
    return read_documents("out")


def wait_until_staging(workspace, process):
    while process.poll() is None and not list(workspace.path.glob("out/.mapengine-staging-files*/*")):
        time.sleep(0.002)


def test_input_error_leaves_earlier_output_intact(workspace):
    write_documents(workspace, {"a": 1})
    earlier_files = read_files("out")
    rows = workspace.write_file("rows.jsonl", [{"name": "a", "n": 2}, {"name": "b"}])
    mapping = workspace.load_mapping(DOCUMENT_PER_ROW)
    assert get_error_codes(lambda: mapping.write(rows, out="out")) == [Code.FIELD_ABSENT]
    assert read_files("out") == earlier_files


def test_keep_going_lists_rejects_until_input_is_fixed(workspace):
    workspace.load_mapping(EVALPORT_ROWS)
    rows = make_evalport_rows(3)
    rows[1]["outcome"] = "vanished"
    rows_path = workspace.write_file("rows.jsonl", rows)
    rows_path.write_bytes(rows_path.read_bytes() + b'{"id": 99, "que')
    rejects_path = workspace.path / "out/m.rejects.jsonl"

    assert workspace.run_command(*APPLY_ARGUMENTS).returncode == 1
    assert not (workspace.path / "out").exists()

    assert workspace.run_command(*APPLY_ARGUMENTS, "--keep-going").returncode == 1
    rejects = {reject["input"]: reject.get("value") for reject in mapengine.read(rejects_path)}
    assert rejects == {"rows.jsonl:4": None, "rows.jsonl:2": '"vanished"'}
    result_set = mapengine.read("out/run.results.json")
    assert (result_set["summary"]["total"], result_set["metadata"]["openeval"]) == (2, {"partial": True})

    assert workspace.run_command("apply", "m.yaml", workspace.write_file("other/rows.jsonl", rows[:1])).returncode == 0
    assert rejects_path.exists()

    workspace.write_file("rows.jsonl", make_evalport_rows(3))
    assert workspace.run_command(*APPLY_ARGUMENTS).returncode == 0
    assert not rejects_path.exists()


@pytest.mark.parametrize("pretty", [False, True])
def test_keep_going_rejects_duplicate_id_with_location(workspace, pretty):
    first_row, second_row = make_evalport_rows(2)
    rows_path = workspace.write_file("rows.jsonl", [first_row, first_row, second_row])
    report = workspace.load_mapping(EVALPORT_ROWS).write(rows_path, out="out", keep_going=True, pretty=pretty)
    assert [(problem.code, problem.location, problem.rule) for problem in report.rejected] == [
        (Code.DUPLICATE_ID, "rows.jsonl:2", "test_cases[].id"),
        (Code.DUPLICATE_ID, "rows.jsonl:2", "results[].test_case_id"),
    ]
    assert [case["id"] for case in mapengine.read("out/quiz.suite.json")["test_cases"]] == ["0", "1"]


@pytest.mark.parametrize(("signal_number", "exit_code"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_signal_leaves_earlier_output_intact(workspace, earlier_documents, signal_number, exit_code):
    with subprocess.Popen([PROGRAM, *APPLY_ARGUMENTS, "-j2"], stderr=subprocess.PIPE) as process:
        wait_until_staging(workspace, process)
        process.send_signal(signal_number)
        # The pipe closes only after the workers have exited too.
        _, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
    assert b"Traceback" not in stderr
    assert (process.returncode, read_documents("out")) == (exit_code, earlier_documents)

    workspace.write_file("rows.jsonl", make_evalport_rows(2))
    assert workspace.run_command(*APPLY_ARGUMENTS).returncode == 0
    assert set(read_files("out")) == {*earlier_documents, ".mapengine-manifest"}


@pytest.mark.parametrize(
    "command", [[PROGRAM, *APPLY_ARGUMENTS, "-j2"], [sys.executable, "-c", API_SCRIPT]], ids=["cli", "api"]
)
def test_repeated_interrupts_end_run(workspace, earlier_documents, command):
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        wait_until_staging(workspace, process)
        for _ in range(5):
            os.killpg(process.pid, signal.SIGINT)
            time.sleep(0.01)
        process.communicate(timeout=TIMEOUT_SECONDS)
    assert process.returncode != 0
    assert read_documents("out") == earlier_documents


@pytest.mark.parametrize("completed_rename_count", range(5))
def test_crash_between_renames_is_recoverable(workspace, completed_rename_count):
    write_documents(workspace, {"a": 1, "b": 1, "c": 1})
    workspace.write_file("rows.jsonl", [{"name": name, "n": 2} for name in "abd"])
    script = f"""
import itertools, os, mapengine
mapping = mapengine.load("m.yaml")
replace, call_numbers = os.replace, itertools.count()
os.replace = lambda *paths: os._exit(9) if next(call_numbers) == {completed_rename_count} else replace(*paths)
mapping.write("rows.jsonl", out="out")
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    assert set(read_document_values().values()) <= {1, 2}
    write_documents(workspace, {"a": 3})
    assert set(read_files("out")) - {"d.json"} == {"a.json", "b.json", "c.json", ".mapengine-manifest"}


@pytest.mark.usefixtures("earlier_documents")
@pytest.mark.parametrize("jobs_flag", ["-j1", "-j2"])
def test_full_disk_leaves_earlier_output_intact(workspace, jobs_flag):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    earlier_files = read_files("out")
    process = workspace.run_command(*APPLY_ARGUMENTS, jobs_flag, preexec_fn=limit_file_size)
    assert process.returncode == 1
    assert Code.WRITE_FAILED in process.stderr
    assert read_files("out") == earlier_files
