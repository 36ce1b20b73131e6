"""The structure of EvalPort 1.0.0-rc.5 documents, as JSON Schemas."""

from typing import Any

Schema = dict[str, Any]


def _make_object(required_keys: str = "", /, **properties: Schema) -> Schema:
    """Return the schema of an object that has only `properties`. `required_keys` is space-separated."""
    return {
        "type": "object",
        "properties": properties,
        "required": required_keys.split(),
        "additionalProperties": False,
    }


def _make_array(items: Schema, min_items: int = 0) -> Schema:
    return {"type": "array", "items": items, "minItems": min_items}


def _make_integer(minimum: int) -> Schema:
    return {"type": "integer", "minimum": minimum}


def _require_params(grader_type: Schema, required_keys: str, **properties: Schema) -> Schema:
    """Return a schema that constrains the `params` of a grader whose `type` matches `grader_type`."""
    params = {"required": required_keys.split(), "properties": properties}
    return {
        "if": {"properties": {"type": grader_type}, "required": ["type"]},
        "then": {"required": ["params"], "properties": {"params": params}},
    }


_STRING = {"type": "string"}
_NON_EMPTY_STRING = {"type": "string", "minLength": 1}
_BOOLEAN = {"type": "boolean"}
_INTEGER = {"type": "integer"}
_NUMBER = {"type": "number"}
_NON_NEGATIVE_NUMBER = {"type": "number", "minimum": 0}
_UNIT_INTERVAL = {"type": "number", "minimum": 0, "maximum": 1}
_ANY_OBJECT = {"type": "object"}
_DATE_TIME = {"type": "string", "format": "date-time"}
_PRERELEASE = "(0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_SEMANTIC_VERSION = _STRING | {
    "pattern": rf"^[0-9]+(\.[0-9]+){{2}}(-{_PRERELEASE}(\.{_PRERELEASE})*)?(\+[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$"
}

_PARAMS_BY_GRADER_TYPE = {
    "contains": _require_params({"const": "contains"}, "substring", substring=_NON_EMPTY_STRING, ignore_case=_BOOLEAN),
    "regex": _require_params({"const": "regex"}, "pattern", pattern=_NON_EMPTY_STRING, flags=_STRING),
    "semantic_similarity": _require_params(
        {"const": "semantic_similarity"}, "threshold", threshold=_UNIT_INTERVAL, model=_STRING, provider=_STRING
    ),
    "llm_judge": _require_params(
        {"const": "llm_judge"},
        "model prompt",
        model=_NON_EMPTY_STRING,
        prompt=_NON_EMPTY_STRING,
        provider=_STRING,
        temperature=_NON_NEGATIVE_NUMBER | {"maximum": 2},
        schema=_ANY_OBJECT,
    ),
    "json_schema": _require_params({"const": "json_schema"}, "schema", schema=_ANY_OBJECT, strict=_BOOLEAN),
    "json_path": _require_params(
        {"const": "json_path"},
        "path expected",
        path=_NON_EMPTY_STRING,
        expected=_STRING,
        operator={"enum": ["eq", "ne", "gt", "lt", "gte", "lte", "contains"]},
    ),
    "code": _require_params(
        {"const": "code"},
        "language source",
        language={"enum": ["python", "javascript"]},
        source=_NON_EMPTY_STRING,
        timeout_ms=_make_integer(100),
    ),
}
_CUSTOM_GRADER_TYPE = {"not": {"enum": [*_PARAMS_BY_GRADER_TYPE, "exact_match", "human", "model graded"]}}
GRADER = _make_object(
    "id type",
    id=_NON_EMPTY_STRING,
    type=_NON_EMPTY_STRING,
    params=_ANY_OBJECT,
    weight=_NON_NEGATIVE_NUMBER,
    description=_STRING,
) | {
    "allOf": [
        *_PARAMS_BY_GRADER_TYPE.values(),
        _require_params(_CUSTOM_GRADER_TYPE, "handler", handler=_NON_EMPTY_STRING),
    ]
}
_PROVIDER = _make_object(
    model=_STRING,
    api_base=_STRING,
    api_key_env=_STRING,
    temperature=_NUMBER,
    max_tokens=_make_integer(1),
    extra=_ANY_OBJECT,
)
_GRADER_OR_ID = {"if": _STRING, "then": _NON_EMPTY_STRING, "else": GRADER}
TEST_CASE = _make_object(
    "id input graders",
    id=_NON_EMPTY_STRING,
    input={"type": ["string", "array"], "minLength": 1, "minItems": 1, "items": _STRING},
    expected_output=_STRING,
    **dict.fromkeys(["context", "retrieval_context", "tools_called", "expected_tools", "tags"], _make_array(_STRING)),
    graders=_make_array(_GRADER_OR_ID, 1),
    metadata=_ANY_OBJECT,
    provider=_PROVIDER,
    params=_ANY_OBJECT,
    timeout_ms=_make_integer(1),
    weight=_NON_NEGATIVE_NUMBER,
)
SUITE = _make_object(
    "version id test_cases",
    **{"$schema": _STRING},
    version=_SEMANTIC_VERSION,
    id=_NON_EMPTY_STRING,
    name=_STRING,
    description=_STRING,
    graders=_make_array(GRADER),
    test_cases=_make_array(TEST_CASE, 1),
    config=_make_object(
        provider=_PROVIDER,
        defaults=_make_object(timeout_ms=_make_integer(1), weight=_NON_NEGATIVE_NUMBER),
        parallel=_make_integer(1),
        retry=_make_object(max_attempts=_make_integer(1), backoff_ms=_make_integer(100)),
    ),
    metadata=_ANY_OBJECT,
    tags=_make_array(_STRING),
)

_GRADER_RESULT = _make_object(
    "grader_id type score passed",
    grader_id=_NON_EMPTY_STRING,
    type=_STRING,
    score=_UNIT_INTERVAL | {"type": ["number", "null"]},
    passed=_BOOLEAN,
    reason=_STRING,
    metadata=_ANY_OBJECT,
)
RESULT = _make_object(
    "test_case_id grader_results passed",
    test_case_id=_NON_EMPTY_STRING,
    actual_output=_STRING,
    attempt=_make_integer(1),
    completed_at=_DATE_TIME,
    grader_results=_make_array(_GRADER_RESULT),
    passed=_BOOLEAN,
    duration_ms=_make_integer(0),
    error=_make_object(
        type={"enum": ["timeout", "provider_error", "runner_error"]},
        message=_STRING,
        code={"type": ["string", "integer"]},
        retryable=_BOOLEAN,
    ),
    metadata=_ANY_OBJECT,
)
_SUMMARY_BY_GRADER = _ANY_OBJECT | {
    "additionalProperties": _ANY_OBJECT | {"properties": {"passed": _INTEGER, "failed": _INTEGER, "avg_score": _NUMBER}}
}
RESULT_SET = _make_object(
    "version suite_id run_id started_at results",
    **{"$schema": _STRING},
    version=_SEMANTIC_VERSION,
    suite_id=_NON_EMPTY_STRING,
    suite_version=_STRING,
    run_id=_NON_EMPTY_STRING,
    started_at=_DATE_TIME,
    completed_at=_DATE_TIME,
    provider=_make_object(model=_STRING, api_base=_STRING, temperature=_NUMBER, max_tokens=_INTEGER, extra=_ANY_OBJECT),
    runner=_make_object(name=_STRING, version=_STRING),
    isolation=_STRING,
    # Merged into the specification after rc.5's schema was published.
    group=_make_object(
        "group_id",
        group_id=_NON_EMPTY_STRING,
        parent_group_id=_NON_EMPTY_STRING,
        role=_STRING,
        label=_STRING,
        sequence=_make_integer(0),
    ),
    results=_make_array(RESULT, 1),
    summary=_make_object(
        **dict.fromkeys(["total", "passed", "failed", "skipped", "duration_ms"], _make_integer(0)),
        pass_rate=_UNIT_INTERVAL,
        avg_score=_UNIT_INTERVAL,
        by_grader=_SUMMARY_BY_GRADER,
    ),
    metadata=_ANY_OBJECT,
)
