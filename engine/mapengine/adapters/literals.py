"""Writes objects as the Python that makes them again. An object that is shared stays one object."""

import dataclasses
import inspect
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache
from types import ModuleType
from typing import Any

from ..ir.nodes import TRUE
from ..ir.symbols import Symbol
from ..runtime.values import NO_VALUE, NonFinite
from .tree_shaker import ENGINE, is_ours

# What an adapter calls its part of the engine.
RUNTIME = "_runtime"
_SCALARS = (str, bytes, int, float, type(None))
_SINGLETONS = {id(NO_VALUE): (f"{ENGINE}.runtime.values", "NO_VALUE"), id(TRUE): (type(TRUE).__module__, "TRUE")}


class Imports:
    """The imports of one generated module, in which the names `taken` mean something else."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)
        self._names: dict[tuple[str, str], str] = {}

    def add(self, module: str, name: str, alias: str = "") -> str:
        """Gives what to call it. Without a name, it is the module itself."""
        if (module, name) not in self._names:
            if not alias:
                alias = name or module.replace(".", "_")
                while alias in self._taken:
                    alias += "_"
            self._names[module, name] = alias
            self._taken.add(alias)
        return self._names[module, name]

    def lines(self) -> list[str]:
        whole, parts = [], defaultdict(list)
        for (module, name), alias in sorted(self._names.items()):
            spelt = (name or module) + f" as {alias}" * (alias != (name or module))
            if name:
                parts[f".{RUNTIME}{module.removeprefix(ENGINE)}" if is_ours(module) else module].append(spelt)
            else:
                whole.append(f"import {spelt}")
        modules = sorted(parts, key=lambda module: (module.startswith("."), module))
        return [*whole, *(f"from {module} import {', '.join(parts[module])}" for module in modules)]


def home_of(value: Any) -> tuple[str, str] | None:
    """The module and the name by which it can be imported."""
    if isinstance(value, ModuleType):
        package, _, name = value.__name__.rpartition(".")
        return (package, name) if package else (name, "")
    module, name = str(getattr(value, "__module__", "")), str(getattr(value, "__name__", ""))
    return (module, name) if getattr(sys.modules.get(module), name, None) is value else _SINGLETONS.get(id(value))


class Literals:
    """`known` has the code for some objects, by their ids. `lines` must run before any code that it gives."""

    def __init__(self, imports: Imports, known: dict[int, str], roots: Iterable[Any], longest: int = 1000) -> None:
        """Code above the length `longest` gets a name, since Python limits how deeply brackets nest."""
        self._imports, self._known, self._longest = imports, dict(known), longest
        self.lines: list[str] = []
        self._uses: Counter[int] = Counter()
        self._numbers: Counter[str] = Counter()
        self._unfinished: list[Symbol] = []
        pending = list(roots)
        while pending:
            self._uses[id(value := pending.pop())] += 1
            if self._uses[id(value)] == 1 and not self._is_atom(value):
                pending += _parts(value)

    def _is_atom(self, value: Any) -> bool:
        return id(value) in self._known or isinstance(value, (*_SCALARS, Enum)) or bool(home_of(value))

    def code(self, value: Any) -> str:
        code = self._code(value)
        # A name and the rule that defines it refer to each other, so a name is made first and filled in later.
        while self._unfinished:
            name = self._unfinished.pop()
            if members := ", ".join(f"{key}={self._code(each)}" for key, each in _later_fields(name).items()):
                self.lines.append(f"vars({self._known[id(name)]}).update({members})")
        return code

    def _code(self, value: Any) -> str:
        if id(value) in self._known:
            return self._known[id(value)]
        if isinstance(value, Enum):
            return f"{self._code(type(value))}.{value.name}"
        if isinstance(value, _SCALARS):
            return f"{self._code(NonFinite)}({str(value)!r})" if type(value) is NonFinite else repr(value)
        if home := home_of(value):
            return self._imports.add(*home)
        code = self._made(value)
        is_shared = self._uses[id(value)] > 1 and type(value) not in (tuple, frozenset)
        is_unfinished = isinstance(value, Symbol) and _later_fields(value)
        if not (is_shared or is_unfinished or len(code) > self._longest):
            return code
        self._numbers[kind := type(value).__name__.lower()] += 1
        name = self._known[id(value)] = f"{kind}_{self._numbers[kind]}"
        self.lines.append(f"{name} = {code}")
        self._unfinished += [value] if is_unfinished else []
        return name

    def _made(self, value: Any) -> str:
        code = self._code
        if type(value) is dict:
            return "{" + ", ".join(f"{code(key)}: {code(each)}" for key, each in value.items()) + "}"
        if type(value) is list:
            return f"[{', '.join(map(code, value))}]"
        if type(value) is tuple:
            return f"({', '.join(map(code, value))}{',' * (len(value) == 1)})"
        if type(value) in (set, frozenset):
            return f"{type(value).__name__}([{', '.join(sorted(map(code, value)))}])"
        arguments = (f"{key}={code(each)}" if key else code(each) for key, each in _arguments(value))
        return f"{code(type(value))}({', '.join(arguments)})"


def _parts(value: Any) -> list[Any]:
    if type(value) is dict:
        return [*value, *value.values()]
    if type(value) in (list, tuple, set, frozenset):
        return list(value)
    return [*(each for _, each in _arguments(value)), *(_later_fields(value).values() if type(value) is Symbol else ())]


def _later_fields(name: Symbol) -> dict[str, Any]:
    fresh = vars(Symbol(name.name, name.is_global))
    return {key: each for key, each in vars(name).items() if each != fresh[key]}


def _arguments(value: Any) -> Iterator[tuple[str, Any]]:
    """What its class must be given to make it: attributes of the parameters' names, where they are not the defaults."""
    kind: type = type(value)
    if not is_ours(kind.__module__):
        raise TypeError(f"a {kind.__name__} cannot be written as Python")
    for key, default in _defaults(kind).items():
        if not _is_same(each := getattr(value, key), default):
            yield ("" if default is inspect.Parameter.empty else key), each


@cache
def _defaults(kind: type) -> dict[str, Any]:
    parameters = list(inspect.signature(kind).parameters.values())
    defaults = {parameter.name: parameter.default for parameter in parameters}
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return defaults | {each.name: each.default_factory() for each in fields if callable(each.default_factory)}


def _is_same(value: Any, default: Any) -> bool:
    if type(value) is not type(default):
        return False
    return bool(vars(value) == vars(default) if dataclasses.is_dataclass(value) else value == default)
