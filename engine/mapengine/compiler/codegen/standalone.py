"""Compiles single expressions that run without an engine."""

from collections.abc import Callable
from typing import Any

from ...ir import nodes
from ...ir.symbols import Symbol
from ...runtime.errors import BadValue
from ...runtime.values import NO_VALUE
from ..linking import build_module_globals
from .context import EvaluationMode, ExpressionContext
from .expressions import ExpressionGenerator
from .names import NameAllocator
from .python_syntax import format_lambda


def compile_expression(node: nodes.Node, parameters: list[Symbol], mode: EvaluationMode) -> Callable[..., Any]:
    """Return a function that takes the values of `parameters` and computes `node`."""
    names = NameAllocator()
    generator = ExpressionGenerator(names)
    parameter_names = [names.resolve_symbol(parameter) for parameter in parameters]
    source = format_lambda(parameter_names, generator.generate_value(node, ExpressionContext(mode)))
    function: Callable[..., Any] = eval(source, build_module_globals(generator.called_functions))
    return function


def evaluate_constant(node: nodes.Node) -> Any:
    """Return the value of `node`, or NO_VALUE if it references a symbol, calls a definition or fails."""
    if any(isinstance(descendant, nodes.Reference | nodes.DefinitionCall) for descendant in node.walk()):
        return NO_VALUE
    try:
        return compile_expression(node, [], EvaluationMode.LENIENT)()
    except (BadValue, ValueError, ArithmeticError):
        return NO_VALUE
