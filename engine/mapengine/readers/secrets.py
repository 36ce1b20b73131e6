"""Collects the secrets of a record as it is read."""

from typing import Any

from ..common.json_codec import encode_json_unformatted
from ..redaction import NO_SECRETS, SecretSet, classify_name, collect_secrets
from ..runtime.paths import WHOLE_VALUE, FieldPath, build_path_tree, iterate_values, project_paths

_MAX_CACHE_SIZE = 256


class SecretFinder:
    """Returns the secrets in a record's settings, and in the fields that rules copy to another name.

    `copied_paths` maps the path of each such field to whether its value becomes eval content.
    """

    def __init__(self, settings_paths: list[FieldPath], copied_paths: dict[FieldPath, bool]) -> None:
        self._copied_paths = copied_paths
        self._settings_tree = build_path_tree((path, WHOLE_VALUE) for path in settings_paths)
        # All the paths that are searched.
        self.tree = build_path_tree((path, WHOLE_VALUE) for path in [*settings_paths, *copied_paths])
        self._cache: dict[bytes, SecretSet] = {}

    def __call__(self, record: Any) -> SecretSet:
        secrets = NO_SECRETS
        if self._settings_tree:
            secrets = self._collect_from_settings(project_paths(record, self._settings_tree))
        for path, feeds_content in self._copied_paths.items():
            for keys, value in iterate_values(record, path):
                if name := next(filter(classify_name, keys), None):
                    field_secrets = collect_secrets({name: value}, is_settings=False)
                    # A plain word in a task's text or answer is not a secret, whatever the name of its field.
                    secrets = secrets.union(SecretSet(field_secrets.credentials) if feeds_content else field_secrets)
        return secrets

    def _collect_from_settings(self, settings: Any) -> SecretSet:
        """Return the secrets in `settings`. Each top-level field is cached, since a run's records repeat most."""
        if not isinstance(settings, dict):
            return self._collect_cached(settings)
        return NO_SECRETS.union(*(self._collect_cached({key: value}) for key, value in settings.items()))

    def _collect_cached(self, settings: Any) -> SecretSet:
        key = encode_json_unformatted(settings)
        if key not in self._cache:
            if len(self._cache) > _MAX_CACHE_SIZE:
                self._cache.clear()
            self._cache[key] = collect_secrets(settings, is_settings=True)
        return self._cache[key]
