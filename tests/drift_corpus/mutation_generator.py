"""Generates a mutation for each field, tested enum value and file pattern that a mapping uses in its sample."""

import json
import random
import re
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from drift_corpus.sample_copy import NEW_KEY, find_parents
from drift_corpus.sample_files import rename_member
from mapengine.readers.formats.registry import get_file_format
from mapengine.runtime.paths import format_path

WRAPPER_KEY = "particulars"
UNRELATED_NAME = "xylo"
UNRELATED_ENUM_VALUE = "zither"
NEW_FIELD_VALUES = [1, "yes", True, {"added": 2.5}, []]
TIME_KEY = re.compile(r"(?i)time|elapsed|duration|latency|date|start|_ms|_sec")
MILLISECONDS_KEY = re.compile("_ms|Ms")
# Fewer scores do not determine a scale.
MIN_SCORE_COUNT = 6
# Captures' names, extensions and character classes in a segment of a file pattern.
PATTERN_SYNTAX = re.compile(r"\{\w+(:|\})|\.\w+$|\[.*?\]")
PATTERN_LITERAL = re.compile(r"[A-Za-z]{2,}|v2")


class MutationKind(Enum):
    RENAME_FIELD = auto()
    MOVE_FIELD = auto()
    CHANGE_VALUE = auto()
    ADD_FIELD = auto()
    RENAME_FILES = auto()


class Mutation(NamedTuple):
    kind: MutationKind
    label: str
    source_name: str
    field_path: tuple = ()
    # Changes one member, given its parent object and its key.
    edit_member: Callable | None = None
    # For RENAME_FIELD.
    new_key: str = ""
    # For RENAME_FILES: (old path, new path) pairs.
    renames: tuple = ()
    # 1 changes all records or files, and 2 changes half of them.
    step: int = 1

    def __str__(self):
        subject = f"{self.source_name}.{format_path(self.field_path)}" if self.field_path else self.source_name
        return f"{subject}: {self.label}, in {'all' if self.step == 1 else 'half'}"


def rename_and_move_last(new_key, parent, key):
    parent[new_key] = parent.pop(key)


def add_member(value, parent, key):
    parent[UNRELATED_NAME] = value


def move_into_wrapper(parent, key):
    parent[WRAPPER_KEY] = {key: parent.pop(key)}


def convert_member(convert, parent, key):
    if parent[key] is not None:
        parent[key] = convert(parent[key])


def change_type(value):
    return [value] if isinstance(value, str | dict) else json.dumps(value)


def wrap_in_object(value):
    return {"value": value}


def multiply_number(factor, value):
    return value * factor if type(value) in (int, float) else value


def replace_enum_value(old_value, value):
    if isinstance(value, list):
        return [replace_enum_value(old_value, element) for element in value]
    if isinstance(value, str) and value.casefold() == old_value.casefold():
        return UNRELATED_ENUM_VALUE
    return value


def generate_mutations(sample, seed):
    """Return each mutation of `sample` twice: for all records or files, and for half of them."""
    return [
        mutation._replace(step=step)
        for source_name in sample.paths_by_source
        for mutation in SourceMutator(sample, source_name, seed).generate_mutations()
        for step in (1, 2)
    ]


class SourceMutator:
    def __init__(self, sample, source_name, seed):
        self._sample = sample
        self._source_name = source_name
        self._seed = seed
        self._usage = sample.program.field_usage[source_name]
        self._paths = sample.paths_by_source[source_name]

    def generate_mutations(self):
        records = self._sample.read_records(self._source_name)
        used_paths = dict.fromkeys([*self._usage.watched_paths, *self._usage.source.ignore])
        field_paths = [path for path in used_paths if isinstance(path[-1], str)]
        for path in field_paths:
            # Inside a value that may be anything, any key is valid.
            if path[-1] == NEW_KEY or self._usage.has_variable_value(path[:-1]):
                continue
            values = [parent[path[-1]] for record in records for parent in find_parents(record, path)]
            if values:
                yield from self._mutate_field(path, values)
        for parent_path in dict.fromkeys(path[:-1] for path in field_paths):
            value = self._make_rng(parent_path).choice(NEW_FIELD_VALUES)
            path = (*parent_path, NEW_KEY)
            yield Mutation(MutationKind.ADD_FIELD, f"add {value}", self._source_name, path, partial(add_member, value))
        for pattern in self._usage.source.patterns:
            yield from self._mutate_file_pattern(pattern)

    def _make_rng(self, path):
        """Return a generator for `path` alone, so that a change to a mapping leaves its other mutations the same."""
        return random.Random(f"{path}{self._seed}")

    def _mutate_field(self, path, values):
        rng = self._make_rng(path)
        key = path[-1]
        new_key = rng.choice([f"{key}_v2", "the" + key.title().replace("_", ""), f"final_{key}", UNRELATED_NAME])
        rename = rng.choice([rename_member, rename_member, rename_and_move_last])
        label = f"rename to {new_key}" if rename is rename_member else f"rename to {new_key} and move last"
        yield Mutation(MutationKind.RENAME_FIELD, label, self._source_name, path, partial(rename, new_key), new_key)
        supports_nesting = all(get_file_format(str(file_path)) != "csv" for file_path in self._paths)
        if supports_nesting:
            yield Mutation(MutationKind.MOVE_FIELD, "move into an object", self._source_name, path, move_into_wrapper)
        if self._usage.has_variable_value(path):
            return

        conversions = {}
        if supports_nesting and not self._has_several_types(path):
            conversions["change type"] = self._choose_type_change(rng, path, values)
        factor = self._choose_scale_factor(path, values)
        if factor:
            conversions[f"multiply by {factor}"] = partial(multiply_number, factor)
        for enum_value in self._find_enum_values(path):
            conversions[f"replace {enum_value}"] = partial(replace_enum_value, enum_value)
        for label, convert in conversions.items():
            yield Mutation(MutationKind.CHANGE_VALUE, label, self._source_name, path, partial(convert_member, convert))

    def _has_several_types(self, path):
        """Return True if upstream already writes several types at `path`, so that another one may be valid data."""
        source_baseline = self._sample.baselines.get(self._source_name)
        field_baseline = source_baseline.get(path) if source_baseline else None
        return field_baseline is not None and len(field_baseline.kinds) > 1

    def _choose_type_change(self, rng, path, values):
        # Where an object's keys are data, wrapping it would only give another valid object.
        if self._usage.is_variable((*path, "value")) and all(isinstance(value, dict) for value in values):
            return change_type
        return rng.choice([change_type, wrap_in_object])

    def _choose_scale_factor(self, path, values):
        """Return the factor of a plausible other unit or scale, or None if `path` is neither a time nor a score."""
        key = path[-1]
        numbers = [value for value in values if type(value) in (int, float) and value]
        if numbers and TIME_KEY.search(key):
            return 0.001 if MILLISECONDS_KEY.search(key) else 1000
        if self._usage.affects_verdict(path) and len(numbers) >= MIN_SCORE_COUNT and not key.endswith("_index"):
            return 100 if max(numbers) <= 1 else 0.01
        return None

    def _find_enum_values(self, path):
        """Return the strings that rules compare `path` with, or look it up under."""
        program = self._sample.program
        values = set(program.dataflow.enum_values[self._source_name].get(path, ()))
        for rule in program.spec.rules:
            if (self._source_name, path) in program.dataflow.value_origins.get(rule, ()):
                values.update(rule.lookup_table or ())
        return sorted(value for value in values if isinstance(value, str) and value)

    def _mutate_file_pattern(self, pattern):
        """Yield a mutation for each segment of `pattern` that has a literal name."""
        candidates = set(self._paths)
        if self._usage.source.is_beside:
            # A join opens only as many of its candidate files as it needs.
            candidates.update(sibling for path in self._paths for sibling in path.parent.iterdir())
        matching_paths = [path for path in candidates if pattern.match(str(path)) is not None]
        for level, segment in enumerate(reversed(pattern.segment_texts)):
            if "..." in segment or "**" in segment:
                break
            literal = PATTERN_LITERAL.search(PATTERN_SYNTAX.sub(" ", segment))
            if not literal:
                continue
            renames = tuple(
                (old_path, old_path.with_name(old_path.name.replace(literal[0], UNRELATED_NAME, 1)))
                for old_path in sorted({[path, *path.parents][level] for path in matching_paths})
                if literal[0] in old_path.name and self._sample.directory in old_path.parents
            )
            if renames:
                label = f"rename {literal[0]} in {pattern.text}"
                yield Mutation(MutationKind.RENAME_FILES, label, self._source_name, renames=renames)
