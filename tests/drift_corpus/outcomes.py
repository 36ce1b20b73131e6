"""What can happen when a mapping converts a changed input."""

from enum import StrEnum

# Planted in ignored fields. It consists of plain words, so that redaction cannot hide a leak.
CANARY = "heliotrope quay"


class Outcome(StrEnum):
    # `apply` produced correct documents.
    CONVERTED = "converted"
    # `apply` reported an error, and `--fix` either did not run or did not repair the mapping.
    STOPPED = "stopped"
    # `apply` reported an error. After `--fix`, both the old and the new input convert correctly.
    FIXED = "fixed"
    # `apply` produced wrong documents, and no error.
    SILENT = "silent"
    # `apply` reported an error for a harmless change.
    FALSE_ALARM = "false alarm"
    # After `--fix`, the old or the new input converts to wrong documents.
    WRONG_FIX = "wrong fix"


FAILURES = frozenset({Outcome.SILENT, Outcome.FALSE_ALARM, Outcome.WRONG_FIX})
