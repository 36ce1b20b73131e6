"""The invariants of a single grader, test case or Result. Every input must already match the EvalPort schema."""

import re
from collections.abc import Callable, Iterator
from operator import itemgetter

from ..codes import Code
from ..validation import Document, ValuePath, Violation
from ..values import NO_VALUE, NUMBER_TYPES

# Returns True if its argument is a valid JSON Schema.
SchemaCheck = Callable[[Document], bool]

_JUDGE_TYPES = ("llm_judge", "model graded")
_FATAL_ERROR_TYPES = ("timeout", "provider_error")
# An unescaped look-around, atomic group or back-reference.
_UNSUPPORTED_BY_RE2 = re.compile(r"(?<!\\)(?:\\\\)*(?:\(\?<?[=!]|\(\?>|\\[1-9])")
_get_grader_id = itemgetter("grader_id")


def find_grader_violation(grader: Document, path: ValuePath, is_valid_schema: SchemaCheck) -> Violation | None:
    """Return the first violation in the `params` of the grader at `path`, or None if they are valid."""
    grader_type = grader["type"]
    params = grader.get("params", {})
    if grader_type in _JUDGE_TYPES:
        if not params.get("model") or "{output}" not in str(params.get("prompt")):
            message = "An LLM judge needs a `model`, and a `prompt` that contains {output}."
            return _make_param_violation(path, "prompt", message)
        if type(params.get("threshold", 1)) not in NUMBER_TYPES:
            message = "The `threshold` of an LLM judge must be a number."
            return _make_param_violation(path, "threshold", message, params["threshold"])
    elif grader_type == "regex" and _UNSUPPORTED_BY_RE2.search(params["pattern"]):
        message = "The `pattern` must use RE2 syntax, which has no look-around, atomic groups or back-references."
        return _make_param_violation(path, "pattern", message, params["pattern"])
    elif grader_type == "json_path" and not params["path"].startswith("$"):
        return _make_param_violation(path, "path", "The `path` must be a JSONPath that starts with $.", params["path"])
    elif grader_type == "json_schema" and not is_valid_schema(params["schema"]):
        return _make_param_violation(path, "schema", "The grader's `schema` is not a valid JSON Schema.")
    return None


def _make_param_violation(grader_path: ValuePath, param: str, message: str, value: object = NO_VALUE) -> Violation:
    return Violation((*grader_path, "params", param), message, Code.INVALID_GRADER, value)


def find_test_case_violations(test_cases: list[Document], is_valid_schema: SchemaCheck) -> Iterator[Violation]:
    """Yield the violations of `test_cases`, each with a path relative to its test case."""
    for test_case in test_cases:
        if not any(test_case["input"]):
            message = "Every turn of the test case's `input` is empty."
            yield Violation(("input",), message, Code.EMPTY_TEST_INPUT, test_case["input"])
        for index, grader in enumerate(test_case["graders"]):
            if isinstance(grader, str):
                continue
            if violation := find_grader_violation(grader, ("graders", index), is_valid_schema):
                yield violation


def find_result_violations(results: list[Document]) -> Iterator[Violation]:
    """Yield the violations of `results`, each with a path relative to its Result."""
    for result in results:
        grader_results = result["grader_results"]
        is_scored = False
        for index, grader_result in enumerate(grader_results):
            if grader_result["score"] is not None:
                is_scored = True
            elif grader_result["passed"]:
                message = "A grader result with `score: null` must have `passed: false`."
                yield Violation(("grader_results", index, "passed"), message, Code.INCONSISTENT_VERDICT)

        if len(grader_results) > 1:
            grader_ids = list(map(_get_grader_id, grader_results))
            if len(set(grader_ids)) < len(grader_ids):
                message = "Two grader results of this Result have the same `grader_id`."
                yield Violation(("grader_results",), message, Code.DUPLICATE_ID, grader_ids)

        if not result["passed"]:
            continue
        if not is_scored:
            message = "A Result that no grader scored must have `passed: false`."
            yield Violation(("passed",), message, Code.INCONSISTENT_VERDICT)
        if "error" in result and result["error"].get("type") in _FATAL_ERROR_TYPES:
            message = "A Result with `passed: true` cannot have the error type `timeout` or `provider_error`."
            yield Violation(("error", "type"), message, Code.INCONSISTENT_VERDICT, result["error"]["type"])
