"""Recognizes unsupported file formats by their first bytes, so that they are not reported as invalid JSON or CSV."""

import re
from functools import cache

from ..runtime.codes import Code
from .errors import DecodeError
from .records import RecordLocation

# The number of bytes at the start of a file that are searched for a signature.
SIGNATURE_BYTES = 4096

_SIGNATURES = {
    "HTML": rb"<!(?i:doctype html)|<(?i:html)[\s>]",
    "XML": rb"<\?xml|<!--|<[A-Za-z][^<>]*(?:/>|>[^<>,;\t]*<)",
    "Markdown": rb"```\w*\r?\n",
    "legacy or encrypted Office": rb"\xd0\xcf\x11\xe0",
    "OpenDocument": rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis",
    "Arrow": rb"ARROW1\0|\xff\xff\xff\xff..\0\0",
    "Avro": rb"Obj\x01",
    "HDF5": rb"\x89HDF",
    "SQLite": rb"SQLite format 3\0",
    "DuckDB": rb".{8}DUCK.\0",
    "PDF": rb"%PDF-",
    "tar": rb".{257}ustar[\0 ][0 ][0\0]",
    "bzip2, xz or Zstandard": rb"BZh\d1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd",
}
_LFS_POINTER_PREFIX = b"version https://git-lfs.github.com/spec/"


def reject_unsupported_format(content: bytes, path: str) -> None:
    """Raise DecodeError if `content` starts like a Git LFS pointer or a file of an unsupported format."""
    if content.startswith(b"{"):
        return
    if content.startswith(_LFS_POINTER_PREFIX):
        hint = "Run `git lfs pull` to download its content."
        raise DecodeError("The file is a Git LFS pointer.", RecordLocation(path), is_fatal=True, hint=hint)
    match = _compile_signatures().match(content, 0, SIGNATURE_BYTES)
    if match and match.lastindex:
        format_label = list(_SIGNATURES)[match.lastindex - 1]
        raise DecodeError(
            f"The file's format ({format_label}) is not supported.",
            RecordLocation(path),
            is_fatal=True,
            code=Code.UNKNOWN_FORMAT,
            hint="Save its records as JSON, JSON Lines, YAML, TOML, CSV, XLSX or Parquet.",
        )


@cache
def _compile_signatures() -> re.Pattern[bytes]:
    """Return a pattern with one group for each signature, after an optional byte-order mark and whitespace."""
    alternatives = b"|".join(b"(" + signature + b")" for signature in _SIGNATURES.values())
    return re.compile(rb"(?s)(?:\xef\xbb\xbf)?\s*(?:" + alternatives + b")")
