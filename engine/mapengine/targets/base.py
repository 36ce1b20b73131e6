"""The interface of a target: the standard that the documents of an output must meet."""

from collections.abc import Iterable
from typing import Any, ClassVar

from ..analysis.sensitivity import RedactionLevels
from ..diagnostics import Problem
from ..ir.outputs import Output
from ..runtime.validation import Document, DocumentValidator, Violation


class Target:
    """Describes, completes and validates the documents of one output. This base class accepts any document.

    An item is an element of one of a document's lists, and the header is the document without those lists.
    """

    title = "JSON"
    # The file name suffix of a document.
    suffix = ".json"
    # What messages and docs call an item, and a field that a rule writes.
    item_noun = "record"
    field_noun = "Target field"

    # The keys of a document that hold its items, its id and its computed counts. "" means that there is no such key.
    list_key = ""
    document_id_key = "id"
    summary_key = ""
    # The keys of an item that hold its id, its verdict and its attempt number.
    item_id_key = "id"
    verdict_key = ""
    attempt_key = ""

    # Outputs run in ascending order, so that a later document can be validated against an earlier one.
    execution_order = 0
    # The labels of the fields that hold a verdict, a score or a pass threshold.
    verdict_fields: frozenset[str] = frozenset()
    # For a field name, a regex of the `{placeholder}` names that interpolated strings must not introduce.
    placeholders: ClassVar[dict[str, str]] = {}
    # The redaction level of each document path that does not have the default level.
    redaction_levels: ClassVar[RedactionLevels] = {}
    # A description of each field that the target writes itself, by label.
    generated_fields: dict[str, str] = {}  # noqa: RUF012

    def configure_for_output(self, output: Output) -> None:
        """Configure the target for the rules of `output`. Called once, before any other method."""

    def find_rule_errors(self, output: Output) -> Iterable[Problem]:
        """Return the errors in the rules of `output` that can be detected without data."""
        return ()

    def is_stale(self) -> bool:
        """Return True if a file that defines the target has changed since it was read."""
        return False

    def is_free_form(self, label: str) -> bool:
        """Return True if the field `label` accepts any value, and the target gives it no meaning."""
        return False

    def add_name_suffix(self, file_name: str, discriminator: str) -> str:
        """Return `file_name` with `-DISCRIMINATOR` inserted before the target's suffix."""
        return f"{file_name.removesuffix(self.suffix)}-{discriminator}{self.suffix}"

    def complete_items(self, items: list[Any]) -> None:
        """Add the generated fields to `items`, in place. The items have not been validated yet."""

    def detach_item(self, item: Document, document: Document) -> Document:
        """Return `item` with its references to other parts of `document` inlined."""
        return item

    def are_items_valid(self, items: list[Any]) -> bool:
        """Return True if no item has a violation. This is faster than calling `find_item_violations` for each."""
        return True

    def find_item_violations(self, item: Any) -> list[Violation]:
        return []

    def summarize_item(self, item: Any) -> Any:
        """Return the picklable part of a valid item that `DocumentValidator.add_item` needs."""
        return None

    def create_validator(self, shared_state: dict[Any, Any], is_needed_later: bool) -> DocumentValidator:
        """Return the validator for one document.

        All validators of a conversion get the same `shared_state`. `is_needed_later` is true if a later document may
        be validated against this one.
        """
        return DocumentValidator()

    def get_defined_id(self, header: Document) -> Any:
        """Return the id by which later documents refer to the one that has `header`, or None if none can."""
        return None

    def get_referenced_id(self, header: Document) -> Any:
        """Return the id of the earlier document that this one is validated against, or None if there is none."""
        return None

    def mark_partial(self, header: Document) -> None:
        """Record in `header` that some of the document's items were rejected."""
