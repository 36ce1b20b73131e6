"""Encodes rows of cells as CSV."""

import csv
from collections.abc import Iterable, Iterator
from typing import Any


class _LineEncoder:
    """A file-like object whose `write` returns the encoded line, which `csv.writer` passes on from `writerow`."""

    def write(self, line: str) -> bytes:
        return line.encode("utf-8", "backslashreplace")


def encode_csv(rows: Iterable[Iterable[Any]], delimiter: str = ",") -> Iterator[bytes]:
    """Yield one UTF-8 line for each of `rows`. Cells are quoted as needed, and otherwise left unaltered."""
    return map(csv.writer(_LineEncoder(), delimiter=delimiter).writerow, rows)
