"""Selects the serialized JSON that may contain a credential. One search excludes nearly all of it."""

from .command_lines import PROGRAM_NAMES, STDIN_CONSUMERS
from .encodings import ESCAPED_RUN
from .names import NAME_SUFFIXES
from .patterns import (
    FIXED_FORMAT_KEYS,
    HOME_DIRECTORY,
    KEY_PREFIXES,
    MIXED_CASE_RUN,
    SQL_PASSWORD_PREFIX,
    WEBHOOK_PREFIX,
    WHITESPACE,
)
from .regex_backend import compile_pattern

# The JSON of a character that ends a command-line argument, or of one that precedes it.
_ARGUMENT_END = r"""[\\"' ]"""
_ARGUMENT_START = r"""(?:["' ]|\\[nt])"""

# Matches the JSON of every value in which `names`, `patterns` or `command_lines` find something, and of few others.
_CANDIDATE = "|".join(
    [
        # An unescaped quote ends a key. Its value matters if it can contain text, or is a numeric password.
        rf"""(?i:{NAME_SUFFIXES})(?:":["{{\[]|(?:\\[\\"t]|[' ])*(?:[=:\[]|provided|\\(?:u001b|x1b|033)))""",
        r'(?i:pass(?:word|wd|phrase)|pwd)":[-0-9]',
        rf"""(?:"(?i:x-)|--)[\w-]*(?i:{NAME_SUFFIXES}){_ARGUMENT_END}""",
        r'"(?:(?i:authorization|api.key)|Cookie|\w*_(?:KEY|TOKEN|SECRET|PASSWORD))"',
        rf'(?i:[?&](?:key|pass|sig|[\w.-]*signature)=|bearer )|://[^{WHITESPACE}"]+@|PRIVATE KEY--',
        rf"(?:{KEY_PREFIXES})[\w-]{{16}}",
        FIXED_FORMAT_KEYS,
        rf"[a-z0-9][-_]{MIXED_CASE_RUN}",
        rf"{HOME_DIRECTORY}|:\\+Users\\",
        WEBHOOK_PREFIX,
        ESCAPED_RUN,
        rf"{SQL_PASSWORD_PREFIX}\\*'",
        rf"(?:{PROGRAM_NAMES})(?:\.exe)?(?:{_ARGUMENT_END}[^\n]*)?{_ARGUMENT_START}(?:-|/p:|pass:)",
        rf"(?:sqlplus|-(?:p|pw|pass|password|passwd|token)){_ARGUMENT_END}|{STDIN_CONSUMERS}",
        rf"set{_ARGUMENT_END}[^\n]*(?i:{NAME_SUFFIXES}){_ARGUMENT_END}",
    ]
)


def may_contain_secret(json: bytes) -> bool:
    """Return False if a Redactor without known secrets leaves the value that `json` encodes unchanged."""
    return compile_pattern(_CANDIDATE).search(json) is not None


class SecretPrefilter:
    def find_candidates(self, lines: bytes) -> list[int]:
        """Return one byte offset in each line that may contain a secret."""
        offsets: list[int] = []
        position = 0
        while match := compile_pattern(_CANDIDATE).search(lines, position):
            offsets.append(match.start())
            position = lines.find(b"\n", match.start()) + 1 or len(lines)
        return offsets
