"""In-memory conversion: the part of the Python API that standalone adapters also contain."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from .common.config import DEFAULT_CONFIG
from .common.gc_control import suspend_gc
from .diagnostics import DataError, MappingError, Problem, format_display_path
from .drift.checker import DriftChecker
from .executor.context import RuntimeContext
from .executor.conversion import Conversion
from .executor.document_sinks import DocumentSink, MemorySink
from .executor.entry_points import build_entry_function, extract_single_item, group_arguments_by_source
from .executor.options import ExecutionOptions
from .executor.report import Report
from .parameters import resolve_encodings, resolve_params, validate_encoding
from .readers.errors import DecodeError
from .readers.exhaustion import locate_exhaustion
from .readers.formats.registry import read_file_content
from .readers.memory_input import split_inputs
from .readers.pipes import spool_pipes
from .runtime.codes import Code
from .targets.evalport.sdk_objects import EvalPortDocuments

if TYPE_CHECKING:
    from concurrent.futures import Executor

PathLike = str | os.PathLike[str]
Params = dict[str, Any] | None
# One encoding for all text files, or a dict of encodings by source.
Encoding = str | dict[str, str]
Document = dict[str, Any]


@dataclass
class Converted(EvalPortDocuments):
    """The result of `apply`: the documents by file name, and the report."""

    documents: dict[str, Document]
    report: Report


class Sample(list[str]):
    """The paths of a mapping's sample. Passing it as the only input also selects the parameters' sample values."""


class Converter:
    _config = DEFAULT_CONFIG

    def __init__(self, drift_checker: DriftChecker) -> None:
        self._drift_checker = drift_checker
        self._program = drift_checker.program
        self._spec = drift_checker.program.spec

    def apply(
        self,
        *inputs: Any,
        records: dict[str, Any] | None = None,
        params: Params = None,
        keep_going: bool = False,
        jobs: int = 1,
        executor: "Executor | None" = None,
        encoding: Encoding = "",
    ) -> Converted:
        """Convert `inputs` (paths or records) and `records` (by source name), without writing any file.

        Raises DataError for invalid input, and MappingError for invalid arguments.
        """
        with self._create_options(
            inputs, params, encoding, records, jobs=jobs, keep_going=keep_going, executor=executor
        ) as options:
            conversion = self._convert(options, MemorySink())
            documents = {document.name: document.to_data() for document in conversion.documents}
            return Converted(documents, conversion.build_report())

    @cached_property
    def entry_points(self) -> SimpleNamespace:
        """The mapping's entry points as attributes. Each is a function from single records to one output item."""
        entry_points = self._spec.entry_points.items()
        return SimpleNamespace(
            **{name: build_entry_function(entry_point, self.convert_one) for name, entry_point in entry_points}
        )

    def convert_one(self, name: str, arguments: dict[str, Any], params: Params = None) -> Document:
        """Return the item that the entry point `name` gives for `arguments`, validated and redacted as by `apply`."""
        entry_point = self._spec.entry_points[name]
        records = group_arguments_by_source(self._spec, entry_point, arguments)
        with self._create_options((), entry_point.params | (params or {}), "", records) as options:
            return extract_single_item(entry_point, self._convert(options, MemorySink()))

    @contextmanager
    def _create_options(
        self,
        inputs: tuple[Any, ...],
        params: Params,
        encoding: Encoding,
        records: dict[str, Any] | None = None,
        **overrides: Any,
    ) -> Iterator[ExecutionOptions]:
        """Validate the arguments of a call, and yield options whose paths are valid inside the block.

        `overrides` sets further fields of the options; a value of None keeps the default.
        """
        is_sample = len(inputs) == 1 and isinstance(inputs[0], Sample) and records is None
        if is_sample and not inputs[0]:
            message = "No input was given, and the mapping has no `sample`."
            raise MappingError([Problem(message, hint="Pass the paths to convert.", code=Code.INPUT_REQUIRED)])
        if not inputs and records is None:
            hint = "To convert the sample, pass `mapping.sample`."
            raise MappingError([Problem("No input was given.", hint=hint, code=Code.INPUT_REQUIRED)])
        self._drift_checker.require_files()
        resolved_params = resolve_params(self._spec, params or {}, is_sample)
        context = RuntimeContext(self._program, ExecutionOptions([], resolved_params))
        input_paths, memory_files = split_inputs(self._spec, inputs, records or {}, context.render_layout)
        if context.stats.problems:
            raise DataError(context.stats.problems)
        encodings = resolve_encodings(self._spec.sources, encoding)
        with resolve_input_paths(input_paths) as paths, suspend_gc():
            options = ExecutionOptions(paths, resolved_params, memory_files, is_sample, encodings, self._config)
            yield replace(options, **{name: value for name, value in overrides.items() if value is not None})

    def _convert(self, options: ExecutionOptions, sink: DocumentSink) -> Conversion:
        """Run a conversion with its drift check. Raises DataError if either finds an error."""
        conversion, problems = self._drift_checker.convert(options, sink)
        if problems:
            raise DataError([*problems, *self._suggest_mappings(options.paths, problems)])
        return conversion

    def _suggest_mappings(self, paths: list[str], problems: list[Problem]) -> list[Problem]:
        """Return diagnostics that name other mappings for `paths`, which failed with `problems`, if there are any."""
        return []


def read(path: PathLike, encoding: str = "") -> Any:
    """Return the content of a file in any supported format, as JSON values. Raises DataError if it is unreadable."""
    validate_encoding(encoding)
    with resolve_input_paths([os.fspath(path)]) as (file_path,):
        try:
            return read_file_content(os.path.abspath(file_path), encoding)
        except DecodeError as error:
            raise DataError([error.to_problem()]) from None


@contextmanager
def resolve_input_paths(paths: Iterable[str]) -> Iterator[list[str]]:
    """Yield `paths` with each pipe replaced by a temporary file. Raises MappingError if a path does not exist.

    Running out of memory or stack inside the block becomes an error that names an input file.
    """
    with spool_pipes(paths) as resolved_paths:
        problems = [
            Problem("No such file or directory.", location=format_display_path(path), code=Code.INPUT_NOT_FOUND)
            for path in resolved_paths
            if not os.path.exists(path)
        ]
        if problems:
            raise MappingError(problems)
        with locate_exhaustion(resolved_paths):
            yield resolved_paths
