"""A finished document, whose lists are still encoded blocks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field

from ..common.json_codec import decode_json
from ..redaction import NO_SECRETS, SecretSet
from ..runtime.validation import ItemPatch
from .encoding import (
    ITEM_SEPARATOR,
    Block,
    delete_block,
    encode_value,
    format_item,
    read_block,
    replace_block,
    split_items,
    stream_block,
)
from .report import TotalCheck, UncheckedTotal

if TYPE_CHECKING:
    from .partition import DocumentPlan


class SpooledArray(Struct):
    """A list of items. Those that have been decoded come before those that are still in blocks."""

    length: int = 0
    blocks: list[Block] = field(default_factory=list)
    decoded_items: list[Any] = field(default_factory=list)

    def append_block(self, block: Block, item_count: int) -> None:
        if item_count:
            self.blocks.append(block)
            self.length += item_count

    def decode_items(self) -> list[Any]:
        """Return all items. The blocks are consumed, so a later call decodes only new ones."""
        for block in self.blocks:
            self.decoded_items += decode_json(b"[%b]" % read_block(block))
        self.blocks.clear()
        return self.decoded_items

    def iterate_items(self, consume: bool = False) -> Iterator[bytes]:
        """Yield the JSON of each item. With `consume`, delete each spool file once it is read."""
        for block in self.blocks:
            yield from split_items(read_block(block))
            if consume:
                delete_block(block)

    def apply_patch(self, patch: ItemPatch, pretty: bool) -> None:
        for index, item in enumerate(self.decoded_items):
            if index in patch.indexes:
                patch.apply_to_item(item)
        first_index = len(self.decoded_items)
        for block_index, block in enumerate(self.blocks):
            encoded_items = split_items(read_block(block))
            patched_indexes = patch.indexes.intersection(range(first_index, first_index + len(encoded_items)))
            for index in patched_indexes:
                item = decode_json(encoded_items[index - first_index])
                patch.apply_to_item(item)
                encoded_item, _ = encode_value(item, pretty=False)
                encoded_items[index - first_index] = format_item(encoded_item, pretty)
            if patched_indexes:
                self.blocks[block_index] = replace_block(block, ITEM_SEPARATOR.join(encoded_items))
            first_index += len(encoded_items)


class PendingDocument(Struct):
    """A document that has been validated, but not committed."""

    output_name: str
    # The fields other than the lists in `arrays`.
    header: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, SpooledArray] = field(default_factory=dict)
    # The file name that the mapping gives it, and the one that is unique among the documents of the execution.
    requested_name: str = ""
    name: str = ""
    secrets: SecretSet = NO_SECRETS
    # For the report.
    counts: dict[str, int] = field(default_factory=dict)
    totals: list[TotalCheck] = field(default_factory=list)
    unchecked_totals: list[UncheckedTotal] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    # Once it is staged: the path and checksum of its file, and for each source the input paths that it came from.
    staged_file: Any = None
    input_paths: dict[str, set[str]] = field(default_factory=dict)
    # If it is retained for replay: its rows, and what its other rules read of each list.
    plan: "DocumentPlan | None" = None
    projected_lists: dict[str, list[Any]] = field(default_factory=dict)

    def encode_json(self, pretty: bool, consume: bool = False) -> Iterator[bytes]:
        """Yield the JSON, with a line for each field and each item. With `consume`, delete the spool files."""
        if not self.header and not self.arrays:
            yield b"{}\n"
            return
        indent = b"  " if pretty else b""
        colon = b": " if pretty else b":"
        separator = b"{\n"
        for key, value in [*self.header.items(), *self.arrays.items()]:
            encoded_key, _ = encode_value(key, pretty=False)
            yield separator + indent + encoded_key + colon
            if isinstance(value, SpooledArray):
                yield from _encode_array(value, indent, consume)
            else:
                encoded_value, _ = encode_value(value, pretty)
                yield encoded_value.replace(b"\n", b"\n" + indent)
            separator = ITEM_SEPARATOR
        yield b"\n}\n"

    def iterate_blocks(self) -> Iterator[bytes]:
        """Yield the JSON of the items of all lists, many at a time."""
        return (read_block(block) for array in self.arrays.values() for block in array.blocks)

    def to_data(self) -> dict[str, Any]:
        encoded_header, _ = encode_value(self.header, pretty=False)
        header: dict[str, Any] = decode_json(encoded_header)
        return header | {key: array.decode_items() for key, array in self.arrays.items()}


def _encode_array(array: SpooledArray, indent: bytes, consume: bool) -> Iterator[bytes]:
    if not array.blocks:
        yield b"[]"
        return
    separator = b"[\n"
    for block in array.blocks:
        yield separator
        yield from stream_block(block)
        if consume:
            delete_block(block)
        separator = ITEM_SEPARATOR
    yield b"\n" + indent + b"]"
