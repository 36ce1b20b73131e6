"""Finds the rules that copy a source field exactly. `rest` omits those fields, and `reverse` restores them."""

from collections.abc import Iterator
from typing import NamedTuple

from ..ir import nodes
from ..ir.lookup_table import LookupTable
from ..ir.mapping import MappingSpec
from ..ir.rules import Cases, Expression, Fields, Rest, Rule
from ..ir.symbols import Symbol
from ..runtime.paths import UNLESS_NULL, WHOLE_VALUE, FieldPath, PathTree, build_path_tree, has_prefix
from ..runtime.values import NO_VALUE, make_hashable
from .abstract_values import AbstractValue, select_path_values
from .dataflow import DataflowResult

KeyPath = tuple[str, ...]


class SymbolPath(NamedTuple):
    """The expression `root.key1.key2`."""

    root: Symbol
    keys: KeyPath


# The lets that are only another name for a path.
Aliases = dict[Symbol, SymbolPath]


class FieldCopy(NamedTuple):
    """A rule that reads `keys` of the symbol `root`, and writes to `target` within its block."""

    rule: Rule
    root: Symbol
    keys: KeyPath
    target: KeyPath
    # The rules whose conditions must hold for it to apply: itself, and those that enclose it.
    conditions: tuple[Rule, ...]

    @property
    def is_rest(self) -> bool:
        return isinstance(self.rule.body, Rest)

    @property
    def is_exact(self) -> bool:
        """Whether the source value can be recovered from the written value."""
        if self.is_rest or self.rule.steps or self.rule.default is not NO_VALUE:
            return False
        return self.rule.lookup_table is None or _is_injective(self.rule.lookup_table)

    def accompanies(self, other: "FieldCopy") -> bool:
        """Return True if it has the same root as `other`, and applies whenever `other` does."""
        return self.root is other.root and set(self.conditions) <= set(other.conditions)


def _is_injective(table: LookupTable) -> bool:
    """Return True if each key of `table` has a distinct result that is not null."""
    return len({make_hashable(result) for result in table.values()} - {None}) == len(table)


def find_aliases(spec: MappingSpec) -> Aliases:
    """Return the path that each alias in `spec` stands for. Its root can be another alias."""
    aliases: Aliases = {}
    for rule in spec.rules:
        for symbol, let in rule.scope.lets.items():
            is_transformed = let.steps or let.lookup_table or let.default is not NO_VALUE
            if is_transformed or let.when or let.scope.loops or not isinstance(let.body, Expression):
                continue
            if path := _resolve_symbol_path(let.body, {}):
                aliases[symbol] = path
    return aliases


def _resolve_symbol_path(expression: Expression, aliases: Aliases) -> SymbolPath | None:
    """Return the path that `expression` is, with `aliases` expanded, or None if it is not only a path."""
    base, keys = expression.unwrapped_node.split_field_chain()
    if not isinstance(base, nodes.Reference):
        return None
    root = base.symbol
    while root in aliases:
        root, leading_keys = aliases[root]
        keys = leading_keys + keys
    return SymbolPath(root, keys)


def find_copies(
    block: Rule, aliases: Aliases, target: KeyPath = (), conditions: tuple[Rule, ...] = ()
) -> Iterator[FieldCopy]:
    """Yield the rules among the fields of `block` that read only a path. A list in it is a block of its own.

    `target` and `conditions` are those of `block`, if it is nested in the block where the search began.
    """
    if not isinstance(block.body, Fields):
        return
    for keys, rule in block.body.members.items():
        if rule.scope.loops or rule.key_template:
            continue
        field_target = (*target, *keys)
        alternatives = rule.body.rules if isinstance(rule.body, Cases) else [rule]
        for alternative in alternatives:
            is_case = alternative is not rule
            inner_conditions = (*conditions, alternative) if is_case or alternative.when else conditions
            yield from find_copies(alternative, aliases, field_target, inner_conditions)
            path = _find_copied_path(alternative, aliases)
            if path is None:
                continue
            is_unconditional = not is_case and _only_tests_root(rule, path.root, aliases)
            copy_conditions = conditions if is_unconditional else inner_conditions
            yield FieldCopy(alternative, path.root, path.keys, field_target, copy_conditions)


def _find_copied_path(rule: Rule, aliases: Aliases) -> SymbolPath | None:
    expression = rule.body.subject if isinstance(rule.body, Rest) else rule.body
    return _resolve_symbol_path(expression, aliases) if isinstance(expression, Expression) else None


def _only_tests_root(rule: Rule, root: Symbol, aliases: Aliases) -> bool:
    """Return True if `rule` has `when: root`, which holds whenever `root` has a field to copy."""
    return rule.when is not None and _resolve_symbol_path(rule.when, aliases) == SymbolPath(root, ())


def find_paths_omitted_by_rest(spec: MappingSpec, dataflow: DataflowResult) -> dict[Rule, PathTree]:
    """Return the tree of paths that each `rest` rule omits: the ignored paths, and those that other rules copy."""
    aliases = find_aliases(spec)
    copied_paths: dict[Rule, set[KeyPath]] = {rule: set() for rule in dataflow.rest_values}
    for block in spec.rules:
        copies = list(find_copies(block, aliases))
        for copy in copies:
            if copy.rule in copied_paths:
                copied_paths[copy.rule].update(_find_copied_subpaths(copy, copies))

    omitted_paths = {}
    for rule, subject in dataflow.rest_values.items():
        ignored_paths = sorted(_find_ignored_subpaths(spec, subject), key=str)
        leaves: list[tuple[FieldPath, PathTree]] = [(path, WHOLE_VALUE) for path in ignored_paths]
        leaves.extend((path, UNLESS_NULL) for path in sorted(copied_paths[rule]))
        omitted_paths[rule] = build_path_tree(leaves)
    return omitted_paths


def _find_copied_subpaths(rest: FieldCopy, copies: list[FieldCopy]) -> Iterator[KeyPath]:
    """Yield the paths inside the subject of `rest` that `copies` copy exactly whenever `rest` applies."""
    depth = len(rest.keys)
    for copy in copies:
        if copy.is_exact and copy.accompanies(rest) and len(copy.keys) > depth and has_prefix(copy.keys, rest.keys):
            yield copy.keys[depth:]


def _find_ignored_subpaths(spec: MappingSpec, subject: AbstractValue) -> Iterator[FieldPath]:
    """Yield the ignored paths inside `subject`, under their current and legacy names."""
    for source_name, subject_path, _ in select_path_values(subject):
        source = spec.sources.get(source_name)
        if source is None:
            continue
        for ignored_path in source.ignore:
            for path in [ignored_path, *source.find_legacy_paths(ignored_path)]:
                if len(path) > len(subject_path) and has_prefix(path, subject_path):
                    yield path[len(subject_path) :]
