"""Builds a Record from a decoded object: converts a pickle's values to JSON, and collects the record's secrets."""

from collections.abc import Iterator
from typing import Any

from ..diagnostics import Problem, preview_value
from ..redaction import NO_SECRETS, SecretSet
from ..runtime.codes import Code
from ..runtime.normalization import to_json_value
from ..runtime.paths import project_paths
from ..runtime.values import add_article, get_json_type
from .errors import DecodeError, make_nesting_error
from .records import Record, RecordLocation, SourceFile, make_record
from .scan_plan import ScanPlan

_FALSE_STRINGS = frozenset({"false", "no", "off", "0"})


def build_record(fields: dict[str, Any], file: SourceFile, location: RecordLocation, scan_plan: ScanPlan) -> Record:
    """Return the record for the migrated object `fields`. Raises DecodeError."""
    if file.format == "pickle":
        fields = _convert_pickled_fields(fields, location, scan_plan)
    secrets = find_secrets(fields, location, scan_plan) if scan_plan.secret_finder.tree else NO_SECRETS
    if file.format == "pickle" and scan_plan.required_paths is not scan_plan.read_paths:
        fields = project_paths(fields, scan_plan.read_paths)
    return make_record(fields, file, location, secrets)


def find_secrets(fields: dict[str, Any], location: RecordLocation, scan_plan: ScanPlan) -> SecretSet:
    try:
        return scan_plan.secret_finder(fields)
    except RecursionError:
        raise make_nesting_error(location) from None


def find_false_conditions(row: dict[str, str], location: RecordLocation, scan_plan: ScanPlan) -> Iterator[Problem]:
    """Yield a problem for each cell such as "false" that a rule uses as a condition, where it would count as true."""
    for read in scan_plan.condition_reads:
        column = str(read.path[0])
        cell = row.get(column, "")
        if cell.strip().lower() in _FALSE_STRINGS:
            yield Problem(
                f"The cell `{column}` is a string, and any non-empty string is true as a condition.",
                read.expression.span.narrow_to(column),
                read.rule.label,
                str(location),
                preview_value(cell),
                hint="Use `boolean(...)` to parse the cell, or `!= ''` to test whether it has a value.",
                code=Code.STRING_CELL_CONDITION,
            )


def _convert_pickled_fields(fields: dict[str, Any], location: RecordLocation, scan_plan: ScanPlan) -> dict[str, Any]:
    """Return the required paths of an unpickled object as JSON. The other fields may have no JSON form."""
    try:
        value = to_json_value(project_paths(fields, scan_plan.required_paths), 0)
    except RecursionError:
        raise make_nesting_error(location) from None
    except Exception as error:  # the stubs in a damaged pickle can raise any exception
        raise DecodeError(f"Invalid pickle: {error}.", location) from None
    if not isinstance(value, dict):
        raise make_record_type_error(value, location)
    return value


def make_record_type_error(value: Any, location: RecordLocation) -> DecodeError:
    message = f"A record must be an object, not {add_article(get_json_type(value))}."
    return DecodeError(message, location, code=Code.RECORD_NOT_OBJECT)
