"""Derives the redaction level of each output value from its origins, and finds the source paths that hold secrets."""

from collections.abc import Iterable
from functools import cached_property

from ..ir import nodes
from ..ir.outputs import Output
from ..ir.rules import Rule
from ..ir.symbols import Symbol
from ..redaction import RedactionLevel, RedactionPolicy, classify_name
from ..runtime.paths import ANY_KEY, EACH_ELEMENT, FieldPath, PathStep, has_prefix
from .abstract_values import (
    AbstractValue,
    ComputedValue,
    ListValue,
    Origin,
    find_origins,
    find_record_sources,
    get_child_value,
    make_value,
    merge_values,
)
from .dataflow import DataflowResult

# The levels of the paths in a document that its target does not treat as metadata.
RedactionLevels = dict[FieldPath, RedactionLevel]


class SensitivityAnalysis:
    """Propagates the `levels` that each output's target declares back to source paths, and forward to all fields."""

    def __init__(self, dataflow: DataflowResult, levels: dict[Output, RedactionLevels]) -> None:
        self.dataflow = dataflow
        sources = dataflow.spec.sources.values()
        self._declared_content = [Origin(source.name, path) for source in sources for path in source.content]
        self._settings = [Origin(source.name, path) for source in sources for path in source.settings]
        self._content_levels = dict.fromkeys(self._declared_content, RedactionLevel.CONTENT)
        # The redaction policy for the root of each output's documents.
        self.policies: dict[str, RedactionPolicy] = {}
        for output, field_levels in levels.items():
            document = dataflow.document_values[output]
            for path, level in field_levels.items():
                self._add_content_origins(_get_nested_value(document, path), level)
            self.policies[output.name] = _DataflowPolicy(self, document, field_levels, ())

    def _add_content_origins(self, field_value: AbstractValue, field_level: RedactionLevel) -> None:
        """Mark the origins of a content field as content, which they then are wherever else they are copied to."""
        level = max(field_level, RedactionLevel.CONTENT)
        for origin in find_origins(field_value):
            if self._inherits_level(origin, field_level):
                self._content_levels[origin] = min(level, self._content_levels.get(origin, level))

    def _inherits_level(self, origin: Origin, field_level: RedactionLevel) -> bool:
        """Return True if `origin` is content because it feeds a field of the level `field_level`."""
        if not origin.path or origin.path[-1] == ANY_KEY or field_level is RedactionLevel.LABEL:
            return False
        # An id can be a digest of settings, which does not make them content.
        return field_level is not RedactionLevel.IDENTIFIER or not _find_enclosing(origin, self._settings)

    def get_level(self, origin: Origin) -> RedactionLevel:
        """Return the level of the values at `origin`. Settings inside an object of content are not content."""
        settings_depth = max((len(settings.path) for settings in _find_enclosing(origin, self._settings)), default=0)
        ancestors = _find_enclosing(origin, self._content_levels)
        levels = (self._content_levels[ancestor] for ancestor in ancestors if len(ancestor.path) >= settings_depth)
        return min(levels, default=RedactionLevel.METADATA)

    def find_indirect_sources(self, output: Output) -> set[str]:
        """Return the sources that feed `output` from records that are not in the current row or document.

        The secrets of such a source must be collected from all its records.
        """
        document_scope = self._merge_symbol_values(output.rule.scope.symbols)
        sources: set[str] = set()
        for keys, field_rule in output.fields.items():
            if keys[0] not in output.streamed_lists:
                sources |= self._find_sources_outside_scope(field_rule, _include_elements(document_scope))
        for alternatives in output.streamed_lists.values():
            for list_rule in alternatives:
                row_scope = _include_elements(self._merge_symbol_values(list_rule.scope.row_symbols))
                sources |= self._find_sources_outside_scope(list_rule, document_scope | row_scope)
        return sources & self.dataflow.spec.sources.keys()

    def _merge_symbol_values(self, symbols: Iterable[Symbol]) -> AbstractValue:
        return merge_values(self.dataflow.symbol_values[symbol] for symbol in symbols)

    def _find_sources_outside_scope(self, block: Rule, scope_value: AbstractValue) -> set[str]:
        """Return the sources that feed `block`, except those that it reads only from the records in `scope_value`."""
        value_origins = self.dataflow.value_origins
        feeding_sources = {origin.source for rule in block.walk() for origin in value_origins.get(rule, ())}
        scoped_sources = find_record_sources(scope_value, include_files=False) - self._searched_sources
        return feeding_sources - scoped_sources

    @cached_property
    def _searched_sources(self) -> set[str]:
        """The sources from which an expression can take another record than the current one, as `runs[0]` does."""
        global_names: set[str] = set()
        for rule in self.dataflow.spec.rules:
            for expression in rule.iterate_own_expressions():
                if not isinstance(expression.unwrapped_node, nodes.Reference):
                    global_names.update(symbol.name for symbol in expression.node.find_symbols() if symbol.is_global)
        lists = merge_values(map(self.dataflow.get_global_value, global_names))
        return find_record_sources(get_child_value(lists, EACH_ELEMENT), include_files=False)

    def find_copied_secret_paths(self, source: str) -> dict[FieldPath, bool]:
        """Return the paths of `source` from which a rule may copy a credential, and whether each feeds content."""
        output_origins = find_origins(merge_values(self.dataflow.document_values.values()))
        return {
            origin.path: self.get_level(origin) is not RedactionLevel.METADATA
            for origin in sorted(output_origins, key=str)
            if origin.source == source
            and _may_name_credential(origin.path)
            and not _find_enclosing(origin, self._declared_content)
        }


class _DataflowPolicy(RedactionPolicy):
    """The policy for the value at `path` in a document. `value` is its abstract value."""

    # Keys can be data, so the cache of child policies is bounded.
    _MAX_CACHED_CHILDREN = 500

    def __init__(
        self, analysis: SensitivityAnalysis, value: AbstractValue, field_levels: RedactionLevels, path: FieldPath
    ) -> None:
        self._analysis = analysis
        self._value = value
        self._field_levels = field_levels
        self._path = path
        self._children: dict[PathStep, _DataflowPolicy] = {}

    @cached_property
    def level(self) -> RedactionLevel:  # type: ignore[override]
        origin_level = max(map(self._analysis.get_level, find_origins(self._value)), default=RedactionLevel.METADATA)
        declared_levels = [level for path, level in self._field_levels.items() if has_prefix(self._path, path)]
        return min([origin_level, *declared_levels])

    def member(self, key: str) -> RedactionPolicy:
        return self._get_child(key)

    def element(self) -> RedactionPolicy:
        return self._get_child(EACH_ELEMENT)

    def _get_child(self, step: PathStep) -> RedactionPolicy:
        if self._field_levels.get(self._path, RedactionLevel.METADATA) <= RedactionLevel.CONTENT:
            return self
        policy = self._children.get(step)
        if policy is None:
            child_value = _get_nested_value(self._value, (step,))
            policy = _DataflowPolicy(self._analysis, child_value, self._field_levels, (*self._path, step))
            if len(self._children) < self._MAX_CACHED_CHILDREN:
                self._children[step] = policy
        return policy


def _may_name_credential(path: FieldPath) -> bool:
    """Return True if `path` ends in a computed key, or has a key that suggests a credential."""
    return path[-1:] == (ANY_KEY,) or any(isinstance(step, str) and classify_name(step) for step in path)


def _find_enclosing(origin: Origin, candidates: Iterable[Origin]) -> list[Origin]:
    """Return those of `candidates` that are `origin` or an ancestor of it."""
    return [other for other in candidates if other.source == origin.source and has_prefix(origin.path, other.path)]


def _include_elements(value: AbstractValue) -> AbstractValue:
    return value.union(*(alternative.element for alternative in value if isinstance(alternative, ListValue)))


def _get_nested_value(value: AbstractValue, path: FieldPath) -> AbstractValue:
    for step in path:
        value = get_child_value(_replace_rests_with_subjects(value), step)
    return value


def _replace_rests_with_subjects(value: AbstractValue) -> AbstractValue:
    """Return `value` with each result of `rest` replaced by its subject, which has its members at the same paths."""
    return merge_values(
        alternative.rest_subject
        if isinstance(alternative, ComputedValue) and alternative.rest_subject
        else make_value(alternative)
        for alternative in value
    )
