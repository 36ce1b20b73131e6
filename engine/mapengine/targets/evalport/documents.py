"""The targets for EvalPort Suites and ResultSets.

A document is validated in three stages: by the JSON Schema, by `evalport-sdk`, and by the specification's invariants.
Each stage runs only if the previous one found no violation.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

from openeval import validate as sdk
from openeval.types import OPENEVAL_VERSION

from ...analysis.sensitivity import RedactionLevels
from ...diagnostics import Problem
from ...ir.outputs import Output
from ...redaction import RedactionLevel
from ...runtime.codes import Code
from ...runtime.evalport.invariants import find_result_violations, find_test_case_violations
from ...runtime.evalport.metadata import NOT_IN_SUITE, NOT_IN_SUITE_NOTE, mark_unscored_results, set_reserved_metadata
from ...runtime.evalport.result_sets import ResultSetValidator, summarize_result
from ...runtime.evalport.suites import SuiteValidator, summarize_test_case
from ...runtime.paths import parse_path
from ...runtime.validation import Document, DocumentValidator, Violation
from ..base import Target
from ..schema_validation import SchemaValidator, is_valid_json_schema
from . import schemas
from .rule_validation import find_output_rule_errors
from .sdk_errors import convert_sdk_errors

_TEST_CASE_CONTENT_FIELDS = "input expected_output context retrieval_context tools_called expected_tools tags"
_GRADER_CONTENT_FIELDS = "params.prompt params.rubric params.source params.substring params.pattern params.expected"
_VERSION_FIELD = {"version": f"The specification's version, {OPENEVAL_VERSION}."}
# The SDK validates Results only as part of a ResultSet, so they are given this header.
_PLACEHOLDER_RESULT_SET_HEADER = {"version": OPENEVAL_VERSION, "suite_id": "-", "run_id": "-", "started_at": "-"}


def _assign_level(level: RedactionLevel, prefix: str, fields: str) -> RedactionLevels:
    """Return `level` for the path of each of the space-separated `fields` under `prefix`."""
    return {parse_path(prefix + field): level for field in fields.split()}


class _EvalPortTarget(Target):
    field_noun = "EvalPort field"
    schema: ClassVar[schemas.Schema]
    # A valid item, which replaces the item list while the header is validated.
    placeholder_item: ClassVar[Document]

    def is_free_form(self, label: str) -> bool:
        return "metadata" in label.split(".")

    def find_rule_errors(self, output: Output) -> Iterator[Problem]:
        return find_output_rule_errors(output, self.schema, self.generated_fields)

    def are_items_valid(self, items: list[Any]) -> bool:
        return all(map(self._item_validator.is_valid, items)) and not self._find_semantic_violations(items)

    def find_item_violations(self, item: Any) -> list[Violation]:
        return self._item_validator.find_violations(item) or self._find_semantic_violations([item])

    @cached_property
    def _item_validator(self) -> SchemaValidator:
        return SchemaValidator(self.schema["properties"][self.list_key]["items"])

    @cached_property
    def _document_validator(self) -> SchemaValidator:
        return SchemaValidator(self.schema)

    def _find_header_violations(self, header: Document, list_lengths: dict[str, int]) -> list[Violation]:
        if not list_lengths.get(self.list_key):
            message = f"A {self.title} needs at least one {self.item_noun}."
            hint = (
                "Check that the input has files for the source in this list's `for`, "
                "and that `where` and `skip` do not exclude every record."
            )
            return [Violation((self.list_key,), message, Code.EMPTY_DOCUMENT, hint=hint)]
        document = header | {self.list_key: [self.placeholder_item]}
        return self._document_validator.find_violations(document) or self._find_sdk_violations(document)

    def _find_sdk_violations(self, document: Document) -> list[Violation]:
        raise NotImplementedError

    def _find_semantic_violations(self, items: list[Document]) -> list[Violation]:
        """Return what the SDK or, failing that, the invariants reject in `items`, which match the schema."""
        raise NotImplementedError


class SuiteTarget(_EvalPortTarget):
    title = "Suite"
    suffix = ".suite.json"
    item_noun = "test case"
    list_key = "test_cases"
    schema = schemas.SUITE
    placeholder_item: ClassVar[Document] = {"id": "-", "input": "-", "graders": [{"id": "-", "type": "human"}]}
    placeholders: ClassVar[dict[str, str]] = {"prompt": "input|output|expected|context"}
    generated_fields = _VERSION_FIELD
    verdict_fields = frozenset({"graders[].params.threshold", "test_cases[].graders[].params.threshold"})
    redaction_levels = (
        _assign_level(RedactionLevel.CONTENT, "test_cases[].", _TEST_CASE_CONTENT_FIELDS)
        | _assign_level(RedactionLevel.CONTENT, "test_cases[].graders[].", _GRADER_CONTENT_FIELDS)
        | _assign_level(RedactionLevel.CONTENT, "graders[].", _GRADER_CONTENT_FIELDS)
        | _assign_level(RedactionLevel.IDENTIFIER, "", "test_cases[].id test_cases[].graders[].id graders[].id")
        | _assign_level(RedactionLevel.LABEL, "", "id config.provider.model test_cases[].provider.model")
    )

    def summarize_item(self, item: Any) -> Any:
        return summarize_test_case(item)

    def detach_item(self, item: Document, document: Document) -> Document:
        shared_graders = {grader["id"]: grader for grader in document.get("graders", [])}
        graders = [shared_graders[grader] if isinstance(grader, str) else grader for grader in item["graders"]]
        return item | {"graders": graders}

    def create_validator(self, shared_state: dict[Any, Any], is_needed_later: bool) -> DocumentValidator:
        return SuiteValidator(
            OPENEVAL_VERSION, self._find_header_violations, is_valid_json_schema, shared_state, is_needed_later
        )

    def get_defined_id(self, header: Document) -> Any:
        return header.get("id")

    def _find_sdk_violations(self, document: Document) -> list[Violation]:
        return convert_sdk_errors(sdk.validate_suite(document).errors)

    def _find_semantic_violations(self, items: list[Document]) -> list[Violation]:
        for validation in map(sdk.validate_test_case, items):
            if validation.errors:
                return convert_sdk_errors(validation.errors)
        return list(find_test_case_violations(items, is_valid_json_schema))


class ResultSetTarget(_EvalPortTarget):
    title = "ResultSet"
    suffix = ".results.json"
    item_noun = "result"
    list_key = "results"
    document_id_key = "run_id"
    summary_key = "summary"
    item_id_key = "test_case_id"
    verdict_key = "passed"
    attempt_key = "attempt"
    execution_order = 1
    schema = schemas.RESULT_SET
    placeholder_item: ClassVar[Document] = {"test_case_id": "-", "passed": False, "grader_results": []}
    generated_fields = _VERSION_FIELD | {
        "summary": "Counted from the Results. `skipped` is the unscored ones; `pass_rate` is passed over total.",
        "results[].metadata.openeval.aggregation_status": "`unscored` when no grader gave a score.",
    }
    verdict_fields = frozenset(
        {"results[].passed", "results[].grader_results[].score", "results[].grader_results[].passed"}
    )
    redaction_levels = (
        _assign_level(RedactionLevel.IDENTIFIER, "results[].", "test_case_id grader_results[].grader_id")
        | _assign_level(RedactionLevel.ANSWER, "results[].", "actual_output")
        | _assign_level(RedactionLevel.LABEL, "", "run_id suite_id provider.model")
    )
    _flags_unknown_cases = False

    def configure_for_output(self, output: Output) -> None:
        """If `output` uses the `grades` macro, flag each Result whose test case the Suite lacks, and do not fail."""
        if any(rule.is_synthesized and rule.label == "results[].grader_results" for rule in output.rule.walk()):
            self._flags_unknown_cases = True
            flags_field = {"results[].metadata.flags": f"Also `{NOT_IN_SUITE}`. {NOT_IN_SUITE_NOTE}"}
            self.generated_fields = self.generated_fields | flags_field

    def complete_items(self, items: list[Any]) -> None:
        mark_unscored_results(items)

    def summarize_item(self, item: Any) -> Any:
        return summarize_result(item)

    def create_validator(self, shared_state: dict[Any, Any], is_needed_later: bool) -> DocumentValidator:
        return ResultSetValidator(
            OPENEVAL_VERSION, self._find_header_violations, shared_state, self._flags_unknown_cases
        )

    def get_referenced_id(self, header: Document) -> Any:
        return header.get("suite_id")

    def mark_partial(self, header: Document) -> None:
        set_reserved_metadata(header, "partial", True)

    def _find_sdk_violations(self, document: Document) -> list[Violation]:
        return convert_sdk_errors(sdk.validate_result_set(document).errors, path_prefix="$.results[0]")

    def _find_semantic_violations(self, items: list[Document]) -> list[Violation]:
        result_set = {**_PLACEHOLDER_RESULT_SET_HEADER, "results": items}
        return self._find_sdk_violations(result_set) or list(find_result_violations(items))
