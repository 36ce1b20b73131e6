"""Compiles the expressions that run while a file is read: the `records` and `formerly` of a source."""

from collections.abc import Callable, Iterable
from typing import Any

from ...ir.rules import Expression
from ...ir.sources import MigrationRule, Source
from ...ir.symbols import Symbol
from ...runtime.paths import format_path
from ..linking import SourceModule, build_module_globals
from .context import EvaluationMode, ExpressionContext
from .expressions import ExpressionGenerator
from .names import NameAllocator


def compile_sources(sources: Iterable[Source]) -> SourceModule:
    """Set the compiled functions of `sources` and of their migration rules, and return the module that has them."""
    compiler = _FunctionCompiler()
    for source in sources:
        if source.records:
            source.select_records = compiler.compile_function(
                f"select {source.name} records", source.records, [source.content_symbol], EvaluationMode.STANDARD
            )
        for rule in source.migration_rules:
            _compile_migration_rule(compiler, rule, f"{source.name} {format_path(rule.path)}")
    return compiler.build_module()


class _FunctionCompiler:
    """Defines functions of one expression each in a shared namespace."""

    def __init__(self) -> None:
        self._names = NameAllocator()
        self._generator = ExpressionGenerator(self._names)
        self._definitions: list[str] = []
        self._namespace: dict[str, Any] = {}

    def compile_function(
        self,
        label: str,
        expression: Expression,
        parameters: list[Symbol],
        mode: EvaluationMode = EvaluationMode.STRICT,
    ) -> Callable[..., Any]:
        name = self._names.allocate_global(label)
        with self._names.open_scope():
            parameter_list = ", ".join(map(self._names.resolve_symbol, parameters))
            body = self._generator.generate_value(expression.node, ExpressionContext(mode))
        definition = f"def {name}({parameter_list}):\n    return {body}\n"
        self._definitions.append(definition)
        self._namespace |= build_module_globals(self._generator.called_functions)
        exec(definition, self._namespace)
        function: Callable[..., Any] = self._namespace[name]
        return function

    def build_module(self) -> SourceModule:
        return SourceModule("\n\n".join(self._definitions), self._namespace, self._generator.called_functions)


def _compile_migration_rule(compiler: _FunctionCompiler, rule: MigrationRule, label: str) -> None:
    if rule.when:
        rule.applies = compiler.compile_function(f"is legacy {label}", rule.when, [rule.record, rule.value])
    if rule.computed:
        rule.compute = compiler.compile_function(f"compute {label}", rule.computed, [rule.record])
    rule.conversions = [
        compiler.compile_function(f"convert {label} {step.name}", step.call, [rule.value]) for step in rule.steps
    ]
