"""Generates adapter packages, and runs them from their source without mapengine."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

QUIZ_MAPPING = """\
mapengine: 1
sample: {sample}
sources:
  rows:
    files: "{files}"
    formerly: {{seconds: {{from: minutes, transform: {{multiply: 60}}}}}}
outputs:
  suite:
    target: evalport.suite
    fields:
      id: {{value: quiz}}
      test_cases:
        for: {{row: rows}}
        fields:
          id: row.id
          input: row.text
          graders: [{{id: row.id, type: {{value: human}}}}]
          metadata.seconds: {{maybe: row.seconds}}
"""
# Importing any of these fails in `run_adapter_script`.
BLOCKED_MODULES = ["mapengine", "jinja2", "jmespath", "black", "click", "rich", "jsonschema"]


def load_quiz_mapping(workspace, files="*.jsonl", sample="rows.jsonl", extra_yaml=""):
    """Return a mapping to a Suite, whose sample has nine rows."""
    workspace.write_file("rows.jsonl", [{"id": f"q{index}", "text": "Why?", "seconds": 5} for index in range(9)])
    return workspace.load_mapping(QUIZ_MAPPING.format(sample=sample, files=files) + extra_yaml, "quiz.yaml")


def run_adapter_script(package, script, *arguments):
    """Return the output of `script`, which has the modules `sys` and `json`, and the package as `adapter`."""
    prelude = (
        "import json, sys\n"
        f"sys.modules.update(dict.fromkeys({BLOCKED_MODULES}))\n"
        f"import {Path(package).name.replace('-', '_')} as adapter\n"
    )
    process = subprocess.run(
        [sys.executable, "-B", "-c", prelude + script, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": str(Path(package, "src").absolute())},
        check=False,
    )
    assert process.returncode == 0, process.stdout[-3000:] + process.stderr[-3000:]
    return process.stdout


def collect_adapter_problems(package, call, *arguments):
    """Return the problems, as JSON, of the DataError that `adapter.{call}` must raise."""
    script = (
        f"try: adapter.{call}\n"
        "except adapter.DataError as error: print(json.dumps([problem.as_json() for problem in error.problems]))"
    )
    return json.loads(run_adapter_script(package, script, *arguments))


def run_adapter_tests(package):
    """Return the last line of pytest's output for the package's own tests."""
    script = "import pytest; pytest.main(['-q', '-p', 'no:cacheprovider', sys.argv[1]])"
    return run_adapter_script(package, script, Path(package, "tests")).splitlines()[-1]


def read_project_table(package):
    return tomllib.loads(Path(package, "pyproject.toml").read_text())["project"]
