"""Workers as a user's script starts them: forked from one thread, or as new interpreters beside other threads."""

import os
import signal
import subprocess
import sys
import time

import pytest

from support.helpers import PROGRAM, ROWS

ROW_COUNT = 6000
START_THREAD = "threading.Thread(target=threading.Event().wait, daemon=True).start()"
SCRIPT = """\
import os, sys, threading, time
import mapengine

print("script body", flush=True)
{setup}
parent_pid = os.getpid()
lock = threading.Lock()

@mapengine.transform("probe", "number")
def probe(value):
    {transform_body}

try:
    converted = mapengine.load("m.yaml").apply("rows.jsonl", jobs=2)
    print(sorted({{item["value"] for item in converted.documents["out.json"]["items"]}}))
except mapengine.MapengineError as error:
    print(error)
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.fixture(params=["pass", START_THREAD], ids=["forked", "new-interpreter"])
def setup(request):
    return request.param


def write_input(workspace, rule):
    workspace.write_file("in/m.yaml", ROWS.format(files="rows.jsonl", fields=f"          value: {rule}"))
    workspace.write_file("in/rows.jsonl", [{"number": 1, "padding": "x" * 1000}] * ROW_COUNT)


def start_script(workspace, setup, transform_body):
    """Start a script without a `__main__` guard, in a working directory that is not on its `sys.path`."""
    write_input(workspace, "probe(row.number)")
    script = workspace.write_file("script.py", SCRIPT.format(setup=setup, transform_body=transform_body))
    return start_process(sys.executable, script)


def start_process(*command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, cwd="in", text=True, start_new_session=True, preexec_fn=reset_sigint, **pipes)


def reset_sigint():
    """A shell starts a background job with SIGINT ignored, and its children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def read_output(process):
    """Return what the process printed. A worker that outlives it keeps the pipe open, and so fails the test."""
    return process.communicate(timeout=60)[0]


def test_workers_know_script_transform_and_run_script_once(workspace, setup):
    process = start_script(workspace, setup, "return os.getpid() != parent_pid")
    assert read_output(process) == "script body\n[True]\n"


def test_workers_import_nothing_from_working_directory(workspace, setup):
    for module in ("types", "pickle", "re", "mapengine", "multiprocessing", "msgspec"):
        workspace.write_file(f"in/{module}.py", 'open("imported", "w").close()')
    assert read_output(start_script(workspace, setup, "return value")) == "script body\n[1]\n"
    assert not os.path.exists("in/imported")


def test_transform_output_does_not_corrupt_results(workspace, setup):
    assert "[1]" in read_output(start_script(workspace, setup, "print('.', flush=True); return value")).splitlines()


def test_dead_worker_is_reported(workspace, setup):
    output = read_output(start_script(workspace, setup, "os._exit(1)"))
    assert "A worker process exited unexpectedly" in output
    assert "Traceback" not in output


def test_unpicklable_transform_is_named(workspace):
    output = read_output(start_script(workspace, START_THREAD, "with lock: return value"))
    assert "The transform `probe` cannot be sent to a worker process" in output
    assert "memory" not in output


def test_interrupt_ends_running_jobs(workspace, setup):
    process = start_script(workspace, setup, "open('started', 'w').close(); time.sleep(0.01); return value")
    while not os.path.exists("in/started") and process.poll() is None:
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGINT)
    assert read_output(process) == "script body\ninterrupted\n"


def test_interrupt_while_workers_fork_prints_no_traceback(workspace):
    setup = "os.register_at_fork(after_in_child=lambda: os.killpg(0, 2))"
    assert read_output(start_script(workspace, setup, "return value")) == "script body\ninterrupted\n"


@pytest.mark.parametrize("command", [[PROGRAM], [sys.executable, "-m", "mapengine"]], ids=["script", "module"])
@pytest.mark.parametrize("module", ["msgspec", "yaml", "click"])
def test_interrupt_during_imports_prints_no_traceback(workspace, monkeypatch, command, module):
    workspace.write_file(f"in/hooks/{module}.py", "import signal; signal.raise_signal(signal.SIGINT)")
    monkeypatch.setenv("PYTHONPATH", "hooks")
    process = start_process(*command, "list")
    assert (read_output(process).strip(), process.returncode) == ("Interrupted.", 130)
