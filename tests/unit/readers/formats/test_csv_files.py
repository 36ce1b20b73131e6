"""CSV: delimiter and header detection."""

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import get_error_codes
from support.input_files import convert_items, encode_xlsx, read_records

HEADER_CASE_FILES = {"rows.csv": "ID,Ok\n1,FALSE", "rows.xlsx": encode_xlsx(a=[["ID", "Ok"], [1, False]])}


def test_cell_exceeds_default_field_size_limit(workspace):
    cell = "x" * 300_000
    assert read_records(workspace, workspace.write_file("rows.csv", f"a,b\n1,{cell}")) == [{"a": "1", "b": cell}]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",q\n0,a\n", [{"": "0", "q": "a"}]),
        ("q\nyes; no\nup; down\n", [{"q": "yes; no"}, {"q": "up; down"}]),
        ("score\n0,5\n1\n0,25\n", [{"score": "0,5"}, {"score": "1"}, {"score": "0,25"}]),
        ("Exported,2026-03-01\nid,q,n\n1,a,2\n", [{"id": "1", "q": "a", "n": "2"}]),
        ("Results, March,\nBy,the team,\n,,\nid,q,n\n1,a,2\n", [{"id": "1", "q": "a", "n": "2"}]),
        ("id,q\n1,a,\n2,b,\n", [{"id": "1", "q": "a"}, {"id": "2", "q": "b"}]),
    ],
)
def test_header_is_detected_in_narrow_table(workspace, text, expected):
    assert mapengine.read(workspace.write_file("rows.csv", text)) == expected


def test_mapped_columns_distinguish_header_from_title(workspace):
    path = workspace.write_file("rows.csv", "Exported;today\nid;score\n1;0,5\n")
    mapping = workspace.load_rows_mapping("id: row.id\nscore: number(row.score)")
    assert convert_items(mapping, path) == [{"id": "1", "score": 0.5}]


@pytest.mark.parametrize("name", HEADER_CASE_FILES)
def test_column_names_are_case_insensitive(workspace, name):
    mapping = workspace.load_rows_mapping("id: row.id\nok: boolean(row.ok)")
    assert convert_items(mapping, workspace.write_file(name, HEADER_CASE_FILES[name])) == [{"id": "1", "ok": False}]


@pytest.mark.parametrize("name", HEADER_CASE_FILES)
def test_false_cell_as_condition_is_error(workspace, name):
    mapping = workspace.load_rows_mapping("ok: {test: row.ok}")
    path = workspace.write_file(name, HEADER_CASE_FILES[name])
    assert get_error_codes(lambda: mapping.apply(path)) == [Code.STRING_CELL_CONDITION]
