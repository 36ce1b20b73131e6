"""Evaluates one expression on abstract values.

Throughout, `required` is True if an absent path is an error at that point of the expression.
"""

from collections.abc import Callable, Iterable
from typing import Any

from ..functions.dataflow import ArgumentRole, FunctionDataflow, Operation, TypeHandling
from ..functions.registry import get_function
from ..ir import nodes
from ..ir.rules import Expression, Rule
from ..ir.symbols import Symbol
from ..runtime.codes import Code
from ..runtime.paths import ANY_KEY, EACH_ELEMENT
from .abstract_values import (
    CONSTANT,
    AbstractValue,
    Alternative,
    ComputedValue,
    FileValue,
    ListValue,
    ObjectValue,
    PathValue,
    exclude_containers,
    find_enum_origins,
    find_origins,
    get_child_value,
    make_computed_value,
    make_list_value,
    make_value,
    merge_values,
    nest_value,
    select_path_values,
)
from .analysis_state import AnalysisState
from .dataflow import ReadUse, resolve_global_name
from .ordered_set import OrderedFrozenSet
from .read_recorder import ReadRecorder

# Takes the definition, the values of its arguments and the calling rule, and returns the value of the call.
DefinitionEvaluator = Callable[[Symbol, list[AbstractValue], Rule], AbstractValue]

_USE_BY_TYPE_HANDLING = {
    TypeHandling.STRICT: ReadUse.WHOLE,
    TypeHandling.CONVERTS: ReadUse.CONVERTED,
    TypeHandling.INSPECTS: ReadUse.TYPE_TESTED,
}


class ExpressionAnalyzer:
    """Evaluates the nodes of `expression`, which belongs to `rule`, and adds their reads to `state`."""

    def __init__(
        self, state: AnalysisState, rule: Rule, expression: Expression, evaluate_definition: DefinitionEvaluator
    ) -> None:
        self._state = state
        self._rule = rule
        self._evaluate_definition = evaluate_definition
        self._recorder = ReadRecorder(state, rule, expression)

    def evaluate(self, node: nodes.Node, required: bool) -> AbstractValue:
        """Return the abstract value of `node`."""
        match node:
            case nodes.Literal():
                return CONSTANT
            case nodes.Reference(symbol):
                return self._evaluate_symbol(symbol)
            case nodes.Field(base, key):
                return self._recorder.read_child(self.evaluate(base, required), key, required)
            case nodes.Index(base):
                return self._evaluate_element(base, required)
            case nodes.Slice(base):
                return make_list_value(self._evaluate_element(base, required))
            case nodes.MemberValues(base):
                return make_list_value(self._recorder.read_child(self.evaluate(base, required), ANY_KEY, required))
            case nodes.Subsequence(base):
                return self._evaluate_subsequence(base, required)
            case nodes.Flatten(base):
                return self._evaluate_flatten(base, required)
            case nodes.Projection():
                return self._evaluate_projection(node, required)
            case nodes.TemplateLoop(iterable, body, element):
                self._state.symbol_values[element] = self._evaluate_element(iterable, required)
                return self.evaluate(body, required)
            case nodes.Binding(subject, body, symbol) | nodes.NullGuard(subject, body, symbol):
                self._state.symbol_values[symbol] = self.evaluate(subject, required)
                return self.evaluate(body, required)
            case nodes.ArrayConstructor(elements):
                return make_list_value(self._evaluate_all(elements, required))
            case nodes.ObjectConstructor(members, keys):
                member_values = [self.evaluate(member, required) for member in members]
                return make_value(ObjectValue(tuple(zip(keys, member_values, strict=True))))
            case nodes.Or() | nodes.And() | nodes.Conditional():
                # Inside a projection, a branch may be taken for no element at all.
                return self._evaluate_branches(node, required and not self._recorder.is_in_projection)
            case nodes.Not(operand) | nodes.TemplateTruth(operand):
                return self.evaluate_condition(operand, required)
            case nodes.Predicate(operand):
                return self.evaluate_condition(operand, required=False)
            case nodes.Lenient(operand):
                return self.evaluate(operand, required=False)
            case nodes.Comparison(left, right):
                return self._evaluate_comparison(left, right, required)
            case nodes.Interpolation(operand):
                return self._recorder.read_value(self.evaluate(operand, required), ReadUse.CONVERTED)
            case nodes.Call(arguments, function_name):
                return self._evaluate_call(get_function(function_name).dataflow, arguments, required)
            case nodes.DefinitionCall(arguments, definition):
                argument_values = [self.evaluate(argument, required) for argument in arguments]
                return self._evaluate_definition(definition, argument_values, self._rule)
        return self._recorder.read_value(self._evaluate_all(node.children, required))

    def evaluate_condition(self, node: nodes.Node, required: bool) -> AbstractValue:
        """Return the abstract value of whether `node` is true."""
        return self._recorder.read_condition(self.evaluate(node, required))

    def _evaluate_all(self, operands: Iterable[nodes.Node], required: bool) -> AbstractValue:
        return merge_values(self.evaluate(operand, required) for operand in operands)

    def _evaluate_element(self, array: nodes.Node, required: bool) -> AbstractValue:
        return self._recorder.read_child(self.evaluate(array, required), EACH_ELEMENT, required)

    def _evaluate_symbol(self, symbol: Symbol) -> AbstractValue:
        if not symbol.is_global:
            return self._state.symbol_values.get(symbol, CONSTANT)
        self._check_source_is_readable(symbol.name)
        return resolve_global_name(symbol.name, self._state.spec, self._state.tables)

    def _check_source_is_readable(self, name: str) -> None:
        source = self._state.spec.sources.get(name)
        if source and source.is_beside:
            message = f"Source `{name}` is joined with `beside`, so its records are available only through that join."
            self._recorder.report_error(Code.SOURCE_NOT_READABLE, message, name)
        elif source and source.skip:
            message = f"Source `{name}` has `skip`, so it has no records."
            self._recorder.report_error(Code.SOURCE_NOT_READABLE, message, name)

    def _evaluate_subsequence(self, base: nodes.Node, required: bool) -> AbstractValue:
        sequence = self.evaluate(base, required)
        element = self._recorder.read_child(sequence, EACH_ELEMENT, required, ReadUse.COUNTED)
        # A computed value can be a string, whose slice is not an array.
        strings = frozenset(alternative for alternative in sequence if isinstance(alternative, ComputedValue))
        return make_list_value(element) | strings

    def _evaluate_flatten(self, base: nodes.Node, required: bool) -> AbstractValue:
        """Evaluate `base[]`. Source arrays are assumed not to nest, unless a projection collects them: `a[].b[]`."""
        elements: list[AbstractValue] = []
        for alternative in self._evaluate_element(base, required):
            element = make_value(alternative)
            if isinstance(alternative, ListValue):
                element = alternative.element
            elif isinstance(alternative, PathValue) and isinstance(base, nodes.Projection):
                element = self._recorder.read_child(element, EACH_ELEMENT, required=False, use=ReadUse.COUNTED)
            elements.append(element)
        return make_list_value(merge_values(elements))

    def _evaluate_projection(self, projection: nodes.Projection, required: bool) -> AbstractValue:
        self._state.symbol_values[projection.element] = self._evaluate_element(projection.base, required)
        self.evaluate_condition(projection.condition, required=False)
        with self._recorder.enter_projection():
            return make_list_value(self.evaluate(projection.body, required))

    def _evaluate_branches(self, node: nodes.Or | nodes.And | nodes.Conditional, required: bool) -> AbstractValue:
        match node:
            case nodes.Or(left, right):
                left_value = self.evaluate(left, required=False)
                self._recorder.add_fallback(left_value, self._get_constant(right))
                self._recorder.read_truth(left_value)
                return left_value | self.evaluate(right, required)
            case nodes.And(left, right):
                return self.evaluate_condition(left, required) | self.evaluate(right, required)
            case nodes.Conditional(condition, if_true, if_false):
                self.evaluate_condition(condition, required=False)
                return self._evaluate_all((if_true, if_false), required)

    def _get_constant(self, node: nodes.Node) -> Any:
        """Return the value of a literal, the default of a parameter, or None for any other node."""
        spec = self._state.spec
        match node:
            case nodes.Literal(value):
                return value
            case nodes.Field(nodes.Reference(symbol), key) if symbol is spec.params_symbol and key in spec.params:
                return spec.params[key].default
        return None

    def _evaluate_comparison(self, left: nodes.Node, right: nodes.Node, required: bool) -> AbstractValue:
        match right:
            case nodes.Literal(None):
                return make_computed_value(exclude_containers(self.evaluate(left, required)))
            case nodes.Literal(str(text)):
                return self._evaluate_enum_test(left, [text], required)
            case nodes.Field(nodes.Reference(Symbol(name=""))):
                # In `[?state == done]`, `done` may be a string without its quotes. It must exist in some element.
                with self._recorder.enter_projection():
                    right_value = self.evaluate(right, required=True)
                return self._recorder.read_value(self.evaluate(left, required) | right_value)
        return self._recorder.read_value(self._evaluate_all((left, right), required))

    def _evaluate_enum_test(self, subject: nodes.Node, constants: list[Any], required: bool) -> AbstractValue:
        """Evaluate a test of whether `subject` is one of `constants`."""
        value = self.evaluate(subject, required)
        if not isinstance(subject, nodes.Call) or get_function(subject.function_name).dataflow.preserves_enum_value:
            self._recorder.add_enum_values(value, constants)
        return self._recorder.read_value(value)

    def _evaluate_call(
        self, dataflow: FunctionDataflow, arguments: tuple[nodes.Node, ...], required: bool
    ) -> AbstractValue:
        """Evaluate a call. The operations matched here decide themselves how their arguments are evaluated."""
        match dataflow.operation:
            case Operation.COALESCE:
                return self._evaluate_coalesce(arguments, required)
            case Operation.LIST_FILES:
                return self._evaluate_source_files(arguments[0])
            case Operation.TEST_MEMBERSHIP if constants := _get_constant_elements(arguments[0]):
                return self._evaluate_enum_test(arguments[1], constants, required)

        subject, values = self._evaluate_arguments(arguments, required)
        match dataflow.operation:
            case Operation.RESTRUCTURE:
                return self._evaluate_restructuring(dataflow, values, required)
            case Operation.LOOK_UP:
                return self._evaluate_lookup(subject, arguments[1], values[1])
            case Operation.COUNT:
                self._recorder.read_child(subject, EACH_ELEMENT, required, ReadUse.COUNTED)
                return make_computed_value(exclude_containers(subject))
            case Operation.DROP_IF_EMPTY:
                self._recorder.read_value(exclude_containers(subject), ReadUse.COUNTED)
                return subject
            case Operation.GET_FILE:
                return _get_files(subject)
            case Operation.GET_MODIFICATION_TIME:
                return get_child_value(_get_files(subject), "modified")
            case Operation.LIST_RECORDS:
                return make_list_value(OrderedFrozenSet([PathValue(source, ()) for source in _get_sources(subject)]))

        result = self._recorder.read_value(merge_values(values), _USE_BY_TYPE_HANDLING[dataflow.type_handling])
        if dataflow.preserves_enum_value:
            return make_value(ComputedValue(find_origins(result), enum_origins=find_enum_origins(subject)))
        return result

    def _evaluate_arguments(
        self, arguments: tuple[nodes.Node, ...], required: bool
    ) -> tuple[AbstractValue, list[AbstractValue]]:
        """Return the value of the subject, and of each argument. A lambda is applied to the subject's elements."""
        values = {
            index: self.evaluate(argument, required)
            for index, argument in enumerate(arguments)
            if not isinstance(argument, nodes.Lambda)
        }
        subject = next(iter(values.values()), CONSTANT)
        for index, argument in enumerate(arguments):
            if isinstance(argument, nodes.Lambda):
                element = self._recorder.read_child(subject, EACH_ELEMENT, required)
                self._state.symbol_values[argument.parameter] = element
                values[index] = self.evaluate(argument.body, required=False)
        return subject, [values[index] for index in range(len(arguments))]

    def _evaluate_coalesce(self, arguments: tuple[nodes.Node, ...], required: bool) -> AbstractValue:
        *candidates, fallback = arguments
        value = self._evaluate_all(candidates, required=False)
        fallback_value = self.evaluate(fallback, required and not self._recorder.is_in_projection)
        self._recorder.add_fallback(value, self._get_constant(fallback))
        return value | fallback_value

    def _evaluate_source_files(self, argument: nodes.Node) -> AbstractValue:
        match argument:
            case nodes.Reference(Symbol(name=name, is_global=True)) if name in self._state.spec.sources:
                self._check_source_is_readable(name)
                return make_list_value(make_value(FileValue(name)))
        message = "The argument of `files` must be the name of a source."
        self._recorder.report_error(Code.ARGUMENT_TYPE, message, "files")
        return CONSTANT

    def _evaluate_restructuring(
        self, dataflow: FunctionDataflow, argument_values: list[AbstractValue], required: bool
    ) -> AbstractValue:
        passed_value = CONSTANT
        for index, value in enumerate(argument_values):
            role = dataflow.get_argument_role(index)
            if role is ArgumentRole.PASSED:
                passed_value |= value
            elif role is not ArgumentRole.ITERATED:
                self._recorder.read_value(value)
        for step in dataflow.argument_path:
            passed_value = self._recorder.read_child(passed_value, step, required)
        return nest_value(passed_value, dataflow.result_path)

    def _evaluate_lookup(self, container: AbstractValue, key: nodes.Node, key_value: AbstractValue) -> AbstractValue:
        if isinstance(key, nodes.Literal) and isinstance(key.value, str):
            return self._recorder.read_child(container, key.value, required=False)
        self._recorder.read_value(key_value)
        # For a computed key, planning keeps a record's small values, and loads the record if it needs another one.
        records = {value for value in select_path_values(container) if not value.path and not value.loaded}
        self._state.computed_key_sources.update(record.source for record in records)
        loaded_records: dict[Alternative, Alternative] = {record: record._replace(loaded=True) for record in records}
        container = OrderedFrozenSet([loaded_records.get(alternative, alternative) for alternative in container])
        return self._recorder.read_child(container, ANY_KEY, required=False, use=ReadUse.COUNTED)


def _get_sources(value: AbstractValue) -> list[str]:
    return [alternative.source for alternative in value if isinstance(alternative, PathValue | FileValue)]


def _get_files(value: AbstractValue) -> AbstractValue:
    return OrderedFrozenSet([FileValue(source) for source in _get_sources(value)])


def _get_constant_elements(node: nodes.Node) -> list[Any]:
    """Return the elements of a constant array, or [] for any other node."""
    match node:
        case nodes.Literal(list(constants)):
            return constants
        case nodes.ArrayConstructor(elements):
            constants = [element.value for element in elements if isinstance(element, nodes.Literal)]
            return constants if len(constants) == len(elements) else []
    return []
