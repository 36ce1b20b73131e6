"""Which values under a source's `settings` are exported."""

import json
import random
import string

import pytest

from mapengine.redaction import (
    collect_secrets,
    redact,
)
from mapengine.redaction.randomness import looks_generated
from support.invented_secrets import SECRET


@pytest.mark.parametrize(
    "template",
    [
        *({name: "{}"} for name in ["key", "pass", "PGPASS", "GH_PAT", "x-virtual-key", "ZORP", "session_id"]),
        {"notify": "https://chat.example/services/T0/B0/{}"},
        {"endpoint": "https://a.example/v1?code={}&api-version=2024-02-01"},
        {"remote": "https://{}@git.example/a.git"},
        {"model_args": "pretrained=example/wren,zorp={},dtype=float16"},
        {"extra": '{"zorp": "{}"}'},
        {"command": ["tool", "--zorp", "{}"]},
        {"headers": [{"name": "X-Zorp", "value": "Scheme {}"}]},
    ],
    ids=str,
)
def test_generated_setting_is_redacted_under_any_name(template):
    def fill_template(value):
        return json.loads(json.dumps(template).replace("{}", value))

    assert redact(
        fill_template(SECRET), secrets=collect_secrets(fill_template(SECRET), is_settings=True)
    ) == fill_template("***")


@pytest.mark.parametrize(
    ("name", "value"),
    [("PGPASS", "sunshine"), ("pass", "admin"), ("key", "hunter2"), ("pin", 123456), ("zorp", "Summer2024!")],
)
def test_weak_password_setting_is_redacted(name, value):
    assert redact({name: value}, secrets=collect_secrets({name: value}, is_settings=True)) == {name: "***"}


def test_harmless_settings_are_exported():
    config = {
        "model": "ft:gpt-4o-mini-2024-07-18:acme::9xYz3Qm3",
        "judge": "Qwen/Qwen2.5-72B-Instruct-GPTQ-Int4",
        "model_args": "pretrained=example/wren-1b,revision=c27c02f297b7a634b7b2c5c214e807c983bf6485,dtype=bfloat16",
        "job_id": "1cadbfac-3564-461e-b67e-8da673cf3be2",
        "trial_name": "clean-data__i5CFMtk",
        "output_dir": "/tmp/tmpq7x2kz9v/results",
        "base_url": "https://llm.example:8443/openai/deployments/gpt-4o/chat?api-version=2024-02-15-preview",
        "system": "You are a helpful assistant. Answer with A, B or C; don't explain! 请简要回答。",
        "stop": ["\n\n", "<|im_end|>", "Question:", "###"],
        "eos_token": "</s>",
        "input_key": "question",
        "api_key_env": "OPENAI_API_KEY",
        "key": "harbour-quiz.dev.v0",
        "bypass": "cache",
        "attention": "flash_attention_2",
        "started": "2026-07-23T09:30:00Z",
        "elapsed": "0.024559810000027937",
        "cls": "evals.elsuite.basic.match:Match",
        "max_tokens": "4096",
    }
    assert redact(config, secrets=collect_secrets(config, is_settings=True)) == config


@pytest.mark.parametrize("alphabet", [string.ascii_letters + string.digits, "0123456789abcdef"])
def test_random_strings_look_generated(alphabet):
    generator = random.Random(1)
    secrets = ["".join(generator.choices(alphabet, k=24)) for _ in range(1000)]
    assert [secret for secret in secrets if not looks_generated(secret)] == []
