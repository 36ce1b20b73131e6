"""Statements about the fields and totals of the outputs."""

import re
from collections.abc import Iterator

from ...analysis.invertibility import find_invertible_rules
from ...diagnostics import preview_value
from ...ir import nodes
from ...ir.outputs import Output, Total
from ...ir.rules import Flags, Rule, Unset
from ...runtime.values import NO_VALUE
from ..context import ReviewContext
from ..english.conditions import describe_condition
from ..english.sentences import describe_requirement
from ..english.values import describe_value
from ..entries import FieldEntry
from ..markup import format_code, format_constant, format_sentence, join_sentences, join_series
from ..simplifier import simplify_value
from .statements import Statement, build_value_statement, collect_notes, describe_noted_clauses

_MAX_EXAMPLE_LENGTH = 48
# A tolerance up to this only absorbs floating-point error, and is not mentioned.
_NEGLIGIBLE_TOLERANCE = 1e-9
_TEMPLATE_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}")


def describe_fields(context: ReviewContext, document: FieldEntry) -> Iterator[Statement]:
    """Yield statements for the fields of `document`, its masking, its file name and its report lines."""
    output = document.output
    invertible_rules = find_invertible_rules(context.spec, context.program.dataflow, output)
    for entry in document.walk():
        statement = _describe_entry(context, entry)
        if statement is None:
            continue
        if entry.rule in invertible_rules:
            statement.lines.append("An edit to it is converted back.")
        yield statement
    for label, description in context.get_target(document).generated_fields.items():
        yield Statement(f"{output.name}: {label} (generated)", format_code(label), [description])
    if not output.mask:
        yield Statement(f"{output.name}: mask", "Masking", ["Credentials are written as they are."])
    if output.file_name:
        yield _describe_derived_rule(context, output, "The file's name", output.file_name)
    for label, rule in output.report.items():
        yield _describe_derived_rule(context, output, f"Reported as {format_code(label)}", rule)


def _describe_derived_rule(context: ReviewContext, output: Output, subject: str, rule: Rule) -> Statement:
    value = simplify_value(context.inliner.rules.inline_field(rule))
    statement = build_value_statement(context, f"{output.name}: {rule.label}", subject, value)
    statement.note = rule.note
    statement.rule = rule
    return statement


def _describe_entry(context: ReviewContext, entry: FieldEntry) -> Statement | None:
    """Return the statement for `entry`, or None if there is nothing to state about it alone."""
    if entry.is_item_constant:
        return None
    key = f"{entry.output.name}: {entry.label}"
    subject = format_code(entry.label) if entry.label else "The document"
    if entry.form_number > 1:
        key += f" {entry.form_number}"
        subject += f", form {entry.form_number}"
    if entry.children or entry.parent is None:
        statement = _describe_block(context, entry, key, subject)
        if not (statement.lines or entry.note or entry.is_list_item or entry.rule.says):
            return None
    else:
        statement = _describe_leaf(context, entry, key, subject)
    statement.anchor = entry.anchor
    statement.rule = entry.rule
    return statement


def _describe_scope(context: ReviewContext, entry: FieldEntry) -> list[str]:
    """Return the sentences for the condition, loop and computed key of `entry`."""
    return describe_requirement(entry.condition, context.phrases) + describe_noted_clauses(context, entry.clauses)


def _describe_block(context: ReviewContext, entry: FieldEntry, key: str, subject: str) -> Statement:
    lines = _describe_scope(context, entry)
    if entry.rule.default is not NO_VALUE:
        lines.append(f"Otherwise {format_constant(entry.rule.default)}.")
    if entry.rule.optional:
        lines.append("Left out if there is none.")
    if entry.parent is None:
        lines.append(f"Its target is {format_code(entry.output.target or 'none')}.")
    constants = [
        f"{format_code('.'.join(child.keys[len(entry.keys) :]))} is {describe_value(child.value, context.phrases)}"
        for child in entry.children
        if child.is_item_constant
    ]
    if constants:
        lines.append(f"Its {join_series(constants)}.")
    uses = context.use_finder.find_deciding_uses(entry.condition, *entry.clauses)
    return Statement(key, subject, lines, entry.note, uses=uses)


def _describe_leaf(context: ReviewContext, entry: FieldEntry, key: str, subject: str) -> Statement:
    rule = entry.rule
    statement = build_value_statement(context, key, subject, entry.value)
    if isinstance(rule.body, Flags):
        statement.lines = _describe_flags(context, rule, rule.body)
    statement.lines = _describe_scope(context, entry) + statement.lines
    statement.uses = entry.uses

    example = context.examples.find_rule_value(rule)
    if example is not NO_VALUE and not isinstance(entry.value, nodes.Literal) and not statement.template_outline:
        statement.example = format_code(preview_value(example, entry.label, _MAX_EXAMPLE_LENGTH))

    unset_reason = rule.body.reason if isinstance(rule.body, Unset) else ""
    inner_notes = [collect_notes(child, statement.lines) for child in (entry.aliased_let or rule).children]
    statement.note = join_sentences(unset_reason, entry.note, *inner_notes)
    return statement


def _describe_flags(context: ReviewContext, rule: Rule, body: Flags) -> list[str]:
    expressions = context.inliner.expressions
    lines = describe_requirement(expressions.inline_condition(rule.when), context.phrases)
    for flag in body.flags:
        condition = describe_condition(expressions.inline_condition(flag.when), context.phrases)
        lines.append(f"{format_code(flag.name)} if {condition}. {flag.note}")
    return lines


def describe_totals(context: ReviewContext) -> Iterator[Statement]:
    for output in context.spec.outputs.values():
        for total in output.totals:
            yield _describe_total(context, output, total)


def format_total_name(total: Total) -> str:
    """Return the name of `total`, with an ellipsis for each part that a template computes."""
    return _TEMPLATE_TAG.sub("…", total.name)


def _describe_total(context: ReviewContext, output: Output, total: Total) -> Statement:
    rule = total.rule
    expressions = context.inliner.expressions
    source_value = simplify_value(expressions.inline_expression(total.source))
    output_value = simplify_value(expressions.inline_expression(total.actual))
    lines = [
        format_sentence(f"in the source: {describe_value(source_value, context.phrases)}"),
        format_sentence(f"in the output: {describe_value(output_value, context.phrases)}"),
    ]
    if rule.when:
        condition = describe_condition(expressions.inline_condition(rule.when), context.phrases)
        lines.append(format_sentence(f"compared only if {condition}"))
    lines += describe_noted_clauses(context, context.inliner.clauses.build_loop_clauses(rule.scope))
    tolerance = f", within {format_constant(total.tolerance)}" if total.tolerance > _NEGLIGIBLE_TOLERANCE else ""
    consequence = "there is a warning" if total.may_differ else "nothing is written"
    lines.append(f"They must agree{tolerance}, or {consequence}.")
    note = total.may_differ
    if total.has_custom_otherwise:
        note = join_sentences(note, f"Where it is not compared, the report says: {total.otherwise}")
    return Statement(
        key=f"{output.name}: {rule.label}",
        subject=format_total_name(total),
        lines=lines,
        note=note,
        anchor=context.anchors.allocate_anchor(f"total {total.name}"),
        rule=rule,
        uses=context.use_finder.find_deciding_uses(source_value),
    )
