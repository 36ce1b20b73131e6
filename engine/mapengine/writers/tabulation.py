"""Flattens the items of an output into a table in which a spreadsheet evaluates no cell as a formula."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..common.json_codec import encode_json
from ..diagnostics import DataError, Problem
from ..ir.rules import Cases, Fields, Rule
from ..runtime import limits
from ..runtime.codes import Code
from ..runtime.values import NO_VALUE, get_nested_value

# The keys that lead from an item to a cell. The empty column holds the items that are not objects.
Column = tuple[str, ...]

# As the last key of a column, this stands for the keys that only the data determines.
_WILDCARD = "{{}}"
# A signed number is not a formula. Some spreadsheets skip leading whitespace, or accept full-width signs.
_FORMULA = re.compile(r"(?![-+][0-9]+(\.[0-9]+)?\Z)([\t\r]|[\s\0\ufeff]*[-+=@\uff0d\uff0b\uff1d\uff20])")


def find_columns(rules: list[Rule], load_items: Callable[[], Iterable[Any]], file_name: str) -> list[Column]:
    """Return the columns for the items that `rules` make, in the order of the rules.

    `load_items` is called only if some keys depend on the data. Raises DataError if there are too many columns.
    """
    declared_columns = list(dict.fromkeys(column for rule in rules for column in _find_declared_columns(rule)))
    columns = declared_columns
    if any(column[-1] == _WILDCARD for column in declared_columns):
        columns = _expand_wildcards(declared_columns, load_items())
    if len(columns) > limits.CSV_COLUMNS:
        message = f"{file_name} would have {len(columns):,} columns, and the limit is {limits.CSV_COLUMNS:,}."
        hint = "Write one row for each key of the data, instead of one column."
        raise DataError([Problem(message, rules[0].span, rules[0].label, hint=hint, code=Code.TOO_MANY_COLUMNS)])
    return columns


def tabulate_items(items: Iterable[Any], columns: list[Column], list_key: str) -> Iterator[list[str]]:
    """Yield the header row, and then a row for each of `items`. `list_key` is the heading of the empty column."""
    if columns:
        yield [_format_cell(".".join(column) if column else list_key) for column in columns]
    for item in items:
        is_object = type(item) is dict
        yield [_format_cell(get_nested_value(item, column)) if column or not is_object else "" for column in columns]


def _find_declared_columns(rule: Rule, prefix: Column = ()) -> Iterator[Column]:
    """Yield a column for each field of an object whose keys `rule` lists, and one column for any other value."""
    is_item = not prefix
    is_always_object = is_item or (not rule.scope.loops and rule.default is NO_VALUE)
    if isinstance(rule.body, Fields) and is_always_object:
        for keys, member_rule in rule.body.members.items():
            if member_rule.key_template:
                yield (*prefix, *keys[:-1], _WILDCARD)
            else:
                yield from _find_declared_columns(member_rule, (*prefix, *keys))
    elif isinstance(rule.body, Cases) and is_item and not any(case.scope.loops for case in rule.body.rules):
        for case in rule.body.rules:
            yield from _find_declared_columns(case)
    else:
        yield prefix or (_WILDCARD,)


def _expand_wildcards(declared_columns: list[Column], items: Iterable[Any]) -> list[Column]:
    """Replace each wildcard column by a column for each undeclared key that `items` have there."""
    wildcard_prefixes = [column[:-1] for column in declared_columns if column[-1] == _WILDCARD]
    data_columns = _collect_data_columns(wildcard_prefixes, items)
    declared_prefixes = {
        column[: index + 1] for column in declared_columns for index, key in enumerate(column) if key != _WILDCARD
    }
    columns: list[Column] = []
    for declared_column in declared_columns:
        if declared_column[-1] == _WILDCARD:
            columns.extend(column for column in data_columns[declared_column[:-1]] if column not in declared_prefixes)
        else:
            columns.append(declared_column)
    return columns


def _collect_data_columns(prefixes: list[Column], items: Iterable[Any]) -> dict[Column, dict[Column, None]]:
    """Return, for each of `prefixes`, the ordered set of the columns that `items` have directly under it."""
    columns_by_prefix: dict[Column, dict[Column, None]] = {prefix: {} for prefix in prefixes}
    for item in items:
        for prefix, columns in columns_by_prefix.items():
            value = get_nested_value(item, prefix)
            if type(value) is dict:
                columns.update({(*prefix, key): None for key in value})
            elif not prefix:
                columns[()] = None
    return columns_by_prefix


def _format_cell(value: Any) -> str:
    if type(value) is str:
        return f"'{value}" if _FORMULA.match(value) else value
    if value is None or value is NO_VALUE:
        return ""
    return encode_json(value).decode()
