"""The files and records that rules receive: JSON objects that also carry their location in the input."""

import os
import threading
import time
from collections.abc import Hashable
from functools import lru_cache
from sys import intern
from typing import Any, NamedTuple

from msgspec import Struct

from ..diagnostics import format_display_path
from ..redaction import NO_SECRETS, SecretSet
from ..runtime.values import Entity

# The root of the virtual paths of records that a caller passed in memory.
MEMORY_ROOT = "<memory>"
# A byte offset beyond the end of any file.
END_OF_FILE = 1 << 62
_LINE_BLOCK_BYTES = 1 << 13
_LINE_COUNTS_LOCK = threading.Lock()


class RecordLocation(Struct, frozen=True, order=True, gc=False):
    """Where a record is: a byte range of a JSON Lines file, or else a line, or else a 1-based position in a list."""

    path: str
    offset: int = -1
    line: int = 0
    position: int = 0
    length: int = 0

    def __str__(self) -> str:
        path = format_display_path(self.path)
        line = _get_line_number(self.path, self.offset) if self.offset >= 0 else self.line
        if line:
            return f"{path}:{line}"
        if self.position:
            return f"{path} (record {self.position})"
        return path


# A decoded value with its location. An invalid record is given as its DecodeError, so that later ones are still read.
LocatedValue = tuple[Any, RecordLocation]


def _get_line_number(path: str, offset: int) -> int:
    """Return the line number of the byte at `offset`, or 0 if the file cannot be read.

    Lines are counted only for a message, so that a part of a file can be read without those before it.
    """
    try:
        line_counts = _get_line_counts(path, os.stat(path).st_mtime_ns)
        block_index, remainder = divmod(offset, _LINE_BLOCK_BYTES)
        with open(path, "rb", buffering=0) as stream, _LINE_COUNTS_LOCK:
            stream.seek(min(block_index, len(line_counts) - 1) * _LINE_BLOCK_BYTES)
            while len(line_counts) <= block_index:
                line_counts.append(line_counts[-1] + stream.read(_LINE_BLOCK_BYTES).count(b"\n"))
            return 1 + line_counts[block_index] + stream.read(remainder).count(b"\n")
    except OSError:
        return 0


@lru_cache(maxsize=64)
def _get_line_counts(path: str, modified_ns: int) -> list[int]:
    """Return the cached number of newlines before each block of the file. The caller extends the list."""
    return [0]


class SourceFile(Entity):
    """A file or directory of a source. Its fields are `path`, `folder`, `name`, `stem` and its pattern's captures."""

    __slots__ = ("format", "is_directory", "source")
    format: str
    is_directory: bool
    source: str

    @property
    def file(self) -> "SourceFile":
        return self

    @property
    def location(self) -> RecordLocation:
        return RecordLocation(self["path"])

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_file, (dict(self), self.source, self.format, self.is_directory, self.is_used)

    def get_identity(self) -> Hashable:
        return self["path"]  # type: ignore[no-any-return]

    def get_modified_time(self) -> int:
        """Return the modification time in Unix seconds. That of in-memory input is the current time."""
        return int(time.time() if self["path"].startswith(MEMORY_ROOT) else os.stat(self["path"]).st_mtime)


def make_file(
    path: str, source_name: str, captures: dict[str, Any], file_format: str = "", is_directory: bool = False
) -> SourceFile:
    directory, _, name = path.rpartition("/")
    file = SourceFile(path=path, folder=intern(directory) or "/", name=intern(name), stem=_get_stem(name))
    for capture_name, text in captures.items():
        file[capture_name] = intern(text) if text else text
    file.source = source_name
    file.format = file_format
    file.is_directory = is_directory
    file.is_used = False
    return file


def _unpickle_file(fields: dict[str, Any], *attributes: Any) -> SourceFile:
    """Rebuild a file from another process. Its directory is interned, since many files share it."""
    file = SourceFile(fields, folder=intern(fields["folder"]))
    file.source, file.format, file.is_directory, file.is_used = attributes
    return file


@lru_cache(maxsize=256)
def _get_stem(name: str) -> str:
    """Return `name` without `.gz` and one more extension."""
    stem = name[: -len(".gz")] if name.lower().endswith(".gz") else name
    return stem.rpartition(".")[0] or stem


class Record(Entity):
    """A record of a source. If `is_partial`, it holds only some fields, and the rest can be reloaded at `location`."""

    __slots__ = ("file", "is_partial", "location", "secrets")
    file: SourceFile
    secrets: SecretSet
    is_partial: bool
    location: RecordLocation

    def get_identity(self) -> Hashable:
        return self.location

    def replace_fields(self, fields: dict[str, Any]) -> "Record":
        """Return a record with the same identity and secrets, and with `fields` as its content."""
        return make_record(fields, self.file, self.location, self.secrets, self.is_partial)


def make_record(
    fields: dict[str, Any],
    file: SourceFile,
    location: RecordLocation,
    secrets: SecretSet = NO_SECRETS,
    is_partial: bool = False,
) -> Record:
    record = Record(fields)
    record.file = file
    record.location = location
    record.secrets = secrets
    record.is_partial = is_partial
    record.is_used = False
    return record


class ByteRange(NamedTuple):
    """The lines of a JSON Lines file that begin between the byte offsets `start` and `end`."""

    file: SourceFile
    start: int = 0
    end: int = END_OF_FILE
    # Whether another read of the same range profiles its records.
    is_profiled: bool = False
