"""Encodes a finished document in the format of its output."""

from collections.abc import Iterator
from typing import Any

from ..common.json_codec import decode_json
from ..executor.documents import PendingDocument, SpooledArray
from ..executor.encoding import encode_value
from ..ir.outputs import Output


def encode_document(output: Output, document: PendingDocument, pretty: bool) -> Iterator[bytes]:
    """Yield the chunks of `document`'s file, deleting its spool files on the way.

    `pretty` must be the option with which its items were encoded. It affects only the JSON format.
    """
    match output.format:
        case "jsonl":
            return _encode_as_json_lines(document, pretty)
        case "csv":
            return _encode_as_csv(output, document)
        case "yaml":
            return _encode_as_yaml(document)
    return document.encode_json(pretty, consume=True)


def _encode_as_json_lines(document: PendingDocument, are_items_indented: bool) -> Iterator[bytes]:
    for array in document.arrays.values():
        for line in array.iterate_items(consume=True):
            if are_items_indented:
                line, _ = encode_value(decode_json(line), False)
            yield line + b"\n"


def _encode_as_csv(output: Output, document: PendingDocument) -> Iterator[bytes]:
    from .csv_format import encode_csv
    from .tabulation import find_columns, tabulate_items

    ((list_key, rules),) = output.streamed_lists.items()
    array = document.arrays.get(list_key, SpooledArray())
    columns = find_columns(rules, lambda: _decode_items(array, consume=False), document.name)
    return encode_csv(tabulate_items(_decode_items(array, consume=True), columns, list_key))


def _encode_as_yaml(document: PendingDocument) -> Iterator[bytes]:
    from .yaml_format import encode_yaml, encode_yaml_list_member

    if document.header or not document.arrays:
        yield encode_yaml(document.header)
    for list_key, array in document.arrays.items():
        yield from encode_yaml_list_member(list_key, _decode_items(array, consume=True))


def _decode_items(array: SpooledArray, consume: bool) -> Iterator[Any]:
    return map(decode_json, array.iterate_items(consume=consume))
