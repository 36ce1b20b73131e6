"""Parses the expressions and templates in a mapping's YAML, and resolves their names."""

from collections.abc import Callable

from ..diagnostics import ExpressionError
from ..ir import nodes
from ..ir.rules import Expression
from ..ir.symbols import Symbol
from ..runtime.codes import Code
from .context import ParseContext, SymbolTable
from .jmespath_lowering import lower_expression, lower_relative_expression
from .yaml_nodes import YamlNode, as_node_list


class ExpressionParser:
    """An invalid expression is reported to the context, and becomes the literal null."""

    def __init__(self, context: ParseContext) -> None:
        self._context = context

    def parse_expression(self, node: YamlNode, symbols: SymbolTable) -> Expression:
        """Return the JMESPath expression in `node`, or a literal if `node` is not a string."""
        if not isinstance(node.value, str):
            source_text = node.span.text[node.span.start : node.span.end]
            return Expression(nodes.Literal(node.to_json_value()), source_text, node.span)
        return self.lower_node(node, lambda text: lower_expression(text, symbols))

    def parse_expressions(self, node: YamlNode | None, symbols: SymbolTable) -> list[Expression]:
        """Return the expressions in `node`, which is one expression or a list of them."""
        return [self.parse_expression(element, symbols) for element in as_node_list(node)]

    def parse_lenient_expression(self, node: YamlNode | None, symbols: SymbolTable) -> Expression | None:
        """Return the expression in `node` with absent paths as null, or None if there is no node."""
        return self.parse_expression(node, symbols).make_lenient() if node else None

    def parse_relative_expression(self, node: YamlNode, current: Symbol, symbols: SymbolTable) -> Expression:
        """Return the expression in `node`, in which paths start at the value of `current`."""
        return self.lower_node(node, lambda text: lower_relative_expression(text, current, symbols))

    def parse_template(self, node: YamlNode, symbols: SymbolTable) -> Expression:
        from .jinja_lowering import lower_template  # Jinja is slow to import, and not every mapping needs it.

        return self.lower_node(node, lambda text: lower_template(text, symbols))._replace(is_template=True)

    def lower_node(self, node: YamlNode, lower_text: Callable[[str], nodes.Node]) -> Expression:
        """Return the expression that `lower_text` builds from the text of `node`, and report its error at `node`."""
        try:
            return Expression(lower_text(node.text), node.text, node.span)
        except ExpressionError as error:
            self._context.report_error(error.code, error.message, node.span.narrow_to(error.fragment), error.hint)
        except RecursionError:
            self._context.report_error(Code.MAPPING_LIMIT, "The expression is nested too deeply.", node.span)
        return Expression(nodes.Literal(None), node.text, node.span)
