"""Reduces decoded values to the paths that rules read, and interns the parts that repeat."""

import sys
from typing import Any

from ..common.json_codec import encode_strict_json
from ..runtime.paths import WHOLE_VALUE, PathTree, project_paths, remove_paths
from .scan_plan import ScanPlan

_INTERN_CACHE_SIZE = 256
_MAX_SHORT_STRING_LENGTH = 39
# Stands for an omitted value. `get` with a computed key reloads the record when it finds a list or an object.
_PLACEHOLDER: list[Any] = []


class RecordProjector:
    """Equal objects in the values that it returns are one object, such as the settings that every record repeats."""

    def __init__(self) -> None:
        self._objects_by_json: dict[bytes, Any] = {}

    def project_record(
        self, fields: dict[str, Any], scan_plan: ScanPlan, is_reloadable: bool
    ) -> tuple[dict[str, Any], bool]:
        """Return the fields to keep in memory, and whether a rule may have to reload the record for others."""
        paths = scan_plan.planning_paths if is_reloadable else scan_plan.read_paths
        if paths is WHOLE_VALUE:
            if scan_plan.unread_ignored_paths:
                fields = remove_paths(fields, scan_plan.unread_ignored_paths)
            return fields, False
        if scan_plan.has_computed_keys and is_reloadable:
            projected = _project_with_small_values(fields, paths)
        else:
            projected = project_paths(fields, paths)
        for key, value in projected.items():
            if type(value) is dict:
                projected[key] = self._intern_object(value)
            elif type(value) is str and len(value) <= _MAX_SHORT_STRING_LENGTH:
                projected[key] = sys.intern(value)
        return projected, is_reloadable

    def project_value(self, value: Any, paths: PathTree) -> Any:
        """Return the parts of `value` at `paths`."""
        return self._intern_nested_objects(project_paths(value, paths), paths)

    def _intern_nested_objects(self, value: Any, paths: PathTree) -> Any:
        if type(value) is not dict or paths is WHOLE_VALUE:
            return value
        for key, member in value.items():
            member_paths = paths.get(key, WHOLE_VALUE)
            if type(member) is dict and member_paths is not WHOLE_VALUE:
                value[key] = self._intern_object(self._intern_nested_objects(member, member_paths))
        return value

    def _intern_object(self, value: dict[str, Any]) -> Any:
        """Return a recently seen object that equals `value`, or else `value`."""
        try:
            # Unlike ==, the JSON text distinguishes 1, 1.0 and true.
            json = encode_strict_json(value)
        except (TypeError, UnicodeEncodeError, RecursionError):
            return value
        interned = self._objects_by_json.pop(json, value)
        self._objects_by_json[json] = interned
        if len(self._objects_by_json) > _INTERN_CACHE_SIZE:
            del self._objects_by_json[next(iter(self._objects_by_json))]
        return interned


def _project_with_small_values(fields: dict[str, Any], paths: PathTree) -> dict[str, Any]:
    """Return the values at `paths`, and under every other key either its small value or a placeholder."""
    projected = {key: value if _is_small_value(value) else _PLACEHOLDER for key, value in fields.items()}
    if not paths.keys().isdisjoint(fields):
        projected |= project_paths(fields, paths)
    return projected


def _is_small_value(value: Any) -> bool:
    if type(value) is str:
        return len(value) <= _MAX_SHORT_STRING_LENGTH
    return not isinstance(value, dict | list)
