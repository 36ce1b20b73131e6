"""A frozenset that iterates in insertion order, by which abstract values keep the order of mention."""

from collections.abc import Iterator, Sequence, Set
from typing import TypeVar

Element = TypeVar("Element")
OtherElement = TypeVar("OtherElement")


class OrderedFrozenSet(frozenset[Element]):
    """Equality ignores the order. Of the set operations, only `|` keeps it."""

    def __init__(self, elements: Sequence[Element] = ()) -> None:
        self.elements = tuple(dict.fromkeys(elements))

    def __iter__(self) -> Iterator[Element]:
        return iter(self.elements)

    def __or__(self, other: Set[OtherElement]) -> frozenset[Element | OtherElement]:
        return OrderedFrozenSet([*self, *other])
