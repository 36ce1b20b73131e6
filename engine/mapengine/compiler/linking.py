"""Links generated code: supplies its globals, and executes it to obtain its functions."""

import linecache
import marshal
from collections.abc import Callable, Iterable
from enum import Enum, auto
from types import ModuleType
from typing import Any, NamedTuple

from ..functions.registry import get_function
from ..ir.rules import Rule
from ..runtime import operators, rendering
from ..runtime.paths import remove_paths
from ..runtime.values import NonFinite, are_equal, is_truthy

_HELPER_CALLABLES: tuple[Callable[..., Any], ...] = (
    NonFinite,
    are_equal,
    is_truthy,
    remove_paths,
    operators.are_equal_checked,
    operators.coalesce_null,
    operators.compare_order,
    operators.compare_order_checked,
    operators.contains_checked,
    operators.drop_nulls,
    operators.drop_nulls_if_array,
    operators.evaluate_and,
    operators.evaluate_or,
    operators.flatten_array,
    operators.get_element,
    operators.get_field,
    operators.get_member_values,
    operators.get_nested_field,
    operators.insert_field,
    operators.is_field_truthy,
    operators.make_join_key,
    operators.project_array,
    operators.project_field,
    operators.raise_no_matching_case,
    operators.require_field,
    operators.require_non_null,
    operators.require_optional_array,
    operators.require_type,
    operators.slice_array,
    operators.slice_sequence,
    operators.slice_sequence_checked,
    rendering.escape_placeholders,
    rendering.render_loop,
    rendering.render_rows,
    rendering.render_value,
)
# What generated code can call by its plain name.
HELPERS = {helper.__name__: helper for helper in _HELPER_CALLABLES}
# The globals whose attributes are the registered functions. The null-safe ones return None for a rejected null.
FUNCTIONS_NAMESPACE = "functions"
NULL_SAFE_NAMESPACE = "null_safe"


class FunctionKind(Enum):
    """What a generated function computes for its rule. The comments give its parameters after `engine`."""

    # (): the rows of a table, or the variables of each document.
    ROWS = auto()
    # (document): the rule that builds a streamed list, and its rows.
    PLAN = auto()
    # (document, row): one element of a streamed list.
    ITEM = auto()
    # (document, output): the fields of a document other than its streamed lists.
    HEADER = auto()
    # (document, output): a file name, a total, or a line of the report.
    DERIVED_VALUE = auto()
    # (candidate): the key under which a join finds the candidate.
    JOIN_KEY = auto()
    # (variables): the path that a layout gives, or the value of a single let.
    VALUE = auto()


class FunctionReference(NamedTuple):
    """A registered function that generated code calls."""

    name: str
    is_null_safe: bool

    @property
    def namespace(self) -> str:
        return NULL_SAFE_NAMESPACE if self.is_null_safe else FUNCTIONS_NAMESPACE


class GeneratedModule(NamedTuple):
    """The rule functions of a mapping, as data that can be pickled."""

    source: str
    # The marshalled code object of `source`.
    bytecode: bytes
    function_names: dict[tuple[FunctionKind, Rule], str]
    # The globals that are rules or expressions of the mapping.
    ir_globals: dict[str, Any]
    called_functions: set[FunctionReference]


class LinkedModule(NamedTuple):
    """The rule functions of a mapping, ready to call."""

    source: str
    functions: dict[tuple[FunctionKind, Rule], Callable[..., Any]]


class SourceModule(NamedTuple):
    """The functions that select and migrate the records of a mapping's sources. `namespace` is their globals."""

    source: str
    namespace: dict[str, Any]
    called_functions: set[FunctionReference]


def link_module(module: GeneratedModule) -> LinkedModule:
    """Execute `module`, and register its source so that tracebacks show its lines."""
    code = marshal.loads(module.bytecode)
    lines = module.source.splitlines(keepends=True)
    linecache.cache[code.co_filename] = (len(module.source), None, lines, code.co_filename)
    namespace = build_module_globals(module.called_functions) | module.ir_globals
    exec(code, namespace)
    return LinkedModule(module.source, {key: namespace[name] for key, name in module.function_names.items()})


def build_module_globals(called_functions: Iterable[FunctionReference]) -> dict[str, Any]:
    """Return the helpers, and the two namespaces with `called_functions` behind checks of their arguments."""
    # They are module objects since the interpreter specializes attribute access on those.
    namespaces = {name: ModuleType(name) for name in (FUNCTIONS_NAMESPACE, NULL_SAFE_NAMESPACE)}
    for reference in called_functions:
        function = get_function(reference.name).build_checked_function(reference.is_null_safe)
        setattr(namespaces[reference.namespace], reference.name, function)
    return {**HELPERS, **namespaces}
