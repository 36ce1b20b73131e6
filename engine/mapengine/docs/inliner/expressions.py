"""Inlines the symbols of one IR expression."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from ...functions.dataflow import Operation
from ...functions.registry import get_function
from ...ir import nodes
from ...ir.nodes import TRUE, Node
from ...ir.rules import Expression
from ...ir.symbols import Symbol
from ...runtime.values import is_truthy
from ..doc_nodes import (
    NULL,
    BoundElement,
    ColumnValue,
    Conjunction,
    Disjunction,
    FileListRef,
    FileRef,
    LoopElement,
    LoopIndex,
    LoopKey,
    ParameterRef,
    ParametersRef,
    RecordListRef,
    RecordRef,
    TermRef,
    get_path_root,
    map_children,
)
from ..logic import convert_to_condition, split_null_guard
from ..simplifier import simplify_condition
from .iterables import build_loop_element, find_row_columns

if TYPE_CHECKING:
    from .symbols import SymbolResolver

# The values of local symbols. They take precedence over the resolver's.
type Bindings = Mapping[Symbol, Node]
NO_BINDINGS: Bindings = frozendict()


class ExpressionInliner:
    def __init__(self, resolver: SymbolResolver) -> None:
        self._resolver = resolver

    def inline_expression(self, expression: Expression, bindings: Bindings = NO_BINDINGS) -> Node:
        return self._inline_node(expression.node, bindings)

    def inline_condition(self, condition: Expression | None, bindings: Bindings = NO_BINDINGS) -> Node:
        """Return `condition` inlined and simplified, or TRUE if there is none."""
        if condition is None:
            return TRUE
        return simplify_condition(self.inline_expression(condition, bindings))

    def _inline_node(self, node: Node, bindings: Bindings) -> Node:
        def inline(child: Node) -> Node:
            return self._inline_node(child, bindings)

        match node:
            case nodes.Reference(symbol):
                return bindings.get(symbol) or self._resolver.resolve_symbol(symbol)
            case nodes.Lenient(body) | nodes.NullGuard(body=body):
                return inline(body)
            case nodes.Binding(subject, body, symbol):
                return self._inline_node(body, {**bindings, symbol: inline(subject)})
            case nodes.Field(base, key):
                return self._select_field(inline(base), key)
            case nodes.Index(base, index):
                return _hoist_null_guard(inline(base), lambda array: nodes.Index(array, index))
            case nodes.Flatten(base):
                return _hoist_null_guard(inline(base), nodes.Flatten)
            case nodes.Projection():
                return self._inline_projection(node, bindings)
            case nodes.TemplateLoop():
                return self._inline_template_loop(node, bindings)
            case nodes.And(left, right):
                return Conjunction((inline(left), inline(right)))
            case nodes.Or(left, right):
                return _build_disjunction(inline(left), inline(right))
            case nodes.Call():
                return self._inline_call(node, bindings)
            case nodes.DefinitionCall(arguments, definition):
                return self._resolver.resolve_call(definition, tuple(map(inline, arguments)))
        return map_children(node, inline)

    def _inline_projection(self, node: nodes.Projection, bindings: Bindings) -> Node:
        base = self._inline_node(node.base, bindings)
        bindings = _bind_element(bindings, node.element, base)
        condition = self._inline_node(node.condition, bindings)
        body = self._inline_node(node.body, bindings)
        return _hoist_null_guard(base, lambda array: nodes.Projection(array, condition, body, node.element))

    def _inline_template_loop(self, node: nodes.TemplateLoop, bindings: Bindings) -> Node:
        iterable = self._inline_node(node.iterable, bindings)
        body = self._inline_node(node.body, _bind_element(bindings, node.element, iterable))
        return _hoist_null_guard(iterable, lambda array: nodes.TemplateLoop(array, body, node.element, node.loop))

    def _inline_call(self, node: nodes.Call, bindings: Bindings) -> Node:
        for argument in node.arguments:
            if isinstance(argument, nodes.Lambda):
                array = next(other for other in node.arguments if not isinstance(other, nodes.Lambda))
                element = BoundElement(argument.parameter, self._inline_node(array, bindings))
                bindings = {**bindings, argument.parameter: element}
        arguments = tuple(self._inline_node(argument, bindings) for argument in node.arguments)
        match get_function(node.function_name).dataflow.operation, arguments:
            case Operation.GET_FILE, (RecordRef(source) | RecordListRef(source) | FileRef(source),):
                return FileRef(source)
            case Operation.LIST_FILES, (RecordRef(source) | RecordListRef(source) | FileRef(source),):
                return FileListRef(source)
            case Operation.LOOK_UP, (subject, key):
                return _hoist_null_guard(subject, lambda base: nodes.Call((base, key), node.function_name))
        return nodes.Call(arguments, node.function_name)

    def _select_field(self, base: Node, key: str) -> Node:
        """Return the shortest node for the field `key` of the inlined `base`."""
        match base:
            case ParametersRef():
                return ParameterRef(key)
            case nodes.Literal(None):
                return base
            case nodes.Conditional(condition, if_true, if_false):
                return nodes.Conditional(condition, self._select_field(if_true, key), self._select_field(if_false, key))
            case ColumnValue(column, row):
                return ColumnValue(self._select_field(column, key), row)
        return self._select_column(base, key) or _select_pair_member(base, key) or nodes.Field(base, key)

    def _select_column(self, row: Node, key: str) -> Node | None:
        """Return the column `key` of `row`, or None if `row` is not a table row with that column."""
        for symbol in find_row_columns(row):
            if symbol.name == key:
                column = self._resolver.resolve_symbol(symbol)
                # A joined row has one record of each source, so the record's type identifies it.
                is_unambiguous = isinstance(row, TermRef) and isinstance(get_path_root(column), RecordRef | FileRef)
                return column if is_unambiguous else ColumnValue(column, row)
        return None


def _select_pair_member(pair: Node, key: str) -> Node | None:
    """Return the member `key` of a loop element of `enumerate` or `entries`, or None for any other node."""
    match pair, key:
        case LoopElement(nodes.Call((array,), "enumerate")), "value":
            return build_loop_element(array)
        case LoopElement(nodes.Call((array,), "enumerate")), "index" | "number":
            element = build_loop_element(array)
            indexed_array = element.base if isinstance(element, LoopElement) else array
            return LoopIndex(indexed_array, start=1 if key == "number" else 0)
        case LoopElement(nodes.Call((subject,), "entries")), "value":
            return LoopElement(nodes.MemberValues(subject))
        case LoopElement(nodes.Call((subject,), "entries")), "key":
            return LoopKey(subject)
    return None


def _bind_element(bindings: Bindings, symbol: Symbol, iterable: Node) -> Bindings:
    _, array = split_null_guard(iterable)
    return {**bindings, symbol: BoundElement(symbol, array)}


def _build_disjunction(left: Node, right: Node) -> Node:
    """Return `left || right`, as a conditional if it is the idiom `condition && 'constant' || right`."""
    match left:
        case Conjunction((condition, nodes.Literal(value) as if_true)) if is_truthy(value):
            return nodes.Conditional(convert_to_condition(condition), if_true, right)
    return Disjunction((left, right))


def _hoist_null_guard(base: Node, build_step: Callable[[Node], Node]) -> Node:
    """Return `build_step(base)` with the null guard of `base` moved outside, since a step into null gives null."""
    guard, value = split_null_guard(base)
    step = build_step(value)
    return step if guard == TRUE else nodes.Conditional(guard, step, NULL)
