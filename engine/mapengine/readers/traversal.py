"""Finds the paths under a directory that match a glob."""

from collections.abc import Iterator
from typing import Any

from ..runtime.globs import Captures, Glob, States
from .directories import DirectoryCache, DirectoryListing, is_ancestor, make_natural_sort_key, resolve_links


def find_matches(
    directories: DirectoryCache, directory: str, glob: Glob, parent_count: int = 0, include_directories: bool = False
) -> dict[str, Captures]:
    """Return the files under `directory` that match `glob`, with their captures, in natural order.

    The match starts `parent_count` components before the end of `directory`. Raises OSError.
    """
    directory = directory.rstrip("/")
    start = directory.count("/") + 1 - parent_count
    states = glob.advance(glob.initial_states, directory.split("/")[start:]) if parent_count else glob.initial_states
    if not glob.is_recursive:
        paths = _list_candidates(directories, directory, glob, states, include_directories)
        if not glob.captures:
            return {path: {} for path in paths}
        return {path: captures for path in paths if (captures := glob.match_from(path, start)) is not None}
    matches: dict[str, tuple[str, Captures]] = {}
    for path in _walk_candidates(directories, directory, glob, states, include_directories):
        if (captures := glob.match_from(path, start)) is not None:
            matches.setdefault(resolve_links(path), (path, captures))
    return dict(sorted(matches.values(), key=lambda match: _get_sort_key(match[0])))


def _filter_listing(
    listing: DirectoryListing, glob: Glob, states: States, include_directories: bool
) -> tuple[list[str], list[tuple[str, States]]]:
    """Return the names that can complete a match, and the subdirectories that can contain one, with their states."""
    key = glob, states, include_directories
    if key not in listing.match_cache:
        final_state = len(glob.segments)
        names = listing.files + listing.subdirectories if include_directories else listing.files
        candidates = list(filter(glob.match_name, names)) if final_state - 1 in states else []
        subdirectories = [(name, glob.advance(states, [name]) - {final_state}) for name in listing.subdirectories]
        listing.match_cache[key] = (
            candidates,
            [(name, next_states) for name, next_states in subdirectories if next_states],
        )
    candidates, subdirectories = listing.match_cache[key]
    return candidates, subdirectories


def _list_candidates(
    directories: DirectoryCache, directory: str, glob: Glob, states: States, include_directories: bool
) -> list[str]:
    """Return the candidate paths for a non-recursive glob, whose segment count bounds the depth."""
    names, subdirectories = _filter_listing(
        directories.list_directory(directory or "/"), glob, states, include_directories
    )
    paths = [f"{directory}/{name}" for name in names]
    for name, next_states in subdirectories:
        paths += _list_candidates(directories, f"{directory}/{name}", glob, next_states, include_directories)
    return paths


def _walk_candidates(
    directories: DirectoryCache, root: str, glob: Glob, initial_states: States, include_directories: bool
) -> Iterator[str]:
    """Yield the candidate paths for a recursive glob. Paths through symbolic links come last.

    Each directory is visited once per state set, so link cycles terminate.
    """
    stack = [(root, initial_states)]
    linked_directories: list[tuple[str, States]] = []
    linked_files = []
    visited = set()
    while stack or linked_directories:
        directory, states = stack.pop() if stack else linked_directories.pop(0)
        real_directory = resolve_links(directory or "/")
        if (real_directory, states) in visited:
            continue
        visited.add((real_directory, states))
        listing = directories.list_directory(directory or "/")
        names, subdirectories = _filter_listing(listing, glob, states, include_directories)
        linked_files += [f"{directory}/{name}" for name in names if name in listing.links]
        yield from (f"{directory}/{name}" for name in names if name not in listing.links)
        for name, next_states in subdirectories:
            path = f"{directory}/{name}"
            if name not in listing.links:
                stack.append((path, next_states))
            # A link to an ancestor would add the files of sibling directories.
            elif not any(is_ancestor(path, descendant) for descendant in (real_directory, root)):
                linked_directories.append((path, next_states))
    yield from linked_files


def _get_sort_key(path: str) -> tuple[list[Any], list[Any]]:
    """Order a directory's files before its subdirectories, as input discovery does."""
    *directory_keys, name_key = map(make_natural_sort_key, path.split("/"))
    return directory_keys, name_key
