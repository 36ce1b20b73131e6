"""Translates the validation errors of `evalport-sdk`."""

import re

from ...runtime.codes import Code
from ...runtime.validation import ValuePath, Violation

# Has the keys `path`, `message` and `code`.
SdkError = dict[str, str]


def parse_sdk_path(path: str) -> ValuePath:
    """Return the keys and indexes of a path such as `$.results[0].passed`."""
    return tuple(int(step) if step.isdigit() else step for step in re.findall(r"\w+", path))


def convert_sdk_errors(errors: list[SdkError], path_prefix: str = "") -> list[Violation]:
    """Return a violation for each of `errors`, with `path_prefix` removed from its path."""
    violations = []
    for error in errors:
        path = parse_sdk_path(error["path"].removeprefix(path_prefix))
        message = f"evalport-sdk rejects the output: {error['message']} ({error['code']})."
        violations.append(Violation(path, message, Code.SDK_VIOLATION))
    return violations
