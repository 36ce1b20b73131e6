"""Generates the Python source of the nodes that only templates have."""

from itertools import groupby
from typing import TYPE_CHECKING

from ...ir import nodes
from ...runtime import operators, rendering
from .context import ExpressionContext
from .python_syntax import (
    Precedence,
    PythonExpression,
    format_call,
    format_lambda,
    format_list,
    format_tuple,
    parenthesize,
)

if TYPE_CHECKING:
    from .expressions import ExpressionGenerator

# Up to this many strings are joined with `+`, and more with `str.join`.
_MAX_ADDED_STRINGS = 3


class TemplateGenerator:
    """Generates interpolations, concatenations and loops. `expressions` generates their operands."""

    def __init__(self, expressions: "ExpressionGenerator") -> None:
        self._expressions = expressions
        self._names = expressions.names

    def generate_interpolation(self, node: nodes.Interpolation, context: ExpressionContext) -> PythonExpression:
        text = self._expressions.generate_value(node.operand, context)
        if not _is_string_literal(node.operand):
            path = nodes.format_node(node.operand)
            text = self._expressions.format_checked_call(rendering.render_value, text, path=path)
        return _format_escaped(text, context) if context.placeholder_pattern else text

    def generate_concatenation(self, node: nodes.Concatenation, context: ExpressionContext) -> PythonExpression:
        if not context.placeholder_pattern:
            return _format_concatenation([self._expressions.generate_value(piece, context) for piece in node.pieces])
        # A run of pieces without a literal brace has no placeholder of the author's, so it is escaped as a whole.
        unescaped_context = context._replace(placeholder_pattern="")
        strings = []
        for has_brace, group in groupby(node.pieces, key=_contains_literal_brace):
            pieces = list(group)
            piece_context = context if has_brace else unescaped_context
            piece_strings = [self._expressions.generate_value(piece, piece_context) for piece in pieces]
            if has_brace or all(isinstance(piece, nodes.Literal) for piece in pieces):
                strings.extend(piece_strings)
            else:
                strings.append(_format_escaped(_format_concatenation(piece_strings), context))
        return _format_concatenation(strings)

    def generate_loop(self, node: nodes.TemplateLoop, context: ExpressionContext) -> PythonExpression:
        if self._can_render_as_rows(node, context):
            return self._generate_rows(node, context)
        iterable = self._expressions.generate_value(node.iterable, context)
        path = nodes.format_node(node.iterable)
        elements = self._expressions.format_checked_call(operators.require_type, iterable, "list", path=path)
        with self._names.open_scope():
            element = self._names.resolve_symbol(node.element)
            loop = self._names.resolve_symbol(node.loop)
            iterations = self._names.allocate_local("iterations")
            body = self._expressions.generate_value(node.body, context._replace(iterations_variable=iterations))
        return format_call(
            rendering.render_loop,
            elements,
            context.iterations_variable or "1",
            format_lambda([element, loop, iterations], body),
            f"uses_loop_variable={_uses_loop_variable(node)}",
        )

    def _can_render_as_rows(self, node: nodes.TemplateLoop, context: ExpressionContext) -> bool:
        """Return whether `node` can use `render_rows`, which is faster but has no escaping, nesting or paths."""
        if context.iterations_variable or context.placeholder_pattern or not context.allows_assignment:
            return False
        if self._expressions.reports_paths or _uses_loop_variable(node):
            return False
        return all(map(_is_text_or_path, _get_body_pieces(node)))

    def _generate_rows(self, node: nodes.TemplateLoop, context: ExpressionContext) -> PythonExpression:
        iterable = self._expressions.generate_value(node.iterable, context.forbid_assignment())
        elements = format_call(operators.require_type, iterable, "list")
        row_format = ""
        values: list[str] = []
        with self._names.open_scope():
            element = self._names.resolve_symbol(node.element)
            for piece in _get_body_pieces(node):
                match piece:
                    case nodes.Interpolation(operand):
                        row_format += "%s"
                        values.append(self._expressions.generate_value(operand, context))
                    case nodes.Literal(text):
                        row_format += text.replace("%", "%%")
        rows = f"[{format_tuple(values)} for {element} in {elements}]"
        return format_call(rendering.render_rows, repr(row_format), rows)


def _format_escaped(text: PythonExpression, context: ExpressionContext) -> PythonExpression:
    return format_call(rendering.escape_placeholders, text, repr(context.placeholder_pattern))


def _format_concatenation(strings: list[PythonExpression]) -> PythonExpression:
    if not strings:
        return PythonExpression("''")
    if len(strings) == 1:
        return strings[0]
    if len(strings) > _MAX_ADDED_STRINGS:
        return format_call("''.join", format_list(strings))
    return PythonExpression(" + ".join(parenthesize(string, Precedence.SUM) for string in strings), Precedence.SUM)


def _get_body_pieces(loop: nodes.TemplateLoop) -> tuple[nodes.Node, ...]:
    return loop.body.pieces if isinstance(loop.body, nodes.Concatenation) else (loop.body,)


def _uses_loop_variable(loop: nodes.TemplateLoop) -> bool:
    return loop.loop in loop.body.find_symbols()


def _is_string_literal(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Literal) and isinstance(node.value, str)


def _contains_literal_brace(piece: nodes.Node) -> bool:
    return any(isinstance(node, nodes.Literal) and "{" in str(node.value) for node in piece.walk())


def _is_text_or_path(piece: nodes.Node) -> bool:
    """Return whether `piece` builds no new value, so that it is safe to evaluate for all elements at once."""
    if isinstance(piece, nodes.Interpolation):
        return all(map(_selects_existing_value, piece.operand.walk()))
    return _is_string_literal(piece)


def _selects_existing_value(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Call):
        return node.function_name == "not_null"
    return isinstance(node, nodes.Reference | nodes.Field | nodes.Literal)
