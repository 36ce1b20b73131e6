"""Resolves each symbol of a mapping to the expression that it stands for or, if that is long, to a term."""

from dataclasses import replace
from typing import TypeGuard

from ...analysis.abstract_values import OUTPUT_PREFIX, FileValue, PathValue
from ...compiler.program import Program
from ...ir import nodes
from ...ir.nodes import Node
from ...ir.rules import Join, Loop, Rule, Scope
from ...ir.symbols import Symbol
from ..doc_nodes import (
    NULL,
    PATH_STEP_TYPES,
    ArgumentRef,
    Clause,
    Comprehension,
    DescribedValue,
    FileListRef,
    FileRef,
    Lookup,
    LoopElement,
    ParametersRef,
    RecordListRef,
    RecordRef,
    TableRows,
    Term,
    TermRef,
    VerdictRef,
    get_path_root,
)
from ..english.names import get_type_name
from ..logic import split_null_guard
from ..markup import AnchorAllocator, format_code
from ..simplifier import simplify_value
from .clauses import ClauseBuilder, build_series_clause
from .expressions import NO_BINDINGS, Bindings, ExpressionInliner
from .iterables import build_loop_element, find_table_columns
from .rules import RuleInliner

# An expression with a higher complexity becomes a term.
_MAX_INLINE_COMPLEXITY = 6


class SymbolResolver:
    """Resolves symbols on demand, and collects the terms that this creates.

    Resolving a symbol inlines its rule, which resolves further symbols. So the resolver owns the inliners.
    """

    def __init__(self, program: Program, anchors: AnchorAllocator) -> None:
        self._spec = program.spec
        self._symbol_values = program.dataflow.symbol_values
        self._anchors = anchors
        self.expressions = ExpressionInliner(self)
        self.clauses = ClauseBuilder(self._spec, self, self.expressions)
        self.rules = RuleInliner(self.expressions, self.clauses)
        self.terms: list[Term] = []
        # The lets and defines that are written out where they are used, with their values.
        self.inlined_rules: dict[Rule, Node] = {}

        self._resolved_symbols: dict[Symbol, Node] = {self._spec.params_symbol: ParametersRef()}
        for output in self._spec.outputs.values():
            self._resolved_symbols[output.output_symbol] = RecordRef(OUTPUT_PREFIX + output.name)
        self._table_terms: dict[str, Term] = {}
        self._iterable_terms: dict[Symbol, Term] = {}
        self._define_terms: dict[Symbol, Term] = {}
        self._declaring_rules = {
            symbol: rule for rule in self._spec.rules for symbol in [*rule.scope.row_symbols, *rule.scope.symbols]
        }
        # The symbols of records whose type name already denotes another record in the same scope.
        self._ambiguous_records: set[Symbol] = set()
        for rule in [*self._spec.tables.values(), *(output.rule for output in self._spec.outputs.values())]:
            self._collect_ambiguous_records(rule, frozenset())

    def resolve_symbol(self, symbol: Symbol) -> Node:
        if symbol not in self._resolved_symbols:
            self._resolved_symbols[symbol] = self._resolve_new_symbol(symbol)
        return self._resolved_symbols[symbol]

    def resolve_table(self, name: str) -> Term:
        if name not in self._table_terms:
            rule = self._spec.tables[name]
            # The term is registered first, since the table's own clauses can refer to it.
            term = self._table_terms[name] = self._add_term(name, NULL, rule=rule)
            term.columns = rule.scope.symbols
            term.definition = TableRows(tuple(self.clauses.build_loop_clauses(rule.scope)))
            term.is_table_or_join = True
        return self._table_terms[name]

    def resolve_call(self, define: Symbol, arguments: tuple[Node, ...]) -> Node:
        """Return the result of calling `define` with the inlined `arguments`."""
        rule = self._spec.definitions[define]
        result = simplify_value(self.rules.inline_value(rule, dict(zip(define.parameters, arguments, strict=True))))
        if _is_short(result) and not rule.says and not rule.lookup_table:
            self.inlined_rules.setdefault(rule, result)
            return result
        if define not in self._define_terms:
            term = self._add_term(define.name, simplify_value(self.rules.inline_value(rule)), rule=rule)
            term.parameter_names = [parameter.name for parameter in define.parameters]
            self._define_terms[define] = term
        return TermRef(self._define_terms[define], arguments, result)

    def resolve_iterable(self, loop: Loop, bindings: Bindings = NO_BINDINGS) -> Node:
        """Return what `loop` runs over.

        A long argument of `enumerate` or `entries` becomes a term, since each member of the pair would repeat it.
        """
        iterable = self.expressions.inline_expression(loop.iterable, bindings)
        if bindings or not loop.symbol or not _yields_pairs(iterable) or _is_short(iterable):
            return iterable
        if loop.symbol not in self._iterable_terms:
            name = loop.symbol.name
            label = f"the {_format_label(name)} list"
            self._iterable_terms[loop.symbol] = self._add_term(f"{name}s", iterable.arguments[0], label=label)
        return nodes.Call((TermRef(self._iterable_terms[loop.symbol]),), iterable.function_name)

    def _resolve_new_symbol(self, symbol: Symbol) -> Node:
        if symbol.is_global:
            return self._resolve_global(symbol.name)
        if self._spec.column_origins.get(symbol):
            return self._resolve_column(symbol)
        if symbol not in self._declaring_rules:
            return ArgumentRef(symbol.name)
        rule = self._declaring_rules[symbol]
        scope = rule.scope
        if symbol in scope.lets:
            return self._resolve_let(symbol, scope.lets[symbol])
        if symbol in scope.counters:
            return self._resolve_row_number(symbol, scope)
        if scope.group and symbol is scope.group.into:
            return self._resolve_group_members(symbol, rule)
        return self._resolve_loop_variable(symbol, scope)

    def _resolve_global(self, name: str) -> Node:
        source = self._spec.sources.get(name)
        if source is None:
            return TermRef(self.resolve_table(name))
        return FileListRef(name) if source.is_directory else RecordListRef(name)

    def _resolve_column(self, symbol: Symbol) -> Node:
        """Resolve a symbol that a loop over one or more tables brings into scope."""
        origins = self._spec.column_origins[symbol]
        values = tuple(map(self.resolve_symbol, origins))
        if len(set(values)) == 1:
            return values[0]
        tables = [TermRef(self.resolve_table(self._declaring_rules[origin].label)) for origin in origins]
        template = "; ".join("for {}, {}" for _ in origins)
        description = Clause(template, tuple(*pair for pair in zip(tables, values, strict=True)))
        return TermRef(self._add_term(symbol.name, DescribedValue(description, values)))

    def _resolve_row_number(self, symbol: Symbol, scope: Scope) -> Node:
        keys = [self.expressions.inline_expression(key) for key in scope.counters[symbol]]
        definition = Clause("a count from 1")
        if keys:
            definition = build_series_clause("a count from 1 among those with the same", keys)
        return TermRef(self._add_term(symbol.name, definition, label="a running number"))

    def _resolve_group_members(self, symbol: Symbol, table_rule: Rule) -> Node:
        iterable = self.resolve_iterable(table_rule.scope.loops[-1])
        noun = "members"
        if isinstance(iterable, TermRef) and iterable.term.has_custom_label:
            noun = iterable.term.label.removeprefix("the ")
        definition = Clause("the members of one group of {}", (TermRef(self.resolve_table(table_rule.label)),))
        term = self._add_term(symbol.name, definition, label=f"this group's {noun}")
        term.columns = table_rule.scope.row_symbols
        return TermRef(term)

    def _resolve_loop_variable(self, symbol: Symbol, scope: Scope) -> Node:
        loop = next(loop for loop in scope.loops if loop.symbol is symbol)
        element = build_loop_element(self.resolve_iterable(loop))
        if symbol not in self._ambiguous_records:
            if record := self._find_record(symbol):
                return record
            is_record_path = isinstance(get_path_root(element), RecordRef)
            is_pair = isinstance(element, LoopElement) and _yields_pairs(element.base)
            if is_record_path or is_pair:
                return element
        return TermRef(self._add_term(symbol.name, element, label=f"the current {_format_label(symbol.name)}"))

    def _resolve_let(self, symbol: Symbol, rule: Rule) -> Node:
        definition = simplify_value(self.rules.inline_value(rule))
        if isinstance(rule.body, Join):
            return self._resolve_join(symbol, rule, rule.body, definition)
        guard, value = split_null_guard(definition)
        if guard == get_path_root(value):
            # A field of an absent record is null anyway.
            definition = value
        if _is_macro_symbol(symbol):
            _, separator, item_field = rule.label.partition("[].")
            if not separator or isinstance(value, VerdictRef):
                return definition
            verdict = VerdictRef(value, key=item_field.rpartition(".")[2])
            return simplify_value(nodes.Conditional(guard, verdict, NULL))
        is_guarded_path = _measure_complexity(value) == 1 and _is_short(guard)
        is_simple = _is_short(definition) and not _has_lookup_or_loop(definition)
        if (is_simple or is_guarded_path) and not rule.says:
            self.inlined_rules[rule] = definition
            return definition
        return TermRef(self._add_term(symbol.name, definition, rule=rule))

    def _resolve_join(self, symbol: Symbol, rule: Rule, join: Join, description: Node) -> Node:
        """Add a term that describes `join`. Return the matched record if its type identifies it, else the term."""
        candidates = self.expressions.inline_expression(join.candidates)
        element = self._find_record(symbol) or build_loop_element(candidates)
        is_single_row = join.several != "all"
        value = element if is_single_row else nodes.ArrayConstructor((element,))
        term = self._add_term(symbol.name, DescribedValue(description, (value,)), rule=rule)
        term.columns = find_table_columns(candidates)
        term.is_single_row = is_single_row
        term.is_table_or_join = True
        if not is_single_row or term.columns or rule.says or symbol in self._ambiguous_records:
            return TermRef(term)
        if isinstance(element, RecordRef | FileRef):
            term.label = f"which {format_code(get_type_name(self._spec.sources[element.source]))}"
        return element

    def _add_term(self, name: str, definition: Node, rule: Rule | None = None, label: str = "") -> Term:
        term = Term(label or _format_label(name), self._anchors.allocate_anchor(f"t-{name}"), definition, rule)
        if rule and rule.says:
            term.label = rule.says
            term.negated_label = rule.says_not
            term.has_custom_label = True
        self.terms.append(term)
        return term

    def _find_record(self, symbol: Symbol) -> RecordRef | FileRef | None:
        """Return the record or file that `symbol` holds, or None if it can hold anything else."""
        alternatives = list(self._symbol_values.get(symbol, ()))
        match alternatives:
            case [FileValue(source)]:
                return FileRef(source)
            case [PathValue(source), *_]:
                if all(
                    isinstance(value, PathValue) and value.source == source and not value.path for value in alternatives
                ):
                    return RecordRef(source)
        return None

    def _collect_ambiguous_records(self, rule: Rule, visible_types: frozenset[Node]) -> None:
        join_symbols = [symbol for symbol, let_rule in rule.scope.lets.items() if isinstance(let_rule.body, Join)]
        for symbol in [*rule.scope.loop_symbols, *join_symbols]:
            record = self._find_record(symbol)
            if record is None or record.source not in self._spec.sources:
                continue
            record_type = replace(record, source=get_type_name(self._spec.sources[record.source]))
            if record_type in visible_types and symbol not in self._spec.column_origins:
                self._ambiguous_records.add(symbol)
            visible_types |= {record_type}
        for inner_rule in [*rule.scope.lets.values(), *rule.children]:
            self._collect_ambiguous_records(inner_rule, visible_types)


def _measure_complexity(node: Node) -> int:
    """Return the number of nodes in `node`, counting a whole path as one and invisible wrappers as none."""
    is_free = isinstance(node, (*PATH_STEP_TYPES, nodes.Predicate, nodes.Interpolation))
    return (0 if is_free else 1) + sum(map(_measure_complexity, node.children))


def _is_short(node: Node) -> bool:
    return _measure_complexity(node) <= _MAX_INLINE_COMPLEXITY


def _has_lookup_or_loop(node: Node) -> bool:
    return any(isinstance(descendant, Lookup | Comprehension) for descendant in node.walk())


def _yields_pairs(node: Node) -> TypeGuard[nodes.Call]:
    return isinstance(node, nodes.Call) and node.function_name in ("enumerate", "entries")


def _is_macro_symbol(symbol: Symbol) -> bool:
    """Return True if a macro declared `symbol`. Such names contain a space, so that no author can refer to them."""
    return " " in symbol.name


def _format_label(name: str) -> str:
    return name.replace("_", " ")
