"""Renders a multi-line template as the text that it writes, with a phrase in ⟨brackets⟩ for each variable part."""

from ...ir import nodes
from ...ir.nodes import Node
from ..markup import strip_links
from ..simplifier import simplify_condition
from .conditions import describe_condition
from .context import PhraseContext
from .values import describe_value


def find_multiline_template(node: Node) -> Node | None:
    """Return the outermost template in `node` that contains a line break, if there is one."""
    for descendant in node.walk():
        if isinstance(descendant, nodes.Concatenation) and any(map(_has_line_break, descendant.walk())):
            return descendant
    return None


def _has_line_break(node: Node) -> bool:
    return isinstance(node, nodes.Literal) and "\n" in str(node.value)


def render_template_outline(node: Node, context: PhraseContext) -> str:
    match node:
        case nodes.Literal(value):
            return str(value)
        case nodes.Concatenation(pieces):
            return "".join(render_template_outline(piece, context) for piece in pieces)
        case nodes.Conditional(condition, if_true, if_false):
            opening = f"if {describe_condition(simplify_condition(condition), context)}"
            body = render_template_outline(if_true, context)
            return _render_block(opening, body, else_body=render_template_outline(if_false, context))
        case nodes.TemplateLoop(iterable, loop_body, element):
            body = render_template_outline(loop_body, context.with_current_element(element))
            return _render_block(f"for each of {describe_value(iterable, context)}", body)
    return _format_placeholder(describe_value(node, context))


def _render_block(opening: str, body: str, else_body: str = "") -> str:
    line_break = "\n" if "\n" in body else ""
    text = _format_placeholder(opening) + line_break + body
    if else_body:
        text += _format_placeholder("otherwise") + line_break + else_body
    return text + _format_placeholder("end") + line_break


def _format_placeholder(phrase: str) -> str:
    plain_text = strip_links(phrase).replace("`", "")
    return f"⟨{plain_text}⟩"
