"""Sorts, deduplicates, numbers and groups rows. A row is a dict of a table's variables."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from .values import NUMBER_TYPES, Entity, make_hashable

Row = dict[str, Any]
# A row, its `sort` values, its `distinct` values, and then the values for each `number` variable.
KeyedRow = tuple[Any, ...]
SORT_KEY_INDEX = 1
DISTINCT_KEY_INDEX = 2
FIRST_NUMBER_KEY_INDEX = 3


def make_sort_key(value: Any) -> tuple[Any, ...]:
    """Return a key that orders all values: NaN, null, booleans, numbers, strings, lists, then objects.

    Lists are compared by element, and objects by member in the order of their keys. Records and files come last and
    are all equal, since only some of their fields may be loaded.
    """
    if isinstance(value, list):
        return (5, *map(make_sort_key, value))
    if type(value) in NUMBER_TYPES:
        is_nan = value != value
        return (0,) if is_nan else (3, value)
    if isinstance(value, str):
        return (4, value)
    if isinstance(value, Entity):
        return (7,)
    if isinstance(value, dict):
        return (6, *((key, make_sort_key(value[key])) for key in sorted(value)))
    return (1,) if value is None else (2, value)


def sort_rows(keyed_rows: list[KeyedRow]) -> None:
    """Sort `keyed_rows` in place. Rows with equal keys keep their order."""
    keyed_rows.sort(key=lambda keyed_row: make_sort_key(keyed_row[SORT_KEY_INDEX]))


def deduplicate_rows(keyed_rows: list[KeyedRow], on_duplicate: Callable[[Row, Row], None]) -> list[KeyedRow]:
    """Return the first row for each `distinct` key. Call `on_duplicate` with that row and each later one."""
    first_by_key: dict[Hashable, KeyedRow] = {}
    for keyed_row in keyed_rows:
        first = first_by_key.setdefault(make_hashable(keyed_row[DISTINCT_KEY_INDEX]), keyed_row)
        if first is not keyed_row:
            on_duplicate(first[0], keyed_row[0])
    return list(first_by_key.values())


def number_rows(keyed_rows: list[KeyedRow], variables: Sequence[str]) -> None:
    """Set each of `variables` to the row's count from 1, among the rows that have the same key for that variable."""
    for key_index, variable in enumerate(variables, FIRST_NUMBER_KEY_INDEX):
        counts: dict[Hashable, int] = {}
        for keyed_row in keyed_rows:
            key = make_hashable(keyed_row[key_index])
            counts[key] = counts.get(key, 0) + 1
            keyed_row[0][variable] = counts[key]


def group_rows(rows: list[Row], key_variables: Sequence[str], members_variable: str) -> dict[Hashable, Row]:
    """Return a row for each distinct value of `key_variables`, under that value and in order of first appearance."""
    groups: dict[Hashable, Row] = {}
    # Many rows hold the very same objects, such as an agent's settings. Those are hashed only once.
    members_by_object_ids: dict[tuple[int, ...], list[Row]] = {}
    for row in rows:
        values = [row[variable] for variable in key_variables]
        object_ids = tuple(map(id, values))
        members = members_by_object_ids.get(object_ids)
        if members is None:
            new_group = {**dict(zip(key_variables, values, strict=True)), members_variable: []}
            members = groups.setdefault(make_hashable(values), new_group)[members_variable]
            members_by_object_ids[object_ids] = members
        members.append(row)
    return groups
