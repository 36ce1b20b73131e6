"""Attributes a MemoryError or RecursionError, at any stage of a command, to an input file."""

import os
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from ..diagnostics import DataError, Problem, format_display_path
from ..runtime import limits
from ..runtime.codes import Code
from .errors import DecodeError
from .formats.registry import detect_format, read_documents
from .jsonl import has_one_record_per_line, read_lines
from .records import RecordLocation


@contextmanager
def locate_exhaustion(paths: Sequence[str]) -> Iterator[None]:
    """Convert a MemoryError or RecursionError into a DataError that names the responsible file under `paths`.

    The file is searched for after the failure, so that valid records need no depth check.
    """
    try:
        yield
    except MemoryError as error:
        traceback.clear_frames(error.__traceback__)
        largest_path = max(_list_files(paths), key=os.path.getsize, default=None)
        if largest_path is None:
            raise
        message = f"Out of memory. The largest input file has {os.path.getsize(largest_path):,} bytes."
        hint = "Split the input, or raise the memory limit."
        problem = Problem(message, location=format_display_path(largest_path), hint=hint, code=Code.INPUT_TOO_LARGE)
        raise DataError([problem]) from None
    except RecursionError:
        location = next(filter(None, map(_find_deep_value, _list_files(paths))), None)
        if location is None:
            raise
        message = f"The record is nested too deeply to process: it has more than {limits.NESTING_DEPTH} levels."
        raise DataError([Problem(message, location=str(location), code=Code.RECORD_TOO_DEEP)]) from None


def _list_files(paths: Sequence[str]) -> Iterator[str]:
    for path in map(os.path.abspath, paths):
        if os.path.isfile(path):
            yield path
        for directory, subdirectories, names in os.walk(path):
            subdirectories.sort()
            yield from filter(os.path.isfile, (os.path.join(directory, name) for name in sorted(names)))


def _find_deep_value(path: str) -> RecordLocation | None:
    """Return the location of the first value nested deeper than `limits.NESTING_DEPTH`. Only JSON can have one."""
    with suppress(DecodeError):
        file_format = detect_format(path)
        if file_format in ("json", "jsonl", "zip"):
            is_line_delimited = file_format == "jsonl" and has_one_record_per_line(path)
            documents = read_lines(path) if is_line_delimited else read_documents(path, file_format)
            for value, location in documents:
                if _exceeds_depth(value, limits.NESTING_DEPTH):
                    return location
    return None


def _exceeds_depth(value: Any, max_depth: int) -> bool:
    level = [value]
    for _ in range(max_depth + 1):
        children: list[Any] = []
        for container in level:
            if isinstance(container, dict):
                children += container.values()
            elif isinstance(container, list):
                children += container
        if not children:
            return False
        level = children
    return True
