"""Generates the module of a mapping: one function for each definition, table, document and list element."""

import marshal
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager

from ...analysis.dataflow import DataflowResult
from ...analysis.required_paths import find_used_fields
from ...analysis.stages import find_streamed_input, find_symbols, split_stages
from ...ir import nodes
from ...ir.mapping import MappingSpec
from ...ir.outputs import Output
from ...ir.rules import Cases, Expression, Join, Rule
from ...ir.symbols import Symbol
from ...runtime import operators
from ...runtime.paths import PathTree
from ..linking import FunctionKind, GeneratedModule
from ..partition_planner import plan_partitions
from .emitter import Emitter, TraceFrame
from .python_syntax import escape_docstring_text, format_call, format_list, negate_condition
from .rules import RuleEmitter

_MODULE_DOCSTRING = '''"""The code that mapengine generates for {file_name}.

`engine` is the running conversion. Each `..._RULE` global is a rule that it needs for a join, a lookup or a count.
`functions` has the functions that expressions call, and `null_safe` their variants that return None for None. The other
helpers are in `mapengine.runtime`. A record that fails here is rerun by a traced variant, which locates the error.
"""


'''


def generate_module(
    spec: MappingSpec,
    dataflow: DataflowResult,
    omitted_paths: dict[Rule, PathTree],
    placeholder_patterns: dict[str, dict[str, str]],
    is_traced: bool,
) -> GeneratedModule:
    """Return the compiled module of `spec`.

    `omitted_paths` has the paths that each `rest` rule removes. `placeholder_patterns` has, by output and field key,
    the placeholders that templates must escape. Raises SyntaxError, MemoryError or RecursionError if the code is
    nested more deeply than Python can compile.
    """
    emitter = Emitter(is_traced, reloads_members=bool(dataflow.computed_key_sources & spec.sources.keys()))
    function_emitter = _FunctionEmitter(spec, dataflow, emitter, RuleEmitter(emitter, dataflow, omitted_paths))
    function_emitter.emit_functions(placeholder_patterns)

    docstring = _MODULE_DOCSTRING.format(file_name=escape_docstring_text(os.path.basename(spec.file)))
    source = docstring + emitter.build_source()
    code_filename = f"<{spec.file}, traced>" if is_traced else f"<{spec.file}>"
    return GeneratedModule(
        source=source,
        bytecode=marshal.dumps(compile(source, code_filename, "exec")),
        function_names=function_emitter.function_names,
        ir_globals=emitter.ir_globals,
        called_functions=emitter.expressions.called_functions,
    )


class _FunctionEmitter:
    """Emits the top-level functions. `FunctionKind` describes their parameters and results."""

    def __init__(self, spec: MappingSpec, dataflow: DataflowResult, emitter: Emitter, rules: RuleEmitter) -> None:
        self._spec = spec
        self._dataflow = dataflow
        self._emitter = emitter
        self._rules = rules
        self._declared_symbols = _find_declared_symbols(spec)
        self.function_names: dict[tuple[FunctionKind, Rule], str] = {}

    def emit_functions(self, placeholder_patterns: dict[str, dict[str, str]]) -> None:
        spec = self._spec
        for symbol, rule in spec.definitions.items():
            self._emit_definition_function(symbol, rule)
        for table in spec.tables.values():
            summary = f"Return the rows of the table `{table.label}`"
            self._emit_rows_function(table, f"build {table.label} rows", summary)
        for output in spec.outputs.values():
            self._rules.placeholder_patterns = placeholder_patterns[output.name]
            self._emit_output_functions(output)
        self._emit_join_key_functions()
        for source in spec.sources.values():
            if source.layout:
                self._emit_value_function(source.layout, f"compute {source.name} path", is_let=False)
        if self._emitter.is_traced:
            # `explain` replays single lets.
            for rule in spec.rules:
                for let in rule.scope.lets.values():
                    self._emit_value_function(let, f"compute let {let.label}", is_let=True)

    def _emit_output_functions(self, output: Output) -> None:
        summary = f"Return the variables of each `{output.name}` document"
        self._emit_rows_function(output.rule, f"list {output.name} documents", summary)
        for key, item_rules in output.streamed_lists.items():
            self._emit_plan_function(output, output.fields[(key,)], item_rules)
            for rule in item_rules:
                self._emit_item_function(output, rule)
        self._emit_header_function(output)
        for rule in output.derived_rules:
            self._emit_derived_value_function(output, rule)

    def _emit_definition_function(self, definition: Symbol, rule: Rule) -> None:
        emitter = self._emitter
        name = emitter.declare_definition(definition)
        docstring = _append_location(f"Return the value of the definition `{definition.name}`", rule)
        with (
            emitter.open_function(name, docstring, definition.parameters),
            emitter.open_trace_frame(TraceFrame.DEFINITION, rule),
        ):
            for parameter in definition.parameters:
                emitter.bind_symbol(parameter)
            self._bind_outer_symbols(rule.iterate_expressions())
            self._rules.emit_rule(rule, emitter.emit_return, is_let=True)

    def _emit_rows_function(self, rule: Rule, label: str, summary: str) -> None:
        emitter = self._emitter
        expressions = list(rule.iterate_own_expressions())
        for let in rule.scope.lets.values():
            expressions.extend(let.iterate_expressions())
        with self._open_function(FunctionKind.ROWS, rule, label, summary, []):
            self._bind_outer_symbols(expressions)
            with emitter.open_trace_frame(TraceFrame.RULE, rule):
                if rule.when:
                    with emitter.open_block(f"if {negate_condition(emitter.generate_condition(rule.when))}"):
                        emitter.emit_return("[]")
                rows = self._rules.loops.emit_row_list(rule, list(rule.scope.lets))
                if rule.scope.group:
                    rows = format_call("engine.group_rows", emitter.reference_rule(rule), rows)
                emitter.emit_return(rows)
            if emitter.is_traced:
                # Execution continues here after the trace frame has recorded a failure.
                emitter.emit_return("[]")

    def _emit_plan_function(self, output: Output, field: Rule, item_rules: list[Rule]) -> None:
        """Emit the function that selects one of `item_rules` for the list `field`, and collects its rows."""
        emitter = self._emitter
        summary = f"Return the rule that builds `{field.label}`, and its rows"
        expressions = [expression for rule in [field, *item_rules] for expression in _find_planning_expressions(rule)]
        with (
            self._open_function(FunctionKind.PLAN, field, f"plan {field.label}", summary, ["document"]),
            emitter.open_trace_frame(TraceFrame.RULE, field),
        ):
            self._bind_outer_symbols(expressions, output)
            if isinstance(field.body, Cases):
                self._rules.emit_cases(field, item_rules, self._emit_plan_return, emitter.emit_line)
            elif field.when:
                with emitter.open_block(f"if {emitter.generate_condition(field.when)}"):
                    self._emit_plan_return(field)
            else:
                self._emit_plan_return(field)

    def _emit_plan_return(self, rule: Rule) -> None:
        """Emit statements that return `rule` and its rows."""
        emitter = self._emitter
        with emitter.names.open_scope():
            match find_streamed_input(rule, self._spec):
                case nodes.Reference(source):
                    rows: str = format_call("engine.stream_records", format_call("engine.get_files", repr(source.name)))
                case nodes.Call([file_node]):
                    file = emitter.generate_value(rule.scope.loops[0].iterable._replace(node=file_node))
                    rows = format_call("engine.stream_records", format_list([file]))
                case _:
                    rows = self._rules.loops.emit_row_list(rule, split_stages(rule).early_lets)
            emitter.emit_return(f"{emitter.reference_rule(rule)}, {rows}")

    def _emit_item_function(self, output: Output, rule: Rule) -> None:
        emitter = self._emitter
        label = f"build {rule.label.removesuffix('s')}"
        summary = f"Return one element of `{rule.label}`"
        with (
            self._open_function(FunctionKind.ITEM, rule, label, summary, ["document", "row"]),
            emitter.open_trace_frame(TraceFrame.RULE, rule),
        ):
            self._bind_outer_symbols(split_stages(rule).late_expressions, output)
            self._bind_row_symbols(rule)
            if rule.scope.credentials:
                settings = emitter.generate_value(rule.scope.credentials)
                emitter.emit_line(format_call("engine.collect_settings_secrets", settings))
            self._rules.emit_body(rule, emitter.emit_return)

    def _bind_row_symbols(self, rule: Rule) -> None:
        """Bind the symbols that planning stored in `row`, and then the lets that are computed for each element."""
        emitter = self._emitter
        stages = split_stages(rule)
        used_fields = find_used_fields(stages.late_expressions)
        # An empty set of fields means that only the record's file is read, which needs no reload. None means all.
        reloaded_symbols = {
            symbol for symbol in self._dataflow.loaded_symbols[rule] if used_fields.get(symbol, set()) != set()
        }
        for symbol in rule.scope.row_symbols:
            if symbol in used_fields and symbol not in stages.late_lets:
                value = f"row[{symbol.name!r}]"
                if symbol in reloaded_symbols:
                    value = format_call("engine.load_record", value)
                emitter.bind_symbol(symbol, value)
        for symbol in stages.late_lets:
            self._rules.emit_lets(rule, [symbol])
            if symbol in reloaded_symbols:
                emitter.bind_symbol(symbol, format_call("engine.load_record", emitter.names.resolve_symbol(symbol)))

    def _emit_header_function(self, output: Output) -> None:
        members = [(keys, rule) for keys, rule in output.fields.items() if keys[0] not in output.streamed_lists]
        label = f"build {output.name} header"
        summary = f"Return the fields of `{output.name}` other than its streamed lists"
        with self._open_function(FunctionKind.HEADER, output.rule, label, summary, ["document", output.output_symbol]):
            self._bind_document_symbols(output, [rule for _, rule in members])
            self._emitter.emit_return(self._rules.emit_object(members, "header"))

    def _emit_derived_value_function(self, output: Output, rule: Rule) -> None:
        label = f"compute {output.name} {rule.label}"
        summary = f"Return the value of `{rule.label}`"
        with self._open_function(FunctionKind.DERIVED_VALUE, rule, label, summary, ["document", output.output_symbol]):
            self._bind_document_symbols(output, [rule])
            self._rules.emit_rule(rule, self._emitter.emit_return)

    def _emit_join_key_functions(self) -> None:
        """Emit the functions by which a partition lists the keys that it offers to the joins of other partitions."""
        partition_plan = plan_partitions(self._spec)
        if partition_plan is None:
            return
        for rule in self._spec.rules:
            if rule in partition_plan.joins and isinstance(rule.body, Join):
                self._emit_join_key_function(rule, rule.body)

    def _emit_join_key_function(self, rule: Rule, join: Join) -> None:
        emitter = self._emitter
        summary = f"Return the key of a candidate of `{rule.label}`"
        with self._open_function(FunctionKind.JOIN_KEY, rule, f"compute {rule.label} key", summary, [join.candidate]):
            parts = [emitter.expressions.generate_value(part.node, emitter.context) for part, _ in join.keys]
            emitter.emit_return(format_call(operators.make_join_key, *parts))

    def _emit_value_function(self, rule: Rule, label: str, is_let: bool) -> None:
        """Emit a function that computes `rule` from a dict of the variables that it reads."""
        emitter = self._emitter
        inner_symbols = {symbol for inner_rule in rule.walk() for symbol in inner_rule.scope.row_symbols}
        free_symbols = (find_symbols(rule.iterate_expressions()) & self._declared_symbols) - inner_symbols
        with (
            self._open_function(FunctionKind.VALUE, rule, label, f"Return the value of `{rule.label}`", ["variables"]),
            emitter.open_trace_frame(TraceFrame.ROW, rule),
        ):
            for symbol in sorted(free_symbols, key=lambda symbol: symbol.name):
                is_params = symbol is self._spec.params_symbol
                emitter.bind_symbol(symbol, "engine.params" if is_params else f"variables.get({symbol.name!r})")
            self._rules.emit_rule(rule, emitter.emit_return, is_let=is_let)

    def _open_function(
        self, kind: FunctionKind, rule: Rule, label: str, summary: str, parameters: list[str | Symbol]
    ) -> AbstractContextManager[None]:
        """Open the function of `kind` for `rule`. It is named after `label`, and `summary` starts its docstring."""
        name = self._emitter.names.allocate_global(label)
        self.function_names[kind, rule] = name
        return self._emitter.open_function(name, _append_location(summary, rule), parameters)

    def _bind_outer_symbols(self, expressions: Iterable[Expression], output: Output | None = None) -> None:
        """Bind `params` and the document variables of `output`, as far as `expressions` read them."""
        used_symbols = find_symbols(expressions)
        if self._spec.params_symbol in used_symbols:
            self._emitter.bind_symbol(self._spec.params_symbol, "engine.params")
        if output:
            document_symbols = [symbol for symbol in output.rule.scope.symbols if symbol in used_symbols]
            self._emitter.unpack_row("document", document_symbols)

    def _bind_document_symbols(self, output: Output, rules: list[Rule]) -> None:
        """Bind the `output` parameter, and the outer symbols that `rules` read."""
        self._emitter.bind_symbol(output.output_symbol)
        self._bind_outer_symbols([expression for rule in rules for expression in rule.iterate_expressions()], output)


def _find_declared_symbols(spec: MappingSpec) -> set[Symbol]:
    """Return the variables that `spec` declares outside expressions."""
    symbols = {spec.params_symbol, *spec.layout_symbols}
    for rule in spec.rules:
        symbols.update(rule.scope.row_symbols, rule.scope.symbols)
    for definition in spec.definitions:
        symbols.update(definition.parameters)
    return symbols


def _find_planning_expressions(rule: Rule) -> list[Expression]:
    """Return the expressions that decide the rows of `rule` and their order."""
    scope = rule.scope
    expressions = [*(loop.iterable for loop in scope.loops), *scope.filters, *scope.orderings]
    if rule.when:
        expressions.append(rule.when)
    for symbol in split_stages(rule).early_lets:
        expressions.extend(scope.lets[symbol].iterate_expressions())
    return expressions


def _append_location(summary: str, rule: Rule) -> str:
    return f"{summary} ({os.path.basename(rule.span.file)}, line {rule.span.line})."
