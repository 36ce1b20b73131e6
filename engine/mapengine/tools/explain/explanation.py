"""Renders the trace of one output record: each field's value, its rule, and the input that it read."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...compiler.linking import FunctionKind
from ...diagnostics import format_count, format_display_path, preview_value
from ...executor.partition import DocumentPlan
from ...executor.replay import Replay, replay_header
from ...executor.rows import find_records
from ...executor.tracing import Evaluation, Frame, iterate_frames
from ...ir import nodes
from ...ir.rules import Cases, Constant, Expression, Fields, Items, Join, Rest, Rule
from ...ir.symbols import Symbol
from ...readers.records import Record, SourceFile
from ...runtime.paths import format_path
from ...runtime.values import NO_VALUE

_MAX_LINES_PER_VARIABLE = 60
_MAX_EVALUATIONS_PER_FRAME = 30
_MAX_READS_PER_EVALUATION = 12


def get_field_path(label: str) -> str:
    """Return a rule's field within an item: `grader_results.score` for `results[].grader_results[].score`."""
    return label.partition("[].")[2].replace("[]", "")


class Explanation:
    def __init__(self, plan: DocumentPlan, replay: Replay) -> None:
        self._plan = plan
        self._replay = replay
        self._program = plan.context.program
        self._variables = replay.trace.variables
        # The number by which each cited location is listed under "Input".
        self._citations: dict[str, int] = {}
        # The variables that the lines so far have read, in order of first use.
        self._used_symbols: dict[Symbol, None] = {}

    def render(self, record_id: str, field: str) -> str:
        """Return the redacted explanation of all fields, or only of `field`. Return "" if no rule writes that."""
        item_frame = self._replay.trace.root.children[0]
        field_lines = list(self._describe_fields(item_frame, _resolve_field(item_frame, field)))
        if not field_lines:
            return ""
        lines = [self._format_heading(record_id), "", *field_lines]
        if variable_lines := list(self._describe_variables()):
            lines += ["", "Names used", "", *variable_lines]
        if self._citations:
            lines += ["", "Input", "", *(f"[{number}] {location}" for location, number in self._citations.items())]
        lines += [f"\nerror: {problem}" for problem in self._replay.trace.problems]
        return str(self._replay.redactor.redact("\n".join(lines) + "\n"))

    def _format_heading(self, record_id: str) -> str:
        target = self._program.targets[self._plan.output.name]
        header_trace = replay_header(self._plan, {list_key: [] for list_key in self._plan.lists})
        document_ids = [
            frame.result
            for frame in iterate_frames(header_trace.root)
            if frame.rule and frame.rule.label == target.document_id_key and frame.result is not NO_VALUE
        ]
        document_id = document_ids[0] if document_ids else self._plan.output.name
        item = self._replay.item
        if isinstance(item, dict) and target.attempt_key in item:
            record_id += f", {target.attempt_key} {item[target.attempt_key]}"
        return f"== {record_id} in the {target.title} {document_id}"

    def _describe_fields(self, parent: Frame, field: str) -> Iterator[str]:
        for frame in parent.children:
            if frame.rule is None or frame.is_let:
                continue
            field_path = get_field_path(frame.rule.label)
            label = frame.rule.label.partition("[].")[2]
            is_selected = not field or _is_within_field(field_path, field)
            if frame.rule is parent.rule or _builds_structure(frame.rule):
                if is_selected and field_path and frame.evaluations:
                    yield from self._describe_frame(frame, label, is_structure=True)
                yield from self._describe_fields(frame, field)
            elif is_selected:
                yield from self._describe_frame(frame, label)

    def _describe_frame(self, frame: Frame, label: str, is_structure: bool = False) -> Iterator[str]:
        """Yield the result and the steps of a frame. The fields of a structure are described separately."""
        assert frame.rule
        frames = [frame] if is_structure else [frame, *iterate_frames(frame)]
        result = next((inner.result for inner in frames if inner.result is not NO_VALUE), NO_VALUE)
        # A loop whose elements are spliced into another list has no value of its own.
        is_spliced = frame.rule.scope.loops and result is NO_VALUE and not frame.is_let
        if frame.children and (is_structure or is_spliced):
            yield f"{label} applies"
        elif result is NO_VALUE:
            yield f"{label} is omitted"
        else:
            yield f"{label} = {self._format_value(result, label, shows_members=not frame.is_let)}"

        applied_rule = frames[1].rule if isinstance(frame.rule.body, Cases) and len(frames) > 1 else None
        span = (applied_rule or frame.rule).span
        yield f"    rule   {format_display_path(span.file)}:{span.line}"
        for inner in frames:
            yield from self._describe_steps(inner)

    def _describe_steps(self, frame: Frame) -> Iterator[str]:
        rule = frame.rule
        assert rule
        if isinstance(rule.body, Join):
            # A join evaluates its keys for every candidate, which says nothing about the one that it selected.
            for expression in rule.iterate_body_expressions():
                self._use_symbols(expression, excluded=rule.body.candidate)
        else:
            for evaluation in islice(frame.evaluations, _MAX_EVALUATIONS_PER_FRAME):
                yield from self._describe_evaluation(frame, rule, evaluation)
        if frame.result is NO_VALUE:
            return
        if rule.lookup_table is not None:
            yield f"    lookup → {preview_value(frame.result)}"
        if isinstance(rule.body, Constant) and frame.result != rule.default:
            yield "    a constant"

    def _describe_evaluation(self, frame: Frame, rule: Rule, evaluation: Evaluation) -> Iterator[str]:
        expression = evaluation.expression
        self._use_symbols(expression)
        for path, value in islice(evaluation.reads.items(), _MAX_READS_PER_EVALUATION):
            value_text = "absent or null" if value is None else self._format_value(value, path)
            yield f"    read   {path} = {value_text}{self._format_origin(frame, expression, path)}"

        result_text = "failed" if evaluation.value is NO_VALUE else self._format_value(evaluation.value, rule.label)
        expression_text = "the template" if expression.is_template else " ".join(expression.text.split())
        body_expression = rule.body.subject if isinstance(rule.body, Rest) else rule.body
        if step := next((step for step in rule.steps if step.call is expression), None):
            yield f"    step   {step.name} → {result_text}"
        elif expression != body_expression:
            yield f"    test   {expression_text} → {result_text}"
        elif expression_text not in evaluation.reads:
            yield f"    value  {expression_text} → {result_text}"

    def _format_origin(self, frame: Frame, expression: Expression, path_text: str) -> str:
        """Return the source path and the cited record behind a path of `expression`, or "" if it reads no record."""
        if path_text.startswith("params."):
            return ""
        last_key = path_text.rpartition(".")[2].strip('"')
        candidates = [
            (read, record)
            for read in self._program.dataflow.reads
            if read.expression is expression and read.path[-1:] == (last_key,)
            for record in reversed(frame.records)
            if record.file.source == read.source
        ]
        if not candidates:
            return ""
        # A variable can stand for the fields of two sources. The record that has the field is the one.
        read, record = next(((read, record) for read, record in candidates if read.path[0] in record), candidates[0])
        return f"   ({format_path(read.path)} in {self._cite_record(record)})"

    def _format_value(self, value: Any, key: str, shows_members: bool = False) -> str:
        """Return a preview of `value`. An intermediate object is only summarized, since it may hold ignored fields."""
        if isinstance(value, Record | SourceFile):
            return self._cite_record(value)
        if isinstance(value, dict) and not shows_members:
            if records := find_records(value):
                return f"the row of {self._cite_record(records[0])}"
            return f"an object with {format_count(len(value), 'key')}"
        if isinstance(value, list) and not shows_members and any(isinstance(item, dict | list) for item in value):
            return f"a list of {len(value):,}"
        return preview_value(self._replay.redactor.redact(value), key)

    def _cite_record(self, record: Record | SourceFile) -> str:
        number = self._citations.setdefault(str(record.location), len(self._citations) + 1)
        return f"[{number}]"

    def _use_symbols(self, expression: Expression, excluded: Symbol | None = None) -> None:
        for node in expression.node.walk():
            if isinstance(node, nodes.Reference) and not node.symbol.is_global and node.symbol is not excluded:
                self._used_symbols[node.symbol] = None

    def _describe_variables(self) -> Iterator[str]:
        """Yield how each used variable got its value. Describing one can use further variables."""
        described: set[Symbol] = set()
        while symbol := next((symbol for symbol in self._used_symbols if symbol not in described), None):
            described.add(symbol)
            frames = self._find_let_frames(symbol)
            for frame in frames:
                lines = self._describe_frame(frame, symbol.name)
                yield from islice(lines, _MAX_LINES_PER_VARIABLE)
                if next(lines, None):
                    yield "    … and further steps"
            if not frames and symbol.name in self._variables and symbol is not self._program.spec.params_symbol:
                yield f"{symbol.name} = {self._format_value(self._variables[symbol.name], symbol.name)}"

    def _find_let_frames(self, symbol: Symbol) -> list[Frame]:
        """Return the frames of a let: from the item's trace or, if a table computed it, from a replay of the let."""
        for let in self._program.spec.find_definitions(symbol):
            frames = [frame for frame in iterate_frames(self._replay.trace.root) if frame.rule is let and frame.is_let]
            if frames:
                return frames
            variables = self._variables
            _, trace = self._plan.context.replay_function(FunctionKind.VALUE, let, variables, scopes=(variables,))
            frames = trace.root.children[0].children
            if frames and not trace.has_failed:
                return frames
        return []


def _resolve_field(item_frame: Frame, field: str) -> str:
    """Return the full path of `field`. `score` means `grader_results.score`, unless the item has its own `score`."""
    field = field.replace("[]", "")
    paths = [
        get_field_path(frame.rule.label) for frame in iterate_frames(item_frame) if frame.rule and not frame.is_let
    ]
    if not field or any(_is_within_field(path, field) for path in paths):
        return field
    return next((path for path in paths if f".{field}." in f".{path}."), field)


def _is_within_field(path: str, field: str) -> bool:
    return f"{path}.".startswith(f"{field}.")


def _builds_structure(rule: Rule) -> bool:
    return any(isinstance(inner.body, Fields | Items) for inner in rule.walk())
