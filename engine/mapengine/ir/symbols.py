"""The bindings that expressions reference."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .rules import Rule


class Symbol:
    """One binding of a name, compared by identity. JMESPath's current value has an empty name."""

    def __init__(self, name: str, is_global: bool = False) -> None:
        self.name = name
        # Whether it is a source or a table.
        self.is_global = is_global
        # The rule that computes its value, if it is declared under `let` or `define`.
        self.definition: Rule | None = None
        # Its parameters, if it is declared under `define`.
        self.parameters: list[Symbol] = []
        # Inferred properties of its value, which let generated code omit checks.
        self.can_be_number = True
        self.is_record = False
