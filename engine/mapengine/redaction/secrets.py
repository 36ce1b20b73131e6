"""Collects the secrets in a run's own records, so that they are redacted wherever they recur."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple
from urllib.parse import unquote

from ..common.json_codec import encode_json_unformatted
from .command_lines import find_password_arguments
from .encodings import ELLIPSIS, list_needles
from .names import NameKind, classify_name, is_credential, is_credential_label, is_placeholder
from .patterns import find_credential_spans
from .prefilter import may_contain_secret
from .randomness import looks_generated
from .settings import find_unsafe_parts, is_credential_setting, is_private_name_setting, is_prose_setting

# Default account names and passwords. They are too common in other text to be searched for.
COMMON_WORDS = frozenset(
    {"root", "admin", "user", "ubuntu", "runner", "localhost", "unknown", "test", "password", "secret", "default"}
    | {"ollama", "vllm", "local", "openai", "token", "key", "pass", "auto", "yes", "no", "on", "off"}
)
# Fields that describe a cookie or an auth scheme, and are no secret although their parent is.
_DESCRIPTIVE_FIELDS = frozenset({"domain", "name", "origin", "path", "sameSite", "type"})
_SETTINGS_NAME = re.compile(r"(?i)(?:^|_)(?:config(?:uration)?|settings|env|environment|headers|(?:kw)?args|options)$")
_PIN_NAME = re.compile(r"(?i)pass(?:word|wd|code)?$|pwd?$|(?:\b|_)pin$")
_AUTH_SCHEME = re.compile("(?i)^(?:bearer|basic|token) ")


class SecretSet(NamedTuple):
    """Known secrets, grouped by where they are redacted."""

    # Generated values that a name or a position identifies as credentials. Redacted everywhere.
    credentials: frozenset[str] = frozenset()
    # Other generated values in settings. Redacted everywhere except in ids and model names.
    suspects: frozenset[str] = frozenset()
    # Secrets that are, or may be, ordinary words. Redacted as whole words, and only in metadata.
    weak_secrets: frozenset[str] = frozenset()
    # The names of hosts and users. Redacted like `weak_secrets`, but not in encoded form.
    private_names: frozenset[str] = frozenset()

    def union(self, *others: "SecretSet") -> "SecretSet":
        """Return a set with all secrets. It is one of the operands if that already has them all."""
        result = self
        for other in others:
            if result is NO_SECRETS:
                result = other
            elif other is not result and other is not NO_SECRETS and not all(map(frozenset.issubset, other, result)):
                return SecretSet(*(frozenset().union(*groups) for groups in zip(self, *others, strict=True)))
        return result

    def __reduce__(self) -> Any:
        return "NO_SECRETS" if self is NO_SECRETS else (SecretSet, tuple(self))

    def may_occur_in(self, json: bytes) -> bool:
        """Return False if `json` has no copy of a secret, other than one that `may_contain_secret` detects."""
        if self is NO_SECRETS:
            return False
        lowercase_json = json.lower()
        return any(needle in lowercase_json for needle in _list_all_needles(self))


NO_SECRETS = SecretSet()


@lru_cache(maxsize=256)
def _list_all_needles(secrets: SecretSet) -> set[bytes]:
    needles = {list_needles(name)[0] for name in secrets.private_names}
    for secret in secrets.credentials | secrets.suspects | secrets.weak_secrets:
        needles.update([*list_needles(secret), ELLIPSIS.encode()])
    return needles


class _SecretCollector:
    def __init__(self, searches_all_text: bool = False) -> None:
        self._searches_all_text = searches_all_text
        self._credentials: set[str] = set()
        self._suspects: set[str] = set()
        self._weak_secrets: set[str] = set()
        self._private_names: set[str] = set()

    def build(self) -> SecretSet:
        secrets = SecretSet(
            frozenset(self._credentials),
            frozenset(self._suspects - self._credentials),
            frozenset(self._weak_secrets),
            frozenset(self._private_names),
        )
        return secrets if any(secrets) else NO_SECRETS

    def visit(self, value: Any, name: str, is_setting: bool, is_secret: bool = False) -> None:
        """Collect the secrets in `value`, which is stored under `name`. With `is_secret`, all of its text is secret."""
        name_kind = classify_name(name)
        is_secret = is_secret or name_kind is NameKind.CREDENTIAL or (is_setting and name_kind is NameKind.TOKEN)
        if isinstance(value, dict):
            self._visit_object(value, is_setting, is_secret)
        elif isinstance(value, list | tuple):
            self._visit_array(value, name, is_setting, is_secret)
        elif isinstance(value, str) and not is_placeholder(value):
            self._visit_string(value, name, is_setting, is_secret)
        elif (is_setting or is_secret) and type(value) is int and value >= 1000 and _PIN_NAME.search(name):
            self._weak_secrets.add(str(value))

    def _visit_object(self, members: dict[str, Any], is_setting: bool, is_secret: bool) -> None:
        label = members.get("name") or members.get("key")
        for key, member in members.items():
            name = key
            if is_setting and key in ("key", "value") and isinstance(label, str) and "value" in members:
                name = label if key == "value" else "name"  # a pair such as {"key": "PGPASS", "value": "..."}
            is_member_secret = is_secret and key not in _DESCRIPTIVE_FIELDS
            is_member_setting = is_setting or (self._searches_all_text and bool(_SETTINGS_NAME.search(key)))
            self.visit(
                member, name, is_member_setting, is_member_secret or (key == "value" and is_credential_label(label))
            )

    def _visit_array(self, elements: Any, name: str, is_setting: bool, is_secret: bool) -> None:
        for previous, element in pairwise([None, *elements]):
            element_name = name
            if is_setting and isinstance(previous, str) and previous.startswith("--") and str(element)[:1] != "-":
                element_name = previous
            self.visit(element, element_name, is_setting, is_secret or is_credential_label(previous))
        if (is_setting or self._searches_all_text) and all(isinstance(element, str) for element in elements):
            self._add_credentials(elements[index][start:end] for index, start, end in find_password_arguments(elements))

    def _visit_string(self, value: str, name: str, is_setting: bool, is_secret: bool) -> None:
        if (
            is_secret
            or is_credential(classify_name(name), value)
            or (is_setting and is_credential_setting(name, value))
        ):
            self._add_credentials([_AUTH_SCHEME.sub("", value.strip())])
        elif is_setting and is_private_name_setting(name) and "://" not in value and not looks_generated(value):
            if len(value) > 1 and value.lower() not in COMMON_WORDS:
                self._private_names.add(value)
            return
        if is_setting or self._searches_all_text:
            self._add_credentials(_find_credentials(value))
        if is_setting:
            for part, is_certain in _list_unsafe_parts(name, value):
                if is_certain:
                    self._add_credentials([part])
                elif looks_generated(part) and not is_prose_setting(name):
                    self._suspects.add(part)
                else:
                    self._weak_secrets.add(part)

    def _add_credentials(self, credentials: Iterable[str]) -> None:
        for credential in credentials:
            if looks_generated(credential):
                self._credentials.add(credential)
            elif len(credential) > 1:
                self._weak_secrets.add(credential)


@lru_cache(maxsize=4096)
def _list_unsafe_parts(name: str, value: str) -> list[tuple[str, bool]]:
    """Cached, because the records of one run repeat most of its settings."""
    return list(find_unsafe_parts(name, value))


def _find_credentials(value: str) -> Iterator[str]:
    """Yield the credentials that `patterns` finds in `value`. Of a URL's `user:password`, only the password is one."""
    if not may_contain_secret(encode_json_unformatted(value)):
        return
    text = value.encode("utf-8", "surrogatepass")
    for start, end in find_credential_spans(text):
        credential = text[start:end].decode("utf-8", "replace")
        if text.endswith(b"://", 0, start):
            credential = credential.partition(":")[2] or credential
        if not is_placeholder(credential):
            yield from {credential, unquote(credential)}


def collect_secrets(value: Any, is_settings: bool) -> SecretSet:
    """Return the values under credential names and, if `is_settings`, all that is not evidently harmless."""
    collector = _SecretCollector()
    collector.visit(value, "", is_settings)
    return collector.build()


def infer_secrets(value: Any) -> SecretSet:
    """Return the secrets of a value that no mapping describes.

    All of its text is searched, and fields with names such as `config`, `env` or `model_args` count as settings.
    """
    collector = _SecretCollector(searches_all_text=True)
    collector.visit(value, "", is_setting=False)
    return collector.build()._replace(private_names=frozenset())
