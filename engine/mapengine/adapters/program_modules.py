"""Writes a program as modules that need neither the loader nor the compiler."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType, SimpleNamespace
from typing import Any

from ..compiler.linking import FUNCTIONS_NAMESPACE, NULL_SAFE_NAMESPACE, LinkedModule
from ..compiler.program import Program
from ..diagnostics import MappingError, Problem
from ..functions.registry import Function, get_function, restore_functions
from ..ir import nodes
from ..ir.mapping import MappingSpec
from ..runtime.codes import Code
from ..runtime.signatures import add_type_checks
from ..tools.python_listing import format_python
from .literals import Imports, Literals, home_of

_RULES = '"""Data: the rules of the mapping, as mapengine loaded them. Joins, checks and error messages read them."""'
_SOURCES = '"""Selects the records in each file, and migrates legacy records to the current schema."""'
_LEAN = '''"""The conversion, compiled from the mapping: a function for each table, document and record.

`engine` is the running conversion, and each `..._RULE` the part of the mapping that it needs for a join, a lookup or a
count. `functions` has the functions of expressions, and `null_safe` their variants that return None for None.
"""'''


def program_files(program: Program) -> Iterator[tuple[str, str]]:
    lean = _Code.of(program.untraced)
    assert program.source_module
    sources, imports = _Code(program.source_module.source, program.source_module.namespace), Imports()
    known = {id(value): imports.add("._sources", name) for name, value in sources.defined.items()}
    texts = {file: f"text_{number}" for number, file in enumerate(program.texts.texts_by_file, 1)}
    known |= {id(program.texts.texts_by_file[file]): name for file, name in texts.items()}
    data = {"SPEC": program.spec, "LEAN": lean.data, "FUNCTIONS": _list_called_functions(program.spec)}
    literals = Literals(imports, known, data.values())
    ending = [f"{name} = {literals.code(value)}" for name, value in data.items()]
    # The analysis reads the entries. Registering only these keeps the other implementations out of the package.
    ending.append(f"{imports.add(restore_functions.__module__, restore_functions.__name__)}(FUNCTIONS)")
    path = imports.add("pathlib", "Path")
    reading = [f"{name} = {path}(__file__).with_name({file!r}).read_text('utf-8')" for file, name in texts.items()]
    yield "_rules.py", "\n".join([_RULES, "", *imports.lines(), "", *reading, *literals.lines, *ending, ""])
    rules = {id(rule): f"SPEC.rules[{rule.index}]" for rule in program.spec.rules}
    yield "conversion.py", format_python(lean.text(_LEAN, "LEAN", program.untraced, rules))
    if sources.defined:
        yield "_sources.py", format_python(sources.text(_SOURCES))


class _Code:
    """Generated code, with the globals that the compiler gave it."""

    def __init__(self, source: str, namespace: dict[str, Any]) -> None:
        tree = ast.parse(source)
        self._body = source.split("\n", tree.body[0].end_lineno or 0)[-1] if ast.get_docstring(tree) else source
        own = {name for node in tree.body for name in _assigned(node)}
        read = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - own
        self._names = read | own
        self.defined = {name: value for name, value in namespace.items() if name in own}
        self._given = {name: value for name, value in namespace.items() if name in read}
        # What cannot be imported from the engine is a part of the rules.
        self.data = {name: value for name, value in self._given.items() if not home_of(value)}

    @classmethod
    def of(cls, module: LinkedModule) -> "_Code":
        return cls(module.source, next(iter(module.functions.values())).__globals__)

    def text(
        self, about: str, data: str = "", module: LinkedModule | None = None, rules: dict[int, str] | None = None
    ) -> str:
        imports, opening, ending = Imports(self._names), [], []
        for name, value in self._given.items():
            if name in self.data:
                opening.append(f"{name} = {imports.add('._rules', data)}[{name!r}]")
            elif isinstance(value, ModuleType) and name in (FUNCTIONS_NAMESPACE, NULL_SAFE_NAMESPACE):
                opening.append(f"{name} = {_functions(value, name == NULL_SAFE_NAMESPACE, imports)}")
            elif home := home_of(value):
                imports.add(*home, alias=name)
        if module:
            spec = imports.add("._rules", "SPEC")
            known = {key: code.replace("SPEC", spec) for key, code in (rules or {}).items()}
            known |= {id(value): name for name, value in self.defined.items()}
            literals = Literals(imports, known, [index := module._replace(source="")], longest=sys.maxsize)
            code = literals.code(index)
            ending = [*literals.lines, f"MODULE = {code}"]
        return "\n".join([about, "", *imports.lines(), "", *opening, "", "", self._body.strip(), "", "", *ending, ""])


def _assigned(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [each.asname or each.name.partition(".")[0] for each in node.names]
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]


def _list_called_functions(spec: MappingSpec) -> list[Function]:
    """Return the registry entries of the functions that `spec` calls, without their examples."""
    expressions = [expression for rule in spec.rules for expression in rule.iterate_own_expressions()]
    for source in spec.sources.values():
        expressions.extend(filter(None, [source.records]))
        for migration in source.migration_rules:
            expressions.extend(filter(None, [migration.when, migration.computed]))
    all_nodes = (node for expression in expressions for node in expression.node.walk())
    names = {node.function_name for node in all_nodes if isinstance(node, nodes.Call)}
    functions = [replace(get_function(name), examples={}) for name in sorted(names)]
    for function in functions:
        _locate_implementation(function)
    return functions


def _locate_implementation(function: Function) -> tuple[str, str]:
    """Return the module and the name of the implementation of `function`. Raises MappingError if it has none."""
    location = home_of(function.implementation)
    if location is None:
        message = f"An adapter cannot import the transform `{function.name}`: it is not a module-level function."
        hint = "Define it with `def`, at the top level of its module."
        raise MappingError([Problem(message, hint=hint, code=Code.ADAPTER_UNSUPPORTED)])
    return location


def _functions(holder: ModuleType, null_passes: bool, imports: Imports) -> str:
    """Each is imported by itself, so that the package has only those that the mapping calls."""
    members = []
    checker = imports.add(add_type_checks.__module__, add_type_checks.__name__)
    for function in map(get_function, sorted(vars(holder).keys() - vars(ModuleType("")).keys())):
        implementation = imports.add(*_locate_implementation(function))
        arguments = f"{function.name!r}, {function.signature!r}, {implementation}, {null_passes}"
        members.append(f"{function.name!r}: {checker}({arguments})")
    return f"{imports.add('types', SimpleNamespace.__name__)}(**{{{', '.join(members)}}})"
