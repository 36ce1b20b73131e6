"""The implementations of the expression functions that take a regular expression."""

from ..common.regexes import compile_timeout_regex
from ..runtime import limits
from ..runtime.strings import check_length


def replace_matches(text: str, pattern: str, replacement: str) -> str:
    """Replaces each match of a regular expression with a literal string."""
    regex = compile_timeout_regex(pattern)
    if len(text) * len(replacement) > limits.TEXT_LENGTH:
        _, match_count = regex.subn("", text)
        check_length(match_count * len(replacement))
    escaped_replacement = replacement.replace("\\", r"\\")
    return str(regex.subn(escaped_replacement, text)[0])


def extract_match(text: str, pattern: str) -> str | None:
    """Returns the first match of a regular expression, or its first group if it has one. Null if nothing matches."""
    match = compile_timeout_regex(pattern).search(text)
    return match[min(1, match.re.groups)] if match else None
