"""The prefilter never rejects a value that the redactor would change."""

import random
import re

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from mapengine.common.json_codec import encode_json
from mapengine.redaction import (
    Redactor,
    SecretPrefilter,
    command_lines,
    may_contain_secret,
    patterns,
)
from support.invented_secrets import COMMANDS, SECRET

FRAGMENTS = [
    *("api_key", "API KEY", "X_KEY", "token", "Pwd", "password", "auth", "db_pass", "pass", "A_PAT", "--token"),
    *("--api-key", "Bearer", "Authorization", "Cookie", "?key", "&sig", " provided", "PASSWORD ", "/webhook/"),
    *("=", ":", ":=", " ", "\t", "\n", "\v", '"', "'", "\\", ",", "@", "/", "', '", "\x1b[0m", "[1m", "\\n", "é"),
    *("sk-", "ab_", "a1" * 10, "Qm3xT7vB1nK8sLp2Wd5Hy6Rc0Ja4Fe9Zu", "abc", "/home/", "C:\\Users\\", "a://"),
    *("curl", "curl ", "mysql ", "login ", "sqlplus ", "openssl ", "set ", "-u", "-u a:", "-p", "--pw", "pass:"),
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=7).map("".join)


@seed(3)
@settings(max_examples=3000, deadline=None, database=None)
@given(
    st.recursive(
        TEXTS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=2), max_leaves=3
    )
)
def test_prefilter_accepts_every_value_that_redactor_changes(value):
    class UnfilteredRedactor(Redactor):
        def may_change(self, json):
            return True

    assert UnfilteredRedactor().redact(value) == value or may_contain_secret(encode_json(value))


def generate_texts(count):
    generator = random.Random(2)
    return ["".join(generator.choices(FRAGMENTS, k=generator.randint(1, 7))) for _ in range(count)]


def find_all_spans(text):
    return [*patterns.find_credential_spans(text.encode()), *patterns.find_home_name_spans(text.encode())]


def test_prefilter_accepts_every_text_that_patterns_match():
    missed = [
        text for text in generate_texts(20_000) if not may_contain_secret(encode_json(text)) and find_all_spans(text)
    ]
    assert missed == []


def test_prefilter_reports_each_candidate_line():
    lines = [encode_json(text) for text in generate_texts(2000)]
    block = b",\n".join(lines)
    candidate_lines = {block.count(b"\n", 0, offset) for offset in SecretPrefilter().find_candidates(block)}
    assert candidate_lines >= {index for index, line in enumerate(lines) if may_contain_secret(line)}


def test_patterns_mean_the_same_in_the_standard_library(monkeypatch):
    texts = generate_texts(3000) + [command.format(SECRET) for command in COMMANDS]
    expected = list(map(find_all_spans, texts))
    for module in (patterns, command_lines):
        monkeypatch.setattr(module, "compile_pattern", lambda pattern: re.compile(pattern.encode()))
    assert list(map(find_all_spans, texts)) == expected
