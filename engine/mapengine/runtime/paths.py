"""Paths into a record, and trees of paths."""

import json
import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from typing import Any


class Wildcard(IntEnum):
    """A path step that matches several values. It is an integer, so it never equals a key, and it hashes quickly."""

    EACH_ELEMENT = 0
    ANY_KEY = 1

    # Generated code contains path trees as Python literals, in which the equal integers stand for the members.
    __repr__ = int.__repr__


EACH_ELEMENT = Wildcard.EACH_ELEMENT
ANY_KEY = Wildcard.ANY_KEY
PathStep = str | Wildcard
FieldPath = tuple[PathStep, ...]

# A dict from steps to subtrees, or one of the two leaves below. An empty dict marks a path that is only traversed.
PathTree = Any
WHOLE_VALUE = True
# Like `WHOLE_VALUE`, but `remove_paths` keeps the member if it is null.
UNLESS_NULL = "unless null"

_SEGMENT = re.compile(r'(?P<brackets>\[\])|\.?(?:(?P<quoted>"(?:[^"\\]|\\.)*")|(?P<bare>[^."\[\]]+))')


def parse_path(text: str) -> FieldPath:
    """Parse a path such as `a.b[].c`, `a.*` or `a."b.c"`. Raises ValueError if `text` is not a path."""
    segments = list(_SEGMENT.finditer(text))
    if not segments or "".join(segment[0] for segment in segments) != text:
        raise ValueError(text)
    return tuple(map(_parse_step, segments))


def _parse_step(segment: re.Match[str]) -> PathStep:
    if segment["brackets"]:
        return EACH_ELEMENT
    if segment["quoted"]:
        return str(json.loads(segment["quoted"]))
    return ANY_KEY if segment["bare"] == "*" else segment["bare"]


def quote_key(key: str) -> str:
    """Return `key` in JMESPath syntax: in double quotes, unless it is an identifier."""
    return key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key, ensure_ascii=False)


def format_path(path: FieldPath) -> str:
    """Return `path` in the syntax of `parse_path`."""
    return "".join(map(_format_step, path)).removeprefix(".")


def _format_step(step: PathStep) -> str:
    if step == EACH_ELEMENT:
        return "[]"
    return ".*" if step == ANY_KEY else f".{quote_key(str(step))}"


def has_prefix(path: FieldPath, prefix: FieldPath) -> bool:
    """Return True if `path` starts with `prefix`. `ANY_KEY` in either one matches any key in the other."""
    if len(path) < len(prefix) or not (ANY_KEY in path or ANY_KEY in prefix):
        return path[: len(prefix)] == prefix
    return all(map(steps_match, path, prefix))


def steps_match(first: PathStep, second: PathStep) -> bool:
    """Return True if the steps are equal, or if one is `ANY_KEY` and the other is a key."""
    return first == second or (ANY_KEY in (first, second) and EACH_ELEMENT not in (first, second))


def get_list_prefix(path: FieldPath) -> FieldPath:
    """Return `path` up to and including its last wildcard, or () if it has none."""
    wildcard_ends = (index + 1 for index, step in enumerate(path) if not isinstance(step, str))
    return path[: max(wildcard_ends, default=0)]


def build_path_tree(paths: Iterable[tuple[FieldPath, PathTree]]) -> PathTree:
    """Return the tree that has each of `paths`, with the leaf or subtree that is paired with it."""
    root: PathTree = {}
    for path, subtree in paths:
        for step in reversed(path):
            subtree = {step: subtree}
        root = merge_path_trees(root, subtree)
    return root


def merge_path_trees(first: PathTree, second: PathTree) -> PathTree:
    """Return the union of two trees. A leaf replaces a subtree, and `WHOLE_VALUE` replaces `UNLESS_NULL`."""
    if not isinstance(first, dict):
        return second if second is WHOLE_VALUE else first
    if not isinstance(second, dict):
        return second
    merged = dict(first)
    for step, subtree in second.items():
        merged[step] = merge_path_trees(first[step], subtree) if step in first else subtree
    if ANY_KEY in merged:
        # Readers look up a key first, so its subtree must include that of the wildcard.
        for step, subtree in merged.items():
            if isinstance(step, str):
                merged[step] = merge_path_trees(subtree, merged[ANY_KEY])
    return merged


def iterate_values(value: Any, path: FieldPath, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Yield `(keys, match)` for each value at `path` in `value`, where `keys` are the object keys that lead to it."""
    if not path:
        yield keys, value
        return
    step = path[0]
    if step == EACH_ELEMENT:
        if isinstance(value, list | tuple):
            for element in value:
                yield from iterate_values(element, path[1:], keys)
    elif isinstance(value, dict):
        matching_keys = value if step == ANY_KEY else value.keys() & {step}
        for key in matching_keys:
            yield from iterate_values(value[key], path[1:], (*keys, str(key)))


def project_paths(value: Any, tree: PathTree) -> Any:
    """Return the parts of `value` that are on `tree`.

    A non-empty object stays non-empty, so that it is still true. A value of a type that `tree` does not expect is kept
    whole, so that an error message can show it.
    """
    if tree is WHOLE_VALUE:
        return value
    if isinstance(value, dict) and len(value):
        if ANY_KEY in tree:
            return {key: project_paths(member, tree.get(key, tree[ANY_KEY])) for key, member in value.items()}
        if EACH_ELEMENT not in tree:
            projected = {
                key: value[key] if subtree is WHOLE_VALUE else project_paths(value[key], subtree)
                for key, subtree in tree.items()
                if key in value
            }
            return projected or _get_placeholder_object(next(iter(value)))
    elif isinstance(value, list | tuple) and tree.keys() == {EACH_ELEMENT}:
        return [project_paths(element, tree[EACH_ELEMENT]) for element in value]
    return value


@lru_cache(maxsize=256)  # records share one object, to save memory
def _get_placeholder_object(key: str) -> dict[str, Any]:
    return {key: None}


def remove_paths(value: Any, tree: PathTree) -> Any:
    """Return a copy of `value` without the members that are leaves of `tree`."""
    if not isinstance(value, dict):
        if isinstance(value, list) and isinstance(tree.get(EACH_ELEMENT), dict):
            return [remove_paths(element, tree[EACH_ELEMENT]) for element in value]
        return value
    if ANY_KEY in tree:
        tree = dict.fromkeys(value, tree[ANY_KEY]) | tree
    remaining = dict.copy(value)
    for key, subtree in tree.items():
        if key not in remaining:
            continue
        if type(subtree) is dict:
            remaining[key] = remove_paths(remaining[key], subtree)
        elif subtree is WHOLE_VALUE or remaining[key] is not None:
            del remaining[key]
    return remaining
