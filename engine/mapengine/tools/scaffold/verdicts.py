"""Finds and ranks the fields that could hold a verdict, and decides whether the best one is unambiguous."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

from ...functions.literal_parsing import parse_literal
from ...runtime.arithmetic import is_finite
from ...runtime.paths import quote_key
from ...runtime.values import format_scalar, make_hashable
from .field_inference import to_snake_case
from .record_group import Record, RecordGroup

_MAX_INSPECTED_RECORDS = 5000
# With more distinct paths than this, the records' keys are data, so further records would only add more.
_MAX_FIELDS = 5000
_MAX_ENUM_VALUES = 8
_MAX_PATH_DEPTH = 4

# Only graders use these names, whereas "success" and "status" often describe a request or a process.
_CLEAR_VERDICT_NAME = re.compile(r"(is_)?(pass|passed|correct|resolved|solved)")
_POSSIBLE_VERDICT_NAME = re.compile(
    r"(pass|correct|solved|success|verdict|grade|outcome|result|status|label|^ok$)(?!.*rate)"
)
_SCORE_NAME = re.compile(
    r"score|reward|metric|acc(uracy)?(\b|_)|match|\b(em|f1)\b|preference|rating|_rate\b|recall|precision"
)
_EXCLUDED_NAME = re.compile(
    r"threshold|weight|token|stderr|count|^(n|num|min|max)_|(^|_)id$|idx|index|time|cost|price"
    r"|_instances$|^(answer|target|gold|explanation|reason|title|name|type|description)$"
)
# Fields under these keys are inputs of the run, not its results.
_RUN_INPUT_PATH = re.compile(r"(^|\.)(doc|task|input|expected|gold|reference\w*|params|config|settings|properties)\.")
_ERROR_NAME = re.compile(r"(^|_)(err|error|exception|crashed|timeout|timed_out)(_|$)")
_ENUM_VALUE = re.compile(r"[A-Za-z][\w -]{0,23}")
# A name that can be quoted in a JMESPath filter without escaping.
_ELEMENT_NAME = re.compile(r"[\w @:.()-]{1,60}")

_CLEAR_VERDICTS = frozendict(
    dict.fromkeys(["pass", "passed", "correct", "resolved"], True)
    | dict.fromkeys(["fail", "failed", "incorrect", "wrong", "unresolved"], False)
)
_UNSCORED_VALUES = frozenset(["", "skipped", "unscored", "nan"])
_VERDICTS: frozendict[str, bool | None] = frozendict(
    {
        **_CLEAR_VERDICTS,
        **dict.fromkeys(["true", "yes", "success", "1", "1.0"], True),
        **dict.fromkeys(["false", "no", "failure", "0", "0.0"], False),
        **dict.fromkeys(_UNSCORED_VALUES, None),
    }
)


class Likelihood(IntEnum):
    """The evidence that a field holds a verdict or a score, from weakest to strongest."""

    NONE = 0
    # Its values are binary or numeric and vary, but its name suggests nothing.
    UNNAMED = 1
    # It is named like a verdict or a score, but has one value throughout.
    NAMED_CONSTANT = 2
    NAMED = 3
    BINARY_VERDICT = 4
    CLEAR_VERDICT = 5


@dataclass
class ScalarField:
    """A scalar field of a group's records. `path` is JMESPath, and `values` has one value or None per record."""

    path: str
    name: str
    values: list[Any]

    @cached_property
    def value_counts(self) -> list[tuple[Any, int]]:
        """Each distinct value with its number of records, most common first."""
        keys = list(map(make_hashable, self.values))
        values_by_key = dict(zip(keys, self.values, strict=True))
        return [(values_by_key[key], count) for key, count in Counter(keys).most_common()]

    @cached_property
    def scored_values(self) -> list[Any]:
        """The distinct values, except null and those that mean "unscored"."""
        values = (value for value, _ in self.value_counts if value is not None)
        return [value for value in values if _normalize_value(value) not in _UNSCORED_VALUES]

    @cached_property
    def is_numeric(self) -> bool:
        return all(is_finite(parse_literal(value)) for value in self.scored_values)

    @property
    def is_binary(self) -> bool:
        return all(_normalize_value(value) in _VERDICTS for value in self.scored_values)

    @property
    def is_enum(self) -> bool:
        if len(self.scored_values) > _MAX_ENUM_VALUES:
            return False
        return all(_ENUM_VALUE.fullmatch(str(value)) for value in self.scored_values)

    @property
    def is_clear_verdict(self) -> bool:
        """Whether it is binary, and its name or its values are used only by graders."""
        if _CLEAR_VERDICT_NAME.fullmatch(self.name):
            return self.is_binary
        return all(_normalize_value(value) in _CLEAR_VERDICTS for value in self.scored_values)

    @property
    def is_binary_verdict(self) -> bool:
        """Whether it is binary, and is a clear verdict or has a name that a verdict could have."""
        return self.is_clear_verdict or (self.is_binary and bool(_POSSIBLE_VERDICT_NAME.search(self.name)))

    @cached_property
    def likelihood(self) -> Likelihood:
        if not self.scored_values or _EXCLUDED_NAME.search(self.name) or _RUN_INPUT_PATH.search(self.path):
            return Likelihood.NONE
        is_constant = len(self.scored_values) == 1
        if not self._has_verdict_or_score_name():
            if is_constant or not (self.is_binary or self.is_numeric):
                return Likelihood.NONE
            return Likelihood.UNNAMED
        if is_constant:
            return Likelihood.NAMED_CONSTANT
        if self.is_clear_verdict:
            return Likelihood.CLEAR_VERDICT
        return Likelihood.BINARY_VERDICT if self.is_binary_verdict else Likelihood.NAMED

    def _has_verdict_or_score_name(self) -> bool:
        """Return True if it is named like a verdict or a score, and its values suit that name."""
        if self.is_binary_verdict:
            return True
        if _POSSIBLE_VERDICT_NAME.search(self.name) and self.is_enum:
            return True
        return bool(_SCORE_NAME.search(to_snake_case(self.path))) and (self.is_numeric or self.is_enum)

    @property
    def verdicts(self) -> list[bool | None]:
        """Each record's verdict, or None where it is unscored or not recognized."""
        return [None if value is None else _VERDICTS.get(_normalize_value(value)) for value in self.values]

    def build_rule(self, record_variable: str) -> dict[str, Any]:
        """Return a rule that gives true, false, or null for unscored. Uppercase placeholders are for the user."""
        path = f"{record_variable}.{self.path}"
        if "|" in self.path:
            path = f"({path})"  # Without parentheses, a name after the pipe would be read as a field.
        if self.is_numeric and not self.is_binary_verdict:
            has_strings = any(isinstance(value, str) for value in self.values)
            score = f"parsed({path})" if has_strings else path
            return {"when": f"is_finite({score})", "test": f"{score} >= PASS_MARK"}
        rule: dict[str, Any] = {"maybe": path}
        if all(value is None or isinstance(value, bool) for value in self.values):
            return rule
        values = [value for value, _ in self.value_counts if value is not None]
        if not all(isinstance(value, str) for value in values):
            rule["transform"] = "str"
        rule["values"] = {
            format_scalar(value): _VERDICTS.get(_normalize_value(value), "TRUE_FALSE_OR_NULL") for value in values
        }
        return rule


def _normalize_value(value: Any) -> str:
    return format_scalar(value).strip().lower()


def find_verdict_candidates(group: RecordGroup) -> list[ScalarField]:
    """Return the fields that could hold a verdict or a score, most likely first."""
    candidates = [field for field in _collect_scalar_fields(group) if field.likelihood > Likelihood.NONE]
    return sorted(candidates, key=lambda field: field.likelihood, reverse=True)


def get_best_likelihood(group: RecordGroup) -> Likelihood:
    return max((field.likelihood for field in _collect_scalar_fields(group)), default=Likelihood.NONE)


def has_named_verdict(group: RecordGroup) -> bool:
    """Return True if a field of `group` is named like a verdict or a score."""
    return get_best_likelihood(group) >= Likelihood.NAMED_CONSTANT


def find_passed_id_lists(group: RecordGroup) -> dict[str, int]:
    """Return the length of each list that seems to hold the ids that passed, such as `resolved_ids`, by its key."""
    lengths = {}
    for key, value in group.records[0].items():
        is_id_list = isinstance(value, list) and all(isinstance(element, str | int) for element in value)
        if is_id_list and _CLEAR_VERDICT_NAME.fullmatch(to_snake_case(key).removesuffix("_ids")):
            lengths[key] = len(value)
    return lengths


def describe_ambiguity(group: RecordGroup, candidates: list[ScalarField], has_unread_files: bool) -> str:
    """Return why the first of `candidates` cannot be assumed to be the verdict, or "" if it can."""
    if not candidates or not candidates[0].is_clear_verdict:
        return "No field is clearly a grader's verdict, and a threshold is never guessed."
    best = candidates[0]
    verdicts = best.verdicts
    if not {True, False} <= set(verdicts):
        return f"`{best.path}` does not have both a pass and a failure in the sample."
    if "[" in best.path:
        return f"`{best.path}` is the verdict of only one grader in a list."
    if any(candidate.is_binary_verdict and candidate.verdicts != verdicts for candidate in candidates):
        return "Several fields look like the verdict, and they disagree."
    if not all(_has_path(record, best.path) for record in group.records[:_MAX_INSPECTED_RECORDS]):
        return f"Some records lack `{best.path}`. If they are not unscored results, exclude them with `where`."
    error_field = _find_failure_error_field(group, verdicts)
    if error_field:
        return f"Some failures have `{error_field.path}`, so they may not have been graded."
    if has_unread_files:
        return "Files that this draft does not read may change the verdicts, or contain more of them."
    return ""


def _has_path(record: Record, path: str) -> bool:
    return any(leaf.path == path for leaf in _iterate_leaves(record))


def _find_failure_error_field(group: RecordGroup, verdicts: list[bool | None]) -> ScalarField | None:
    """Return a field that is named like an error and is set in a record whose verdict is False."""
    for field in _collect_scalar_fields(group):
        if not _ERROR_NAME.search(to_snake_case(field.path).replace(".", "_")):
            continue
        if any(
            verdict is False and parse_literal(value) for verdict, value in zip(verdicts, field.values, strict=True)
        ):
            return field
    return None


def _collect_scalar_fields(group: RecordGroup) -> list[ScalarField]:
    records = group.records[:_MAX_INSPECTED_RECORDS]
    fields_by_path: dict[str, ScalarField] = {}
    for index, record in enumerate(records):
        for path, name, value in _iterate_leaves(record):
            if path not in fields_by_path:
                fields_by_path[path] = ScalarField(path, to_snake_case(name), [None] * len(records))
            fields_by_path[path].values[index] = value
        if len(fields_by_path) > _MAX_FIELDS:
            break
    return list(fields_by_path.values())


class _Leaf(NamedTuple):
    path: str
    name: str
    value: Any


def _iterate_leaves(record: Record, prefix: str = "", max_depth: int = _MAX_PATH_DEPTH) -> Iterator[_Leaf]:
    """Yield the scalar values of `record` that a JMESPath expression can address."""
    for key, value in record.items():
        path = prefix + quote_key(key)
        if not isinstance(value, dict | list):
            yield _Leaf(path, key, value)
        elif isinstance(value, dict) and max_depth > 1:
            yield from _iterate_leaves(value, f"{path}.", max_depth - 1)
        elif isinstance(value, list) and max_depth > 1:
            yield from _iterate_metric_leaves(value, path)


def _iterate_metric_leaves(elements: list[Any], list_path: str) -> Iterator[_Leaf]:
    """Yield the scores and verdicts in a list of named objects, such as `[{"name": "f1", "mean": 0.5}]`."""
    for (name_path, name), element in _index_by_name(elements).items():
        prefix = f"{list_path}[?{name_path} == '{name}'] | [0]."
        for leaf in _iterate_leaves(element, prefix, max_depth=1):
            if leaf.name in ("mean", "value"):
                yield leaf._replace(name=name)
            elif leaf.name == "score" or _POSSIBLE_VERDICT_NAME.search(leaf.name):
                yield leaf


def _index_by_name(elements: list[Any]) -> dict[tuple[str, str], Record]:
    """Return the first object with each name, by the path of its name (`name` or `name.name`) and the name."""
    objects: dict[tuple[str, str], Record] = {}
    for element in elements:
        if not isinstance(element, dict):
            continue
        name_path = "name"
        name = element.get("name")
        if isinstance(name, dict):
            name_path = "name.name"
            name = name.get("name")
        if isinstance(name, str) and _ELEMENT_NAME.fullmatch(name):
            objects.setdefault((name_path, name), element)
    return objects
