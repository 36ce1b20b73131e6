"""Compares what upstream's schema declares with what a mapping expects."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import Any

from ..analysis.abstract_values import PathValue
from ..analysis.field_usage import FieldUsage
from ..compiler.codegen.standalone import evaluate_constant
from ..diagnostics import ExpressionError, preview_value
from ..functions.registry import get_function
from ..ir import nodes
from ..ir.rules import Expression, Rule
from ..runtime.errors import BadValue, suggest_name
from ..runtime.paths import FieldPath
from ..runtime.values import NO_VALUE, are_equal, make_hashable
from .compare import Comparison
from .findings import Finding
from .names import MISSPELT, RELATED, likeness
from .shape import FieldBaseline, SchemaBaseline


def schema_findings(expected: FieldUsage, before: SchemaBaseline, declared: SchemaBaseline) -> Iterator[Finding]:
    declared = _as_one_record(declared.upgraded(expected.source), expected)
    comparison = Comparison(expected, before, declared)
    errors = [*_gone(comparison), *_retyped(comparison), *_words(comparison), *_defaults(comparison)]
    yield from errors
    yield from (each for each in comparison.harmless_changes(errors) if each.kind == "new")


def _as_one_record(shape: SchemaBaseline, expected: FieldUsage) -> SchemaBaseline:
    """What `formerly` computes without a condition is there in every record."""
    always = (each for each in expected.source.migration_rules if each.computed and not each.when)
    computed = {each.path: FieldBaseline() for each in always if each.path[:-1] in shape.paths}
    one = SchemaBaseline(
        {path: replace(facts, count=1, of=1, seen=copy(facts.seen)) for path, facts in (computed | shape.paths).items()}
    )
    for path, facts in one.paths.items():
        facts.seen.key_sets = Counter([keys] if (keys := tuple(one.keys_in(path))) else [])
    return one


def _gone(comparison: Comparison) -> Iterator[Finding]:
    """A schema lists every field, so one that the shape has in most records is gone for sure."""
    expected, before = comparison.expected, comparison.before
    for path in comparison.lacking:
        was, pair = before.get(path), comparison.pairs.get(path)
        is_usual = was.presence != "sometimes" if was else not before.paths and expected.is_required(path)
        if pair and (
            likeness(path, pair.now) >= (RELATED if was or is_usual else MISSPELT) or (is_usual and pair.is_certain)
        ):
            yield comparison.moved(path, pair, "the schema")
        elif (
            is_usual
            and path in expected.reads_by_path
            and (was is None or was.presence == "always" or expected.is_required(path))
        ):
            is_error = expected.is_required(path) or expected.affects_verdict(path)
            message = "is missing from the schema."
            if not is_error:
                message += " The rule treats it as optional."
            yield comparison.finding("gone", is_error, path, 1, message)


def _retyped(comparison: Comparison) -> Iterator[Finding]:
    """A schema often allows more types than any data has, so only one that allows none of them is a change."""
    for path in comparison.expected.watched_paths:
        was, facts = comparison.before.get(path), comparison.found.get(path)
        if was and facts and not was.kinds & facts.kinds and (finding := comparison.retyped(path)):
            yield finding


def _words(comparison: Comparison) -> Iterator[Finding]:
    expected = comparison.expected
    for path, facts in comparison.found.paths.items():
        allowed, was = facts.words or set(), comparison.before.get(path)
        for word in sorted(expected.enum_values.get(path, ())) if allowed else ():
            if word and word.casefold() not in {each.casefold() for each in allowed}:
                new = sorted(allowed - (was.words or set() if was else set()) - expected.enum_values[path])
                hint = (
                    suggest_name(word, new)
                    or f"The schema allows {', '.join(map(preview_value, new or sorted(allowed)))}."
                )
                yield comparison.finding(
                    "reworded", True, path, 1, f"can no longer be {preview_value(word)}, which a rule tests for.", hint
                )
        for rule in _lookups_of(expected, path) if allowed else ():
            listed = set(map(make_hashable, rule.lookup_table or {}))
            for word in sorted(
                word for word in allowed if make_hashable(_after_steps(rule, word)) not in listed | {None}
            ):
                finding = comparison.finding(
                    "unlisted", True, path, 1, f"can be {preview_value(word)}, which is missing from the lookup table."
                )
                yield replace(finding, problem=replace(finding.problem, place=rule.span, rule=rule.label))


def _lookups_of(expected: FieldUsage, path: FieldPath) -> Iterator[Rule]:
    reads = expected.dataflow
    looking_up = {
        read.rule: None for read in expected.reads_by_path.get(path, ()) if read.rule.lookup_table is not None
    }
    own = {
        rule.span: rule
        for rule in looking_up
        if any(
            each[:2] == (expected.source.name, path)
            for each in reads.lookup_subjects[rule]
            if isinstance(each, PathValue)
        )
    }
    return iter(own.values())


def _after_steps(rule: Rule, value: Any) -> Any:
    try:
        for step in rule.steps:
            arguments = [evaluate_constant(each.node) for each in step.arguments]
            value = (
                None
                if value is None or NO_VALUE in arguments
                else get_function(step.name).build_checked_function(True)(value, *arguments)
            )
    except (BadValue, ExpressionError):
        return None
    return value


def _defaults(comparison: Comparison) -> Iterator[Finding]:
    """Where a record omits a field, the mapping's fallback must be what upstream would have used."""
    expected = comparison.expected
    for path, reads in expected.reads_by_path.items():
        facts, was = comparison.found.get(path), comparison.before.paths.get(path)
        if not facts or facts.default in (NO_VALUE, ""):
            continue
        assumed = [(facts.default, each) for each in expected.dataflow.fallbacks[expected.source.name].get(path, ())]
        assumed += [
            (_given(read.rule, facts.default), read.rule.default)
            for read in reads
            if read.rule.default is not NO_VALUE and read.expression is read.rule.body and read.use != "passed"
        ]
        if was and was.default is not NO_VALUE and was.presence != "always" and not assumed:
            assumed = [(facts.default, was.default)]
        for theirs, ours in assumed:
            if theirs is not None and theirs is not NO_VALUE and ours != "" and not are_equal(theirs, ours):
                message = f"has the default {preview_value(facts.default)}"
                if not are_equal(theirs, facts.default):
                    message += f", which the rule converts to {preview_value(theirs)}"
                message += f", but the mapping assumes {preview_value(ours)}."
                yield comparison.finding("default", True, path, 1, message)
                break


def _given(rule: Rule, value: Any) -> Any:
    """What a rule of one path gives for a value there."""
    assert isinstance(rule.body, Expression)
    if len(rule.body.node.find_symbols()) != 1 or isinstance(rule.body.unwrapped_node, nodes.Or | nodes.Projection):
        return NO_VALUE
    result = evaluate_constant(_substitute_paths(rule.body.unwrapped_node, nodes.Literal(value)))
    result = result if result is NO_VALUE else _after_steps(rule, result)
    return result if rule.lookup_table is None or result is NO_VALUE else rule.lookup_table.get(result, NO_VALUE)


def _substitute_paths(node: nodes.Node, replacement: nodes.Node) -> nodes.Node:
    """Return a copy of `node` with `replacement` in place of each field access and symbol reference."""
    if isinstance(node, nodes.Field | nodes.Reference):
        return replacement
    operands = node.get_fields()
    for name, operand in operands.items():
        if isinstance(operand, nodes.Node):
            operands[name] = _substitute_paths(operand, replacement)
        elif isinstance(operand, tuple) and all(isinstance(element, nodes.Node) for element in operand):
            operands[name] = tuple(_substitute_paths(element, replacement) for element in operand)
    return type(node)(**operands)
