"""Accumulates the lines and globals of a generated module. Traced code reports every step to `engine.trace`."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from enum import Enum

from ...ir import nodes
from ...ir.rules import Expression, Rule
from ...ir.symbols import Symbol
from ...runtime import operators
from .context import ExpressionContext
from .expressions import EngineAccess, ExpressionGenerator
from .names import EXPRESSIONS_GLOBAL, NameAllocator
from .python_syntax import PythonExpression, format_call, format_docstring, format_lambda

_INDENT = "    "
_DEFINITION_SEPARATOR = ("", "")


class TraceFrame(Enum):
    """A kind of block whose failure traced code records. Each value is a context manager of `engine.trace`."""

    RULE = "rule"
    LET = "let"
    ROW = "row"
    DEFINITION = "definition"


class Emitter:
    def __init__(self, is_traced: bool, reloads_members: bool) -> None:
        """`EngineAccess` describes both parameters."""
        self.is_traced = is_traced
        self.names = NameAllocator()
        self._engine = EngineAccess(is_traced, reloads_members, definition_names={}, bound_symbols=set())
        self.expressions = ExpressionGenerator(self.names, self._engine)
        # The context of the outermost node of each expression.
        self.context = ExpressionContext()
        self._traced_expressions: list[Expression] = []
        # The globals that are objects of the IR, which the linker supplies.
        self.ir_globals: dict[str, object] = {EXPRESSIONS_GLOBAL: self._traced_expressions}
        self._rule_globals: dict[Rule, str] = {}
        self._lines: list[str] = []
        self._indent_level = 0
        # The assignments of constants that precede the current function.
        self._hoisted_lines: list[str] = []

    def build_source(self) -> str:
        return "\n".join(self._lines).rstrip() + "\n"

    # Statements.

    def emit_line(self, line: str) -> None:
        self._lines.append(_INDENT * self._indent_level + line)

    def emit_assignment(self, target: str, value: str) -> None:
        self.emit_line(f"{target} = {value}")

    def emit_append(self, list_variable: str, value: str) -> None:
        self.emit_line(f"{list_variable}.append({value})")

    def emit_return(self, value: str) -> None:
        self.emit_line(f"return {value}")

    def bind_symbol(self, symbol: Symbol, value: str | None = None) -> None:
        """Assign `value` to the variable of `symbol`, and trace it. Omit `value` if the variable is already set."""
        variable = self.names.resolve_symbol(symbol)
        if value is not None and value != variable:
            self.emit_assignment(variable, value)
        self._engine.bound_symbols.add(symbol)
        if self.is_traced:
            self.emit_line(f"engine.trace.bind({symbol.name!r}, {variable})")

    def unpack_row(self, row_variable: str, symbols: Iterable[Symbol]) -> None:
        """Bind each of `symbols` to the member of that name in `row_variable`."""
        for symbol in symbols:
            self.bind_symbol(symbol, f"{row_variable}[{symbol.name!r}]")

    # Blocks.

    @contextmanager
    def open_block(self, header: str) -> Iterator[None]:
        self.emit_line(f"{header}:")
        self._indent_level += 1
        line_count = len(self._lines)
        yield
        if len(self._lines) == line_count:
            self.emit_line("pass")
        self._indent_level -= 1

    def open_trace_frame(self, frame: TraceFrame, rule: Rule) -> AbstractContextManager[None]:
        """Open a block whose failure is recorded against `rule`. Untraced code has no such block."""
        if not self.is_traced:
            return nullcontext()
        return self.open_block(f"with engine.trace.{frame.value}({self.reference_rule(rule)})")

    @contextmanager
    def open_function(self, name: str, docstring: str, parameters: Iterable[str | Symbol]) -> Iterator[None]:
        """Open a top-level function that takes `engine` and then `parameters`."""
        first_line_index = len(self._lines)
        self._hoisted_lines = []
        with self.names.open_scope():
            parameter_names = [
                parameter if isinstance(parameter, str) else self.names.resolve_symbol(parameter)
                for parameter in parameters
            ]
            with self.open_block(f"def {format_call(name, 'engine', *parameter_names)}"):
                self.emit_line(format_docstring(docstring))
                yield
        if self._hoisted_lines:
            self._lines[first_line_index:first_line_index] = [*self._hoisted_lines, *_DEFINITION_SEPARATOR]
        self._lines.extend(_DEFINITION_SEPARATOR)

    # Globals.

    def declare_definition(self, definition: Symbol) -> str:
        """Return the name of the function to which calls of `definition` compile from now on."""
        name = self.names.allocate_global(f"compute {definition.name}")
        self._engine.definition_names[definition] = name
        return name

    def hoist_constant(self, label: str, value: str) -> str:
        """Return a global that holds `value`, so that it is built once."""
        name = self.names.allocate_global(label.upper())
        self._hoisted_lines.append(f"{name} = {value}")
        return name

    def reference_rule(self, rule: Rule) -> str:
        """Return the global through which generated code passes `rule` to the engine."""
        if rule not in self._rule_globals:
            field_label = rule.label.rpartition("[].")[2]
            name = self.names.allocate_global(f"{field_label.upper()} RULE")
            self._rule_globals[rule] = name
            self.ir_globals[name] = rule
        return self._rule_globals[rule]

    # Expressions.

    @contextmanager
    def escape_placeholders(self, placeholder_pattern: str) -> Iterator[None]:
        """Make the templates in the block escape the placeholders that `placeholder_pattern` matches."""
        outer_context = self.context
        self.context = outer_context._replace(placeholder_pattern=placeholder_pattern)
        yield
        self.context = outer_context

    def generate_value(self, expression: Expression) -> PythonExpression:
        return self._trace_evaluation(expression, self.expressions.generate_value(expression.node, self.context))

    def generate_condition(self, expression: Expression) -> PythonExpression:
        return self._trace_evaluation(expression, self.expressions.generate_condition(expression.node, self.context))

    def generate_iterable(self, expression: Expression) -> PythonExpression:
        """Return code for the array that a loop iterates. If `expression` is lenient, null is an empty array."""
        if isinstance(expression.node, nodes.Lenient):
            value = self.expressions.generate_value(expression.node, self.context)
            array = self.expressions.format_checked_call(operators.require_optional_array, value, path=expression.text)
        else:
            array = self.expressions.generate_typed_value(expression.node, list, self.context)
        return self._trace_evaluation(expression, array)

    def _trace_evaluation(self, expression: Expression, code: PythonExpression) -> PythonExpression:
        """Return `code`, which in a traced module is evaluated through `engine.trace`."""
        if not self.is_traced:
            return code
        index = len(self._traced_expressions)
        self._traced_expressions.append(expression)
        return format_call("engine.trace.evaluate", f"{EXPRESSIONS_GLOBAL}[{index}]", format_lambda([], f"({code})"))
