"""Selects records from an adapter's test input as examples for its generated tests."""

from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any

from ..converter import Converter
from ..diagnostics import DataError
from ..drift.checker import DriftChecker
from ..executor.conversion import Conversion
from ..ir.mapping import EntryPoint

_MAX_TRIED_COMBINATIONS = 50


def find_entry_point_examples(checker: DriftChecker, conversion: Conversion) -> list[dict[str, Any]]:
    """Return an example call for each entry point for which the input of `conversion` has valid arguments."""
    entry_points = checker.program.spec.entry_points.values()
    examples = (_find_example(checker, conversion, entry_point) for entry_point in entry_points)
    return [example for example in examples if example is not None]


def _find_example(checker: DriftChecker, conversion: Conversion, entry_point: EntryPoint) -> dict[str, Any] | None:
    """Return the first arguments for which `entry_point` gives an item, with that item's id and verdict."""
    converter = Converter(checker)
    target = checker.program.targets[entry_point.gives]
    params = {name: value for name, value in conversion.options.params.items() if name not in entry_point.params}
    candidates = [_list_arguments(conversion, source_name) for source_name in entry_point.takes.values()]
    for values in islice(product(*candidates), _MAX_TRIED_COMBINATIONS):
        arguments = dict(zip(entry_point.takes, values, strict=True))
        try:
            item = converter.convert_one(entry_point.name, arguments, params)
        except DataError:
            continue
        return {
            "function": entry_point.name,
            "arguments": _make_paths_relative(arguments, conversion.options.paths[0]),
            "params": params,
            "expected": {key: item[key] for key in (target.item_id_key, target.verdict_key) if key},
        }
    return None


def _make_paths_relative(arguments: dict[str, Any], root: str) -> dict[str, Any]:
    return {
        name: Path(value).relative_to(root).as_posix() if isinstance(value, str) else value
        for name, value in arguments.items()
    }


def _list_arguments(conversion: Conversion, source_name: str) -> list[Any]:
    """Return the records of a source or, if the source has a `path_attribute`, the directories of its files."""
    if conversion.program.spec.sources[source_name].path_attribute:
        return [file["folder"] for file in _list_source_files(conversion, source_name)]
    return list(read_source_records(conversion, source_name))


def read_source_records(conversion: Conversion, source_name: str) -> Iterator[dict[str, Any]]:
    for file in _list_source_files(conversion, source_name):
        yield from map(dict, conversion.context.reader.read_file(file, is_profiled=True))


def _list_source_files(conversion: Conversion, source_name: str) -> list[Any]:
    files = conversion.context.get_files(source_name)
    profile = conversion.stats.profiles.get(source_name)
    if not files and profile:
        # The files of a source that is joined with `beside` are known only from its profile.
        files = [file for file, _ in profile.first_records]
    return list({file["path"]: file for file in files}.values())
