"""Turns what was seen of a source into the shape that is kept, which can be published where the data cannot."""

import re
from dataclasses import replace

from ..analysis.field_usage import FieldUsage
from ..compiler.program import Program
from ..executor.conversion import Conversion, run_conversion
from ..executor.document_sinks import NullSink
from ..executor.options import ExecutionOptions
from ..parameters import resolve_params
from ..redaction import redact
from ..runtime.paths import FieldPath
from .baseline import Baselines
from .shape import MOST_FORMS, FieldBaseline, SchemaBaseline, form_of, hashed

# Short, and of no more than a few words.
_PLAIN = re.compile(r"[\w.:+-]{0,40}(?: [\w.:+-]{1,20}){0,2}")
_KEY = re.compile(r"[A-Za-z_$][\w.:, -]{0,60}")


def observed_shapes(conversion: Conversion) -> Baselines:
    """Of a conversion that looked closely, as they are kept."""
    program, shapes = conversion.program, Baselines()
    for name, source in program.spec.sources.items():
        observation, files = conversion.stats.profiles.get(name), conversion.context.get_files(name)
        shape = (
            recorded(SchemaBaseline.of(observation.root), program.field_usage[name])
            if observation
            else SchemaBaseline()
        )
        fitting = (
            next((each.display_text for each in source.patterns if each.match(file["path"]) is not None), "")
            for file in files
        )
        shape.layouts = set(filter(None, fitting))
        shapes |= {name: shape} if shape.paths or shape.layouts else {}
    return shapes


def sample_shapes(program: Program) -> Baselines:
    """The same as `check --accept` would record, except that a path which the sample lacks is not vouched for."""
    request = ExecutionOptions(program.spec.sample, resolve_params(program.spec, {}, for_sample=True), is_sample=True)
    request = replace(request, profiles_all_fields=True, keep_going=True)
    shapes = observed_shapes(run_conversion(program, request, NullSink())) if request.paths else {}
    for shape in shapes.values():
        shape.paths = {path: facts for path, facts in shape.paths.items() if facts.count}
    return shapes


def merged(earlier: Baselines, later: Baselines) -> Baselines:
    return earlier | {name: earlier[name].merged(shape) if name in earlier else shape for name, shape in later.items()}


def recorded(found: SchemaBaseline, expected: FieldUsage) -> SchemaBaseline:
    """Keys and words that could be data or private are hashed, and nothing under such a key is kept."""
    watched = {path[:end] for path in expected.watched_paths for end in range(len(path) + 1)} | {()}
    paths: dict[FieldPath, FieldBaseline] = {}
    for path, facts in found.paths.items():
        if path in watched:
            paths[path] = _of_watched(path, facts, expected)
        elif path[:-1] in paths:
            key, is_hidden = path[-1], expected.is_private(path) or expected.is_variable(path)
            if isinstance(key, str) and (is_hidden or not _is_publishable(key, _KEY)):
                paths[*path[:-1], hashed(key)] = FieldBaseline(facts.count, facts.of)
            elif not is_hidden:
                paths[path] = FieldBaseline(facts.count, facts.of, facts.types)
    # Listing what is read but was never there tells it from a path that is written, or misspelt, later.
    for path in expected.reads_by_path:
        holder = paths.get(path[:-1])
        if path not in paths and holder and holder.count and isinstance(path[-1], str):
            paths[path] = FieldBaseline(of=holder.count, is_read=True)
    return replace(found, paths=paths)


def _of_watched(path: FieldPath, facts: FieldBaseline, expected: FieldUsage) -> FieldBaseline:
    kept = FieldBaseline(
        facts.count, facts.of, facts.types, is_read=path in expected.reads_by_path, default=facts.default
    )
    is_private = expected.is_private(path)
    if any(each[:-1] == path for each in expected.watched_paths):
        kept.forms = frozenset(sorted(map(form_of, facts.seen.key_sets))[:MOST_FORMS])
    if (tested := expected.enum_values.get(path)) and facts.words and not expected.is_variable(path):
        shown = (word in tested or (not is_private and _is_publishable(word, _PLAIN)) for word in facts.words)
        kept.words = {word if is_shown else hashed(word) for word, is_shown in zip(facts.words, shown, strict=True)}
    if kept.is_read and not is_private:
        kept.range, kept.is_whole, kept.length = facts.range, facts.is_whole, facts.length
    return kept


def _is_publishable(text: str, form: re.Pattern[str]) -> bool:
    return bool(form.fullmatch(text)) and text.count(" ") < 3 and redact(text) == text
