"""Finds the files that a `beside` join reads: those of a source in the directory of an anchor."""

from collections.abc import Iterator
from typing import Any

from ..ir.sources import Source
from ..runtime.codes import Code
from ..runtime.errors import BadValue
from ..runtime.globs import Captures, Glob
from .directories import DirectoryCache, make_natural_sort_key
from .records import Record, SourceFile
from .traversal import find_matches


def find_beside_paths(
    directories: DirectoryCache, anchor: Any, source: Source, step: int
) -> Iterator[tuple[str, Captures]]:
    """Yield the path and captures of each file of `source` beside `anchor`, in reverse order if `step` is -1.

    `anchor` is a record, a file, a directory, null, or a list of those. Raises BadValue for any other value, and if a
    directory cannot be listed.
    """
    if isinstance(anchor, list):
        for element in anchor[::step]:
            yield from find_beside_paths(directories, element, source, step)
        return
    if anchor is None:
        return
    if not isinstance(anchor, Record | SourceFile):
        raise BadValue("`beside` requires a record, a file or a directory.", anchor, code=Code.INVALID_ANCHOR)
    directory = anchor.file["path" if anchor.file.is_directory else "folder"]
    captures_by_path: dict[str, Captures] = {}
    try:
        # In reverse, so that the first matching pattern gives the captures.
        for pattern in reversed(source.patterns):
            captures_by_path.update(find_beside(directories, directory, pattern, anchor.file))
    except OSError as error:
        raise BadValue(f"Cannot list the directory: {error.strerror}.", code=Code.DIRECTORY_UNREADABLE) from None
    paths = list(captures_by_path)
    if len(source.patterns) > 1 and _has_uniform_captures(source):
        paths.sort(key=lambda path: [make_natural_sort_key(text or "") for text in captures_by_path[path].values()])
    for path in paths[::step]:
        if not (source.exclusions and source.get_exclusion_reason(path)):
            yield path, dict.fromkeys(source.captures) | captures_by_path[path]


def _has_uniform_captures(source: Source) -> bool:
    """Return True if all patterns of `source` have the same captures, so that their files form one sequence."""
    return bool(source.captures) and all(pattern.captures == source.captures for pattern in source.patterns)


def find_beside(directories: DirectoryCache, directory: str, glob: Glob, anchor: dict[str, Any]) -> dict[str, Captures]:
    """Return the files that a `beside` join finds in `directory` for the file fields `anchor`. Raises OSError.

    `glob` is relative to `directory`, but directory captures can also match `directory` and its parents. The result
    is the innermost alignment whose captures equal the anchor's of the same names, or else the innermost with a match.
    """
    innermost = find_matches(directories, directory, glob)
    shared_names = [name for name in glob.captures if name in anchor]
    if not glob.has_directory_capture or (innermost and not shared_names):
        return innermost

    def agrees_with_anchor(captures: Captures) -> bool:
        return all(captures[name] == anchor[name] for name in shared_names)

    if any(map(agrees_with_anchor, innermost.values())):
        return innermost
    max_parent_count = directory.count("/")
    if not glob.is_recursive:
        max_parent_count = min(max_parent_count, len(glob.segments) - 1)
    for parent_count in range(1, max_parent_count + 1):
        matches = find_matches(directories, directory, glob, parent_count)
        matches.pop(anchor.get("path", ""), None)
        if agreeing := {path: captures for path, captures in matches.items() if agrees_with_anchor(captures)}:
            return agreeing
        innermost = innermost or matches
    return innermost
