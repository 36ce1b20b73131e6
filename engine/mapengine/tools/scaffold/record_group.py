"""The unit that the scaffolder analyzes: sample files whose records have similar keys."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from ...runtime.values import NO_VALUE, get_nested_value, make_hashable

type KeyPath = tuple[str, ...]
type Record = dict[str, Any]


@dataclass(eq=False)
class RecordGroup:
    """The records of similar files. A group can become one source of the mapping."""

    records: list[Record]
    # The expression that selects the records, if they are nested in each file's top-level object.
    records_expression: str = ""
    file_paths: list[str] = field(default_factory=list)
    # Empty if the file extension determines the format.
    format: str = ""

    def get_values(self, key_path: KeyPath) -> list[Any]:
        """Return each record's value at `key_path`, with None where it is absent."""
        values = (get_nested_value(record, key_path) for record in self.records)
        return [None if value is NO_VALUE else value for value in values]

    def count_max_repeats(self, key_path: KeyPath) -> int:
        """Return how many records have the most common value at `key_path`."""
        return max(Counter(map(make_hashable, self.get_values(key_path))).values())
