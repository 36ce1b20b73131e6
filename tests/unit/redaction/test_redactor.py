"""Which strings and fields the redactor changes."""

import time

import pytest

from mapengine.redaction import (
    Redactor,
    redact,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("https://ann:hunter2@host.example/a", "https://***@host.example/a"),
        ("wss://host.example?x=1&access_token=abc&y=2", "wss://host.example?x=1&access_token=***&y=2"),
        ("Authorization: Bearer abc", "Authorization: Bearer ***"),
        ("{'Authorization': 'Basic dXNlcg=='}", "{'Authorization': 'Basic ***'}"),
        ("sent bearer ab12.cd34-ef56", "sent bearer ***"),
        ("Cookie: sid=abc; theme=dark", "Cookie: ***"),
        ('{"api_key": "anything at all"}', '{"api_key": "***"}'),
        ("OPENAI_API_KEY=abcdef run", "OPENAI_API_KEY=*** run"),
        ("Incorrect API key provided: abc-123-def", "Incorrect API key provided: ***"),
        *(
            (f"bad {prefix}{'a1' * 20}.", "bad ***.")
            for prefix in ("sk-", "sk-ant-api03-", "ghp_", "hf_", "xoxb-", "AIza", "glpat-")
        ),
        ("['run', '--api-key', 'abcdefg'] --token abcdefg", "['run', '--api-key', '***'] --token ***"),
        ("AZURE_OPENAI_KEY=abcdef", "AZURE_OPENAI_KEY=***"),
        ("bad\\nsk-proj-" + "a1" * 20, "bad\\n***"),
        ('API_KEY = "abc def"', 'API_KEY = "***"'),
        ("aws_secret_access_key = wJalr/K7MD+abc", "aws_secret_access_key = ***"),
        ("\x1b[31msk-" + "a1" * 12 + "\x1b[0m", "\x1b[31m***\x1b[0m"),
        ("\x1b[36mapi_key\x1b[0m=\x1b[35mabcdef\x1b[0m", "\x1b[36mapi_key\x1b[0m=\x1b[35m***\x1b[0m"),
        ("bad nvapi-Ab_3-" + "xY9" * 15, "bad ***"),
        ("bad zz9_Qm3xT7vB1nK8sLp2Wd5Hy6Rc0Ja4Fe9Zu", "bad ***"),
        ("Server=db;Uid=sa;Pwd=p@ss(w)rd;Timeout=5", "Server=db;Uid=sa;Pwd=***;Timeout=5"),
        ("OPENROUTER_KEY: or-v1-abc", "OPENROUTER_KEY: ***"),
        ("model=heron,api_key=abc,max_tokens=5", "model=heron,api_key=***,max_tokens=5"),
        ('{\\"client_secret\\": \\"abc\\"}', '{\\"client_secret\\": \\"***\\"}'),
        ("PWD=/nfs/home/ann/run PATH=/bin:/home2/bo/bin", "PWD=/nfs/home/***/run PATH=/bin:/home2/***/bin"),
        ("cut \ud83d password=abcd", "cut \ud83d password=***"),
        ("id AKIA" + "A1" * 8, "id ***"),
        ("eyJ" + "a" * 12 + ".eyJ" + "b" * 12 + ".sig", "***"),
        ('File "/home/ann/a.py" and /Users/bo/b.py', 'File "/home/***/a.py" and /Users/***/b.py'),
        ("C:\\Users\\Ann Lee\\a.py", "C:\\Users\\***\\a.py"),
    ],
)
def test_secret_in_text_is_redacted_and_counted(text, expected):
    redactor = Redactor()
    assert (redactor.redact({"a": [text]}), redactor.counts) == ({"a": [expected]}, {"a[]": 1})


@pytest.mark.parametrize(
    "key", ["api_key", "apiKey", "X-Api-Key", "browserless_token", "password", "client_secret", "cookies", "auth"]
)
def test_text_under_credential_name_is_redacted(key):
    assert Redactor().redact({"deep": [{key: {"value": ["abc"]}}, {key: "abc"}]}) == {
        "deep": [{key: {"value": ["***"]}}, {key: "***"}]
    }


@pytest.mark.parametrize(
    "value",
    [
        {
            "max_tokens": 5,
            "n_token_goal": "11",
            "eos_token": "</s>",
            "key_points": ["a"],
            "key": "R1",
            "author": "Ann",
            "token": 3,
            "next_token": "cat",
            "is_secret": "no",
            "words": ["token", "cookie", "jar"],
        },
        "Reset the password: open Settings, and choose a new password for the bearer of the card.",
        "https://shop.example/home/garden?page=2&keyword=teapot and task-0123456789abcdef0123",
        [{"token": "Paris", "logprob": -0.1}, {"token": "<|endoftext|>"}, {"cookie": "shortbread"}],
        {"metric_key": "exact_match", "model_key": "gpt-4o-mini", "api_key_env": "OPENAI_API_KEY", "api_key": "${KEY}"},
        "sk-hynix-quarterly-report-2025 and chatcmpl-9xYz3Qm3xT7vB1nK8sLp2Wd5Hy6Rc",
        "test_ParsesIso8601DatesWithTimezoneOffsets in riddles-mj7khqpMM4GBCfVQozKgzB-dPiJifoWeEQBrfWsAopzWr",
        "GET /Users/42 and search?key=piano",
        "Incorrect password: try again. The token is the unit of cost.",
    ],
)
def test_ordinary_data_is_unchanged(value):
    redactor = Redactor()
    assert (redactor.redact(value), redactor.counts) == (value, {})


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"AZURE_OPENAI_KEY": "abc", "db_pass": "abc"}, {"AZURE_OPENAI_KEY": "***", "db_pass": "***"}),
        ({"password": 12345678}, {"password": "***"}),
        ([["X-Api-Key", "abc"]], [["X-Api-Key", "***"]]),
        ({"name": "Authorization", "value": "abc"}, {"name": "Authorization", "value": "***"}),
        ({"/home/ann/x": 1, "/home/bo/x": 2}, {"/home/***/x": 1, "/home/***/x*": 2}),
    ],
)
def test_credential_in_structured_data_is_redacted(value, expected):
    assert Redactor().redact(value) == expected


@pytest.mark.parametrize("password", ["ab/cd", "/abcd", "12/Zq7Xv2Kd9", "a@b", "a/b@c", "a#b?c"])
def test_url_password_with_reserved_characters_is_redacted(password):
    assert redact(f"postgresql://app:{password}@db.example/x") == "postgresql://***@db.example/x"


@pytest.mark.parametrize(
    "fragment", ["-", "a", "key=", "token: ", "/a", "://a:", "\x1b[0m", "sk-", "aB", "--a", "curl -u "]
)
def test_redaction_time_is_linear(fragment):
    """At this length, quadratic time would be many minutes."""
    text = "password=abcd " + fragment * (200_000 // len(fragment))
    start_time = time.process_time()
    assert Redactor().redact(text).startswith("password=***")
    assert time.process_time() - start_time < 60
