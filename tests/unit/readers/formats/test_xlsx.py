"""XLSX: cell values, formulas, and the choice of sheet."""

import datetime
import io
import zipfile

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import get_error_codes
from support.input_files import convert_items, encode_xlsx, load_source_mapping

FIELDS = "id: row.id\ntext: row.text"
RECORDS = [{"id": "1", "text": "a"}, {"id": "2", "text": "b"}]
HEADER = ["id", "text"]
SPLIT_WORKBOOK = encode_xlsx(one=[HEADER, [1, "a"]], two=[HEADER, [2, "b"]])


def test_cells_are_strings(workspace):
    cells = {
        "integer": (3.0, "3"),
        "fraction": (0.25, "0.25"),
        "boolean": (True, "true"),
        "date": (datetime.date(2026, 3, 1), "2026-03-01"),
        "midnight": (datetime.datetime(2026, 3, 1), "2026-03-01T00:00:00"),
        "duration": (datetime.timedelta(minutes=2), "120"),
        "error": ("#DIV/0!", "#DIV/0!"),
        "escape": ("a_x000D_\nb", "a\r\nb"),
        "empty": (None, ""),
    }
    path = workspace.write_file("rows.xlsx", encode_xlsx(a=[list(cells), [value for value, _ in cells.values()]]))
    assert mapengine.read(path) == [{name: expected for name, (_, expected) in cells.items()}]


def test_formula_gives_stored_value_despite_wrong_dimensions(workspace):
    workbook = encode_xlsx(a=[["a", "b"], ["=1+1", '=""']])
    with zipfile.ZipFile(io.BytesIO(workbook)) as original, zipfile.ZipFile("rows.xlsx", "w") as edited:
        for name in original.namelist():
            content = original.read(name).replace(b"1+1</f>", b"1+1</f><v>2</v>").replace(b'r="B2"', b'r="B2" t="str"')
            edited.writestr(name, content.replace(b'ref="A1:B2"', b'ref="A1"'))
    assert mapengine.read("rows.xlsx") == [{"a": "2", "b": ""}]


def test_mapped_columns_select_sheet(workspace):
    workbook = encode_xlsx(notes=[["id", "remark"], [1, "Late."]], data=[HEADER, [1, "a"], [2, "b"]])
    assert convert_items(workspace.load_rows_mapping(FIELDS), workspace.write_file("rows.xlsx", workbook)) == RECORDS


def test_several_matching_sheets_are_error(workspace):
    path = workspace.write_file("rows.xlsx", SPLIT_WORKBOOK)
    assert get_error_codes(lambda: workspace.load_rows_mapping(FIELDS).apply(path)) == [Code.AMBIGUOUS_SHEET]


@pytest.mark.parametrize(("expression", "expected"), [("two", RECORDS[1:]), ("*[]", RECORDS)])
def test_records_expression_selects_sheets(workspace, expression, expected):
    mapping = load_source_mapping(workspace, FIELDS, f'files: "rows.*", records: "{expression}"')
    assert convert_items(mapping, workspace.write_file("rows.xlsx", SPLIT_WORKBOOK)) == expected
