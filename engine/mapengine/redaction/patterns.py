"""Finds credentials and home directory names in free text.

Patterns that go to `compile_pattern` match UTF-8 bytes, and mean the same in RE2 and in `re`.
"""

import re
from collections.abc import Callable, Iterator

from .command_lines import find_command_line_spans
from .names import NAME_SUFFIXES, NameKind, classify_name, is_credential, is_placeholder, looks_like_token
from .randomness import looks_generated
from .regex_backend import compile_pattern

Span = tuple[int, int]

# For character classes: `\s` includes the vertical tab in `re` only.
WHITESPACE = r" \t\n\r\f"
KEY_PREFIXES = "(?:sk|xai|glpat|xox[abprs]|pplx|nvapi)-|(?:[sr]k_live|sk_test|gh[pousr]|github_pat|gsk|hf)_"
FIXED_FORMAT_KEYS = r"A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*"
MIXED_CASE_RUN = r"[\w-]*[a-z0-9][A-Z][A-Za-z0-9]{14}"
HOME_DIRECTORY = "/(?:home[0-9]?|Users)/"
WEBHOOK_PREFIX = r"(?:://hooks?\.|[/.](?:web)?hook(?:s|b2)?[/.]|\.telegram\.org/)"
SQL_PASSWORD_PREFIX = r"(?:(?i:identified (?:with \w+ )?by|with (?:login |encrypted )?password)|PASSWORD) "

_ANSI_COLOR = r"(?:\x1b|\\+(?:u001b|x1b|033))?\[[0-9;]*m"
_PADDING = rf"(?:[ \t]|{_ANSI_COLOR})*"
_WORD_START = rf"(?:^|[^\w-]|\\[nrt]|{_ANSI_COLOR})"
_UNQUOTED_CHARACTER = rf"""[^{WHITESPACE}"'&,;<>\\\x1b]"""
_ASSIGNMENT = (
    rf"""([\w.-]*(?i:{NAME_SUFFIXES}))(?: provided)?\\*["']?{_PADDING}(=>|:=|[=:]){_PADDING}(?:[bfru]?\\*(["']))?"""
)


def _is_not_slug(text: str) -> bool:
    return not all(re.fullmatch(r"[a-z]{0,15}|[a-z]?[0-9]{1,4}[a-z]?", word) for word in re.split("[-_]", text))


def _has_random_body(text: str) -> bool:
    """In random letters and digits the case changes about every second character; in CamelCase, far less often."""
    body = max(re.split("[-_]", text), key=len)
    return len(body) >= 30 and len(body) < 2.8 * len(re.findall("[A-Z]?[a-z]+|[A-Z]+|[0-9]+", body))


def _is_userinfo(text: str) -> bool:
    """Return False if `text` is a host, a port and the start of a path, as in `registry:443/@scope/package`."""
    user, _, password = text.partition(":")
    if not re.match(r"[0-9]{1,5}[/?#]", password):
        return True
    return "." not in user and user != "localhost" and looks_generated(password)


def _is_not_placeholder(text: str) -> bool:
    return not is_placeholder(text)


# The only group of each pattern is a credential if the predicate accepts it.
_CREDENTIAL_PATTERNS: list[tuple[str, Callable[[str], bool]]] = [
    (rf'[a-zA-Z]://([^{WHITESPACE}/:"\[]*:[^{WHITESPACE}/"]+|[\w-]{{20,}})@', bool),
    (rf'[a-zA-Z]://([^{WHITESPACE}/@:"\[]*:[^{WHITESPACE}"@]+(?:@[^{WHITESPACE}/"@]*)*)@', _is_userinfo),
    (rf"[?&](?i:[\w.-]*signature|sig)=({_UNQUOTED_CHARACTER}+)", bool),
    (rf"[?&](?i:key|pass)=({_UNQUOTED_CHARACTER}+)", looks_like_token),
    (rf"{WEBHOOK_PREFIX}((?:[\w.:@-]*/)*[\w:-]{{16,}})", looks_generated),
    (rf"""(?i:authorization)\\*["']?[:=] ?\\*["']?(?i:basic|bearer|token) +({_UNQUOTED_CHARACTER}+)""", bool),
    (r"(?i:bearer) +([\w.~+/=-]*[\w=])", looks_like_token),
    (rf"""(?i:cookie): *([^{WHITESPACE}=]+=[^\r\n"']+)""", bool),
    (r"-----BEGIN [A-Z ]*PRIVATE KEY-----([^-]+)", bool),
    (rf"{SQL_PASSWORD_PREFIX}\\*'([^'\\\r\n]+)\\*'", _is_not_placeholder),
    (rf"{_WORD_START}((?:{KEY_PREFIXES})[\w-]{{16,}})", _is_not_slug),
    (rf"{_WORD_START}({FIXED_FORMAT_KEYS})", bool),
    # The format that most other issuers use: a short prefix and a long random body.
    (rf"{_WORD_START}([a-z][a-z0-9]{{1,9}}[-_]{MIXED_CASE_RUN}[\w-]*)", _has_random_body),
]
_HOME_NAME_PATTERNS = [
    rf"(?:^|[^\w./-]|file://|\\[nrt]|{_ANSI_COLOR})(?:/[\w.-]+)*?{HOME_DIRECTORY}"
    rf"""([0-9]*[^{WHITESPACE}/"':;,)\\\x1b0-9][^{WHITESPACE}/"':;,)\\\x1b]*)""",
    r"""[A-Za-z]:\\+Users\\+([^\r\n\\/"':;,)]+)""",
]


def find_credential_spans(text: bytes) -> Iterator[Span]:
    """Yield the byte range of each credential in `text`. Ranges can overlap."""
    for pattern, accepts in _CREDENTIAL_PATTERNS:
        for match in compile_pattern(pattern).finditer(text):
            if accepts(match[1].decode("latin-1")):
                yield match.span(1)
    yield from _find_assignment_spans(text)
    yield from find_command_line_spans(text)


def find_home_name_spans(text: bytes) -> Iterator[Span]:
    """Yield the byte range of the user name in each home directory path."""
    return (match.span(1) for pattern in _HOME_NAME_PATTERNS for match in compile_pattern(pattern).finditer(text))


def _find_assignment_spans(text: bytes) -> Iterator[Span]:
    """Yield the ranges of credentials in `name = "value"`, `name: value` and similar assignments."""
    position = 0
    while assignment := compile_pattern(_ASSIGNMENT).search(text, position):
        name, operator, quote = (group.decode("latin-1") for group in assignment.groups(b""))
        start = position = assignment.end()
        name_kind = classify_name(name)
        value_pattern = rf"[^{quote}\r\n]+" if quote else f"{_UNQUOTED_CHARACTER}+"
        if name_kind is None or not (value_match := compile_pattern(value_pattern).match(text, start)):
            continue
        position = value_match.end()
        value = value_match[0].decode("latin-1").rstrip("\\" if quote else ")]}.")
        if not quote and name_kind is not NameKind.KEY:
            # Prose about a password can follow a colon, unless the name is spelled as an identifier.
            name_kind = NameKind.CREDENTIAL if "=" in operator or "_" in name else NameKind.TOKEN
        is_auth_scheme = name.lower().endswith("authorization") and re.match(r"(?i)(?:basic|bearer|token)\b", value)
        is_container = not quote and value.startswith(("[", "{"))
        if is_credential(name_kind, value) and not (is_auth_scheme or is_container or name == "PWD"):
            yield start, start + len(value)
