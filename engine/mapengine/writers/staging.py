"""Files that are written in full, but are not yet at their final path."""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ..runtime.limits import MEGABYTE
from .provenance import InputFingerprint

# Returns an alternative name for a file, given its requested name and a discriminator such as "2" or "sample".
Renamer = Callable[[str, str], str]


@dataclass
class StagedFile:
    """A file in the staging directory. Names are relative to the output directory."""

    requested_name: str
    rename: Renamer
    staged_path: str
    checksum: str
    fingerprint: InputFingerprint
    is_sample: bool
    # Set by the commit: the final name, and whether a file with different content had that name.
    name: str = ""
    replaced: bool = False


def write_staged_file(staging_directory: str, chunks: Iterable[bytes]) -> tuple[str, str]:
    """Write `chunks` to a new file in `staging_directory`, and return its path and its checksum."""
    path = os.path.join(staging_directory, f"file{os.urandom(8).hex()}")
    with open(path, "wb") as stream:

        def write_chunks() -> Iterator[bytes]:
            for chunk in chunks:
                stream.write(chunk)
                yield chunk

        return path, _compute_checksum(write_chunks())


def compute_file_checksum(path: str) -> str | None:
    """Return the checksum of the file at `path`, or None if that is absent, a symlink or not a regular file."""
    if os.path.islink(path) or not os.path.isfile(path):
        return None
    with open(path, "rb") as stream:
        return _compute_checksum(iter(lambda: stream.read(MEGABYTE), b""))


def _compute_checksum(chunks: Iterable[bytes]) -> str:
    """Return `SIZE:CRC32`, the form that manifests store."""
    size = 0
    crc = 0
    for chunk in chunks:
        size += len(chunk)
        crc = zlib.crc32(chunk, crc)
    return f"{size}:{crc:08x}"
