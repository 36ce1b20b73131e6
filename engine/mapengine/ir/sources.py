"""The sources of a mapping: which files to read, and how to migrate their legacy records."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ..diagnostics import SourceSpan
from ..runtime.paths import FieldPath
from ..runtime.values import NO_VALUE, get_nested_value
from .lookup_table import LookupTable
from .patterns import FilePattern
from .rules import Expression, Rule, TransformStep
from .symbols import Symbol


class IgnoredPath(NamedTuple):
    """An entry under a source's `ignore`. `text` is the path as written."""

    text: str
    span: SourceSpan
    reason: str


class Exclusion(NamedTuple):
    """An entry under a source's `exclude`."""

    patterns: list[FilePattern]
    reason: str


@dataclass(eq=False, repr=False)
class MigrationRule:
    """A `formerly` entry, which gives a legacy record a value at `path`.

    The value is either moved from `old_path` or `computed` from the record.
    """

    path: FieldPath
    span: SourceSpan
    old_path: FieldPath | None = None
    computed: Expression | None = None
    when: Expression | None = None
    steps: list[TransformStep] = field(default_factory=list)
    # Maps legacy values to current ones. An unlisted value is left unchanged.
    lookup_table: LookupTable = field(default_factory=lambda: LookupTable([]))
    note: str = ""
    # The symbols through which the expressions read the record and the legacy value.
    record: Symbol = field(default_factory=lambda: Symbol("record"))
    value: Symbol = field(default_factory=lambda: Symbol("value"))
    # The compiled forms of `when`, `computed` and `steps`.
    applies: Callable[[Any, Any], Any] | None = None
    compute: Callable[[Any], Any] | None = None
    conversions: list[Callable[[Any], Any]] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Source:
    """An entry under `sources`. A field that is named after a YAML key has the meaning that the grammar gives it."""

    name: str
    span: SourceSpan
    patterns: list[FilePattern]
    is_directory: bool = False
    holds: list[FilePattern] = field(default_factory=list)
    has: list[Expression] = field(default_factory=list)
    format: str = ""
    records: Expression | None = None
    # The symbol through which `records` reads the content of a file.
    content_symbol: Symbol = field(default_factory=lambda: Symbol("content"))
    unreadable_is_missing: bool = False
    skip: str = ""
    ignore: dict[FieldPath, IgnoredPath] = field(default_factory=dict)
    content: list[FieldPath] = field(default_factory=list)
    settings: list[FieldPath] = field(default_factory=list)
    varies: list[str] = field(default_factory=list)
    layout: Rule | None = None
    path_attribute: str = ""
    type: str = ""
    exclusions: list[Exclusion] = field(default_factory=list)
    migration_rules: list[MigrationRule] = field(default_factory=list)
    # The subset of `patterns` that only legacy files match, each with its description.
    legacy_layouts: dict[FilePattern, str] = field(default_factory=dict)
    note: str = ""
    # Whether a join reads it with `beside`. Its files are then opened on demand, and never discovered.
    is_beside: bool = False
    # The compiled form of `records`.
    select_records: Callable[[Any], Any] | None = None

    @cached_property
    def captures(self) -> list[str]:
        """The distinct capture names of all `patterns`."""
        return list(dict.fromkeys(capture for pattern in self.patterns for capture in pattern.captures))

    def compute_key_coverage(self, record: Any) -> float:
        """Return the fraction of the `has` keys in `record`. `a.b` matches that literal key, or `b` nested in `a`."""
        if not isinstance(record, dict):
            return 0
        present_count = sum(
            key.text in record or get_nested_value(record, key.text.split(".")) is not NO_VALUE for key in self.has
        )
        return present_count / len(self.has)

    def get_exclusion_reason(self, path: str) -> str:
        """Return the reason of the first exclusion that matches `path`, or "" if none does."""
        for exclusion in self.exclusions:
            if any(pattern.match(path) is not None for pattern in exclusion.patterns):
                return exclusion.reason
        return ""

    def find_legacy_paths(self, path: FieldPath) -> list[FieldPath]:
        """Return the paths from which `formerly` moves a value to `path`, except `path` itself and its prefixes."""
        candidates = [path]
        for migration in reversed(self.migration_rules):
            if not migration.old_path:
                continue
            prefix_length = len(migration.path)
            candidates += [
                migration.old_path + candidate[prefix_length:]
                for candidate in candidates
                if candidate[:prefix_length] == migration.path
            ]
        return [candidate for candidate in dict.fromkeys(candidates) if candidate != path[: len(candidate)]]
