"""The implementations of the expression functions on times."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from .codes import Code
from .errors import BadValue

# Shorter strings of digits are ISO 8601 dates, such as 20260701.
_UNIX_SECONDS = re.compile(r"\d{9,}(\.\d+)?")


def format_timestamp(value: str | float) -> str:
    """Converts an ISO 8601 time or Unix seconds to RFC 3339, in UTC. A time without a time zone is read as UTC."""
    return _parse_time(value).isoformat().replace("+00:00", "Z")


def to_unix_seconds(value: str | float) -> float:
    """Converts a time to Unix seconds, for comparisons and arithmetic."""
    return _parse_time(value).timestamp()


@lru_cache(maxsize=16)  # several fields of one record often read the same time
def _parse_time(value: str | float) -> datetime:
    try:
        if not isinstance(value, str) or _UNIX_SECONDS.fullmatch(value):
            return datetime.fromtimestamp(float(value), UTC)
        time = datetime.fromisoformat(value)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError, OSError):
        message = "The value is neither an ISO 8601 time nor Unix seconds."
        raise BadValue(message, value, code=Code.UNPARSABLE_VALUE) from None
