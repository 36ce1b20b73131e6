"""Runs the regular expressions of a mapping with a timeout, so that backtracking cannot hang a conversion."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import regex

from ..runtime import limits
from ..runtime.codes import Code
from ..runtime.errors import BadValue

_CACHE_SIZE = 1024


class TimeoutRegex:
    """A compiled pattern. It raises BadValue if the pattern is invalid, and when a match times out."""

    def __init__(self, pattern: str) -> None:
        try:
            self._compiled = regex.compile(pattern, regex.VERSION0)
        except (regex.error, OverflowError) as error:
            raise BadValue(f"Invalid regular expression: {error}.", pattern, code=Code.REGEX_INVALID) from None
        self.groups = self._compiled.groups

    def search(self, text: str) -> Any:
        return self._call_with_timeout(self._compiled.search, text)

    def fullmatch(self, text: str) -> Any:
        return self._call_with_timeout(self._compiled.fullmatch, text)

    def subn(self, replacement: str, text: str) -> Any:
        return self._call_with_timeout(self._compiled.subn, replacement, text)

    def _call_with_timeout(self, method: Callable[..., Any], *arguments: str) -> Any:
        """Return `method(*arguments)`. The timeout grows with the last argument, which is the text to search."""
        timeout = limits.REGEX_SECONDS + len(arguments[-1]) / limits.MEGABYTE
        try:
            return method(*arguments, timeout=timeout)
        except TimeoutError:
            raise BadValue(
                "The regular expression timed out.",
                self._compiled.pattern,
                "Avoid nested quantifiers, as in (a+)+.",
                code=Code.REGEX_TIMEOUT,
            ) from None


compile_timeout_regex = lru_cache(maxsize=_CACHE_SIZE)(TimeoutRegex)
