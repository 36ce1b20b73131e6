"""The errors of reading and decoding an input file."""

import json
from typing import Self

from ..diagnostics import Problem
from ..runtime import limits
from ..runtime.codes import Code
from .records import RecordLocation

# The codes of a file that has a supported format, and that no mapping could read either.
UNREADABLE_FILE_CODES = frozenset(
    {
        Code.UNREADABLE,
        Code.WRONG_ENCODING,
        Code.INPUT_TOO_LARGE,
        Code.RECORD_TOO_DEEP,
        Code.READER_NOT_INSTALLED,
        Code.AMBIGUOUS_SHEET,
        Code.RECORD_NOT_OBJECT,
    }
)


class DecodeError(Exception):
    """A file, or one record of it, cannot be decoded.

    `is_fatal` is True if the cause is not a damaged file, so that `unreadable: missing` does not apply.
    """

    def __init__(
        self,
        message: str,
        location: RecordLocation,
        is_fatal: bool = False,
        code: Code = Code.UNREADABLE,
        hint: str = "",
    ) -> None:
        super().__init__(message)
        self.message = message
        self.location = location
        self.is_fatal = is_fatal
        self.code = code
        self._hint = hint

    def get_hint(self, source_name: str = "") -> str:
        return self._hint

    def to_problem(self) -> Problem:
        """Return the problem for a file that was read without a source."""
        return Problem(self.message, location=str(self.location), hint=self.get_hint(), code=self.code)

    def detach(self) -> Self:
        """Return this error without its traceback and context, which keep the file's content in memory."""
        self.__context__ = None
        return self.with_traceback(None)


class NotUtf8Error(DecodeError):
    """A text file is not valid UTF-8, and the user specified no other encoding."""

    def __init__(self, location: RecordLocation) -> None:
        message = "The file is not valid UTF-8, or it is truncated inside a character."
        super().__init__(message, location, code=Code.WRONG_ENCODING)

    def get_hint(self, source_name: str = "") -> str:
        example = f"{source_name}=cp1252" if source_name else "cp1252"
        return f"Save it as UTF-8, or specify its encoding, as in --encoding {example}."


class UserActionRequiredError(DecodeError):
    """A valid file cannot be read until the user follows `hint`. It is reported even if its name is generic."""

    def __init__(self, message: str, location: RecordLocation, code: Code, hint: str) -> None:
        super().__init__(message, location, is_fatal=True, code=code, hint=hint)


class LineError(ValueError):
    """A decoder found invalid content at the 1-based `line`. `make_decode_error` adds the file and the format."""

    def __init__(self, reason: str, line: int) -> None:
        super().__init__(reason)
        self.line = line


def check_size(size: int, max_size: int, location: RecordLocation) -> None:
    """Raise DecodeError if `size` exceeds `max_size`. Both are in bytes."""
    if size > max_size:
        raise make_limit_error(f"The content exceeds the limit of {max_size // limits.MEGABYTE:,} MB.", location)


def make_limit_error(message: str, location: RecordLocation) -> DecodeError:
    return DecodeError(message, location, is_fatal=True, code=Code.INPUT_TOO_LARGE)


def make_nesting_error(location: RecordLocation) -> DecodeError:
    return DecodeError("The data is nested too deeply to read.", location, is_fatal=True, code=Code.RECORD_TOO_DEEP)


def make_truncation_error(location: RecordLocation, format_label: str) -> DecodeError:
    return DecodeError(f"Invalid {format_label}: the data is truncated.", location)


def make_decode_error(error: BaseException, location: RecordLocation, format_label: str) -> DecodeError:
    """Return the DecodeError for a library's `error`. Its line is added to a `location` that names only a file."""
    line = 0
    reason = str(error).rstrip(".")
    match error:
        case OSError(strerror=str(description)):
            return DecodeError(f"Cannot read the file: {description}.", location, is_fatal=True)
        case RecursionError():
            return make_nesting_error(location)
        case MemoryError():
            return make_limit_error("Out of memory: the file is too large to read.", location)
        case UnicodeDecodeError():
            return NotUtf8Error(location)
        case json.JSONDecodeError():
            line = error.lineno
            reason = _describe_json_error(error)
        case LineError():
            line = error.line
    if location == RecordLocation(location.path):
        location = RecordLocation(location.path, line=line)
    return DecodeError(f"Invalid {format_label}: {reason}.", location)


def _describe_json_error(error: json.JSONDecodeError) -> str:
    remainder = error.doc[error.pos :].strip()
    if "\n" not in remainder and not remainder.endswith(("}", "]")):
        return "the data is truncated"
    return f"{error.msg.removesuffix(' at')} at column {error.colno}"
