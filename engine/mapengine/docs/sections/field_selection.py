"""Selects the output fields that the summary's field tables show, and groups them into rows."""

import statistics
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from ...analysis.abstract_values import FILE_PREFIX
from ...ir import nodes
from ...ir.nodes import Node
from ...ir.rules import Flags
from ...targets.evalport.grader_macros import GRADE_SCORE, GRADES, METADATA
from ..context import ReviewContext
from ..doc_nodes import LoopElement, Omission, OptionalValue, RecordRef, RemainingFields
from ..entries import FieldEntry
from ..field_uses import FieldUses, UseKind

_MAX_ROW_COUNT = 25
# A grader's result starts with its id and its type.
_GRADER_IDENTITY_FIELD_COUNT = 2


@dataclass(eq=False)
class FieldGroup:
    """The entries that share one row."""

    entries: list[FieldEntry]
    uses: FieldUses
    # The source in whose table the row is.
    source_name: str
    # What the field belongs to, such as "result", and its path there.
    target_noun: str
    target_path: str

    @property
    def has_rest(self) -> bool:
        return UseKind.REST in self.uses.values()


def select_field_groups(context: ReviewContext) -> list[FieldGroup]:
    """Return the most important groups in output order. Those with `fold: false` are all included."""
    single_groups = []
    for document in context.documents:
        for entry in _iterate_summary_entries(document, context.get_target(document).verdict_key):
            if uses := _find_source_uses(context, entry):
                source_name = _find_main_source(context, uses)
                single_groups.append(FieldGroup([entry], uses, source_name, *_locate_in_target(context, entry)))
    groups = _merge_groups(single_groups)
    unfolded_count = sum(group.entries[0].fold is False for group in groups)
    selected_groups = set(sorted(groups, key=_rank_group)[: max(_MAX_ROW_COUNT, unfolded_count)])
    return [group for group in groups if group in selected_groups]


def strip_presence_checks(node: Node) -> Node:
    """Return `node` without the conditions that only test whether the source has the value."""
    match node:
        case OptionalValue(operand):
            return strip_presence_checks(operand)
        case nodes.Conditional(RecordRef() | nodes.Field() as subject, value, Omission()) if subject in value.walk():
            return strip_presence_checks(value)
    return node


def is_plain_copy(entry: FieldEntry) -> bool:
    """Return True if `entry` writes a source field unchanged."""
    node = strip_presence_checks(entry.value)
    while isinstance(node, nodes.Field | LoopElement | RemainingFields):
        node = node.base
    return isinstance(node, RecordRef) and not entry.clauses


def _rank_group(group: FieldGroup) -> tuple[bool, bool, bool]:
    """Return a sort key that puts unfolded fields first, then the target's own fields, then fields with a note."""
    entry = group.entries[0]
    is_minor_metadata = METADATA in entry.keys and not group.has_rest
    return entry.fold is not False, is_minor_metadata, not entry.note


def _iterate_summary_entries(entry: FieldEntry, verdict_key: str) -> Iterator[FieldEntry]:
    """Yield the entries at or under `entry` that may get a row. The verdict section covers verdicts and scores."""
    verdict_paths = [(verdict_key,), (GRADES, verdict_key), (GRADES, GRADE_SCORE)]
    if entry.fold or (verdict_key and entry.keys[1:] in verdict_paths):
        return
    is_always_expanded = _is_always_expanded(entry)
    unfolded_children = [child for child in entry.children if child.rule.fold is False]
    has_own_description = entry.rule.says or entry.rule.when or entry.clauses
    if unfolded_children and not is_always_expanded:
        yield from unfolded_children
    elif entry.children and (is_always_expanded or not has_own_description):
        for child in entry.children:
            yield from _iterate_summary_entries(child, verdict_key)
    elif not _is_grader_identity(entry) and (entry.fold is False or not _is_bookkeeping(entry)):
        yield entry


def _is_always_expanded(entry: FieldEntry) -> bool:
    """Return True if the members of `entry` get rows even if it has a condition or a name of its own."""
    if entry.parent is None or entry.is_record_list or GRADES in entry.keys:
        return True
    return len(entry.keys) == 1 and not entry.is_list_item and not entry.rule.when


def _is_grader_identity(entry: FieldEntry) -> bool:
    if GRADES not in entry.keys or entry.parent is None:
        return False
    return entry in entry.parent.children[:_GRADER_IDENTITY_FIELD_COUNT]


def _is_bookkeeping(entry: FieldEntry) -> bool:
    """Return True for flags, and for the fields that a macro adds to a record or to metadata."""
    if isinstance(entry.rule.body, Flags):
        return True
    if not entry.rule.is_synthesized or entry.children:
        return False
    # Outside its metadata, the fields of a grader's result, such as its reason, carry source data.
    return METADATA in entry.keys or (entry.is_in_record_list and GRADES not in entry.keys)


def _find_source_uses(context: ReviewContext, entry: FieldEntry) -> FieldUses:
    """Return the source fields that the row of `entry` names."""
    uses: FieldUses = {}
    for descendant in entry.walk():
        for origin, kind in descendant.uses.items():
            is_source = origin.source.removeprefix(FILE_PREFIX) in context.spec.sources
            # A whole record that is not copied is only tested for its existence.
            if is_source and (origin.path or kind >= UseKind.COPIES):
                uses[origin] = max(kind, uses.get(origin, kind))
    condition_uses = context.use_finder.find_uses(entry.condition) if entry.children else {}
    main_uses = {origin: kind for origin, kind in uses.items() if kind > UseKind.DECIDES or origin in condition_uses}
    return main_uses or uses


def _find_main_source(context: ReviewContext, uses: FieldUses) -> str:
    """Return the source with the most fields in `uses`. File attributes count only if no record field is used."""
    source_names = [origin.source for origin in uses if origin.source in context.spec.sources]
    if not source_names:
        source_names = [origin.source.removeprefix(FILE_PREFIX) for origin in uses]
    return statistics.mode(source_names)


def _locate_in_target(context: ReviewContext, entry: FieldEntry) -> tuple[str, str]:
    """Return the noun for the record or document that has `entry`, and the path of `entry` in it."""
    target = context.get_target(entry)
    path = entry.label
    if GRADES in entry.keys:
        path = f"{entry.keys[0]}[].{GRADES}[].{'.'.join(entry.keys[2:])}"
    if not target.list_key:
        return entry.output.name, path
    _, separator, path_in_record = path.partition("[].")
    if separator and entry.is_in_record_list:
        return target.item_noun, path_in_record
    return target.title, path


def _merge_groups(groups: list[FieldGroup]) -> list[FieldGroup]:
    groups_by_key: dict[Hashable, list[FieldGroup]] = defaultdict(list)
    for group in groups:
        groups_by_key[_make_merge_key(group)].append(group)
    merged_groups = []
    for similar_groups in groups_by_key.values():
        first = similar_groups[0]
        target_path = first.target_path
        if any(group.target_path != target_path for group in similar_groups):
            target_path = target_path.rpartition(".")[0] + ".*"
        entries = [*group.entries for group in similar_groups]
        uses = {**group.uses for group in similar_groups}
        merged_groups.append(FieldGroup(entries, uses, first.source_name, first.target_noun, target_path))
    return merged_groups


def _make_merge_key(group: FieldGroup) -> Hashable:
    """Return a key that is equal for one field of several graders, and for plain copies into one metadata object."""
    entry = group.entries[0]
    if GRADES in entry.keys:
        return group.source_name, group.target_noun, group.target_path
    is_unannotated_copy = is_plain_copy(entry) and not (entry.note or entry.rule.says or group.has_rest)
    if is_unannotated_copy and METADATA in entry.keys[:-1]:
        return group.source_name, entry.output, entry.form_number, entry.keys[:-1]
    return group.target_noun, group.target_path, tuple(group.uses)
