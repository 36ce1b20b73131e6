"""Allocates the identifiers of generated code."""

import keyword
import re
from collections.abc import Iterator
from contextlib import contextmanager

from ...ir.symbols import Symbol
from ..linking import FUNCTIONS_NAMESPACE, HELPERS, NULL_SAFE_NAMESPACE
from .python_syntax import PythonExpression

# Holds a value between its test and its use. Nothing is evaluated between the two, so one name serves everywhere.
SCRATCH_VARIABLE = PythonExpression("operand")
# The global list of the expressions that traced code reports.
EXPRESSIONS_GLOBAL = "EXPRESSIONS"

_PARAMETER_NAMES = ("engine", "document", "row", "variables")
_BUILT_IN_NAMES = ("any", "bool", "dict", "isinstance", "list", "str")
_RESERVED_NAMES = frozenset(
    {
        *keyword.kwlist,
        *_BUILT_IN_NAMES,
        *_PARAMETER_NAMES,
        *HELPERS,
        FUNCTIONS_NAMESPACE,
        NULL_SAFE_NAMESPACE,
        SCRATCH_VARIABLE,
        EXPRESSIONS_GLOBAL,
    }
)


def make_identifier(label: str) -> str:
    """Return an ASCII identifier for `label`. JMESPath's current value, whose label is empty, is `element`."""
    identifier = re.sub(r"[^A-Za-z0-9]+", "_", label).strip("_")
    if not identifier:
        return "element"
    return identifier if identifier[0].isalpha() else f"value_{identifier}"


class NameAllocator:
    """Names each variable after its label in the mapping, with a numeric suffix only if that name is in use."""

    def __init__(self) -> None:
        self._global_names = set(_RESERVED_NAMES)
        self._local_names: set[str] = set()
        self._symbol_code: dict[Symbol, PythonExpression] = {}

    def allocate_global(self, label: str) -> str:
        name = self._find_unused_name(label)
        self._global_names.add(name)
        return name

    def allocate_local(self, label: str) -> PythonExpression:
        """Return a name that is reserved until the current scope ends."""
        name = self._find_unused_name(label)
        self._local_names.add(name)
        return PythonExpression(name)

    def resolve_symbol(self, symbol: Symbol) -> PythonExpression:
        """Return the code for `symbol`: its alias, or a local variable that the first call allocates."""
        if symbol not in self._symbol_code:
            self._symbol_code[symbol] = self.allocate_local(symbol.name)
        return self._symbol_code[symbol]

    def set_alias(self, symbol: Symbol, code: PythonExpression) -> None:
        """Make references to `symbol` compile to `code`, until the current scope ends."""
        self._symbol_code[symbol] = code

    @contextmanager
    def open_scope(self) -> Iterator[None]:
        """Release the locals and aliases of the block when it ends."""
        outer_names = set(self._local_names)
        outer_symbol_code = dict(self._symbol_code)
        yield
        self._local_names = outer_names
        self._symbol_code = outer_symbol_code

    def _find_unused_name(self, label: str) -> str:
        base_name = make_identifier(label)
        name = base_name
        suffix = 1
        while name in self._global_names or name in self._local_names:
            suffix += 1
            name = f"{base_name}_{suffix}"
        return name
