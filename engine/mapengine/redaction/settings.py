"""Decides which parts of a setting may be exported.

A list of credential names always misses some, so a value is exported only if it is evidently harmless: it consists of
words, numbers and versions, or its name says that it identifies something public, such as a model or a commit.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from urllib.parse import unquote

from .names import ORDINARY_NAME, NameKind, classify_name, is_placeholder
from .randomness import looks_generated, may_be_generated

_NAME_WORD = re.compile(r"[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z]+[0-9]*")
_CREDENTIAL_WORD = re.compile(r"\w*(?:password|passwd|secret|apikey)s?|passphrase|passcode|creds|credentials?|psk|pwd")
# These denote a credential only as the last word of a name.
_FINAL_CREDENTIAL_WORD = re.compile(r"(?!by|com|sur|multi|one|two)\w*pass|pw|pat|pin|otp|token|bearer|jwt|auth|cookie")
_AMBIGUOUS_WORD = re.compile(r"\w*keys?|tokens?|pass|auth|login|salt|signature|sig|session|license|webhook|hook")
# A name that ends in one of these describes a credential, as `api_key_env` does.
_DESCRIPTIVE_WORD = re.compile(
    r"env|var|name|file|path|dir|type|mode|source|header|field|url|uri|endpoint|policy|method"
)
_IDENTIFIER_NAME = re.compile(
    r"(?:^|_)(?:models?|pretrained|tokenizer|peft|adapter|deployment|engine|checkpoint|providers?|agent|name|label|tags?"
    r"|revision|commit|branch|sha[0-9]*|md5|digest|checksum|fingerprint|(?<!api_)hash|version|seed|time|timestamp|date"
    r"|path|dir|directory|file|filename|image|dataset|benchmark|tasks?|split|subsets?|gpu|device|platform|dtype"
    r"|(?:run|job|task|trial|eval|evaluation|sample|model|dataset|experiment|instance|case|suite|batch)_(?:uu)?ids?)$"
    r"|^(?:uu)?id$"
)
_PROSE_NAME = re.compile(r"(?i)prompt|message|instruction|template|rubric|description|content|text|notes?$")
_PRIVATE_NAME = re.compile(r"(?i)(?:^|[_.-])(?:host(?:_?name)?|fqdn|user(?:_?name)?|machine_id)$")

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,13}|[0-9]*\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_LOWERCASE_IDENTIFIER = re.compile(r"[a-z]+(?:[-_./ ](?:[a-z]+|v?[0-9]{1,2}))*")
# A word with a numeric or symbolic suffix, such as `Summer2024!`. Enum values have at most two digits, as in `float16`.
_CHOSEN_PASSWORD = re.compile(r"[A-Za-z]{4,}[0-9]{3,}|(?=.*[0-9])(?=.*[A-Za-z]{2})[\w.-]*(?:[!#$%&*][\w.@-]*)+")
_URL = re.compile(r"""[a-zA-Z][a-zA-Z0-9+.-]{0,20}://([^\s"'<>/?#]*)([^\s"'<>?#,]*)([^\s"'<>,]*)""")
_PUBLIC_PATH_PARENT = re.compile(r"commits?|blob|tree|raw|resolve|archive|snapshots|models|deployments|datasets")
# `name=value`, `"name": "value"` or `--name value`, and otherwise a bare word.
_ITEM = re.compile(
    r"""(?:(?<![\w.-])([A-Za-z_-][\w.-]{0,60})(?:=(?![=\s]|$)["']?|["']: ?["'])|(?<!\S)(--[\w-]{1,60}) +(?!-))?"""
    r"""([^\s,;"'`()\[\]{}<>]+)"""
)


@lru_cache(maxsize=4096)
def _split_name(name: str) -> list[str]:
    return [word.lower() for word in _NAME_WORD.findall(name[-100:])]


@lru_cache(maxsize=4096)
def classify_setting_name(name: str) -> NameKind | None:
    """Return CREDENTIAL or KEY as `classify_name` does, but for more names, because settings contain no eval data."""
    if classify_name(name) in (NameKind.CREDENTIAL, NameKind.TOKEN):
        return NameKind.CREDENTIAL
    words = [word.rstrip("0123456789") for word in _split_name(name)]
    if not words or ORDINARY_NAME.search(name) or _DESCRIPTIVE_WORD.fullmatch(words[-1]):
        return None
    if _FINAL_CREDENTIAL_WORD.fullmatch(words[-1]) or any(map(_CREDENTIAL_WORD.fullmatch, words)):
        return NameKind.CREDENTIAL
    if _AMBIGUOUS_WORD.fullmatch(words[-1]):
        is_header_or_variable = len(words) > 1 and (words[0] == "x" or name.isupper())
        return NameKind.CREDENTIAL if is_header_or_variable and words[-1].endswith("key") else NameKind.KEY
    return None


def is_credential_setting(name: str, value: str) -> bool:
    """Return True if the setting's name makes all of `value` a credential."""
    name_kind = classify_setting_name(name)
    if name_kind is None or is_placeholder(value):
        return False
    if name_kind is NameKind.CREDENTIAL:
        return True
    if "://" in value or _NUMBER.fullmatch(value) or re.fullmatch(r"<.*>|\[.*\]|.{1,3}", value):
        return False
    return not _LOWERCASE_IDENTIFIER.fullmatch(value) or looks_generated(value)


def is_private_name_setting(name: str) -> bool:
    """Return True if the setting holds the name of a host or a user."""
    return bool(_PRIVATE_NAME.search(name))


def is_prose_setting(name: str) -> bool:
    """Return True if the setting holds text for a model, which eval content can quote."""
    return bool(_PROSE_NAME.search(name))


def find_unsafe_parts(name: str, value: str) -> Iterator[tuple[str, bool]]:
    """Yield each part of `value` that is not evidently harmless, and whether its position makes it a credential."""
    for url in _URL.finditer(value):
        yield from ((part, True) for part in _find_url_credentials(url))
    remainder = _URL.sub(" ", value)
    items = _ITEM.findall(remainder)
    is_single_word = len(remainder.split()) == 1 and not any(item[0] or item[1] for item in items)
    if is_single_word and remainder == value and not re.search(r"[,/\\]", value):
        items = [("", "", value.strip())]
    for assigned_name, option, word in items:
        if (assigned_name or option) and is_credential_setting(assigned_name or option, word):
            yield word, True
        elif not _is_harmless_word(assigned_name or option or name, word, is_single_word or bool(assigned_name)):
            yield word, False


def _is_harmless_word(name: str, word: str, is_whole_value: bool) -> bool:
    if _NUMBER.fullmatch(word) or is_placeholder(word) or _IDENTIFIER_NAME.search("_".join(_split_name(name))):
        return True
    if is_whole_value and _CHOSEN_PASSWORD.fullmatch(word[:200]):
        return False
    return not may_be_generated(word)


def _find_url_credentials(url: re.Match[str]) -> Iterator[str]:
    """Yield the generated parts of the user name, the path, the query and the fragment. `patterns` finds a password."""
    authority, path, query = url.groups()
    user = authority.rpartition("@")[0].partition(":")[0]
    if may_be_generated(user):
        yield user
    if not url[0].startswith(("file:", "s3:", "gs:", "hf:")):
        segments = path.split("/")
        for parent, segment in pairwise(segments):
            if may_be_generated(segment) and not _PUBLIC_PATH_PARENT.fullmatch(parent):
                yield unquote(segment)
    for parameter in re.split("[?&#]", query):
        name, separator, encoded_value = parameter.partition("=")
        value = unquote(encoded_value if separator else name)
        if is_credential_setting(name, value) or not _is_harmless_word(name, value, is_whole_value=True):
            yield value
