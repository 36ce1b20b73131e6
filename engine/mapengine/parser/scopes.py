"""Parses the keys that bind names and select rows: `for`, `let`, `where`, `skip`, `sort`, `group` and the like."""

from collections.abc import Callable, Sequence

from ..diagnostics import SourceSpan
from ..ir import nodes
from ..ir.rules import Expression, Group, Join, Loop, MatchPolicy, Rule, Scope, Skip
from ..ir.symbols import Symbol
from ..runtime.codes import Code
from ..runtime.errors import suggest_name
from .context import ParseContext, SymbolTable
from .expressions import ExpressionParser
from .yaml_nodes import YamlNode, as_node_list, list_members

# Parses the rule of a let from its node, its name, the span of that name, and the symbols in scope.
LetParser = Callable[[YamlNode, str, SourceSpan, SymbolTable], Rule]
_KEYS_REQUIRING_LOOP = ("where", "skip", "sort", "distinct", "number", "credentials")
_RECORD_LIST_FUNCTIONS = ("records", "files")


class ScopeParser:
    def __init__(self, context: ParseContext, parse_let: LetParser) -> None:
        self._context = context
        self._expressions = ExpressionParser(context)
        self._parse_let = parse_let

    def parse_scope(self, block: YamlNode, symbols: SymbolTable) -> Scope:
        """Return the scope of `block`, and add the names that it binds to `symbols`."""
        if "for" not in block:
            self._reject_loop_keys(block)
        scope = Scope()
        scope.loops = self._parse_loops(block.get("for"), symbols)
        if "let" in block:
            scope.lets = self._parse_lets(block["let"], symbols)
        scope.where = self._expressions.parse_lenient_expression(block.get("where"), symbols)
        scope.credentials = self._expressions.parse_lenient_expression(block.get("credentials"), symbols)
        scope.skips = self._parse_skips(block.get("skip"), symbols)
        scope.sort = self._expressions.parse_expressions(block.get("sort"), symbols)
        scope.distinct = self._expressions.parse_expressions(block.get("distinct"), symbols)
        scope.counters = self._parse_counters(block.get("number"), symbols)
        if "group" in block:
            scope.group = self._parse_group(block["group"], scope.row_symbols, symbols)
        return scope

    def _reject_loop_keys(self, block: YamlNode) -> None:
        for key in _KEYS_REQUIRING_LOOP:
            if key in block:
                hint = "Use `when` for a single condition."
                self._context.report_error(Code.MISPLACED_KEY, f"`{key}` requires `for`.", block[key].span, hint)

    def _parse_loops(self, node: YamlNode | None, symbols: SymbolTable) -> list[Loop]:
        loops = []
        for entry in as_node_list(node):
            if isinstance(entry.value, str):
                loops.append(self._parse_table_loop(entry, symbols))
            for name, iterable_node, name_span in list_members(entry):
                iterable = self._expressions.parse_expression(iterable_node, symbols)
                variable = self._context.declare_symbol(name, name_span, symbols)
                variable.is_record = _is_record_list(iterable.node)
                variable.can_be_number = not variable.is_record
                loops.append(Loop(iterable, variable, []))
        return loops

    def _parse_table_loop(self, node: YamlNode, symbols: SymbolTable) -> Loop:
        """Return a loop that binds the columns of one table, or of several written as `[a, b][]`.

        A column that only some of the tables have is null in the rows of the others.
        """
        iterable = self._expressions.parse_expression(node, symbols)
        origins_by_name: dict[str, list[Symbol]] = {}
        for table in _split_tables(iterable):
            columns = self._get_table_columns(table)
            # An expression that failed to parse is a literal, and has been reported already.
            if columns is None and not isinstance(table, nodes.Literal):
                hint = f"Name the loop variable: {{item: {iterable.text}}}."
                self._context.report_error(Code.NOT_A_TABLE, f"`{iterable.text}` is not a table.", iterable.span, hint)
            for column in columns or []:
                origins_by_name.setdefault(column.name, []).append(column)
        bound_columns = [self._bind_column(origins) for origins in origins_by_name.values()]
        symbols.update((column.name, column) for column in bound_columns)
        return Loop(iterable, None, bound_columns)

    def _get_table_columns(self, node: nodes.Node) -> list[Symbol] | None:
        """Return the columns of the table that `node` references, or None if it references no table."""
        return self._context.table_columns.get(node.symbol) if isinstance(node, nodes.Reference) else None

    def _bind_column(self, origins: list[Symbol]) -> Symbol:
        """Return a new symbol for `origins`, the columns of one name in the tables of a loop."""
        first_origin = origins[0]
        symbol = Symbol(first_origin.name)
        symbol.can_be_number = any(origin.can_be_number for origin in origins)
        if len(origins) == 1:
            symbol.definition = first_origin.definition
        self._context.spec.column_origins[symbol] = origins
        if first_origin in self._context.table_columns:
            self._context.table_columns[symbol] = self._context.table_columns[first_origin]
        return symbol

    def _parse_lets(self, block: YamlNode, symbols: SymbolTable) -> dict[Symbol, Rule]:
        lets = {}
        for name, node, name_span in list_members(block):
            rule = self._parse_let(node, name, name_span, symbols)
            symbol = self._context.declare_symbol(name, name_span, symbols, is_synthesized=block.is_synthesized)
            symbol.definition = rule
            symbol.can_be_number = rule.can_be_number
            lets[symbol] = rule
            # All matches of a join on a table are rows of that table, so `for` can bind their columns.
            if isinstance(rule.body, Join) and rule.body.several is MatchPolicy.ALL:
                columns = self._get_table_columns(rule.body.candidates.node)
                if columns is not None:
                    self._context.table_columns[symbol] = columns
        return lets

    def _parse_skips(self, node: YamlNode | None, symbols: SymbolTable) -> list[Skip]:
        skips = []
        for entry in as_node_list(node):
            if condition := self._expressions.parse_lenient_expression(entry.get("when"), symbols):
                skips.append(Skip(condition, entry.get_text("reason")))
        return skips

    def _parse_counters(self, block: YamlNode | None, symbols: SymbolTable) -> dict[Symbol, list[Expression]]:
        # The keys of one counter cannot read another counter.
        key_symbols = dict(symbols)
        counters = {}
        for name, node, name_span in list_members(block):
            counter = self._context.declare_symbol(name, name_span, symbols)
            counters[counter] = self._expressions.parse_expressions(node, key_symbols)
        return counters

    def _parse_group(self, block: YamlNode, row_symbols: list[Symbol], symbols: SymbolTable) -> Group | None:
        columns = {symbol.name: symbol for symbol in row_symbols}
        keys = []
        for name_node in as_node_list(block.get("by")):
            name = name_node.text
            if name in columns:
                keys.append(columns[name])
            else:
                message = f"Cannot group by `{name}`: this table defines no such name."
                self._context.report_error(Code.UNKNOWN_NAME, message, name_node.span, suggest_name(name, columns))
        if "into" not in block:
            return None
        rows = self._context.declare_symbol(block["into"].text, block["into"].span, symbols)
        rows.can_be_number = False
        self._context.table_columns[rows] = row_symbols
        return Group(keys, rows)


def _is_record_list(iterable: nodes.Node) -> bool:
    """Return whether each element of `iterable` is certainly a record, a file or a table row."""
    match iterable:
        case nodes.Reference(symbol):
            return symbol.is_global
        case nodes.Call(function_name=function_name):
            return function_name in _RECORD_LIST_FUNCTIONS
    return False


def _split_tables(iterable: Expression) -> Sequence[nodes.Node]:
    """Return `a` and `b` if `iterable` is `[a, b][]`, and otherwise its whole node."""
    match iterable.node:
        case nodes.Projection(nodes.Flatten(array)) if iterable.text.endswith("][]"):
            return array.children
    return [iterable.node]
