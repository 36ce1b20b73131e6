"""Resolves a name in an expression or a template to its symbol."""

from collections.abc import Mapping

from ..diagnostics import ExpressionError
from ..ir.symbols import Symbol
from ..runtime.codes import Code
from ..runtime.errors import suggest_name
from .jmespath_dialect import CONSTANTS


def resolve_name(name: str, scope: Mapping[str, Symbol]) -> Symbol:
    """Return the symbol for `name` in `scope`. Raises ExpressionError if there is none."""
    if name in scope:
        return scope[name]
    # This omits definitions and synthesized names.
    visible_names = [candidate for candidate in scope if candidate.isidentifier()]
    if f"{name}()" in scope:
        hint = f"It is a definition, so call it: `{name}(...)`."
    else:
        hint = suggest_name(name, [*visible_names, *CONSTANTS]) or (
            f"The names in scope are {', '.join(visible_names)}. A rule for a constant is written `{{value: {name}}}`."
        )
    raise ExpressionError(f"Unknown name `{name}`.", name, hint, code=Code.UNKNOWN_NAME)
