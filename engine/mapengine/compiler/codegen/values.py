"""Generates the value of a rule as one Python expression, for the rules that need no statements."""

from itertools import product

from ...ir.rules import Cases, Constant, Expression, Join, Rest, Rule
from ...ir.type_inference import can_be_null
from ...runtime import operators
from ...runtime.paths import PathTree, remove_paths
from ...runtime.values import NO_VALUE
from .emitter import Emitter
from .expressions import format_coalesce
from .names import SCRATCH_VARIABLE
from .python_syntax import (
    NONE,
    PythonExpression,
    format_assignment,
    format_call,
    format_conditional,
    format_constant,
    format_lambda,
    format_list,
    format_not_none_test,
)


def get_variable_label(rule: Rule, is_element: bool = False) -> str:
    """Return the label of the variable that holds the value of `rule`, or one element of that value."""
    field_name = rule.label.removesuffix("[]").rpartition(".")[2]
    if is_element or rule.label.endswith("[]"):
        return field_name.removesuffix("s")
    return field_name


class ValueGenerator:
    def __init__(self, emitter: Emitter, omitted_paths: dict[Rule, PathTree]) -> None:
        """`omitted_paths` has the paths that each `rest` rule removes."""
        self._emitter = emitter
        self._names = emitter.names
        self._omitted_paths = omitted_paths

    def can_inline(self, rule: Rule) -> bool:
        """Return whether `rule` always has a value, and can be a member of a list or dict display."""
        if self._emitter.is_traced or rule.when or rule.key_template or _has_scope(rule):
            return False
        return _is_single_expression(rule)

    def generate_value(self, rule: Rule, allows_null: bool = False) -> PythonExpression:
        """Return code for the body of `rule` with its steps, lookup table and default. Its `when` is ignored.

        The rule must be strict, or a single expression. Unless `allows_null`, a null expression raises BadValue.
        """
        if isinstance(rule.body, Cases):
            return self._generate_two_cases(rule.body, allows_null)
        value = self.generate_subject(rule)
        if not rule.is_strict and rule.default is not NO_VALUE:
            return self._apply_default(rule, value)
        value = self._apply_steps(rule, value)
        if rule.lookup_table is not None:
            return self.format_lookup(rule, value)
        if not allows_null and _can_end_in_null(rule):
            return format_call(operators.require_non_null, value)
        return value

    def generate_subject(self, rule: Rule) -> PythonExpression:
        """Return code for the value of `rule` before its steps."""
        match rule.body:
            case Rest(subject):
                label = f"{get_variable_label(rule)} omitted paths"
                omitted_paths = self._emitter.hoist_constant(label, repr(self._omitted_paths[rule]))
                return format_call(remove_paths, self._emitter.generate_value(subject), omitted_paths)
            case Constant(value):
                return format_constant(value)
            case Expression() as expression:
                return self._emitter.generate_value(expression)
        raise TypeError(f"A {type(rule.body).__name__} body has no subject.")

    def generate_let(self, let: Rule) -> PythonExpression | None:
        """Return code for `let`, which is None where it has no value. Return None if `let` needs statements."""
        if self._emitter.is_traced or _has_scope(let):
            return None
        if isinstance(let.body, Join):
            value = self.generate_join(let, let.body)
        elif _is_bare_expression(let) or _is_single_expression(let):
            value = self.generate_value(let, allows_null=True)
        else:
            return None
        if let.when is None:
            return value
        default = NONE if let.default is NO_VALUE else format_constant(let.default)
        return format_conditional(self._emitter.generate_condition(let.when), value, default)

    def generate_join(self, rule: Rule, join: Join) -> PythonExpression:
        emitter = self._emitter
        parameters = [self._names.resolve_symbol(join.candidate)]
        arguments: list[str] = [emitter.reference_rule(rule), emitter.generate_value(join.beside or join.candidates)]
        if join.keys:
            candidate_parts = [emitter.generate_value(candidate_part) for candidate_part, _ in join.keys]
            candidate_key = format_call(operators.make_join_key, *candidate_parts)
            arguments.append(f"key={format_lambda(parameters, candidate_key)}")
            arguments.append(f"lookup_keys={self._generate_lookup_keys(join)}")
        if join.where:
            arguments.append(f"where={format_lambda(parameters, emitter.generate_condition(join.where))}")
        if join.prefer:
            preferences = format_list(map(emitter.generate_value, join.prefer))
            arguments.append(f"prefer={format_lambda(parameters, preferences)}")
        return format_call("engine.execute_join", *arguments)

    def format_lookup(self, rule: Rule, key: str) -> PythonExpression:
        return format_call("engine.look_up_value", self._emitter.reference_rule(rule), key)

    def _generate_lookup_keys(self, join: Join) -> PythonExpression:
        """Return a list with a key for each combination of the alternatives for the key's parts."""
        alternatives_by_part = [list(map(self._emitter.generate_value, alternatives)) for _, alternatives in join.keys]
        return format_list(format_call(operators.make_join_key, *parts) for parts in product(*alternatives_by_part))

    def _generate_two_cases(self, cases: Cases, allows_null: bool) -> PythonExpression:
        first_case, fallback_case = cases.rules
        assert first_case.when
        if_true = self.generate_value(first_case, allows_null)
        condition = self._emitter.generate_condition(first_case.when)
        return format_conditional(condition, if_true, self.generate_value(fallback_case, allows_null))

    def _apply_default(self, rule: Rule, subject: PythonExpression) -> PythonExpression:
        """Return code that gives the default of `rule` for a null `subject`, and otherwise applies its lookup table."""
        default = format_constant(rule.default)
        if rule.lookup_table is None:
            return format_coalesce(subject, default, self._emitter.context)
        if subject.isidentifier():
            return format_conditional(format_not_none_test(subject), self.format_lookup(rule, subject), default)
        has_subject = format_not_none_test(format_assignment(SCRATCH_VARIABLE, subject))
        return format_conditional(has_subject, self.format_lookup(rule, SCRATCH_VARIABLE), default)

    def _apply_steps(self, rule: Rule, value: PythonExpression) -> PythonExpression:
        for step in rule.steps:
            # Traced code evaluates each step in a statement of its own, so that it is reported separately.
            if self._emitter.is_traced:
                variable = self._names.allocate_local("value")
                self._emitter.emit_assignment(variable, value)
                value = variable
            self._names.set_alias(rule.subject, value)
            value = self._emitter.generate_value(step.call)
        return value


def _has_scope(rule: Rule) -> bool:
    return bool(rule.scope.loops or rule.scope.lets)


def _is_bare_expression(rule: Rule) -> bool:
    """Return whether `rule` is an expression without steps, lookup table or default."""
    if rule.steps or rule.lookup_table is not None or rule.default is not NO_VALUE:
        return False
    return isinstance(rule.body, Expression)


def _is_single_expression(rule: Rule) -> bool:
    """Return whether the body of `rule` always has a value that one Python expression computes."""
    match rule.body:
        case Cases([first_case, fallback_case]) if fallback_case.when is None:
            return _is_simple_case(first_case) and _is_simple_case(fallback_case)
        case Constant() | Expression() | Rest():
            return rule.is_strict or _needs_default_only_for_subject(rule)
    return False


def _is_simple_case(case: Rule) -> bool:
    return not (_has_scope(case) or isinstance(case.body, Cases)) and _is_single_expression(case)


def _needs_default_only_for_subject(rule: Rule) -> bool:
    """Return whether `rule` has a default, and no step or lookup result can be null after a non-null subject."""
    if rule.default is NO_VALUE or rule.steps:
        return False
    return rule.lookup_table is None or None not in rule.lookup_table.values()


def _can_end_in_null(rule: Rule) -> bool:
    """Return whether the last expression of `rule` can be null. A constant null is intended, and does not count."""
    match rule.steps[-1].call if rule.steps else rule.body:
        case Rest(expression) | (Expression() as expression):
            return can_be_null(expression.node, True)
    return False
