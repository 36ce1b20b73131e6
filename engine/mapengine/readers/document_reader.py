"""Decodes files in the format, encoding and projection of a source, and caches the failures."""

import os
from functools import lru_cache

from ..common.config import ExecutionConfig
from ..ir.sources import Source
from ..runtime.paths import PathTree
from .errors import DecodeError
from .formats.base import DecodeOptions, Documents
from .formats.registry import FILE_FORMATS, get_file_format, is_opened_by_decoder, read_documents
from .io import is_gzipped, read_bytes
from .jsonl import has_one_record_per_line
from .records import MEMORY_ROOT, SourceFile
from .scan_plan import ScanPlan

# The format of a JSON Lines file that can be read by byte range.
SEEKABLE_JSONL = "lines"
_ESTIMATED_COMPRESSION_RATIO = 20

# A format name, an encoding, and a source name if decoding depends on the source.
DecodingKey = tuple[str, str, str]


class DocumentReader:
    """Classification, scanning and the drift check all request the same file, so one that fails is decoded only once.

    `encodings` maps a source name to its text encoding, if that is not UTF-8.
    """

    def __init__(self, encodings: dict[str, str], config: ExecutionConfig) -> None:
        self._encodings = encodings
        self._config = config
        self._read_errors: dict[str, DecodeError] = {}
        self._decode_errors: dict[tuple[str, DecodingKey], DecodeError] = {}

    def get_format(self, path: str, source: Source) -> str:
        """Return the name of the format in which `source` reads `path`, or SEEKABLE_JSONL."""
        if path.startswith(MEMORY_ROOT):
            return "json"
        file_format = _select_format(source, path.rpartition("/")[2])
        if file_format == "jsonl" and self._reads_as_stored(source) and has_one_record_per_line(path):
            return SEEKABLE_JSONL
        return file_format

    def is_plain_json(self, file: SourceFile, source: Source) -> bool:
        """Return True if `file` is UTF-8 JSON on disk, and `source` takes its records from the top level."""
        return file.format == "json" and self._reads_as_stored(source) and not file["path"].startswith(MEMORY_ROOT)

    def _reads_as_stored(self, source: Source) -> bool:
        return not source.records and source.name not in self._encodings

    def read_content(self, path: str) -> bytes:
        """Return the decompressed content of a file. Raises DecodeError."""
        if path not in self._read_errors:
            try:
                return read_bytes(path)
            except DecodeError as error:
                self._read_errors[path] = error.detach()
        raise self._read_errors[path]

    def decode_file(self, path: str, file_format: str, scan_plan: ScanPlan, projection: PathTree) -> Documents:
        """Return the top-level values of a file. Fields outside `projection` may be null. Raises DecodeError."""
        source = scan_plan.source
        error_key = path, self.get_decoding_key(file_format, source)
        if error_key not in self._decode_errors:
            encoding = self._encodings.get(source.name, "")
            options = DecodeOptions(encoding, scan_plan.columns, projection, bool(source.records), self._config)
            try:
                content = None if is_opened_by_decoder(path, file_format) else self.read_content(path)
                return read_documents(path, file_format, content, options)
            except DecodeError as error:
                content = None  # the traceback of the error raised below references this frame
                self._decode_errors[error_key] = error.detach()
        raise self._decode_errors[error_key]

    def get_decoding_key(self, file_format: str, source: Source) -> DecodingKey:
        """Return the parameters, apart from the projection of JSON, that determine how `source` decodes a file."""
        depends_on_source = file_format != SEEKABLE_JSONL and FILE_FORMATS[file_format].depends_on_source
        return file_format, self._encodings.get(source.name, ""), source.name if depends_on_source else ""

    def has_failed(self, path: str, file_format: str, source: Source) -> bool:
        """Return True if `decode_file` has raised an error for these arguments."""
        return bool(self._decode_errors) and (path, self.get_decoding_key(file_format, source)) in self._decode_errors

    def cache_read_error(self, path: str, error: DecodeError) -> None:
        """Make every later read of `path` raise `error`."""
        self._read_errors[path] = error


def estimate_decoded_size(file: SourceFile) -> int:
    """Return the approximate number of bytes in `file` after decompression. That of in-memory input is 0."""
    path = file["path"]
    if path.startswith(MEMORY_ROOT):
        return 0
    has_compressed_format = file.format in FILE_FORMATS and FILE_FORMATS[file.format].is_compressed
    size = os.path.getsize(path)
    return size * _ESTIMATED_COMPRESSION_RATIO if has_compressed_format or is_gzipped(path) else size


@lru_cache(maxsize=4096)
def _select_format(source: Source, file_name: str) -> str:
    """Return the format for the extension of `file_name`, or else the source's default.

    A declared `format` overrides only the extension that the source's first pattern has.
    """
    pattern_format = get_file_format(source.patterns[0].text)
    extension_format = get_file_format(file_name)
    if extension_format and extension_format != pattern_format:
        return extension_format
    return source.format or pattern_format or "json"
