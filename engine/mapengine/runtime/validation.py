"""The types by which a target reports on a document."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .codes import Code
from .values import NO_VALUE

Document = dict[str, Any]
# The object keys and list indexes that lead to a value.
ValuePath = tuple[str | int, ...]


class Violation(NamedTuple):
    """A value that breaks a rule of the target. `path` is relative to the item or document that was validated."""

    path: ValuePath
    message: str
    code: Code
    value: Any = NO_VALUE
    hint: str = ""


class ItemPatch(NamedTuple):
    """A flag that the items at `indexes` need, which is known only once their document is complete."""

    indexes: set[int]
    # Adds the flag to one item, in place.
    apply_to_item: Callable[[Any], None]
    flag: str
    note: str


class DocumentValidator:
    """Checks the constraints that span the items of one document. This base class accepts every document."""

    def add_item(self, list_key: str, item_summary: Any) -> list[Violation]:
        """Register the next item of the list `list_key`, or return the violations for which it is rejected."""
        return []

    def finish_document(self, header: Document, list_lengths: dict[str, int]) -> tuple[Document, list[Violation]]:
        """Return `header` with the generated fields added, and the violations of the whole document.

        `header` is the document without the lists that are named in `list_lengths`.
        """
        return header, []

    def get_item_patch(self) -> ItemPatch | None:
        """Return the patch that `finish_document` found to be needed, if any."""
        return None

    def get_counts(self) -> dict[str, int]:
        """Return the item counts to report. The result is empty if the list lengths should be reported."""
        return {}

    def close(self) -> None:
        """Release the per-item state. Only `get_counts` may be called afterwards."""
