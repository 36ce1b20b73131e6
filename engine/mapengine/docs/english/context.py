"""What a phrase depends on apart from its expression."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from ...analysis.abstract_values import Origin
from ...ir.nodes import Node
from ...ir.sources import Source
from ...ir.symbols import Symbol


class PhrasePrecedence(IntEnum):
    """How tightly a phrase binds. An operand that binds less tightly than its position requires is parenthesized."""

    LOWEST = 0
    POSTFIX = 1  # "a, rounded down"
    PREFIX = 2  # "the length of a"
    SUM = 3
    PRODUCT = 4
    ATOM = 5


class Phrase(NamedTuple):
    text: str
    precedence: PhrasePrecedence

    def format_operand(self, min_precedence: PhrasePrecedence) -> str:
        return self.text if self.precedence >= min_precedence else f"({self.text})"


@dataclass(frozen=True)
class PhraseContext:
    sources: Mapping[str, Source]
    # Returns the source fields that an expression is an unchanged copy of.
    find_copied_origins: Callable[[Node], list[Origin]]
    # Returns True if the example input has only booleans in a field.
    is_boolean_field: Callable[[Origin], bool]
    # The source whose fields are written without the name of their type.
    default_source: str = ""
    # The bound element that "it" refers to.
    current_element: Symbol | None = None

    def with_default_source(self, source_name: str) -> PhraseContext:
        return replace(self, default_source=source_name)

    def with_current_element(self, symbol: Symbol) -> PhraseContext:
        return replace(self, current_element=symbol)
