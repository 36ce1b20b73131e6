"""Changes in what an empty value means, which only the records themselves show."""

import re
from collections.abc import Iterator
from typing import Any

from ..diagnostics import preview_value
from ..runtime.paths import FieldPath, format_path, iterate_values
from .compare import Comparison
from .findings import Finding
from .names import points_to, words_of
from .rename_scoring import SEVERAL

_EMPTY: tuple[Any, ...] = (None, "", [], {})
_NOTHING = ("", "none", "null", "nil", "n/a", "nan", "-")


class Emptied:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        used = [path for path in comparison.expected.value_paths if comparison.before.get(path) and path]
        used = list(filter(comparison.found.get, used))
        self._successions = [(old, new) for new in comparison.new for old in used if _succeeds(old, new)]
        self._never_null = list(filter(self._is_no_longer_null, used))

    @property
    def needs_records(self) -> bool:
        return bool(self._successions or self._never_null)

    def _is_no_longer_null(self, path: FieldPath) -> bool:
        was, now = self.comparison.before.get(path), self.comparison.found.paths[path]
        was_never_empty = was and was.is_well_known and was.types == {"null", "string"} and was.length and was.length[0]
        is_meant = not self.comparison.expected.is_passed_through(path)
        return bool(was_never_empty) and now.types == {"string"} and now.count >= SEVERAL and is_meant

    def errors(self, records: list[Any]) -> Iterator[Finding]:
        finding = self.comparison.finding
        for old, new in self._successions:
            holders = [each for each in _values(records, old[:-1]) if isinstance(each, dict)]
            beside = [each.get(old[-1], NotImplemented) for each in holders if each.get(new[-1]) not in _EMPTY]
            if beside and all(value in _EMPTY for value in beside):
                yield finding(
                    "gone", True, old, len(beside), f"is empty wherever the new field `{format_path(new)}` has a value."
                )
        for path in self._never_null:
            values = _values(records, path)
            blanks = [value for value in values if str(value).casefold() in _NOTHING]
            if 2 * len(blanks) > len(values):
                message = f"is now {preview_value(blanks[0])} instead of null, which rules treat as a value."
                hint = f"If it means null, add `values: {{{preview_value(blanks[0])}: null}}` under `formerly`."
                yield finding("reworded", True, path, len(blanks), message, hint)


def _values(records: list[Any], path: FieldPath) -> list[Any]:
    return [value for record in records for _, value in iterate_values(record, path)]


def _succeeds(old: FieldPath, new: FieldPath) -> bool:
    """As `final_answer`, `answer_v2` and `answer_file` do `raw_answer`, and `answer_format` does not."""
    if old[:-1] != new[:-1]:
        return False
    ours, theirs = words_of(str(old[-1])), words_of(str(new[-1]))
    theirs = theirs[:-1] if theirs and re.fullmatch(r"v?\d+|new", theirs[-1]) else theirs
    return bool(ours) and (theirs[-1:] == ours[-1:] or points_to(old, new))
