"""Reads JSON Lines in blocks, and by byte range, so that a file is never in memory as a whole."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import accumulate, repeat
from typing import Any, BinaryIO

import msgspec

from ..common.json_codec import decode_lenient, decode_strict_json
from ..runtime import limits
from .errors import DecodeError, check_size, make_decode_error, make_truncation_error
from .io import is_gzipped, read_bytes
from .records import END_OF_FILE, LocatedValue, RecordLocation

# Consecutive lines, and the location of each.
LineBlock = tuple[list[bytes], list[RecordLocation]]

# Small enough for the decoded block to stay in the CPU cache.
_BLOCK_BYTES = 1 << 18
_SAMPLE_BYTES = 4096
_HIGH_SURROGATE = re.compile(rb"(?i)\\ud[89ab]")
_SURROGATE_TAIL_BYTES = 16


def has_one_record_per_line(path: str) -> bool:
    """Return True if the file is uncompressed and starts with an object that is not pretty-printed."""
    if is_gzipped(path):
        return False
    try:
        with open(path, "rb") as stream:
            sample = stream.read(_SAMPLE_BYTES).removeprefix(BOM_UTF8).lstrip()
    except OSError:
        return False
    first_line = sample.partition(b"\n")[0].strip()
    return first_line.startswith(b"{") and first_line != b"{"


def read_lines(path: str) -> Iterator[LocatedValue]:
    """Yield the value, or the DecodeError, of each non-blank line of a file."""
    for lines, locations in read_line_blocks(path):
        yield from decode_lines(lines, locations)


def read_first_line(path: str) -> LocatedValue:
    """Return the value of the first non-blank line. Raises DecodeError if that line is invalid."""
    value, location = next(read_lines(path))
    if isinstance(value, DecodeError):
        raise value
    return value, location


def reread_record(location: RecordLocation) -> dict[str, Any]:
    """Return the record that was read from `location` before. Raises DecodeError."""
    return decode_object(read_bytes(location.path, location.offset, location.length), location)


def read_line_blocks(path: str, start: int = 0, end: int = END_OF_FILE) -> Iterator[LineBlock]:
    """Yield the lines that begin between the byte offsets `start` and `end`. Raises DecodeError."""
    try:
        with open(path, "rb") as stream:
            offset = _seek_line_start(stream, start, end)
            while offset < end:
                lines = BytesIO(stream.read(min(_BLOCK_BYTES, end - offset))).readlines()
                if not lines:
                    return
                if not lines[-1].endswith(b"\n"):
                    lines[-1] += stream.readline(limits.RECORD_BYTES + 1)
                lengths = list(map(len, lines))
                *offsets, offset = accumulate(lengths, initial=offset)
                locations = list(map(RecordLocation, repeat(path), offsets, repeat(0), repeat(0), lengths))
                check_size(lengths[-1], limits.RECORD_BYTES, locations[-1])
                yield lines, locations
    except (OSError, MemoryError) as error:
        raise make_decode_error(error, RecordLocation(path), "JSON") from None


def _seek_line_start(stream: BinaryIO, start: int, end: int) -> int:
    """Seek to the first line that begins at or after `start`, but not beyond `end`, and return the offset."""
    if start:
        stream.seek(start - 1)
        stream.readline(end - start + 1)
    return stream.tell()


def decode_lines(
    lines: Iterable[bytes], locations: Iterable[RecordLocation], expected_type: type = dict
) -> Iterator[LocatedValue]:
    """Yield the value, or the DecodeError, of each non-blank line.

    After `limits.LINE_ERRORS` lines that are invalid or not of `expected_type`, the lines that cannot contain a record
    are not decoded, and give one error at the end.
    """
    error_count = 0
    first_skipped_location = None
    for line, location in zip(lines, locations, strict=False):
        if line.isspace():
            continue
        if error_count >= limits.LINE_ERRORS and b"{" not in line:
            first_skipped_location = first_skipped_location or location
            continue
        value = _decode_line(line, location)
        if isinstance(value, DecodeError) or not isinstance(value, expected_type):
            error_count += 1
        yield value, location
    if first_skipped_location:
        message = "This line and later ones, which are not listed, contain no JSON object."
        yield DecodeError(message, first_skipped_location), first_skipped_location


def decode_object(content: bytes, location: RecordLocation) -> dict[str, Any]:
    """Decode a record again. Raises DecodeError if `content` is no longer a JSON object."""
    value = _decode_line(content, location)
    if isinstance(value, DecodeError):
        raise value
    if not isinstance(value, dict):
        raise DecodeError("The file changed while it was being read.", location)
    return value


def _decode_line(line: bytes, location: RecordLocation) -> Any:
    """Return the value of one line of JSON, or the DecodeError that describes why it has none."""
    try:
        try:
            return decode_strict_json(line)
        except (ValueError, MemoryError) as error:
            if is_truncated_json(line):
                return make_truncation_error(location, "JSON")
            if isinstance(error, MemoryError):
                raise
        return decode_lenient(line)
    except (ValueError, RecursionError, MemoryError) as error:
        return make_decode_error(error, location, "JSON")


def is_truncated_json(content: bytes) -> bool:
    """Return True if `content` is a proper prefix of a JSON value. No value is built, so it needs no memory."""
    try:
        msgspec.json.decode(content, type=msgspec.Raw)
    except msgspec.DecodeError as error:
        # msgspec gives the same message for a lone surrogate in the last few bytes.
        return "truncated" in str(error) and not _HIGH_SURROGATE.search(content[-_SURROGATE_TAIL_BYTES:])
    return False
