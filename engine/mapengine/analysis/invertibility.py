"""Finds the source records that `reverse` can rebuild from a document's items, and the rules that it inverts."""

from typing import NamedTuple

from ..functions.dataflow import FunctionDataflow, Operation
from ..functions.registry import get_function
from ..ir import nodes
from ..ir.mapping import MappingSpec
from ..ir.outputs import Output
from ..ir.rules import Rule
from ..ir.sources import Source
from ..runtime.paths import FieldPath, has_prefix
from .abstract_values import CONSTANT, is_record, select_path_values
from .copies import FieldCopy, find_aliases, find_copies
from .dataflow import DataflowResult


class InversePlan(NamedTuple):
    """How a record of `source` is rebuilt: from the value of `rest`, with the fields of `copies` restored."""

    source: Source
    rest: FieldCopy
    copies: list[FieldCopy]
    # Why the rebuilt record would differ from the original, or "" if it would not.
    unsupported_reason: str


def find_inverse_plans(spec: MappingSpec, dataflow: DataflowResult, block: Rule) -> list[InversePlan]:
    """Return a plan for each `rest` rule in `block` whose subject is a whole record."""
    copies = list(find_copies(block, find_aliases(spec)))
    plans = []
    for rest in copies:
        source = _find_rest_source(dataflow, rest.rule)
        if source is not None:
            restorable_copies = [copy for copy in copies if copy.accompanies(rest) and _is_restorable(copy)]
            reason = _find_unsupported_reason(dataflow, source, rest.rule)
            plans.append(InversePlan(source, rest, restorable_copies, reason))
    return plans


def find_invertible_rules(spec: MappingSpec, dataflow: DataflowResult, output: Output) -> set[Rule]:
    """Return the rules of `output` whose values `reverse` writes back to source records."""
    blocks = [block for alternatives in output.streamed_lists.values() for block in alternatives]
    plans = [plan for block in blocks for plan in find_inverse_plans(spec, dataflow, block)]
    return {copy.rule for plan in plans if not plan.unsupported_reason for copy in [plan.rest, *plan.copies]}


def _find_rest_source(dataflow: DataflowResult, rule: Rule) -> Source | None:
    """Return the source, if `rule` is a `rest` of a whole record of exactly one source."""
    subject = dataflow.rest_values.get(rule, CONSTANT)
    source_names = {record.source for record in select_path_values(subject)}
    if not is_record(subject) or len(source_names) != 1:
        return None
    return dataflow.spec.sources.get(source_names.pop())


def _is_restorable(copy: FieldCopy) -> bool:
    if copy.is_rest or not copy.keys:
        return False
    if copy.is_exact:
        return True
    # `rest` keeps a field that is copied as a string, and so records its original type.
    steps = get_step_dataflows(copy.rule)
    return copy.rule.lookup_table is None and len(steps) == 1 and steps[0].loses_only_type


def get_step_dataflows(rule: Rule) -> list[FunctionDataflow]:
    """Return the dataflow of each transform step of `rule`. A step that calls a definition has the default one."""
    dataflows = []
    for step in rule.steps:
        call = step.call.unwrapped_node
        is_function = isinstance(call, nodes.Call)
        dataflows.append(get_function(step.name).dataflow if is_function else FunctionDataflow())
    return dataflows


def _find_unsupported_reason(dataflow: DataflowResult, source: Source, rest: Rule) -> str:
    """Return why `source` cannot be rebuilt from the rule `rest`, as a clause for messages and docs, or ""."""
    output_paths = _find_value_paths(dataflow, source)
    for ignored_path, entry in source.ignore.items():
        if any(has_prefix(path, ignored_path) for path in output_paths):
            return f"`{entry.text}` is not kept whole"
    # If an empty object were dropped, `reverse` could not tell that the record exists.
    is_preserved = all(
        step.preserves_value and step.operation is not Operation.DROP_IF_EMPTY for step in get_step_dataflows(rest)
    )
    if rest.lookup_table is not None or not is_preserved:
        return "its rest is transformed"
    return "" if source.layout else "the mapping gives it no `layout`"


def _find_value_paths(dataflow: DataflowResult, source: Source) -> set[FieldPath]:
    """Return the paths of `source` that flow into the value of a rule, other than a `test` rule."""
    origins = frozenset().union(*dataflow.value_origins.values())
    return {
        read.path
        for read in dataflow.get_source_reads(source.name)
        if (source.name, read.path) in origins and not isinstance(read.expression.unwrapped_node, nodes.Predicate)
    }
