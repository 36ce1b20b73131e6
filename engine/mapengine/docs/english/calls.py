"""Renders a function call with the phrase that the function's registry entry declares."""

import re

from ...functions.phrases import FunctionPhrase, NounPhrase, OperatorPhrase, StepPhrase
from ...functions.registry import get_function
from ...ir import nodes
from ...ir.nodes import Node
from ..markup import format_code
from .context import Phrase, PhraseContext, PhrasePrecedence
from .values import describe_operand, describe_operands, describe_value

_CAPTURE_GROUP = re.compile(r"(?<!\\)\((?!\?)")


def build_call_phrase(call: nodes.Call, context: PhraseContext) -> Phrase:
    match call:
        case nodes.Call(alternatives, "not_null"):
            text = ", or if absent ".join(describe_operand(alternative, context) for alternative in alternatives)
            return Phrase(text, PhrasePrecedence.LOWEST)
        case nodes.Call((body, array), "map"):
            body_text = describe_value(body, context, PhrasePrecedence.POSTFIX)
            return Phrase(f"for each of {describe_operand(array, context)}, {body_text}", PhrasePrecedence.LOWEST)
    match get_function(call.function_name).phrase:
        case OperatorPhrase() as operator:
            return _build_operator_phrase(operator, call, context)
        case NounPhrase(template):
            argument_texts = [_describe_noun_argument(argument, context) for argument in call.arguments]
            precedence = PhrasePrecedence.PREFIX if len(argument_texts) == 1 else PhrasePrecedence.POSTFIX
            return Phrase(template.format(*argument_texts), precedence)
    return Phrase(_describe_step(call, context), PhrasePrecedence.POSTFIX)


def _build_operator_phrase(operator: OperatorPhrase, call: nodes.Call, context: PhraseContext) -> Phrase:
    precedence = PhrasePrecedence.PRODUCT if operator.is_multiplicative else PhrasePrecedence.SUM
    left, right = call.arguments
    left_text = describe_value(left, context, precedence)
    # The operators are left-associative, so a right operand of equal precedence needs parentheses.
    right_text = describe_value(right, context, PhrasePrecedence(precedence + 1))
    return Phrase(f"{left_text} {operator.sign} {right_text}", precedence)


def _describe_noun_argument(argument: Node, context: PhraseContext) -> str:
    # Without parentheses, "the greatest of a + b" could also be read as a sum.
    if isinstance(argument, nodes.Call) and isinstance(get_function(argument.function_name).phrase, OperatorPhrase):
        return describe_value(argument, context, PhrasePrecedence.ATOM)
    return describe_operand(argument, context)


def _find_step_template(phrase: FunctionPhrase, argument_count: int) -> str | None:
    """Return the template of `phrase` that has `argument_count` placeholders, if it is a step and has one."""
    match phrase:
        case StepPhrase(templates):
            return next((template for template in templates if template.count("{") == argument_count), None)
        case str() if phrase and phrase.count("{") == argument_count:
            return phrase
    return None


def _describe_step(call: nodes.Call, context: PhraseContext) -> str:
    """Return "subject, step", or a generic phrase if the function declares no step for these arguments."""
    function = get_function(call.function_name)
    if function.takes_subject_last:
        *arguments, subject = call.arguments
    else:
        subject, *arguments = call.arguments
    template = _find_step_template(function.phrase, len(arguments))
    if template is None:
        return f"the function {format_code(call.function_name)} of {describe_operands(call.arguments, context)}"
    argument_texts = [describe_operand(argument, context) for argument in arguments]
    match call:
        case nodes.Call((_, nodes.Literal(pattern), *_), "extract" | "substitute"):
            # As JSON, the pattern would have its backslashes doubled.
            argument_texts[0] = format_code(str(pattern))
            if call.function_name == "extract" and _CAPTURE_GROUP.search(str(pattern)):
                template = "cut to the first group of {}"
    return f"{describe_value(subject, context, PhrasePrecedence.POSTFIX)}, {template.format(*argument_texts)}"
