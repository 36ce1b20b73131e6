"""The sinks that map, validate and encode whole documents."""

from collections import deque
from functools import partial
from typing import Any

from .assembly import DocumentAssembler
from .documents import PendingDocument
from .mapper import EncodingOptions, map_chunk
from .partition import DocumentPlan, Partition
from .sinks import Sink


class DocumentSink(Sink[PendingDocument]):
    """Gives each valid document, with its lists encoded as `encoding` says."""

    def __init__(self, encoding: EncodingOptions) -> None:
        self.encoding = encoding

    def process_partition(self, partition: Partition) -> list[tuple[DocumentPlan, PendingDocument]]:
        encoding = self.get_encoding(partition)
        assemblers = deque(_create_assemblers(partition, encoding))
        outputs: list[tuple[DocumentPlan, PendingDocument]] = []
        finished_count = 0
        for document_index, chunk, mapped in partition.run_chunk_jobs(partial(map_chunk, encoding), "Converting"):
            # Earlier documents are finished while workers map later ones. With `keep_going` they must wait, since
            # a later rejection makes them partial too.
            may_finish = not partition.context.options.keep_going and not partition.is_incomplete
            while may_finish and finished_count < document_index:
                outputs += self._finish_document(partition, assemblers.popleft())
                finished_count += 1
            assembler = assemblers[document_index - finished_count]
            assembler.add_chunk(chunk, mapped)
            self.on_chunk_added(partition, assembler.document)
        while assemblers:
            outputs += self._finish_document(partition, assemblers.popleft())
        return outputs

    def get_encoding(self, partition: Partition) -> EncodingOptions:
        return self.encoding

    def on_chunk_added(self, partition: Partition, document: PendingDocument) -> None:
        """Called after each chunk of `document`, in the process that has the partition."""

    def on_document_finished(self, plan: DocumentPlan, document: PendingDocument) -> None:
        """Called for each valid document until an error occurs. The execution may still fail afterwards."""

    def _finish_document(
        self, partition: Partition, assembler: DocumentAssembler
    ) -> list[tuple[DocumentPlan, PendingDocument]]:
        if not assembler.finish():
            return []
        if not partition.has_failed:
            self.on_document_finished(assembler.plan, assembler.document)
        if self.returns_rows and partition.is_retained:
            assembler.retain_rows()
        else:
            # The rows can hold much of the input.
            assembler.plan.lists.clear()
        return [(assembler.plan, assembler.document)]


class NullSink(DocumentSink):
    """Validates and counts the documents, and discards their items."""

    def __init__(self) -> None:
        super().__init__(EncodingOptions(discards_bytes=True))


class ReplaySink(NullSink):
    """Discards the items, but gives the first documents their `plan`, so that their rules can be replayed."""

    replays_rules = True
    returns_rows = True


class MemorySink(DocumentSink):
    """Decodes the items in the calling process, while the workers map further ones."""

    def __init__(self) -> None:
        super().__init__(EncodingOptions())

    def on_chunk_added(self, partition: Partition, document: PendingDocument) -> None:
        # A partition that is one of several may be in a worker, from which bytes are cheaper to send than objects.
        if partition.context.key_recorder is None:
            self.receive_output(document)

    def receive_output(self, output: PendingDocument) -> None:
        for array in output.arrays.values():
            array.decode_items()


def _create_assemblers(partition: Partition, encoding: EncodingOptions) -> list[DocumentAssembler]:
    targets = [partition.context.program.targets[plan.output.name] for plan in partition.documents]
    # What the validators of earlier documents pass to those of later ones.
    shared_state: dict[Any, Any] = {}
    assemblers = []
    for plan, target in zip(partition.documents, targets, strict=True):
        validator = target.create_validator(shared_state, target.execution_order < targets[-1].execution_order)
        assemblers.append(DocumentAssembler(partition, plan, validator, encoding))
    return assemblers
