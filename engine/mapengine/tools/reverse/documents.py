"""Loads the documents to reverse, and matches each to an output of the mapping."""

import os
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ...compiler.program import Program
from ...converter import read
from ...diagnostics import DataError, Problem, format_display_path
from ...ir.outputs import Output
from ...ir.rules import Rule
from ...runtime.codes import Code
from ...runtime.validation import Document
from ...targets.base import Target


class NamedDocument(NamedTuple):
    # What messages call the document: its path, or `document N`.
    name: str
    content: Any


class ReverseTask(NamedTuple):
    """A document, and the output of `program` that writes such documents."""

    program: Program
    params: dict[str, Any]
    output: Output
    # The key of the list that holds the document's items.
    list_key: str
    document_name: str
    document: Document

    @property
    def target(self) -> Target:
        return self.program.targets[self.output.name]

    @property
    def blocks(self) -> list[Rule]:
        """The rules that make the items."""
        return self.output.streamed_lists[self.list_key]

    def format_item_location(self, item: Document) -> str:
        return f"{self.document_name} ({item.get(self.target.item_id_key)})"


def load_named_documents(
    documents: Iterable[Document | str | os.PathLike[str]], read_file: Callable[[Any], Any] = read
) -> list[NamedDocument]:
    """Return each of `documents` with its name. One that is a path is loaded by `read_file`."""
    named_documents = []
    for number, document in enumerate(documents, 1):
        if isinstance(document, dict):
            named_documents.append(NamedDocument(f"document {number}", document))
        else:
            named_documents.append(NamedDocument(format_display_path(os.fspath(document)), read_file(document)))
    return named_documents


def create_reverse_task(program: Program, params: dict[str, Any], named_document: NamedDocument) -> ReverseTask:
    """Return the task for the first output whose list the document has. Raises DataError if there is none."""
    name, document = named_document
    lists = [(output, list_key) for output in program.spec.outputs.values() for list_key in output.streamed_lists]
    for output, list_key in lists:
        if isinstance(document, dict) and isinstance(document.get(list_key), list):
            if not all(isinstance(item, dict) for item in document[list_key]):
                message = f"Every element of `{list_key}` must be an object."
                raise DataError([Problem(message, location=name, code=Code.UNRECOGNIZED_DOCUMENT)])
            return ReverseTask(program, params, output, list_key, name, document)
    list_keys = " or ".join(f"`{list_key}`" for _, list_key in lists)
    message = f"The document is not an output of this mapping: it has no list {list_keys}."
    raise DataError([Problem(message, location=name, code=Code.UNRECOGNIZED_DOCUMENT)])
