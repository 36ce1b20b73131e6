"""Parses the steps under `transform`."""

import re

from ..ir import nodes
from ..ir.rules import Expression, TransformStep
from ..ir.symbols import Symbol
from ..runtime.codes import Code
from ..runtime.errors import suggest_name
from .calls import build_step_call, get_step_argument_types
from .context import ParseContext, SymbolTable
from .expressions import ExpressionParser
from .yaml_nodes import YamlNode, as_node_list, list_members

# A name of at least three characters, alone or as the start of a path.
_LEADING_NAME = re.compile(r"([A-Za-z_]\w{2,})(?:$|\.[A-Za-z_])")
_MIN_TYPO_SIMILARITY = 0.8


class StepParser:
    def __init__(self, context: ParseContext) -> None:
        self._context = context
        self._expressions = ExpressionParser(context)

    def parse_steps(self, node: YamlNode | None, subject: Symbol, symbols: SymbolTable) -> list[TransformStep]:
        """Return the steps in `node`, which is one step or a list of them. Each reads its input as `subject`."""
        steps = (self._parse_step(element, subject, symbols) for element in as_node_list(node))
        return [step for step in steps if step is not None]

    def _parse_step(self, node: YamlNode, subject: Symbol, symbols: SymbolTable) -> TransformStep | None:
        arguments = []
        if isinstance(node.value, str):
            name = node.value
        elif len(node.members) == 1:
            name, arguments_node, _ = list_members(node)[0]
            for index, argument_node in enumerate(as_node_list(arguments_node)):
                expects_string = get_step_argument_types(name, index) == ["string"]
                arguments.append(self._parse_argument(argument_node, symbols, expects_string))
        else:
            message = "A transform step must be a function name, or one function name with its arguments."
            self._context.report_error(Code.KEY_VALUE_INVALID, message, node.span, "Put several steps in a list.")
            return None
        operands = tuple(argument.node for argument in arguments)
        call = self._expressions.lower_node(
            YamlNode(name, node.span), lambda text: build_step_call(text, nodes.Reference(subject), operands, symbols)
        )
        return TransformStep(name, call, arguments)

    def _parse_argument(self, node: YamlNode, symbols: SymbolTable, expects_string: bool) -> Expression:
        if isinstance(node.value, str):
            is_constant = expects_string and self._is_string_constant(node, symbols)
            if not is_constant:
                return self._expressions.parse_expression(node, symbols)
        value = node.to_json_value()
        if isinstance(value, dict):
            if list(value) != ["value"]:
                message = "A step argument must be an expression, a constant or {value: ...}."
                self._context.report_error(Code.KEY_VALUE_INVALID, message, node.span)
            value = value.get("value")
        return Expression(nodes.Literal(value), repr(value), node.span)

    def _is_string_constant(self, node: YamlNode, symbols: SymbolTable) -> bool:
        """Return whether the argument `node` stands for its own text, as in `{split: ", "}`.

        It does not if it references a symbol, is a JMESPath string literal, or starts with a misspelled name.
        """
        with self._context.parse_speculatively() as problems:
            lowered = self._expressions.parse_expression(node, symbols).node
        if not problems:
            is_string_literal = isinstance(lowered, nodes.Literal) and isinstance(lowered.value, str)
            return not is_string_literal and not lowered.find_symbols()
        leading_name = _LEADING_NAME.match(node.text)
        return not (leading_name and suggest_name(leading_name[1], symbols, cutoff=_MIN_TYPO_SIMILARITY))
