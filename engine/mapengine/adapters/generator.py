"""Generates the files of an adapter package: its code, its mapping, its README and its tests."""

import ast
import json
import os
import re
from collections import Counter
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from openeval.types import OPENEVAL_VERSION

from ..common.json_codec import encode_json
from ..compiler.loader import compile_program
from ..compiler.program import Program
from ..converter import Converted
from ..diagnostics import MapengineError, MappingError, Problem, SourceSpan
from ..docs.markdown import escape_prose, render_markdown
from ..docs.review import Review
from ..drift.checker import DriftChecker
from ..drift.editing import add_setting, format_yaml_scalar
from ..drift.shape import format_shape_file
from ..executor.conversion import Conversion
from ..executor.options import ExecutionOptions
from ..executor.report import DocumentReport, Report, ReportCount, TotalCheck
from ..parser.includes import MappingTexts
from ..redaction import SecretSet, infer_secrets
from ..runtime.codes import Code
from ..runtime.paths import WHOLE_VALUE, build_path_tree, project_paths
from ..targets import evalport
from ..targets.evalport.documents import ResultSetTarget, SuiteTarget
from ..tools.mapping_copy import build_copied_texts
from ..tools.python_listing import format_python
from ..writers.output_directory import open_output_directory
from ..writers.provenance import Provenance
from .credentials import CredentialReplacer, collect_input_secrets, reject_credentials
from .examples import find_entry_point_examples, read_source_records
from .fixtures import Fixture, convert_fixture, load_fixture, minimize_fixture
from .literals import RUNTIME
from .program_modules import program_files
from .project import Project, get_minimum_python_version, list_requirements, list_unused_modules
from .round_trip import RoundTrip, analyze_round_trip, list_record_sources
from .tree_shaker import Pruner

_NAME_SUFFIX = "-openeval-adapter"
# An adapter's users receive instances of these, so the tree shaker must keep all their public methods.
_PUBLIC_CLASSES = (Converted, Report, DocumentReport, TotalCheck, ReportCount, MapengineError, Problem, SourceSpan)


class _TestInput(NamedTuple):
    """The files and parameters that the adapter's tests convert, with placeholders for credentials."""

    fixture: Fixture
    params: dict[str, Any]
    # The credentials that were replaced, and the replacer that remembers their placeholders.
    secrets: SecretSet
    replacer: CredentialReplacer


class _TestExpectations(NamedTuple):
    """What the conversion of the test input gives."""

    document_counts: list[dict[str, int]]
    entry_point_examples: list[dict[str, Any]]
    # The source records, reduced to the fields that a partial `from_openeval` returns.
    partial_records: list[Any]


def get_adapter_name(mapping_name: str) -> str:
    """Return the adapter's distribution name. With `_` for `-`, it is a valid module name."""
    name = re.sub(r"[^a-z0-9]+", "-", mapping_name.lower()).strip("-") or "mapping"
    if name[0].isdigit():
        name = f"x{name}"
    return name + _NAME_SUFFIX


def generate_adapter_files(
    checker: DriftChecker, mapping_name: str, project: Project, test_options: ExecutionOptions
) -> dict[str, bytes]:
    """Return the content of each file of the adapter, by its relative path. `test_options` has its tests' input.

    Raises MappingError if the mapping cannot become an adapter, and DataError if it would publish a credential.
    """
    program = checker.program
    if not all(isinstance(target, SuiteTarget | ResultSetTarget) for target in program.targets.values()):
        message = "Cannot generate an adapter: every output of the mapping must have an EvalPort `target`."
        raise MappingError([Problem(message, code=Code.ADAPTER_UNSUPPORTED)])
    test_input = _prepare_test_input(checker, test_options)
    mapping_texts = _relocate_mapping(program, mapping_name, has_sample=not project.engine)
    context = _build_template_context(checker, mapping_name, project, mapping_texts, test_input)

    modules = {"__init__.py": _render_main_module(program, context)}
    requirements = [project.engine]
    if not project.engine:
        modules, requirements = _add_vendored_code(modules, mapping_texts, program)
    package_texts = modules | mapping_texts.texts_by_file
    package_texts[f"{mapping_name}.shape.json"] = _format_baseline(checker, test_input.replacer)
    texts = {f"src/{context['module']}/{path}": text for path, text in package_texts.items()}
    texts["pyproject.toml"] = _render_template("pyproject.toml", context | {"requirements": requirements})
    texts["README.md"] = _render_template("README.md", context)
    texts["tests/test_adapter.py"] = format_python(_render_template("test.py", context))
    secrets = test_input.secrets.union(infer_secrets(mapping_texts.texts_by_file))
    reject_credentials([*mapping_texts.texts_by_file.items(), *texts.items()], secrets)

    files = {path: text.encode(errors="replace") for path, text in texts.items()}
    files.update((f"tests/fixtures/{path}", content) for path, content in test_input.fixture.items())
    examples = context["expectations"].entry_point_examples
    if examples:
        files["tests/records.json"] = json.dumps(examples, indent=1).encode() + b"\n"
    if project.license_text:
        files["LICENSE"] = project.license_text
    return files


def write_adapter(files: dict[str, bytes], directory: str, mapping_name: str) -> None:
    """Write `files` under `directory`, and remove any others that an earlier run wrote there."""
    provenance = Provenance([os.path.abspath(directory)], {})
    with open_output_directory(directory, f"package of {mapping_name}", are_inputs=True) as output_directory:
        for path, content in files.items():
            output_directory.add_file(path, [content], provenance)
        output_directory.commit(is_outdated=lambda name: True, provenance=provenance)


def _prepare_test_input(checker: DriftChecker, options: ExecutionOptions) -> _TestInput:
    fixture = load_fixture(options.paths)
    # Secrets are collected before minimizing, since a file that is dropped can identify one in a file that stays.
    with convert_fixture(checker, fixture, options.params) as conversion:
        secrets = collect_input_secrets(conversion).union(infer_secrets(options.params))
    if options.is_sample:
        fixture = minimize_fixture(checker, fixture, options.params)
    replacer = CredentialReplacer(secrets)
    fixture = {
        replacer.replace_in_text(path): replacer.replace_in_file(path, content) for path, content in fixture.items()
    }
    return _TestInput(fixture, replacer.replace_in_value(options.params), secrets, replacer)


def _format_baseline(checker: DriftChecker, replacer: CredentialReplacer) -> str:
    """Return the text of the adapter's shape file."""
    stored_baselines = checker.load_stored_baselines()
    if stored_baselines:
        return format_shape_file(stored_baselines)
    # A baseline that is recorded from the sample can have secrets among its keys and enum values.
    return replacer.replace_in_text(format_shape_file(checker.get_baselines()))


def _relocate_mapping(program: Program, mapping_name: str, has_sample: bool) -> MappingTexts:
    """Return the mapping's texts with paths that are relative to the package's source directory.

    If `has_sample`, its sample is the test input. Tests are not installed, so this must be False for a
    mapping that is loaded at run time.
    """
    file_name = f"{mapping_name}.yaml"
    sample_paths = ["../../tests/fixtures" for _ in program.spec.sample] if has_sample else []
    text = build_copied_texts(program.texts, file_name, sample_paths)[file_name]
    included = tuple((name, name, included_text) for name, _, included_text in program.texts.included)
    texts = MappingTexts(file_name, text, included)
    if program.spec.shape_file:
        return texts
    return add_setting(texts, f"shape: {format_yaml_scalar(f'{mapping_name}.shape.json')}")


def _build_template_context(
    checker: DriftChecker, mapping_name: str, project: Project, mapping_texts: MappingTexts, test_input: _TestInput
) -> dict[str, Any]:
    program = checker.program
    distribution = get_adapter_name(mapping_name)
    extra_name = distribution.removesuffix(_NAME_SUFFIX)
    round_trip = analyze_round_trip(program)
    with convert_fixture(checker, test_input.fixture, test_input.params) as conversion:
        expectations = _collect_expectations(checker, conversion, round_trip)
        # The examples come from the test input, so that the package shows no other record of the sample.
        _, _, docs_without_title = render_markdown(Review(program, conversion), level=2).partition("\n")
    return {
        "distribution": distribution,
        "module": distribution.replace("-", "_"),
        "project": project,
        "python_version": get_minimum_python_version(program.spec, project),
        # The extra `test` installs pytest.
        "framework_extra": "framework" if extra_name == "test" else extra_name,
        "spec": program.spec,
        "evalport_version": OPENEVAL_VERSION,
        "mapping_file": mapping_texts.file,
        "mapping_digests": {
            file: sha256(text.encode()).hexdigest() for file, text in mapping_texts.texts_by_file.items()
        },
        "mapping_docs": docs_without_title,
        "source_names": list_record_sources(program),
        "has_suites": any(isinstance(target, SuiteTarget) for target in program.targets.values()),
        "has_results": any(isinstance(target, ResultSetTarget) for target in program.targets.values()),
        "item_nouns": {output_name: target.item_noun for output_name, target in program.targets.items()},
        "round_trip": round_trip,
        "test_params": test_input.params,
        "expectations": expectations,
    }


def _collect_expectations(checker: DriftChecker, conversion: Conversion, round_trip: RoundTrip) -> _TestExpectations:
    document_counts = [document.counts for document in conversion.build_report().documents]
    examples = find_entry_point_examples(checker, conversion)
    partial_records = []
    if round_trip.copied_fields:
        path_tree = build_path_tree((path, WHOLE_VALUE) for path in round_trip.copied_fields)
        records = read_source_records(conversion, round_trip.partial_source)
        partial_records = [project_paths(record, path_tree) for record in records]
    return _TestExpectations(document_counts, _to_builtin_types(examples), _to_builtin_types(partial_records))


def _to_builtin_types(value: Any) -> Any:
    """Return a copy of `value` without the engine's subclasses of dict and float, whose `repr` is not a literal."""
    return json.loads(encode_json(value))


def _add_vendored_code(
    modules: dict[str, str], mapping_texts: MappingTexts, program: Program
) -> tuple[dict[str, str], list[str]]:
    """Return `modules` with the compiled mapping and the engine code that they use, and the requirements of it all."""
    modules = modules | dict(program_files(compile_program(mapping_texts)))
    pruner = Pruner(modules.values(), RUNTIME, list_unused_modules(program.spec), _PUBLIC_CLASSES)
    runtime_modules = {f"{RUNTIME}/{path}": text for path, text in pruner.files()}
    return modules | runtime_modules, list_requirements(pruner.libraries)


def _render_main_module(program: Program, context: dict[str, Any]) -> str:
    """Return the adapter's `__init__.py`. Raises MappingError if an entry point would shadow one of its names."""
    code = _render_template("module.py", context)
    definition_counts: Counter[str] = Counter()
    for statement in ast.parse(code).body:
        if isinstance(statement, ast.FunctionDef):
            definition_counts[statement.name] += 1
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            definition_counts.update(alias.name for alias in statement.names)
    for name, entry_point in program.spec.entry_points.items():
        if definition_counts[name] > 1:
            message = f"The entry point `{name}` conflicts with a name that the adapter defines."
            hint = "Rename the entry point."
            raise MappingError([Problem(message, entry_point.span, hint=hint, code=Code.ADAPTER_UNSUPPORTED)])
    return format_python(code)


def _render_template(name: str, context: dict[str, Any]) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(evalport.__file__).with_name("adapter")),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(python=repr, toml=_format_toml_value, docstring=_format_docstring, prose=escape_prose)
    return environment.get_template(f"{name}.jinja").render(context)


def _format_toml_value(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)


def _format_docstring(text: str) -> str:
    """Return `text` as a one-line docstring. A JSON string is also a Python string, with its quotes escaped."""
    string_literal = json.dumps(" ".join(text.split()), ensure_ascii=False)
    return f'""{string_literal}""'
