"""The target for a JSON Schema file in the mapping's directory."""

import json
import os
from typing import Any
from urllib.parse import quote, unquote

from ..runtime.validation import Document, DocumentValidator, Violation
from .base import Target
from .schema_validation import BASE_URI, SchemaValidator, load_schema_validator


class SchemaTarget(Target):
    def __init__(self, schema_path: str, mapping_file: str) -> None:
        """Load `schema_path`, relative to `mapping_file`. Raises ValueError if it is unreadable or invalid."""
        self.title = schema_path
        self._directory = os.path.realpath(os.path.dirname(mapping_file))
        self._contents_by_uri: dict[str, bytes] = {}
        self._schema_validator = load_schema_validator(BASE_URI + quote(schema_path), self._retrieve_schema)

    def is_stale(self) -> bool:
        try:
            return any(self._read_schema(uri) != content for uri, content in self._contents_by_uri.items())
        except ValueError:
            return True

    def summarize_item(self, item: Any) -> Any:
        return item

    def create_validator(self, shared_state: dict[Any, Any], is_needed_later: bool) -> DocumentValidator:
        return _WholeDocumentValidator(self._schema_validator)

    def _retrieve_schema(self, uri: str) -> Any:
        """Return the schema at `uri` as it was first read, so that validation and its error messages agree."""
        if uri not in self._contents_by_uri:
            self._contents_by_uri[uri] = self._read_schema(uri)
        return json.loads(self._contents_by_uri[uri])

    def _read_schema(self, uri: str) -> bytes:
        """Return the content at `uri`. Raises ValueError if it is unreadable or outside the mapping's directory."""
        path = os.path.realpath(os.path.join(self._directory, unquote(uri.removeprefix(BASE_URI))))
        if not uri.startswith(BASE_URI) or os.path.commonpath([path, self._directory]) != self._directory:
            raise ValueError("the schema and every `$ref` in it must be inside the mapping's directory")
        try:
            with open(path, "rb") as stream:
                return stream.read()
        except OSError as error:
            raise ValueError(f"{os.path.basename(path)}: {error.strerror}") from None


class _WholeDocumentValidator(DocumentValidator):
    """Keeps every item until the document is finished, since a schema can relate any two parts of a document."""

    def __init__(self, schema_validator: SchemaValidator) -> None:
        self._schema_validator = schema_validator
        self._items_by_list_key: dict[str, list[Any]] = {}

    def add_item(self, list_key: str, item_summary: Any) -> list[Violation]:
        self._items_by_list_key.setdefault(list_key, []).append(item_summary)
        return []

    def finish_document(self, header: Document, list_lengths: dict[str, int]) -> tuple[Document, list[Violation]]:
        lists = {key: self._items_by_list_key.get(key, []) for key in list_lengths}
        return header, self._schema_validator.find_violations(header | lists)
