"""Filters the content of an example's pane, and lays it out as lines of shortened JSON."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..common.json_codec import encode_json
from ..runtime.values import NO_VALUE
from .blocks import ExampleValue


class PaneLine(NamedTuple):
    depth: int
    # The JSON key with its colon, if the line starts an object's member.
    key: str
    text: str
    rule_anchors: tuple[str, ...] = ()


class PaneLimits(NamedTuple):
    max_string_length: int
    max_array_elements: int
    max_object_members: int
    # An array or an object that fits in this many characters is written on one line.
    line_width: int = 0


def filter_content(content: Any, predicate: Callable[[ExampleValue], bool]) -> Any:
    """Return `content` with only the values that satisfy `predicate`, or NO_VALUE if none does."""
    if isinstance(content, ExampleValue):
        return content if predicate(content) else NO_VALUE
    if isinstance(content, dict):
        return drop_missing_values({key: filter_content(member, predicate) for key, member in content.items()})
    return drop_missing_values([filter_content(element, predicate) for element in content])


def drop_missing_values(collection: dict[str, Any] | list[Any]) -> Any:
    """Return `collection` without its NO_VALUE items, or NO_VALUE if no item remains."""
    if isinstance(collection, dict):
        return {key: member for key, member in collection.items() if member is not NO_VALUE} or NO_VALUE
    return [element for element in collection if element is not NO_VALUE] or NO_VALUE


def lay_out_content(
    content: Any, limits: PaneLimits, depth: int = 0, key: str = "", separator: str = ""
) -> Iterator[PaneLine]:
    """Yield the lines of `content`. `key` precedes the first line, and `separator` follows the last."""
    if isinstance(content, ExampleValue):
        yield PaneLine(depth, key, _format_value(content.value, limits) + separator, content.rule_anchors)
        return
    opening, closing = "{}" if isinstance(content, dict) else "[]"
    item_lines = list(_lay_out_items(content, limits, depth + 1))
    single_line = " ".join(line.key + line.text for line in item_lines)
    if len(key) + len(single_line) <= limits.line_width:
        yield PaneLine(depth, key, opening + single_line + closing + separator)
        return
    yield PaneLine(depth, key, opening)
    yield from item_lines
    yield PaneLine(depth, "", closing + separator)


def _lay_out_items(collection: dict[str, Any] | list[Any], limits: PaneLimits, depth: int) -> Iterator[PaneLine]:
    if isinstance(collection, dict):
        items = [(f"{encode_json(key).decode()}: ", member) for key, member in collection.items()]
        max_count = limits.max_object_members
    else:
        items = [("", element) for element in collection]
        max_count = limits.max_array_elements
    for index, (key, item) in enumerate(items[:max_count]):
        is_last = index == len(items) - 1
        yield from lay_out_content(item, limits, depth, key, separator="" if is_last else ",")
    if len(items) > max_count:
        yield PaneLine(depth, "", f"… {len(items) - max_count} more")


def _format_value(value: Any, limits: PaneLimits) -> str:
    if isinstance(value, str) and len(value) > limits.max_string_length:
        value = value[: limits.max_string_length] + "…"
    return encode_json(value).decode()
