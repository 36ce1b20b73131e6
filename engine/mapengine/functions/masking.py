"""The implementation of the expression function that masks credentials."""

from typing import Any

from ..redaction import redact


def mask_credentials(value: Any) -> Any:
    """Masks credentials in a field that the target does not mask automatically."""
    return redact(value)
