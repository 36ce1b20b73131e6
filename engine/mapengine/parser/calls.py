"""Builds the nodes for calls of registered functions and of a mapping's own definitions."""

from collections.abc import Mapping

from ..diagnostics import ExpressionError, format_count
from ..functions.registry import get_function
from ..ir import nodes
from ..ir.symbols import Symbol
from ..runtime.codes import Code


def build_call(name: str, arguments: tuple[nodes.Node, ...], scope: Mapping[str, Symbol]) -> nodes.Node:
    """Return a call of the definition that `scope` has under `name()`, or else of the registered function `name`.

    Raises ExpressionError if there is neither, or if the number of `arguments` is wrong.
    """
    definition = scope.get(f"{name}()")
    if definition is None:
        get_function(name, scope).check_argument_count(len(arguments))
        return nodes.Call(arguments, name)
    if len(arguments) != len(definition.parameters):
        parameter_names = ", ".join(parameter.name for parameter in definition.parameters)
        message = f"`{name}` takes ({parameter_names}), but is given {format_count(len(arguments), 'argument')}."
        raise ExpressionError(message, name, code=Code.ARGUMENT_COUNT)
    return nodes.DefinitionCall(arguments, definition)


def build_step_call(
    name: str, subject: nodes.Node, arguments: tuple[nodes.Node, ...], scope: Mapping[str, Symbol]
) -> nodes.Node:
    """Return the call that a transform step or a Jinja filter makes on `subject`."""
    is_definition = f"{name}()" in scope
    if not is_definition and get_function(name, scope).takes_subject_last:
        return build_call(name, (*arguments, subject), scope)
    return build_call(name, (subject, *arguments), scope)


def get_step_argument_types(name: str, index: int) -> list[str]:
    """Return the JSON types that the step `name` accepts as its argument `index`, or [] if it is not registered."""
    try:
        function = get_function(name)
    except ExpressionError:
        return []
    return function.get_argument_types(index if function.takes_subject_last else index + 1)
