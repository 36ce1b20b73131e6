"""Parses the entries under `outputs`, with their totals."""

from ..diagnostics import SourceSpan
from ..ir import nodes
from ..ir.outputs import Output, Total
from ..ir.rules import Expression, Fields, Rule
from ..ir.symbols import Symbol
from ..runtime.codes import Code
from .context import ParseContext, SymbolTable
from .expressions import ExpressionParser
from .macros import MacroExpander
from .rules import RuleParser
from .yaml_nodes import YamlNode, list_members

_ROW_FORMATS = ("jsonl", "csv")
_DEFAULT_TOLERANCE = 1e-9


class OutputParser:
    """`expander` expands the macros in each output, and reads their declarations from the mapping's `root`."""

    def __init__(self, context: ParseContext, root: YamlNode, expander: MacroExpander) -> None:
        self._context = context
        self._root = root
        self._expander = expander
        self._expressions = ExpressionParser(context)
        self._rules = RuleParser(context)

    def parse_output(self, block: YamlNode, name: str, span: SourceSpan, global_symbols: SymbolTable) -> Output:
        symbols = dict(global_symbols)
        rule = self._context.register_rule(Rule(name, span, Fields({}), note=block.get_text("note")))
        rule.when = self._expressions.parse_lenient_expression(block.get("when"), symbols)
        rule.scope = self._rules.parse_scope(block, symbols)
        output_symbol = symbols.setdefault("output", Symbol("output"))
        if "fields" in block:
            rule.body = self._parse_document_fields(block, symbols)
        file_name = None
        if "name" in block:
            file_name = self._rules.parse_rule(block["name"], "name", block["name"].span, symbols)
        output = Output(
            name=name,
            rule=rule,
            target=block.get_text("target"),
            target_span=block["target"].span if "target" in block else span,
            output_symbol=output_symbol,
            file_name=file_name,
            totals=self._parse_totals(block.get("totals"), symbols),
            mask=block.get_json_value("mask", True),
            format=block.get_text("format", "json"),
        )
        for label, node, label_span in list_members(block.get("report")):
            output.report[label] = self._rules.parse_rule(node, f"report.{label}", label_span, symbols)
        if output.format in _ROW_FORMATS and "fields" in block:
            self._require_single_list(output, block["format"].span)
        self._reject_circular_lists(output)
        return output

    def _parse_document_fields(self, block: YamlNode, symbols: SymbolTable) -> Fields:
        def is_in_document_scope(node: YamlNode) -> bool:
            with self._context.parse_speculatively() as problems:
                self._rules.parse_rule(node, "", node.span, symbols)
            return all(problem.code is not Code.UNKNOWN_NAME for problem in problems)

        fields = self._expander.expand_fields(self._root, block, is_in_document_scope, self._context.problems)
        return self._rules.parse_fields(fields, "", symbols)

    def _require_single_list(self, output: Output, format_span: SourceSpan) -> None:
        if len(output.fields) != 1 or len(output.streamed_lists) != 1:
            message = f"A `{output.format}` output must have exactly one field: the list of its rows, with `for`."
            hint = "Move the other fields into the rows, or use `json` or `yaml`."
            self._context.report_error(Code.KEY_VALUE_INVALID, message, format_span, hint)

    def _reject_circular_lists(self, output: Output) -> None:
        list_rules = [rule for alternatives in output.streamed_lists.values() for rule in alternatives]
        for rule in list_rules:
            for expression in rule.iterate_expressions():
                if output.output_symbol in expression.node.find_symbols():
                    message = f"The list `{rule.label}` cannot read `output`, which is built from that list."
                    self._context.report_error(Code.CIRCULAR_OUTPUT, message, expression.span)

    def _parse_totals(self, block: YamlNode | None, symbols: SymbolTable) -> list[Total]:
        # Validation has already reported a total that lacks one of its figures.
        return [
            self._parse_total(total_block, name, span, dict(symbols))
            for name, total_block, span in list_members(block)
            if "source" in total_block and "ours" in total_block
        ]

    def _parse_total(self, block: YamlNode, name: str, span: SourceSpan, symbols: SymbolTable) -> Total:
        condition = self._expressions.parse_lenient_expression(block.get("when"), symbols)
        scope = self._rules.parse_scope(block, symbols)
        title: nodes.Node = nodes.Literal(name)
        if "{{" in name:
            title = self._expressions.parse_template(YamlNode(name, span), symbols).node
        source = self._expressions.parse_expression(block["source"], symbols)
        actual = self._expressions.parse_expression(block["ours"], symbols)
        figures = nodes.ArrayConstructor((title, source.node, actual.node))
        body = Expression(figures, f"[{source.text}, {actual.text}]", source.span)
        return Total(
            name=name,
            rule=self._context.register_rule(Rule(f"totals.{name}", span, body, scope, condition)),
            source=source,
            actual=actual,
            tolerance=block.get_json_value("tolerance", _DEFAULT_TOLERANCE),
            may_differ=block.get_text("may_differ"),
            otherwise=block.get_text("otherwise", _describe_skipped_total(condition)),
            has_custom_otherwise="otherwise" in block,
        )


def _describe_skipped_total(condition: Expression | None) -> str:
    """Return the default reason why a total compares nothing."""
    if condition is None:
        return "There is nothing to loop over."
    return f"`{' '.join(condition.text.split())}` is false."
