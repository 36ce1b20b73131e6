import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import mapengine

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "fixtures"
# The mappings and samples of the first release. They never change, so tests of the engine can rely on them.
RELEASED = ROOT / "tests" / "released" / "0.1.0"
SAMPLES = RELEASED / "fixtures"
SHARED = ROOT.parent / "shared" / "data"
MAPPING_NAMES = sorted(path.stem for path in (ROOT / "mappings").glob("[!_]*.yaml"))
# The mappings that write EvalPort. The others read it, and share one sample.
IMPORTER_NAMES = [name for name in MAPPING_NAMES if not name.startswith("to-")]
PROGRAM = str(Path(sys.executable).with_name("mapengine"))
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the real data is not beside this checkout")

ROWS = """\
mapengine: 1
sources:
  rows: {{files: "{files}"}}
outputs:
  out:
    fields:
      items:
        for: {{row: rows}}
        fields:
{fields}
"""


def get_sample_directory(name):
    return FIXTURES / (name if name in IMPORTER_NAMES else "evalport")


def get_released_path(name):
    return RELEASED / "mappings" / f"{name}.yaml"


def load_released_mapping(name):
    return mapengine.load(get_released_path(name))


def read_released_text(name):
    """Return the text of a released mapping with an absolute `sample` path, so that it loads from any directory."""
    return get_released_path(name).read_text("utf-8").replace("../fixtures", str(SAMPLES))


def convert_sample(mapping, **options):
    return mapping.apply(mapping.sample, **options)


class Workspace:
    def __init__(self, path):
        self.path = path

    def write_file(self, name, content):
        """Write bytes or a string unchanged, a list to a .jsonl file as lines, and anything else as JSON."""
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list) and name.endswith(".jsonl"):
            content = "".join(json.dumps(row) + "\n" for row in content)
        elif not isinstance(content, str | bytes):
            content = json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def load_mapping(self, text, name="m.yaml"):
        return mapengine.load(self.write_file(name, textwrap.dedent(text)))

    def load_rows_mapping(self, fields, files="rows.*"):
        """Return a mapping that makes an item of each `row`. Its first field is on line 10."""
        indented = textwrap.indent(textwrap.dedent(fields).strip("\n"), " " * 10)
        return self.load_mapping(ROWS.format(files=files, fields=indented))

    def convert_rows(self, fields, rows):
        return self.load_rows_mapping(fields).apply(self.write_file("rows.jsonl", rows)).documents["out.json"]["items"]

    def collect_problems(self, fields, rows):
        with pytest.raises(mapengine.MapengineError) as caught:
            self.convert_rows(fields, rows)
        return caught.value.problems

    def copy_sample(self, name, samples=SAMPLES):
        """Copy the sample of the mapping `name` to `input/`, and return that directory."""
        return Path(shutil.copytree(samples / name, self.path / "input"))

    def run_command(self, *arguments, env=None, **options):
        command = [PROGRAM, *map(str, arguments)]
        process = subprocess.run(
            command, capture_output=True, encoding="utf-8", env=os.environ | (env or {}), check=False, **options
        )
        assert "Traceback" not in process.stderr
        return process


def edit_json_file(path, change):
    """Change the JSON in a file, or each of its lines, in place."""
    text = path.read_text("utf-8")
    is_json_lines = text.startswith('{"')
    values = [json.loads(line) for line in text.split("\n") if line] if is_json_lines else [json.loads(text)]
    for value in values:
        change(value)
    path.write_text("".join(json.dumps(value, indent=None if is_json_lines else 1) + "\n" for value in values))


def make_key_renamer(old_key, new_key):
    def rename_key(record):
        if old_key in record:
            record[new_key] = record.pop(old_key)

    return rename_key


def read_files(directory):
    return {
        str(path.relative_to(directory)): path.read_bytes()
        for path in sorted(Path(directory).rglob("*"))
        if path.is_file()
    }


def read_documents(directory):
    return {name: content for name, content in read_files(directory).items() if not name.startswith(".mapengine")}


def collect_problems(action):
    """Return the problems of the error that `action` must raise."""
    with pytest.raises(mapengine.MapengineError) as caught:
        action()
    return caught.value.problems


def get_error_codes(action):
    return [problem.code for problem in collect_problems(action)]


def get_error_text(action):
    with pytest.raises(mapengine.MapengineError) as caught:
        action()
    return str(caught.value)


def index_results(document):
    """Return the results of `document` by test case id, or by (id, attempt) if they have an attempt."""
    results_by_key = {}
    for result in document["results"]:
        test_case_id = result["test_case_id"]
        key = (test_case_id, result["attempt"]) if "attempt" in result else test_case_id
        results_by_key[key] = result
    return results_by_key


def summarize_result(result):
    return result["passed"], result["grader_results"][0]["score"], result.get("error", {}).get("type")
