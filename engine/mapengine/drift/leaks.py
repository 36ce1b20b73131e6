"""Private values that left their place for one that no pairing would suggest, and that `rest` would export."""

from collections.abc import Iterator

from ..analysis.coverage import FieldTreatment
from ..runtime.paths import FieldPath, format_path
from .compare import Comparison
from .findings import Finding


def may_leak(comparison: Comparison) -> bool:
    return any(_namesakes(comparison, private, new) for private in _private(comparison) for new in comparison.new)


def leaks(comparison: Comparison) -> Iterator[Finding]:
    expected, before, detail = comparison.expected, comparison.before, comparison.detail
    exported = [
        path
        for path, facts in detail.paths.items()
        if "string" in facts.types
        and _is_new(comparison, path)
        and expected.coverage.classify_path(path) == FieldTreatment.KEPT
    ]
    holders = dict.fromkeys(path[:end] for path in exported for end in range(len(path), 0, -1))
    suspects = [path for path in holders if _is_new(comparison, path)]
    for private in _private(comparison):
        was = before.get(private)
        is_gone = was and was.presence == "always" and was.is_well_known and "null" not in was.types
        is_gone = is_gone and private in comparison.lacking and not comparison.found.get(private)
        for path in suspects:
            left = [old for old in _namesakes(comparison, private, path) if _has_left(comparison, old)]
            if left or is_gone:
                what = f"is missing `{path[-1]}`" if left and private not in left else "is missing"
                message = f"{what}, and the new field `{format_path(path)}` may contain its value."
                yield comparison.finding("gone", True, private, int(detail.paths[path].count), message)
                break


def _private(comparison: Comparison) -> list[FieldPath]:
    return [path for path in comparison.source.ignore if path in comparison.expected.private_paths]


def _namesakes(comparison: Comparison, private: FieldPath, new: FieldPath) -> list[FieldPath]:
    """The known paths in a private value, or that very value, that have a new key's name."""
    holders = [private[:-1]] * (private[-1] == new[-1])
    holders += (path for path in comparison.before.paths if path[: len(private)] == private)
    return [
        (*path, new[-1]) for path in holders if isinstance(new[-1], str) and comparison.before.get((*path, new[-1]))
    ]


def _has_left(comparison: Comparison, old: FieldPath) -> bool:
    """Whether it is in no record or, in a folder that mixes old and new, in fewer than usual."""
    holder, was, facts = comparison.detail.get(old[:-1]), comparison.before.get(old), comparison.detail.get(old)
    is_rarer = was and facts and facts.count < facts.of and (was.presence == "always" or old in comparison.lacking)
    return bool(holder and (is_rarer or not facts))


def _is_new(comparison: Comparison, path: FieldPath) -> bool:
    is_inside_new = any(path[:end] in comparison.new for end in range(1, len(path) + 1))
    return is_inside_new and bool(comparison.before.paths) and not comparison.expected.is_variable(path)
