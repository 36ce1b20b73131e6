"""Decodes only some parts of a JSON text. The other parts are checked for syntax, but no objects are built for them.

The functions raise ValueError or RecursionError if the text needs the full decoder, as when it contains NaN.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypedDict

import msgspec

from ..common.json_codec import decode_strict_json
from ..runtime.paths import ANY_KEY, EACH_ELEMENT, WHOLE_VALUE, PathTree

RecordDecoder = Callable[[bytes], dict[str, Any]]
# The top-level keys of a record to decode, or None for all.
DecodedKeys = tuple[str, ...] | None
_split_object = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_split_array = msgspec.json.Decoder(list[msgspec.Raw]).decode


def get_top_level_keys(paths: PathTree) -> DecodedKeys:
    """Return the keys at which `paths` start, or None if they may start at any key."""
    if paths is WHOLE_VALUE or not all(isinstance(key, str) for key in paths):
        return None
    return tuple(paths)


@lru_cache(maxsize=256)
def get_record_decoder(keys: DecodedKeys) -> RecordDecoder:
    """Return a function that decodes the `keys` of one JSON object."""
    if keys is None:
        return msgspec.json.Decoder(dict).decode
    record_type = TypedDict("ProjectedRecord", dict.fromkeys(keys, Any), total=False)  # type: ignore[misc]
    return msgspec.json.Decoder(record_type).decode  # type: ignore[return-value]


def decode_projected(json: Any, paths: PathTree, min_bytes: int) -> Any:
    """Return the value of `json` with all its keys. In an object over `min_bytes`, members off `paths` are null."""
    if paths is WHOLE_VALUE or len(json) <= min_bytes:
        return decode_strict_json(json)
    first_byte = bytes(memoryview(json)[:1])
    if first_byte == b"{":
        wildcard_paths = paths.get(ANY_KEY)
        members: dict[str, Any] = _split_object(json)
        for key, member in members.items():
            member_paths = paths.get(key, wildcard_paths)
            members[key] = None if member_paths is None else decode_projected(member, member_paths, min_bytes)
        return members
    if first_byte == b"[" and EACH_ELEMENT in paths and ANY_KEY not in paths:
        return [decode_projected(element, paths[EACH_ELEMENT], min_bytes) for element in _split_array(json)]
    return decode_strict_json(json)
