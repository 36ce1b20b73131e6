"""New fields that took over part of an old one's job, and so say something that the fields which are read do not."""

import re
from collections.abc import Iterator
from typing import Any

from ..diagnostics import preview_value
from ..runtime.paths import ANY_KEY, EACH_ELEMENT, FieldPath, format_path, iterate_values
from .compare import Comparison
from .findings import Finding
from .names import are_synonyms, words_of
from .rename_scoring import SEVERAL

# Not `last_error` or `tool_error`, which a run can survive.
_SUBJECT = r"((agent|env|eval|evaluation|fatal|grader|harness|infra|is|judge|run|runner|scoring|task|verifier) )*"
_AN_ERROR = re.compile(
    rf"{_SUBJECT}(err|error|errored|exception|crash|crashed|timed out|skipped)( msg| message| type)?"
)
_A_STATUS = re.compile(rf"{_SUBJECT}(\w+ )?(status|state|(stop|end|exit|finish|termination) reason)")
# A plain `failed` is no trouble, but a verdict.
_TROUBLE = re.compile(
    r"\b(err|error|errored|exception|crash|crashed|timeout|timed out|aborted|cancell?ed|killed|interrupted|skipped"
    r"|not evaluated)\b"
)
_ANY_TROUBLE = re.compile(rf"{_TROUBLE.pattern}|\b(failure|truncated|max steps)\b")
_NO_ERROR = re.compile(r"^(none|null|false|no|ok|n a)$")
_A_SCALE = "(max|maximum|total) ({0}|points)|{0} (max|maximum|scale|total|out of)|out of|scale"
_A_CUT = "(is )?{0} (is )?(truncated|cut|clipped|shortened)"
_HINT = "Update the rules to read the new field as well."


class Contradictions:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        expected = comparison.expected
        self._meant = [path for path in expected.value_paths if path and not expected.is_passed_through(path)]
        new = comparison.added
        siblings = [(old, now) for now in new for old in self._meant if old[:-1] == now[:-1] and old[-1] != ANY_KEY]
        scores = (pair for pair in siblings if are_synonyms(_name(pair[0]).rpartition(" ")[2], "score"))
        self._scales = [pair for pair in scores if _is_named(_A_SCALE, *pair) and expected.affects_verdict(pair[0])]
        self._cuts = [pair for pair in siblings if _is_named(_A_CUT, *pair)]
        telling = (now for now in new if _AN_ERROR.fullmatch(_name(now)) or _A_STATUS.fullmatch(_name(now)))
        self._alarms = {now: usual for now in telling if (usual := self._telling_trouble(now[:-1]))}
        # What was skipped was not judged, whatever its verdict's default is.
        self._skips = [(old, now) for old, now in siblings if _name(now) == "skipped" and expected.affects_verdict(old)]

    @property
    def needs_records(self) -> bool:
        return bool(self._scales or self._cuts or self._alarms or self._skips)

    def _telling_trouble(self, holder: FieldPath) -> list[FieldPath]:
        """The paths in an object by which rules learn that something went wrong, the plainest first."""
        inside = [path for path in self._meant if path[: len(holder)] == holder and path != holder]
        named = sorted((path for path in inside if _ANY_TROUBLE.search(_name(path))), key=len)
        words_at = self.comparison.expected.get_enum_values
        return named + [path for path in inside if any(_TROUBLE.search(_spaced(word)) for word in words_at(path))]

    def errors(self, records: list[Any]) -> Iterator[Finding]:
        for now, usual in self._alarms.items():
            unheard = [each[str(now[-1])] for each in _holders(records, now) if self._is_unheard(each, now, usual)]
            if unheard:
                what = f"reports no error where the new field `{format_path(now)}` "
                is_a_word = _A_STATUS.fullmatch(_name(now))
                yield self._finding(
                    usual[0], now, what + (f"is {preview_value(unheard[0])}." if is_a_word else "is set.")
                )
        for old, now in self._cuts:
            if any(each[str(now[-1])] is True for each in _holders(records, now)):
                yield self._finding(old, now, f"is truncated where the new field `{format_path(now)}` is true.")
        for old, now in self._skips:
            is_failed = any(
                each[str(now[-1])] is True and each.get(str(old[-1])) is False for each in _holders(records, now)
            )
            if is_failed and now not in self._alarms:
                yield self._finding(old, now, f"is false where the new field `{format_path(now)}` marks it as skipped.")
        for old, now in self._scales:
            if top := self._other_top(old, now, _holders(records, now)):
                yield self._finding(
                    old, now, f"may have changed scale: the new field `{format_path(now)}` is {preview_value(top)}."
                )

    def _finding(self, old: FieldPath, now: FieldPath, message: str) -> Finding:
        count = int(self.comparison.found.paths[now].count)
        return self.comparison.finding("contradicted", True, old, count, message, _HINT)

    def _is_unheard(self, holder: dict[str, Any], now: FieldPath, usual: list[FieldPath]) -> bool:
        value, depth = holder[str(now[-1])], len(now) - 1
        is_raised = value and not _says(_NO_ERROR, value) if _AN_ERROR.fullmatch(_name(now)) else _says(_TROUBLE, value)
        is_raised = is_raised and (any(value.values()) if isinstance(value, dict) else isinstance(value, str | bool))
        if not is_raised:
            return False
        for path in usual:
            values = [each for _, each in iterate_values(holder, path[depth:])]
            if any(values) if _ANY_TROUBLE.search(_name(path)) else any(_says(_ANY_TROUBLE, each) for each in values):
                return False
        # Whatever earned a score was not lost to the trouble.
        deciding = filter(self.comparison.expected.affects_verdict, self._meant)
        scores = (
            each for path in deciding if path[:depth] == now[:-1] for _, each in iterate_values(holder, path[depth:])
        )
        return not any(type(each) in (int, float) and each > 0 for each in scores)

    def _other_top(self, old: FieldPath, now: FieldPath, holders: list[dict[str, Any]]) -> float:
        """A top that is the same for differing values is their scale, and no statistic."""
        was, facts = self.comparison.before.get(old), self.comparison.found.get(old)
        tops = {value if type(value := each[str(now[-1])]) in (int, float) else 0 for each in holders}
        if not (was and was.range and facts and facts.range and len(tops) == 1 and len(holders) >= SEVERAL):
            return 0
        top: float = tops.pop()
        is_other = was.range[1] / 1.25 > top or facts.range[1] > 1.25 * was.range[1]
        return top if is_other and facts.range[0] < top and top % 1 == 0 else 0


def _spaced(text: str) -> str:
    return " ".join(words_of(text))


def _name(path: FieldPath) -> str:
    return _spaced(str(path[-1]))


def _is_named(pattern: str, old: FieldPath, now: FieldPath) -> bool:
    return bool(re.fullmatch(pattern.format(re.escape(_name(old))), _name(now)))


def _says(words: re.Pattern[str], value: Any) -> bool:
    return isinstance(value, str) and len(value) < 40 and bool(words.search(_spaced(value)))


def _holders(records: list[Any], path: FieldPath) -> list[dict[str, Any]]:
    # `get` takes a list's element as well as an object's member.
    holders = {path[:-1], tuple(EACH_ELEMENT if step == ANY_KEY else step for step in path[:-1])}
    values = (each for holder in holders for record in records for _, each in iterate_values(record, holder))
    return [each for each in values if isinstance(each, dict) and path[-1] in each]
