"""Converts a record from a legacy schema to the current one, as its source's `formerly` declares."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ..ir import nodes
from ..ir.sources import MigrationRule, Source
from ..runtime.codes import Code
from ..runtime.errors import BadValue
from ..runtime.normalization import to_json_value
from ..runtime.paths import ANY_KEY, EACH_ELEMENT, FieldPath, get_list_prefix
from ..runtime.values import NO_VALUE, get_nested_value, is_truthy, make_hashable

_KeyPath = tuple[str, ...]


class Migration:
    """One entry of `formerly`. It moves, computes or converts one value in each container.

    A container is the record or, if the rule's path has lists or wildcards, each value at the last of them.
    """

    def __init__(self, rule: MigrationRule) -> None:
        self.rule = rule
        self._container_path = get_list_prefix(rule.path)
        prefix_length = len(self._container_path)
        old_path = rule.old_path or ()
        self._old_keys: _KeyPath = tuple(map(str, old_path[prefix_length:]))
        self._new_keys: _KeyPath = tuple(map(str, rule.path[prefix_length:]))
        self._condition = rule.applies
        self._compute_value = rule.compute
        self._conversions = rule.conversions
        self._lookup_table = {make_hashable(key): value for key, value in rule.lookup_table.items()}
        # A top-level key without which `apply` changes nothing, so that callers can skip it.
        self.required_key: str | None = None
        if old_path and isinstance(old_path[0], str) and not rule.compute:
            self.required_key = old_path[0]

    def apply(self, record: Any, is_pickled: bool = False) -> Any:
        """Return the migrated record, without mutating `record`. Raises BadValue if a conversion fails."""
        if not self._container_path:
            return self._migrate_container(record, record, is_pickled)
        return _map_at_path(
            record, self._container_path, lambda container: self._migrate_container(container, record, is_pickled)
        )

    def _migrate_container(self, container: Any, record: Any, is_pickled: bool) -> Any:
        old_keys = self._old_keys
        new_keys = self._new_keys
        value = None if self._compute_value else get_nested_value(container, old_keys)
        if value is NO_VALUE or (new_keys and not isinstance(container, dict)):
            return container
        if not self._is_legacy(container, record, value):
            return container
        if self._compute_value:
            value = self._compute_value(record)
            if value is None and not self._computes_literal():
                return container
        elif old_keys != new_keys:
            # An existing value at the new path takes precedence, unless it is the object that wraps the old value.
            wraps_old_value = old_keys[: len(new_keys)] == new_keys
            if not wraps_old_value and get_nested_value(container, new_keys) is not NO_VALUE:
                return container
            container = _remove_nested_key(container, old_keys)
        if self._conversions or self._lookup_table:
            value = self._convert_value(to_json_value(value, 0) if is_pickled else value)
        return _set_nested_key(container, new_keys, value)

    def _is_legacy(self, container: Any, record: Any, old_value: Any) -> bool:
        """Return the rule's `when` condition or, by default, whether `container` lacks the current schema."""
        if self._condition:
            return is_truthy(self._condition(record, old_value))
        if self._compute_value:
            return get_nested_value(container, self._new_keys) is NO_VALUE
        # For a move such as `answer` to `answer.text`, the current schema has an object or null at the old path.
        if len(self._new_keys) > len(self._old_keys) and self._new_keys[: len(self._old_keys)] == self._old_keys:
            return old_value is not None and not isinstance(old_value, dict)
        return True

    def _computes_literal(self) -> bool:
        return self.rule.computed is not None and isinstance(self.rule.computed.unwrapped_node, nodes.Literal)

    def _convert_value(self, value: Any) -> Any:
        for convert in self._conversions:
            if value is None:
                break
            try:
                value = convert(value)
            except (ValueError, ArithmeticError) as error:
                raise BadValue(f"The conversion failed: {error}.", value, code=Code.MIGRATION_FAILED) from None
        return self._lookup_table.get(make_hashable(value), value)


@lru_cache(maxsize=256)
def get_migrations(source: Source) -> list[Migration]:
    return list(map(Migration, source.migration_rules))


def _map_at_path(value: Any, path: FieldPath, function: Callable[[Any], Any]) -> Any:
    """Return `value` with `function` applied to each value at `path`. Unchanged containers are not copied."""
    if not path:
        return function(value)
    step = path[0]
    remaining_path = path[1:]
    if step in (EACH_ELEMENT, ANY_KEY) and isinstance(value, list | tuple):
        elements = [_map_at_path(element, remaining_path, function) for element in value]
        return value if all(new is old for new, old in zip(elements, value, strict=True)) else elements
    if step != EACH_ELEMENT and isinstance(value, dict):
        keys = value.keys() if step == ANY_KEY else value.keys() & {step}
        members = {key: _map_at_path(value[key], remaining_path, function) for key in keys}
        return value if all(member is value[key] for key, member in members.items()) else {**value, **members}
    return value


def _remove_nested_key(container: dict[str, Any], keys: _KeyPath) -> dict[str, Any]:
    """Return a copy of `container` without the value at `keys`, and without any object that this leaves empty."""
    first_key = keys[0]
    remainder = _remove_nested_key(container[first_key], keys[1:]) if len(keys) > 1 else None
    copy = {**container}
    if remainder:
        copy[first_key] = remainder
    else:
        del copy[first_key]
    return copy


def _set_nested_key(container: Any, keys: _KeyPath, value: Any) -> Any:
    """Return `container` with `value` at `keys`, without mutating it. A non-object on the path is replaced."""
    if not keys:
        return value
    if not isinstance(container, dict):
        container = {}
    first_key = keys[0]
    if len(keys) == 1 and container.get(first_key, NO_VALUE) is value:
        return container
    return {**container, first_key: _set_nested_key(container.get(first_key), keys[1:], value)}
