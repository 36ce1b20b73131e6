"""Converts rebuilt records again, to give the items and the header that they imply."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...analysis.copies import find_aliases, find_copies
from ...analysis.invertibility import find_inverse_plans
from ...compiler.linking import FunctionKind
from ...executor.chunks import Chunk, iterate_rows
from ...executor.context import RuntimeContext
from ...executor.conversion import run_conversion
from ...executor.document_sinks import NullSink
from ...executor.execution import execute
from ...executor.options import ExecutionOptions
from ...executor.partition import DocumentPlan, Partition
from ...executor.rows import find_row_location
from ...executor.sinks import Sink
from ...readers.directories import InMemoryFile
from ...readers.records import MEMORY_ROOT, RecordLocation, make_file, make_record
from ...runtime.validation import Document
from ...runtime.values import get_nested_value, replace_non_finite
from .documents import ReverseTask
from .records import RebuiltRecord

ItemsByLocation = dict[RecordLocation | None, Any]


def reconvert_items(task: ReverseTask, records: list[RebuiltRecord]) -> Iterator[Any]:
    """Yield the item that each of the non-empty `records` converts to, or None for one that fails."""
    if records[0].plan.source.is_beside:
        return _rerun_item_rules(task, records)
    files, locations = _build_memory_files(records)
    options = ExecutionOptions([], task.params, files, keep_going=True)
    result = execute(task.program, options, _ItemSink(task.output.name))
    items_by_location = {location: item for items in result.outputs for location, item in items.items()}
    return map(items_by_location.get, locations)


def reconvert_header(task: ReverseTask, records: list[RebuiltRecord]) -> Document | None:
    """Return the header of the document that `records` convert to, or None unless they give exactly one."""
    files, _ = _build_memory_files(records)
    conversion = run_conversion(task.program, ExecutionOptions([], task.params, files), NullSink())
    documents = [document for document in conversion.documents if document.output_name == task.output.name]
    if len(documents) != 1 or conversion.problems:
        return None
    header: Document = replace_non_finite(documents[0].header)
    return header


def _build_memory_files(records: list[RebuiltRecord]) -> tuple[dict[str, InMemoryFile], list[RecordLocation]]:
    """Return the files that hold `records`, by path, and the location of each record in them."""
    files: dict[str, InMemoryFile] = {}
    locations = []
    for record in records:
        path = f"{MEMORY_ROOT}/{record.path}"
        file = files.setdefault(path, InMemoryFile(record.plan.source.name, []))
        file.records.append(record.fields)
        locations.append(RecordLocation(path, position=len(file.records)))
    return files, locations


class _ItemSink(Sink[ItemsByLocation]):
    """Collects the items of one output before they are redacted or validated, by the location of their records."""

    def __init__(self, output_name: str) -> None:
        self._output_name = output_name

    def process_partition(self, partition: Partition) -> list[tuple[DocumentPlan, ItemsByLocation]]:
        items_by_document: list[ItemsByLocation] = [{} for _ in partition.documents]
        for document_index, chunk, items in partition.run_chunk_jobs(_map_items, "Converting"):
            if chunk.output_name == self._output_name:
                items_by_document[document_index].update(items)
        return list(zip(partition.documents, items_by_document, strict=True))


def _map_items(context: RuntimeContext, chunk: Chunk) -> ItemsByLocation:
    rule = context.program.spec.rules[chunk.rule_index]
    return {
        find_row_location(row): context.call_function(FunctionKind.ITEM, rule, chunk.scope, row)
        for row in iterate_rows(context, chunk)
    }


def _rerun_item_rules(task: ReverseTask, records: list[RebuiltRecord]) -> Iterator[Any]:
    """Yield the item for each of `records`, with its variables recovered from the document and not from files.

    A record of a `beside` source belongs to a larger run, so it cannot be converted alone.
    """
    program = task.program
    block = records[0].block
    plans = find_inverse_plans(program.spec, program.dataflow, block)
    loop_variable_copies = [
        copy
        for copy in find_copies(block, find_aliases(program.spec))
        if copy.is_exact and not copy.keys and copy.root in block.scope.loop_symbols
    ]
    variables: dict[str, Any] = {}
    context = RuntimeContext(program, ExecutionOptions([], task.params))
    # A join gives the record that was rebuilt for its variable.
    context.execute_join = lambda rule, *_, **__: variables.get(rule.label)
    for record in records:
        # A variable that the item does not hold is null.
        variables = defaultdict(lambda: None)
        for copy in loop_variable_copies:
            variables[copy.root.name] = get_nested_value(record.item, copy.target)
        for plan in plans:
            is_same_source = plan.rest.rule is record.plan.rest.rule
            fields = record.fields if is_same_source else get_nested_value(record.item, plan.rest.target)
            if isinstance(fields, dict):
                file = make_file(MEMORY_ROOT, plan.source.name, {})
                variables[plan.rest.root.name] = make_record(fields, file, RecordLocation(MEMORY_ROOT))
        item = context.call_function(FunctionKind.ITEM, block, variables, variables)
        task.target.complete_items([item])
        yield item
