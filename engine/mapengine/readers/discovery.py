"""Walks the input paths, and lists the sources to which each file may belong."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum
from sys import intern

from msgspec import Struct

from ..diagnostics import Problem, format_display_path
from ..ir.mapping import MappingSpec
from ..ir.patterns import FilePattern
from ..ir.sources import Source
from ..runtime.codes import Code
from ..runtime.globs import Captures
from .directories import (
    REJECTS_SUFFIX,
    DirectoryCache,
    DirectoryListing,
    is_ancestor,
    make_natural_sort_key,
    resolve_links,
)
from .formats.registry import get_file_format
from .records import MEMORY_ROOT, SourceFile, make_file
from .traversal import find_matches

_MAX_UNMATCHED_FILES = 500
_NUMBER_OR_HASH = re.compile(r"[0-9a-f]*[0-9][0-9a-f-]*")


class MatchKind(Enum):
    """Why a file is a candidate for a source."""

    # A Python caller passed its records for that source.
    CALLER = "caller"
    # A specific pattern, such as `result.json`, matches its path.
    NAME = "name"
    # A generic pattern, such as `*.json`, matches its path.
    EXTENSION = "extension"
    # No pattern matches, but the user named the file, so its content decides.
    CONTENT = "content"


class SourceCandidate(Struct):
    source: str
    captures: Captures
    matched_by: MatchKind


class DiscoveredFile(Struct):
    path: str
    candidates: list[SourceCandidate]
    # Whether the user named the file itself, and not a directory that contains it.
    is_explicit: bool = False
    # The name of a source whose pattern matches the file but which excludes it, and the reason.
    exclusion: tuple[str, str] | None = None


def make_absolute(path: str) -> str:
    """Return the absolute path, with forward slashes. A virtual path is returned unchanged."""
    return path if path.startswith(MEMORY_ROOT) else os.path.abspath(path).replace(os.sep, "/")


def normalize_name(name: str) -> str:
    """Return `name` with each number or hash replaced by 0, so that the names in one series become equal."""
    return _NUMBER_OR_HASH.sub("0", name)


class FileFinder:
    """Finds the files of a mapping's sources, each once. Appends to `problems` if a directory cannot be listed."""

    def __init__(self, spec: MappingSpec, directories: DirectoryCache, problems: list[Problem]) -> None:
        self._directories = directories
        self._problems = problems
        self._matcher = _FileMatcher(spec)
        self._directory_sources = [
            source for source in spec.sources.values() if source.is_directory and not source.is_beside
        ]
        mapping_directory, mapping_name = os.path.split(os.path.splitext(os.path.abspath(spec.file))[0])
        # The names of this mapping in a manifest, if it is bundled and if it is not.
        self._writer_names = mapping_name, f"{os.path.basename(mapping_directory)}/{mapping_name}"
        self._visited_paths: set[str] = set()
        # One readable file that no pattern matches, for each depth and normalized name.
        self.unmatched_files: dict[tuple[int, str], str] = {}
        self.directory_records: list[SourceFile] = []

    def resolve_roots(self, paths: Iterable[str]) -> list[str]:
        """Return the sorted absolute paths to search. A path inside a directory record is replaced by that record."""
        return sorted({self._expand_to_record(make_absolute(path)) for path in paths}, key=make_natural_sort_key)

    def find_files(self, roots: list[str]) -> Iterator[DiscoveredFile]:
        """Yield each file under `roots` as soon as it is found, so that workers can read it during the search.

        Explicit files come first and symbolic links last, so that a file with several paths has its most direct one.
        """
        for path, memory_file in self._directories.memory.items():
            self._visited_paths.add(path)
            yield from self._matcher.match_memory_file(path, memory_file.source)
        pending_paths = deque[str]()
        for root in roots:
            if _is_directory(root):
                pending_paths.append(root)
            elif self._mark_visited(os.path.realpath(root)):
                yield self._matcher.match_explicit_file(root)
        while pending_paths:
            path = pending_paths.popleft()
            if _is_directory(path):
                yield from self._walk_tree(path, pending_paths, roots)
            elif file := self._visit_file(path, resolve_links(path)):
                yield file
        self._visited_paths.clear()

    def record_unmatched_file(self, path: str) -> None:
        """Add `path` to `unmatched_files`, unless an earlier path of the same series represents it."""
        if len(self.unmatched_files) >= _MAX_UNMATCHED_FILES:
            return
        if series_name := self._matcher.get_series_name(path.rpartition("/")[2]):
            key = path.count("/"), series_name
            self.unmatched_files[key] = min(path, self.unmatched_files.get(key, path))

    def _mark_visited(self, real_path: str) -> bool:
        """Add `real_path` to the visited paths, and return True if it was not among them."""
        is_new = real_path not in self._visited_paths
        self._visited_paths.add(real_path)
        return is_new

    def _walk_tree(self, top: str, links: deque[str], roots: list[str]) -> Iterator[DiscoveredFile]:
        """Yield the files under the directory `top`, depth first. Symbolic links are appended to `links` instead."""
        # No link is followed below `top`, so a real path needs no system call.
        real_top = resolve_links(top)
        prefix_length = len(top.rstrip("/"))

        def get_real_path(path: str) -> str:
            return path if top == real_top else real_top.rstrip("/") + path[prefix_length:]

        stack = [top]
        while stack:
            directory = stack.pop()
            if not self._mark_visited(get_real_path(directory)):
                continue
            try:
                listing = self._directories.list_directory(directory)
                if self._directory_sources and (excluded_directory := self._visit_directory(directory)):
                    yield excluded_directory
            except OSError as error:
                message = f"Cannot list the directory: {error.strerror}."
                location = format_display_path(directory)
                self._problems.append(Problem(message, location=location, code=Code.DIRECTORY_UNREADABLE))
                continue
            prefix = f"{directory.rstrip('/')}/"
            for name in self._list_relevant_names(listing):
                path = prefix + name
                if name in listing.links and self._matcher.find_patterns(name):
                    links.append(path)
                elif file := self._visit_file(path, get_real_path(path)):
                    yield file
            for name, writer_name in listing.output_writers.items():
                if writer_name not in self._writer_names:
                    yield from self._visit_output(prefix + name, get_real_path(prefix + name), directory in roots)
            if listing.links:
                linked_directories = [prefix + name for name in listing.subdirectories if name in listing.links]
                # A link to an ancestor would add files that the user did not pass.
                links.extend(path for path in linked_directories if not is_ancestor(path, directory))
            if listing.subdirectories:
                stack += [
                    intern(prefix + name) for name in reversed(listing.subdirectories) if name not in listing.links
                ]

    def _list_relevant_names(self, listing: DirectoryListing) -> list[str]:
        """Return the file names that may match a pattern, or that count as unmatched if they do not."""
        names: list[str] | None = listing.match_cache.get(self)
        if names is None:
            matcher = self._matcher
            names = [name for name in listing.files if matcher.find_patterns(name) or matcher.get_series_name(name)]
            listing.match_cache[self] = names
        return names

    def _visit_file(self, path: str, real_path: str) -> DiscoveredFile | None:
        """Return the file with its candidates, or None if it has none or was found before."""
        candidates = self._matcher.find_candidates(path)
        if not candidates:
            self.record_unmatched_file(path)
            return None
        return self._matcher.apply_exclusions(path, candidates) if self._mark_visited(real_path) else None

    def _visit_output(self, path: str, real_path: str, is_in_root: bool) -> Iterator[DiscoveredFile]:
        """Yield a document that another mapping wrote. Outside a root, its extension alone does not make it input."""
        candidates = [
            candidate
            for candidate in self._matcher.find_candidates(path)
            if is_in_root or candidate.matched_by is MatchKind.NAME or self._matcher.sources[candidate.source].has
        ]
        if candidates and not path.endswith(REJECTS_SUFFIX) and self._mark_visited(real_path):
            yield self._matcher.apply_exclusions(path, candidates)

    def _visit_directory(self, directory: str) -> DiscoveredFile | None:
        """Add `directory` to `directory_records` if it is a record. Return it only if its source excludes it."""
        for source in self._directory_sources:
            captures = self._match_directory(source, directory)
            if captures is None:
                continue
            if source.exclusions and (reason := source.get_exclusion_reason(directory)):
                return DiscoveredFile(directory, [], exclusion=(source.name, reason))
            self.directory_records.append(make_file(directory, source.name, captures, is_directory=True))
            break
        return None

    def _match_directory(self, source: Source, directory: str) -> Captures | None:
        """Return the captures if `directory` is a record of `source`, or None. Raises OSError."""
        for pattern in source.patterns:
            if (captures := pattern.match(directory)) is not None:
                if source.holds and not self._satisfies_holds(source, directory):
                    return None
                return dict.fromkeys(source.captures) | captures
        return None

    def _satisfies_holds(self, source: Source, directory: str) -> bool:
        return any(find_matches(self._directories, directory, glob, include_directories=True) for glob in source.holds)

    def _expand_to_record(self, path: str) -> str:
        """Return the directory record that contains `path` as a prefix of a `holds` pattern, or else `path`."""
        components = path.split("/")
        for source in self._directory_sources:
            for glob in source.holds:
                # Every path is a prefix of `**`, including that of a record.
                if glob.is_recursive and self._is_record(source, path):
                    continue
                for depth in range(1, len(components) - 1):
                    directory = "/".join(components[:-depth])
                    if glob.advance(glob.initial_states, components[-depth:]) and self._is_record(source, directory):
                        return directory
        return path

    def _is_record(self, source: Source, directory: str) -> bool:
        try:
            return self._match_directory(source, directory) is not None
        except OSError:
            return False


class _FileMatcher:
    """Matches file paths against the patterns of a mapping's sources, without accessing the file system."""

    def __init__(self, spec: MappingSpec) -> None:
        self.sources = {
            name: source for name, source in spec.sources.items() if not source.is_directory and not source.is_beside
        }
        self._beside_patterns = [
            pattern for source in spec.sources.values() if source.is_beside for pattern in source.patterns
        ]
        # Both are cached by file name, since names such as `result.json` recur.
        self._patterns_by_name: dict[str, list[tuple[Source, list[FilePattern]]]] = {}
        self._series_names: dict[str, str] = {}

    def find_patterns(self, name: str) -> list[tuple[Source, list[FilePattern]]]:
        """Return the patterns whose last segment matches the file name `name`, grouped by source."""
        if name not in self._patterns_by_name:
            matches = []
            for source in self.sources.values():
                if patterns := [pattern for pattern in source.patterns if pattern.match_name(name)]:
                    matches.append((source, patterns))
            self._patterns_by_name[name] = matches
        return self._patterns_by_name[name]

    def get_series_name(self, name: str) -> str:
        """Return the normalized `name`, or "" if it has no supported extension or belongs to a `beside` source."""
        if name not in self._series_names:
            is_readable = bool(get_file_format(name))
            if is_readable and not any(pattern.match_name(name) for pattern in self._beside_patterns):
                self._series_names[name] = normalize_name(name)
            else:
                self._series_names[name] = ""
        return self._series_names[name]

    def find_candidates(self, path: str) -> list[SourceCandidate]:
        """Return a candidate for each source that has a pattern which matches `path`."""
        candidates = []
        for source, patterns in self.find_patterns(path.rpartition("/")[2]):
            for pattern in patterns:
                if (captures := pattern.match(path)) is not None:
                    kind = MatchKind.EXTENSION if pattern.is_generic and get_file_format(path) else MatchKind.NAME
                    candidates.append(SourceCandidate(source.name, dict.fromkeys(source.captures) | captures, kind))
                    break
        return candidates

    def match_explicit_file(self, path: str) -> DiscoveredFile:
        """Return a file that the user named. Every source with `has` is a candidate, and so is a sole source."""
        candidates = self.find_candidates(path)
        matched_names = {candidate.source for candidate in candidates}
        read_sources = [source for source in self.sources.values() if not source.skip]
        is_beside_file = any(pattern.match(path) is not None for pattern in self._beside_patterns)
        for source in self.sources.values():
            accepts_any_name = bool(source.has) or (read_sources == [source] and not is_beside_file)
            if accepts_any_name and source.name not in matched_names:
                candidates.append(SourceCandidate(source.name, dict.fromkeys(source.captures), MatchKind.CONTENT))
        return self.apply_exclusions(path, candidates, is_explicit=True)

    def match_memory_file(self, path: str, source_name: str) -> Iterator[DiscoveredFile]:
        """Yield the virtual file `path`, unless its source is read only by `beside` joins."""
        if source := self.sources.get(source_name):
            captures = next(filter(None, (pattern.match(path) for pattern in source.patterns)), {})
            candidate = SourceCandidate(source_name, dict.fromkeys(source.captures) | captures, MatchKind.CALLER)
            yield DiscoveredFile(path, [candidate])

    def apply_exclusions(
        self, path: str, candidates: list[SourceCandidate], is_explicit: bool = False
    ) -> DiscoveredFile:
        """Return the file with the `candidates` whose sources do not exclude it, and with the first exclusion."""
        file = DiscoveredFile(path, [], is_explicit)
        for candidate in candidates:
            source = self.sources[candidate.source]
            reason = source.get_exclusion_reason(path) if source.exclusions else ""
            if not reason:
                file.candidates.append(candidate)
            elif file.exclusion is None:
                file.exclusion = source.name, reason
        return file


def _is_directory(path: str) -> bool:
    return path.startswith(MEMORY_ROOT) or os.path.isdir(path)
