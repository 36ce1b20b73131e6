"""Records the steps of traced code, to locate each error and to show how each value was computed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from msgspec import Struct, field

from ..compiler.program import Program
from ..diagnostics import DataError, Problem, deduplicate_problems, preview_value
from ..ir.rules import Expression, Join, Rule
from ..readers.records import Record, SourceFile
from ..runtime import limits
from ..runtime.codes import Code
from ..runtime.errors import AlreadyReportedError, BadValue, NullResultError
from ..runtime.rows import Row
from ..runtime.values import NO_VALUE
from .rows import find_records

# A let can loop over a whole file, and its first iterations suffice to show how it works.
_MAX_FRAMES_PER_LET = 20


class Evaluation(Struct):
    """One evaluation of an expression. `reads` has the value at each path that it read."""

    expression: Expression
    reads: dict[str, Any] = field(default_factory=dict)
    value: Any = NO_VALUE


class Frame(Struct):
    """One application of a rule. Only the root frame has no rule."""

    rule: Rule | None
    is_let: bool = False
    # Whether the frame stays in its parent's `children`.
    is_recorded: bool = False
    evaluations: list[Evaluation] = field(default_factory=list)
    children: list["Frame"] = field(default_factory=list)
    result: Any = NO_VALUE
    # The records and files that were in scope.
    records: list[Record | SourceFile] = field(default_factory=list)


def iterate_frames(frame: Frame) -> Iterator[Frame]:
    """Yield the descendants of `frame`, parents first."""
    for child in frame.children:
        yield child
        yield from iterate_frames(child)


class Trace:
    def __init__(
        self, program: Program, regex_timeouts: list[Problem], scopes: Iterable[Row], records_frames: bool = False
    ) -> None:
        """`regex_timeouts` is shared by all traces of one process, and each timeout is appended to it."""
        self.problems: list[Problem] = []
        self.has_failed = False
        self.root = Frame(None, is_recorded=records_frames)
        # The variables in scope, the innermost last.
        self.variables: Row = {}
        self._program = program
        self._regex_timeouts = regex_timeouts
        self._frame_stack = [self.root]
        self._evaluation_stack: list[Evaluation] = []
        for scope in scopes:
            for name, value in scope.items():
                self.bind(name, value)

    def bind(self, name: str, value: Any) -> None:
        self.variables.pop(name, None)
        self.variables[name] = value

    def evaluate(self, expression: Expression, compute: Callable[[], Any]) -> Any:
        """Return `compute()`, and record it. Any failure is raised as a BadValue that names the expression."""
        evaluation = Evaluation(expression)
        self._frame_stack[-1].evaluations.append(evaluation)
        self._evaluation_stack.append(evaluation)
        try:
            evaluation.value = compute()
        except (AlreadyReportedError, DataError):
            raise
        except Exception as error:
            bad_value = _to_bad_value(error)
            bad_value.expression = bad_value.expression or expression
            raise bad_value from None
        finally:
            self._evaluation_stack.pop()
        return evaluation.value

    def read(self, path: str, value: Any) -> Any:
        """Return `value`, and record that the current expression read it at `path`."""
        if self._evaluation_stack:
            self._evaluation_stack[-1].reads[path] = value
        return value

    def result(self, value: Any) -> Any:
        """Return `value`, and record it as the result of the current rule."""
        self._frame_stack[-1].result = value
        return value

    @contextmanager
    def rule(self, rule: Rule, is_let: bool = False) -> Iterator[None]:
        """Open a frame for `rule`, and report an error in the block.

        Execution continues after a failed field. A failed let raises AlreadyReportedError, as other rules need it.
        """
        frame = self._open_frame(rule, is_let)
        try:
            yield
        except DataError:
            raise
        except Exception as error:
            self.has_failed = True
            if not isinstance(error, AlreadyReportedError):
                self._add_problem(self.build_problem(_to_bad_value(error)))
            if is_let:
                raise AlreadyReportedError from None
        finally:
            if frame.is_recorded:
                frame.records = self._list_records_in_scope()
            self._frame_stack.pop()

    def let(self, rule: Rule) -> AbstractContextManager[None]:
        return self.rule(rule, is_let=True)

    @contextmanager
    def row(self, rule: Rule, is_let: bool = False) -> Iterator[None]:
        """Open a frame as `rule` does, and restore the variables afterwards."""
        outer_variables = dict(self.variables)
        try:
            with self.rule(rule, is_let):
                yield
        finally:
            self.variables = outer_variables

    def definition(self, rule: Rule) -> AbstractContextManager[None]:
        return self.row(rule, is_let=True)

    def build_problem(self, error: BadValue) -> Problem:
        """Return `error` with its location in the mapping and in the input."""
        frame = self._frame_stack[-1]
        rule = frame.rule
        assert rule is not None
        message, path = _describe_error(error, rule)
        span = error.expression.span if error.expression else rule.span
        record = error.record or self._find_record_read_by(rule, error.expression)
        return Problem(
            message,
            place=span.narrow_to(path[-1]) if path else span,
            rule=rule.label,
            location=str(record.location) if record else "",
            value="" if error.value is NO_VALUE else preview_value(error.value, _find_last_read_path(frame)),
            hint=error.hint or _suggest_fallback(error, rule),
            code=error.code,
            path=path,
        )

    def _open_frame(self, rule: Rule, is_let: bool) -> Frame:
        parent = self._frame_stack[-1]
        is_over_limit = len(parent.children) >= _MAX_FRAMES_PER_LET and any(frame.is_let for frame in self._frame_stack)
        frame = Frame(rule, is_let, is_recorded=parent.is_recorded and not is_over_limit)
        if frame.is_recorded:
            parent.children.append(frame)
        self._frame_stack.append(frame)
        return frame

    def _add_problem(self, problem: Problem) -> None:
        """Append `problem`. Raises DataError at the regex timeout limit, since each timeout costs seconds."""
        self.problems.append(problem)
        if problem.code is not Code.REGEX_TIMEOUT:
            return
        self._regex_timeouts.append(problem)
        if len(self._regex_timeouts) >= limits.REGEX_TIMEOUT_COUNT:
            message = f"The conversion stopped at the limit of {limits.REGEX_TIMEOUT_COUNT} regex timeouts."
            raise DataError([*deduplicate_problems(self._regex_timeouts), Problem(message, code=Code.REGEX_TIMEOUT)])

    def _list_records_in_scope(self) -> list[Record | SourceFile]:
        return [record for value in self.variables.values() for record in find_records(value)]

    def _find_record_read_by(self, rule: Rule, expression: Expression | None) -> Record | SourceFile | None:
        """Return the innermost record in scope that `expression` reads, else that `rule` reads, else the outermost."""
        dataflow = self._program.dataflow
        records = self._list_records_in_scope()
        expression_sources = {read.source for read in dataflow.reads if read.expression is expression}
        rule_sources = {origin.source for origin in dataflow.value_origins.get(rule, ())}
        for source_names in (expression_sources, rule_sources):
            for record in reversed(records):
                if record.file.source in source_names:
                    return record
        return records[0] if records else None


def _to_bad_value(error: Exception) -> BadValue:
    if isinstance(error, BadValue):
        return error
    if isinstance(error, RecursionError):
        return BadValue("The record is nested too deeply to convert.", code=Code.RECORD_TOO_DEEP)
    return BadValue(f"The rule failed: {str(error) or type(error).__name__}.", code=Code.RULE_FAILED)


def _describe_error(error: BadValue, rule: Rule) -> tuple[str, tuple[str, ...]]:
    """Return the message of `error`, and the keys of the absent or null value that caused it."""
    if isinstance(error, NullResultError) and isinstance(rule.body, Expression) and not rule.steps:
        _, keys = rule.body.unwrapped_node.split_field_chain()
        return f"`{rule.body.text}` is null.", keys
    return error.message, error.path


def _find_last_read_path(frame: Frame) -> str:
    """Return the path that the frame read last. Its name tells whether the offending value is a credential."""
    for evaluation in reversed(frame.evaluations):
        if evaluation.reads:
            return next(reversed(evaluation.reads))
    return ""


def _suggest_fallback(error: BadValue, rule: Rule) -> str:
    if error.code not in (Code.FIELD_ABSENT, Code.VALUE_NULL):
        return ""
    if isinstance(rule.body, Join) or error.expression in (*rule.scope.sort, *rule.scope.distinct):
        return "If that is expected, give it a fallback with `||`."
    return "If that is expected, write `{maybe: ...}`, or give a `default`."
