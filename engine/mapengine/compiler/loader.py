"""Builds the Program for the texts of a mapping, from the cache or by running the compiler's passes.

The parser and the module generator are imported on demand, since a cached mapping needs neither.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from ..analysis.copies import find_paths_omitted_by_rest
from ..analysis.dataflow import DataflowResult
from ..diagnostics import MappingError, Problem, SourceSpan
from ..functions.registry import Function, get_function
from ..ir.mapping import MappingSpec
from ..parser.includes import MappingTexts
from ..runtime.codes import Code
from ..targets import MACRO_EXPANDER, create_target
from ..targets.base import Target
from .cache import CompiledMapping, load_compiled_mapping, store_compiled_mapping
from .codegen.sources import compile_sources
from .linking import FunctionReference, GeneratedModule, LinkedModule, link_module
from .program import Program

_MEMORY_CACHE_SIZE = 32


def load_program(texts: MappingTexts) -> Program:
    """Return the program for `texts`. Raises MappingError if the mapping is invalid.

    A process builds it once, and again if the schema file of a target has changed.
    """
    program = _load_memoized_program(texts)
    if any(target.is_stale() for target in program.targets.values()):
        clear_loaded_programs()
        return _load_memoized_program(texts)
    return program


def clear_loaded_programs() -> None:
    """Discard the programs that this process holds in memory. The cache directory is unaffected."""
    _load_memoized_program.cache_clear()


def compile_program(texts: MappingTexts) -> Program:
    """Return a new program for `texts`, without reading or writing any cache."""
    compiled, targets = _compile_mapping(texts)
    return _link_program(texts, compiled, targets)


@lru_cache(maxsize=_MEMORY_CACHE_SIZE)
def _load_memoized_program(texts: MappingTexts) -> Program:
    compiled = load_compiled_mapping(texts)
    if compiled is not None:
        # Targets are not cached, since their schema files can change.
        problems: list[Problem] = []
        targets = _create_targets(compiled.spec, problems)
        _raise_problems(problems)
        return _link_program(texts, compiled, targets)
    compiled, targets = _compile_mapping(texts)
    program = _link_program(texts, compiled, targets)
    # The cache cannot detect that another package has changed or removed its function.
    if not program.custom_functions:
        store_compiled_mapping(texts, compiled)
    return program


def _compile_mapping(texts: MappingTexts) -> tuple[CompiledMapping, dict[str, Target]]:
    """Parse, analyse and compile `texts`. Raises MappingError with the problems of all passes."""
    from ..analysis.rule_analyzer import analyze_dataflow
    from ..parser.mapping import parse_mapping

    problems: list[Problem] = []
    with _report_excessive_nesting(texts):
        spec = parse_mapping(texts, MACRO_EXPANDER, problems)
        targets = _create_targets(spec, problems)
        dataflow = analyze_dataflow(spec, problems)
        _raise_problems(problems)
        module = _generate_module(spec, dataflow, targets, is_traced=False)
    return CompiledMapping(spec, dataflow, module), targets


def _link_program(texts: MappingTexts, compiled: CompiledMapping, targets: dict[str, Target]) -> Program:
    spec, dataflow, module = compiled

    @_report_excessive_nesting(texts)
    def build_traced() -> LinkedModule:
        return link_module(_generate_module(spec, dataflow, targets, is_traced=True))

    with _report_excessive_nesting(texts):
        source_module = compile_sources(spec.sources.values())
        return Program(
            texts=texts,
            spec=spec,
            targets=targets,
            dataflow=dataflow,
            untraced=link_module(module),
            build_traced=build_traced,
            source_module=source_module,
            custom_functions=_find_custom_functions(module.called_functions | source_module.called_functions),
        )


def _create_targets(spec: MappingSpec, problems: list[Problem]) -> dict[str, Target]:
    """Return the target of each output. Appends to `problems` if one is unknown, or rejects its output's rules."""
    targets = {name: create_target(output, problems) for name, output in spec.outputs.items()}
    for name, output in spec.outputs.items():
        problems.extend(targets[name].find_rule_errors(output))
    return targets


def _generate_module(
    spec: MappingSpec, dataflow: DataflowResult, targets: dict[str, Target], is_traced: bool
) -> GeneratedModule:
    from .codegen.module import generate_module

    placeholder_patterns = {name: target.placeholders for name, target in targets.items()}
    return generate_module(spec, dataflow, find_paths_omitted_by_rest(spec, dataflow), placeholder_patterns, is_traced)


def _find_custom_functions(called_functions: set[FunctionReference]) -> list[Function]:
    """Return those of `called_functions` that are not part of mapengine, sorted by name."""
    names = {reference.name for reference in called_functions}
    return [function for function in map(get_function, sorted(names)) if not function.is_built_in]


def _raise_problems(problems: list[Problem]) -> None:
    """Raise MappingError with `problems` in the order of their positions, if there are any."""
    if problems:
        raise MappingError(sorted(problems, key=lambda problem: problem.place.start if problem.place else 0))


@contextmanager
def _report_excessive_nesting(texts: MappingTexts) -> Iterator[None]:
    """Convert the errors by which Python rejects deeply nested code into a MappingError."""
    try:
        yield
    except (RecursionError, MemoryError, SyntaxError) as error:
        # Python has no separate class for "too many nested parentheses" and the like. Any other SyntaxError is a bug.
        if isinstance(error, SyntaxError) and "too many" not in error.msg:
            raise
        problem = Problem(
            "The mapping's loops or expressions are nested too deeply to compile.",
            SourceSpan(texts.file, texts.text),
            hint="Move a nested part into a `let` or a `define`.",
            code=Code.CODE_TOO_DEEP,
        )
        raise MappingError([problem]) from None
