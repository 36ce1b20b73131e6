"""Finds the part of the engine that some code needs, by following its imports down to single definitions.

A method stays if any code that stays reads an attribute of its name, on whatever object. So vendored code
must not call a method by a computed name.
"""

import ast
import copy
import sys
from collections.abc import Collection, Iterable, Iterator
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

ENGINE = __name__.partition(".")[0]
_ROOT = Path(__file__).parent.parent
Import = ast.Import | ast.ImportFrom
# They call no method of a subclass, except those with double underscores.
_PLAIN_BASES = {"object", "tuple", "Generic", "Enum", "Exception", "BaseException"}
_BY_NAME = ("getattr", "hasattr", "attrgetter", "methodcaller")


class Pruner:
    """`alias` is the package as which the code given imports the engine, relative to itself.

    Where a function imports one of the `unused`, that part of it raises an error instead. The classes
    `handed_out` keep their public methods, for the package's users.
    """

    def __init__(self, roots: Iterable[str], alias: str, unused: Collection[str], handed_out: Iterable[type]) -> None:
        self._unused = unused
        self._modules: dict[str, _Module] = {}
        self._attributes = {name for each in handed_out for name in dir(each) if not name.startswith("_")}
        # The modules of other distributions that what stays imports.
        self.libraries: set[str] = set()
        for tree in map(ast.parse, roots):
            self._attributes.update(_attributes_in(tree))
            for node in ast.walk(tree):
                if isinstance(node, ast.ImportFrom) and node.level:
                    first, dot, rest = (node.module or "").partition(".")
                    for each in node.names if first == alias else ():
                        self._need(ENGINE + dot + rest, each.name)
                elif isinstance(node, Import):
                    self._follow(node, node.names, ENGINE)
        while due := [(module, node) for module in self._modules.values() for node in module.due(self._attributes)]:
            for module, node in due:
                self._keep(module, node)

    def files(self) -> Iterator[tuple[str, str]]:
        for _, module in sorted(self._modules.items()):
            yield module.path.relative_to(_ROOT).as_posix(), module.text()

    def _module(self, name: str) -> "_Module":
        if name not in self._modules:
            self._modules[name] = _Module(name, self._unused)
            self._module(name.rpartition(".")[0] or name)
        return self._modules[name]

    def _need(self, module: str, name: str) -> None:
        if _path_of(f"{module}.{name}"):
            self._module(f"{module}.{name}").is_an_object = True
        else:
            self._module(module).wanted.add(name)

    def _keep(self, module: "_Module", node: ast.AST) -> None:
        module.kept.add(node)
        if isinstance(node, ast.alias):
            self._follow(module.imports[node], [node], module.package)
            return
        for part in module.parts_of(node):
            self._attributes.update(_attributes_in(part))
            for inner in ast.walk(part):
                if isinstance(inner, ast.Name):
                    module.wanted.add(inner.id)
                    if isinstance(node, ast.ClassDef):  # its body can name a method without a dot
                        self._attributes.add(inner.id)
                elif isinstance(inner, Import):
                    self._follow(inner, inner.names, module.package)

    def _follow(self, statement: Import, names: list[ast.alias], package: str) -> None:
        for each in names:
            if isinstance(statement, ast.ImportFrom) and statement.level:
                self._need(_source_of(statement, package), each.name)
            else:
                library = each.name if isinstance(statement, ast.Import) else statement.module or ""
                if library.partition(".")[0] not in sys.stdlib_module_names:
                    self.libraries.add(library)


class _Module:
    def __init__(self, name: str, unused: Collection[str]) -> None:
        path = _path_of(name)
        assert path
        self.name, self.path = name, path
        self.package = name if path.stem == "__init__" else name.rpartition(".")[0]
        self._lines = _without_imports(path.read_text("utf-8"), self.package, unused)
        self._body = ast.parse("\n".join(self._lines)).body
        self.imports = {each: node for node in self._body if isinstance(node, Import) for each in node.names}
        statements = (node for node in self._body if not isinstance(node, Import))
        self._defines = {node: _names_defined(node) for node in [*self.imports, *statements]}
        self._methods = {node: self._optional_methods(node) for node in self._body if isinstance(node, ast.ClassDef)}
        self.wanted: set[str] = set()
        self.kept: set[ast.AST] = set()
        # Whether it is imported whole, so that its names are read as attributes.
        self.is_an_object = False

    def due(self, attributes: set[str]) -> Iterator[ast.AST]:
        """What must stay, and is not yet known to. A statement that defines nothing is there for its effect."""
        for node, names in self._defines.items():
            if node not in self.kept:
                if not names or names & self.wanted or (self.is_an_object and names & attributes):
                    yield node
            elif isinstance(node, ast.ClassDef):
                yield from (each for each in self._methods[node] if each.name in attributes and each not in self.kept)

    def parts_of(self, node: ast.AST) -> list[ast.AST]:
        """Return the parts of the statement `node` whose names are needed as soon as it is kept."""
        match node:
            case ast.If(test=ast.Name("TYPE_CHECKING")):
                return [node.test, *node.orelse]
            case ast.ClassDef():
                return [part for part in ast.iter_child_nodes(node) if part not in self._methods[node]]
        return [node]

    def _optional_methods(self, node: ast.ClassDef) -> list[ast.FunctionDef]:
        """Return the methods that may be dropped: none if a base class from another package could call them."""
        bases = getattr(import_module(self.name), node.name).__mro__ if node.bases else ()
        is_foreign = any(each.__name__ not in _PLAIN_BASES and not is_ours(each.__module__) for each in bases)
        if is_foreign:
            return []
        return [each for each in node.body if isinstance(each, ast.FunctionDef) and not each.name.startswith("__")]

    def text(self) -> str:
        """Each statement that stays, as it was written, with the comments and blank lines above it."""
        return "\n".join(self._written(self._body, 0)).strip("\n") + "\n"

    def _written(self, body: list[ast.stmt], start: int, dropped: Iterable[ast.AST] = ()) -> Iterator[str]:
        is_module, gap = body is self._body, False
        for node in body:
            above, lines = self._lines[start : node.lineno - 1], self._lines[start : node.end_lineno]
            if isinstance(node, Import):
                lines = self._import_lines(node, above, lines)
            elif node in dropped or (is_module and node not in self.kept):
                lines = []
            elif isinstance(node, ast.ClassDef) and (unused := set(self._methods.get(node, ())) - self.kept):
                members = list(self._written(node.body, node.lineno, unused))
                lines = [*above, self._lines[node.lineno - 1], *(members or ["    pass"])]
            # The blank line that opened a group passes to the first of it that stays.
            yield from [""] * (gap and bool(lines and lines[0])) + lines
            gap = not lines and (gap or "" in above)
            start = node.end_lineno or start

    def _import_lines(self, node: Import, above: list[str], lines: list[str]) -> list[str]:
        shorter = copy.copy(node)
        shorter.names = [each for each in node.names if each in self.kept]
        return lines if shorter.names == node.names else [*above, ast.unparse(shorter)] if shorter.names else []


def _without_imports(source: str, package: str, unused: Collection[str]) -> list[str]:
    """Its lines. A block that would fail at such an import fails at once, unless it can return before."""
    lines: list[str | None] = [*source.split("\n")]
    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    for node in (inner for function in functions for inner in ast.walk(function)):
        for block in (each for _, each in ast.iter_fields(node) if isinstance(each, list)):
            for at, statement in enumerate(block):
                imported = _imported(statement, package) if isinstance(statement, Import) else ()
                if name := next(
                    (each for each in unused for full in imported if f"{full}.".startswith(f"{each}.")), ""
                ):
                    while at and isinstance(block[at - 1], Import | ast.Expr | ast.Assign | ast.FunctionDef):
                        at -= 1
                    first, last = block[at].lineno - 1, block[-1].end_lineno
                    if lines[first] is not None:
                        message = f"This adapter does not include {name.removeprefix(ENGINE + '.')}."
                        failing = f'{" " * statement.col_offset}raise ModuleNotFoundError("{message}")'
                        lines[first:last] = [failing, *[None] * (last - first - 1)]
                    break
    return [line for line in lines if line is not None]


def _imported(statement: Import, package: str) -> list[str]:
    above = f"{_source_of(statement, package)}." if isinstance(statement, ast.ImportFrom) else ""
    return [above + each.name for each in statement.names]


def is_ours(module: str) -> bool:
    return module.partition(".")[0] == ENGINE


def _source_of(statement: Import, package: str) -> str:
    if isinstance(statement, ast.Import):
        return statement.names[0].name
    return resolve_name("." * statement.level + (statement.module or ""), package)


def _path_of(module: str) -> Path | None:
    base = _ROOT.joinpath(*module.split(".")[1:])
    found = (path for path in (base / "__init__.py", Path(f"{base}.py")) if path.is_file())
    # A file system that ignores case would take the class `Known` for the module `known`.
    return next(found, None) if module.islower() else None


def _names_defined(node: ast.AST) -> set[str]:
    match node:
        case ast.alias(name, asname):
            return {asname or name.partition(".")[0]}
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.With(body=body) if all(isinstance(each, Import) for each in body):
            return {name for each in ast.walk(node) if isinstance(each, ast.alias) for name in _names_defined(each)}
        case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            return {each.id for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)}
    return set()


def _attributes_in(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            yield node.attr
        elif isinstance(node, ast.MatchClass):
            yield from node.kwd_attrs
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _BY_NAME:
            yield from (str(each.value) for each in node.args if isinstance(each, ast.Constant))
