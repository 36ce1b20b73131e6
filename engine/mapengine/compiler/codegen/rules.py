"""Emits the statements that compute rules."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import takewhile

from ...analysis.dataflow import DataflowResult
from ...ir.rules import Cases, Constant, Expression, Fields, Flags, Items, Join, Rest, Rule
from ...ir.symbols import Symbol
from ...runtime import operators
from ...runtime.paths import PathTree
from ...runtime.values import NO_VALUE
from .emitter import Emitter, TraceFrame
from .loops import LoopEmitter
from .python_syntax import (
    NONE,
    format_assignment,
    format_call,
    format_constant,
    format_dict,
    format_list,
    format_not_none_test,
)
from .values import ValueGenerator, get_variable_label

# Emits the statement that stores a value, given its code. That statement does not run if the rule has no value.
Sink = Callable[[str], None]
# The fields of an object. Each has its key path, which is longer than one key for a dotted key, and its rule.
Members = list[tuple[tuple[str, ...], Rule]]


class RuleEmitter:
    """Emits rules. An `is_let` parameter marks a let or a definition, whose value can be null."""

    def __init__(self, emitter: Emitter, dataflow: DataflowResult, omitted_paths: dict[Rule, PathTree]) -> None:
        self._emitter = emitter
        self._names = emitter.names
        self._values = ValueGenerator(emitter, omitted_paths)
        self.loops = LoopEmitter(emitter, dataflow, self.emit_lets)
        # For the current output, by field key: the placeholders that its templates must escape.
        self.placeholder_patterns: dict[str, str] = {}

    def emit_rule(self, rule: Rule, sink: Sink, *, is_let: bool = False, is_spliced: bool = False) -> None:
        """Emit `rule`, and pass its value to `sink`. If `is_spliced`, a loop passes each element instead of a list."""
        emitter = self._emitter
        if emitter.is_traced and not is_spliced:
            sink = _trace_result(sink)
        with emitter.open_trace_frame(_get_trace_frame(is_let), rule), self._names.open_scope():
            if rule.when is None:
                self._emit_scope(rule, sink, is_let, is_spliced)
                return
            with emitter.open_block(f"if {emitter.generate_condition(rule.when)}"):
                self._emit_scope(rule, sink, is_let, is_spliced)
            self._emit_default_branch(rule, sink)

    def emit_body(self, rule: Rule, sink: Sink, is_let: bool = False) -> None:
        """Emit the body of `rule`, whose loop symbols and lets are already bound."""
        match rule.body:
            case Fields(members):
                label = get_variable_label(rule, is_element=bool(rule.scope.loops))
                sink(self.emit_object(list(members.items()), label))
            case Items(entries):
                sink(self._emit_array(entries, get_variable_label(rule)))
            case Cases(cases):
                self.emit_cases(rule, cases, lambda case: self._emit_case(case, sink, is_let), sink)
            case Flags() as flags:
                self._emit_flags(rule, flags, sink)
            case Join() as join:
                sink(self._values.generate_join(rule, join))
            case Constant() | Expression() | Rest():
                if rule.is_strict:
                    sink(self._values.generate_value(rule, allows_null=is_let))
                else:
                    self._emit_optional_value(rule, sink)

    def emit_lets(self, owner: Rule, symbols: Iterable[Symbol]) -> None:
        """Bind `symbols`, which are lets of `owner`. A let without a value is None."""
        for symbol in symbols:
            let = owner.scope.lets[symbol]
            variable = self._names.resolve_symbol(symbol)
            if isinstance(let.body, Join):
                self._names.set_alias(let.body.candidate, variable)
            value = self._values.generate_let(let)
            if value is None:
                if let.when or let.optional or not isinstance(let.body, Expression | Join):
                    self._emitter.emit_assignment(variable, NONE)
                self.emit_rule(let, partial(self._emitter.emit_assignment, variable), is_let=True)
            self._emitter.bind_symbol(symbol, value)

    def emit_cases(self, rule: Rule, cases: list[Rule], emit_case: Callable[[Rule], None], sink: Sink) -> None:
        """Emit an `if` chain over `cases`. `sink` receives the default of `rule` if no case matches."""
        emitter = self._emitter
        if len(cases) == 1 and cases[0].when is None:
            emit_case(cases[0])
            return
        keyword = "if"
        for case in cases:
            header = f"{keyword} {emitter.generate_condition(case.when)}" if case.when else "else"
            with emitter.open_block(header):
                emit_case(case)
            keyword = "elif"
        if not cases or cases[-1].when is None:
            return
        if rule.allows_absence:
            self._emit_default_branch(rule, sink)
        else:
            with emitter.open_block("else"):
                emitter.emit_line(format_call(operators.raise_no_matching_case))

    def emit_object(self, members: Members, label: str) -> str:
        """Return code for an object of `members`: a dict display, or a variable that the emitted statements fill."""
        members_by_key = _group_by_first_key(members)
        keys = list(members_by_key)
        # Only the leading members go into the display, which preserves the order of the keys.
        inline_keys = list(takewhile(lambda key: self._can_inline_all(members_by_key[key]), keys))
        display = format_dict((key, self._generate_member(key, members_by_key[key])) for key in inline_keys)
        if inline_keys == keys:
            return display
        variable = self._names.allocate_local(label)
        self._emitter.emit_assignment(variable, display)
        for key in keys[len(inline_keys) :]:
            with self._names.open_scope():
                self._emit_member(variable, key, members_by_key[key])
        return variable

    def _can_inline_all(self, members: Members) -> bool:
        return all(self._values.can_inline(rule) for _, rule in members)

    def _generate_member(self, key: str, members: Members) -> str:
        """Return code for the value under `key`. `members` are its inlinable rules, with paths relative to it."""
        inner_keys, rule = members[0]
        if inner_keys:
            return self.emit_object(members, key)
        with self._emitter.escape_placeholders(self.placeholder_patterns.get(key, "")):
            return self._values.generate_value(rule)

    def _emit_member(self, object_variable: str, key: str, members: Members) -> None:
        """Emit statements that set `key` in `object_variable`. `members` are its rules, with paths relative to it."""
        emitter = self._emitter
        inner_keys, rule = members[0]
        assign_member = partial(emitter.emit_assignment, f"{object_variable}[{key!r}]")
        if inner_keys:
            self._emit_implied_object(members, key, assign_member)
        elif rule.key_template:
            self.emit_rule(rule, partial(self._emit_computed_key, object_variable, rule.key_template), is_spliced=True)
        else:
            with emitter.escape_placeholders(self.placeholder_patterns.get(key, "")):
                self.emit_rule(rule, assign_member)

    def _emit_implied_object(self, members: Members, key: str, sink: Sink) -> None:
        """Emit the object that dotted keys imply. It is omitted if none of its `members` has a value."""
        value = self.emit_object(members, key)
        if any(self._values.can_inline(rule) for _, rule in members):
            sink(value)
            return
        with self._emitter.open_block(f"if {value}"):
            sink(value)

    def _emit_computed_key(self, object_variable: str, key_template: Expression, value: str) -> None:
        key = self._emitter.generate_value(key_template)
        self._emitter.emit_line(format_call(operators.insert_field, object_variable, key, value))

    def _emit_array(self, entries: list[Rule], label: str) -> str:
        """Return code for an array of `entries`: a list display, or a variable that the emitted statements fill."""
        inline_entries = list(takewhile(self._values.can_inline, entries))
        display = format_list(map(self._values.generate_value, inline_entries))
        if inline_entries == entries:
            return display
        variable = self._names.allocate_local(label)
        self._emitter.emit_assignment(variable, display)
        for entry in entries[len(inline_entries) :]:
            self.emit_rule(entry, partial(self._emitter.emit_append, variable), is_spliced=bool(entry.scope.loops))
        return variable

    def _emit_scope(self, rule: Rule, sink: Sink, is_let: bool, is_spliced: bool) -> None:
        """Emit the loops and lets of `rule` around its body."""
        if not rule.scope.loops:
            self.emit_lets(rule, rule.scope.lets)
            self.emit_body(rule, sink, is_let)
        elif is_spliced:
            self.loops.emit_iteration(rule, lambda: self.emit_body(rule, sink, is_let))
        else:
            self._emit_loop_as_array(rule, sink, is_let)

    def _emit_loop_as_array(self, rule: Rule, sink: Sink, is_let: bool) -> None:
        """Emit a loop that collects its values. If `rule` allows absence, an empty array counts as absent."""
        emitter = self._emitter
        variable = self._names.allocate_local(get_variable_label(rule))
        emitter.emit_assignment(variable, "[]")
        self.loops.emit_iteration(rule, lambda: self.emit_body(rule, partial(emitter.emit_append, variable), is_let))
        if not rule.allows_absence:
            sink(variable)
            return
        with emitter.open_block(f"if {variable}"):
            sink(variable)
        self._emit_default_branch(rule, sink)

    def _emit_case(self, case: Rule, sink: Sink, is_let: bool) -> None:
        with self._emitter.open_trace_frame(_get_trace_frame(is_let), case), self._names.open_scope():
            self._emit_scope(case, sink, is_let, is_spliced=False)

    def _emit_flags(self, rule: Rule, body: Flags, sink: Sink) -> None:
        emitter = self._emitter
        conditions = format_list(emitter.generate_condition(flag.when) for flag in body.flags)
        variable = self._names.allocate_local("flag_conditions")
        with emitter.open_block(f"if any({format_assignment(variable, conditions)})"):
            sink(format_call("engine.raise_flags", emitter.reference_rule(rule), variable))

    def _emit_optional_value(self, rule: Rule, sink: Sink) -> None:
        """Emit a rule that is absent if its subject, the result of a step, or the result of its lookup is null."""
        stages = [self._values.generate_subject(rule)]
        variable = self._names.allocate_local("value")
        self._names.set_alias(rule.subject, variable)
        stages.extend(self._emitter.generate_value(step.call) for step in rule.steps)
        if rule.lookup_table is not None:
            stages.append(self._values.format_lookup(rule, variable))
        tests = [format_not_none_test(format_assignment(variable, stage)) for stage in stages]
        with self._emitter.open_block(f"if {' and '.join(tests)}"):
            sink(variable)
        self._emit_default_branch(rule, sink)

    def _emit_default_branch(self, rule: Rule, sink: Sink) -> None:
        """Emit an `else` for the preceding `if`, provided that `rule` has a default."""
        if rule.default is not NO_VALUE:
            with self._emitter.open_block("else"):
                sink(format_constant(rule.default))


def _get_trace_frame(is_let: bool) -> TraceFrame:
    return TraceFrame.LET if is_let else TraceFrame.RULE


def _trace_result(sink: Sink) -> Sink:
    return lambda value: sink(format_call("engine.trace.result", value))


def _group_by_first_key(members: Members) -> dict[str, Members]:
    """Return `members` by the first key of their paths, with that key removed."""
    members_by_key: dict[str, Members] = {}
    for keys, rule in members:
        members_by_key.setdefault(keys[0], []).append((keys[1:], rule))
    return members_by_key
