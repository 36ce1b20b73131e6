import pytest

from mapengine.runtime.codes import Code
from support.helpers import get_error_codes

MAPPING_WITH_EXCLUSION = """\
mapengine: 1
sources:
  rows: {files: "*.json", exclude: {files: ["_*", "old/**"], reason: A draft.}}
outputs: {out: {fields: {items: {for: {row: rows}, fields: {path: row.path}}}}}
"""


@pytest.fixture
def input_directory(workspace):
    for path in ("in/a.json", "in/_b.json", "in/old/x/c.json"):
        workspace.write_file(path, {"path": path})
    return "in"


def test_excluded_files_are_counted(workspace, input_directory):
    converted = workspace.load_mapping(MAPPING_WITH_EXCLUSION).apply(input_directory)
    assert converted.documents["out.json"]["items"] == [{"path": "in/a.json"}]
    assert [(entry.subject, entry.count, entry.reason) for entry in converted.report.skipped] == [
        ("rows", 2, "A draft.")
    ]


def test_excluded_file_can_match_another_source(workspace, input_directory):
    text = MAPPING_WITH_EXCLUSION.replace("outputs:", '  drafts: {files: "_*.json"}\noutputs:')
    converted = workspace.load_mapping(text.replace("{row: rows}", "{row: drafts}")).apply(input_directory)
    assert converted.documents["out.json"]["items"] == [{"path": "in/_b.json"}]


def test_pattern_cannot_leave_input_directory(workspace):
    assert get_error_codes(lambda: workspace.load_rows_mapping("a: row.a", files="../a.json")) == [Code.PATTERN_INVALID]
