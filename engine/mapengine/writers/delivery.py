"""Stages each document as soon as it is finished, and commits them all with the list of rejected records."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import repeat
from typing import Any

from ..common.json_codec import encode_json
from ..executor.context import RecordStream
from ..executor.conversion import Conversion
from ..executor.document_sinks import DocumentSink
from ..executor.documents import PendingDocument
from ..executor.mapper import EncodingOptions
from ..executor.partition import DocumentPlan, Partition
from ..executor.report import Report
from ..executor.rows import ENTITY_TYPES
from ..readers.records import MEMORY_ROOT, SourceFile
from ..runtime.operators import flatten_array
from .formats import encode_document
from .output_directory import OutputDirectory
from .provenance import Provenance, find_common_ancestors, get_input_root
from .staging import write_staged_file

# How many levels of rows within rows are searched for the files that a document came from.
_MAX_ROW_DEPTH = 3


class StagingSink(DocumentSink):
    """Writes each document into `staging_directory`, in whichever process finishes it."""

    def __init__(self, staging_directory: str, pretty: bool) -> None:
        super().__init__(EncodingOptions(pretty, spool_directory=staging_directory))
        self._staging_directory = staging_directory

    def get_encoding(self, partition: Partition) -> EncodingOptions:
        # If memory holds the partition's whole records, it can hold its items too, and they are written only once.
        if partition.context.scanner.retains_full_records:
            return self.encoding._replace(spool_directory="")
        return self.encoding

    def on_document_finished(self, plan: DocumentPlan, document: PendingDocument) -> None:
        content = encode_document(plan.output, document, self.encoding.pretty)
        document.staged_file = write_staged_file(self._staging_directory, content)
        for array in document.arrays.values():
            array.blocks.clear()
        if not plan.context.options.memory_files:
            document.input_paths = _find_input_paths(plan)


def _find_input_paths(plan: DocumentPlan) -> dict[str, set[str]]:
    """Return for each source the deepest paths that contain all its files in the document's rows."""
    record_variables = plan.context.program.record_variables
    paths_by_source = defaultdict(set)
    for rows in [*(list_input.rows for list_input in plan.lists.values()), [plan.scope]]:
        files = rows.files if isinstance(rows, RecordStream) else _find_files(rows, record_variables, _MAX_ROW_DEPTH)
        for file in files:
            paths_by_source[file.source].add(file["path"])
    input_roots = plan.context.store.input_roots
    return {name: set(find_common_ancestors(paths, input_roots)) for name, paths in paths_by_source.items()}


def _find_files(values: list[Any], record_variables: set[str], depth: int) -> Iterator[SourceFile]:
    """Yield the files of the records among `values`, and of those that the rows among `values` hold."""
    yield from [value.file for value in values if type(value) in ENTITY_TYPES]
    if depth == 0:
        return
    rows = [value for value in values if type(value) is dict]
    for variable in record_variables.intersection(set[str]().union(*rows)):
        column = list(map(dict.get, rows, repeat(variable)))
        distinct_values = list(dict(zip(map(id, column), column, strict=True)).values())
        yield from _find_files(flatten_array(distinct_values), record_variables, depth - 1)


def commit_documents(conversion: Conversion, output_directory: OutputDirectory, rejects_name: str) -> Report:
    """Commit the staged documents, and return the report with their final names."""
    report = conversion.build_report()
    run_provenance = _build_run_provenance(conversion)
    staged_files = [
        output_directory.add_staged_file(
            document.requested_name,
            document.staged_file,
            run_provenance._replace(paths_by_source=document.input_paths),
            conversion.program.targets[document.output_name].add_name_suffix,
        )
        for document in conversion.documents
    ]
    rejects_file = None
    if report.rejected:
        lines = (encode_json(problem.as_json()) + b"\n" for problem in report.rejected)
        rejects_file = output_directory.add_file(rejects_name, lines, run_provenance, _add_rejects_suffix)
    # An earlier list of rejects would mislead, if this input no longer has any.
    output_directory.commit(lambda name: name == rejects_name, run_provenance)

    report.rejects_file = rejects_file.name if rejects_file else ""
    committed_names = {file.name for file in staged_files}
    for document_report, file in zip(report.documents, staged_files, strict=True):
        document_report.name = file.name
        document_report.replaced = file.replaced
        document_report.requested_name = "" if file.requested_name in committed_names else file.requested_name
    return report


def _build_run_provenance(conversion: Conversion) -> Provenance:
    memory_files = list(conversion.options.memory_files.values())
    input_roots = conversion.context.store.input_roots
    roots = [get_input_root(None, memory_files) if root == MEMORY_ROOT else root for root in input_roots]
    return Provenance(roots, {}, conversion.options.is_sample)


def _add_rejects_suffix(name: str, suffix: str) -> str:
    return name.replace(".rejects", f"-{suffix}.rejects")
