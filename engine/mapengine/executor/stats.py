"""What an execution observes besides its documents: problems, counts and profiles."""

import re
from collections import Counter
from collections.abc import Iterable
from copy import copy
from enum import StrEnum
from typing import Any, NamedTuple

from msgspec import Struct, field, structs

from ..diagnostics import Problem
from ..readers.profiler import SourceProfile
from ..readers.records import RecordLocation
from ..redaction import MASK, NO_SECRETS, SecretSet, classify_name, redact

_MAX_MISSED_KEYS_PER_JOIN = 200


class CounterKind(StrEnum):
    SKIPPED = "skipped"
    FLAGGED = "flagged"


class CounterKey(NamedTuple):
    """One line of the report. `subject` is a source or a flag, and `unit` is what is counted."""

    kind: CounterKind
    subject: str
    unit: str
    reason: str


class ExecutionStats(Struct):
    # The errors in records and files, which `keep_going` rejects.
    problems: list[Problem] = field(default_factory=list)
    # The errors in whole documents, which rejecting records cannot resolve.
    fatal_problems: list[Problem] = field(default_factory=list)
    counts: Counter[CounterKey] = field(default_factory=Counter)
    # For some counters, the first file or record that they count.
    examples: dict[CounterKey, RecordLocation] = field(default_factory=dict)
    profiles: dict[str, SourceProfile] = field(default_factory=dict)
    # For each join, by its rule's index: how often it had no match, and some of the keys or directories that it tried.
    join_miss_counts: Counter[int] = field(default_factory=Counter)
    missed_join_keys: dict[int, set[str]] = field(default_factory=dict)
    # The files with a record that matched a join together with others, whether or not it was selected.
    join_candidate_paths: set[str] = field(default_factory=set)
    # The unreadable files that count as missing, each with the name of its source.
    missing_files: dict[str, str] = field(default_factory=dict)
    # The number of redacted values at each path of the documents.
    redaction_counts: Counter[str] = field(default_factory=Counter)
    # The secrets of every record that reached a document.
    secret_sets: set[SecretSet] = field(default_factory=set)

    @property
    def secrets(self) -> SecretSet:
        return NO_SECRETS.union(*self.secret_sets)

    def merge(self, other: "ExecutionStats") -> None:
        self.problems += other.problems
        self.fatal_problems += other.fatal_problems
        self.counts.update(other.counts)
        for key, location in other.examples.items():
            self.add_example(key, location)
        self.merge_profiles(other.profiles)
        self.join_miss_counts.update(other.join_miss_counts)
        for rule_index, missed_keys in other.missed_join_keys.items():
            self.add_missed_keys(rule_index, sorted(missed_keys))
        self.join_candidate_paths |= other.join_candidate_paths
        self.missing_files |= other.missing_files
        self.redaction_counts.update(other.redaction_counts)
        self.secret_sets |= other.secret_sets

    def drain(self) -> "ExecutionStats":
        """Return a copy, and clear this object's containers in place, since the reader shares some of them."""
        containers = structs.astuple(self)
        drained = ExecutionStats(*map(copy, containers))
        for container in containers:
            container.clear()
        return drained

    def count_skipped(
        self, subject: str, unit: str, reason: str, example: RecordLocation | None = None, count: int = 1
    ) -> None:
        key = CounterKey(CounterKind.SKIPPED, subject, unit, reason)
        self.counts[key] += count
        if example is not None:
            self.add_example(key, example)

    def add_example(self, key: CounterKey, location: RecordLocation) -> None:
        self.examples[key] = min(location, self.examples.get(key, location))

    def format_example(self, key: CounterKey) -> str:
        """Return the redacted example of a counter. Some tools put settings in a file name, as in `token__VALUE`."""
        directory, separator, name = str(self.examples.get(key, "")).rpartition("/")
        if any(map(classify_name, re.split(r"\W|__", name))):
            name = MASK
        return str(redact(directory + separator + name, secrets=self.secrets))

    def merge_profiles(self, profiles: dict[str, SourceProfile]) -> None:
        for source_name, profile in profiles.items():
            self.profiles.setdefault(source_name, SourceProfile()).merge(profile)

    def add_missed_keys(self, rule_index: int, keys: Iterable[Any]) -> None:
        """Record the strings among `keys` as having had no match in a join."""
        missed_keys = self.missed_join_keys.setdefault(rule_index, set())
        for key in keys:
            if type(key) is str and len(missed_keys) < _MAX_MISSED_KEYS_PER_JOIN:
                missed_keys.add(key)
