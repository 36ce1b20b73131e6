"""Finds the records and files in rows."""

from collections.abc import Iterable
from typing import Any

from ..readers.records import Record, RecordLocation, SourceFile
from ..runtime.rows import Row

ENTITY_TYPES = frozenset({Record, SourceFile})


def find_records(value: Any) -> list[Record | SourceFile]:
    """Return `value` if it is a record or a file, or those that it holds if it is a row."""
    if type(value) in ENTITY_TYPES:
        return [value]
    if type(value) is dict:
        return [member for member in value.values() if type(member) in ENTITY_TYPES]
    return []


def find_row_location(row: Row) -> RecordLocation | None:
    """Return the location of the first record or file in `row`."""
    for value in row.values():
        if type(value) in ENTITY_TYPES:
            return value.location  # type: ignore[no-any-return]
    return None


def mark_used(values: Iterable[Any]) -> None:
    """Mark the records and files among `values`, and in those that are rows. The report counts the unmarked ones."""
    for value in values:
        if type(value) is dict:
            for member in value.values():
                if type(member) in ENTITY_TYPES:
                    member.is_used = True
        elif type(value) in ENTITY_TYPES:
            value.is_used = True
