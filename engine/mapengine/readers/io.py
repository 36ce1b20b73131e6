"""Reads and decompresses the bytes of a file, within the size limits."""

import os
import zlib

from ..runtime import limits
from .errors import check_size, make_decode_error, make_truncation_error
from .records import RecordLocation

_READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)
# Selects the gzip header and trailer.
_GZIP_WINDOW_BITS = 16 + zlib.MAX_WBITS


def is_gzipped(path: str) -> bool:
    return path[-3:].lower() == ".gz"


def read_bytes(path: str, offset: int = -1, length: int = 0) -> bytes:
    """Return `length` stored bytes at `offset`, or by default the whole decompressed file. Raises DecodeError."""
    try:
        # Creating a file object takes longer than reading a small file.
        descriptor = os.open(path, _READ_FLAGS)
        try:
            if offset >= 0:
                os.lseek(descriptor, offset, os.SEEK_SET)
                return os.read(descriptor, length)
            size = os.fstat(descriptor).st_size
            if size > limits.FILE_BYTES:
                check_size(size, limits.FILE_BYTES, RecordLocation(path))
            content = os.read(descriptor, size)
            while len(content) < size and (block := os.read(descriptor, size - len(content))):
                content += block
        finally:
            os.close(descriptor)
        return _decompress_gzip(content, path) if is_gzipped(path) else content
    except (OSError, MemoryError, zlib.error) as error:
        raise make_decode_error(error, RecordLocation(path), "gzip") from None


def get_decompression_limit(compressed_size: int) -> int:
    """Return the number of bytes to which a file of `compressed_size` bytes may decompress."""
    return min(limits.FILE_BYTES, max(limits.RECORD_BYTES, limits.COMPRESSION_RATIO * compressed_size))


def _decompress_gzip(compressed: bytes, path: str) -> bytes:
    """Return the concatenated gzip members. Unlike `gzip.decompress`, this stops at the decompression limit."""
    location = RecordLocation(path)
    max_size = get_decompression_limit(len(compressed))
    members = []
    size = 0
    while compressed:
        decompressor = zlib.decompressobj(_GZIP_WINDOW_BITS)
        member = decompressor.decompress(compressed, max_size + 1 - size)
        size += len(member)
        check_size(size, max_size, location)
        if not decompressor.eof:
            raise make_truncation_error(location, "gzip")
        members.append(member)
        compressed = decompressor.unused_data.lstrip(b"\0")
    return b"".join(members)
