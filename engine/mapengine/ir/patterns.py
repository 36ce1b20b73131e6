"""A mapping's file patterns: globs with reserved capture names and a timeout on their regular expressions."""

import re
from functools import cached_property, partial
from typing import Any

from ..common.regexes import compile_timeout_regex
from ..diagnostics import MappingError, Problem
from ..runtime.codes import Code
from ..runtime.errors import BadValue
from ..runtime.globs import FullMatch, Glob, compile_without_timeout

# The fields of every `file(...)` value, which no capture may shadow.
FILE_FIELDS = ("path", "folder", "name", "stem")
# A repeated group, or many unbounded repeats within one segment.
_BACKTRACKING_SYNTAX = re.compile(r"\)[*+{]|(?:[*+?{][^/*+?{]*){5}")
_MAX_WILDCARDS_WITHOUT_TIMEOUT = 7
_GENERIC_FILE_NAME = re.compile(r"\*(\.\w+)?")


class FilePattern(Glob):
    """A pattern under `files`, `folders` or `holds`. Raises ValueError if `text` is not a valid pattern."""

    def __init__(self, text: str) -> None:
        # Matching without a timeout is twice as fast.
        compile_regex = partial(_compile_with_timeout, text) if _can_backtrack(text) else compile_without_timeout
        super().__init__(text, compile_regex)
        if reserved_names := set(self.captures) & set(FILE_FIELDS):
            raise ValueError(f"the capture name `{min(reserved_names)}` is reserved for a field of every file")
        # A name such as `*.json` does not identify a file, so an unrecognized file that matches it is no error.
        self.is_generic = bool(_GENERIC_FILE_NAME.fullmatch(text.rpartition("/")[2]))
        self.segment_texts = [segment.text for segment in self.segments]

    @cached_property
    def unconstrained(self) -> "FilePattern":
        """The pattern without the constraints on its captures."""
        return FilePattern(self.display_text)


def _can_backtrack(pattern_text: str) -> bool:
    wildcard_count = pattern_text.count("*") + pattern_text.count("{")
    return wildcard_count > _MAX_WILDCARDS_WITHOUT_TIMEOUT or bool(_BACKTRACKING_SYNTAX.search(pattern_text))


def _compile_with_timeout(pattern_text: str, regex: str) -> FullMatch:
    """Return a matcher for `regex`, one segment of `pattern_text`, that raises MappingError if it times out."""
    try:
        fullmatch = compile_timeout_regex(regex).fullmatch
    except BadValue as error:
        raise ValueError(str(error).rstrip(".")) from None

    def match_component(component: str) -> Any:
        try:
            return fullmatch(component)
        except BadValue as error:
            message = f"Matching the file pattern `{pattern_text}` timed out."
            problem = Problem(message, location=component, hint=error.hint, code=Code.REGEX_TIMEOUT)
            raise MappingError([problem]) from None

    return match_component
