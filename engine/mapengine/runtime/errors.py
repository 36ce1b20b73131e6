"""The exceptions that generated code raises."""

import difflib
from collections.abc import Iterable
from typing import Any

from .codes import Code
from .values import NO_VALUE

# Bounds the time of `difflib`, which is quadratic, on a name that comes from the input.
_MAX_COMPARED_LENGTH = 200


class BadValue(Exception):
    """A rule or a transform rejects `value`. The executor adds the rule and the record, and reports a Problem.

    `path` has the keys of a value that is absent or null.
    """

    def __init__(
        self,
        message: str,
        value: Any = NO_VALUE,
        hint: str = "",
        code: Code = Code.VALUE_INVALID,
        path: tuple[str, ...] = (),
    ) -> None:
        super().__init__(message)
        self.message = message
        self.value = value
        self.hint = hint
        self.code = code
        self.path = path
        # The Expression that failed and the Record that it read. A handler that knows one of them sets it.
        self.expression: Any = None
        self.record: Any = None


class NullResultError(BadValue):
    """A rule that requires a value gave null. A handler that knows the rule's expression names it in the message."""

    def __init__(self) -> None:
        super().__init__("The value is null.", code=Code.VALUE_NULL)


class AlreadyReportedError(Exception):
    """Aborts the rules that depend on a failure whose Problem is already recorded."""


def suggest_name(name: str, choices: Iterable[str], cutoff: float = 0.7) -> str:
    """Return a hint that names the choice most similar to `name`, or "" if none has a similarity of `cutoff`.

    Case is ignored, and an anagram always matches, since transposed letters score low in a short name.
    """
    folded_name = name.casefold()
    choices_by_folded_name = {choice.casefold(): choice for choice in choices}
    matches = [choice for choice in choices_by_folded_name if sorted(choice) == sorted(folded_name)]
    if not matches:
        prefix = folded_name[:_MAX_COMPARED_LENGTH]
        matches = difflib.get_close_matches(prefix, choices_by_folded_name, n=1, cutoff=cutoff)
    return f"Did you mean `{choices_by_folded_name[matches[0]]}`?" if matches else ""
