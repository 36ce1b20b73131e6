"""Emits the loops of a rule, with their filters and their ordering."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack

from ...analysis.dataflow import DataflowResult
from ...analysis.stages import find_symbols
from ...ir import nodes
from ...ir.rules import Expression, Loop, Rule
from ...ir.symbols import Symbol
from ..planner import find_dead_joins
from .emitter import Emitter, TraceFrame
from .python_syntax import format_call, format_list, format_tuple, negate_condition

# Emits the statements that bind some of the lets of a rule.
LetEmitter = Callable[[Rule, Iterable[Symbol]], None]
# Emits the statements for a row that passes the filters. It receives the code that builds the row as a dict.
RowConsumer = Callable[[str], None]


class LoopEmitter:
    def __init__(self, emitter: Emitter, dataflow: DataflowResult, emit_lets: LetEmitter) -> None:
        self._emitter = emitter
        self._names = emitter.names
        self._column_origins = dataflow.spec.column_origins
        self._dead_joins = find_dead_joins(dataflow)
        self._emit_lets = emit_lets

    def emit_iteration(self, rule: Rule, emit_body: Callable[[], None]) -> None:
        """Emit a loop over the rows of `rule` in their final order. `emit_body` is called with their symbols bound."""
        used_symbols = find_symbols(rule.iterate_expressions())
        if not _needs_arranging(rule):
            self._emit_loops(rule, list(rule.scope.lets), used_symbols, lambda row: emit_body())
            return
        rows = self.emit_row_list(rule, list(rule.scope.lets))
        row = self._names.allocate_local("arranged_row")
        with self._emitter.open_block(f"for {row} in {rows}"), self._emitter.open_trace_frame(TraceFrame.ROW, rule):
            self._unpack_used_symbols(row, rule.scope.row_symbols, used_symbols)
            emit_body()

    def emit_row_list(self, rule: Rule, lets: list[Symbol]) -> str:
        """Emit statements that collect the rows of `rule` with `lets`. Return code for them in their final order."""
        scope = rule.scope
        expressions = [*(loop.iterable for loop in scope.loops), *scope.filters, *scope.orderings]
        for symbol in lets:
            expressions.extend(scope.lets[symbol].iterate_expressions())
        used_symbols = find_symbols(expressions)

        rows = self._names.allocate_local("rows")
        self._emitter.emit_assignment(rows, "[]")
        if not _needs_arranging(rule):
            self._emit_loops(rule, lets, used_symbols, lambda row: self._emitter.emit_append(rows, row))
            return rows

        def append_row_with_keys(row: str) -> None:
            key_groups = [scope.sort, scope.distinct, *scope.counters.values()]
            self._emitter.emit_append(rows, format_tuple([row, *map(self._generate_keys, key_groups)]))

        self._emit_loops(rule, lets, used_symbols, append_row_with_keys)
        return format_call("engine.arrange_rows", self._emitter.reference_rule(rule), rows)

    def _generate_keys(self, keys: list[Expression]) -> str:
        # An empty tuple is a constant, whereas an empty list would be allocated for each row.
        return format_list(map(self._emitter.generate_value, keys)) if keys else "()"

    def _emit_loops(self, rule: Rule, lets: list[Symbol], used_symbols: set[Symbol], consume_row: RowConsumer) -> None:
        """Emit the nested `for` statements of `rule`, and in the innermost its `lets`, filters and `consume_row`."""
        emitter = self._emitter
        # The entries of the row's dict display, and the values of the loop symbols.
        row_entries: list[str] = []
        loop_values: list[str] = []
        # The variable of a table row that is merged whole into the new row.
        merged_row = None
        with ExitStack() as blocks:
            for loop in rule.scope.loops:
                if loop.symbol:
                    element = self._names.resolve_symbol(loop.symbol)
                else:
                    element = self._names.allocate_local("columns")
                iterable = emitter.generate_iterable(loop.iterable)
                blocks.enter_context(emitter.open_block(f"for {element} in {iterable}"))
                blocks.enter_context(emitter.open_trace_frame(TraceFrame.ROW, rule))
                if self._has_uniform_columns(loop):
                    self._unpack_used_symbols(element, loop.symbols, used_symbols)
                    merged_row = element
                    row_entries.append(f"**{element}")
                    loop_values.append(f"*{element}.values()")
                else:
                    self._bind_loop_symbols(loop, element)
                    row_entries.extend(map(self._format_row_entry, loop.symbols))
                    loop_values.extend(map(self._names.resolve_symbol, loop.symbols))
            self._emit_lets_and_filters(rule, lets, loop_values)
            row_entries.extend(map(self._format_row_entry, lets))
            # A row that gains no member needs no copy, unless the engine adds its number to it.
            if merged_row and len(row_entries) == 1 and not rule.scope.counters:
                consume_row(merged_row)
            else:
                consume_row(f"{{{', '.join(row_entries)}}}")

    def _has_uniform_columns(self, loop: Loop) -> bool:
        """Return whether `loop` iterates a table whose rows all have exactly the loop's columns.

        That is false if the rows descend from several tables, since those lack each other's columns.
        """
        iterable = loop.iterable.unwrapped_node
        if loop.symbol or not isinstance(iterable, nodes.Reference):
            return False
        origins = [iterable.symbol]
        while len(origins) == 1:
            origins = self._column_origins.get(origins[0], [])
        return not origins

    def _bind_loop_symbols(self, loop: Loop, element: str) -> None:
        if loop.symbol:
            self._emitter.bind_symbol(loop.symbol)
            return
        for column in loop.columns:
            self._emitter.bind_symbol(column, f"{element}.get({column.name!r})")

    def _unpack_used_symbols(self, row: str, symbols: list[Symbol], used_symbols: set[Symbol]) -> None:
        """Bind those of `symbols` that are used. Traced code binds all, so that a Problem can name their records."""
        if not self._emitter.is_traced:
            symbols = [symbol for symbol in symbols if symbol in used_symbols]
        self._emitter.unpack_row(row, symbols)

    def _format_row_entry(self, symbol: Symbol) -> str:
        value = self._names.resolve_symbol(symbol)
        if symbol in self._dead_joins:
            value = format_call("engine.release_record", value)
        return f"{symbol.name!r}: {value}"

    def _emit_lets_and_filters(self, rule: Rule, lets: list[Symbol], loop_values: list[str]) -> None:
        """Emit each filter right after the last let that it reads, so that a skipped row cannot fail in a later one."""
        emitter = self._emitter
        pending_lets = lets
        if rule.scope.where:
            pending_lets = self._emit_required_lets(rule, pending_lets, rule.scope.where)
            with emitter.open_block(f"if {negate_condition(emitter.generate_condition(rule.scope.where))}"):
                emitter.emit_line("continue")
        for index, skip in enumerate(rule.scope.skips):
            pending_lets = self._emit_required_lets(rule, pending_lets, skip.when)
            with emitter.open_block(f"if {emitter.generate_condition(skip.when)}"):
                arguments = [emitter.reference_rule(rule), str(index), format_list(loop_values)]
                emitter.emit_line(format_call("engine.skip_row", *arguments))
                emitter.emit_line("continue")
        self._emit_lets(rule, pending_lets)

    def _emit_required_lets(self, rule: Rule, lets: list[Symbol], condition: Expression) -> list[Symbol]:
        """Emit `lets` up to the last that `condition` reads, and return the remaining ones."""
        read_symbols = condition.node.find_symbols()
        required_count = max((index + 1 for index, symbol in enumerate(lets) if symbol in read_symbols), default=0)
        self._emit_lets(rule, lets[:required_count])
        return lets[required_count:]


def _needs_arranging(rule: Rule) -> bool:
    """Return whether the rows of `rule` are sorted, deduplicated or numbered."""
    return bool(rule.scope.orderings or rule.scope.counters)
