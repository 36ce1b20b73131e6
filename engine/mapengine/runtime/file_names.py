"""Turns strings from data into file names and relative paths that cannot leave their directory."""

import hashlib
import re
from functools import lru_cache

from . import limits

# Leaves room for a suffix and an extension within FILE_NAME_BYTES.
_MAX_DOCUMENT_NAME_BYTES = 150
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_UNSAFE_PATH_CHARACTER = re.compile(r"[\\:\x00-\x1f\ud800-\udfff]")
_FILE_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,8}(\.gz)?\Z", re.IGNORECASE)
_DIGEST_LENGTH = 16


def make_safe_filename(text: str) -> str:
    """Return a form of `text` that every file system accepts as the stem of a file name."""
    encoded_name = re.sub(r"[^\w.+@-]+", "-", text).encode()[:_MAX_DOCUMENT_NAME_BYTES]
    name = encoded_name.decode(errors="ignore").strip(".-") or "document"
    return f"_{name}" if _RESERVED_ON_WINDOWS.fullmatch(name) else name


@lru_cache(maxsize=16)
def make_safe_path(path: str) -> str:
    """Return a relative form of `path` in which no segment is hidden, too long, `.` or `..`."""
    segments = (_UNSAFE_PATH_CHARACTER.sub("_", segment) for segment in path.split("/") if segment)
    return "/".join(_shorten_filename(f"_{segment}" if segment.startswith(".") else segment) for segment in segments)


def _shorten_filename(name: str) -> str:
    """Return `name` if a file system accepts its length, or else a prefix of it with its digest and extension."""
    encoded_name = name.encode()
    if len(encoded_name) <= limits.FILE_NAME_BYTES:
        return name
    extension = _FILE_EXTENSION.search(name)
    suffix = f"-{hashlib.sha256(encoded_name).hexdigest()[:_DIGEST_LENGTH]}{extension[0] if extension else ''}"
    return encoded_name[: limits.FILE_NAME_BYTES - len(suffix)].decode(errors="ignore") + suffix
