"""Finds the header among the rows of a CSV file or a worksheet, and converts the rows below it to records."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ..errors import LineError, make_decode_error
from ..records import LocatedValue, RecordLocation

Cells = list[str]
# The record of a row, or the error in that row, with its line number.
RowResult = tuple[dict[str, str] | LineError, int]

# The number of rows from which the layout of a table is inferred.
SAMPLE_ROW_COUNT = 50
# The header is one of this many first rows. Those above it are titles.
MAX_HEADER_ROWS = 10
# A number, a percentage, a date or a time.
_NUMERIC_CELL = re.compile(r"\s*[-+]?\d[\d.,:/ -]*%?\s*")


class TableRow(NamedTuple):
    """A row with at least one non-blank cell."""

    cells: Cells
    line: int


def read_table(rows: Iterator[TableRow], sample: list[TableRow], expected: Collection[str]) -> Iterator[RowResult]:
    """Yield the record or the error of each row after the first, which is the header. Raises LineError.

    `sample` holds some of the rows below the header. A column that is unnamed, and blank in `sample`, is omitted.
    """
    header = next(rows)
    names = _resolve_column_names(header.cells, expected)
    while not names[-1]:
        names.pop()
    columns = _select_columns(names, sample, header.line)
    width = len(names)
    omits_columns = len(columns) < width
    for cells, line in rows:
        if len(cells) < width or any(cells[width:]):
            yield LineError(f"the row's cell count is {len(cells)}, but the header's is {width}", line), line
        elif omits_columns and any(cell.strip() for index, cell in enumerate(cells) if index not in columns):
            yield LineError("the row has a value in a column without a name", line), line
        else:
            yield {name: cells[index] for index, name in columns.items()}, line


def locate_rows(results: Iterable[RowResult], path: str, format_label: str) -> list[LocatedValue]:
    """Return each record with its location, and each LineError as a DecodeError."""
    documents: list[LocatedValue] = []
    for result, line in results:
        location = RecordLocation(path, line=line)
        if isinstance(result, LineError):
            documents.append((make_decode_error(result, location, format_label), location))
        else:
            documents.append((result, location))
    return documents


def find_header_index(sample: list[TableRow], expected: Collection[str]) -> int:
    """Return the index of the row that names the most `expected` columns, or else of the first row below any titles.

    Raises LineError if that row could equally be a title.
    """
    match_counts = count_expected_columns(sample, expected)
    if max(match_counts):
        return match_counts.index(max(match_counts))
    rows = [row.cells for row in sample]
    header_index = _skip_titles(rows)
    if header_index + 2 < len(rows) and _may_be_title(*rows[header_index : header_index + 3]):
        reason = "the row may be the header or a title. Remove the title, or the spaces after the header's delimiters"
        raise LineError(reason, sample[header_index].line)
    return header_index


def count_expected_columns(rows: list[TableRow], expected: Collection[str]) -> list[int]:
    """Return, for each row that could be the header, how many of the `expected` columns it names."""
    return [
        len(set(_resolve_column_names(row.cells, expected)).intersection(expected)) for row in rows[:MAX_HEADER_ROWS]
    ]


def is_numeric_cell(cell: str) -> bool:
    return _NUMERIC_CELL.fullmatch(cell) is not None


def has_space_after_delimiters(cells: Cells) -> bool:
    return len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])


def _skip_titles(rows: list[Cells]) -> int:
    """Return the index of the header, given that titles are narrower than it and that the rows below it are not."""
    first_index = next((index for index, cells in enumerate(rows) if any(cells[1:])), 0)
    candidate_indexes = range(first_index, min(len(rows), MAX_HEADER_ROWS))
    widest_index = max(candidate_indexes, key=lambda index: _get_width(rows[index]), default=first_index)
    widest_row = rows[widest_index]
    rows_below = rows[widest_index + 1 :]
    if not rows_below or any(map(is_numeric_cell, widest_row)):
        return first_index
    return widest_index if min(map(len, rows_below)) >= _get_width(widest_row) else first_index


def _get_width(cells: Cells) -> int:
    """Return the number of cells up to the last non-blank one."""
    return max(number for number, cell in enumerate(cells, 1) if cell.strip())


def _may_be_title(first_row: Cells, second_row: Cells, third_row: Cells) -> bool:
    """Return True if `first_row` looks like a sentence, `second_row` like a header, and `third_row` like data."""
    return (
        has_space_after_delimiters(first_row)
        and all(map(str.isidentifier, second_row))
        and not all(map(str.isidentifier, third_row))
    )


def _resolve_column_names(cells: Cells, expected: Collection[str]) -> list[str]:
    """Return the stripped cells. One that differs only in case from a missing `expected` column takes its name."""
    names = [cell.strip() for cell in cells]
    missing_names = {name.lower(): name for name in sorted(set(expected).difference(names))}
    return [name if name in expected else missing_names.get(name.lower(), name) for name in names]


def _select_columns(names: list[str], sample: list[TableRow], header_line: int) -> dict[int, str]:
    """Return the name, by index, of each column that has a name or a value. Raises LineError for a duplicate."""
    columns = {index: name for index, name in enumerate(names) if name or _has_values(sample, index)}
    for name, count in Counter(columns.values()).items():
        if count > 1:
            description = f"named `{name}`" if name else "without a name"
            raise LineError(f"the header has {count} columns {description}", header_line)
    return columns


def _has_values(rows: list[TableRow], column_index: int) -> bool:
    return any(column_index < len(row.cells) and row.cells[column_index].strip() for row in rows)
