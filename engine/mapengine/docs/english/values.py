"""Renders a value as an English noun phrase, with parentheses wherever it could be read in two ways."""

from collections.abc import Iterable
from typing import Any

from ...ir import nodes
from ...ir.lookup_table import LookupTable
from ...ir.nodes import TRUE, Node
from ...ir.symbols import Symbol
from ...runtime.values import make_hashable
from ..doc_nodes import (
    ArgumentRef,
    BoundElement,
    Clause,
    ColumnValue,
    Comprehension,
    Conjunction,
    DescribedValue,
    Disjunction,
    Failure,
    FileRef,
    Lookup,
    LoopElement,
    LoopIndex,
    LoopKey,
    NotedValue,
    Omission,
    OptionalValue,
    ParameterRef,
    ParametersRef,
    RecordRef,
    RemainingFields,
    SourceRef,
    StatedCondition,
    TermRef,
    VerdictRef,
    is_bound_element,
)
from ..logic import convert_to_condition, flatten_operands, is_boolean
from ..markup import format_code, format_constant, format_link, join_series
from ..simplifier import list_branches
from .context import Phrase, PhraseContext, PhrasePrecedence
from .names import describe_file_attribute, describe_parameter, describe_record_path, describe_source
from .paths import format_slice, split_path_suffix

# Values, conditions and calls contain each other, so these modules import this one.
lazy from .calls import build_call_phrase
lazy from .conditions import describe_condition

_INDEX_PHRASES = frozendict({0: "the first", -1: "the last"})


def describe_value(
    node: Node, context: PhraseContext, min_precedence: PhrasePrecedence = PhrasePrecedence.LOWEST
) -> str:
    """Return the phrase for `node`, in parentheses if it binds less tightly than `min_precedence`."""
    return _build_phrase(node, context).format_operand(min_precedence)


def describe_operand(node: Node, context: PhraseContext) -> str:
    """Return the phrase for `node` in a form that other text can follow."""
    return describe_value(node, context, PhrasePrecedence.PREFIX)


def describe_operands(operands: Iterable[Node], context: PhraseContext) -> str:
    """Return "a, b and c"."""
    return join_series([describe_operand(operand, context) for operand in operands])


def group_lookup_keys(table: LookupTable) -> list[tuple[list[Any], Any]]:
    """Return `(keys, result)` for each distinct result of `table`."""
    groups: dict[Any, tuple[list[Any], Any]] = {}
    for key, result in table.items():
        keys, _ = groups.setdefault(make_hashable(result), ([], result))
        keys.append(key)
    return list(groups.values())


def _build_phrase(node: Node, context: PhraseContext) -> Phrase:
    if path_phrase := _build_path_phrase(node, context):
        return path_phrase
    if atom := _describe_atom(node, context):
        return Phrase(atom, PhrasePrecedence.ATOM)
    if selection := _describe_selection(node, context):
        return Phrase(selection, PhrasePrecedence.PREFIX)
    match node:
        case NotedValue(operand) | DescribedValue(operand) | nodes.Interpolation(operand):
            return _build_phrase(operand, context)
        case nodes.Lambda(body, parameter):
            return _build_phrase(body, context.with_current_element(parameter))
        case TermRef():
            return _build_term_phrase(node, context)
        case ColumnValue():
            return _build_column_phrase(node, context)
        case nodes.Conditional():
            return Phrase(_describe_conditional(node, context), PhrasePrecedence.LOWEST)
        case Lookup():
            return Phrase(_describe_lookup(node, context), PhrasePrecedence.LOWEST)
        case _ if is_boolean(node):
            return Phrase(f"whether {describe_condition(convert_to_condition(node), context)}", PhrasePrecedence.LOWEST)
        case nodes.Call():
            return build_call_phrase(node, context)
        case nodes.Concatenation():
            return _build_concatenation_phrase(node, context)
        case nodes.Projection(base, condition, body, element):
            return _build_projection_phrase(base, condition, body, element, context)
        case nodes.TemplateLoop(iterable, body, element):
            return _build_projection_phrase(iterable, TRUE, body, element, context)
    if postfix := _describe_postfix(node, context):
        return Phrase(postfix, PhrasePrecedence.POSTFIX)
    return Phrase(_describe_compound(node, context), PhrasePrecedence.LOWEST)


def _build_path_phrase(node: Node, context: PhraseContext) -> Phrase | None:
    """Return the phrase for a record, an argument or a path in the compact form, and otherwise None."""
    root, steps = split_path_suffix(node)
    path_text = steps.removeprefix(".")
    if isinstance(root, RecordRef):
        return Phrase(describe_record_path(root.source, path_text, context), PhrasePrecedence.ATOM)
    if isinstance(root, ArgumentRef):
        return Phrase(format_code(root.name + steps), PhrasePrecedence.ATOM)
    if not steps:
        return None
    if isinstance(root, FileRef):
        return Phrase(describe_file_attribute(root.source, path_text, context), PhrasePrecedence.ATOM)
    if is_bound_element(root, context.current_element):
        return Phrase(f"its {format_code(path_text)}", PhrasePrecedence.ATOM)
    precedence = PhrasePrecedence.ATOM if isinstance(root, BoundElement) else PhrasePrecedence.PREFIX
    return Phrase(f"the {format_code(path_text)} of {describe_operand(root, context)}", precedence)


def _describe_atom(node: Node, context: PhraseContext) -> str | None:
    """Return the text of a node that never needs parentheses, or None for any other node."""
    match node:
        case nodes.Literal(value):
            return format_constant(value)
        case SourceRef():
            return f"the {describe_source(node, context)}"
        case ParameterRef(name):
            return describe_parameter(name)
        case ParametersRef():
            return "the parameters"
        case BoundElement(symbol):
            return "it" if symbol is context.current_element else "the outer one"
        case VerdictRef(_, key):
            return f"the result's {format_code(key)}"
        case StatedCondition(condition):
            return describe_condition(condition, context)
        case Omission():
            return "left out"
        case Failure():
            return "an error"
        case nodes.Concatenation(()):
            return format_constant("")
        case nodes.ArrayConstructor(()):
            return "an empty list"
        case nodes.ObjectConstructor(()):
            return "an empty object"
    return None


def _describe_selection(node: Node, context: PhraseContext) -> str | None:
    """Return the text of a node that selects a part of its base, or None for any other node."""
    match node:
        case nodes.Index(base, index):
            prefix = _INDEX_PHRASES.get(index, f"the element at position {index}") + " of"
        case nodes.MemberValues(base):
            prefix = "the values of"
        case RemainingFields(base):
            prefix = "the rest of"
        case LoopElement(base):
            prefix = "this one of"
        case LoopKey(base):
            prefix = "this key of"
        case LoopIndex(base, start):
            prefix = f"the position (from {start}) in"
        case _:
            return None
    return f"{prefix} {describe_operand(base, context)}"


def _describe_postfix(node: Node, context: PhraseContext) -> str | None:
    """Return the text of a node that a further ", step" can follow without parentheses, or None for any other node."""
    match node:
        case nodes.ArrayConstructor(elements):
            return f"the list of {describe_operands(elements, context)}"
        case nodes.Flatten(nodes.ArrayConstructor(elements)):
            return f"{describe_operands(elements, context)}, in one list"
        case nodes.Flatten(operand):
            step = "flattened"
        case nodes.Slice(operand, bounds) | nodes.Subsequence(operand, bounds):
            step = f"cut to {format_code(format_slice(bounds))}"
        case OptionalValue(operand):
            step = "if present"
        case _:
            return None
    return f"{describe_value(operand, context, PhrasePrecedence.POSTFIX)}, {step}"


def _describe_compound(node: Node, context: PhraseContext) -> str:
    """Return the text of a node that needs parentheses as any operand."""
    match node:
        case Clause(template, operands):
            return template.format(*(describe_operand(operand, context) for operand in operands))
        case Comprehension(body, clauses):
            clause_texts = "; ".join(describe_value(clause, context) for clause in clauses)
            return f"a list of {describe_operand(body, context)}: {clause_texts}"
        case Disjunction():
            alternatives = flatten_operands(node, Disjunction)
            return ", or else ".join(describe_operand(alternative, context) for alternative in alternatives)
        case Conjunction((left, right)):
            condition = describe_condition(convert_to_condition(left), context)
            if_false = format_constant(False) if is_boolean(left) else "an empty value"
            return f"{describe_operand(right, context)} if {condition}, otherwise {if_false}"
        case nodes.ObjectConstructor(members, keys):
            member_texts = (
                f"{format_code(key)}: {describe_value(member, context, PhrasePrecedence.POSTFIX)}"
                for key, member in zip(keys, members, strict=True)
            )
            return f"an object with {'; '.join(member_texts)}"
    raise TypeError(f"{type(node).__name__} is not an inlined value node.")


def _build_term_phrase(reference: TermRef, context: PhraseContext) -> Phrase:
    link = format_link(reference.term.label, reference.term.anchor)
    if not reference.arguments:
        return Phrase(link, PhrasePrecedence.ATOM)
    precedence = PhrasePrecedence.PREFIX if len(reference.arguments) == 1 else PhrasePrecedence.POSTFIX
    return Phrase(f"{link} for {describe_operands(reference.arguments, context)}", precedence)


def _build_column_phrase(node: ColumnValue, context: PhraseContext) -> Phrase:
    column = describe_value(node.column, context, PhrasePrecedence.ATOM)
    if is_bound_element(node.row, context.current_element):
        return Phrase(f"its {column}", PhrasePrecedence.ATOM)
    return Phrase(f"{column} of {describe_operand(node.row, context)}", PhrasePrecedence.PREFIX)


def _describe_conditional(node: nodes.Conditional, context: PhraseContext) -> str:
    branch_texts = []
    for branch in list_branches(node):
        value = describe_value(branch.value, context, PhrasePrecedence.POSTFIX)
        if branch.condition != TRUE:
            branch_texts.append(f"{value} if {describe_condition(branch.condition, context)}")
        elif branch.value != nodes.Concatenation(()):  # A template's `if` without `else` prints nothing.
            branch_texts.append(f"otherwise {value}")
    return "; ".join(branch_texts)


def _describe_lookup(node: Lookup, context: PhraseContext) -> str:
    entry_texts = []
    for keys, result in group_lookup_keys(node.table):
        key_texts = join_series([format_constant(key) for key in keys], "or")
        entry_texts.append(f"{key_texts} gives {format_constant(result)}")
    return f"{describe_operand(node.subject, context)}, where {', '.join(entry_texts)}, and any other is an error"


def _build_concatenation_phrase(node: nodes.Concatenation, context: PhraseContext) -> Phrase:
    if len(node.pieces) == 1:
        return _build_phrase(node.pieces[0], context)
    pieces = flatten_operands(node, nodes.Concatenation)
    return Phrase(" + ".join(describe_operand(piece, context) for piece in pieces), PhrasePrecedence.POSTFIX)


def _build_projection_phrase(
    base: Node, condition: Node, body: Node, element: Symbol, context: PhraseContext
) -> Phrase:
    """Return the phrase for `body` of each `element` of `base` that meets `condition`."""
    element_context = context.with_current_element(element)
    array = base
    # In `a[].b` the flattening only starts the projection, unless `a` is known to hold arrays.
    if isinstance(base, nodes.Flatten) and not isinstance(base.base, nodes.Projection | nodes.ArrayConstructor):
        array = base.base
    elements = Phrase(describe_operand(array, context), PhrasePrecedence.PREFIX)
    is_filtered = condition != TRUE
    if is_filtered:
        statement = describe_condition(convert_to_condition(condition), element_context)
        elements = Phrase(f"those of {elements.text} for which {statement}", PhrasePrecedence.LOWEST)

    root, steps = split_path_suffix(body)
    if not is_bound_element(root, element):
        body_text = describe_value(body, element_context, PhrasePrecedence.POSTFIX)
        return Phrase(
            f"for each of {elements.format_operand(PhrasePrecedence.PREFIX)}, {body_text}", PhrasePrecedence.LOWEST
        )
    if not steps:
        return elements if is_filtered else _build_phrase(base, context)
    preposition = "of" if is_filtered else "of each of"
    return Phrase(f"the {format_code(steps.removeprefix('.'))} {preposition} {elements.text}", elements.precedence)
