"""A source's shape: what was seen at each of its paths. A shape file holds it without anything private."""

import hashlib
import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from ..ir.sources import Source
from ..readers.profiler import MAX_ENUM_VALUES, FieldProfile, Keys
from ..runtime.paths import ANY_KEY, FieldPath, format_path, parse_path
from ..runtime.values import NO_VALUE

FORMAT_KEY, FORMAT_VERSION = "mapengine_shape", 1
# With this many values seen, what never happened is taken not to happen.
MANY = 20
MOST_FORMS = 40
# A file keeps no counts, so that it changes only when the shape does.
_SHARES = {"always": 1.0, "mostly": 0.75, "sometimes": 0.25, "never": 0.0}
_NOTHING_SEEN = FieldProfile()
_HASHED = re.compile(r"#[0-9a-f]{6}")


@dataclass
class FieldBaseline:
    """Of one path. `count` values were seen there, in `of` objects that could have held one."""

    count: float = 0
    of: float = 0
    types: set[str] = field(default_factory=set)
    # None where there are too many to be a vocabulary.
    words: set[str] | None = None
    # The least and greatest magnitude apart from 0, and whether all numbers were whole.
    range: tuple[float, float] | None = None
    is_whole: bool = False
    length: tuple[int, int] | None = None
    is_read: bool = False
    # Of objects: which keys occur together, each set as a hash.
    forms: frozenset[str] = frozenset()
    # What upstream's schema gives in place of an absent value.
    default: Any = NO_VALUE
    # The rest is known only of the input in hand.
    seen: FieldProfile = field(default=_NOTHING_SEEN, repr=False, compare=False)

    @property
    def presence(self) -> str:
        share = self.count / self.of if self.of else 0
        return "always" if share >= 1 else "mostly" if share >= 0.5 else "sometimes" if share else "never"

    @property
    def is_well_known(self) -> bool:
        return self.count >= MANY

    @property
    def kinds(self) -> set[str]:
        return self.types - {"null"}

    def lacking(self, key: str | int) -> Counter[Keys]:
        return Counter({keys: count for keys, count in self.seen.key_sets.items() if key not in keys})

    def merged(self, other: "FieldBaseline") -> "FieldBaseline":
        texts = [each.words for each in (self, other) if "string" in each.types]
        words = None if None in texts or not texts else set[str]().union(*filter(None, texts))
        numbers = [each for each in (self, other) if "number" in each.types]
        return FieldBaseline(
            self.count + other.count,
            self.of + other.of,
            self.types | other.types,
            words if words is None or len(words) <= MAX_ENUM_VALUES else None,
            _span(self.range, other.range),
            bool(numbers) and all(each.is_whole for each in numbers),
            _span(self.length, other.length),
            self.is_read or other.is_read,
            frozenset(sorted(self.forms | other.forms)[:MOST_FORMS]),
            self.default if other.default is NO_VALUE else other.default,
        )


def _span(one: Any, other: Any) -> Any:
    return (min(one[0], other[0]), max(one[1], other[1])) if one and other else one or other


def hashed(text: str) -> str:
    """Stands for a key or a word that may not be published, so that it is still known when it recurs."""
    return text if _HASHED.fullmatch(text) else "#" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]


def form_of(keys: Iterable[str]) -> str:
    return hashed(" ".join(["keys", *sorted(map(hashed, keys))]))


@dataclass
class SchemaBaseline:
    """Its paths are in the order in which records have them."""

    paths: dict[FieldPath, FieldBaseline] = field(default_factory=dict)
    layouts: set[str] = field(default_factory=set)
    # The forms of names of files that look like this source's, and were accepted as something else.
    strangers: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, root: FieldProfile) -> "SchemaBaseline":
        paths: dict[FieldPath, FieldBaseline] = {}

        def visit(path: FieldPath, seen: FieldProfile, count: int, of: int) -> None:
            paths[path] = _facts(seen, count, of)
            for key in merged_order(list(seen.key_sets)):
                present = sum(number for keys, number in seen.key_sets.items() if key in keys)
                visit((*path, key), seen.children.get(key) or FieldProfile(), present, seen.key_sets.total())
            for step, inner in seen.children.items():
                if (*path, step) not in paths and inner.type_counts:
                    visit((*path, step), inner, inner.type_counts.total(), inner.type_counts.total())

        visit((), root, root.type_counts.total(), root.type_counts.total())
        return cls(paths)

    def get(self, path: FieldPath) -> FieldBaseline | None:
        """A path that was seen, under its own name or its hash."""
        facts = self.paths.get(path)
        if facts is None and path and isinstance(path[-1], str):
            facts = self.paths.get((*path[:-1], hashed(path[-1])))
        return facts if facts and facts.count else None

    def keys_in(self, path: FieldPath) -> list[str]:
        size = len(path) + 1
        return [
            key for each in self.paths if len(each) == size and each[:-1] == path and isinstance(key := each[-1], str)
        ]

    def merged(self, other: "SchemaBaseline") -> "SchemaBaseline":
        paths = {}
        for path in merged_order([tuple(self.paths), tuple(other.paths)]):
            one, two = (shape.paths.get(path) or shape._absent(path) for shape in (self, other))
            paths[path] = one.merged(two)
        return SchemaBaseline(paths, self.layouts | other.layouts, self.strangers | other.strangers)

    def widened(self, other: "SchemaBaseline") -> "SchemaBaseline":
        """With the paths, types and words of another that is no further input, and so leaves presence as it is."""
        merged = self.merged(other)
        for path, facts in merged.paths.items():
            own, theirs = self.get(path), other.paths.get(path)
            if own:
                words = own.words and own.words | ((theirs and theirs.words) or set())
                merged.paths[path] = replace(
                    facts, count=own.count, of=own.of, words=words or facts.words, is_whole=own.is_whole
                )
            elif facts.count:
                merged.paths[path] = replace(facts, count=MANY, of=4 * MANY)
        return merged

    def _absent(self, path: FieldPath) -> FieldBaseline:
        holder = self.paths.get(path[:-1]) if path and isinstance(path[-1], str) else None
        return FieldBaseline(of=holder.count if holder and "object" in holder.types else 0)

    def upgraded(self, source: Source) -> "SchemaBaseline":
        """With each path where `formerly` now puts it, so a shape that was recorded before a change still serves."""
        paths = self.paths
        for former in source.migration_rules:
            old, new = former.old_path, former.path
            if not old or old not in paths or (new in paths and paths[new].count and old[: len(new)] != new):
                continue
            moved = {
                new + path[len(old) :] if path[: len(old)] == old else path: facts for path, facts in paths.items()
            }
            facts = moved[new]
            words = facts.words and {str(former.lookup_table.get(word, word)) for word in facts.words}
            moved[new] = (
                FieldBaseline(facts.count, facts.of, is_read=True) if former.steps else replace(facts, words=words)
            )
            wrappers = {new[:end]: FieldBaseline(facts.count, facts.of, {"object"}) for end in range(1, len(new))}
            paths = moved | {path: each for path, each in wrappers.items() if path not in moved}
        return replace(self, paths=paths)


def _facts(seen: FieldProfile, count: int, of: int) -> FieldBaseline:
    sizes = seen.sizes
    return FieldBaseline(
        count,
        of,
        set(seen.type_counts),
        set(seen.enum_counts) if 0 < len(seen.enum_counts) <= MAX_ENUM_VALUES else None,
        (min(sizes), max(sizes)) if sizes else None,
        bool(seen.numbers) and all(type(number) is int or number.is_integer() for number in seen.numbers),
        (seen.lengths[0], seen.lengths[1]) if seen.lengths else None,
        seen=seen,
    )


def merged_order(sequences: list[tuple[Any, ...]]) -> list[Any]:
    """Each element once. One that the earlier sequences lack goes after the element that it follows in its own."""
    order: list[Any] = list(sequences[0]) if sequences else []
    known = set(order)
    for sequence in sequences[1:]:
        for at, element in enumerate(sequence):
            if element not in known:
                order.insert(order.index(sequence[at - 1]) + 1 if at else 0, element)
                known.add(element)
    return order


def format_shape_file(shapes: dict[str, SchemaBaseline]) -> str:
    """A path on each line, so that a change upstream reads as a diff."""
    blocks = []
    for name, shape in shapes.items():
        lists = {"layouts": sorted(shape.layouts), "strangers": sorted(shape.strangers)}
        lines = [
            f"    {_json(format_path(path) or '@')}: {_json(_as_json(path, facts))}"
            for path, facts in shape.paths.items()
        ]
        members = [f"   {_json(key)}: {_json(value)}" for key, value in lists.items() if value]
        members.append('   "paths": {\n' + ",\n".join(lines) + "\n   }")
        blocks.append(f"  {_json(name)}: {{\n" + ",\n".join(members) + "\n  }")
    return f'{{\n "{FORMAT_KEY}": {FORMAT_VERSION},\n "sources": {{\n' + ",\n".join(blocks) + "\n }\n}\n"


def _json(value: Any) -> str:
    return json.dumps(value)


def _as_json(path: FieldPath, facts: FieldBaseline) -> dict[str, Any]:
    fields = {
        "types": sorted(facts.types),
        "present": facts.presence,
        "few": 0 < facts.count < MANY,
        "read": facts.is_read,
        "words": facts.words and sorted(facts.words),
        "range": facts.range and [_rounded(facts.range[0], math.floor), _rounded(facts.range[1], math.ceil)],
        "whole": facts.is_whole,
        "length": facts.length and [1 << facts.length[0].bit_length() >> 1, (1 << facts.length[1].bit_length()) - 1],
        "forms": " ".join(sorted(facts.forms)),
    }
    kept = {key: value for key, value in fields.items() if value}
    return kept if facts.default is NO_VALUE else kept | {"default": facts.default}


def _rounded(number: float, direction: Any) -> float:
    """To two digits, away from the middle of its range."""
    unit = 10.0 ** (math.floor(math.log10(number)) - 1) or number
    rounded = float(f"{direction(round(number / unit, 6)) * unit:.3g}")
    return int(rounded) if rounded.is_integer() and rounded < 1e15 else rounded


def parse_file(text: str) -> dict[str, SchemaBaseline]:
    """Raises ValueError."""
    try:
        content = json.loads(text)
        if content[FORMAT_KEY] != FORMAT_VERSION:
            raise ValueError(f"`{FORMAT_KEY}` is {content[FORMAT_KEY]!r}, expected {FORMAT_VERSION}")
        return {
            name: SchemaBaseline(
                {() if text == "@" else parse_path(text): _from_json(each) for text, each in source["paths"].items()},
                set(source.get("layouts", ())),
                set(source.get("strangers", ())),
            )
            for name, source in content["sources"].items()
        }
    except (LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("it does not have the structure that `check --accept` writes") from None


def _from_json(fields: dict[str, Any]) -> FieldBaseline:
    of, span, length = 4 if fields.get("few") else 4 * MANY, fields.get("range"), fields.get("length")
    return FieldBaseline(
        of * _SHARES[fields["present"]],
        of,
        set(map(str, fields.get("types", ()))),
        set(map(str, fields["words"])) if "words" in fields else None,
        span and (float(span[0]), float(span[1])),
        bool(fields.get("whole")),
        length and (int(length[0]), int(length[1])),
        bool(fields.get("read")),
        frozenset(fields.get("forms", "").split()),
        fields.get("default", NO_VALUE),
    )


def is_keyed_by_data(shape: SchemaBaseline, path: FieldPath) -> bool:
    return (*path, ANY_KEY) in shape.paths and not shape.keys_in(path)
