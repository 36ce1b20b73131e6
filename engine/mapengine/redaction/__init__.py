"""Keeps credentials and the names of users and hosts out of everything that is written or shown.

The package uses no syntax newer than Python 3.11, and only `regex_backend` imports RE2.
"""

from .names import classify_name
from .prefilter import SecretPrefilter, may_contain_secret
from .redactor import MASK, RedactionLevel, RedactionPolicy, Redactor, redact
from .secrets import NO_SECRETS, SecretSet, collect_secrets, infer_secrets

__all__ = [
    "MASK",
    "NO_SECRETS",
    "RedactionLevel",
    "RedactionPolicy",
    "Redactor",
    "SecretPrefilter",
    "SecretSet",
    "classify_name",
    "collect_secrets",
    "infer_secrets",
    "may_contain_secret",
    "redact",
]
