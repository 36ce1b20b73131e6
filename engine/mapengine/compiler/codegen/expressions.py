"""Generates the Python source of expressions. Text from a mapping enters that source only through `repr`."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ...functions.registry import get_function
from ...ir import nodes
from ...ir.symbols import Symbol
from ...ir.type_inference import can_be_null, can_be_number
from ...runtime import operators
from ...runtime.values import are_equal, is_truthy, parse_scalar
from ..linking import FunctionReference
from .context import EvaluationMode, ExpressionContext
from .names import SCRATCH_VARIABLE, NameAllocator
from .python_syntax import (
    NONE,
    Precedence,
    PythonExpression,
    format_and,
    format_assignment,
    format_call,
    format_comparison,
    format_conditional,
    format_constant,
    format_dict,
    format_lambda,
    format_list,
    format_not,
    format_not_none_test,
    format_or,
    parenthesize,
)
from .templates import TemplateGenerator

_EQUALITY_OPERATORS = ("==", "!=")
# The JSON types for which `type(x) == 'name'` compiles to `isinstance`.
_PYTHON_TYPE_NAMES = {"string": "str", "array": "list", "object": "dict", "boolean": "bool"}


class EngineAccess(NamedTuple):
    """How the expressions of rule functions use their `engine` parameter. Standalone expressions have no engine."""

    # Whether each path that is read is reported to `engine.trace`.
    is_traced: bool
    # Whether `get` can request a member that was projected away from a record, which the engine must then reload.
    reloads_members: bool
    # The generated function of each definition.
    definition_names: dict[Symbol, str]
    # The symbols that statements bind, as opposed to the variables of projections and template loops.
    bound_symbols: set[Symbol]


class _ShortCircuit(NamedTuple):
    """An operator whose value is its left operand if that passes a test, and otherwise its right operand."""

    format_test: Callable[[PythonExpression], PythonExpression]
    # Evaluates the operator where an assignment expression is forbidden.
    helper: Callable[..., Any]


_OR = _ShortCircuit(lambda left: format_call(is_truthy, left), operators.evaluate_or)
_AND = _ShortCircuit(lambda left: format_not(format_call(is_truthy, left)), operators.evaluate_and)
_COALESCE = _ShortCircuit(format_not_none_test, operators.coalesce_null)


class ExpressionGenerator:
    """Generates the expressions of one module, and collects the registered functions that they call."""

    def __init__(self, names: NameAllocator, engine: EngineAccess | None = None) -> None:
        self.names = names
        self.called_functions: set[FunctionReference] = set()
        # Untraced rule functions omit what only an error message needs, since a failed record is rerun traced.
        self.reports_paths = engine is None or engine.is_traced
        self._is_traced = engine is not None and engine.is_traced
        self._engine = engine
        self._templates = TemplateGenerator(self)

    def generate_value(self, node: nodes.Node, context: ExpressionContext) -> PythonExpression:
        """Return code that computes the value of `node`."""
        match node:
            case nodes.Literal(value):
                return format_constant(value)
            case nodes.Reference(symbol):
                return self._generate_reference(symbol)
            case nodes.Field():
                return self._generate_field(node, context)
            case nodes.Index(base, index):
                return format_call(operators.get_element, self.generate_typed_value(base, list, context), repr(index))
            case nodes.Slice(base, bounds):
                array = self.generate_typed_value(base, list, context)
                return format_call(operators.slice_array, array, *map(repr, bounds))
            case nodes.Subsequence(base, bounds):
                helper = operators.slice_sequence_checked if context.is_strict else operators.slice_sequence
                return format_call(helper, self.generate_value(base, context), *map(repr, bounds))
            case nodes.Flatten(base):
                return format_call(operators.flatten_array, self.generate_typed_value(base, list, context))
            case nodes.MemberValues(base):
                return format_call(operators.get_member_values, self.generate_typed_value(base, dict, context))
            case nodes.Projection():
                return self._generate_projection(node, context)
            case nodes.Binding(subject, body, symbol):
                argument = self.generate_value(subject, context)
                return format_call(parenthesize(self._generate_lambda(symbol, body, context)), argument)
            case nodes.NullGuard(subject, body):
                is_null = format_comparison(self.generate_value(subject, context), "is", NONE)
                return format_conditional(is_null, NONE, self.generate_value(body, context))
            case nodes.Lambda(body, parameter):
                return self._generate_lambda(parameter, body, context.make_lenient())
            case nodes.ArrayConstructor(elements):
                return format_list(self._generate_values(elements, context))
            case nodes.ObjectConstructor(members, keys):
                return format_dict(zip(keys, self._generate_values(members, context), strict=True))
            case nodes.Or():
                return self._generate_or(node, context.enter_condition(node))
            case nodes.And():
                return self._generate_and(node, context.enter_condition(node))
            case nodes.Not(operand):
                return format_not(self.generate_condition(operand, context))
            case nodes.Conditional():
                return self._generate_conditional(node, context)
            case nodes.Comparison():
                return self._generate_comparison(node, context)
            case nodes.Call():
                return self._generate_call(node, context)
            case nodes.DefinitionCall(arguments, definition) if self._engine:
                function_name = self._engine.definition_names[definition]
                return format_call(function_name, "engine", *self._generate_values(arguments, context))
            case nodes.Lenient(operand):
                return self.generate_value(operand, context.make_lenient())
            case nodes.Predicate():
                return self._generate_predicate(node, context)
            case nodes.TemplateTruth(operand):
                return format_call(bool, self.generate_value(operand, context))
            case nodes.Interpolation():
                return self._templates.generate_interpolation(node, context)
            case nodes.Concatenation():
                return self._templates.generate_concatenation(node, context)
            case nodes.TemplateLoop():
                return self._templates.generate_loop(node, context)
        raise TypeError(f"Cannot generate code for a {type(node).__name__} node here.")

    def generate_condition(self, node: nodes.Node, context: ExpressionContext) -> PythonExpression:
        """Return code that is truthy in Python exactly if `node` is true in JMESPath."""
        match node:
            case nodes.Or(left, right) | nodes.And(left, right):
                context = context.enter_condition(node)
                combine = format_or if isinstance(node, nodes.Or) else format_and
                return combine(self.generate_condition(left, context), self.generate_condition(right, context))
            case nodes.Lenient(operand) | nodes.Predicate(operand):
                return self.generate_condition(operand, context.make_lenient())
            case nodes.TemplateTruth(operand):
                return self.generate_value(operand, context)
            case nodes.Field(base, key) if not (context.is_strict or self.reports_paths or _is_record(base)):
                return format_call(operators.is_field_truthy, self.generate_value(base, context), repr(key))
        value = self.generate_value(node, context)
        return format_call(is_truthy, value) if can_be_number(node) else value

    def generate_typed_value(
        self, node: nodes.Node, expected_type: type, context: ExpressionContext
    ) -> PythonExpression:
        """Return code for the value of `node`, which in strict mode raises BadValue unless it has `expected_type`."""
        value = self.generate_value(node, context)
        if not context.is_strict or _is_type_check_redundant(node, expected_type):
            return value
        path = nodes.format_node(node)
        return self.format_checked_call(operators.require_type, value, expected_type.__name__, path=path)

    def format_checked_call(self, helper: Callable[..., Any], *arguments: str, path: str) -> PythonExpression:
        """Return a call of a `helper` whose last, optional parameter is the `path` that its error names."""
        if self.reports_paths:
            return format_call(helper, *arguments, repr(path))
        return format_call(helper, *arguments)

    def _generate_values(self, operands: Iterable[nodes.Node], context: ExpressionContext) -> list[PythonExpression]:
        return [self.generate_value(operand, context) for operand in operands]

    def _generate_reference(self, symbol: Symbol) -> PythonExpression:
        if self._engine and symbol.is_global:
            return format_call("engine.get_rows", repr(symbol.name))
        return self.names.resolve_symbol(symbol)

    def _generate_lambda(self, parameter: Symbol, body: nodes.Node, context: ExpressionContext) -> PythonExpression:
        with self.names.open_scope():
            return format_lambda([self.names.resolve_symbol(parameter)], self.generate_value(body, context))

    # Paths.

    def _generate_field(self, node: nodes.Field, context: ExpressionContext) -> PythonExpression:
        base, keys = node.split_field_chain()
        base_code = self.generate_value(base, context)
        if context.is_strict:
            value = self._format_strict_access(base, base_code, keys)
        else:
            value = _format_lenient_access(base, base_code, keys)
        if self._is_read_traced(base):
            return format_call("engine.trace.read", repr(nodes.format_node(node)), value)
        return value

    def _format_strict_access(
        self, base: nodes.Node, base_code: PythonExpression, keys: tuple[str, ...]
    ) -> PythonExpression:
        # Python gives a SyntaxWarning for a string subscript on a constant or on a list display.
        is_subscriptable = isinstance(base, nodes.Reference | nodes.Call | nodes.Index)
        if self._is_traced or not is_subscriptable:
            return format_call(operators.require_field, base_code, repr(keys), repr(nodes.format_node(base)))
        subscripts = "".join(f"[{key!r}]" for key in keys)
        return PythonExpression(parenthesize(base_code) + subscripts)

    def _is_read_traced(self, base: nodes.Node) -> bool:
        """Return whether a path that starts at `base` is reported to `engine.trace`."""
        if not (self._engine and self._engine.is_traced):
            return False
        if isinstance(base, nodes.Reference):
            return base.symbol in self._engine.bound_symbols
        return isinstance(base, nodes.Call)

    # Projections.

    def _generate_projection(self, node: nodes.Projection, context: ExpressionContext) -> PythonExpression:
        is_array = context.is_strict or _is_array_constructor(node.base)
        element = nodes.Reference(node.element)
        if node.condition is nodes.TRUE and node.body == element:
            helper = operators.drop_nulls if is_array else operators.drop_nulls_if_array
            return format_call(helper, self.generate_typed_value(node.base, list, context))
        if node.condition is nodes.TRUE and isinstance(node.body, nodes.Field) and node.body.base == element:
            array = self.generate_typed_value(node.base, list, context)
            return format_call(operators.project_field, array, repr(node.body.key))
        if is_array:
            array = self.generate_typed_value(node.base, list, context.forbid_assignment())
            return self._generate_comprehension(node, array, context)
        return self._generate_guarded_projection(node, context)

    def _generate_guarded_projection(self, node: nodes.Projection, context: ExpressionContext) -> PythonExpression:
        """Return a projection that is null unless its base is an array. The base is evaluated once."""
        base = self.generate_value(node.base, context)
        with self.names.open_scope():
            variable = base if base.isidentifier() else self.names.allocate_local("elements")
            comprehension = self._generate_comprehension(node, variable, context)
        if base.isidentifier():
            tested_base = base
        elif context.allows_assignment:
            tested_base = format_assignment(variable, base)
        else:
            return format_call(operators.project_array, base, format_lambda([variable], comprehension))
        return format_conditional(format_call(isinstance, tested_base, "list"), comprehension, NONE)

    def _generate_comprehension(
        self, node: nodes.Projection, array: PythonExpression, context: ExpressionContext
    ) -> PythonExpression:
        context = context.make_lenient()
        with self.names.open_scope():
            clauses = f"for {self.names.resolve_symbol(node.element)} in {parenthesize(array, Precedence.OR)}"
            if node.condition is not nodes.TRUE:
                clauses += f" if {parenthesize(self.generate_condition(node.condition, context), Precedence.OR)}"
            return format_call(operators.drop_nulls, f"[{self.generate_value(node.body, context)} {clauses}]")

    # Boolean operators.

    def _generate_or(self, node: nodes.Or, context: ExpressionContext) -> PythonExpression:
        match node.left:
            # `condition && 'constant' || other` is how JMESPath spells a conditional.
            case nodes.And(condition, nodes.Literal(value) as if_true) if is_truthy(value):
                return self._generate_conditional(nodes.Conditional(condition, if_true, node.right), context)
        left = self.generate_value(node.left, context.make_lenient())
        right = self.generate_value(node.right, context)
        if can_be_number(node.left):
            return _format_short_circuit(_OR, left, right, context)
        return format_or(left, right)

    def _generate_and(self, node: nodes.And, context: ExpressionContext) -> PythonExpression:
        left = self.generate_value(node.left, context)
        right = self.generate_value(node.right, context)
        if can_be_number(node.left):
            return _format_short_circuit(_AND, left, right, context)
        return format_and(left, right)

    def _generate_conditional(self, node: nodes.Conditional, context: ExpressionContext) -> PythonExpression:
        is_jinja_or = isinstance(node.condition, nodes.TemplateTruth) and node.condition.operand is node.if_true
        if is_jinja_or:
            left = self.generate_value(node.if_true, context.make_lenient())
            return format_or(left, self.generate_value(node.if_false, context))
        return format_conditional(
            self.generate_condition(node.condition, context.make_lenient()),
            self.generate_value(node.if_true, context),
            self.generate_value(node.if_false, context),
        )

    def _generate_predicate(self, node: nodes.Predicate, context: ExpressionContext) -> PythonExpression:
        condition = self.generate_condition(node, context)
        is_equality = isinstance(node.operand, nodes.Comparison) and node.operand.operator in _EQUALITY_OPERATORS
        if is_equality or condition.precedence is Precedence.NOT:
            return condition
        return format_call(bool, condition)

    # Comparisons.

    def _generate_comparison(self, node: nodes.Comparison, context: ExpressionContext) -> PythonExpression:
        match node:
            case nodes.Comparison(nodes.Call([subject], "type"), nodes.Literal(str(type_name)), "==") if (
                type_name in _PYTHON_TYPE_NAMES
            ):
                return format_call(isinstance, self.generate_value(subject, context), _PYTHON_TYPE_NAMES[type_name])
        if node.operator in _EQUALITY_OPERATORS:
            return self._generate_equality(node, context)
        helper = operators.compare_order if context.is_standard else operators.compare_order_checked
        left = self.generate_value(node.left, context)
        right = self.generate_value(node.right, context)
        return format_call(helper, left, repr(node.operator), right)

    def _generate_equality(self, node: nodes.Comparison, context: ExpressionContext) -> PythonExpression:
        left = self.generate_value(node.left, context)
        right = self.generate_value(node.right, context)
        is_negated = node.operator == "!="
        match node.right:
            # Python's operator suffices for a string that spells no number or boolean.
            case nodes.Literal(str(text)) if parse_scalar(text) is None:
                return format_comparison(left, node.operator, right)
        # `is` on a constant or on a display would give a SyntaxWarning.
        if right == NONE and isinstance(node.left, nodes.Reference | nodes.Field | nodes.Call | nodes.Index):
            return format_comparison(left, "is not" if is_negated else "is", NONE)
        allows_mixed_types = context.is_standard or nodes.format_node(node.left) in context.repeatedly_compared_paths
        equality = format_call(are_equal if allows_mixed_types else operators.are_equal_checked, left, right)
        return format_not(equality) if is_negated else equality

    # Calls.

    def _generate_call(self, node: nodes.Call, context: ExpressionContext) -> PythonExpression:
        match node:
            case nodes.Call([nodes.Reference(source)], "files") if self._engine:
                return format_call("engine.get_files", repr(source.name))
            case nodes.Call([file], "records") if self._engine:
                return format_call("engine.get_records", self.generate_value(file, context))
            case nodes.Call(function_name="not_null") if not context.is_standard:
                return self._generate_not_null(node, context)
        function = self._reference_function(node, context)
        arguments = self._generate_values(node.arguments, context)
        if node.function_name == "get" and self._engine and self._engine.reloads_members:
            return format_call("engine.get_member", function, *arguments)
        if node.function_name == "contains" and not context.is_standard:
            return format_call(operators.contains_checked, function, *arguments)
        return format_call(function, *arguments)

    def _generate_not_null(self, node: nodes.Call, context: ExpressionContext) -> PythonExpression:
        """Return a lazy `not_null(...)`, in which all arguments but the last can be absent."""
        *alternatives, fallback = node.arguments
        result = self.generate_value(fallback, context)
        for alternative in reversed(alternatives):
            result = format_coalesce(self.generate_value(alternative, context.make_lenient()), result, context)
        return result

    def _reference_function(self, node: nodes.Call, context: ExpressionContext) -> str:
        """Return the code for the function that `node` calls, and record it for the linker."""
        is_null_safe = context.mode is EvaluationMode.LENIENT and any(map(can_be_null, node.arguments))
        reference = FunctionReference(node.function_name, is_null_safe)
        self.called_functions.add(reference)
        return f"{reference.namespace}.{reference.name}"


def format_coalesce(
    value: PythonExpression, fallback: PythonExpression, context: ExpressionContext
) -> PythonExpression:
    """Return code for `value`, or for `fallback` if that is null."""
    return _format_short_circuit(_COALESCE, value, fallback, context)


def _format_short_circuit(
    operator: _ShortCircuit, left: PythonExpression, right: PythonExpression, context: ExpressionContext
) -> PythonExpression:
    """Return code that evaluates `left` once, and `right` only if `left` fails the test of `operator`."""
    if left.isidentifier():
        return format_conditional(operator.format_test(left), left, right)
    if context.allows_assignment:
        test = operator.format_test(format_assignment(SCRATCH_VARIABLE, left))
        return format_conditional(test, SCRATCH_VARIABLE, right)
    return format_call(operator.helper, left, format_lambda([], right))


def _format_lenient_access(base: nodes.Node, base_code: PythonExpression, keys: tuple[str, ...]) -> PythonExpression:
    """Return code for the value under `keys`, or None. It consumes two keys per call where it can, for speed."""
    value = base_code
    if _is_record(base):
        value = format_call(f"{parenthesize(value)}.get", repr(keys[0]))
        keys = keys[1:]
    for start in range(0, len(keys), 2):
        key_pair = keys[start : start + 2]
        helper = operators.get_nested_field if len(key_pair) == 2 else operators.get_field
        value = format_call(helper, value, *map(repr, key_pair))
    return value


def _is_record(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Reference) and node.symbol.is_record


def _is_array_constructor(node: nodes.Node) -> bool:
    """Return whether `node` is `[a, b]` or `[a, b][]`, which are arrays in every mode."""
    if isinstance(node, nodes.Flatten):
        node = node.base
    return isinstance(node, nodes.ArrayConstructor)


def _is_type_check_redundant(node: nodes.Node, expected_type: type) -> bool:
    """Return whether the form of `node` makes a run-time check for `expected_type` unnecessary."""
    match node:
        case nodes.ArrayConstructor() | nodes.Flatten() | nodes.MemberValues() | nodes.Projection() | nodes.Slice():
            return True
        case nodes.Reference(symbol):
            return symbol.is_global
        case nodes.Call(_, function_name):
            return bool(get_function(function_name).return_type == expected_type)
    return False
