"""The section "Where each field goes": one short table for each of upstream's types, with the source field first."""

from collections.abc import Iterator

from ...analysis.abstract_values import Origin
from ...ir.rules import Unset
from ...runtime.paths import has_prefix
from ..blocks import Block, Heading, Paragraph, ReviewRow, TableBlock
from ..context import ReviewContext
from ..english.context import PhraseContext
from ..english.names import describe_origin, describe_origins, get_type_name
from ..english.sentences import describe_branches, describe_clauses, describe_requirement
from ..entries import FieldEntry
from ..field_uses import UseKind
from ..markup import format_code, format_link, format_sentence, join_sentences, measure_lines
from .field_selection import FieldGroup, is_plain_copy, select_field_groups, strip_presence_checks

_MAX_SOURCE_FIELD_COUNT = 5
# A longer rule is replaced by a link to the reference.
_MAX_RULE_LENGTH = 150


def build_field_tables(context: ReviewContext) -> Iterator[Block]:
    sources = context.spec.sources
    rows_by_type: dict[str, list[ReviewRow]] = {get_type_name(source): [] for source in sources.values()}
    for group in select_field_groups(context):
        phrases = context.phrases.with_default_source(group.source_name)
        rows_by_type[get_type_name(sources[group.source_name])].append(_build_row(group, phrases))
    for type_name, rows in rows_by_type.items():
        if rows:
            yield Heading(3, format_code(type_name), context.anchors.allocate_anchor(f"from {type_name}"))
            yield TableBlock(["Field", context.get_target(context.documents[0]).field_noun, "How"], rows)
    yield Paragraph("These are the main fields. Constants, minor fields and the exact rules are at the end.")
    for entry in context.iterate_entries():
        body = entry.rule.body
        if isinstance(body, Unset) and body.reason and not entry.fold:
            yield Paragraph(f"{format_code(entry.label)} is left unset. {body.reason}")


def _build_row(group: FieldGroup, phrases: PhraseContext) -> ReviewRow:
    first_entry = group.entries[0]
    form = f"In form {first_entry.form_number} only." if first_entry.form_number > 1 else ""
    summaries = {_summarize_rule(entry, phrases) for entry in group.entries}
    summary = summaries.pop() if len(summaries) == 1 else format_link("See the rules", first_entry.anchor) + "."
    notes = dict.fromkeys(entry.note for entry in group.entries)
    cells = [
        _describe_source_fields(group, phrases),
        f"{group.target_noun} {format_code(group.target_path)}",
        join_sentences(form, summary, *notes),
    ]
    return ReviewRow(cells, rule_anchor=first_entry.anchor)


def _describe_source_fields(group: FieldGroup, phrases: PhraseContext) -> str:
    # An object that is not copied is left out if one of its members is named.
    origins = [
        origin
        for origin, kind in group.uses.items()
        if kind >= UseKind.COPIES or not any(_is_descendant(other, origin) for other in group.uses)
    ]
    origins.sort(key=lambda origin: origin.source != group.source_name)
    hidden_count = len(origins) - _MAX_SOURCE_FIELD_COUNT
    # "and 1 more" is no shorter than the name, and a row of copies has no other place that names its fields.
    is_truncated = hidden_count > 1 and not all(map(is_plain_copy, group.entries))
    if is_truncated:
        origins = origins[:_MAX_SOURCE_FIELD_COUNT]
    names = describe_origins([origin for origin in origins if group.uses[origin] is not UseKind.REST], phrases)
    names += [_describe_rest(origin, phrases) for origin in origins if group.uses[origin] is UseKind.REST]
    if is_truncated:
        names.append(f"and {hidden_count} more")
    return "; ".join(names)


def _is_descendant(origin: Origin, ancestor: Origin) -> bool:
    return origin != ancestor and origin.source == ancestor.source and has_prefix(origin.path, ancestor.path)


def _describe_rest(origin: Origin, phrases: PhraseContext) -> str:
    if origin == Origin(phrases.default_source, ()):
        return "all others that are not dropped"
    return f"the rest of {describe_origin(origin, phrases)}"


def _summarize_rule(entry: FieldEntry, phrases: PhraseContext) -> str:
    """Return the author's `says`, or else the rule's sentences if they are short, or else a link to them."""
    if entry.rule.says and not entry.is_list_item:
        return format_sentence(entry.rule.says)
    clause_lines = describe_clauses(entry.clauses, phrases)
    if entry.children:
        lines = clause_lines + describe_requirement(entry.condition, phrases)
        link = format_link("See the rules", entry.anchor) + "."
        return " ".join([*lines, link]) if measure_lines(lines) <= _MAX_RULE_LENGTH else link
    if is_plain_copy(entry):
        return "Copied."
    lines = describe_branches(strip_presence_checks(entry.value), phrases) + clause_lines
    if measure_lines(lines) <= _MAX_RULE_LENGTH:
        return " ".join(lines)
    return format_link("See the rule", entry.anchor) + "."
