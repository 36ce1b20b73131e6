"""A mapping that is ready to run: its IR, the analyses of it, and its generated functions."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ..analysis.abstract_values import OUTPUT_PREFIX, contains_records, find_record_keys
from ..analysis.copies import find_paths_omitted_by_rest
from ..analysis.dataflow import DataflowResult
from ..analysis.field_usage import FieldUsage, find_contributing_rules
from ..analysis.sensitivity import SensitivityAnalysis
from ..functions.registry import Function
from ..ir.mapping import MappingSpec
from ..ir.outputs import Output
from ..ir.rules import Rule
from ..parser.includes import MappingTexts
from ..readers.scan_plan import ScanPlan, plan_scan
from ..runtime.paths import PathTree
from ..targets.base import Target
from .linking import FunctionKind, LinkedModule, SourceModule
from .partition_planner import PartitionPlan, plan_partitions
from .planner import (
    ListPlan,
    TablePlan,
    find_key_determined_joins,
    find_location_dependent_variables,
    plan_list,
    plan_tables,
)


class CompiledFunction(NamedTuple):
    """The untraced and the traced variant of one generated function."""

    program: "Program"
    kind: FunctionKind
    rule: Rule

    @property
    def untraced(self) -> Callable[..., Any]:
        return self.program.untraced.functions[self.kind, self.rule]

    @property
    def traced(self) -> Callable[..., Any]:
        """The variant that reports each step, to locate a failure and for `explain`."""
        return self.program.traced.functions[self.kind, self.rule]


class Program:
    """Holds the parts of a compiled mapping, and derives the plans for its execution on demand.

    `loader.load_program` builds the parts from a mapping's texts, and an adapter package has them prebuilt.
    """

    def __init__(
        self,
        *,
        texts: MappingTexts,
        spec: MappingSpec,
        targets: dict[str, Target],
        dataflow: DataflowResult,
        untraced: LinkedModule,
        build_traced: Callable[[], LinkedModule],
        source_module: SourceModule | None = None,
        custom_functions: Sequence[Function] = (),
    ) -> None:
        """`build_traced` is called at the first use of traced code, which most conversions never need."""
        self.texts = texts
        self.spec = spec
        # The target of each output, by the output's name.
        self.targets = targets
        self.dataflow = dataflow
        self.untraced = untraced
        self._build_traced = build_traced
        # None if `spec` came with the functions of its sources.
        self.source_module = source_module
        # The functions that the mapping calls and that other packages registered.
        self.custom_functions = custom_functions
        redaction_levels = {output: targets[name].redaction_levels for name, output in spec.outputs.items()}
        self.sensitivity = SensitivityAnalysis(dataflow, redaction_levels)

    def get_function(self, kind: FunctionKind, rule: Rule) -> CompiledFunction:
        return CompiledFunction(self, kind, rule)

    @cached_property
    def traced(self) -> LinkedModule:
        return self._build_traced()

    @cached_property
    def omitted_paths(self) -> dict[Rule, PathTree]:
        """The paths that each `rest` rule removes."""
        return find_paths_omitted_by_rest(self.spec, self.dataflow)

    @cached_property
    def field_usage(self) -> dict[str, FieldUsage]:
        """How the rules use the fields of each source, by the source's name."""
        verdict_fields = frozenset(field for target in self.targets.values() for field in target.verdict_fields)
        verdict_rules = find_contributing_rules(self.dataflow, verdict_fields)
        free_form_rules = {
            rule
            for name, output in self.spec.outputs.items()
            for rule in output.rule.walk()
            if self.targets[name].is_free_form(rule.label)
        }
        return {
            name: FieldUsage(self.dataflow, source, verdict_rules, free_form_rules)
            for name, source in self.spec.sources.items()
        }

    @cached_property
    def scan_plans(self) -> dict[str, ScanPlan]:
        """The plan for reading each source, by the source's name."""
        return {name: plan_scan(usage, self.sensitivity) for name, usage in self.field_usage.items()}

    @cached_property
    def list_plans(self) -> dict[Rule, ListPlan]:
        """The plan for each rule that builds a streamed list."""
        return {rule: plan_list(rule, self.dataflow, self.scan_plans) for rule in self.dataflow.loaded_symbols}

    @cached_property
    def table_plans(self) -> list[TablePlan]:
        """The plan for each table, in the order in which they are built."""
        return plan_tables(self.spec)

    @cached_property
    def partition_plan(self) -> PartitionPlan | None:
        """None if the input is always one partition."""
        return plan_partitions(self.spec)

    @cached_property
    def key_determined_joins(self) -> set[Rule]:
        """The joins whose selected match depends on the lookup key alone."""
        return find_key_determined_joins(self.spec)

    @cached_property
    def ordered_outputs(self) -> list[Output]:
        """The outputs in the order in which their targets validate them."""
        return sorted(self.spec.outputs.values(), key=lambda output: self.targets[output.name].execution_order)

    @cached_property
    def output_read_trees(self) -> dict[str, PathTree]:
        """The paths of `output` that the rules of each output read."""
        return {name: self.dataflow.build_read_tree(OUTPUT_PREFIX + name) for name in self.spec.outputs}

    @cached_property
    def record_variables(self) -> set[str]:
        """The variable names and object keys whose values can contain records or files, at any depth."""
        values = {symbol: value for symbol, value in self.dataflow.symbol_values.items() if contains_records(value)}
        names = {symbol.name for symbol in values}
        for value in set(values.values()):
            names.update(find_record_keys(value))
        return names

    @cached_property
    def location_dependent_variables(self) -> set[str]:
        """The variable names whose values can differ between two copies of one file."""
        return find_location_dependent_variables(self.dataflow)
