"""Validates values against a JSON Schema.

`jsonschema-rs` does the validation. The slower `jsonschema` is imported only to explain an error more precisely.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import jsonschema_rs

from ..common.json_codec import encode_json
from ..common.regexes import compile_timeout_regex
from ..runtime.codes import Code
from ..runtime.errors import BadValue
from ..runtime.validation import ValuePath, Violation
from ..runtime.values import NO_VALUE

# Returns the schema at a URI.
SchemaRetriever = Callable[[str], Any]

# Stands for the directory of the mapping file.
BASE_URI = "mapping:///"
_DRAFT_2020_12 = "https://json-schema.org/draft/2020-12/schema"
# Replaces the offending value in a message, so that the value is shown only after redaction.
_VALUE_PLACEHOLDER = "the value"


class SchemaMismatch(NamedTuple):
    path: ValuePath
    # A clause such as `the value is not of type "string"`.
    reason: str
    # NO_VALUE if the value is an object.
    value: Any


class SchemaValidator:
    def __init__(self, schema: Any, uri: str = BASE_URI, retrieve_schema: SchemaRetriever | None = None) -> None:
        self._schema = schema
        self._uri = uri
        self._retrieve_schema = retrieve_schema
        self._fast_validator = jsonschema_rs.validator_for(
            schema, retriever=retrieve_schema, base_uri=uri, validate_formats=True, mask=_VALUE_PLACEHOLDER
        )
        self.is_valid = self._fast_validator.is_valid

    def find_violations(self, value: Any) -> list[Violation]:
        return [
            Violation(path, f"The output does not match the target schema: {reason}.", Code.SCHEMA_VIOLATION, instance)
            for path, reason, instance in self.find_mismatches(value)
        ]

    def find_mismatches(self, value: Any) -> list[SchemaMismatch]:
        if self.is_valid(value):
            return []
        mismatches = []
        for error in self._fast_validator.iter_errors(value):
            mismatch = SchemaMismatch(tuple(error.instance_path), error.message, error.instance)
            if error.schema_path and error.schema_path[-1] in ("anyOf", "oneOf"):
                mismatch = self._explain_union_mismatch(value, mismatch.path) or mismatch
            if isinstance(mismatch.value, dict):
                mismatch = mismatch._replace(value=NO_VALUE)
            mismatches.append(mismatch)
        return mismatches

    def _explain_union_mismatch(self, value: Any, path: ValuePath) -> SchemaMismatch | None:
        """Return the mismatch with the closest alternative of the `anyOf` or `oneOf` at `path`, if there is one."""
        from jsonschema.exceptions import best_match

        # Only the `pattern` keyword can be given a timeout, and a `patternProperties` regex could backtrack forever.
        if b'"patternProperties"' in encode_json(self._schema):
            return None
        try:
            errors = self._detailed_validator.iter_errors(value)
            best_error = best_match(error for error in errors if tuple(error.absolute_path) == path)
        except BadValue:
            return None
        if not best_error or not best_error.parent:
            return None
        reason = best_error.message.replace(repr(best_error.instance), _VALUE_PLACEHOLDER, 1)
        return SchemaMismatch(tuple(best_error.absolute_path), reason, best_error.instance)

    @cached_property
    def _detailed_validator(self) -> Any:
        from jsonschema import ValidationError, validators
        from referencing import Registry, Resource
        from referencing.jsonschema import DRAFT202012

        def check_pattern(validator: Any, pattern: str, instance: Any, schema: Any) -> Iterator[ValidationError]:
            if isinstance(instance, str) and not compile_timeout_regex(pattern).search(instance):
                yield ValidationError(f"{_VALUE_PLACEHOLDER} does not match {pattern!r}")

        def retrieve_resource(uri: str) -> Resource[Any]:
            assert self._retrieve_schema
            return Resource.from_contents(self._retrieve_schema(uri.replace("file:", "mapping:", 1)), DRAFT202012)

        # `urllib` resolves relative references only under a scheme that it knows.
        schema = {"$id": self._uri.replace("mapping:", "file:", 1)} | self._schema
        base_class = validators.validator_for(schema)
        validator_class = validators.extend(base_class, {"pattern": check_pattern})  # type: ignore[no-untyped-call]
        return validator_class(schema, registry=Registry(retrieve=retrieve_resource))  # type: ignore[call-arg]


def load_schema_validator(uri: str, retrieve_schema: SchemaRetriever) -> SchemaValidator:
    """Return a validator for the schema at `uri`. Raises ValueError if that is not a valid JSON Schema."""
    schema = retrieve_schema(uri)
    try:
        return SchemaValidator(schema, uri, retrieve_schema)
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        first_line = str(error).partition("\n")[0].rstrip(".")
        raise ValueError(_describe_metaschema_error(schema) or first_line) from None


def is_valid_json_schema(schema: dict[str, Any]) -> bool:
    """Return True if `schema` is valid under draft 2020-12, whichever draft it declares."""
    return jsonschema_rs.meta.is_valid({**schema, "$schema": _DRAFT_2020_12})


def _describe_metaschema_error(schema: Any) -> str:
    """Return the location and reason of the most relevant error in `schema`, or "" if it matches its metaschema."""
    from jsonschema import Draft202012Validator, exceptions, validators

    validator_class: Any = Draft202012Validator
    if isinstance(schema, dict):
        validator_class = validators.validator_for(schema, Draft202012Validator)
    best_error = exceptions.best_match(validator_class(validator_class.META_SCHEMA).iter_errors(schema))
    return f"at {best_error.json_path}, {best_error.message}" if best_error else ""
