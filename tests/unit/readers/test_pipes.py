"""Standard input and named pipes."""

import json
import subprocess

import pytest

import mapengine
from support.helpers import PROGRAM


@pytest.mark.parametrize(
    "command", ['cat "$2" | "$0" apply "$1" -', '"$0" apply "$1" <(cat "$2")', '"$0" apply "$1" /dev/stdin <"$2"']
)
def test_piped_input_is_converted(workspace, command):
    # The file is larger than a pipe's buffer.
    rows = [{"n": number, "text": "x" * 100} for number in range(1000)]
    mapping = workspace.load_rows_mapping("n: row.n\ntext: row.text", files="*.jsonl")
    subprocess.run(["bash", "-c", command, PROGRAM, mapping.file, workspace.write_file("rows.jsonl", rows)], check=True)
    assert mapengine.read("out/out.json") == {"items": rows}


def test_error_in_standard_input_is_located(workspace):
    mapping = workspace.load_rows_mapping("a: row.a", files="*.jsonl")
    process = workspace.run_command("apply", mapping.file, "-", "--json", input='{"a": 1}\n{}')
    assert [problem["input"] for problem in json.loads(process.stdout)["problems"]] == ["stdin:2"]
