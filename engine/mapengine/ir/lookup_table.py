"""The `values` table of a rule or of a `formerly` entry."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..runtime.values import are_equal, make_hashable


class LookupTable(Mapping[Any, Any]):
    """An ordered mapping whose keys are compared as JSON values: unlike in a dict, true is not 1 and false is not 0."""

    def __init__(self, entries: list[tuple[Any, Any]]) -> None:
        self.entries = entries
        self._results = {make_hashable(key): result for key, result in entries}

    def __getitem__(self, key: Any) -> Any:
        return self._results[make_hashable(key)]

    def __iter__(self) -> Iterator[Any]:
        return (key for key, _ in self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LookupTable) or len(other) != len(self):
            return False
        return all(key in other and are_equal(other[key], result) for key, result in self.entries)

    def __repr__(self) -> str:
        return f"LookupTable({self.entries!r})"
