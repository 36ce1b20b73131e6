"""Rewrites rules as expressions over source records, without the names that the mapping introduces."""

from ...compiler.program import Program
from ..markup import AnchorAllocator
from .symbols import SymbolResolver


class Inliner:
    """The mutually recursive parts of inlining, for one mapping."""

    def __init__(self, program: Program, anchors: AnchorAllocator) -> None:
        self.symbols = SymbolResolver(program, anchors)
        self.expressions = self.symbols.expressions
        self.clauses = self.symbols.clauses
        self.rules = self.symbols.rules
