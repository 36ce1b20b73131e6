"""One mapping's defence against drift: converting, checking and accepting, each against the same shapes."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from ..compiler.program import Program
from ..diagnostics import DataError, MappingError, Problem, format_display_path
from ..executor.conversion import Conversion, run_conversion
from ..executor.document_sinks import DocumentSink, NullSink
from ..executor.options import ExecutionOptions
from ..parser.includes import FileReader
from ..runtime.codes import Code
from ..runtime.errors import suggest_name
from . import baseline
from .baseline import Baselines
from .check import DriftAnalysis
from .findings import CheckReport, Finding
from .shape import SchemaBaseline, format_shape_file

Schemas = Mapping[str, str | os.PathLike[str]]
_PATHS_QUOTED = 4


class DriftChecker:
    """`name` is what the user calls the mapping."""

    # What makes a change to the mapping or its shapes take effect, if saving it is not enough.
    afterwards = ""

    def __init__(
        self,
        program: Program,
        name: str,
        is_bundled: bool,
        read: FileReader,
    ) -> None:
        self.program, self._name, self._is_bundled, self._read = program, name, is_bundled, read

    def require_files(self) -> None:
        baseline.require_files(self.program)

    @property
    def _file(self) -> str:
        """Where what is accepted goes."""
        spec = self.program.spec
        own = spec.shape_file or f"{os.path.splitext(spec.file)[0]}.shape.json"
        return baseline.local_file(self._name) if self._is_bundled else own

    def load_stored_baselines(self) -> Baselines | None:
        own = baseline.stored_shapes(self.program.spec.shape_file, self._read)
        local = baseline.stored_shapes(self._file, self._read) if self._is_bundled else None
        # The local file starts as a copy, so merging the two would count the bundled shapes twice.
        return (
            own
            if local is None
            else local
            | {name: local[name].widened(each) if name in local else each for name, each in (own or {}).items()}
        )

    @cached_property
    def _of_sample(self) -> Baselines:
        from .recording import sample_shapes

        return sample_shapes(self.program)

    def get_baselines(self) -> Baselines:
        stored = self.load_stored_baselines()
        return self._of_sample if stored is None else baseline.migrate_baselines(stored, self.program)

    def _inspect(self, request: ExecutionOptions, sink: DocumentSink, is_thorough: bool) -> DriftAnalysis:
        paths = [] if request.is_sample else [shlex.quote(format_display_path(path)) for path in request.paths]
        command = " ".join(
            ["mapengine check", shlex.quote(self._name), *(paths if len(paths) <= _PATHS_QUOTED else ["PATH..."])]
        )
        # An input that is the sample is its own baseline, and need not be read twice.
        is_own = (
            not is_thorough
            and not self.program.spec.shape_file
            and set(map(os.path.abspath, request.paths)) == set(self.program.spec.sample) != set()
        )
        conversion = run_conversion(self.program, request, sink)
        shapes = (
            {name: SchemaBaseline.of(each.root) for name, each in conversion.stats.profiles.items()}
            if is_own
            else self.get_baselines()
        )
        return DriftAnalysis(conversion, shapes, command, self._is_bundled, self.afterwards)

    def convert(self, request: ExecutionOptions, sink: DocumentSink) -> tuple[Conversion, list[Problem]]:
        """With the reasons why its documents must not be used, if there are any."""
        inspection = self._inspect(request, sink, is_thorough=False)
        drift, conversion = inspection.drift(), inspection.conversion
        conversion.new_fields = inspection.new_fields
        problems = [*(finding.problem for finding in drift), *inspection.unexplained(drift)]
        if drift and request.keep_going:
            problems.append(
                Problem("`--keep-going` skips invalid records, but not schema drift.", code=Code.DRIFT_NOT_SKIPPABLE)
            )
        return conversion, problems if drift or conversion.has_failed else []

    def check(self, request: ExecutionOptions) -> CheckReport:
        return self._inspect(request, NullSink(), is_thorough=True).check_report()

    def _schema_shapes(self, schemas: Schemas) -> Baselines:
        from .schemas import shape_of_schema

        sources = self.program.spec.sources
        for name in schemas.keys() - sources.keys():
            hint = suggest_name(name, sources) or f"The sources are {', '.join(sources)}."
            raise MappingError([Problem(f"The mapping has no source `{name}`.", hint=hint, code=Code.UNKNOWN_NAME)])
        return {name: shape_of_schema(os.fspath(given)) for name, given in schemas.items()}

    def check_schemas(self, schemas: Schemas) -> list[Finding]:
        if not schemas:
            return []
        from .declared import schema_findings

        self.require_files()
        declared, shapes, expectations = self._schema_shapes(schemas), self.get_baselines(), self.program.field_usage
        return [
            each
            for name, shape in declared.items()
            for each in schema_findings(expectations[name], shapes.get(name, SchemaBaseline()), shape)
        ]

    def accept(self, request: ExecutionOptions | None, schemas: Schemas) -> dict[str, str]:
        """The new text of the shape file, and of the mapping if that does not name one yet."""
        from .editing import add_setting, format_yaml_scalar
        from .recording import merged, observed_shapes, recorded

        program, shapes = self.program, self.get_baselines()
        if request:
            conversion = run_conversion(program, replace(request, profiles_all_fields=True), NullSink())
            if conversion.has_failed:
                hint = "Fix the errors above, then run `check --accept` again."
                message = "The shape file was not updated, because the input does not convert."
                raise DataError([*conversion.problems, Problem(message, hint=hint, code=Code.ACCEPT_REJECTED)])
            is_known = request.is_sample and not program.spec.shape_file
            shapes = merged({} if is_known else shapes, observed_shapes(conversion))
            for stray in DriftAnalysis(conversion, shapes, "").strangers:
                shapes[stray.source.name] = shapes.get(stray.source.name, SchemaBaseline()).merged(
                    SchemaBaseline(strangers={stray.fingerprint})
                )
        for name, declared in self._schema_shapes(schemas).items():
            own = recorded(declared.upgraded(program.spec.sources[name]), program.field_usage[name])
            shapes = shapes | {name: shapes.get(name, SchemaBaseline()).widened(own)}
        for name, shape in shapes.items():
            readers = program.field_usage[name].reads_by_path
            marked = {
                path: replace(facts, is_read=path in readers)
                for path, facts in shape.paths.items()
                if facts.count or path in readers
            }
            shapes = shapes | {name: replace(shape, paths=marked)}
        texts = {self._file: format_shape_file({name: shapes[name] for name in program.spec.sources if name in shapes})}
        if not self._is_bundled and not program.spec.shape_file:
            line = f"shape: {format_yaml_scalar(os.path.basename(self._file))}"
            texts[program.spec.file] = add_setting(program.texts, line).text
        return texts
