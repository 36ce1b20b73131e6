"""Locates a violation of the target's rules in the mapping and in the input."""

from ..diagnostics import Problem, preview_value
from ..ir.rules import Rule
from ..readers.records import RecordLocation
from ..runtime.validation import Violation
from ..runtime.values import NO_VALUE


def build_violation_problem(
    violation: Violation, root_rule: Rule, location: RecordLocation | None, base_label: str = ""
) -> Problem:
    """Return a problem at the deepest rule under `root_rule` on the violation's path, which starts at `base_label`."""
    label = base_label
    for step in violation.path:
        if isinstance(step, int):
            label += "[]"
        else:
            label = f"{label}.{step}" if label else step
    rules_on_path = [rule for rule in root_rule.walk() if _is_label_prefix(rule.label, label)]
    rule = max(rules_on_path, key=lambda rule: len(rule.label), default=root_rule)
    return Problem(
        violation.message,
        place=rule.span,
        rule=label or root_rule.label,
        location=str(location or ""),
        value="" if violation.value is NO_VALUE else preview_value(violation.value, label),
        hint=violation.hint,
        code=violation.code,
    )


def _is_label_prefix(prefix: str, label: str) -> bool:
    return label == prefix or label.startswith((f"{prefix}.", f"{prefix}["))
