"""The mutable state of one run of the dataflow analysis."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from ..diagnostics import Problem
from ..ir.mapping import MappingSpec
from ..ir.outputs import Output
from ..ir.rules import Rule
from ..ir.symbols import Symbol
from ..runtime.paths import FieldPath, PathStep
from .abstract_values import CONSTANT, PARAMS_SOURCE, AbstractValue, Origin, PathValue, make_value
from .dataflow import DataflowResult, PathRead
from .frozen_dict import FrozenDict

Key = TypeVar("Key")
Frozen = TypeVar("Frozen")


class AnalysisState:
    """What the analysis has found so far. `DataflowResult` documents the attributes."""

    def __init__(self, spec: MappingSpec, problems: list[Problem]) -> None:
        self.spec = spec
        self.problems = problems
        self.reads: list[PathRead] = []
        self.condition_reads: list[PathRead] = []
        self.symbol_values = {spec.params_symbol: make_value(PathValue(PARAMS_SOURCE, (), loaded=True))}
        self.tables: dict[str, AbstractValue] = {}
        self.document_values: dict[Output, AbstractValue] = {}
        self.rest_values: dict[Rule, AbstractValue] = {}
        self.lookup_subjects: dict[Rule, AbstractValue] = defaultdict(frozenset)
        self.value_origins: dict[Rule, frozenset[Origin]] = {}
        self.condition_origins: dict[Rule, frozenset[Origin]] = defaultdict(frozenset)
        self.enum_values: dict[Origin, set[str]] = defaultdict(set)
        self.fallbacks: dict[Origin, list[Any]] = defaultdict(list)
        self.loaded_symbols: dict[Rule, list[Symbol]] = {}
        self.table_joins = frozenset(let for table in spec.tables.values() for let in table.scope.lets.values())
        self.anchor_sources: dict[Symbol, set[str]] = {}
        self.computed_key_sources: set[str] = set()
        self.accessed_members: set[PathStep] = set()
        self.copied_field_prefixes: set[str] = set()

    def build_result(self) -> DataflowResult:
        rules = self.spec.rules
        return DataflowResult(
            spec=self.spec,
            reads=tuple(self.reads),
            condition_reads=tuple(read for read in self.condition_reads if not self._is_presence_guard(read)),
            symbol_values=FrozenDict(self.symbol_values),
            tables=FrozenDict(self.tables),
            document_values=FrozenDict(self.document_values),
            rest_values=FrozenDict(self.rest_values),
            lookup_subjects=FrozenDict(dict.fromkeys(rules, CONSTANT) | self.lookup_subjects),
            value_origins=FrozenDict(self.value_origins),
            condition_origins=FrozenDict(dict.fromkeys(rules, frozenset[Origin]()) | self.condition_origins),
            enum_values=self._group_by_source(self.enum_values, frozenset),
            fallbacks=self._group_by_source(self.fallbacks, tuple),
            loaded_symbols=_freeze_values(self.loaded_symbols, tuple),
            table_joins=self.table_joins,
            anchor_sources=_freeze_values(self.anchor_sources, frozenset),
            computed_key_sources=frozenset(self.computed_key_sources),
            accessed_members=frozenset(self.accessed_members),
            copied_field_prefixes=frozenset(self.copied_field_prefixes),
        )

    def _is_presence_guard(self, read: PathRead) -> bool:
        """Return True for the `when` of `{when: row.note, from: row.note}`, which only tests that there is a note."""
        origin = Origin(read.source, read.path)
        return read.expression is read.rule.when and origin in self.value_origins.get(read.rule, ())

    def _group_by_source(
        self, by_origin: Mapping[Origin, Iterable[Any]], freeze: Callable[[Any], Frozen]
    ) -> Mapping[str, Mapping[FieldPath, Frozen]]:
        by_source: dict[str, dict[FieldPath, Frozen]] = {name: {} for name in self.spec.sources}
        for (source, path), values in by_origin.items():
            by_source.setdefault(source, {})[path] = freeze(values)
        return _freeze_values(by_source, FrozenDict)


def _freeze_values(entries: Mapping[Key, Any], freeze: Callable[[Any], Frozen]) -> Mapping[Key, Frozen]:
    return FrozenDict({key: freeze(value) for key, value in entries.items()})
