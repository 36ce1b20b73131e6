"""Passwords in command lines."""

import pytest

from mapengine.redaction import (
    redact,
)
from support.invented_secrets import COMMANDS, SECRET


@pytest.mark.parametrize("password", [SECRET, "hunter2", "p@ss/w0rd!"])
@pytest.mark.parametrize("command", COMMANDS)
def test_command_line_password_is_redacted(command, password):
    if "sqlplus" in command or "aws" in command:
        password = password.replace("@", "").replace("!", "")
    assert redact(command.format(password)) == command.format("***")


@pytest.mark.parametrize(
    "arguments",
    [
        ["curl", "-u", "ci:{}", "https://a.example"],
        ["sudo", "mysql", "-p{}"],
        ["docker", "login", "-p", "{}"],
        ["sshpass", "-p", "{}", "ssh", "-p", "22"],
        ["unknown-tool", "-u", "ci", "-p", "{}"],
    ],
)
def test_password_in_argument_list_is_redacted(arguments):
    redacted = redact([argument.format(SECRET) for argument in arguments])
    assert redacted == [argument.format("***") for argument in arguments]


@pytest.mark.parametrize(
    "text",
    [
        "mkdir -p build && ssh -p 2222 host",
        "docker run -u 1000:1000 -p 8080:80 image",
        "mysql -u root -p evals && find . -print",
        "mysql -P3306 --protocol=tcp -p$PASSWORD",
        "curl -u ci https://a.example:8443/x | sort -u a:b",
        "journalctl -u nginx -p warning",
        "usage: tool [--password PASSWORD]; pass --token to log in",
        "https://registry.example:443/@scope/package and http://minio:9000/bucket/a@b",
        "https://docs.example/webhooks/getting-started-with-events",
    ],
)
def test_command_without_password_is_unchanged(text):
    assert redact(text) == text
