"""Loads, minimizes and converts the input files of an adapter's tests."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ..diagnostics import DataError, MapengineError, Problem
from ..drift.checker import DriftChecker
from ..executor.conversion import Conversion
from ..executor.document_sinks import ReplaySink
from ..executor.options import ExecutionOptions
from ..readers.formats.registry import get_file_format
from ..runtime.codes import Code

# The content of each file, by its path relative to the adapter's tests/fixtures directory.
Fixture = dict[str, bytes]


class _Fragment(NamedTuple):
    """The smallest part of a fixture that can be removed: one line of JSON Lines, or a whole file."""

    path: str
    content: bytes


def load_fixture(input_paths: Iterable[str]) -> Fixture:
    """Return the files at or under `input_paths`. Parent directories are kept only to keep paths distinct."""
    roots = list(dict.fromkeys(Path(os.path.abspath(path)) for path in input_paths))
    has_unique_names = len({root.name for root in roots}) == len(roots)
    fixture = {}
    for root in roots:
        if not has_unique_names:
            base_directory = Path(os.path.commonpath(roots))
        elif root.parts[-2:] == ("tests", "fixtures"):
            # This is the sample of an already packaged mapping, which must not be nested again.
            base_directory = root
        else:
            base_directory = root.parent
        paths = sorted(root.rglob("*")) if root.is_dir() else [root]
        for path in filter(Path.is_file, paths):
            fixture[path.relative_to(base_directory).as_posix()] = path.read_bytes()
    return fixture


@contextmanager
def convert_fixture(checker: DriftChecker, fixture: Fixture, params: dict[str, Any]) -> Iterator[Conversion]:
    """Yield the conversion of `fixture`, whose rules can be replayed inside the block. Raises DataError if it fails."""
    with TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory, "fixtures")
        directory.mkdir()
        for path, content in fixture.items():
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            (directory / path).write_bytes(content)
        conversion, problems = checker.convert(ExecutionOptions([str(directory)], params), ReplaySink())
        if problems:
            message = "The test input does not convert after it is copied to the adapter's tests/fixtures directory."
            hint = "Its parent directories are not copied. If the mapping needs them, pass one as --test-input."
            raise DataError([*problems, Problem(message, hint=hint, code=Code.ADAPTER_TEST_INPUT)])
        yield conversion


def minimize_fixture(checker: DriftChecker, fixture: Fixture, params: dict[str, Any]) -> Fixture:
    """Return a small part of `fixture` that covers the same sources and outputs, with a pass if it had one."""
    with convert_fixture(checker, fixture, params) as conversion:
        required_coverage = _measure_coverage(conversion)

    def is_sufficient(fragments: list[_Fragment]) -> bool:
        try:
            with convert_fixture(checker, _join_fragments(fragments), params) as conversion:
                return _measure_coverage(conversion) >= required_coverage
        except MapengineError:
            return False

    return _join_fragments(_select_needed_fragments([], list(_split_fixture(fixture)), [], is_sufficient))


def _split_fixture(fixture: Fixture) -> Iterator[_Fragment]:
    for path, content in fixture.items():
        if content and get_file_format(path) == "jsonl" and not path.lower().endswith(".gz"):
            yield from (_Fragment(path, line) for line in content.splitlines(keepends=True))
        else:
            yield _Fragment(path, content)


def _join_fragments(fragments: Iterable[_Fragment]) -> Fixture:
    contents_by_path: dict[str, list[bytes]] = {}
    for path, content in fragments:
        contents_by_path.setdefault(path, []).append(content)
    return {path: b"".join(contents) for path, contents in contents_by_path.items()}


def _measure_coverage(conversion: Conversion) -> set[tuple[str, str]]:
    """Return a (kind, name) pair for each source that was read, each output produced, and each output with a pass."""
    coverage = {("source", name) for name in conversion.stats.profiles}
    for document in conversion.build_report().documents:
        coverage.add(("output", document.output))
        if document.counts.get("passed"):
            coverage.add(("pass", document.output))
    return coverage


def _select_needed_fragments(
    prefix: list[_Fragment],
    candidates: list[_Fragment],
    suffix: list[_Fragment],
    is_sufficient: Callable[[list[_Fragment]], bool],
) -> list[_Fragment]:
    """Return the `candidates` that are needed between `prefix` and `suffix`, found by bisection.

    Later fragments are removed first, because a sample usually starts with a typical case.
    """
    if not candidates or is_sufficient(prefix + suffix):
        return []
    if len(candidates) == 1:
        return candidates
    middle = len(candidates) // 2
    first_half = candidates[:middle]
    needed_later = _select_needed_fragments(prefix + first_half, candidates[middle:], suffix, is_sufficient)
    needed_earlier = _select_needed_fragments(prefix, first_half, needed_later + suffix, is_sufficient)
    return needed_earlier + needed_later
