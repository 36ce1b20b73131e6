"""Compares a document with the totals that its source states."""

import re
import sys
from collections.abc import Callable
from typing import Any

from ..diagnostics import Problem, preview_value
from ..ir.outputs import Total
from ..ir.rules import Rule
from ..redaction import redact
from ..runtime.codes import Code
from ..runtime.values import NUMBER_TYPES, are_equal
from .documents import PendingDocument
from .partition import DocumentPlan
from .report import TotalCheck, UncheckedTotal
from .rows import find_row_location

_TEMPLATE_EXPRESSION = re.compile(r"\{\{.*?\}\}")


def check_totals(
    plan: DocumentPlan, document: PendingDocument, evaluate_rule: Callable[[Rule], Any], is_incomplete: bool
) -> list[Problem]:
    """Record each comparison in `document`. Return a problem for each difference that nothing explains."""
    problems = []
    for total in plan.output.totals:
        result = evaluate_rule(total.rule)
        if not result:
            document.unchecked_totals.append(UncheckedTotal(_TEMPLATE_EXPRESSION.sub("…", total.name), total.otherwise))
            continue
        mismatch_reason = total.may_differ or ("Records were rejected." if is_incomplete else "")
        comparisons = result if total.rule.scope.loops else [result]
        for comparison in comparisons:
            name, expected, actual = redact(comparison, secrets=document.secrets)
            matches = _is_within_tolerance(expected, actual, total.tolerance)
            check = TotalCheck(name, expected, actual, matches, "" if matches else mismatch_reason)
            document.totals.append(check)
            if not matches and not mismatch_reason:
                problems.append(_build_mismatch_problem(plan, document, total, check))
    return problems


def _is_within_tolerance(expected: Any, actual: Any, tolerance: float) -> bool:
    if are_equal(expected, actual):
        return True
    if type(expected) not in NUMBER_TYPES or type(actual) not in NUMBER_TYPES or abs(actual) >= sys.float_info.max:
        return False
    # `expected` is only compared, since it can be an integer that is too large for a float.
    return bool(actual - tolerance <= expected <= actual + tolerance)


def _build_mismatch_problem(plan: DocumentPlan, document: PendingDocument, total: Total, check: TotalCheck) -> Problem:
    return Problem(
        f"The output does not reproduce the source's total `{check.name}`.",
        place=total.rule.span,
        rule=total.rule.label,
        location=str(find_row_location(plan.scope) or ""),
        value=f"{preview_value(check.source)} in the source, {preview_value(check.actual)} in {document.name}",
        code=Code.TOTAL_MISMATCH,
    )
