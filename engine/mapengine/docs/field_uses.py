"""Finds the source fields that an inlined expression uses, and how, by running the dataflow analysis on it."""

from collections.abc import Iterator
from enum import IntEnum

from ..analysis.abstract_values import (
    CONSTANT,
    FILE_PREFIX,
    PARAMS_SOURCE,
    AbstractValue,
    Alternative,
    ComputedValue,
    FileValue,
    ListValue,
    Origin,
    PathValue,
    find_origins,
    get_child_value,
    iterate_leaves,
    make_computed_value,
    make_list_value,
    make_value,
    merge_values,
    select_path_values,
)
from ..analysis.analysis_state import AnalysisState
from ..analysis.expression_analyzer import ExpressionAnalyzer
from ..analysis.ordered_set import OrderedFrozenSet
from ..functions.dataflow import ArgumentRole, Operation
from ..functions.registry import get_function
from ..ir import nodes
from ..ir.mapping import MappingSpec
from ..ir.nodes import Node
from ..ir.rules import Expression, Rule
from ..runtime.paths import ANY_KEY, EACH_ELEMENT, FieldPath, PathTree, has_prefix
from .doc_nodes import (
    NULL,
    BoundElement,
    Clause,
    ColumnValue,
    Comprehension,
    Conjunction,
    Connective,
    DescribedValue,
    Disjunction,
    FileListRef,
    FileRef,
    LoopElement,
    LoopIndex,
    LoopKey,
    NotedValue,
    OptionalValue,
    ParameterRef,
    RecordListRef,
    RecordRef,
    RemainingFields,
    TableRows,
    TermRef,
    VerdictRef,
)

# The prefix of a pseudo-source, whose origins are those of the real source but only select among other values.
_DECISION_PREFIX = "decision on "
# A path step for `[]` applied to an element that may or may not be an array itself.
_FLATTENING_STEP = "\0flatten"
# The operations whose result has another structure than their subject.
_STRUCTURAL_OPERATIONS = {Operation.RESTRUCTURE, Operation.LOOK_UP, Operation.GET_FILE, Operation.LIST_RECORDS}


class UseKind(IntEnum):
    """What a rule does with a source field. A greater kind puts more of the field into the output."""

    DECIDES = 0
    "The field selects, filters or orders other values."
    FEEDS = 1
    "The output is computed from the field."
    COPIES = 2
    "The field is written whole."
    REST = 3
    "The field is an object, which is written without the members that are ignored or that other rules copy."


# In the order of mention.
type FieldUses = dict[Origin, UseKind]


class FieldUseFinder:
    """Answers queries about the inlined expressions of one mapping, and caches their subexpressions."""

    def __init__(self, spec: MappingSpec) -> None:
        self._analyzer = _InlinedExpressionAnalyzer(spec)

    def find_uses(self, node: Node) -> FieldUses:
        """Return the fields that `node` uses, each with its greatest kind of use."""
        uses: FieldUses = {}
        for origin, kind in _iterate_uses(self._analyzer.evaluate(node)):
            uses[origin] = max(kind, uses.get(origin, kind))
        return uses

    def find_deciding_uses(self, *conditions: Node) -> FieldUses:
        """Return the fields that `conditions` use, all with the kind DECIDES."""
        return {origin: UseKind.DECIDES for condition in conditions for origin in self.find_uses(condition)}

    def find_copied_origins(self, node: Node) -> list[Origin]:
        """Return the records, fields and files that `node` can be a copy of, or [] if it can also be computed."""
        origins = []
        for alternative in self._analyzer.evaluate(node):
            match alternative:
                case PathValue(source, path):
                    origins.append(Origin(source, _resolve_flattening(path)))
                case FileValue(source):
                    origins.append(Origin(FILE_PREFIX + source, ()))
                case ComputedValue(inputs) if not all(source.startswith(_DECISION_PREFIX) for source, _ in inputs):
                    return []
        return origins


def covers_field(origin: Origin, kind: UseKind, field: Origin, omitted_paths: PathTree) -> bool:
    """Return True if a use of `origin` includes `field`. `omitted_paths` is what the rule omits, if it is a `rest`."""
    if origin.source != field.source or not has_prefix(field.path, origin.path):
        return False
    if kind is not UseKind.REST:
        # A whole record that is not copied is only tested for its existence.
        return bool(origin.path) or kind is UseKind.COPIES
    for step in field.path[len(origin.path) :]:
        if not isinstance(omitted_paths, dict):
            break
        omitted_paths = omitted_paths.get(step, omitted_paths.get(ANY_KEY, {}))
    return isinstance(omitted_paths, dict)


class _InlinedExpressionAnalyzer(ExpressionAnalyzer):
    """Extends the analysis to the docs' nodes, and adds to each value the origins of the conditions that select it."""

    def __init__(self, spec: MappingSpec) -> None:
        # Only the values are needed. The reads go to a state and a rule that are discarded.
        expression = Expression(NULL, "", spec.rules[0].span)
        rule = Rule("", expression.span, expression)
        super().__init__(AnalysisState(spec, problems=[]), rule, expression, lambda *_: CONSTANT)
        self._values: dict[Node, AbstractValue] = {}

    def evaluate(self, node: Node, required: bool = False) -> AbstractValue:
        if node not in self._values:
            self._values[node] = self._evaluate_uncached(node)
        return self._values[node]

    def _evaluate_uncached(self, node: Node) -> AbstractValue:
        match node:
            case RecordRef(source):
                return make_value(PathValue(source, ()))
            case RecordListRef(source):
                return make_list_value(self.evaluate(RecordRef(source)))
            case FileRef(source):
                return make_value(FileValue(source))
            case FileListRef(source):
                return make_list_value(self.evaluate(FileRef(source)))
            case ParameterRef(name):
                return make_value(PathValue(PARAMS_SOURCE, (name,)))
            case LoopElement(array) | BoundElement(_, array):
                return get_child_value(self.evaluate(array), EACH_ELEMENT)
            case RemainingFields(base):
                subject = self.evaluate(base)
                return make_value(ComputedValue(find_origins(subject), rest_subject=subject))
            case TableRows():
                # Each use of a row names the columns that it takes.
                return CONSTANT
            case TermRef():
                return self.evaluate(node.expansion)
            case DescribedValue(_, alternatives) | Disjunction(alternatives):
                return self._merge_operands(*alternatives)
            case ColumnValue(operand) | NotedValue(operand) | OptionalValue(operand) | VerdictRef(operand):
                return self.evaluate(operand)
            case nodes.Lambda(operand) | nodes.Slice(operand) | nodes.Subsequence(operand):
                return self.evaluate(operand)
            case Clause() | LoopIndex() | LoopKey():
                return self._evaluate_decision(*node.children)
            case Comprehension(body, clauses):
                return make_list_value(self.evaluate(body)) | self._evaluate_decision(*clauses)
            case Conjunction((condition, *operands)):
                return self._evaluate_decision(condition) | self._merge_operands(*operands)
            case nodes.Conditional(condition):
                return self._evaluate_decision(condition) | super().evaluate(node, required=False)
            case nodes.Projection(_, condition):
                return super().evaluate(node, required=False) | self._evaluate_decision(condition)
            case nodes.Flatten(base):
                elements = get_child_value(self.evaluate(base), EACH_ELEMENT)
                return make_list_value(merge_values(map(_flatten_element, elements)))
            case nodes.Predicate(Connective(operands)) | nodes.Not(Connective(operands)):
                return make_computed_value(self._merge_operands(*operands))
            case nodes.Predicate() | nodes.Not() | nodes.TemplateTruth() | nodes.Comparison() | nodes.TemplateLoop():
                # The base class drops whole records from a test, but the docs list a record whose existence is tested.
                return make_computed_value(self._merge_operands(*node.children))
            case nodes.Call():
                return self._evaluate_argument_roles(node)
        return super().evaluate(node, required=False)

    def _evaluate_argument_roles(self, call: nodes.Call) -> AbstractValue:
        """Evaluate `call`, with each argument used in the role that the function's registry entry declares."""
        dataflow = get_function(call.function_name).dataflow
        is_structural = dataflow.operation in _STRUCTURAL_OPERATIONS
        result = super().evaluate(call, required=False) if is_structural else CONSTANT
        for index, argument in enumerate(call.arguments):
            match dataflow.get_argument_role(index):
                case ArgumentRole.DECIDES:
                    result |= self._evaluate_decision(argument)
                case ArgumentRole.PASSED if not is_structural:
                    result |= self.evaluate(argument)
                case ArgumentRole.FEEDS if not is_structural:
                    result |= make_computed_value(self.evaluate(argument))
        return result

    def _merge_operands(self, *operands: Node) -> AbstractValue:
        return merge_values(map(self.evaluate, operands))

    def _evaluate_decision(self, *conditions: Node) -> AbstractValue:
        """Return a value that has the origins of `conditions`, marked as deciding."""
        origins = find_origins(self._merge_operands(*conditions))
        decisions = [Origin(_DECISION_PREFIX + source.removeprefix(_DECISION_PREFIX), path) for source, path in origins]
        return make_value(ComputedValue(OrderedFrozenSet(decisions)))


def _flatten_element(element: Alternative) -> AbstractValue:
    """Return what `[]` makes of one element. The base class assumes a shape, but the docs must name the real path."""
    match element:
        case ListValue(inner_element):
            return inner_element
        case PathValue(source, (*_, str(key)) as path) if key != _FLATTENING_STEP:
            return make_value(PathValue(source, (*path, _FLATTENING_STEP)))
    return make_value(element)


def _resolve_flattening(path: FieldPath, is_object: bool = False) -> FieldPath:
    """Return `path` with `[]` for each flattened value that is then used as an object. A final one is left out."""
    if path[-1:] == (_FLATTENING_STEP,) and not is_object:
        path = path[:-1]
    return tuple(EACH_ELEMENT if step == _FLATTENING_STEP else step for step in path)


def _iterate_uses(value: AbstractValue) -> Iterator[tuple[Origin, UseKind]]:
    for leaf in iterate_leaves(value):
        if isinstance(leaf, PathValue):
            yield Origin(leaf.source, _resolve_flattening(leaf.path)), UseKind.COPIES
            continue
        rest_origins = {subject.origin for subject in select_path_values(leaf.rest_subject)}
        for origin in leaf.origins:
            if origin in rest_origins:
                kind = UseKind.REST
            elif origin.source.startswith(_DECISION_PREFIX):
                kind = UseKind.DECIDES
            else:
                kind = UseKind.FEEDS
            path = _resolve_flattening(origin.path, is_object=kind is UseKind.REST)
            yield Origin(origin.source.removeprefix(_DECISION_PREFIX), path), kind
