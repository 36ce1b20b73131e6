"""Recognizes credentials by the name of their field, header, variable or option."""

import re
from enum import Enum
from functools import lru_cache
from typing import Any

from .randomness import looks_generated


class NameKind(Enum):
    """What a name implies about its value. `TOKEN` and `KEY` names also occur in ordinary data."""

    CREDENTIAL = "credential"
    TOKEN = "token"
    KEY = "key"


# Every name that `classify_name` accepts ends in one of these.
NAME_SUFFIXES = (
    "[a-z0-9][ _-]?keys?(?:[_-]?id)?|token|secrets?|passwords?|passwd|passphrase|credentials?|authorization|cookies?"
    "|pass|auth|pwd|[_-]pw|[_-]pat|dsn|storage_state"
)
_CREDENTIAL_NAME = re.compile(
    r"(?i:(?:(?:api|access|secret|private|auth|license|subscription|account|signing|encryption|master|admin)"
    r"[ _-]?keys?(?:[_-]?id)?|.token|secrets?|passwords?|passwd|passphrase|credentials?|authorization|cookies"
    r"|(?:db|pg|ssh|smtp|proxy|user|admin)[_-]?pass|(?:^|[_.-])(?:auth|pwd|dsn|storage_state))$)"
    r"|[A-Z0-9]_(?:KEY|PAT|PW)$|^(?:Set-)?Cookie$"
)
_TOKEN_NAME = re.compile(r"(?i:token|cookie)")
_KEY_NAME = re.compile(r"(?i:[_-](?:key|pass|pat|pw)|^pass)$|[a-z]Key$")
ORDINARY_NAME = re.compile(
    r"(?i)(?:^|[_.-])(?:[be]os|eot|pad|unk|sep|cls|mask|stop|start|end|prefix|first|last|next|per|n|num|max|top"
    r"|target|answer|predicted|decoded|sort|cache|primary|foreign|partition|public|idempotency)[_-]?(?:token|key)$"
    r"|^(?:is|has|needs|requires|uses?)_"
)
_PLACEHOLDER = re.compile(
    r"(?i)your[-_ ][a-z_ -]*here|none|null|true|false|empty|dummy|n/a|\W*|\W*redacted\W*|\$\{?\w+\}?|\{\{.*\}\}"
)
_OPTION_OR_HEADER = re.compile(r"(?i)(?:--|x-)[\w-]+")
_CREDENTIAL_LABEL = re.compile(r"(?i:authorization|api[_-]key)|Cookie|[A-Z_]+_(?:KEY|TOKEN|SECRET|PASSWORD)|--token")
_TOKEN_VALUE = re.compile(r"(?a)[\w.~+/=:%!@#$*-]{6,}(?:; ?[\w-]+=.*)?")
_MAX_NAME_LENGTH = 100


@lru_cache(maxsize=4096)
def classify_name(name: str) -> NameKind | None:
    """Return the kind of credential that `name` denotes, or None for an ordinary name."""
    name = name[-_MAX_NAME_LENGTH:]
    if ORDINARY_NAME.search(name):
        return None
    if _CREDENTIAL_NAME.search(name):
        return NameKind.CREDENTIAL
    if _TOKEN_NAME.fullmatch(name):
        return NameKind.TOKEN
    return NameKind.KEY if _KEY_NAME.search(name) else None


def is_credential(name_kind: NameKind | None, value: str) -> bool:
    """Return True if `value` is a credential when its name has the kind `name_kind`."""
    if name_kind is None or is_placeholder(value):
        return False
    if name_kind is NameKind.TOKEN:
        return looks_like_token(value)
    if name_kind is NameKind.KEY:
        return " " not in value and any(map(looks_generated, re.findall("[A-Za-z0-9]{16,}", value)))
    return True


def is_placeholder(value: str) -> bool:
    """Return True for text that stands for an absent credential, such as `EMPTY` or `${API_KEY}`."""
    return len(value) < _MAX_NAME_LENGTH and bool(_PLACEHOLDER.fullmatch(value))


def is_credential_label(label: Any) -> bool:
    """Return True if `label` names a credential that is the next list element, or is in a sibling field `value`."""
    if not isinstance(label, str) or len(label) > _MAX_NAME_LENGTH:
        return False
    if _OPTION_OR_HEADER.fullmatch(label) and classify_name(label) is NameKind.CREDENTIAL:
        return True
    return bool(_CREDENTIAL_LABEL.fullmatch(label))


def looks_like_token(value: str) -> bool:
    """Return True unless `value` is a word, a number, punctuation or prose."""
    if not _TOKEN_VALUE.fullmatch(value) or not re.search("[A-Za-z]", value):
        return False
    return len(value) >= 20 or bool(re.search(r"[\d_=-]", value)) or looks_generated(value)
