"""The implementations of the expression functions on strings."""

from itertools import takewhile
from typing import Any

from . import limits
from .codes import Code
from .errors import BadValue
from .signatures import check_element_types


def check_length(length: int) -> None:
    """Raise BadValue if a string of `length` characters would exceed `limits.TEXT_LENGTH`."""
    if length > limits.TEXT_LENGTH:
        message = f"The string would exceed the limit of {limits.TEXT_LENGTH:,} characters."
        raise BadValue(message, code=Code.RESULT_TOO_LARGE)


def to_lowercase(text: str) -> str:
    """Converts a string to lowercase."""
    return text.lower()


def to_uppercase(text: str) -> str:
    """Converts a string to uppercase."""
    return text.upper()


def trim_string(text: str, characters: str | None = None) -> str:
    """Removes whitespace, or the characters of the second argument, from both ends of a string."""
    return text.strip(characters)


def split_string(text: str, separator: str) -> list[str]:
    """Splits a string at each occurrence of a separator."""
    if not separator:
        raise BadValue("The separator of `split` is empty.", code=Code.ARGUMENT_VALUE)
    return text.split(separator)


def join_strings(separator: str, strings: list[Any]) -> str:
    check_length(len(separator) * len(strings))
    try:
        return separator.join(strings)
    except TypeError:
        return separator.join(check_element_types("join", strings, "string"))


def replace_substring(text: str, substring: str, replacement: str) -> str:
    """Replaces each occurrence of the second argument with the third."""
    check_length(len(text) + text.count(substring) * len(replacement))
    return text.replace(substring, replacement)


def starts_with(text: str, prefix: str) -> bool:
    return text.startswith(prefix)


def ends_with(text: str, suffix: str) -> bool:
    return text.endswith(suffix)


def compute_path_nearness(path: str, reference_path: str) -> list[int]:
    """Ranks a path for `prefer`: by the number of leading segments that it shares with another, then shortest first."""
    segments = path.split("/")
    are_segments_equal = map(str.__eq__, segments, reference_path.split("/"))
    shared_count = len(list(takewhile(bool, are_segments_equal)))
    return [shared_count, shared_count - len(segments)]
