"""Classifies each field of a source by what the mapping does with it."""

from enum import StrEnum

from ..ir.sources import Source
from ..runtime.paths import ANY_KEY, EACH_ELEMENT, FieldPath, has_prefix
from .dataflow import VALUE_USES, DataflowResult, PathRead, ReadUse


class FieldTreatment(StrEnum):
    """What a mapping does with a field. Reports show the values."""

    MAPPED = "read by a rule"
    KEPT = "kept with the rest"
    IGNORED = "ignored with a reason"
    DROPPED = "not carried"


class Coverage:
    """The paths of `source` that rules read, apart from its `layout`."""

    def __init__(self, dataflow: DataflowResult, source: Source) -> None:
        self.source = source
        reads = [read for read in dataflow.get_source_reads(source.name) if read.rule is not source.layout]
        self._read_paths = _collect_paths(reads)
        self._whole_paths = _collect_paths([read for read in reads if read.use in VALUE_USES])
        self._rest_paths = _collect_paths([read for read in reads if read.use is ReadUse.REST])

    def is_read(self, path: FieldPath) -> bool:
        """Return True if a rule reads `path` itself, and not only an ancestor of it."""
        return any(len(read_path) == len(path) and has_prefix(path, read_path) for read_path in self._read_paths)

    def is_ignored(self, path: FieldPath) -> bool:
        return any(has_prefix(path, ignored_path) for ignored_path in self.source.ignore)

    def is_in_rest(self, path: FieldPath) -> bool:
        """Return True if `path` is inside the subject of a `rest` rule."""
        return any(has_prefix(path, rest_path) for rest_path in self._rest_paths)

    def classify_path(self, path: FieldPath) -> FieldTreatment:
        if self.is_read(path):
            return FieldTreatment.MAPPED
        if self.is_ignored(path):
            return FieldTreatment.IGNORED
        if any(has_prefix(path, whole_path) for whole_path in self._whole_paths):
            return FieldTreatment.MAPPED
        return FieldTreatment.KEPT if self.is_in_rest(path) else FieldTreatment.DROPPED


def _collect_paths(reads: list[PathRead]) -> set[FieldPath]:
    """Return the paths of `reads`. A computed key can also be an index, so such a path is returned in both forms."""
    paths = {read.path for read in reads}
    return paths | {tuple(EACH_ELEMENT if step == ANY_KEY else step for step in path) for path in paths}
