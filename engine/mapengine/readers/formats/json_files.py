"""Decodes JSON and JSON Lines that are in memory. Either extension may hold one value, or a value on each line."""

import io
import itertools
import json
from codecs import BOM_UTF8

from ...common.json_codec import decode_lenient
from ...runtime.paths import WHOLE_VALUE
from ..errors import make_truncation_error
from ..jsonl import decode_lines, is_truncated_json
from ..partial_decoding import decode_projected
from ..records import RecordLocation
from .base import DecodeOptions, Documents


def decode_json_file(content: bytes, path: str, options: DecodeOptions) -> Documents:
    """Return the one JSON value in `content`, or else the value of each line."""
    is_projected = len(content) > options.config.min_projected_file_bytes
    projection = options.projection if is_projected else WHOLE_VALUE
    try:
        return [(decode_projected(content, projection, options.config.min_projected_value_bytes), RecordLocation(path))]
    except (ValueError, MemoryError) as error:
        content = content.removeprefix(BOM_UTF8)
        if is_truncated_json(content):
            last_line = content.count(b"\n", 0, len(content) - 1) + 1
            raise make_truncation_error(RecordLocation(path, line=last_line), "JSON") from None
        if isinstance(error, MemoryError):
            raise
    try:
        return [(decode_lenient(content), RecordLocation(path))]
    except json.JSONDecodeError as error:
        is_first_line_complete = error.msg == "Extra data" and "\n" not in error.doc[: error.pos].strip()
        if not is_first_line_complete:
            raise
    content.decode("utf-8")  # `json` also accepts UTF-16, whose lines cannot be split as bytes
    locations = (RecordLocation(path, line=line) for line in itertools.count(1))
    return list(decode_lines(io.BytesIO(content), locations, object))


def decode_jsonl_file(content: bytes, path: str, options: DecodeOptions) -> Documents:
    """Decode a JSON Lines file that `jsonl.py` cannot stream, such as a compressed one. No field is skipped."""
    return decode_json_file(content, path, options._replace(projection=WHOLE_VALUE))
