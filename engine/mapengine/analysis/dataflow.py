"""The immutable result of the dataflow analysis, which `rule_analyzer.analyze_dataflow` builds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from ..ir.mapping import MappingSpec
from ..ir.outputs import Output
from ..ir.rules import Expression, Rule
from ..ir.symbols import Symbol
from ..runtime.paths import WHOLE_VALUE, FieldPath, PathStep, PathTree, build_path_tree
from .abstract_values import (
    CONSTANT,
    AbstractValue,
    FileValue,
    Origin,
    PathValue,
    iterate_leaves,
    make_list_value,
    make_value,
    select_path_values,
)


class ReadUse(StrEnum):
    """What a rule does with the value at a path."""

    TRAVERSED = "passed"
    "It only steps to the path. Any use of the value is a read of its own."
    COUNTED = "counted"
    "It depends on the number or the presence of values, but not on their content."
    WHOLE = "whole"
    "It uses the whole value."
    CONVERTED = "converted"
    "It uses the whole value, through a conversion that accepts several types."
    TYPE_TESTED = "typed"
    "It uses the whole value, and branches on its type."
    REST = "rest"
    "It copies the object with `rest`."
    SEARCHED = "searched"
    "It searches the value for credentials."


# The uses in which the value itself reaches a rule.
VALUE_USES = frozenset({ReadUse.WHOLE, ReadUse.CONVERTED, ReadUse.TYPE_TESTED})


class PathRead(NamedTuple):
    """One read of a path in a source, by `expression` in `rule`."""

    source: str
    path: FieldPath
    use: ReadUse
    # Whether the rule fails if the path is absent.
    required: bool
    # Whether the whole record is loaded for the read. If not, planning must keep the path.
    loaded: bool
    rule: Rule
    expression: Expression
    # Whether it is a required read inside a projection: any element may lack the path, but not the whole input.
    required_somewhere: bool = False
    # Whether only the value's truth is used, so that a container need not be kept whole.
    is_truth: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class DataflowResult:
    """What the rules of `spec` read from its sources, and where the values go.

    `enum_values` and `fallbacks` have an entry for every source, and `condition_origins` and `lookup_subjects` for
    every rule. A definition that is never called is not analyzed.
    """

    spec: MappingSpec
    # Every read, in the order of evaluation.
    reads: tuple[PathRead, ...]
    # The reads of top-level keys as conditions, except those that only guard a copy of the same key.
    condition_reads: tuple[PathRead, ...]

    symbol_values: Mapping[Symbol, AbstractValue]
    # The list of rows of each table.
    tables: Mapping[str, AbstractValue]
    # One document of each output.
    document_values: Mapping[Output, AbstractValue]
    # The subject of each `rest` rule.
    rest_values: Mapping[Rule, AbstractValue]
    # The value that each rule looks up in its lookup table.
    lookup_subjects: Mapping[Rule, AbstractValue]
    # The origins that flow into each rule's value, and the origins that its conditions test.
    value_origins: Mapping[Rule, frozenset[Origin]]
    condition_origins: Mapping[Rule, frozenset[Origin]]

    # By source and path, the strings that rules compare the value with.
    enum_values: Mapping[str, Mapping[FieldPath, frozenset[str]]]
    # By source and path, the constants that rules use if the value is absent.
    fallbacks: Mapping[str, Mapping[FieldPath, tuple[Any, ...]]]

    # For each streamed list, the symbols whose records are loaded whole when a row is mapped.
    loaded_symbols: Mapping[Rule, tuple[Symbol, ...]]
    # The lets of tables. The records that they join stay in the table, so they are projected like scanned records.
    table_joins: frozenset[Rule]
    # For the candidate symbol of each `beside` join, the sources of the records that the join looks beside.
    anchor_sources: Mapping[Symbol, frozenset[str]]
    # The sources whose records are accessed by a computed key during planning.
    computed_key_sources: frozenset[str]
    # The keys that rules read from table rows and other built objects.
    accessed_members: frozenset[PathStep]
    # The prefixes, `label.` and `label[].`, of the output paths inside fields that copy part of a record unchanged.
    copied_field_prefixes: frozenset[str]

    def get_global_value(self, name: str) -> AbstractValue:
        """Return the value of the source or table `name`."""
        return resolve_global_name(name, self.spec, self.tables)

    def get_source_reads(self, source: str) -> list[PathRead]:
        return [read for read in self.reads if read.source == source]

    def build_read_tree(self, source: str, planning: bool = False, rules: Collection[Rule] | None = None) -> PathTree:
        """Return the tree of the paths that are read in the records of `source`.

        `planning` leaves out the reads of loaded records. `rules` limits the tree to the reads of those rules.
        """
        reads = self.get_source_reads(source)
        if planning:
            reads = [read for read in reads if not read.loaded]
        if rules is not None:
            reads = [read for read in reads if read.rule in rules]
        distinct_reads = dict.fromkeys((read.path, _needs_whole_value(read)) for read in reads)
        return build_path_tree((path, WHOLE_VALUE if is_whole else {}) for path, is_whole in distinct_reads)

    def find_retained_keys(self, source: str) -> set[PathStep]:
        """Return the top-level keys of `source` whose values, or their children, stay in table rows or documents."""
        rules = [*self.spec.tables.values(), *(output.rule for output in self.spec.outputs.values())]
        row_values = [self.symbol_values[symbol] for rule in rules for symbol in rule.scope.row_symbols]
        return {
            leaf.path[0]
            for value in row_values
            for leaf in select_path_values(iterate_leaves(value))
            if leaf.source == source and len(leaf.path) in (1, 2)
        }


def _needs_whole_value(read: PathRead) -> bool:
    return not read.is_truth and read.use not in (ReadUse.TRAVERSED, ReadUse.COUNTED)


def resolve_global_name(name: str, spec: MappingSpec, tables: Mapping[str, AbstractValue]) -> AbstractValue:
    """Return the list of records or directories of the source `name`, or else the rows of that table in `tables`."""
    source = spec.sources.get(name)
    if source is None:
        return tables.get(name, CONSTANT)
    return make_list_value(make_value(FileValue(name) if source.is_directory else PathValue(name, ())))
