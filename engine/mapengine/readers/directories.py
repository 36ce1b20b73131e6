"""Lists directories, on disk or among the virtual paths of in-memory input, and caches the listings."""

import json
import os
import re
from sys import intern
from typing import Any, NamedTuple

from .records import MEMORY_ROOT

# Lists the documents that mapengine wrote to a directory, so that no mapping reads its own output as input.
MANIFEST_NAME = ".mapengine-manifest"
REJECTS_SUFFIX = ".rejects.jsonl"
STAGING_PREFIX = ".mapengine-staging-"
_IGNORED_PREFIXES = ("._", "__MACOSX", STAGING_PREFIX)
_IGNORED_NAMES = frozenset({".git", "node_modules", "site-packages", "__pycache__"})
# The types of directory entry. They are not an enum, because every entry is hashed and compared.
_FILE, _DIRECTORY, _FILE_LINK, _DIRECTORY_LINK, _OTHER = range(5)
# The name and type of each entry of a directory.
_Entries = tuple[tuple[str, int], ...]
# A larger directory is unlikely to have the same entries as another.
_MAX_SHARED_ENTRY_COUNT = 1000
_NO_LINKS = frozenset[str]()
_DIGITS = re.compile(r"([0-9]{1,100})")


class InMemoryFile(NamedTuple):
    """The records at one virtual path."""

    source: str
    records: list[Any]


class DirectoryListing:
    """The names in a directory, in natural order. Directories with the same entries share one listing.

    `output_writers` maps the name of each document in the directory's manifest to the mapping that wrote it.
    """

    def __init__(self, entries: _Entries, output_writers: dict[str, str]) -> None:
        visible = [entry for entry in entries if not _is_ignored(entry[0])]
        if len(visible) > 1:
            visible.sort(key=lambda entry: make_natural_sort_key(entry[0]))
        self.subdirectories = [name for name, kind in visible if kind in (_DIRECTORY, _DIRECTORY_LINK)]
        self.files = [name for name, kind in visible if kind in (_FILE, _FILE_LINK) and name not in output_writers]
        self.links = frozenset(name for name, kind in visible if kind in (_DIRECTORY_LINK, _FILE_LINK)) or _NO_LINKS
        self.output_writers = {name: output_writers[name] for name, _ in visible if name in output_writers}
        # Callers cache the names that their patterns match here, so that identical directories are matched once.
        self.match_cache: dict[Any, Any] = {}


class DirectoryCache:
    """Lists each directory once. `memory` maps virtual paths under MEMORY_ROOT to their records."""

    def __init__(self, memory: dict[str, InMemoryFile]) -> None:
        self.memory = memory
        self._virtual_directories = _build_virtual_directories(memory)
        self._listings_by_path: dict[str, DirectoryListing] = {}
        self._listings_by_entries: dict[_Entries, DirectoryListing] = {}

    def list_directory(self, directory: str) -> DirectoryListing:
        """Return the listing of `directory`. Raises OSError."""
        listing = self._listings_by_path.get(directory)
        if listing is None:
            listing = self._listings_by_path[intern(directory)] = self._load_listing(directory)
        return listing

    def _load_listing(self, directory: str) -> DirectoryListing:
        if directory.startswith(MEMORY_ROOT):
            entries = tuple(self._virtual_directories.get(directory, {}).items())
        else:
            with os.scandir(directory) as iterator:
                entries = tuple([(entry.name, _get_entry_type(entry)) for entry in iterator])
        if (MANIFEST_NAME, _FILE) in entries or (MANIFEST_NAME, _FILE_LINK) in entries:
            return DirectoryListing(entries, _read_output_writers(directory))
        if len(entries) > _MAX_SHARED_ENTRY_COUNT:
            return DirectoryListing(entries, {})
        listing = self._listings_by_entries.get(entries)
        if listing is None:
            listing = self._listings_by_entries[entries] = DirectoryListing(entries, {})
        return listing


def make_natural_sort_key(name: str) -> list[Any]:
    """Return a sort key that compares digits as numbers, so that run2 precedes run10."""
    parts: list[Any] = _DIGITS.split(name)
    parts[1::2] = map(int, parts[1::2])
    return [parts, name]


def resolve_links(path: str) -> str:
    """Return the real path of `path`. A virtual path is returned unchanged."""
    return path if path.startswith(MEMORY_ROOT) else os.path.realpath(path)


def is_ancestor(path: str, descendant: str) -> bool:
    """Return True if `path` is `descendant` or contains it, after both are resolved."""
    return os.path.join(os.path.realpath(descendant), "").startswith(os.path.join(os.path.realpath(path), ""))


def read_manifest(directory: str) -> dict[str, Any]:
    """Return the manifest's entries by file name. A missing or invalid manifest has none."""
    try:
        with open(os.path.join(directory, MANIFEST_NAME), "rb") as stream:
            entries = json.load(stream)
    except (OSError, ValueError):
        return {}
    return entries if isinstance(entries, dict) else {}


def _read_output_writers(directory: str) -> dict[str, str]:
    """Return the mapping that wrote each file in the manifest, except for the files that are marked as input."""
    return {
        name: str(entry.get("by"))
        for name, entry in read_manifest(directory).items()
        if isinstance(entry, dict) and not entry.get("input")
    }


def _build_virtual_directories(memory: dict[str, InMemoryFile]) -> dict[str, dict[str, int]]:
    """Return the type of each entry, by name, for every ancestor directory of the paths in `memory`."""
    directories: dict[str, dict[str, int]] = {}
    for path in memory:
        entry_type = _FILE
        while path != MEMORY_ROOT:
            path, _, name = path.rpartition("/")
            directories.setdefault(path, {})[name] = entry_type
            entry_type = _DIRECTORY
    return directories


def _is_ignored(name: str) -> bool:
    return name in _IGNORED_NAMES or name.startswith(_IGNORED_PREFIXES)


def _get_entry_type(entry: os.DirEntry[str]) -> int:
    if not entry.is_symlink():
        if entry.is_file():
            return _FILE
        return _DIRECTORY if entry.is_dir() else _OTHER
    if os.path.isdir(entry.path):
        return _DIRECTORY_LINK
    # A dangling link counts as a file, so that reading it reports an error.
    if os.path.isfile(entry.path) or not os.path.exists(entry.path):
        return _FILE_LINK
    return _OTHER
