"""The dataflow analysis: evaluates a mapping's rules on abstract values, through lets, loops, joins and conditions."""

from ..diagnostics import Problem
from ..ir import nodes
from ..ir.mapping import MappingSpec
from ..ir.outputs import Output
from ..ir.rules import Cases, Expression, Fields, Flags, Items, Join, MatchPolicy, Rest, Rule
from ..ir.symbols import Symbol
from ..runtime.codes import Code
from ..runtime.paths import ANY_KEY, EACH_ELEMENT, FieldPath, format_path, has_prefix
from .abstract_values import (
    CONSTANT,
    OUTPUT_PREFIX,
    AbstractValue,
    Alternative,
    ComputedValue,
    ObjectValue,
    PathValue,
    exclude_containers,
    find_origins,
    find_record_sources,
    get_child_value,
    is_record,
    iterate_leaves,
    make_computed_value,
    make_list_value,
    make_value,
    merge_values,
    nest_value,
    select_path_values,
)
from .analysis_state import AnalysisState
from .dataflow import DataflowResult, ReadUse
from .expression_analyzer import ExpressionAnalyzer
from .read_recorder import ReadRecorder
from .stages import split_stages


def analyze_dataflow(spec: MappingSpec, problems: list[Problem]) -> DataflowResult:
    """Return what the rules of `spec` read, and where the values go. Errors are appended to `problems`."""
    state = AnalysisState(spec, problems)
    _RuleAnalyzer(state).analyze_mapping()
    return state.build_result()


class _RuleAnalyzer:
    """Adds the reads and values of rules to `state`. `is_output` says that a rule's value is written to a document."""

    def __init__(self, state: AnalysisState) -> None:
        self._state = state
        self._spec = state.spec
        self._streamed_lists = {
            rule for output in self._spec.outputs.values() for rules in output.streamed_lists.values() for rule in rules
        }
        # The variables of outer loops. One such record serves many rows, so it is not loaded again for each.
        self._outer_loop_variables: set[str] = set()

    def analyze_mapping(self) -> None:
        for name, table in self._spec.tables.items():
            self._analyze_scope(table)
            self._state.tables[name] = self._make_rows_value(table.scope.symbols)
        for output in self._spec.outputs.values():
            self._analyze_output(output)
        record_symbol = self._spec.layout_symbols[0]
        for source in self._spec.sources.values():
            if source.layout:
                self._state.symbol_values[record_symbol] = make_value(PathValue(source.name, (), loaded=True))
                self._evaluate_rule(source.layout, is_output=False)

    def _analyze_output(self, output: Output) -> None:
        self._state.symbol_values[output.output_symbol] = make_value(PathValue(OUTPUT_PREFIX + output.name, ()))
        value = self._evaluate_rule(output.rule, is_output=True)
        self._state.document_values[output] = get_child_value(value, EACH_ELEMENT) if output.rule.scope.loops else value
        for rule in output.derived_rules:
            self._evaluate_rule(rule, is_output=True)

    # Rules.

    def _evaluate_rule(self, rule: Rule, is_output: bool) -> AbstractValue:
        if rule.when:
            self._analyze_condition(rule, rule.when)
        self._analyze_scope(rule)
        value = self._evaluate_body(rule, is_output)
        has_lookup = rule.lookup_table is not None
        if has_lookup:
            self._state.lookup_subjects[rule] |= value
        for step in rule.steps:
            self._state.symbol_values[rule.subject] = value
            value = self._evaluate_expression(rule, step.call)
        if rule.key_template:
            self._read_expression(rule, rule.key_template, ReadUse.WHOLE)
        if is_output or has_lookup:
            self._read_final_value(rule, value)
        if is_output:
            self._analyze_output_value(rule, value)
        self._state.value_origins[rule] = find_origins(value)
        if has_lookup:
            value = make_computed_value(value)
        # A loop with a key template adds members to the enclosing object, and any other loop builds an array.
        return make_list_value(value) if rule.scope.loops and not rule.key_template else value

    def _read_final_value(self, rule: Rule, value: AbstractValue) -> None:
        """Record that `value` is used whole, as a read by the last expression of `rule`."""
        expressions = list(rule.iterate_body_expressions())
        if expressions and not isinstance(rule.body, Join | Flags):
            ReadRecorder(self._state, rule, expressions[-1]).read_value(value)

    def _analyze_output_value(self, rule: Rule, value: AbstractValue) -> None:
        if isinstance(rule.body, Expression):
            self._check_ignored_paths(rule, value)
        if not rule.children and (isinstance(rule.body, Rest) or select_path_values(iterate_leaves(value))):
            self._state.copied_field_prefixes |= {f"{rule.label}.", f"{rule.label}[]."}

    def _check_ignored_paths(self, rule: Rule, value: AbstractValue) -> None:
        """Report an error for each ignored path that is inside an origin of `value`."""
        for source_name, path in sorted(find_origins(value), key=str):
            source = self._spec.sources.get(source_name)
            if source is None or path[-1:] == (ANY_KEY,):
                continue
            for ignored_path in source.ignore:
                if len(ignored_path) > len(path) and has_prefix(ignored_path, path):
                    message = f"The rule copies `{format_path(ignored_path)}`, which source `{source_name}` ignores."
                    hint = "Copy the object with `rest`, which omits ignored fields."
                    self._state.problems.append(Problem(message, rule.span, hint=hint, code=Code.IGNORED_FIELD_COPIED))

    def _evaluate_definition(self, definition: Symbol, arguments: list[AbstractValue], caller: Rule) -> AbstractValue:
        """Evaluate `definition` for one call. The origins of its rules accumulate over all calls."""
        state = self._state
        state.symbol_values.update(zip(definition.parameters, arguments, strict=True))
        body = self._spec.definitions[definition]
        rules = list(body.walk())
        earlier_values = {rule: state.value_origins.get(rule, frozenset()) for rule in rules}
        earlier_conditions = {rule: state.condition_origins.pop(rule, frozenset()) for rule in rules}
        value = self._evaluate_rule(body, is_output=False)
        for rule in rules:
            # The caller depends only on the conditions of this call.
            state.condition_origins[caller] |= state.condition_origins[rule]
            state.condition_origins[rule] |= earlier_conditions[rule]
            state.value_origins[rule] |= earlier_values[rule]
        return value

    # Bodies.

    def _evaluate_body(self, rule: Rule, is_output: bool) -> AbstractValue:
        match rule.body:
            case Expression() as expression:
                return self._evaluate_expression(rule, expression)
            case Fields(members):
                return merge_values(self._evaluate_field(keys, member, is_output) for keys, member in members.items())
            case Items(items):
                return merge_values(self._evaluate_item(item, is_output) for item in items)
            case Cases(cases):
                value = merge_values(self._evaluate_rule(case, is_output) for case in cases)
                for case in cases:
                    self._state.condition_origins[rule] |= self._state.condition_origins[case]
                return value
            case Rest(subject):
                value = self._read_expression(rule, subject, ReadUse.REST)
                self._state.rest_values[rule] = value
                return make_value(ComputedValue(find_origins(value), rest_subject=value))
            case Flags(flags):
                for flag in flags:
                    self._analyze_condition(rule, flag.when)
            case Join() as join:
                return self._evaluate_join(rule, join)
        return CONSTANT

    def _evaluate_field(self, keys: tuple[str, ...], rule: Rule, is_output: bool) -> AbstractValue:
        """Return an object that has the value of `rule` at `keys`."""
        path: FieldPath = (*keys[:-1], ANY_KEY) if rule.key_template else keys
        return nest_value(self._evaluate_rule(rule, is_output), path)

    def _evaluate_item(self, rule: Rule, is_output: bool) -> AbstractValue:
        """Return an array of the elements that one entry of `items` adds."""
        value = self._evaluate_rule(rule, is_output)
        return value if rule.scope.loops else make_list_value(value)

    def _evaluate_join(self, rule: Rule, join: Join) -> AbstractValue:
        if join.beside:
            anchor = self._evaluate_expression(rule, join.beside)
            anchor |= get_child_value(anchor, EACH_ELEMENT)
            self._state.anchor_sources[join.candidate] = find_record_sources(anchor)
            candidate = make_value(PathValue(join.candidates.text, (), loaded=rule not in self._state.table_joins))
        else:
            candidate = get_child_value(self._evaluate_expression(rule, join.candidates), EACH_ELEMENT)
        self._state.symbol_values[join.candidate] = candidate
        for candidate_key, row_keys in join.keys:
            for key in [candidate_key, *row_keys]:
                self._analyze_key(rule, key)
        for condition in filter(None, [join.where, *join.prefer]):
            self._analyze_condition(rule, condition)
        # A preference that is an array or an object is compared by its members, so they are read too.
        for preference in join.prefer:
            self._analyze_key(rule, preference)
        return make_list_value(candidate) if join.several is MatchPolicy.ALL else candidate

    # Scopes.

    def _analyze_scope(self, rule: Rule) -> None:
        """Bind the symbols of the scope of `rule`, in the order in which the executor does."""
        scope = rule.scope
        symbol_values = self._state.symbol_values
        is_streamed = rule in self._streamed_lists
        planning_lets = split_stages(rule).early_lets if is_streamed else list(scope.lets)
        self._bind_loop_symbols(rule)
        for symbol in planning_lets:
            symbol_values[symbol] = self._evaluate_rule(scope.lets[symbol], is_output=False)
        for condition in scope.filters:
            self._analyze_condition(rule, condition)
        for key in scope.orderings:
            self._analyze_key(rule, key)
        symbol_values.update(dict.fromkeys(scope.counters, CONSTANT))
        if scope.group:
            symbol_values[scope.group.into] = self._make_rows_value(scope.row_symbols)
            for symbol in scope.group.by:
                self._analyze_key(rule, Expression(nodes.Reference(symbol), symbol.name, rule.span))
        if is_streamed:
            self._mark_records_loaded(rule, [*scope.loop_symbols, *planning_lets])
            self._bind_late_lets(rule)
        if scope.credentials:
            self._read_expression(rule, scope.credentials, ReadUse.SEARCHED)

    def _bind_loop_symbols(self, rule: Rule) -> None:
        for loop in rule.scope.loops:
            iterable = self._evaluate_expression(rule, loop.iterable)
            element = ReadRecorder(self._state, rule, loop.iterable).read_child(iterable, EACH_ELEMENT, required=True)
            for symbol in loop.symbols:
                self._state.symbol_values[symbol] = element if loop.symbol else get_child_value(element, symbol.name)
        for loop in rule.scope.loops[:-1]:
            self._outer_loop_variables.update(symbol.name for symbol in loop.symbols)

    def _bind_late_lets(self, rule: Rule) -> None:
        for symbol in split_stages(rule).late_lets:
            value = self._evaluate_rule(rule.scope.lets[symbol], is_output=False)
            self._state.symbol_values[symbol] = value
            # A JSON Lines record is small enough to be loaded again for each row that references it.
            if is_record(value) and all(map(self._is_unloaded_json_line, value)):
                self._mark_records_loaded(rule, [symbol])

    def _is_unloaded_json_line(self, alternative: Alternative) -> bool:
        if not isinstance(alternative, PathValue) or alternative.loaded:
            return False
        source = self._spec.sources.get(alternative.source)
        return source is not None and source.patterns[0].text.endswith(".jsonl")

    def _mark_records_loaded(self, rule: Rule, symbols: list[Symbol]) -> None:
        """Record that those of `symbols` that are records are loaded whole when a row of `rule` is mapped."""
        loaded_symbols = self._state.loaded_symbols.setdefault(rule, [])
        for symbol in symbols:
            value = self._state.symbol_values[symbol]
            if is_record(value) and symbol.name not in self._outer_loop_variables:
                loaded_symbols.append(symbol)
                records = select_path_values(value)
                self._state.symbol_values[symbol] = frozenset(record._replace(loaded=True) for record in records)

    def _make_rows_value(self, columns: list[Symbol]) -> AbstractValue:
        """Return a list of rows, each of which has the current values of `columns`."""
        row = ObjectValue(tuple((column.name, self._state.symbol_values[column]) for column in columns))
        return make_list_value(make_value(row))

    # Expressions.

    def _evaluate_expression(self, rule: Rule, expression: Expression) -> AbstractValue:
        analyzer = ExpressionAnalyzer(self._state, rule, expression, self._evaluate_definition)
        return analyzer.evaluate(expression.node, required=True)

    def _read_expression(self, rule: Rule, expression: Expression, use: ReadUse) -> AbstractValue:
        """Return the value of `expression`, and record `use` for every path in it."""
        value = self._evaluate_expression(rule, expression)
        ReadRecorder(self._state, rule, expression).read_value(value, use)
        return value

    def _analyze_condition(self, rule: Rule, expression: Expression) -> None:
        analyzer = ExpressionAnalyzer(self._state, rule, expression, self._evaluate_definition)
        outcome = analyzer.evaluate_condition(expression.node, required=False)
        self._state.condition_origins[rule] |= find_origins(outcome)

    def _analyze_key(self, rule: Rule, expression: Expression) -> None:
        """Record the reads of a key for joining, sorting or grouping. A record in it is compared by its location."""
        leaves = frozenset(iterate_leaves(self._evaluate_expression(rule, expression)))
        ReadRecorder(self._state, rule, expression).read_value(exclude_containers(leaves))
