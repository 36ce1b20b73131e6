"""The expression nodes that both JMESPath expressions and Jinja templates are lowered to.

There is no implicit current value: a projection binds its element to a symbol, like any loop.

An absent path is an error, except under `Lenient` and `Predicate`, left of `Or`, in the condition of `Conditional`,
and for each element of `Projection` and `Lambda`. There it is null.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from ..runtime.paths import quote_key
from .symbols import Symbol

SliceBounds = tuple[int | None, ...]


class Node:
    """The base class of expression nodes. Nodes are immutable, and equal if their fields are.

    Most are Structs, since defining a dataclass adds half a millisecond to the start of every command.
    """

    __slots__ = ()

    def get_fields(self) -> dict[str, Any]:
        """Return the arguments that construct this node, by name."""
        field_names: tuple[str, ...] = type(self).__match_args__  # type: ignore[attr-defined]
        return {name: getattr(self, name) for name in field_names}

    @property
    def children(self) -> tuple["Node", ...]:
        """The operands, in the order of evaluation."""
        raise NotImplementedError

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all its descendants, parents first."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def find_symbols(self) -> set[Symbol]:
        """Return the symbols that this expression references."""
        return {node.symbol for node in self.walk() if isinstance(node, Reference)}

    def split_field_chain(self) -> tuple["Node", tuple[str, ...]]:
        """Split `base.a.b` into its base and its keys."""
        if not isinstance(self, Field):
            return self, ()
        base, keys = self.base.split_field_chain()
        return base, (*keys, self.key)


@dataclass(frozen=True)
class Literal(Node):
    """A JSON value."""

    value: Any

    # Python's own comparison would equate true with 1, and cannot hash an array or an object.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Literal) and repr(self.value) == repr(other.value)

    def __hash__(self) -> int:
        return hash(repr(self.value))

    @property
    def children(self) -> tuple[Node, ...]:
        return ()


class Reference(Node, Struct, frozen=True):
    """The value of a symbol."""

    symbol: Symbol

    @property
    def children(self) -> tuple[Node, ...]:
        return ()


class Field(Node, Struct, frozen=True):
    """`base.key`"""

    base: Node
    key: str

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.base,)


class Index(Node, Struct, frozen=True):
    """`base[index]`"""

    base: Node
    index: int

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.base,)


class Slice(Node, Struct, frozen=True):
    """`base[start:stop:step]` of an array, as the base of a projection."""

    base: Node
    bounds: SliceBounds

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.base,)


class Subsequence(Node, Struct, frozen=True):
    """`base[start:stop:step]` of an array or a string, where nothing is projected from it."""

    base: Node
    bounds: SliceBounds

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.base,)


class Flatten(Node, Struct, frozen=True):
    """`base[]`"""

    base: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.base,)


class MemberValues(Node, Struct, frozen=True):
    """`base.*`"""

    base: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.base,)


class Projection(Node, Struct, frozen=True):
    """The non-null values of `body` for each `element` of `base` that meets `condition`."""

    base: Node
    condition: Node
    body: Node
    element: Symbol

    @property
    def children(self) -> tuple[Node, ...]:
        return self.base, self.condition, self.body


class Binding(Node, Struct, frozen=True):
    """`body`, in which `symbol` has the value of `subject`."""

    subject: Node
    body: Node
    symbol: Symbol

    @property
    def children(self) -> tuple[Node, ...]:
        return self.subject, self.body


class NullGuard(Node, Struct, frozen=True):
    """Null if `subject` is null, and otherwise `body`, in which `symbol` is the subject."""

    subject: Node
    body: Node
    symbol: Symbol

    @property
    def children(self) -> tuple[Node, ...]:
        return self.subject, self.body


class Lambda(Node, Struct, frozen=True):
    """`&body`, as the argument of a function such as `sort_by`."""

    body: Node
    parameter: Symbol

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.body,)


class ArrayConstructor(Node, Struct, frozen=True):
    """`[a, b]`"""

    elements: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.elements


class ObjectConstructor(Node, Struct, frozen=True):
    """`{key: member}`, with one of `members` for each of `keys`."""

    members: tuple[Node, ...]
    keys: tuple[str, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.members


class Or(Node, Struct, frozen=True):
    """`left || right`"""

    left: Node
    right: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return self.left, self.right


class And(Node, Struct, frozen=True):
    """`left && right`"""

    left: Node
    right: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return self.left, self.right


class Not(Node, Struct, frozen=True):
    """`!operand`"""

    operand: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


class Conditional(Node, Struct, frozen=True):
    """`if_true` if `condition` is true, and otherwise `if_false`."""

    condition: Node
    if_true: Node
    if_false: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return self.condition, self.if_true, self.if_false


class Comparison(Node, Struct, frozen=True):
    """`left operator right`, where `operator` is one of ==, !=, <, <=, > and >=."""

    left: Node
    right: Node
    operator: str

    @property
    def children(self) -> tuple[Node, ...]:
        return self.left, self.right


class Call(Node, Struct, frozen=True):
    """A call of a registered function."""

    arguments: tuple[Node, ...]
    function_name: str

    @property
    def children(self) -> tuple[Node, ...]:
        return self.arguments


class DefinitionCall(Node, Struct, frozen=True):
    """A call of a rule under the mapping's `define`."""

    arguments: tuple[Node, ...]
    definition: Symbol

    @property
    def children(self) -> tuple[Node, ...]:
        return self.arguments


class Lenient(Node, Struct, frozen=True):
    """`operand`, with each absent path in it as null."""

    operand: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


class Predicate(Node, Struct, frozen=True):
    """Whether `operand` is true in JMESPath, with each absent path in it as null. A `test` rule has this body."""

    operand: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


class TemplateTruth(Node, Struct, frozen=True):
    """Whether `operand` is true in Jinja, where 0 is false."""

    operand: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


class Interpolation(Node, Struct, frozen=True):
    """`{{ operand }}`"""

    operand: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


class Concatenation(Node, Struct, frozen=True):
    """The strings of `pieces`, joined."""

    pieces: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.pieces


class TemplateLoop(Node, Struct, frozen=True):
    """`{% for element in iterable %}body{% endfor %}`, in which `loop` is Jinja's loop variable."""

    iterable: Node
    body: Node
    element: Symbol
    loop: Symbol

    @property
    def children(self) -> tuple[Node, ...]:
        return self.iterable, self.body


TRUE: Node = Literal(True)


def format_node(node: Node) -> str:
    """Return a path, a literal or a call as messages show it, and an ellipsis for any other node."""
    match node:
        case Reference(symbol):
            return symbol.name or "@"
        case Field(base, key):
            return f"{format_node(base)}.{quote_key(key)}"
        case Index(base, index):
            return f"{format_node(base)}[{index}]"
        case Literal(value):
            return repr(value)
        case Call(arguments, function_name):
            return f"{function_name}({', '.join(map(format_node, arguments))})"
    return "…"
