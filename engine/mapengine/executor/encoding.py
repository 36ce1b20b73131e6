"""The bytes of items, and the blocks in which they are stored."""

import json
import os
import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import Any

import msgspec

from ..common.json_codec import decode_json, encode_json, encode_strict_json
from ..runtime.values import replace_non_finite

ITEM_SEPARATOR = b",\n"
# Several items with separators between them, or the path of a spool file that holds those bytes.
Block = bytes | str
_PRETTY_ITEM_INDENT = b"    "
# Inside an item, every line is indented further than the item itself.
_ITEM_BOUNDARY = re.compile(rb",\n(?!     )")
# Small enough to stay in the processor's cache between reading and writing.
_COPY_BUFFER_BYTES = 1 << 18


def encode_value(value: Any, pretty: bool) -> tuple[bytes, Any]:
    """Return the JSON of `value`, and the value as a validator must see it: without NaN or lone surrogates."""
    try:
        encoded = encode_strict_json(value)
    except (TypeError, UnicodeEncodeError):
        finite_value = replace_non_finite(value)
        without_surrogates = json.dumps(finite_value, ensure_ascii=False).encode("utf-8", "replace")
        return encode_json(finite_value, 2 if pretty else None), json.loads(without_surrogates)
    return msgspec.json.format(encoded, indent=2) if pretty else encoded, value


def format_item(encoded_item: bytes, pretty: bool) -> bytes:
    """Return a compact item as it stands in a document."""
    if not pretty:
        return encoded_item
    indented, _ = encode_value(decode_json(encoded_item), pretty=True)
    return _PRETTY_ITEM_INDENT + indented.replace(b"\n", b"\n" + _PRETTY_ITEM_INDENT)


def split_items(content: bytes) -> list[bytes]:
    return _ITEM_BOUNDARY.split(content) if content else []


def store_block(pieces: list[bytes], spool_directory: str) -> Block:
    """Return a block of `pieces`: a new file in `spool_directory`, or without a directory the bytes themselves."""
    if not spool_directory:
        return b"".join(pieces)
    path = os.path.join(spool_directory, f"part{os.urandom(8).hex()}")
    with open(path, "wb") as stream:
        stream.writelines(pieces)
    return path


def replace_block(block: Block, content: bytes) -> Block:
    """Return a block with `content`, which is stored where `block` is."""
    if isinstance(block, bytes):
        return content
    with open(block, "wb") as stream:
        stream.write(content)
    return block


def read_block(block: Block) -> bytes:
    if isinstance(block, bytes):
        return block
    with open(block, "rb") as stream:
        return stream.read()


def stream_block(block: Block) -> Iterator[bytes]:
    with BytesIO(block) if isinstance(block, bytes) else open(block, "rb") as stream:
        yield from iter(partial(stream.read, _COPY_BUFFER_BYTES), b"")


def delete_block(block: Block) -> None:
    if isinstance(block, str):
        os.remove(block)
