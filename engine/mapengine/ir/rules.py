"""Rules, which compute the value of a field or a name, with their bodies and scopes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from ..diagnostics import SourceSpan
from ..runtime.values import NO_VALUE, NUMBER_TYPES
from . import nodes
from .lookup_table import LookupTable
from .symbols import Symbol
from .type_inference import can_be_number


class Expression(NamedTuple):
    """A lowered JMESPath expression or Jinja template, with its source text."""

    node: nodes.Node
    text: str
    span: SourceSpan
    is_template: bool = False

    def make_lenient(self) -> "Expression":
        """Return a copy in which an absent path is null instead of an error."""
        return self._replace(node=nodes.Lenient(self.node))

    @property
    def unwrapped_node(self) -> nodes.Node:
        """The node without the wrapper that `make_lenient` adds."""
        return self.node.operand if isinstance(self.node, nodes.Lenient) else self.node


class Constant(NamedTuple):
    """The body `value`."""

    value: Any


class Fields(NamedTuple):
    """The body `fields`: an object, with a rule for each path of keys."""

    members: dict[tuple[str, ...], "Rule"]


class Items(NamedTuple):
    """A YAML list of rules: an array."""

    rules: list["Rule"]


class Cases(NamedTuple):
    """The body `cases`: the first of `rules` whose `when` is true."""

    rules: list["Rule"]


class Rest(NamedTuple):
    """The body `rest`: `subject` without the fields that are ignored, or that other rules copy."""

    subject: Expression


class Unset(NamedTuple):
    """The body `unset`, which writes nothing."""

    reason: str


class Flag(NamedTuple):
    name: str
    when: Expression
    note: str


class Flags(NamedTuple):
    """The body `flags`: the names of the `flags` whose `when` is true."""

    flags: list[Flag]


class MatchPolicy(StrEnum):
    """The values of a join's `several`, which selects its result if more than one candidate matches."""

    ERROR = "error"
    FIRST = "first"
    LAST = "last"
    ALL = "all"


class Join(NamedTuple):
    """The body `join`, which selects from `candidates`. Its expressions read each of them as `candidate`."""

    candidates: Expression
    candidate: Symbol
    beside: Expression | None
    # Each pair is an expression on the candidate, and the alternative values that it may equal.
    keys: list[tuple[Expression, list[Expression]]]
    where: Expression | None
    prefer: list[Expression]
    several: MatchPolicy
    hint: str


Body = Expression | Constant | Fields | Items | Cases | Rest | Unset | Flags | Join


class TransformStep(NamedTuple):
    """An entry under `transform`. `call` reads the result of the previous step as `Rule.subject`."""

    name: str
    call: Expression
    arguments: list[Expression]


class Loop(NamedTuple):
    """An entry under `for`. It binds `symbol` to each element or, over tables, `columns` to the values of each row."""

    iterable: Expression
    symbol: Symbol | None
    columns: list[Symbol]

    @property
    def symbols(self) -> list[Symbol]:
        return [self.symbol] if self.symbol else self.columns


class Skip(NamedTuple):
    """An entry under `skip`."""

    when: Expression
    reason: str


class Group(NamedTuple):
    """A table's `group`. `into` is bound to the rows that have equal values of `by`."""

    by: list[Symbol]
    into: Symbol


@dataclass(eq=False, repr=False)
class Scope:
    """The symbols that a rule binds, and the rows that it iterates over."""

    loops: list[Loop] = field(default_factory=list)
    lets: dict[Symbol, "Rule"] = field(default_factory=dict)
    where: Expression | None = None
    skips: list[Skip] = field(default_factory=list)
    sort: list[Expression] = field(default_factory=list)
    distinct: list[Expression] = field(default_factory=list)
    # Each counter under `number`, with the keys that partition the rows for it.
    counters: dict[Symbol, list[Expression]] = field(default_factory=dict)
    group: Group | None = None
    credentials: Expression | None = None

    @property
    def loop_symbols(self) -> list[Symbol]:
        return [symbol for loop in self.loops for symbol in loop.symbols]

    @property
    def row_symbols(self) -> list[Symbol]:
        """The symbols of a row before grouping."""
        return [*self.loop_symbols, *self.lets, *self.counters]

    @property
    def symbols(self) -> list[Symbol]:
        """The symbols of a row after grouping."""
        return [*self.group.by, self.group.into] if self.group else self.row_symbols

    @property
    def filters(self) -> list[Expression]:
        """The conditions of `where` and `skip`."""
        skip_conditions = [skip.when for skip in self.skips]
        return [self.where, *skip_conditions] if self.where else skip_conditions

    @property
    def orderings(self) -> list[Expression]:
        """The keys of `sort`, `distinct` and `number`."""
        counter_keys = [key for keys in self.counters.values() for key in keys]
        return [*self.sort, *self.distinct, *counter_keys]


@dataclass(eq=False, repr=False)
class Rule:
    """Computes one value: `body` in `scope`, passed through `steps` and then `lookup_table`."""

    # The target field, as in `test_cases[].id`, or the name that a `let` defines.
    label: str
    span: SourceSpan
    body: Body
    scope: Scope = field(default_factory=Scope)
    when: Expression | None = None
    # The symbol through which each of `steps` reads its input.
    subject: Symbol = field(default_factory=lambda: Symbol("value"))
    steps: list[TransformStep] = field(default_factory=list)
    lookup_table: LookupTable | None = None
    default: Any = NO_VALUE
    optional: bool = False
    note: str = ""
    # The author's wording of the rule and of its negation, for generated docs.
    says: str = ""
    says_not: str = ""
    # Whether generated docs omit it from their summary. None leaves the choice to them.
    fold: bool | None = None
    # The template for the key of its field, if that key is computed.
    key_template: Expression | None = None
    # Whether a macro generated it.
    is_synthesized: bool = False
    # Its index in `MappingSpec.rules`, which identifies it across processes.
    index: int = 0

    @property
    def allows_absence(self) -> bool:
        return self.optional or self.default is not NO_VALUE

    @property
    def is_strict(self) -> bool:
        """Whether the body must have a value. With a loop, `optional` and `default` apply to the iterable instead."""
        return bool(self.scope.loops) or not self.allows_absence

    @property
    def can_be_number(self) -> bool:
        """False only if the value of the rule is certainly not a number."""
        if type(self.default) in NUMBER_TYPES:
            return True
        if self.scope.loops or isinstance(self.body, Fields | Items | Flags):
            return False
        if self.lookup_table is not None:
            return any(type(value) in NUMBER_TYPES for value in self.lookup_table.values())
        if self.steps:
            return can_be_number(self.steps[-1].call.node)
        match self.body:
            case Cases(cases):
                return any(case.can_be_number for case in cases)
            case Expression(node):
                return can_be_number(node)
            case Constant(value):
                return type(value) in NUMBER_TYPES
            case Join(Expression(nodes.Reference(symbol))):
                return not symbol.is_global
        return True

    @property
    def children(self) -> list["Rule"]:
        """The rules in its body."""
        if isinstance(self.body, Fields):
            return list(self.body.members.values())
        return self.body.rules if isinstance(self.body, Items | Cases) else []

    def walk(self) -> Iterator["Rule"]:
        """Yield this rule and, recursively, its lets and its children."""
        yield self
        for rule in [*self.scope.lets.values(), *self.children]:
            yield from rule.walk()

    def iterate_body_expressions(self) -> Iterator[Expression]:
        """Yield the expressions of `body` and `steps`, without those of nested rules."""
        match self.body:
            case Expression() as expression:
                yield expression
            case Rest(subject):
                yield subject
            case Flags(flags):
                yield from (flag.when for flag in flags)
            case Join() as join:
                yield join.beside or join.candidates
                if join.where:
                    yield join.where
                yield from join.prefer
                for candidate_key, lookup_keys in join.keys:
                    yield candidate_key
                    yield from lookup_keys
        yield from (step.call for step in self.steps)

    def iterate_own_expressions(self) -> Iterator[Expression]:
        """Yield all expressions of this rule, without those of nested rules."""
        yield from filter(None, [self.when, self.key_template, self.scope.credentials])
        yield from (loop.iterable for loop in self.scope.loops)
        yield from self.scope.filters
        yield from self.scope.orderings
        yield from self.iterate_body_expressions()

    def iterate_expressions(self) -> Iterator[Expression]:
        """Yield all expressions of this rule and of the rules nested in it."""
        for rule in self.walk():
            yield from rule.iterate_own_expressions()
