"""Finds a known secret in text, literally or encoded: as base64, as hex, or with URL, JSON or HTML escapes."""

import re
from base64 import b64encode
from collections.abc import Iterator
from functools import lru_cache

from .patterns import Span
from .regex_backend import compile_pattern

ELLIPSIS = "…"

# The base64 and hex forms of a shorter secret would occur in unrelated data.
_MIN_ENCODED_LENGTH = 8
_MIN_TRUNCATED_LENGTH = 4
_HTML_ENTITIES = {
    "&": "amp",
    "<": "lt",
    ">": "gt",
    '"': "quot",
    "'": "apos",
    "/": "sol",
    "+": "plus",
    "=": "equals",
}
_SHORT_ESCAPES = {"\n": "n", "\r": "r", "\t": "t", "\b": "b", "\f": "f"}
_BASE64_ALIASES = {"+": "-", "/": "_"}
# Consecutive numeric escapes of ASCII letters or digits, which only an encoder of every character writes.
ESCAPED_RUN = (
    r"(?:(?:%|\\+(?:x|u00)|&#x)(?:3[0-9]|[46][1-9a-fA-F]|[57][0-9aA]);?|&#(?:4[89]|[5-9][0-9]|1[0-2][0-9]);){2}"
)
_LINE_BREAK = r"(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)?"


def _to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _build_escape_pattern(character: str) -> str:
    """Return a pattern for the numeric escapes of `character`, which may be escaped again."""
    utf8 = _to_bytes(character)
    utf16 = character.encode("utf-16-be", "surrogatepass").hex()
    forms = [
        "".join(f"%(?:25){{0,2}}{byte:02x}" for byte in utf8),
        "".join(rf"\\{{1,8}}x{byte:02x}" for byte in utf8),
        "".join(rf"\\{{1,8}}u{utf16[start : start + 4]}" for start in range(0, len(utf16), 4)),
        f"&(?:amp;)?#(?:0{{0,3}}{ord(character)}|x0{{0,3}}{ord(character):x});",
    ]
    return f"(?i:{'|'.join(forms)})"


def _build_character_pattern(character: str) -> str:
    """Return a pattern for `character` as encoders write it. They leave ASCII letters and digits unchanged."""
    if character.isascii() and character.isalnum():
        return character
    forms = [_build_escape_pattern(character)]
    if character in _HTML_ENTITIES:
        forms.append(f"&(?:amp;)?{_HTML_ENTITIES[character]};")
    if character in _SHORT_ESCAPES:
        forms.append(rf"\\{{1,8}}{_SHORT_ESCAPES[character]}")
    if character == " ":
        forms.append(r"\+")
    if character in "\"'":
        forms.append(character * 2)  # CSV, SQL and YAML double a quote
    forms.append(rf"\\{{0,7}}{re.escape(character)}")
    return f"(?:{'|'.join(forms)})"


def _list_base64_forms(secret: str) -> list[str]:
    """Return the base64 characters that `secret` alone determines, at each of the three byte alignments."""
    data = _to_bytes(secret)
    forms = []
    for offset in range(3):
        encoded = b64encode(bytes(offset) + data).decode()
        forms.append(encoded[(offset * 8 + 5) // 6 : (offset + len(data)) * 8 // 6])
    return forms


def _build_base64_pattern(form: str) -> str:
    patterns = [
        f"(?:{_build_character_pattern(character)}|{_BASE64_ALIASES[character]})"
        if character in _BASE64_ALIASES
        else character
        for character in form
    ]
    return _LINE_BREAK.join(patterns)


def _find_longest_run(text: str) -> str:
    return max(re.findall("[A-Za-z0-9]+", text), key=len, default="")


@lru_cache(maxsize=4096)
def list_needles(secret: str) -> list[bytes]:
    """Return lowercase byte strings, one of which occurs in each copy of `secret` that `ESCAPED_RUN` does not match."""
    needles = [_find_longest_run(secret)]
    if len(secret) >= _MIN_ENCODED_LENGTH:
        needles.append(_to_bytes(secret).hex())
        for form in _list_base64_forms(secret):
            # One line break can split the run. Base64 lines are too long for two to do so.
            run = _find_longest_run(form)[:48]
            needles += [run[: len(run) // 2], run[len(run) // 2 :]]
    return [needle.lower().encode() for needle in needles]


@lru_cache(maxsize=1024)
def _compile_text_pattern(secret: str, is_case_sensitive: bool) -> re.Pattern[str]:
    pattern = "".join(map(_build_character_pattern, re.sub(r"\\+", r"\\", secret)))
    return re.compile(pattern, re.ASCII if is_case_sensitive else re.ASCII | re.IGNORECASE)


@lru_cache(maxsize=1024)
def _compile_base64_pattern(secret: str) -> re.Pattern[str]:
    return re.compile("|".join(map(_build_base64_pattern, _list_base64_forms(secret))))


@lru_cache(maxsize=1024)
def _compile_escaped_pattern(secret: str) -> re.Pattern[str]:
    return re.compile("".join(map(_build_escape_pattern, secret)))


def find_literal_spans(secret: str, text: str, is_case_sensitive: bool) -> Iterator[Span]:
    """Yield the range of each copy of `secret` whose ASCII letters and digits are not escaped."""
    if list_needles(secret)[0] in _to_bytes(text).lower():
        yield from (match.span() for match in _compile_text_pattern(secret, is_case_sensitive).finditer(text))


def find_encoded_spans(secret: str, text: str) -> Iterator[Span]:
    """Yield the range of each copy of `secret` as hex, as base64, or with every character escaped."""
    if len(secret) < _MIN_ENCODED_LENGTH:
        return
    lowercase_text = _to_bytes(text).lower()
    _, hex_needle, *base64_needles = list_needles(secret)
    patterns = []
    if hex_needle in lowercase_text:
        patterns.append(re.compile(hex_needle.decode(), re.IGNORECASE))
    if any(needle in lowercase_text for needle in base64_needles):
        patterns.append(_compile_base64_pattern(secret))
    if compile_pattern(ESCAPED_RUN).search(lowercase_text):
        patterns.append(_compile_escaped_pattern(secret))
    yield from (match.span() for pattern in patterns for match in pattern.finditer(text))


def find_truncated_spans(secret: str, text: str) -> Iterator[Span]:
    """Yield the range of each prefix of `secret` that an ellipsis ends, as in the preview of a long value."""
    for ellipsis in re.finditer(ELLIPSIS, text):
        end = ellipsis.start()
        start = text.rfind(secret[:_MIN_TRUNCATED_LENGTH], max(0, end - len(secret)), end)
        if start >= 0 and secret.startswith(text[start:end]):
            yield start, end
