"""Glob syntax and matching: `*`, `**`, `{name}`, `{name:regex}` and `{name...}`. Uses only the standard library."""

import re
from collections.abc import Callable, Iterable
from typing import Any

Captures = dict[str, Any]
# Returns a match object if the regular expression matches the whole string, and None otherwise.
FullMatch = Callable[[str], Any]
# The indexes of the segments that the next path component can match. len(segments) means that all have matched.
States = frozenset[int]

_TOKEN = re.compile(
    r"\{(?P<capture>\w+)(?:(?P<ellipsis>\.\.\.)|:(?P<constraint>(?:[^{}]|\{[0-9,]+\})+))?\}|\*\*|\*|/|[^{}*/]+"
)
_NEGATED_CLASS = re.compile(r"\[\^[^\]]*\]")


def compile_without_timeout(expression: str) -> FullMatch:
    return re.compile(expression).fullmatch


class Segment:
    """The part of a glob between two slashes. A recursive segment can match several path components."""

    def __init__(self, tokens: list[re.Match[str]], is_last: bool, compile_regex: Callable[[str], FullMatch]) -> None:
        self.text = "".join(token[0] for token in tokens)
        self.is_literal = all(token[0][0] not in "{*" for token in tokens)
        self.has_capture = any(token["capture"] for token in tokens)
        # A trailing `**` must match the file's name.
        self.is_optional = self.text == "**" and not is_last
        recursive_indexes = [index for index, token in enumerate(tokens) if _is_recursive(token)]
        self.is_recursive = bool(recursive_indexes)
        suffix = r"(?:\.gz)?" if is_last else ""
        self.fullmatch = compile_regex(f"(?is){_translate(tokens)}{suffix}")
        # Tests the last of the components that the segment matches.
        self.match_name = self.fullmatch
        if recursive_indexes:
            self.match_name = compile_regex(f"(?is).*{_translate(tokens[recursive_indexes[-1] + 1 :])}{suffix}")


class Glob:
    """A case-insensitive glob whose last segment also matches with `.gz` appended.

    `compile_regex` compiles each segment's regular expression. Raises ValueError if `text` is not a valid glob.
    """

    def __init__(self, text: str, compile_regex: Callable[[str], FullMatch] = compile_without_timeout) -> None:
        tokens = list(_TOKEN.finditer(text))
        if not tokens or "".join(token[0] for token in tokens) != text:
            raise ValueError("its braces do not form {name}, {name:regex} or {name...}")
        if {"", ".", ".."} & set(text.split("/")):
            raise ValueError("it must be a relative path without `.` or `..`")
        self.text = text
        # The text with each capture reduced to `{name}`, for messages.
        self.display_text = "".join(f"{{{token['capture']}}}" if token["capture"] else token[0] for token in tokens)
        self.captures: list[str] = [token["capture"] for token in tokens if token["capture"]]
        for name in self.captures:
            if self.captures.count(name) > 1:
                raise ValueError(f"it has more than one capture named `{name}`")
        token_groups: list[list[re.Match[str]]] = [[]]
        for token in tokens:
            if token[0] == "/":
                token_groups.append([])
            else:
                token_groups[-1].append(token)
        try:
            self.segments = [Segment(group, group is token_groups[-1], compile_regex) for group in token_groups]
        except (re.error, OverflowError) as error:
            raise ValueError(str(error)) from None
        self.is_recursive = any(segment.is_recursive for segment in self.segments)
        self.has_directory_capture = any(segment.has_capture for segment in self.segments[:-1])
        # A necessary condition on the last component of a matching path.
        self.match_name = self.segments[-1].match_name
        self.initial_states = self._skip_optional([0])
        self._captures_from_root = bool(tokens[0]["ellipsis"])
        # The shortest match of `{run}/**/x` would never give `**` a directory.
        self._prefers_nonempty = not self.segments[0].is_literal and any(part.is_optional for part in self.segments)

    def match(self, path: str) -> Captures | None:
        """Return the captures of the shortest suffix of `path` that matches, or None.

        A leading `{name...}` captures from the start of `path`.
        """
        if not self.match_name(path.rpartition("/")[2]):
            return None
        components = path.split("/")
        if not self.is_recursive:
            start = len(components) - len(self.segments)
            return self._match_components(components, start, 0, True, set()) if start >= 0 else None
        starts = [0] if self._captures_from_root else range(len(components) - 1, -1, -1)
        for allow_empty in (False, True) if self._prefers_nonempty else (True,):
            failures: set[tuple[int, int]] = set()
            for start in starts:
                captures = self._match_components(components, start, 0, allow_empty, failures)
                if captures is not None:
                    return captures
        return None

    def match_from(self, path: str, start: int) -> Captures | None:
        """Return the captures if the components of `path` from index `start` match the whole glob, or None."""
        captures = self._match_components(path.split("/"), start, 0, True, set())
        if captures is not None and self._captures_from_root:
            return self.match(path)
        return captures

    def advance(self, states: States, names: Iterable[str]) -> States:
        """Return the states after the components `names`. If it is empty, no path with that prefix matches."""
        for name in names:
            indexes = []
            for index in states - {len(self.segments)}:
                segment = self.segments[index]
                if segment.is_recursive:
                    indexes.append(index)
                if segment.match_name(name):
                    indexes.append(index + 1)
            states = self._skip_optional(indexes)
        return states

    def _skip_optional(self, indexes: list[int]) -> States:
        states = set(indexes)
        for index, segment in enumerate(self.segments):
            if segment.is_optional and index in states:
                states.add(index + 1)
        return frozenset(states)

    def _match_components(
        self, components: list[str], start: int, segment_index: int, allow_empty: bool, failures: set[tuple[int, int]]
    ) -> Captures | None:
        """Match `components[start:]` against `segments[segment_index:]`. Recursive segments are greedy.

        `allow_empty` lets `**` match no component. `failures` memoizes failed positions, to bound backtracking.
        """
        captures: Captures = {}
        for index in range(segment_index, len(self.segments)):
            if start == len(components):
                return None
            segment = self.segments[index]
            if segment.is_recursive:
                break
            match = segment.fullmatch(components[start])
            if match is None:
                return None
            captures.update(match.groupdict())
            start += 1
        else:
            return captures if start == len(components) else None
        if (start, index) in failures:
            return None
        min_end = start if segment.is_optional and allow_empty else start + 1
        for end in range(len(components), min_end - 1, -1):
            remaining = self._match_components(components, end, index + 1, allow_empty, failures)
            if remaining is None:
                continue
            if segment.is_optional:
                return captures | remaining
            if match := segment.fullmatch("/".join(components[start:end])):
                captures.update(match.groupdict())
                return captures | remaining
        failures.add((start, index))
        return None


def _is_recursive(token: re.Match[str]) -> bool:
    """Return True if `token` can match a slash. A constraint can only if it contains one, other than in `[^/]`."""
    return token[0] == "**" or bool(token["ellipsis"]) or "/" in _NEGATED_CLASS.sub("", token["constraint"] or "")


def _translate(tokens: list[re.Match[str]]) -> str:
    """Return the regular expression for `tokens`."""
    expressions = []
    for token in tokens:
        if token["capture"]:
            default = ".+" if token["ellipsis"] else "[^/]+"
            expressions.append(f"(?P<{token['capture']}>{token['constraint'] or default})")
        else:
            expressions.append({"**": ".+", "*": "[^/]*"}.get(token[0]) or re.escape(token[0]))
    return "".join(expressions)
