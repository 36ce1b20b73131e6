"""Replaces the secrets in a value, and leaves its eval content unchanged."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import accumulate
from typing import Any

from ..common.json_codec import encode_json_unformatted
from .command_lines import find_password_arguments
from .encodings import find_encoded_spans, find_literal_spans, find_truncated_spans
from .names import NameKind, classify_name, is_credential, is_credential_label
from .patterns import Span, find_credential_spans, find_home_name_spans
from .prefilter import may_contain_secret
from .secrets import COMMON_WORDS, NO_SECRETS, SecretSet
from .settings import classify_setting_name

MASK = "***"
_EXCEPTION_TEXT = re.compile(r"\W{0,3}(\w+ )?(\w*(Error|Exception)|Failed)\b|Traceback \(most recent")
_PASSWORD_NAME = re.compile(r"(?i)pass(?:word|wd|phrase)$|pwd$")
# A word can also follow an ANSI color code, an escape or a short option.
_WORD_START = re.compile(r"(?a)(?<![^\W_])|(?<=\dm)|(?<=\\[nrt])|(?<=%\w\w)|(?<=\s-\w)")
_WORD_END = re.compile(r"(?a)(?![^\W_])")
_NAME_START = re.compile(r"(?a)(?<![\w-])|(?<=\dm)")
_NAME_END = re.compile(r"(?a)(?![\w-])")


class RedactionLevel(IntEnum):
    """How much is redacted in a value. `SecretSet` defines the groups of known secrets."""

    # The id of a test case or a grader: known credentials.
    IDENTIFIER = 0
    # Eval content: known credentials and suspects.
    CONTENT = 1
    # As CONTENT, unless it reads as an exception, which some harnesses store instead of an answer.
    ANSWER = 2
    # The id of a run or the name of a model: known credentials, and whatever a pattern finds.
    LABEL = 3
    # All known secrets, whatever a pattern finds, and the values of credential names.
    METADATA = 4


class RedactionPolicy:
    """Gives the level of a value and of each value inside it. This base class treats everything as metadata."""

    level = RedactionLevel.METADATA

    def member(self, key: str) -> "RedactionPolicy":
        return self

    def element(self) -> "RedactionPolicy":
        return self


_DEFAULT_POLICY = RedactionPolicy()


class Redactor:
    def __init__(self, secrets: SecretSet = NO_SECRETS) -> None:
        self.secrets = secrets
        # The number of values changed at each path.
        self.counts: Counter[str] = Counter()

    def may_change(self, json: bytes) -> bool:
        """Return False if `redact` leaves the value that `json` encodes unchanged."""
        return may_contain_secret(json) or self.secrets.may_occur_in(json)

    def redact(self, value: Any, policy: RedactionPolicy = _DEFAULT_POLICY, path: str = "") -> Any:
        """Return `value` with each secret replaced by MASK. `path` is the prefix of the keys of `counts`."""
        return self._redact_value(value, policy, path, "", is_secret=False)

    def _redact_value(self, value: Any, policy: RedactionPolicy, path: str, name: str, is_secret: bool) -> Any:
        """`name` is the key that `value` is stored under. With `is_secret`, all of its text is a credential."""
        is_secret = is_secret or classify_name(name) is NameKind.CREDENTIAL
        if (
            not is_secret
            and isinstance(value, dict | list | str)
            and not self.may_change(encode_json_unformatted({name: value}))
        ):
            return value
        if isinstance(value, dict):
            return self._redact_object(value, policy, path, is_secret)
        if isinstance(value, list):
            return self._redact_array(value, policy.element(), f"{path}[]", name, is_secret)
        if isinstance(value, str):
            return self._redact_string(value, policy.level, path, name, is_secret)
        if type(value) is int and policy.level is RedactionLevel.METADATA:
            is_known_password = str(value) in self.secrets.weak_secrets and classify_setting_name(name)
            if is_known_password or (is_secret and _PASSWORD_NAME.search(name)):
                self.counts[path] += 1
                return MASK
        return value

    def _redact_array(
        self, elements: list[Any], policy: RedactionPolicy, path: str, name: str, is_secret: bool
    ) -> list[Any]:
        password_spans: dict[int, list[Span]] = {}
        if policy.level is RedactionLevel.METADATA and all(isinstance(element, str) for element in elements):
            for index, start, end in find_password_arguments(elements):
                password_spans.setdefault(index, []).append((start, end))
        result = []
        for index, element in enumerate(elements):
            is_element_secret = is_secret or (index > 0 and is_credential_label(elements[index - 1]))
            if spans := password_spans.get(index):
                result.append(self._redact_string(element, policy.level, path, name, is_element_secret, spans))
            else:
                result.append(self._redact_value(element, policy, path, name, is_element_secret))
        return result

    def _redact_object(
        self, members: dict[str, Any], policy: RedactionPolicy, path: str, is_secret: bool
    ) -> dict[str, Any]:
        result: dict[str, Any] = {}
        has_credential_label = is_credential_label(members.get("name") or members.get("key"))
        clean_keys = set() if is_secret or has_credential_label else self._find_clean_keys(members)
        for key, member in members.items():
            if key in clean_keys:
                result[key] = member
                continue
            new_key = key
            if not key.isidentifier() or len(key) > 15 or key in self.secrets.credentials:
                new_key = self._redact_value(key, policy, path, "", is_secret=False)
            while new_key != key and (new_key in result or new_key in members):  # distinct keys stay distinct
                new_key += "*"
            member_path = f"{path}.{new_key}" if path else new_key
            is_member_secret = is_secret or (has_credential_label and key == "value")
            result[new_key] = self._redact_value(member, policy.member(key), member_path, key, is_member_secret)
        return result

    def _find_clean_keys(self, members: dict[str, Any]) -> set[str]:
        """Return keys whose members need no redaction. Bisection suits large objects, in which few members do."""
        if not self.may_change(encode_json_unformatted(members)):
            return set(members)
        middle = len(members) // 2
        if middle <= 1:
            return set()
        items = list(members.items())
        return self._find_clean_keys(dict(items[:middle])) | self._find_clean_keys(dict(items[middle:]))

    def _redact_string(
        self, text: str, level: RedactionLevel, path: str, name: str, is_secret: bool, extra_spans: Iterable[Span] = ()
    ) -> str:
        if level is RedactionLevel.ANSWER:
            level = RedactionLevel.METADATA if _EXCEPTION_TEXT.match(text[:200]) else RedactionLevel.CONTENT
        if level is RedactionLevel.METADATA and self._is_credential_field(name, text, is_secret):
            result = MASK
        else:
            spans = [*extra_spans, *self._find_known_spans(text, level)]
            if level >= RedactionLevel.LABEL:
                spans += _find_pattern_spans(text)
            result = _mask_spans(text, spans)
        if result != text:
            self.counts[path] += 1
        return result

    def _is_credential_field(self, name: str, text: str, is_secret: bool) -> bool:
        if text in self.secrets.weak_secrets and classify_setting_name(name):
            return True
        return is_credential(NameKind.CREDENTIAL if is_secret else classify_name(name), text)

    def _find_known_spans(self, text: str, level: RedactionLevel) -> Iterator[Span]:
        generated_secrets = self.secrets.credentials
        if level in (RedactionLevel.CONTENT, RedactionLevel.METADATA):
            generated_secrets |= self.secrets.suspects
        for secret in generated_secrets:
            # A mapping can change the case of a value, as `slug` does.
            yield from find_literal_spans(secret, text, is_case_sensitive=False)
            yield from find_encoded_spans(secret, text)
        if level is not RedactionLevel.METADATA:
            return
        for secret in generated_secrets:
            yield from find_truncated_spans(secret, text)
        for secret in self.secrets.weak_secrets:
            if secret.lower() not in COMMON_WORDS:
                yield from find_word_spans(secret, text)
                yield from find_encoded_spans(secret, text)
        for name in self.secrets.private_names:
            for start, end in find_literal_spans(name, text, is_case_sensitive=True):
                if _NAME_START.match(text, start) and _NAME_END.match(text, end):
                    yield start, end


def find_word_spans(word: str, text: str) -> Iterator[Span]:
    """Yield the range of each occurrence of `word` that is not part of a longer word."""
    for start, end in find_literal_spans(word, text, is_case_sensitive=True):
        if _WORD_START.match(text, start) and _WORD_END.match(text, end):
            yield start, end


def _find_pattern_spans(text: str) -> list[Span]:
    """Return the character ranges of the credentials and home directory names that patterns find."""
    if not may_contain_secret(encode_json_unformatted(text)):
        return []
    data = text.encode("utf-8", "surrogatepass")
    byte_spans = [*find_credential_spans(data), *find_home_name_spans(data)]
    if not byte_spans or text.isascii():
        return byte_spans
    # The number of characters that start before each byte offset. UTF-8 continuation bytes are 0b10xxxxxx.
    indexes = list(accumulate((byte >> 6 != 0b10 for byte in data), initial=0))
    return [(indexes[start], indexes[end]) for start, end in byte_spans]


def _mask_spans(text: str, spans: list[Span]) -> str:
    """Return `text` with one MASK for each group of overlapping or adjacent spans."""
    parts: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start > position or not parts:
            parts += [text[position:start], MASK]
        position = max(position, end)
    return "".join(parts) + text[position:]


def redact(value: Any, key: str = "", secrets: SecretSet = NO_SECRETS) -> Any:
    """Return a copy of `value` that is safe to show. `key` is the field name or path that it was found under."""
    return next(iter(Redactor(secrets).redact({key.rpartition(".")[2]: value}).values()))
