"""Finds the partitions whose results depend on each other, and which must therefore run as one.

The planner has shown that rows of two partitions can interact only through equal keys: in `distinct`, `number`,
`group`, a join, or the id by which one document refers to another. Each partition records the keys that it writes and
reads. Two partitions conflict if one writes a key that the other writes or reads, or if their documents interleave.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..compiler.partition_planner import PartitionPlan
from ..ir.rules import Rule
from ..runtime.joins import JoinKey
from ..runtime.rows import DISTINCT_KEY_INDEX, FIRST_NUMBER_KEY_INDEX, SORT_KEY_INDEX, KeyedRow, Row, make_sort_key
from ..runtime.values import make_hashable

SortKey = tuple[Any, ...]
_DOCUMENT_ID = "document id"
_INVALID_CANDIDATE = "invalid candidate"


class OrderInterval(NamedTuple):
    """Bounds on where the documents of one file stand among all documents of their output.

    A bound has a sort key for each `sort` from the output down to the source, and then the index of the file.
    """

    output_name: str
    low: SortKey
    high: SortKey


class PartitionKeys(NamedTuple):
    written: set[Hashable]
    read: set[Hashable]
    # An interval for each document, in the order of the documents.
    document_order: list[OrderInterval]


class KeyRecorder:
    """Records the keys of one partition. `file_indexes` has the position of each of its files in the whole input."""

    def __init__(self, plan: PartitionPlan, file_indexes: dict[str, int]) -> None:
        self.keys = PartitionKeys(set(), set(), [])
        self._plan = plan
        self._file_indexes = file_indexes
        # For each sorting rule and file, the least and the greatest sort key of its rows.
        self._sort_bounds: dict[tuple[Rule, str], tuple[SortKey, SortKey]] = {}

    def record_arrangement(self, rule: Rule, keyed_rows: list[KeyedRow]) -> None:
        """Record the keys of rows that are already sorted and deduplicated."""
        if rule not in self._plan.row_paths or not keyed_rows:
            return
        first_key_index = DISTINCT_KEY_INDEX if rule.scope.distinct else FIRST_NUMBER_KEY_INDEX
        for key_index in range(first_key_index, len(keyed_rows[0])):
            self.keys.written.update([(rule.index, key_index, make_hashable(row[key_index])) for row in keyed_rows])
        if rule.scope.sort:
            for keyed_row in keyed_rows:
                sort_key = make_sort_key(keyed_row[SORT_KEY_INDEX])
                bounds_key = rule, self._find_file_path(rule, keyed_row[0])
                low, _ = self._sort_bounds.get(bounds_key, (sort_key, sort_key))
                self._sort_bounds[bounds_key] = low, sort_key

    def record_groups(self, rule: Rule, group_keys: Iterable[Hashable]) -> None:
        self.keys.written.update((rule.index, key) for key in group_keys)

    def record_lookup(self, rule: Rule, lookup_keys: list[JoinKey]) -> None:
        if rule in self._plan.joins:
            self.keys.read.update((rule.index, _normalize_join_key(key)) for key in lookup_keys)
            self.keys.read.add((_INVALID_CANDIDATE, rule.index))

    def record_candidate(self, rule: Rule, key: JoinKey) -> None:
        self.keys.written.add((rule.index, _normalize_join_key(key)))

    def record_invalid_candidate(self, rule: Rule) -> None:
        """Record that a candidate's key failed. Every lookup conflicts with it, since only a lookup reports it."""
        self.keys.written.add((_INVALID_CANDIDATE, rule.index))

    def record_document_ids(self, defined_id: Any, referenced_id: Any) -> None:
        if defined_id is not None:
            self.keys.written.add((_DOCUMENT_ID, make_hashable(defined_id)))
        if referenced_id is not None:
            self.keys.read.add((_DOCUMENT_ID, make_hashable(referenced_id)))

    def record_document_order(self, output_name: str, output_rule: Rule, scope: Row) -> None:
        path = self._find_file_path(output_rule, scope)
        bounds = [self._sort_bounds[rule, path] for rule in self._plan.sorting_rules[output_name]]
        file_index = self._file_indexes[path]
        low = (*(low for low, _ in bounds), file_index)
        high = (*(high for _, high in bounds), file_index)
        self.keys.document_order.append(OrderInterval(output_name, low, high))

    def _find_file_path(self, rule: Rule, row: Row) -> str:
        """Return the path of the file that a row of `rule` descends from."""
        value: Any = row
        for step in self._plan.row_paths[rule]:
            value = value[step]
        return value.file["path"]  # type: ignore[no-any-return]


def _normalize_join_key(key: JoinKey) -> JoinKey:
    """Return `key` with its integers as strings, since a join of 7 with "7" is an error that needs both sides."""
    return tuple(str(int(part)) if _is_integer(part) else part for part in key)  # type: ignore[call-overload]


def _is_integer(value: Any) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())


def find_conflict_groups(partitions: Sequence[PartitionKeys]) -> list[set[int]]:
    """Return disjoint sets of indexes into `partitions`. Each has partitions that conflict, directly or not."""
    groups_by_index: dict[int, set[int]] = {}
    for first_index, second_index in {*_find_key_conflicts(partitions), *_find_order_conflicts(partitions)}:
        first_group = groups_by_index.setdefault(first_index, {first_index})
        second_group = groups_by_index.setdefault(second_index, {second_index})
        if first_group is not second_group:
            smaller_group, larger_group = sorted([first_group, second_group], key=len)
            larger_group.update(smaller_group)
            groups_by_index.update(dict.fromkeys(smaller_group, larger_group))
    return [group for index, group in sorted(groups_by_index.items()) if index == min(group)]


def _find_key_conflicts(partitions: Sequence[PartitionKeys]) -> Iterator[tuple[int, int]]:
    writer_by_key: dict[Hashable, int] = {}
    for index, partition in enumerate(partitions):
        for key in partition.written:
            writer_index = writer_by_key.setdefault(key, index)
            if writer_index != index:
                yield writer_index, index
    for index, partition in enumerate(partitions):
        for key in partition.read:
            writer_index = writer_by_key.get(key, index)
            if writer_index != index:
                yield writer_index, index


def _find_order_conflicts(partitions: Sequence[PartitionKeys]) -> Iterator[tuple[int, int]]:
    """Yield the partitions whose intervals overlap, since their documents may interleave."""
    intervals = sorted(
        (interval, index) for index, partition in enumerate(partitions) for interval in partition.document_order
    )
    # The interval that reaches furthest so far, and its partition.
    furthest: OrderInterval | None = None
    furthest_index = 0
    for interval, index in intervals:
        is_same_output = furthest is not None and furthest.output_name == interval.output_name
        if furthest and is_same_output and interval.low <= furthest.high:
            if index != furthest_index:
                yield furthest_index, index
            if interval.high <= furthest.high:
                continue
        furthest = interval
        furthest_index = index
