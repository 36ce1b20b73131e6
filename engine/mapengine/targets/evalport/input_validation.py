"""The function `is_evalport`, which validates an EvalPort document that a mapping reads."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from openeval import validate as sdk

from ...functions.registry import transform
from ...runtime.codes import Code
from ...runtime.errors import BadValue
from ...runtime.validation import Document
from ...runtime.values import NO_VALUE, replace_non_finite
from ..schema_validation import SchemaMismatch, SchemaValidator
from . import schemas
from .sdk_errors import parse_sdk_path

_SCHEMAS_BY_LIST_KEY = {"test_cases": schemas.SUITE, "results": schemas.RESULT_SET}
# The SDK's own messages for these codes are abbreviations, such as `dup:ID`.
_REASONS_BY_SDK_CODE = {
    "DUPLICATE_ID": "an earlier element has the same id",
    "DUPLICATE_ATTEMPT": "an earlier Result has the same `test_case_id` and `attempt`",
    "DANGLING_REFERENCE": "the Suite defines no grader with this id",
    "MISSING_TOKEN": "the prompt of an LLM judge must contain {output}, {input} or {expected}",
}
_HINT = "Fix the document. The bundled mappings also accept `--set validate=false`, and then convert what they can."


@transform("is_evalport", "object", phrase="checked to be valid EvalPort")
def is_evalport(document: Document) -> bool:
    """True for a valid Suite or ResultSet, and else an error. Unknown keys and null in optional fields pass."""
    list_key = "test_cases" if "test_cases" in document else "results"
    # jsonschema-rs accepts neither NaN nor a lone surrogate.
    encoded = json.dumps(replace_non_finite(document), ensure_ascii=False).encode(errors="replace")
    sanitized = json.loads(encoded)
    mismatches = _get_validator(list_key).find_mismatches(sanitized)
    if not mismatches:
        mismatches = list(_find_semantic_mismatches(sanitized, list_key))
    if mismatches:
        raise _make_error(document, mismatches)
    return True


def _make_error(document: Document, mismatches: list[SchemaMismatch]) -> BadValue:
    """Return an error that describes the first of `mismatches`, and counts the others."""
    path, reason, value = mismatches[0]
    message = "The input is not valid EvalPort"
    if path:
        path_text = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
        message += f" at `{path_text.lstrip('.')}`"
    message += f": {reason}."
    if len(mismatches) > 1:
        message += f" The document has {len(mismatches)} errors in total."
    # A list can be long, and a provider's settings can hold a credential.
    if isinstance(value, list) or "provider" in path:
        value = NO_VALUE

    error = BadValue(message, value, _HINT, Code.INVALID_EVALPORT_INPUT)
    match path:
        # A test case that was read from `test_cases_file` is a record with a location of its own.
        case (str(key), int(index), *_) if hasattr(document[key][index], "location"):
            error.record = document[key][index]
    return error


@cache
def _get_validator(list_key: str) -> SchemaValidator:
    return SchemaValidator(_relax_schema(_SCHEMAS_BY_LIST_KEY[list_key]))


def _relax_schema(schema: Any) -> Any:
    """Return a copy of `schema` that allows unknown keys, and null for optional ones.

    Later minor versions of EvalPort add keys, and the SDK's classes write null for an absent field.
    """
    if isinstance(schema, list):
        return list(map(_relax_schema, schema))
    if not isinstance(schema, dict):
        return schema
    relaxed = {keyword: _relax_schema(value) for keyword, value in schema.items() if value is not False}
    optional_keys = schema.get("properties", {}).keys() - set(schema.get("required", ()))
    for key in optional_keys:
        relaxed["properties"][key] = {"if": {"type": "null"}, "else": relaxed["properties"][key]}
    return relaxed


def _find_semantic_mismatches(document: Document, list_key: str) -> Iterator[SchemaMismatch]:
    """Yield what the SDK and the specification's conformance tests reject in a document that matches the schema."""
    validate = sdk.validate_suite if list_key == "test_cases" else sdk.validate_result_set
    non_null_fields = {key: value for key, value in document.items() if value is not None}
    for error in validate(non_null_fields).errors:
        reason = _REASONS_BY_SDK_CODE.get(error["code"], f"evalport-sdk rejects it ({error['message']})")
        yield SchemaMismatch(parse_sdk_path(error["path"]), reason, NO_VALUE)
    if list_key == "results":
        yield from _find_unscored_passes(document["results"])


def _find_unscored_passes(results: list[Document]) -> Iterator[SchemaMismatch]:
    for index, result in enumerate(results):
        grades = result["grader_results"]
        if any(grade["passed"] and grade["score"] is None for grade in grades):
            reason = "a grader result with `score: null` must have `passed: false`"
            yield SchemaMismatch(("results", index, "grader_results"), reason, NO_VALUE)
        elif result["passed"] and grades and all(grade["score"] is None for grade in grades):
            reason = "a Result that no grader scored must have `passed: false`"
            yield SchemaMismatch(("results", index, "passed"), reason, NO_VALUE)
