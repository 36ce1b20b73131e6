"""The rules that ran for one example record, and the source fields that they used."""

from collections.abc import Iterator
from functools import cache

from ...analysis.abstract_values import Origin
from ...executor.tracing import iterate_frames
from ...ir.rules import Fields
from ...runtime.paths import has_prefix
from ...targets.evalport.grader_macros import GRADE_SCORE, METADATA
from ..context import ReviewContext
from ..entries import FieldEntry
from ..examples import TracedItem
from ..field_uses import FieldUses, UseKind, covers_field


class RecordTrace:
    def __init__(self, context: ReviewContext, document: FieldEntry, run: TracedItem) -> None:
        self._omitted_paths = context.program.omitted_paths
        self._verdict_key = context.get_target(document).verdict_key
        self.frames = list(iterate_frames(run.replay.trace.root))
        entries_by_rule = {entry.rule: entry for entry in document.walk()}
        # In the order of execution. An entry inside a loop occurs once for each iteration.
        self.executed_entries = [entries_by_rule[frame.rule] for frame in self.frames if frame.rule in entries_by_rule]
        executed_rules = {frame.rule for frame in self.frames}
        # For each executed leaf, what it used for this record.
        self.leaf_uses: dict[FieldEntry, FieldUses] = {}
        for entry in self.executed_entries:
            if not entry.children:
                executed_case_uses = (uses for case, uses in entry.case_uses.items() if case in executed_rules)
                self.leaf_uses[entry] = next(executed_case_uses, entry.uses)
        # All elements of an array have the same paths.
        self.find_reader_anchors = cache(self._find_reader_anchors)
        self.is_main_field = cache(self._is_main_field)

    def iterate_uses(self) -> Iterator[tuple[FieldEntry, Origin, UseKind]]:
        for entry, uses in self.leaf_uses.items():
            for origin, kind in uses.items():
                yield entry, origin, kind

    def list_executed_objects(self, keys: tuple[str, ...]) -> list[FieldEntry]:
        """Return the entry of each object that was built at `keys`, once for each time that it was built."""
        # A looping block has one frame in all, but its first member has one for each iteration.
        blocks = [entry.parent for entry in self.executed_entries if entry.parent and entry is entry.parent.children[0]]
        return [block for block in blocks if block.keys == keys and isinstance(block.rule.body, Fields)]

    def _find_reader_anchors(self, field: Origin) -> tuple[str, ...]:
        """Return the anchors of the executed rules that use `field`."""
        readers = dict.fromkeys(
            entry
            for entry, origin, kind in self.iterate_uses()
            if covers_field(origin, kind, field, self._omitted_paths.get(entry.rule, {}))
        )
        return tuple(entry.anchor for entry in readers)

    def _is_main_field(self, field: Origin) -> bool:
        """Return True if `field` affects the verdict, or feeds a score or one of the target's own fields."""
        for entry, origin, kind in self.iterate_uses():
            is_field_used = origin.path and origin.source == field.source and has_prefix(field.path, origin.path)
            if not is_field_used or METADATA in entry.keys or entry.fold:
                continue
            if entry.keys[1:] == (self._verdict_key,):
                return True
            if kind > UseKind.DECIDES and (not entry.rule.is_synthesized or entry.keys[-1] == GRADE_SCORE):
                return True
        return False
