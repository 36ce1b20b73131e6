"""The interface through which a command receives the documents of an execution."""

from typing import Generic, TypeVar

from .partition import DocumentPlan, Partition

SinkOutput = TypeVar("SinkOutput")


class Sink(Generic[SinkOutput]):
    """Turns each planned document into an output. A sink and its outputs are pickled between processes."""

    # Whether rules are replayed, so that no table or joined record may be released.
    replays_rules = False
    # Whether the outputs of retained partitions refer to their rows, which cannot leave their process.
    returns_rows = False

    def process_partition(self, partition: Partition) -> list[tuple[DocumentPlan, SinkOutput]]:
        """Return the outputs in the order of `partition.documents`. This runs in the process that has the partition.

        A partition is processed again after a conflict, and then its earlier outputs are discarded.
        """
        raise NotImplementedError

    def receive_output(self, output: SinkOutput) -> None:
        """Called in the calling process for each output, while the workers process further partitions."""
