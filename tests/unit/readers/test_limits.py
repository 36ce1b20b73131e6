"""Input that exceeds a limit gives a located error, in a process with little memory and CPU time."""

import gzip
import io
import pickle
import zipfile

import pytest

from mapengine import DataError
from mapengine.readers.exhaustion import locate_exhaustion
from mapengine.runtime.codes import Code
from support.helpers import FIXTURES
from support.limits import MEGABYTE, apply_with_restricted_resources, make_doubling_aliases, restrict_resources


def make_doubling_lists(depth):
    value = ["x"]
    for _ in range(depth):
        value = [value, value]
    return {"a": value}


def make_oversized_zip():
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.json", "w") as member,
    ):
        for _ in range(300):
            member.write(b" " * MEGABYTE)
    return stream.getvalue()


def frame_pickle(opcodes):
    return b"\x80\x04\x95" + len(opcodes).to_bytes(8, "little") + opcodes


TOO_LARGE = Code.INPUT_TOO_LARGE
# The file name, a function that returns the content, the code, and the part of the message that identifies the limit.
# fmt: off
CASES = {
    "large record": ("rows.jsonl", lambda: b'{"a": "' + b"x" * 257 * MEGABYTE + b'"}\n', TOO_LARGE, "256 MB"),
    "gzip ratio": ("rows.json.gz", lambda: gzip.compress(b" " * 64 * MEGABYTE) * 60, TOO_LARGE, "256 MB"),
    "ZIP ratio": ("rows.zip", make_oversized_zip, TOO_LARGE, "256 MB"),
    "JSON too deep to decode": ("rows.json", lambda: '{"a":' * 100_000 + "1" + "}" * 100_000, Code.RECORD_TOO_DEEP, "nested"),
    "JSON too deep to convert": ("rows.json", lambda: '{"a":' * 5000 + "NaN" + "}" * 5000, Code.RECORD_TOO_DEEP, "nested"),
    "JSON exceeds memory": ("rows.json", lambda: '{"a": [' + "[]," * 30_000_000 + "0]}", TOO_LARGE, "memory"),
    "YAML depth": ("rows.yaml", lambda: "a: " + "[" * 100_000 + "]" * 100_000, Code.UNREADABLE, "nest"),
    "YAML block depth": ("rows.yaml", lambda: "- " * 100_000 + "a", Code.UNREADABLE, "limit of 100."),
    "YAML aliases": ("rows.yaml", make_doubling_aliases, Code.UNREADABLE, "1,000,000"),
    "YAML merge keys": ("rows.yaml", lambda: make_doubling_aliases("{{<<: [{0}, {0}]}}"), Code.UNREADABLE, "1,000,000"),
    "pickle references": ("rows.pkl", lambda: pickle.dumps(make_doubling_lists(60)), Code.UNREADABLE, "1,000,000"),
    "pickle repeated string": ("rows.pkl", lambda: pickle.dumps({"a": ["x" * MEGABYTE] * 9000}), Code.UNREADABLE, "1,000,000"),
    "pickle depth": ("rows.pkl", lambda: b"}U\x01a" + b"]" * 100_000 + b"a" * 99_999 + b"s.", Code.UNREADABLE, "limit of 100."),
    "pickle deep tuple key": ("rows.pkl", lambda: b"})" + b"\x85" * 500_000 + b"Ns.", Code.UNREADABLE, "tuples"),
    "pickle duplicated tuple key": ("rows.pkl", lambda: frame_pickle(b"})" + b"2\x86" * 60 + b"Ns."), Code.UNREADABLE, "tuples"),
    "pickle memoized tuple key": ("rows.pkl", lambda: frame_pickle(b"})\x94" + b"".join(b"h%c\x86\x94" % index for index in range(60)) + b"Ns."), Code.UNREADABLE, "tuples"),
    "pickle memo index": ("rows.pkl", lambda: frame_pickle(b"}r\xff\xff\xff\x1f."), Code.UNREADABLE, "memo index"),
    "CSV cell count": ("rows.csv", lambda: "," * 30 * MEGABYTE + "a", Code.UNREADABLE, "1,000,000"),
    "long list without records": ("rows.json", lambda: "[" + "0," * 5_000_000 + "0]", Code.RECORD_NOT_OBJECT, "number"),
    "truncated long line": ("rows.jsonl", lambda: '{"a": "' + "x" * 100 * MEGABYTE, Code.UNREADABLE, "truncated"),
    "long integer": ("rows.json", lambda: '{"a": ' + "9" * 1_000_000 + "}", Code.UNREADABLE, "digits"),
}
# fmt: on


@pytest.mark.parametrize("case", CASES)
def test_oversized_input_is_located(workspace, case):
    name, make_content, code, message_part = CASES[case]
    path = workspace.write_file(name, make_content())
    status, problem = apply_with_restricted_resources(workspace, workspace.load_rows_mapping("row: row").file, path)
    path.unlink()
    assert (status, problem["code"]) == (1, code)
    assert problem["input"].startswith(name)
    assert message_part in problem["message"]


def test_many_invalid_lines_are_summarized(workspace):
    path = workspace.write_file("rows.jsonl", '{"a": 1}\n' + "text\n" * 1_000_000)
    mapping = workspace.load_rows_mapping("row: row")
    process = workspace.run_command("apply", mapping.file, path, "-j1", preexec_fn=restrict_resources)
    assert process.returncode == 1
    assert "input: rows.jsonl:102" in process.stderr


@pytest.mark.parametrize("command", ["apply lexbench", "check lexbench", "docs lexbench", "query @", "init"])
def test_deep_record_converts_or_is_located(workspace, command):
    line = next(FIXTURES.glob("lexbench/**/task.jsonl")).read_text("utf-8").partition("\n")[0]
    workspace.write_file("task.jsonl", line[:-1] + ', "nested": ' + "[" * 3000 + "NaN" + "]" * 3000 + "}\n")
    process = workspace.run_command(*command.split(), "task.jsonl", preexec_fn=restrict_resources)
    assert process.returncode == 0 or "task.jsonl:1" in process.stderr + process.stdout, process.stderr


def test_memory_error_after_reading_names_largest_file(workspace):
    workspace.write_file("in/small.json", "{}")
    workspace.write_file("in/large.json", "[1, 2, 3]")
    with pytest.raises(DataError) as caught, locate_exhaustion(["in"]):
        raise MemoryError
    assert [(problem.code, problem.location) for problem in caught.value.problems] == [(TOO_LARGE, "in/large.json")]
