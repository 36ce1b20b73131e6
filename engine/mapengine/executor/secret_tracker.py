"""Tracks the secrets of the records that contribute to the item being mapped."""

from typing import Any

from ..compiler.program import Program
from ..readers.records import Record
from ..redaction import NO_SECRETS, SecretSet, collect_secrets
from ..runtime.rows import Row
from .rows import find_records


class SecretTracker:
    def __init__(self, program: Program) -> None:
        self.current = NO_SECRETS
        # Whether the records of any source can have secrets.
        self.is_enabled = any(scan_plan.secret_finder.tree for scan_plan in program.scan_plans.values())
        self._record_variables = program.record_variables
        # For each variable, the last list that it held and its secrets. Consecutive rows often hold the same list.
        self._last_lists: dict[str, tuple[list[Any], SecretSet]] = {}

    def add_secrets(self, secrets: SecretSet) -> None:
        self.current = self.current.union(secrets)

    def collect_settings_secrets(self, settings: Any) -> None:
        self.add_secrets(collect_secrets(settings, is_settings=True))

    def collect_row_secrets(self, row: Row, includes_lists: bool = True) -> None:
        """Add the secrets of the records in `row`, and in the rows that it holds."""
        if not self.is_enabled:
            return
        for variable, value in row.items():
            if type(value) is Record:
                if value.secrets is not NO_SECRETS:
                    self.add_secrets(value.secrets)
            elif type(value) is dict:
                if variable in self._record_variables:
                    # With lists, each member of a group would collect the secrets of all the others.
                    self.collect_row_secrets(value, includes_lists=False)
            elif includes_lists and type(value) is list and self._may_hold_records(variable, value):
                self.add_secrets(self._get_list_secrets(variable, value))

    def _may_hold_records(self, variable: str, elements: list[Any]) -> bool:
        return bool(elements) and (variable in self._record_variables or bool(find_records(elements[0])))

    def _get_list_secrets(self, variable: str, elements: list[Any]) -> SecretSet:
        last_elements, secrets = self._last_lists.get(variable, (None, NO_SECRETS))
        if last_elements is not elements:
            outer_secrets = self.current
            self.current = NO_SECRETS
            for element in elements:
                row = element if type(element) is dict else {variable: element}
                self.collect_row_secrets(row, includes_lists=False)
            secrets = self.current
            self.current = outer_secrets
            self._last_lists[variable] = elements, secrets
        return secrets
