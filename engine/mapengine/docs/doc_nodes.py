"""The nodes that the docs add to the IR.

An inlined expression is an IR tree without symbols: it refers to source records, parameters and terms instead.
Its nodes are hashable and compare by structure, so the simplifier keeps them in sets.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeGuard

from ..ir import nodes
from ..ir.lookup_table import LookupTable
from ..ir.nodes import Node
from ..ir.rules import Rule
from ..ir.symbols import Symbol

NULL = nodes.Literal(None)
FALSE = nodes.Literal(False)


@dataclass(eq=False, repr=False)
class Term:
    """A named value that is too long to repeat. The docs define it once and link to it."""

    label: str
    anchor: str
    definition: Node
    rule: Rule | None = None
    # The author's label for the negation of a condition.
    negated_label: str = ""
    # Whether `label` is the rule's `says`, and not derived from a name.
    has_custom_label: bool = False
    parameter_names: list[str] = field(default_factory=list)
    # The symbols in each row, if the value is a table row or a list of them.
    columns: list[Symbol] = field(default_factory=list)
    is_single_row: bool = False
    is_table_or_join: bool = False


class DocNode(Node):
    """The base class of the nodes in this module. A node's children are the nodes among its fields."""

    @property
    def children(self) -> tuple[Node, ...]:
        children: list[Node] = []
        for operand in vars(self).values():
            if isinstance(operand, Node):
                children.append(operand)
            elif isinstance(operand, tuple):
                children.extend(element for element in operand if isinstance(element, Node))
        return tuple(children)


@dataclass(frozen=True)
class SourceRef(DocNode):
    """The base class of references to a source. A document's own output counts as a source."""

    source: str


class RecordRef(SourceRef):
    """The current record of the source."""


class RecordListRef(SourceRef):
    """All records of the source."""


class FileRef(SourceRef):
    """The current file or directory of the source."""


class FileListRef(SourceRef):
    """All files or directories of the source."""


@dataclass(frozen=True)
class ParametersRef(DocNode):
    """The object of all mapping parameters."""


@dataclass(frozen=True)
class ParameterRef(DocNode):
    """One mapping parameter."""

    name: str


@dataclass(frozen=True)
class ArgumentRef(DocNode):
    """An argument of a `define`, inside its definition."""

    name: str


@dataclass(frozen=True)
class TermRef(DocNode):
    """A link to `term`. For a call of a `define`, `applied_definition` has `arguments` substituted."""

    term: Term
    arguments: tuple[Node, ...] = ()
    applied_definition: Node | None = field(default=None, compare=False)

    @property
    def children(self) -> tuple[Node, ...]:
        return self.arguments

    @property
    def expansion(self) -> Node:
        """The expression that this reference stands for."""
        return self.applied_definition or self.term.definition


@dataclass(frozen=True)
class VerdictRef(DocNode):
    """The field `key` of the output record, which is its verdict and equals `operand`."""

    operand: Node
    key: str


@dataclass(frozen=True)
class BoundElement(DocNode):
    """The element of `iterable` that a projection, a lambda or a join binds to `symbol`."""

    symbol: Symbol
    iterable: Node

    @property
    def children(self) -> tuple[Node, ...]:
        # `iterable` is a child of the node that binds `symbol`.
        return ()


@dataclass(frozen=True)
class LoopElement(DocNode):
    """The current element of a rule's loop over the array `base`."""

    base: Node


@dataclass(frozen=True)
class LoopKey(DocNode):
    """The current key of a rule's loop over the object `base`."""

    base: Node


@dataclass(frozen=True)
class LoopIndex(DocNode):
    """The current index of a rule's loop over the array `base`, counted from `start`."""

    base: Node
    start: int


@dataclass(frozen=True)
class ColumnValue(DocNode):
    """The value of `column` in the table row `row`."""

    column: Node
    row: Node


@dataclass(frozen=True)
class Connective(DocNode):
    """The base class of `&&` and `||`. Unlike the IR's nodes, these take any number of operands."""

    operands: tuple[Node, ...]


class Conjunction(Connective):
    """`a && b && c`"""


class Disjunction(Connective):
    """`a || b || c`"""


@dataclass(frozen=True)
class Lookup(DocNode):
    """The result that a rule's `values` table gives for `subject`."""

    subject: Node
    table: LookupTable = field(hash=False)


@dataclass(frozen=True)
class LookupMiss(DocNode):
    """The condition that `subject` is not a key of its lookup table, and is not empty if `excludes_empty`."""

    subject: Node
    excludes_empty: bool


@dataclass(frozen=True)
class RemainingFields(DocNode):
    """The fields of the object `base` that a `rest` rule copies."""

    base: Node


@dataclass(frozen=True)
class OptionalValue(DocNode):
    """`operand`, in a field that is omitted if it is absent."""

    operand: Node


@dataclass(frozen=True)
class NotedValue(DocNode):
    """`operand`, with the author's note on the case that gives it."""

    operand: Node
    note: str


@dataclass(frozen=True)
class Omission(DocNode):
    """The outcome that the field is not written."""


@dataclass(frozen=True)
class Failure(DocNode):
    """The outcome that the conversion fails."""


@dataclass(frozen=True)
class Clause(DocNode):
    """English text. `template` has one `{}` for each of `operands`."""

    template: str
    operands: tuple[Node, ...] = ()


@dataclass(frozen=True)
class StatedCondition(DocNode):
    """An operand of a clause that is rendered as a condition ("a is present"), and not as a value."""

    condition: Node


@dataclass(frozen=True)
class DescribedValue(DocNode):
    """A value that is rendered as `description`, and whose data comes from one of `alternatives`."""

    description: Node
    alternatives: tuple[Node, ...]


@dataclass(frozen=True)
class Comprehension(DocNode):
    """The array of `body` for each row of a rule's loop, which `clauses` describe."""

    body: Node
    clauses: tuple[Node, ...]


@dataclass(frozen=True)
class TableRows(DocNode):
    """The rows of a table, which `clauses` describe."""

    clauses: tuple[Node, ...]


# The nodes that extend a path by one step into their `base`.
PATH_STEP_TYPES = (nodes.Field, nodes.Index, LoopElement, nodes.MemberValues)


def get_path_root(node: Node) -> Node:
    """Return the node at which the path `node` starts."""
    while isinstance(node, PATH_STEP_TYPES):
        node = node.base
    return node


def is_bound_element(node: Node, symbol: Symbol | None) -> TypeGuard[BoundElement]:
    return isinstance(node, BoundElement) and node.symbol is symbol


def map_children(node: Node, transform: Callable[[Node], Node]) -> Node:
    """Return `node` with `transform` applied to each of its children, in order."""
    if not node.children:
        return node
    if isinstance(node, TermRef):
        return replace(node, arguments=tuple(map(transform, node.arguments)))
    field_values = []
    for value in node.get_fields().values():
        if isinstance(value, Node):
            value = transform(value)
        elif isinstance(value, tuple):
            value = tuple(transform(element) if isinstance(element, Node) else element for element in value)
        field_values.append(value)
    return type(node)(*field_values)
