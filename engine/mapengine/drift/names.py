"""How alike two names of a field are."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from ..runtime.paths import FieldPath

SAME, MISSPELT, EXTENDED, RELATED = 1.0, 0.8, 0.7, 0.65
_SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "millis": 1e-3, "milliseconds": 1e-3, "msec": 1e-3, "minutes": 60}
_SECONDS |= dict.fromkeys(["s", "sec", "secs", "seconds"], 1) | {"mins": 60, "hours": 3600}
_UNITS: list[dict[str, float]] = [
    _SECONDS,
    {"pct": 0.01, "percent": 0.01, "percentage": 0.01, "fraction": 1, "ratio": 1},
    {"cents": 0.01, "usd": 1, "dollars": 1},
]
# Too common in names to relate two of them.
_FILLERS = frozenset({"id", "is", "has", "n", "num", "of", "the", "at", "name", "type", "count", "total", *_SECONDS})
_TIMES = frozenset({"time", "timeout", "elapsed", "duration", "latency"})
# Flags of one group are true of the same records, whichever word names them.
_ALIKE = [
    set(words.split())
    for words in (
        "pass passed passing success successful succeeded ok correct resolved solved label verdict",
        "terminated done finished ended complete completed",
        "enabled active on used",
        "required needs needed requires",
        "synthetic placeholder",
    )
]
# What authors call one thing, in the name of a field or as its value.
_SYNONYMS = [
    set(words.split())
    for words in (
        "reason reasoning rationale explanation justification feedback",
        "answer response output completion reply prediction",
        "query prompt question instruction input",
        "target expected reference gold ideal",
        "error err exception failure crash",
        "duration elapsed latency runtime",
        "score points grade rating reward",
        "message msg text content",
        "messages turns history conversation",
        "steps turns iterations",
        "tags labels categories",
        "threshold cutoff",
        "rubric criteria",
        "date at timestamp",
        "id uuid",
        "stacktrace traceback",
        "mistakes pitfalls",
        "model llm",
        "command cmd",
        "cwd workdir",
        "env environment",
        "timeout timedout timelimit deadline deadlineexceeded",
        "notevaluated notjudged unevaluated unjudged ungraded unscored skipped",
        "assistant agent ai bot model",
    )
]
_POINTERS = frozenset({"file", "path", "dir", "url", "uri", "ref", "index", "idx", "hash", "digest"})
_NEGATIONS = frozenset(
    {"no", "not", "non", "never", "without", "skip", "skipped", "fail", "failed", "disabled", "error"}
)


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])|[^\W\d_]+", name))


def _words(path: FieldPath) -> tuple[str, ...]:
    return tuple(word for step in path for word in words_of(str(step)))


def _stems(path: FieldPath) -> set[str]:
    return {word.removesuffix("s").removesuffix("ed") for word in _words(path) if word not in _FILLERS}


def unit_factor(old: FieldPath, now: FieldPath) -> float | None:
    """What turns a value under the old name into one under the new. None if only one of the names has a unit."""
    ours, theirs = _words(old[-1:])[-1:], _words(now[-1:])[-1:]
    for units in _UNITS:
        sizes = [units[word] for word in (*ours, *theirs) if word in units]
        if sizes:
            return float(f"{sizes[0] / sizes[1]:.12g}") if len(sizes) == 2 else None
    return 1


def declares_a_unit(path: FieldPath) -> bool:
    return any(word in units for word in _words(path[-1:])[-1:] for units in _UNITS)


def seconds_in(path: FieldPath) -> float | None:
    """How long 1 is at a path that is named as a time. Without a unit in its name, a second."""
    words = _words(path[-1:])
    return _SECONDS[words[-1]] if words and words[-1] in _SECONDS else 1 if _TIMES.intersection(words) else None


def keeps_its_sense(old: FieldPath, now: FieldPath) -> bool:
    """Whether the names show that a flag was not turned into its opposite."""
    ours, theirs = set(_words(old[-1:])), set(_words(now[-1:]))
    if _NEGATIONS & (ours ^ theirs):
        return False
    is_negated = any(prefix + a == b or prefix + b == a for a in ours for b in theirs for prefix in ("un", "in", "dis"))
    is_akin = ours <= theirs or theirs <= ours or likeness(old, now) >= MISSPELT
    return not is_negated and (is_akin or any(group & ours and group & theirs for group in _ALIKE))


def points_to(old: FieldPath, now: FieldPath) -> bool:
    """Whether the new name says that it only leads to the old value, as `rubric_file` does to a `rubric`."""
    ours, theirs = _words(old[-1:]), _words(now[-1:])
    return bool(ours) and theirs[-2:-1] == ours[-1:] and theirs[-1] in _POINTERS and ours[-1] not in _POINTERS


def are_synonyms(one: str, other: str) -> bool:
    both = {"".join(words_of(one)), "".join(words_of(other))}
    return any(both <= group for group in _SYNONYMS)


def end_alike(old: FieldPath, now: FieldPath) -> bool:
    """Whether the two names, or their last words, are synonyms."""
    ends = ("".join(_words(path[-1:])[-1:]) for path in (old, now))
    return are_synonyms(str(old[-1]), str(now[-1])) or (len(both := {*ends}) == 2 and are_synonyms(*both))


def inherits(path: FieldPath) -> bool:
    """Whether a field of this name leads to a file from which its record takes further fields."""
    return _words(path[-1:]) in {("extends",), ("inherits",), ("inherit",), ("include",), ("ref",), ("defaults",)}


def shares_a_word(old: FieldPath, now: FieldPath) -> bool:
    return bool(set(_words(old[-1:])) & set(_words(now[-1:])) - _FILLERS)


def likeness(old: FieldPath, now: FieldPath) -> float:
    shared = next((at for at, (a, b) in enumerate(zip(old, now, strict=False)) if a != b), len(old) - 1)
    ours, theirs = _words(old[-1:]), _words(now[-1:])
    if ours == theirs or _words(old[shared:]) == _words(now[shared:]):
        return SAME
    if ours[:-1] and ours[:-1] == theirs[:-1] and unit_factor(old, now) not in (1, None):
        return SAME
    whole = _words(old[shared:]), _words(now[shared:])
    is_reworded = len(whole[0]) == len(whole[1]) and all(
        a == b or are_synonyms(a, b) for a, b in zip(*whole, strict=True)
    )
    if len(ours) > 1 and old[:-1] != now[:-1] and (is_reworded or are_synonyms(str(old[-1]), str(now[-1]))):
        return RELATED  # as `error.message` is to `err_msg`
    if old[:-1] != now[:-1]:
        # As `agent.timeout_sec` is like `timeouts.agent`.
        fewer, more = sorted((_stems(old[shared:]), _stems(now[shared:])), key=len)
        return EXTENDED if len(fewer) > 1 and fewer == more else 0
    if str(old[-1]).rpartition(".")[2] == now[-1]:
        return SAME
    if is_typo(str(old[-1]), str(now[-1])):
        return MISSPELT
    if end_alike(old, now) and (ours[:-1] == theirs[:-1] or len(ours) + len(theirs) == 3):
        return RELATED  # as `rationale` and `judge_rationale` are to `explanation`
    common, fewest = set(ours) & set(theirs), min(len(ours), len(theirs))
    if fewest == 1 and len(ours) + len(theirs) > 3 and ours[-1:] != theirs[-1:]:
        return 0  # as `reference_tool_calls` is no `reference`
    shorter, longer = sorted(map("".join, (ours, theirs)), key=len)
    if (common and len(common) == fewest) or (len(shorter) > 6 and shorter in longer):
        return EXTENDED
    is_spelt_alike = SequenceMatcher(None, "".join(ours), "".join(theirs)).ratio() >= 0.8
    return RELATED if is_spelt_alike or (common and 2 * len(common - _FILLERS) >= fewest) else 0


def is_typo(one: str, other: str) -> bool:
    """Whether a slip of the hand turns one into the other. Names that differ in a digit are usually a series."""
    one, other = "".join(words_of(one)), "".join(words_of(other))
    if one == other or min(len(one), len(other)) < 4:
        return one == other != ""
    start = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
    a, b = one[start:], other[start:]
    is_one_slip = a[1:] == b[1:] or a[1:] == b or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
    is_another_word = start == 0 and len(one) < 6  # as `none` is to `gone`
    return is_one_slip and not (is_another_word or a[:1].isdigit() or b[:1].isdigit())
