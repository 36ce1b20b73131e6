"""Decodes CSV as spreadsheet programs save it, and detects its delimiter.

`csv.Sniffer` is not used, because it fails on title rows and on files with one column.
"""

import csv
import io
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from ...runtime import limits
from ..errors import LineError
from .base import Documents
from .tables import (
    MAX_HEADER_ROWS,
    SAMPLE_ROW_COUNT,
    Cells,
    TableRow,
    find_header_index,
    has_space_after_delimiters,
    is_numeric_cell,
    locate_rows,
    read_table,
)

_DELIMITERS = ",;\t|"
# No text file contains it, so each line is one cell.
_NO_DELIMITER = "\0"
_DELIMITER_SAMPLE_BYTES = 4 * limits.MEGABYTE


def decode_csv_file(content: bytes, path: str, expected: Collection[str]) -> Documents:
    """Return the rows of UTF-8 `content`, with every cell as a string. The `expected` columns identify the header."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    delimiter = _detect_delimiter(content, expected)
    sample = _read_sample(content, delimiter)
    if not sample:
        return []
    header_index = find_header_index(sample, expected)
    skips_spaces = has_space_after_delimiters(sample[header_index].cells)
    rows = _parse_rows(content, delimiter, strict=True, skipinitialspace=skips_spaces)
    results = read_table(islice(rows, header_index, None), sample[header_index + 1 :], expected)
    return locate_rows(results, path, "CSV")


def _parse_rows(content: bytes, delimiter: str, **dialect: Any) -> Iterator[TableRow]:
    """Yield the non-blank rows. Raises LineError."""
    reader = csv.reader(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline=""), delimiter=delimiter, **dialect)
    line = 1
    try:
        for cells in reader:
            if len(cells) > limits.CSV_ROW_CELLS:
                raise LineError(f"the row exceeds the limit of {limits.CSV_ROW_CELLS:,} cells", line)
            if any(map(str.strip, cells)):
                yield TableRow(cells, line)
            line = reader.line_num + 1
    except csv.Error as error:
        raise LineError(str(error), line) from None


def _read_sample(content: bytes, delimiter: str) -> list[TableRow]:
    return list(islice(_parse_rows(content, delimiter, strict=False), SAMPLE_ROW_COUNT))


def _detect_delimiter(content: bytes, expected: Collection[str]) -> str:
    # The slice can end inside a character.
    prefix = content[:_DELIMITER_SAMPLE_BYTES].decode(errors="ignore").encode()
    delimiter = max(_DELIMITERS, key=lambda candidate: _score_delimiter(prefix, candidate))
    rows = [row.cells for row in _read_sample(content, delimiter)]
    return _NO_DELIMITER if _has_one_column(rows, delimiter, expected) else delimiter


def _score_delimiter(content: bytes, delimiter: str) -> tuple[int, int]:
    """Return how many sampled rows with several values have the most common width, and that width.

    Both are 0 if no row that could be the header has that width.
    """
    rows = [row.cells for row in _read_sample(content, delimiter)]
    row_counts = Counter(len(cells) for cells in rows if _count_values(cells) > 1)
    row_count, width = max(((count, width) for width, count in row_counts.items()), default=(0, 0))
    has_header = any(len(cells) == width for cells in rows[:MAX_HEADER_ROWS])
    return (row_count, width) if has_header else (0, 0)


def _count_values(cells: Cells) -> int:
    return sum(1 for cell in cells if cell.strip())


def _has_one_column(rows: list[Cells], delimiter: str, expected: Collection[str]) -> bool:
    """Return True if the header has one cell, and `delimiter` occurs only inside values such as `0,5` or `yes; no`."""
    first_split_index = next((index for index, cells in enumerate(rows) if len(cells) > 1), 0)
    if first_split_index == 0:
        return False
    split_row = rows[first_split_index]
    if any(cell.strip() in expected for cell in split_row):
        return False
    is_sentence = delimiter != "," and has_space_after_delimiters(split_row)
    is_below_header = any(cells[0].strip() in expected for cells in rows[:first_split_index])
    return is_sentence or is_below_header or all(map(is_numeric_cell, split_row))
