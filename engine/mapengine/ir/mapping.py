"""The root of the intermediate representation: one parsed mapping."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..diagnostics import SourceSpan
from .outputs import Output
from .rules import Rule
from .sources import Source
from .symbols import Symbol


class Parameter(NamedTuple):
    """An entry under `params`. `sample` replaces `default` when the sample is converted."""

    default: Any
    sample: Any
    note: str


class EntryPoint(NamedTuple):
    """A Python function that converts one record of each of some sources to one item of an output."""

    name: str
    span: SourceSpan
    # The required and the optional arguments, each with the name of its source.
    takes: dict[str, str]
    may_take: dict[str, str]
    # The name of the output.
    gives: str
    params: dict[str, Any]
    note: str


@dataclass(eq=False, repr=False)
class MappingSpec:
    """A mapping file, merged with the files that it includes."""

    file: str
    text: str
    title: str = ""
    description: str = ""
    sample: list[str] = field(default_factory=list)
    shape_file: str = ""
    params: dict[str, Parameter] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)
    definitions: dict[Symbol, Rule] = field(default_factory=dict)
    tables: dict[str, Rule] = field(default_factory=dict)
    outputs: dict[str, Output] = field(default_factory=dict)
    entry_points: dict[str, EntryPoint] = field(default_factory=dict)
    framework: list[str] = field(default_factory=list)
    decisions: dict[str, str] = field(default_factory=dict)
    questions: list[str] = field(default_factory=list)
    # Every rule, at its `Rule.index`.
    rules: list[Rule] = field(default_factory=list)
    params_symbol: Symbol = field(default_factory=lambda: Symbol("params"))
    # The symbols of a `layout` template. `item` and `document` have values only when a document is reversed.
    layout_symbols: list[Symbol] = field(default_factory=lambda: [Symbol("record"), Symbol("item"), Symbol("document")])
    # For each symbol that a loop over tables binds, the corresponding column of each table.
    column_origins: dict[Symbol, list[Symbol]] = field(default_factory=dict)

    def find_definitions(self, symbol: Symbol) -> list[Rule]:
        """Return the `let` rules that define `symbol`. A column of several tables can have one in each."""
        definitions = [rule.scope.lets[symbol] for rule in self.rules if symbol in rule.scope.lets]
        if definitions:
            return definitions
        origins = self.column_origins.get(symbol, [])
        return [definition for origin in origins for definition in self.find_definitions(origin)]
