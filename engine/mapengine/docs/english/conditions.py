"""Renders a condition as an English statement, such as "`score` is above `0`"."""

from ...ir import nodes
from ...ir.nodes import TRUE, Node
from ..doc_nodes import (
    NULL,
    BoundElement,
    ColumnValue,
    Conjunction,
    Connective,
    FileListRef,
    LookupMiss,
    RecordListRef,
    RecordRef,
    SourceRef,
    TermRef,
    VerdictRef,
)
from ..logic import convert_to_condition, find_predicate_phrase, is_boolean, negate
from ..markup import format_code, format_constant, format_link, join_series
from .context import PhraseContext
from .names import describe_source
from .values import describe_operand, describe_operands, describe_value

_ORDER_PHRASES = frozendict({"<": "below", "<=": "at most", ">": "above", ">=": "at least"})


def describe_condition(condition: Node, context: PhraseContext) -> str:
    """Return the statement that `condition` holds. It must be in the form that `convert_to_condition` returns."""
    match condition:
        case Connective():
            return _describe_membership(condition, context) or _describe_connective(condition, context)
        case nodes.Not(operand):
            return _describe_atom(operand, context, is_negated=True)
    return _describe_atom(condition, context, is_negated=False)


def _describe_membership(connective: Connective, context: PhraseContext) -> str | None:
    """Return "a is 1 or 2" or "a is none of 1 and 2", or None unless all operands compare one value with constants."""
    is_exclusion = isinstance(connective, Conjunction)
    expected_operator = "!=" if is_exclusion else "=="
    subjects = set()
    constants = []
    for operand in connective.operands:
        match operand:
            case nodes.Comparison(subject, nodes.Literal(value), operator) if operator == expected_operator:
                subjects.add(subject)
                constants.append(value)
            case _:
                return None
    if len(subjects) > 1 or None in constants:
        return None
    subject_text = describe_operand(subjects.pop(), context)
    constant_texts = [format_constant(value) for value in constants]
    if is_exclusion:
        return f"{subject_text} is none of {join_series(constant_texts)}"
    return f"{subject_text} is {join_series(constant_texts, 'or')}"


def _describe_connective(connective: Connective, context: PhraseContext) -> str:
    statements = []
    for operand in connective.operands:
        statement = describe_condition(operand, context)
        # A filter ends in a condition of its own, which would seem to include the next operand.
        ends_in_condition = _is_filter(operand.operand if isinstance(operand, nodes.Not) else operand)
        statements.append(f"({statement})" if isinstance(operand, Connective) or ends_in_condition else statement)
    separator = " and " if isinstance(connective, Conjunction) else " or "
    return separator.join(statements)


def _describe_atom(node: Node, context: PhraseContext, is_negated: bool) -> str:
    """Return the statement that `node` is true or, if `is_negated`, that it is false."""
    match node:
        case nodes.Literal(value):
            return "never" if bool(value) == is_negated else "always"
        case nodes.Comparison():
            return _describe_comparison(node, context, is_negated)
        case nodes.Call(arguments, function_name) if phrase := find_predicate_phrase(function_name):
            template = phrase.negated_template if is_negated else phrase.template
            return template.format(*(describe_operand(argument, context) for argument in arguments))
        case nodes.Call((subject, nodes.Literal(pattern), *_), "extract"):
            verb = "has no" if is_negated else "has"
            return f"{describe_operand(subject, context)} {verb} text that matches {format_code(str(pattern))}"
        case VerdictRef():
            return "the result does not pass" if is_negated else "the result passes"
        case LookupMiss(subject, excludes_empty):
            statement = f"{describe_operand(subject, context)} is anything else"
            return f"{statement}, but not empty" if excludes_empty else statement
        case nodes.TemplateTruth(operand):
            return f"{describe_operand(operand, context)} is {'empty or' if is_negated else 'neither empty nor'} 0"
        case SourceRef():
            return _describe_existence(node, context, is_negated)
        case TermRef() if is_boolean(node):
            return _describe_boolean_term(node, context, is_negated)
        case ColumnValue(RecordRef() as record, row):
            verb = "has no" if is_negated else "has its"
            return f"{describe_operand(row, context)} {verb} {describe_value(record, context)}"
        case ColumnValue(column, row) if is_boolean(column):
            condition = convert_to_condition(column)
            statement = describe_condition(negate(condition) if is_negated else condition, context)
            return f"({statement}, for {describe_operand(row, context)})"
        case nodes.Projection(base, condition, _, element) if _is_filter(node):
            statement = describe_condition(convert_to_condition(condition), context.with_current_element(element))
            return f"for {'none' if is_negated else 'some'} of {describe_operand(base, context)}, {statement}"
    return _describe_truthiness(node, context, is_negated)


def _describe_comparison(comparison: nodes.Comparison, context: PhraseContext, is_negated: bool) -> str:
    left = describe_operand(comparison.left, context)
    right = describe_operand(comparison.right, context)
    if comparison.operator in _ORDER_PHRASES:
        # "Not below" differs from "at least", since null is neither.
        return f"{left} {'is not' if is_negated else 'is'} {_ORDER_PHRASES[comparison.operator]} {right}"
    is_equal = (comparison.operator == "==") != is_negated
    if comparison.right == NULL:
        return f"{left} is {'absent' if is_equal else 'present'}"
    return f"{left} {'is' if is_equal else 'is not'} {right}"


def _describe_existence(reference: SourceRef, context: PhraseContext, is_negated: bool) -> str:
    noun = describe_source(reference, context)
    if isinstance(reference, RecordListRef | FileListRef):
        return f"there are no {noun}" if is_negated else f"there are {noun}"
    return f"there is no {noun}" if is_negated else f"the {noun} exists"


def _describe_boolean_term(reference: TermRef, context: PhraseContext, is_negated: bool) -> str:
    term = reference.term
    custom_label = term.negated_label if is_negated else term.label
    if term.has_custom_label and custom_label:
        statement = format_link(custom_label, term.anchor)
    else:
        statement = f"{format_link(term.label, term.anchor)} is {'false' if is_negated else 'true'}"
    if reference.arguments:
        statement += f" for {describe_operands(reference.arguments, context)}"
    return statement


def _describe_truthiness(node: Node, context: PhraseContext, is_negated: bool) -> str:
    """Return the statement that a value is truthy, in the terms of its type: true, present or not empty."""
    subject = describe_operand(node, context)
    origins = context.find_copied_origins(node)
    if is_boolean(node) or (origins and all(map(context.is_boolean_field, origins))):
        return f"{subject} is {'not true' if is_negated else 'true'}"
    is_row = isinstance(node, TermRef) and node.term.is_single_row
    is_record = bool(origins) and not any(origin.path for origin in origins)
    if is_row or is_record:
        return f"{subject} is {'absent' if is_negated else 'present'}"
    return f"{subject} is {'empty' if is_negated else 'not empty'}"


def _is_filter(node: Node) -> bool:
    """Return True if `node` is `array[?condition]`, with nothing projected from the elements."""
    return isinstance(node, nodes.Projection) and isinstance(node.body, BoundElement) and node.condition != TRUE
