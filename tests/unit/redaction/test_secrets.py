"""Encoded and truncated copies of known secrets."""

import base64
import html
import json
import re
from urllib.parse import quote, quote_plus

import pytest

from mapengine.redaction import (
    collect_secrets,
    redact,
)
from support.invented_secrets import SECRET, SECRET_WITH_SYMBOLS

ENCODERS = {
    "percent": lambda text: quote(text, safe=""),
    "percent_except_slash": quote,
    "percent_twice": lambda text: quote(quote_plus(text)),
    "percent_lowercase": lambda text: re.sub("%..", lambda match: match[0].lower(), quote_plus(text)),
    "percent_all": lambda text: "".join(f"%{byte:02X}" for byte in text.encode()),
    "json_slash": lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    "json_unicode": lambda text: re.sub(r"\W", lambda match: f"\\u{ord(match[0]):04x}", text),
    "json_all": lambda text: "".join(f"\\u{ord(character):04X}" for character in text),
    "html": html.escape,
    "html_all": lambda text: "".join(f"&#{ord(character)};" for character in text),
    "hex": lambda text: text.encode().hex(),
    "hex_uppercase": lambda text: text.encode().hex().upper(),
}


@pytest.mark.parametrize("encoder", ENCODERS)
def test_encoded_copy_of_known_secret_is_redacted(encoder):
    secrets = collect_secrets({"api_key": SECRET_WITH_SYMBOLS}, is_settings=True)
    assert redact(f"sent {ENCODERS[encoder](SECRET_WITH_SYMBOLS)} twice", secrets=secrets) == "sent *** twice"


@pytest.mark.parametrize("encoder", [base64.b64encode, base64.urlsafe_b64encode, base64.encodebytes])
@pytest.mark.parametrize("prefix_length", [0, 1, 2, 40, 41, 42])
def test_base64_copy_is_redacted_at_any_alignment(encoder, prefix_length):
    secrets = collect_secrets({"api_key": SECRET_WITH_SYMBOLS}, is_settings=True)
    encoded = encoder(b"u" * prefix_length + SECRET_WITH_SYMBOLS.encode()).decode()
    before, after = redact(encoded, secrets=secrets).split("***")
    assert len(before) <= prefix_length * 4 // 3 + 1
    assert len(after.rstrip("=\n")) <= 1


def test_truncated_copy_of_known_secret_is_redacted():
    secrets = collect_secrets({"api_key": SECRET}, is_settings=True)
    assert redact(f"sent {SECRET[:9]}…", secrets=secrets) == "sent ***…"
