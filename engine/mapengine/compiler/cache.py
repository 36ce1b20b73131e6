"""Stores compiled mappings in the user's cache directory, since compiling takes longer than converting a small input.

An entry is a checksum followed by a pickle. It is unpickled only if no other user can write it and the checksum
matches. It holds no data of any input.
"""

import hashlib
import io
import os
import pickle
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from types import FunctionType, NoneType
from typing import Any, NamedTuple
from zlib import crc32

from platformdirs import user_cache_dir

from ..analysis.dataflow import DataflowResult
from ..common.atomic_files import write_atomically
from ..ir.mapping import MappingSpec
from ..ir.nodes import TRUE
from ..ir.patterns import FilePattern
from ..parser.includes import MappingTexts
from ..runtime.values import NO_VALUE
from .linking import GeneratedModule

# Mappings are hashed to this many file names, which bounds the size of the directory.
_MAX_ENTRIES = 251
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_PRIVATE_DIRECTORY_MODE = 0o700
_PRIVATE_FILE_MODE = 0o600
_ENGINE_DIRECTORY = os.path.dirname(os.path.dirname(__file__))
# The libraries that parse a mapping, and so decide together with the engine what it compiles to.
_PARSER_LIBRARIES = ("jinja2", "jmespath", "yaml")
# The objects that code compares with `is`, which must therefore not be copied by pickling.
_SINGLETONS = {"NO_VALUE": NO_VALUE, "TRUE": TRUE}


class CompiledMapping(NamedTuple):
    """The results of the compiler's passes."""

    spec: MappingSpec
    dataflow: DataflowResult
    untraced_module: GeneratedModule


def load_compiled_mapping(texts: MappingTexts) -> CompiledMapping | None:
    """Return the entry for `texts`, or None if it is missing, stale, corrupt or writable by another user."""
    # The caller compiles the mapping instead, so no failure of the cache is an error.
    with suppress(Exception), open(_get_entry_path(texts), "rb") as stream:
        if _is_private(os.fstat(stream.fileno())):
            checksum = stream.read(_CHECKSUM_BYTES)
            payload = stream.read()
            if checksum == _compute_checksum(texts, payload):
                compiled: CompiledMapping = pickle.loads(payload)
                return compiled
    return None


def store_compiled_mapping(texts: MappingTexts, compiled: CompiledMapping) -> None:
    """Write the entry for `texts`. Does nothing if the directory is read-only or `compiled` is too deep to pickle."""
    with suppress(OSError, RuntimeError):
        path = _get_entry_path(texts)
        buffer = io.BytesIO()
        _EntryPickler(buffer).dump(compiled)
        payload = buffer.getvalue()
        os.makedirs(os.path.dirname(path), mode=_PRIVATE_DIRECTORY_MODE, exist_ok=True)
        write_atomically(path, _compute_checksum(texts, payload) + payload, mode=_PRIVATE_FILE_MODE)


def _get_entry_path(texts: MappingTexts) -> str:
    """Return the path of the entry for `texts`. Raises FileNotFoundError if the user has no cache directory."""
    directory = user_cache_dir("mapengine")
    # Without a home directory the path is relative, and the working directory is not trusted.
    if not os.path.isabs(directory):
        raise FileNotFoundError(directory)
    entry_number = crc32(os.fsencode(_ENGINE_DIRECTORY + texts.file)) % _MAX_ENTRIES
    return os.path.join(directory, f"{entry_number}.compiled")


def _is_private(status: os.stat_result) -> bool:
    """Return whether the current user owns the file, and no other user can write it."""
    if sys.platform == "win32":
        return True
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _compute_checksum(texts: MappingTexts, payload: bytes) -> bytes:
    """Return a digest of `payload` and of all that it was compiled from: `texts`, the code and the interpreter."""
    file_versions = []
    for path in sorted([*_find_package_files(_ENGINE_DIRECTORY), *_find_parser_library_files()]):
        status = os.stat(path)
        file_versions.append((path, status.st_mtime_ns, status.st_size))
    return hashlib.sha256(ascii((sys.version, texts, file_versions)).encode() + payload).digest()


def _find_package_files(directory: str) -> Iterator[str]:
    """Yield the paths of the files in the package `directory` and in all its subpackages."""
    with os.scandir(directory) as entries:
        for entry in entries:
            if entry.is_file():
                yield entry.path
            elif os.path.isfile(os.path.join(entry.path, "__init__.py")):
                yield from _find_package_files(entry.path)


def _find_parser_library_files() -> Iterator[str]:
    """Yield the `__init__.py` of each parser library, which an upgrade replaces. The library is not imported."""
    for name in _PARSER_LIBRARIES:
        module_spec = find_spec(name)
        if module_spec and module_spec.origin:
            yield module_spec.origin


class _EntryPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if type(value) is FilePattern:
            return FilePattern, (value.text,)
        # The generated functions of sources belong to no module. They become None, and the loader recompiles them.
        if type(value) is FunctionType and not value.__module__:
            return NoneType, ()
        for name, singleton in _SINGLETONS.items():
            if value is singleton:
                return _get_singleton, (name,)
        return NotImplemented


def _get_singleton(name: str) -> Any:
    return _SINGLETONS[name]
