"""Splits the inputs of a Python caller into file paths, and records under virtual paths."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from ..diagnostics import DataError, MappingError, Problem
from ..ir.mapping import MappingSpec
from ..ir.sources import Source
from ..runtime.codes import Code
from ..runtime.errors import BadValue, suggest_name
from ..runtime.normalization import to_json_value
from .directories import InMemoryFile
from .migration import get_migrations
from .records import MEMORY_ROOT

# Returns the relative path that a source's `layout` gives a record.
LayoutFunction = Callable[[Source, dict[str, Any]], str]

# A record without a source name must have more than this fraction of a source's `has` keys.
_MIN_KEY_COVERAGE = 0.5


def split_inputs(
    spec: MappingSpec, inputs: Iterable[Any], records: Mapping[str, Any], get_layout_path: LayoutFunction
) -> tuple[list[str], dict[str, InMemoryFile]]:
    """Return the paths, and the records by virtual path, among `inputs` and the values of `records`.

    `records` is keyed by source name. Raises MappingError for an unknown name, and DataError for an invalid record.
    """
    sources = {name: source for name, source in spec.sources.items() if not source.is_directory}
    for source_name in records:
        if source_name not in sources:
            hint = suggest_name(source_name, sources) or f"The sources are {', '.join(sources)}."
            problem = Problem(f"The mapping has no source `{source_name}`.", hint=hint, code=Code.UNKNOWN_NAME)
            raise MappingError([problem])
    path_attributes = [source.path_attribute for source in spec.sources.values() if source.path_attribute]
    paths: list[str] = []
    memory: dict[str, InMemoryFile] = {}
    for source_name, values in [("", inputs), *records.items()]:
        for position, value in enumerate(_flatten_inputs(values), 1):
            path = next((getattr(value, name) for name in path_attributes if hasattr(value, name)), value)
            if isinstance(path, str | os.PathLike):
                paths.append(os.fsdecode(path))
                continue
            location = f"{source_name or 'input'} (record {position})"
            record = _convert_record(value, location)
            source = sources[source_name] if source_name else _infer_source(record, sources.values(), location)
            relative_path = get_layout_path(source, record) if source.layout else source.name
            memory.setdefault(f"{MEMORY_ROOT}/{relative_path}", InMemoryFile(source.name, [])).records.append(record)
    return paths, memory


def _flatten_inputs(value: Any) -> Iterator[Any]:
    # A Pydantic model is iterable too, over its fields.
    if isinstance(value, str | bytes | Mapping) or hasattr(value, "model_dump") or not isinstance(value, Iterable):
        yield value
    else:
        for element in value:
            yield from _flatten_inputs(element)


def _convert_record(value: Any, location: str) -> dict[str, Any]:
    """Return `value` as a JSON object. Raises DataError."""
    try:
        record = to_json_value(value)
    except ValueError as error:
        problem = Problem(f"Cannot read the input: {error}.", location=location, code=Code.UNREADABLE)
        raise DataError([problem]) from None
    if not isinstance(record, dict):
        message = "The input is neither a path nor a record."
        raise DataError([Problem(message, location=location, code=Code.RECORD_NOT_OBJECT)])
    return record


def _infer_source(record: dict[str, Any], sources: Collection[Source], location: str) -> Source:
    """Return the source whose `has` keys best match `record`, or else the only source. Raises DataError."""
    coverages = {source: _compute_migrated_coverage(source, record) for source in sources if source.has}
    if coverages and max(coverages.values()) > _MIN_KEY_COVERAGE:
        return max(coverages, key=coverages.__getitem__)
    read_sources = [source for source in sources if not source.skip]
    if len(read_sources) == 1:
        return read_sources[0]
    message = "The record matches no source of the mapping."
    hint = f"Name its source, as in records={{{read_sources[0].name!r}: [...]}}."
    raise DataError([Problem(message, location=location, hint=hint, code=Code.UNRECOGNIZED_INPUT)])


def _compute_migrated_coverage(source: Source, record: Any) -> float:
    with suppress(BadValue):  # the record may belong to another source
        for migration in get_migrations(source):
            record = migration.apply(record)
    return source.compute_key_coverage(record)
