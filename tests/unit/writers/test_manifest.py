import json

import pytest

from mapengine.runtime.codes import Code
from support.helpers import get_error_codes, read_documents, read_files
from support.output_mappings import DOCUMENT_PER_ROW, write_documents

MANIFEST_PATH = "out/.mapengine-manifest"


def read_manifest(workspace):
    return json.loads((workspace.path / MANIFEST_PATH).read_bytes())


def test_entry_has_released_keys(workspace):
    write_documents(workspace, {"a": 1})
    assert list(read_manifest(workspace)["a.json"]) == ["by", "checksums", "from", "input", "sample", "wanted"]


def test_manifest_contains_no_input_path(workspace):
    input_path = workspace.write_file("private/run.json", {"name": "a", "n": 1})
    workspace.load_mapping(DOCUMENT_PER_ROW).write(input_path, out="out")
    assert b"private" not in read_files("out")[".mapengine-manifest"]


@pytest.mark.parametrize("malformed_fields", [{"from": 5}, {"from": {"rows": [1]}}, {"wanted": []}, {"checksums": "x"}])
def test_file_with_malformed_entry_is_not_overwritten(workspace, malformed_fields):
    write_documents(workspace, {"a": 1})
    workspace.write_file(MANIFEST_PATH, {"a.json": read_manifest(workspace)["a.json"] | malformed_fields})
    assert get_error_codes(lambda: write_documents(workspace, {"a": 2})) == [Code.OUTPUT_EXISTS]


def test_output_is_not_read_as_input(workspace):
    workspace.write_file("rows.jsonl", [{"name": "a", "n": 1}])
    for _ in range(2):
        report = workspace.load_mapping(DOCUMENT_PER_ROW).write(".", out="out")
        assert [document.name for document in report.documents] == ["a.json"]


def test_file_name_is_utf8_under_ascii_locale(workspace):
    workspace.load_mapping(DOCUMENT_PER_ROW)
    workspace.write_file("rows.jsonl", [{"name": "潮", "n": 1}])
    environment = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    for _ in range(2):
        assert workspace.run_command("apply", "m.yaml", "rows.jsonl", env=environment).returncode == 0
    assert list(read_documents("out")) == ["潮.json"]
