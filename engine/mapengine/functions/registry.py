"""The registry of functions. Each can be used as a transform step, a JMESPath function and a Jinja filter."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin

from ..diagnostics import ExpressionError, format_count
from ..runtime.codes import Code
from ..runtime.errors import suggest_name
from ..runtime.signatures import add_type_checks, parse_parameter_types
from .dataflow import FunctionDataflow
from .phrases import FunctionPhrase

Implementation = TypeVar("Implementation", bound=Callable[..., Any])
ENTRY_POINT_GROUP = "mapengine.transforms"
# Each registers its functions when it is imported.
_BUILT_IN_MODULES = ("jmespath_builtins", "transforms")
_ENGINE_PACKAGE = __name__.partition(".")[0]


@dataclass(frozen=True)
class Function:
    """All that the engine knows about one function. `runtime.signatures` describes the syntax of `signature`."""

    name: str
    signature: str
    implementation: Callable[..., Any]
    dataflow: FunctionDataflow = field(default_factory=FunctionDataflow)
    # How the generated docs describe a call. In a string, {0} and {1} are the arguments after the subject.
    phrase: FunctionPhrase = ""
    # Expressions and their results, which the manual shows and the tests check.
    examples: dict[str, Any] = field(default_factory=dict)
    # Whether a step or a filter passes its subject as the last argument instead of the first.
    takes_subject_last: bool = False
    # False if another package defines it. Its code can then change unnoticed, and its annotations are not trusted.
    is_built_in: bool = True

    @property
    def summary(self) -> str:
        """The implementation's docstring, which is the function's description in the manual."""
        return (self.implementation.__doc__ or "").strip()

    @property
    def return_type(self) -> Any:
        """The one Python type of its non-null results, or `Any` if there is no such type."""
        non_null_types = self._annotated_return_types - {NoneType}
        return next(iter(non_null_types)) if len(non_null_types) == 1 else Any

    @property
    def never_returns_null(self) -> bool:
        return self._annotated_return_types.isdisjoint({NoneType, Any})

    @cached_property
    def _annotated_return_types(self) -> set[Any]:
        if not self.is_built_in:
            return {Any}
        annotation = getattr(self.implementation, "__annotations__", {}).get("return", Any)
        alternatives = get_args(annotation) if isinstance(annotation, UnionType) else [annotation]
        return {get_origin(alternative) or alternative for alternative in alternatives}

    def get_argument_types(self, index: int) -> list[str]:
        """Return the JSON types that the argument at `index` may have."""
        parameter_types = parse_parameter_types(self.signature)
        return parameter_types[min(index, len(parameter_types) - 1)]

    def check_argument_count(self, argument_count: int) -> None:
        """Raise ExpressionError if the signature does not accept `argument_count` arguments."""
        parameter_count = len(parse_parameter_types(self.signature))
        required_count = parameter_count - self.signature.count("?")
        is_variadic = "..." in self.signature
        if argument_count < required_count or (argument_count > parameter_count and not is_variadic):
            message = (
                f"`{self.name}` takes ({self.signature}), but is given {format_count(argument_count, 'argument')}."
            )
            raise ExpressionError(message, self.name, code=Code.ARGUMENT_COUNT)

    def build_checked_function(self, null_passes: bool) -> Callable[..., Any]:
        """Return the implementation with its argument types checked. With `null_passes`, a rejected null gives null."""
        return add_type_checks(self.name, self.signature, self.implementation, null_passes)


_FUNCTIONS: dict[str, Function] = {}


def register_functions(*functions: Function) -> None:
    """Add `functions` to the registry. Raises ValueError if a name is registered already, or is not an identifier."""
    for function in functions:
        if not (function.name.isidentifier() and function.name.isascii()):
            raise ValueError(f"The function name {function.name!r} is not an ASCII identifier.")
        if function.name in _FUNCTIONS:
            raise ValueError(f"A function named {function.name!r} is already registered.")
        _FUNCTIONS[function.name] = function


def transform(
    name: str, signature: str, phrase: str = "", examples: dict[str, Any] | None = None
) -> Callable[[Implementation], Implementation]:
    """Return a decorator that registers a function with the default dataflow. The arguments are those of `Function`."""

    def register_implementation(implementation: Implementation) -> Implementation:
        is_built_in = str(getattr(implementation, "__module__", "")).startswith(f"{_ENGINE_PACKAGE}.")
        register_functions(
            Function(name, signature, implementation, phrase=phrase, examples=examples or {}, is_built_in=is_built_in)
        )
        return implementation

    return register_implementation


def restore_functions(functions: Iterable[Function]) -> None:
    """Register the entries of another process, replacing any with the same names. Workers and adapters call this."""
    _FUNCTIONS.update((function.name, function) for function in functions)


@cache
def load_built_in_functions() -> dict[str, Function]:
    """Register the built-in functions, and return the registry."""
    for module_name in _BUILT_IN_MODULES:
        import_module(f".{module_name}", __package__)
    return _FUNCTIONS


@cache
def list_functions() -> dict[str, Function]:
    """Register the built-in functions and those of other packages' entry points, and return the registry."""
    from importlib.metadata import entry_points  # slow, and not needed by a mapping with only built-in functions

    load_built_in_functions()
    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        entry_point.load()
    return _FUNCTIONS


def get_function(name: str, scope: Iterable[str] = ()) -> Function:
    """Return the entry for `name`, or raise ExpressionError. Its hint also considers each `definition()` in `scope`."""
    if name in _FUNCTIONS or name in load_built_in_functions() or name in list_functions():
        return _FUNCTIONS[name]
    definition_names = [key.removesuffix("()") for key in scope if key.endswith("()")]
    hint = suggest_name(name, [*definition_names, *_FUNCTIONS])
    raise ExpressionError(f"Unknown function `{name}`.", name, hint, code=Code.UNKNOWN_NAME)
