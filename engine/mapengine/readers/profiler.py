"""Collects the types, keys and value distributions of a source's records as they are read, for the drift check.

Records are profiled in blocks, one column at a time, so that the loops over values run in C.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice, repeat
from operator import itemgetter
from typing import Any

from ..runtime.limits import MEGABYTE
from ..runtime.normalization import to_shallow_json_value
from ..runtime.paths import ANY_KEY, EACH_ELEMENT, FieldPath, PathStep, iterate_values
from ..runtime.values import NonFinite
from .records import RecordLocation, SourceFile

# A record that can be read again.
Example = tuple[SourceFile, RecordLocation]
# The keys of an object, in order.
Keys = tuple[str, ...]
# The value of a status field: a short string, or True for any other non-empty value.
Signal = str | bool

MAX_ENUM_VALUES = 24
_JSON_TYPE_NAMES = {
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    NonFinite: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}

# Buffered records are profiled once they reach either limit.
_MAX_BLOCK_RECORDS = 500
_MAX_BLOCK_BYTES = MEGABYTE // 4
# A batch of this many records is profiled immediately, while it is in the CPU cache.
_MIN_UNBUFFERED_RECORDS = 50

_MAX_FIRST_RECORDS = 40
_MAX_FIRST_RECORD_BYTES = 8 * MEGABYTE
_MAX_KEY_SETS = 100
_MAX_KEY_SET_EXAMPLES = 12
_MAX_ENUM_VALUE_LENGTH = 200
_MAX_NUMBERS = 2000
_MAX_NUMBERS_PER_BLOCK = 100
# A larger integer would overflow a float that is computed from it.
_MAX_MAGNITUDE = 10**300

# The limits for the fields outside the ProfileSpec. An object with more keys is keyed by data, such as ids.
_MAX_EXTRA_DEPTH = 5
_MAX_EXTRA_KEYS = 120
_MAX_EXTRA_ELEMENTS = 20

# A field with such a name may report a failure in only a few records, so each distinct value keeps an example.
_STATUS_KEY = re.compile(r"(?i)err|exception|crash|timed|skipped|truncated|status|state$|reason$")
_MAX_SIGNALS_PER_OBJECT = 24
_MAX_SIGNAL_EXAMPLES = 96
_MAX_SIGNAL_LENGTH = 39


class ProfileSpec:
    """The tree of the `paths` that a mapping depends on. Values are collected at `enum_paths` and `numeric_paths`."""

    def __init__(
        self,
        paths: Iterable[FieldPath] = (),
        enum_paths: Iterable[FieldPath] = (),
        numeric_paths: Iterable[FieldPath] = (),
    ) -> None:
        self.children: dict[PathStep, ProfileSpec] = {}
        self.collects_strings = False
        self.collects_numbers = False
        for path in paths:
            self._add_path(path)
        for path in enum_paths:
            self._add_path(path).collects_strings = True
        for path in numeric_paths:
            self._add_path(path).collects_numbers = True

    def _add_path(self, path: FieldPath) -> "ProfileSpec":
        """Return the node at `path`, creating it if necessary."""
        node = self
        for step in path:
            node = node.children.setdefault(step, ProfileSpec())
        return node


_EMPTY_SPEC = ProfileSpec()


class FieldProfile:
    """Statistics of the values at one path. `children` holds those of their members and elements."""

    __slots__ = (
        "children",
        "enum_counts",
        "examples",
        "key_sets",
        "lengths",
        "numbers",
        "signals",
        "together",
        "type_counts",
    )

    def __init__(self) -> None:
        self.type_counts: Counter[str] = Counter()
        self.children: dict[PathStep, FieldProfile] = {}
        # The number of objects with each sequence of keys, and a record that contains one.
        self.key_sets: Counter[Keys] = Counter()
        self.examples: dict[Keys, Example] = {}
        # A record for each value of each status field outside the ProfileSpec.
        self.signals: dict[tuple[str, Signal], Example | None] = {}
        self.enum_counts: Counter[str] = Counter()
        # For a key of a list's elements: each set of strings that occurs within one list.
        self.together: set[frozenset[str]] = set()
        # A sample of the numbers, including the minimum and the maximum.
        self.numbers: list[float] = []
        # The minimum and the maximum length of the strings.
        self.lengths: list[int] = []

    @property
    def sizes(self) -> list[float]:
        """The absolute values of the non-zero `numbers`."""
        return [min(abs(number), _MAX_MAGNITUDE) for number in self.numbers if number]

    def add_values(self, column: list[Any], spec: ProfileSpec, extra_depth: int = 0) -> None:
        """Profile the values in `column`, including the fields outside `spec` down to `extra_depth` levels."""
        value_types = set(map(type, column))
        if not _JSON_TYPE_NAMES.keys() >= value_types:
            column = list(map(to_shallow_json_value, column))
            value_types = set(map(type, column))
        for value_type in value_types:
            values: list[Any] = column
            if len(value_types) > 1:
                values = [value for value in column if type(value) is value_type]
            self.type_counts[_JSON_TYPE_NAMES[value_type]] += len(values)
            if value_type is dict and (spec.children or extra_depth):
                self._add_objects(values, spec, extra_depth)
            elif value_type is list and (spec.children or extra_depth):
                self._add_lists(values, spec, extra_depth)
            elif value_type is str and (spec.collects_strings or extra_depth):
                self._add_strings(values)
            elif (value_type is int or value_type is float) and (spec.collects_numbers or extra_depth):
                self._add_numbers(_sample_numbers(values))

    def merge(self, other: "FieldProfile") -> None:
        self.type_counts.update(other.type_counts)
        self._add_key_sets(other.key_sets)
        self._add_numbers(other.numbers)
        self.examples = other.examples | self.examples
        for signal, example in other.signals.items():
            if example and len(self.signals) < _MAX_SIGNALS_PER_OBJECT:
                self.signals.setdefault(signal, example)
        self.together |= other.together
        self.lengths = _get_extremes(self.lengths + other.lengths)
        if len(self.enum_counts) <= MAX_ENUM_VALUES:
            self.enum_counts.update(other.enum_counts)
        for step, child in other.children.items():
            self._get_child(step).merge(child)

    def walk_containers(self, path: FieldPath = ()) -> Iterator[tuple[FieldPath, "FieldProfile"]]:
        """Yield this profile and those of the objects and lists below it, each with its path."""
        yield path, self
        for step, child in self.children.items():
            if child.children or child.key_sets:
                yield from child.walk_containers((*path, step))

    def _get_child(self, step: PathStep) -> "FieldProfile":
        """Return the profile at `step`, creating it if necessary."""
        child = self.children.get(step)
        if child is None:
            child = self.children[step] = FieldProfile()
        return child

    def _add_objects(self, objects: list[dict[str, Any]], spec: ProfileSpec, extra_depth: int) -> None:
        if wildcard_spec := spec.children.get(ANY_KEY):
            members = list(chain.from_iterable(map(dict.values, objects)))
            self._get_child(ANY_KEY).add_values(members, wildcard_spec, extra_depth)
            if spec.children.keys() <= {ANY_KEY, EACH_ELEMENT}:
                return
        key_sets = _count_key_sets(objects)
        self._add_key_sets(key_sets)
        keys = tuple(dict.fromkeys(chain.from_iterable(key_sets)))
        for key in _find_status_keys(keys, spec):
            for signal in set(map(_to_signal, filter(None, map(dict.get, objects, repeat(key))))):
                if len(self.signals) < _MAX_SIGNALS_PER_OBJECT:
                    self.signals.setdefault((key, signal))
        profiles_all_keys = extra_depth > 0 and len(keys) <= _MAX_EXTRA_KEYS
        profiled_keys = keys if profiles_all_keys else filter(spec.children.__contains__, keys)
        for key in profiled_keys:
            if len(key_sets) == 1 or all(key in key_set for key_set in key_sets):
                column = list(map(itemgetter(key), objects))
            else:
                column = [fields[key] for fields in objects if key in fields]
            if child_spec := spec.children.get(key):
                self._get_child(key).add_values(column, child_spec, extra_depth)
            else:
                self._get_child(key).add_values(column, _EMPTY_SPEC, extra_depth - 1)

    def _add_lists(self, lists: list[list[Any]], spec: ProfileSpec, extra_depth: int) -> None:
        # ANY_KEY applies to lists too, because `get` takes an index as well as a key.
        steps = [step for step in (EACH_ELEMENT, ANY_KEY) if step in spec.children]
        if not steps and extra_depth:
            steps = [EACH_ELEMENT]
        for step in steps:
            element_spec = spec.children.get(step, _EMPTY_SPEC)
            sampled_lists = lists
            if extra_depth and not element_spec.children:
                sampled_lists = [elements[:_MAX_EXTRA_ELEMENTS] for elements in lists]
            element_profile = self._get_child(step)
            element_profile.add_values(list(chain.from_iterable(sampled_lists)), element_spec, extra_depth)
            for key, member_spec in element_spec.children.items():
                if member_spec.collects_strings and isinstance(key, str):
                    member_profile = element_profile.children.get(key)
                    if member_profile and 1 < len(member_profile.enum_counts) <= MAX_ENUM_VALUES:
                        member_profile.together.update(_find_cooccurring_strings(lists, key))

    def _add_strings(self, strings: list[str]) -> None:
        if len(self.enum_counts) > MAX_ENUM_VALUES:
            self.lengths = _get_extremes([*self.lengths, *map(len, strings)])
            return
        counts = Counter(strings)
        self.lengths = _get_extremes([*self.lengths, *map(len, counts)])
        # One value beyond the maximum shows that the field is not an enum.
        self.enum_counts.update(dict(islice(counts.items(), MAX_ENUM_VALUES + 1)))
        if self.lengths[1] > _MAX_ENUM_VALUE_LENGTH:
            self.enum_counts = Counter(
                {value[:_MAX_ENUM_VALUE_LENGTH]: count for value, count in self.enum_counts.items()}
            )

    def _add_numbers(self, numbers: list[float]) -> None:
        self.numbers += numbers
        if len(self.numbers) > _MAX_NUMBERS:
            self.numbers = [*self.numbers[::2], *_get_extremes(self.numbers)]

    def _add_key_sets(self, key_sets: dict[Keys, int]) -> None:
        for keys, count in key_sets.items():
            if keys in self.key_sets or len(self.key_sets) < _MAX_KEY_SETS:
                self.key_sets[keys] += count


class SourceProfile:
    """The profile of one source's records, and the first records, which can be read again to profile all fields."""

    def __init__(self) -> None:
        self.root = FieldProfile()
        self.first_records: list[Example] = []
        self.first_bytes = 0

    @property
    def examples(self) -> list[Example]:
        """The first records, and a record for each key set and each signal, without duplicates."""
        examples: list[Example | None] = [*self.first_records]
        for _, profile in self.root.walk_containers():
            examples += profile.examples.values()
            examples += profile.signals.values()
        return list({location: (file, location) for file, location in filter(None, examples)}.values())

    def merge(self, other: "SourceProfile") -> None:
        self.root.merge(other.root)
        self.add_first_records(other.first_records, other.first_bytes)

    def add_first_records(self, records: Iterable[Example], size: int) -> None:
        """Append `records`, which have `size` bytes in total, until `first_records` reaches a limit."""
        if len(self.first_records) < _MAX_FIRST_RECORDS and self.first_bytes < _MAX_FIRST_RECORD_BYTES:
            self.first_records += islice(records, _MAX_FIRST_RECORDS - len(self.first_records))
            self.first_bytes += size


class Profiler:
    """Buffers the records of one source, and profiles the paths in `spec`, or with `profiles_all_fields` all paths."""

    def __init__(self, spec: ProfileSpec, profiles_all_fields: bool) -> None:
        self._spec = spec
        self._extra_depth = _MAX_EXTRA_DEPTH if profiles_all_fields else 0
        self._profile = SourceProfile()
        self._buffered_values: list[Any] = []
        self._buffered_examples: list[Example] = []
        self._buffered_bytes = 0
        # These outlive `take_profile`, so that each example is searched for only once.
        self._searched_key_sets: set[tuple[FieldPath, Keys]] = set()
        self._searched_signals: set[tuple[FieldPath, Signal]] = set()

    def add_records(self, values: list[Any], file: SourceFile, locations: list[RecordLocation], size: int) -> None:
        """Add the records `values`, which have `size` bytes in total."""
        self._profile.add_first_records(zip(repeat(file), locations), size)
        self._buffered_values += values
        self._buffered_examples += zip(repeat(file), locations)
        self._buffered_bytes += size
        if (
            len(values) >= _MIN_UNBUFFERED_RECORDS
            or self._buffered_bytes >= _MAX_BLOCK_BYTES
            or len(self._buffered_values) >= _MAX_BLOCK_RECORDS
        ):
            self._flush_buffer()

    def take_profile(self) -> SourceProfile | None:
        """Return the profile of the records added since the previous call, or None if there are none."""
        self._flush_buffer()
        profile = self._profile
        self._profile = SourceProfile()
        return profile if profile.root.type_counts else None

    def _flush_buffer(self) -> None:
        if not self._buffered_values:
            return
        root = self._profile.root
        root.add_values(self._buffered_values, self._spec, self._extra_depth)
        for path, profile in root.walk_containers():
            self._attach_examples(path, profile)
        self._buffered_values = []
        self._buffered_examples = []
        self._buffered_bytes = 0

    def _attach_examples(self, path: FieldPath, profile: FieldProfile) -> None:
        """Find a buffered record for each new key set and signal of the objects at `path`."""
        for keys in islice(profile.key_sets, _MAX_KEY_SET_EXAMPLES):
            if (path, keys) not in self._searched_key_sets:
                self._searched_key_sets.add((path, keys))
                if example := self._find_example(path, _get_keys, keys):
                    profile.examples[keys] = example
        for key, signal in profile.signals:
            signal_path = (*path, key)
            is_new = (signal_path, signal) not in self._searched_signals
            if is_new and len(self._searched_signals) < _MAX_SIGNAL_EXAMPLES:
                self._searched_signals.add((signal_path, signal))
                profile.signals[key, signal] = self._find_example(signal_path, _to_signal, signal)

    def _find_example(self, path: FieldPath, get_feature: Callable[[Any], Any], expected: Any) -> Example | None:
        """Return the first buffered record with a value at `path` for which `get_feature` returns `expected`."""
        for record, example in zip(self._buffered_values, self._buffered_examples, strict=True):
            for _, value in iterate_values(record, path):
                if get_feature(value) == expected:
                    return example
        return None


def profile_all_fields(values: list[Any], spec: ProfileSpec) -> FieldProfile:
    """Return the profile of `values`, including the fields outside `spec`."""
    profile = FieldProfile()
    profile.add_values(values, spec, _MAX_EXTRA_DEPTH)
    return profile


@lru_cache(maxsize=1024)
def _find_status_keys(keys: Keys, spec: ProfileSpec) -> list[str]:
    """Return the `keys` outside `spec` that name a status, if the mapping reads other keys of the object by name."""
    if not spec.children or ANY_KEY in spec.children:
        return []
    return [key for key in keys if key not in spec.children and _STATUS_KEY.search(str(key))]


def _to_signal(value: Any) -> Signal:
    return value if type(value) is str and len(value) <= _MAX_SIGNAL_LENGTH else bool(value)


def _get_keys(value: Any) -> Keys | None:
    return tuple(value) if isinstance(value, dict) else None


def _count_key_sets(objects: list[dict[str, Any]]) -> dict[Keys, int]:
    """Return the number of `objects` with each sequence of keys. If all have the same keys, order is ignored."""
    first_keys = tuple(objects[0])
    # This tests the common case without building a tuple for each object.
    has_equal_sizes = sum(map(len, objects)) == len(first_keys) * len(objects)
    if has_equal_sizes and len(set[str]().union(*objects)) == len(first_keys):
        return {first_keys: len(objects)}
    return Counter(map(tuple, objects))


def _find_cooccurring_strings(lists: list[list[Any]], key: str) -> set[frozenset[str]]:
    """Return, for each of `lists`, the set of strings that its elements have under `key`."""
    value_groups: Iterable[Iterable[Any]]
    try:
        value_groups = set(map(frozenset, map(map, repeat(itemgetter(key)), lists)))
    except (LookupError, TypeError):  # an element is not an object, lacks the key, or has an unhashable value
        value_groups = ([element.get(key) for element in elements if isinstance(element, dict)] for elements in lists)
    return {frozenset([value for value in values if type(value) is str]) for values in value_groups}


def _sample_numbers(numbers: list[float]) -> list[float]:
    """Return evenly spaced elements of `numbers`, with the minimum and the maximum."""
    sample = numbers[:: len(numbers) // _MAX_NUMBERS_PER_BLOCK + 1]
    return sample if len(sample) == len(numbers) else [*sample, min(numbers), max(numbers)]


def _get_extremes(numbers: list[Any]) -> list[Any]:
    return [min(numbers), max(numbers)] if numbers else []
