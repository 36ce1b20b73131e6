"""Records how one expression uses abstract values, as reads of source paths."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ..diagnostics import Problem
from ..ir.patterns import FILE_FIELDS
from ..ir.rules import Expression, Rule
from ..runtime.codes import Code
from ..runtime.errors import suggest_name
from ..runtime.paths import ANY_KEY, PathStep
from .abstract_values import (
    PARAMS_SOURCE,
    AbstractValue,
    FileValue,
    ObjectValue,
    PathValue,
    exclude_containers,
    find_enum_origins,
    get_child_value,
    iterate_leaves,
    make_computed_value,
    select_path_values,
)
from .analysis_state import AnalysisState
from .dataflow import PathRead, ReadUse


class ReadRecorder:
    """Adds the reads of `expression`, which belongs to `rule`, to `state`."""

    def __init__(self, state: AnalysisState, rule: Rule, expression: Expression) -> None:
        self._state = state
        self._rule = rule
        self._expression = expression
        self.is_in_projection = False

    @contextmanager
    def enter_projection(self) -> Iterator[None]:
        """Record the reads inside the block as reads from each element of an array, which may lack the path."""
        was_in_projection = self.is_in_projection
        self.is_in_projection = True
        yield
        self.is_in_projection = was_in_projection

    def read_child(
        self, value: AbstractValue, step: PathStep, required: bool, use: ReadUse = ReadUse.TRAVERSED
    ) -> AbstractValue:
        """Record an access to the member or element of `value` at `step`, and return it."""
        if isinstance(step, str):
            self._check_key(value, step)
        for alternative in value:
            if isinstance(alternative, PathValue):
                self._add_read(alternative._replace(path=(*alternative.path, step)), use, required)
            elif isinstance(alternative, ObjectValue):
                self._state.accessed_members.update(key for key, _ in alternative.members if step in (key, ANY_KEY))
        return get_child_value(value, step)

    def read_value(self, value: AbstractValue, use: ReadUse = ReadUse.WHOLE) -> AbstractValue:
        """Record a use of every path in `value`, and return a value that is computed from it."""
        for leaf in select_path_values(iterate_leaves(value)):
            self._add_read(leaf, use, required=True)
        return make_computed_value(value)

    def read_truth(self, value: AbstractValue) -> AbstractValue:
        """Record a test of whether `value` is true, and return its outcome."""
        operands = exclude_containers(value)
        for operand in select_path_values(operands):
            self._add_read(operand, ReadUse.WHOLE, required=True, is_truth=True)
        return make_computed_value(operands)

    def read_condition(self, value: AbstractValue) -> AbstractValue:
        """Like `read_truth`, for a test that is a condition and not the left side of a fallback."""
        for source, path, loaded in select_path_values(value):
            if len(path) == 1:
                read = PathRead(source, path, ReadUse.WHOLE, False, loaded, self._rule, self._expression)
                self._state.condition_reads.append(read)
        return self.read_truth(value)

    def add_enum_values(self, value: AbstractValue, constants: Iterable[Any]) -> None:
        """Record that `value` is compared with the strings among `constants`."""
        strings = [constant for constant in constants if isinstance(constant, str)]
        for origin in find_enum_origins(value):
            self._state.enum_values[origin].update(strings)

    def add_fallback(self, value: AbstractValue, constant: Any) -> None:
        """Record that `constant` replaces `value` if that is absent. Only a non-null scalar is recorded."""
        if isinstance(constant, str | int | float):
            for path_value in select_path_values(value):
                self._state.fallbacks[path_value.origin].append(constant)

    def report_error(self, code: Code, message: str, fragment: str, hint: str = "") -> None:
        """Report a problem at the text `fragment` of the expression."""
        span = self._expression.span.narrow_to(fragment)
        self._state.problems.append(Problem(message, span, hint=hint, code=code))

    def _add_read(self, path_value: PathValue, use: ReadUse, required: bool, is_truth: bool = False) -> None:
        read = PathRead(
            source=path_value.source,
            path=path_value.path,
            use=use,
            required=required and not self.is_in_projection,
            loaded=path_value.loaded,
            rule=self._rule,
            expression=self._expression,
            required_somewhere=required and self.is_in_projection,
            is_truth=is_truth,
        )
        self._state.reads.append(read)

    def _check_key(self, value: AbstractValue, key: str) -> None:
        """Report an error if `value` is certainly `params` or a file, whose keys are declared, and `key` is not."""
        spec = self._state.spec
        match list(value):
            case [PathValue(source, ())] if source == PARAMS_SOURCE:
                declared_keys = list(spec.params)
                message = f"Unknown parameter `{key}`."
            case [FileValue(source)] if source in spec.sources:
                declared_keys = [*FILE_FIELDS, *spec.sources[source].captures]
                message = f"The files of source `{source}` have no attribute or capture `{key}`."
            case _:
                return
        if key not in declared_keys:
            self.report_error(Code.UNKNOWN_NAME, message, key, suggest_name(key, declared_keys))
