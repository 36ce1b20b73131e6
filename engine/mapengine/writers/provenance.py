"""Identifies the input of an output file, to distinguish a rerun from another run that uses the same file name."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from ..common.json_codec import encode_json
from ..diagnostics import PIPE_DIRECTORY_PREFIX
from ..readers.pipes import is_pipe
from ..readers.records import MEMORY_ROOT

# For each source name, one hash chain for each directory or file that was read. A hash chain is the space-separated
# hashes of a path and of each of its ancestors. Paths are hashed because they can be private.
AncestorHashes = dict[str, list[str]]

_HASH_LENGTH = 10
_CACHE_SIZE = 1024


class Provenance(NamedTuple):
    """The input from which an output file was made."""

    # The input paths that the user passed, as `get_input_root` returns them.
    input_roots: list[str]
    # For each source name, the paths that were read. If this is empty, all of `roots` were.
    paths_by_source: dict[str, set[str]]
    is_sample: bool = False


def get_input_root(input_argument: Any, content: Any) -> str:
    """Return the absolute path of `input_argument`, or a hash of `content` if it came from memory or from a pipe."""
    if isinstance(input_argument, str | os.PathLike) and not is_pipe(os.fspath(input_argument)):
        return os.path.abspath(input_argument)
    return f"{MEMORY_ROOT}/{hashlib.sha256(encode_json(content)).hexdigest()}"


class InputFingerprint:
    """A provenance as hashes of paths relative to `output_directory`, so that input and output can move together."""

    def __init__(self, provenance: Provenance, output_directory: str) -> None:
        self._output_directory = os.path.realpath(output_directory)
        self._root_hashes = {self._make_hash_chain(root).partition(" ")[0] for root in provenance.input_roots}
        paths_by_source = provenance.paths_by_source or {"": set(provenance.input_roots)}
        self.input_hashes: AncestorHashes = {
            source: sorted(map(self._make_hash_chain, find_common_ancestors(paths, provenance.input_roots)))
            for source, paths in paths_by_source.items()
        }

    def supersedes(self, earlier_hashes: AncestorHashes) -> bool:
        """Return True if this input is a later version of the input that has `earlier_hashes`.

        Every earlier path must be under one of this run's roots. If this file reads the same source, the earlier path
        must also equal, contain or be inside one of the paths that it reads.
        """
        for source, earlier_chains in earlier_hashes.items():
            chains = [chain.split() for chain in self.input_hashes.get(source, ())]
            path_hashes = {chain[0] for chain in chains}
            path_and_ancestor_hashes = {path_hash for chain in chains for path_hash in chain}
            for earlier_chain in map(str.split, earlier_chains):
                if self._root_hashes.isdisjoint(earlier_chain):
                    return False
                contains_path = earlier_chain[0] in path_and_ancestor_hashes
                is_inside_path = not path_hashes.isdisjoint(earlier_chain)
                if chains and not (contains_path or is_inside_path):
                    return False
        return bool(earlier_hashes)

    def _make_hash_chain(self, path: str) -> str:
        if PIPE_DIRECTORY_PREFIX in path or not os.path.isabs(path):
            # The first segment is a temporary directory or MEMORY_ROOT, and only the rest identifies the input.
            return _hash_path(path.rpartition(PIPE_DIRECTORY_PREFIX)[2].partition("/")[2])
        return _make_relative_hash_chain(os.path.realpath(path), self._output_directory)


@lru_cache(maxsize=_CACHE_SIZE)
def _make_relative_hash_chain(path: str, base_directory: str) -> str:
    is_same_drive = os.path.splitdrive(path)[0] == os.path.splitdrive(base_directory)[0]
    path_hash = _hash_path(os.path.relpath(path, base_directory) if is_same_drive else path)
    parent = os.path.dirname(path)
    if parent == path:
        return path_hash
    return f"{path_hash} {_make_relative_hash_chain(parent, base_directory)}"


def _hash_path(path: str) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:_HASH_LENGTH]


def find_common_ancestors(file_paths: Iterable[str], input_roots: list[str]) -> list[str]:
    """Group `file_paths` by the nearest of `input_roots` above them, and return each group's longest common path."""
    root_set = set(input_roots)
    paths_by_root = defaultdict(list)
    for path in file_paths:
        root = input_roots[0] if len(input_roots) == 1 else path
        while root not in root_set and "/" in root:
            root = root.rpartition("/")[0]
        paths_by_root[root].append(path)
    return [_find_common_ancestor(root, paths) for root, paths in paths_by_root.items()]


def _find_common_ancestor(input_root: str, file_paths: list[str]) -> str:
    """Return the longest common path of `file_paths`, or `input_root` if a symlink resolves it outside that root."""
    ancestor = os.path.commonpath([min(file_paths), max(file_paths)])
    if not input_root:
        return ancestor
    root_prefix = os.path.join(os.path.realpath(input_root), "")
    is_under_root = os.path.join(os.path.realpath(ancestor), "").startswith(root_prefix)
    return ancestor if is_under_root else input_root
