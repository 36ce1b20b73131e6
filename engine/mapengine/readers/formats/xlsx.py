"""Decodes XLSX. Every cell is a string, as in CSV, so that one mapping reads both formats."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from typing import Any

from openpyxl import load_workbook
from openpyxl.styles.numbers import is_datetime

from ...runtime.codes import Code
from ...runtime.values import format_scalar
from ..errors import DecodeError, LineError, UserActionRequiredError, check_size
from ..io import get_decompression_limit
from ..records import RecordLocation
from .base import Documents
from .tables import (
    SAMPLE_ROW_COUNT,
    RowResult,
    TableRow,
    count_expected_columns,
    find_header_index,
    locate_rows,
    read_table,
)

# The non-blank rows of a worksheet, without their trailing empty cells.
Sheet = list[TableRow]
# A sheet name, a row number and a column index.
_CellAddress = tuple[str, int, int]

# How XLSX stores a control character, such as a carriage return.
_ESCAPED_CHARACTER = re.compile(r"_x(00[01][0-9A-Fa-f])_")
# The cell of a formula for which the file stores no result.
_UNCALCULATED = "\0"
_FORMULA_TYPE = "f"
_NUMBER_TYPE = "n"


def decode_workbook(content: bytes, path: str, expected: Collection[str], by_sheet: bool) -> Documents:
    """Return the rows of the sheet that has the `expected` columns or, with `by_sheet`, one object of all sheets."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        decompressed_size = sum(member.file_size for member in archive.infolist())
    check_size(decompressed_size, get_decompression_limit(len(content)), RecordLocation(path))
    sheets = _load_sheets(content)
    if by_sheet:
        records = {name: _read_valid_records(name, sheet, expected) for name, sheet in sheets.items()}
        return [(records, RecordLocation(path))]
    sheet = _select_sheet(sheets, expected, path)
    if sheet is None:
        return []
    return locate_rows(_read_sheet(sheet, expected), path, "XLSX")


def _select_sheet(sheets: dict[str, Sheet], expected: Collection[str], path: str) -> Sheet | None:
    """Return the sheet that names the most `expected` columns, or None if no sheet has a row below a header.

    Raises DecodeError if another sheet names over half as many.
    """
    match_counts = {
        name: max(count_expected_columns(sheet, expected)) for name, sheet in sheets.items() if len(sheet) > 1
    }
    if not match_counts:
        return None
    best_name = max(match_counts, key=match_counts.__getitem__)
    best_count = match_counts.pop(best_name)
    other_names = [name for name, count in match_counts.items() if count > best_count / 2 or not expected]
    if not other_names:
        return sheets[best_name]
    sheet_list = " and ".join(f"`{name}`" for name in [best_name, *other_names])
    message = f"The sheets {sheet_list} could each contain the records."
    hint = 'Save each as a file, or set the source\'s `records` to a sheet name, or to "*[]" for all rows.'
    if best_count > 1:
        raise UserActionRequiredError(message, RecordLocation(path), Code.AMBIGUOUS_SHEET, hint)
    # With so few of the columns, the workbook may be unrelated to the mapping.
    raise DecodeError(message, RecordLocation(path), code=Code.AMBIGUOUS_SHEET, hint=hint)


def _read_sheet(sheet: Sheet, expected: Collection[str]) -> Iterator[RowResult]:
    """Yield the record or the error of each row below the header. Raises LineError."""
    sheet_width = max(len(row.cells) for row in sheet)
    sample = [_pad_row(row, sheet_width) for row in sheet[:SAMPLE_ROW_COUNT]]
    header_index = find_header_index(sample, expected)
    header_width = len(sheet[header_index].cells)
    rows = (_pad_row(row, header_width) for row in sheet[header_index:])
    for result, line in read_table(rows, sample[header_index + 1 :], expected):
        if isinstance(result, dict) and _UNCALCULATED in result.values():
            reason = "a formula in the row has no stored value. Open the file in a spreadsheet program, and save it"
            yield LineError(reason, line), line
        else:
            yield result, line


def _pad_row(row: TableRow, width: int) -> TableRow:
    return TableRow(row.cells + [""] * (width - len(row.cells)), row.line)


def _read_valid_records(sheet_name: str, sheet: Sheet, expected: Collection[str]) -> list[dict[str, str]]:
    """Return the records of a sheet. Raises LineError, which names the sheet, at the first invalid row."""
    records = []
    try:
        for result, _ in _read_sheet(sheet, expected):
            if isinstance(result, LineError):
                raise result
            records.append(result)
    except LineError as error:
        raise LineError(f"in the sheet `{sheet_name}`, {error}", error.line) from None
    return records


def _load_sheets(content: bytes) -> dict[str, Sheet]:
    """Return the visible, non-empty sheets by name."""
    # openpyxl returns either formulas or their stored values, so a workbook with formulas is loaded twice.
    formula_addresses: set[_CellAddress] = set()
    sheets = _load_cells(content, formula_addresses, data_only=False)
    if formula_addresses:
        sheets = _load_cells(content, formula_addresses, data_only=True)
    return sheets


def _load_cells(content: bytes, formula_addresses: set[_CellAddress], data_only: bool) -> dict[str, Sheet]:
    sheets = {}
    with warnings.catch_warnings(action="ignore"):  # they concern styles and extensions, which are not read
        workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=data_only, keep_links=False)
        for worksheet in workbook.worksheets:
            if worksheet.sheet_state == "visible":
                sheets[worksheet.title] = list(_load_rows(worksheet, formula_addresses))
    return {name: sheet for name, sheet in sheets.items() if sheet}


def _load_rows(worksheet: Any, formula_addresses: set[_CellAddress]) -> Iterator[TableRow]:
    """Yield the non-blank rows. Adds each formula to `formula_addresses`, and marks those in it that have no value."""
    worksheet.reset_dimensions()  # some programs store wrong dimensions, which would truncate the table
    for line, row in enumerate(worksheet.iter_rows(), 1):
        cells = [_format_cell(cell) for cell in row]
        for index, cell in enumerate(row):
            address = worksheet.title, line, index
            if cell.data_type == _FORMULA_TYPE:
                formula_addresses.add(address)
            elif cell.value is None and cell.data_type == _NUMBER_TYPE and address in formula_addresses:
                cells[index] = _UNCALCULATED
        while cells and not cells[-1]:
            cells.pop()
        if any(map(str.strip, cells)):
            yield TableRow(cells, line)


def _format_cell(cell: Any) -> str:
    value = cell.value
    match value:
        case None:
            return ""
        case str():
            return _ESCAPED_CHARACTER.sub(lambda match: chr(int(match[1], 16)), value)
        case datetime.datetime() if _is_date_without_time(cell):
            return value.date().isoformat()
        case datetime.date() | datetime.time():
            return value.isoformat()
        case datetime.timedelta():
            return format_scalar(value.total_seconds())
    return format_scalar(value)


def _is_date_without_time(cell: Any) -> bool:
    return bool(cell.value.time() == datetime.time() and is_datetime(cell.number_format.lower()) == "date")
