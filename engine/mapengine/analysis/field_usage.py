"""Answers how a mapping depends on each path of one source, for profiling and drift detection."""

import fnmatch
import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from ..ir import nodes
from ..ir.mapping import MappingSpec
from ..ir.rules import Expression, Join, Rule
from ..ir.sources import Source
from ..runtime.paths import ANY_KEY, FieldPath, format_path, has_prefix
from .coverage import Coverage
from .dataflow import VALUE_USES, DataflowResult, PathRead, ReadUse
from .invertibility import get_step_dataflows

# Under `ignore` and `settings`, `"*"` stands for every path that no rule reads.
_ALL_UNREAD_PATHS = (ANY_KEY,)


class FieldUsage:
    """The reads of `source`, by path.

    `verdict_rules` are the rules that verdicts and scores depend on. `open_rules` are those whose output fields accept
    any value.
    """

    def __init__(
        self, dataflow: DataflowResult, source: Source, verdict_rules: set[Rule], open_rules: set[Rule]
    ) -> None:
        self.dataflow = dataflow
        self.source = source
        self.verdict_rules = verdict_rules
        self.open_rules = open_rules
        self.enum_values = dataflow.enum_values[source.name]
        self.coverage = Coverage(dataflow, source)
        self.reads_by_path: dict[FieldPath, list[PathRead]] = {}
        for read in dataflow.get_source_reads(source.name):
            self.reads_by_path.setdefault(read.path, []).append(read)

    @cached_property
    def private_paths(self) -> list[FieldPath]:
        """The settings and the ignored paths inside a `rest`, with their ancestors. A rename would export them."""
        paths = [*filter(self.coverage.is_in_rest, self.source.ignore), *self.source.settings]
        prefixes = (prefix for path in paths if path != _ALL_UNREAD_PATHS for prefix in _list_prefixes(path))
        return list(dict.fromkeys(prefixes))

    @cached_property
    def watched_paths(self) -> list[FieldPath]:
        """The paths to profile: those that are read, are private or identify the source."""
        # A `has` key with a dot is ambiguous: it can be one key or a nested path.
        identifying_paths = [(key.text,) for key in self.source.has if "." not in key.text]
        paths = dict.fromkeys([*self.reads_by_path, *self.private_paths, *identifying_paths])
        return [path for path in paths if path]

    @cached_property
    def value_paths(self) -> list[FieldPath]:
        """The paths whose values rules use, as opposed to traversing them or keeping them in a `rest`."""
        return [path for path, reads in self.reads_by_path.items() if any(read.use in VALUE_USES for read in reads)]

    def affects_verdict(self, path: FieldPath) -> bool:
        return any(read.rule in self.verdict_rules for read in self._get_reads(path))

    def affects_filter(self, path: FieldPath) -> bool:
        """Return True if a `skip` condition depends on `path`, through a let or a definition."""
        return any(read.rule in self._filter_rules for read in self._get_reads(path))

    def is_filter_lookup_key(self, path: FieldPath) -> bool:
        """Return True if a `skip` condition depends on a rule that reads `path` and has a lookup table."""
        return any(read.rule in self._filter_rules and read.rule.lookup_table for read in self._get_reads(path))

    def get_enum_values(self, path: FieldPath) -> set[str]:
        """Return the strings that rules compare the value at `path` with, or look it up among."""
        enum_values = set(self.enum_values.get(path, ()))
        for read in self._get_reads(path):
            if read.use is not ReadUse.TRAVERSED and read.rule.lookup_table:
                enum_values.update(key for key in read.rule.lookup_table if isinstance(key, str))
        return enum_values

    def is_required(self, path: FieldPath, somewhere: bool = False) -> bool:
        """Return True if a rule fails without `path`, or with `somewhere`, if a projection needs it in some element."""
        accesses = [read for read in self._get_reads(path) if read.use is ReadUse.TRAVERSED]
        return any(read.required_somewhere if somewhere else read.required for read in accesses)

    def is_only_copied(self, path: FieldPath) -> bool:
        """Return True if a value of any type at `path` reaches the output unchanged, for the target to validate."""
        if path in self._watched_ancestors:
            return False
        type_neutral_uses = (ReadUse.TRAVERSED, ReadUse.REST, ReadUse.SEARCHED)
        return all(read.use in type_neutral_uses or _is_plain_copy(read) for read in self._get_reads(path))

    def is_passed_through(self, path: FieldPath) -> bool:
        """Return True if the value at `path` is only copied, and only to fields that accept any value."""
        rules = {read.rule for read in self._get_reads(path) if read.use is not ReadUse.TRAVERSED}
        return rules <= self.open_rules and self.is_only_copied(path)

    def is_private(self, path: FieldPath) -> bool:
        """Return True if `path` is at or under a path that the source lists under `ignore` or `settings`."""
        return any(
            path not in self.reads_by_path if private_path == _ALL_UNREAD_PATHS else has_prefix(path, private_path)
            for private_path in [*self.source.ignore, *self.source.settings]
        )

    def is_variable(self, path: FieldPath) -> bool:
        """Return True if a `varies` pattern matches `path` or an ancestor of it."""
        return _matches_any_pattern(path, self.source.varies)

    def has_variable_value(self, path: FieldPath) -> bool:
        """Like `is_variable`, but without the patterns that end in `*`, which only say that keys vary."""
        return _matches_any_pattern(path, [pattern for pattern in self.source.varies if not pattern.endswith("*")])

    def _get_reads(self, path: FieldPath) -> list[PathRead]:
        return self.reads_by_path.get(path, [])

    @cached_property
    def _watched_ancestors(self) -> set[FieldPath]:
        return {path[:length] for path in self.watched_paths for length in range(len(path))}

    @cached_property
    def _filter_rules(self) -> set[Rule]:
        spec = self.dataflow.spec
        conditions = [skip.when for rule in spec.rules for skip in rule.scope.skips]
        return _find_dependency_closure(spec, _find_referenced_rules(spec, conditions))


def find_contributing_rules(dataflow: DataflowResult, labels: frozenset[str]) -> set[Rule]:
    """Return the output rules that have one of `labels`, with the rules that their values depend on."""
    spec = dataflow.spec
    rules = [rule for output in spec.outputs.values() for rule in output.rule.walk() if rule.label in labels]
    return _find_dependency_closure(spec, rules)


def _find_dependency_closure(spec: MappingSpec, rules: Iterable[Rule]) -> set[Rule]:
    """Return `rules` with the children, lets and definitions that they use, except joins, which compute no value."""
    closure: set[Rule] = set()
    pending = list(rules)
    while pending:
        rule = pending.pop()
        if rule not in closure and not isinstance(rule.body, Join):
            closure.add(rule)
            pending.extend(rule.children)
            pending.extend(_find_referenced_rules(spec, rule.iterate_own_expressions()))
    return closure


def _find_referenced_rules(spec: MappingSpec, expressions: Iterable[Expression]) -> Iterator[Rule]:
    """Yield the lets and definitions that `expressions` reference directly."""
    for expression in expressions:
        for node in expression.node.walk():
            match node:
                case nodes.Reference(symbol) | nodes.DefinitionCall(definition=symbol):
                    yield from [symbol.definition] if symbol.definition else spec.find_definitions(symbol)


def _is_plain_copy(read: PathRead) -> bool:
    """Return True if `read` belongs to a rule that copies a path, through at most value-preserving steps."""
    rule = read.rule
    body = rule.body
    if not isinstance(body, Expression) or not isinstance(body.unwrapped_node, nodes.Field | nodes.Reference):
        return False
    if rule.lookup_table is not None:
        return False
    if rule.steps:
        return all(step.preserves_value for step in get_step_dataflows(rule))
    # The text is compared to include the `when` of `{when: x, from: x}`, which only omits an empty value.
    return read.expression.text == body.text


def _list_prefixes(path: FieldPath) -> list[FieldPath]:
    """Return the non-empty prefixes of `path`, shortest first."""
    return [path[:length] for length in range(1, len(path) + 1)]


# A `varies` pattern is a glob over the text of a path, and not a path: its `*` also matches part of a key, and several
# steps. In patterns and paths, `[]` is replaced by `/`, since a glob would read it as a character class.


def _matches_any_pattern(path: FieldPath, patterns: list[str]) -> bool:
    if not patterns:
        return False
    regex = _compile_patterns(tuple(patterns))
    return any(regex.match(_format_for_matching(prefix)) for prefix in _list_prefixes(path))


@lru_cache(maxsize=256)
def _compile_patterns(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(fnmatch.translate(pattern.replace("[]", "/")) for pattern in patterns))


@lru_cache(maxsize=4096)
def _format_for_matching(path: FieldPath) -> str:
    return format_path(path).replace('"', "").replace("[]", "/")
