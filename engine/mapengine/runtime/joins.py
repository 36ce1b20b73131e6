"""Finds a join's matches in an index, and ranks them."""

import re
from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from typing import Any

from .codes import Code
from .errors import BadValue
from .rows import make_sort_key

JoinKey = tuple[Hashable, ...]
JoinIndex = dict[JoinKey, list[Any]]
_INTEGER_TEXT = re.compile(r"0|-?[1-9][0-9]{0,30}")


def look_up_matches(index: JoinIndex, lookup_keys: list[JoinKey]) -> list[Any]:
    """Return the candidates under any of `lookup_keys`.

    Raises BadValue if there is none, but the first key would match with an integer as a string or the reverse. An
    optional join of "7" from a CSV file with 7 from a JSON file would otherwise fail silently.
    """
    matches: list[Any] = []
    for key in dict.fromkeys(lookup_keys) if len(lookup_keys) > 1 else lookup_keys:
        matches += index.get(key, ())
    if not matches:
        _reject_key_type_mismatch(index, lookup_keys[0])
    return matches


def _reject_key_type_mismatch(index: JoinIndex, key: JoinKey) -> None:
    for part_index, part in enumerate(key):
        converted_part: Hashable
        if type(part) is int:
            converted_part = str(part)
        elif isinstance(part, str) and _INTEGER_TEXT.fullmatch(part):
            converted_part = int(part)
        else:
            continue
        if (*key[:part_index], converted_part, *key[part_index + 1 :]) in index:
            message = "This join key is a string on one side and a number on the other."
            raise BadValue(message, part, "Wrap both sides in `str(...)`.", code=Code.JOIN_KEY_TYPE)


def select_best_matches(
    matches: Iterable[Any], get_preference: Callable[[Any], Any] | None, needs_only_first: bool
) -> list[Any]:
    """Return the matches with the highest preference, in order.

    Without a preference and with `needs_only_first`, `matches` is read no further than its first element.
    """
    if get_preference is None:
        return list(islice(matches, 1) if needs_only_first else matches)
    candidates = list(matches)
    if len(candidates) <= 1:
        return candidates
    ranks = [make_sort_key(get_preference(candidate)) for candidate in candidates]
    highest_rank = max(ranks)
    return [candidate for candidate, rank in zip(candidates, ranks, strict=True) if rank == highest_rank]
