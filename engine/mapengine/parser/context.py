"""The state that the parsers of one mapping share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ..diagnostics import Problem, SourceSpan
from ..ir.mapping import MappingSpec
from ..ir.rules import Rule
from ..ir.symbols import Symbol
from ..runtime.codes import Code

# The symbols in scope, by name. A definition is listed as `name()`, so it never collides with a value.
SymbolTable = dict[str, Symbol]
_VALID_NAME = re.compile(r"(?!(true|false|null)$)[A-Za-z_]\w*", re.ASCII)


class ParseContext:
    """The mapping under construction and its errors, which are collected so that one pass reports all of them."""

    def __init__(self, spec: MappingSpec, problems: list[Problem]) -> None:
        self.spec = spec
        self.problems = problems
        # For each symbol whose value is the rows of a table, the columns of those rows.
        self.table_columns: dict[Symbol, list[Symbol]] = {}

    def report_error(self, code: Code, message: str, span: SourceSpan, hint: str = "") -> None:
        self.problems.append(Problem(message, span, hint=hint, code=code))

    def register_rule(self, rule: Rule) -> Rule:
        """Append `rule` to the mapping's rules, set its index, and return it."""
        rule.index = len(self.spec.rules)
        self.spec.rules.append(rule)
        return rule

    def declare_symbol(
        self, name: str, span: SourceSpan, symbols: SymbolTable, is_global: bool = False, is_synthesized: bool = False
    ) -> Symbol:
        """Add a new symbol to `symbols` and return it. An invalid or duplicate `name` is reported.

        A synthesized name may contain spaces, which keep it distinct from every name that an author can declare.
        """
        if not is_synthesized and not _VALID_NAME.fullmatch(name):
            hint = "Use letters, digits and underscores. Do not start with a digit, or use true, false or null."
            self.report_error(Code.NAME_INVALID, f"`{name}` is not a valid name.", span, hint)
        elif name in symbols:
            self.report_error(Code.DUPLICATE_NAME, f"The name `{name}` is already defined in this scope.", span)
        symbol = Symbol(name, is_global)
        symbol.can_be_number = not is_global
        symbols[name] = symbol
        return symbol

    @contextmanager
    def parse_speculatively(self) -> Iterator[list[Problem]]:
        """Discard the rules that the block registers, and divert its errors to the yielded list."""
        rule_count = len(self.spec.rules)
        outer_problems = self.problems
        self.problems = []
        try:
            yield self.problems
        finally:
            del self.spec.rules[rule_count:]
            self.problems = outer_problems
