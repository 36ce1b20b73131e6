"""Keeps a change between releases of a bundled mapping from being reported as an edit to a document."""

import glob
import os
from collections.abc import Iterator
from typing import Any

from ... import catalog
from ...compiler.loader import load_program
from ...compiler.program import Program
from ...diagnostics import DataError, Problem
from ...runtime.codes import Code
from .documents import NamedDocument
from .reversal import DocumentReversal, DocumentReverser

# The warnings that come from converting the rebuilt records again, and so depend on the release.
_EDIT_CODES = (Code.IRREVERSIBLE_EDIT, Code.RECONVERSION_FAILED)


def reverse_with_closest_release(
    reverse_document: DocumentReverser, program: Program, params: dict[str, Any], document: NamedDocument
) -> DocumentReversal:
    """Return the records that `program` rebuilds, with the edits that the closest release finds in `document`.

    A document does not name the release that wrote it, so that release is taken to be the one that finds the fewest.
    """
    reversal = reverse_document(program, params, document)
    edits = _select_edits(reversal)
    if not edits:
        return reversal
    for earlier_program in _load_earlier_releases(program.texts.file):
        try:
            earlier_edits = _select_edits(reverse_document(earlier_program, params, document))
        except DataError:  # That release wrote no such document.
            continue
        edits = min(edits, earlier_edits, key=len)
    other_warnings = [warning for warning in reversal.warnings if warning.code not in _EDIT_CODES]
    return reversal._replace(warnings=other_warnings + edits)


def _select_edits(reversal: DocumentReversal) -> list[Problem]:
    return [warning for warning in reversal.warnings if warning.code in _EDIT_CODES]


def _load_earlier_releases(mapping_file: str) -> Iterator[Program]:
    """Yield a program for each `_NAME.VERSION.yaml` beside `mapping_file`, if that is the bundled mapping NAME."""
    for name, bundled_file in catalog.list_bundled_mappings().items():
        if bundled_file == mapping_file:
            directory = os.path.dirname(bundled_file)
            for file_name in sorted(glob.glob(f"_{name}.*.yaml", root_dir=directory)):
                path = os.path.join(directory, file_name)
                yield load_program(catalog.load_mapping_texts(path, catalog.read_mapping(path)))
