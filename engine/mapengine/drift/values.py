"""Compares a field's values with those that it had: their words, their scale and their sense."""

from ..diagnostics import format_count, preview_value
from ..runtime.errors import suggest_name
from ..runtime.paths import FieldPath
from .names import are_synonyms, declares_a_unit, inherits, is_typo, keeps_its_sense, likeness, points_to, unit_factor
from .shape import MANY, FieldBaseline, hashed

# How many values it concerns, what changed, and what to write.
Change = tuple[int, str, str]
# Numbers that were all above this, and close together, count from 1970.
_EPOCH = 10**9
# In seconds. Real runs reach the first even where a shape knows only quick ones, and seldom the second.
_LONG, _ENDLESS = 360, 36_000


def rewording(
    was: FieldBaseline | None, now: FieldBaseline | None, tested: frozenset[str], is_open: bool
) -> Change | None:
    """A new word where rules test for certain ones, so that it silently takes their other branch.

    Where the vocabulary `is_open`, only another spelling of a tested word counts, or a synonym in its stead.
    """
    seen = tested if is_open else was and was.words
    if not (was and now and seen and now.seen.enum_counts):
        return None
    folded, counts = {word.casefold() for word in tested}, now.seen.enum_counts
    gained = [word for word in counts if word and not ({word, hashed(word)} & seen or word in tested)]
    known = sorted(word for word in seen if word.casefold() in folded)
    lost = [word for word in known if word not in counts]
    alike = [word for word in gained if any(is_typo(word, each) for each in known)]
    alike += (word for word in gained if any(are_synonyms(word, each) for each in lost))
    if now.seen.together and not lost and not alike:
        # In a list, a new word that only ever stands beside the tested ones is a new kind of element.
        apart = {word for words in now.seen.together if not words.issuperset(known) for word in words}
        gained = [word for word in gained if word in apart]
    # A few records do not claim to show the whole vocabulary.
    is_closed = was.is_well_known and now.words is not None
    if not known or not gained or not (alike or (not is_open and (is_closed or lost))):
        return None
    word = (alike or gained)[0]
    old = next((each for each in known if suggest_name(word, [each])), (lost or known)[0])
    count = sum(counts[each] for each in {*(alike or gained)})
    new_value = f"the new enum value {preview_value(word, width=40)} ({format_count(count, 'value')})"
    if old in lost:
        message = f"has {new_value}, and never {preview_value(old)}, which a rule tests for."
    else:
        message = f"has {new_value}, and a rule tests for {preview_value(old)}."
    hint = f"If both mean the same, test for the new value, and add `values: {{{old}: ...}}` under `formerly`."
    return count, message, hint


def rescaling(
    was: FieldBaseline | None, now: FieldBaseline | None, is_a_measure: bool, unit: float | None
) -> Change | None:
    """Many numbers that lie a power of ten outside their range. For a time, `unit` is in seconds.

    Times and counts differ that much between runs. So unless a score depends on it, the numbers must also have become
    whole or ceased to be, or be times that only another unit explains.
    """
    sizes = now.seen.sizes if now else []
    if not (was and now and was.range and sizes):
        return None
    low, high = was.range
    is_a_moment = _EPOCH < low <= high < 2 * low
    if is_a_moment:
        small, large = [size for size in sizes if size < low / 50], [size for size in sizes if size > high * 50]
    elif is_a_measure:
        # Counts and indexes grow too, but not in tens. And low scores from 0 to 1 are only low.
        large = [size for size in sizes if size >= high * 8 and not (was.is_whole and size % 10)]
        small = [size for size in sizes if size < low and size <= high / 95]
        are_enough = len(sizes) >= MANY or (was.is_whole and 2 * sum(size % 1 > 0 for size in sizes) >= len(sizes))
        is_tenth = was.is_well_known and are_enough and len(set(sizes)) > 2 and max(sizes) <= high / 10
        small = [] if high < 5 else sizes if is_tenth and any(size % 1 for size in sizes) else small
        if was.is_well_known and len(sizes) >= MANY:
            small = sizes if _fill_a_tenth(now.seen.numbers, low, high) else small
            are_tens = len(set(sizes)) > 2 and not any(size % 10 for size in sizes)
            large = [size for size in sizes if size > 2 * high] if large and are_tens else large
    else:
        small = [size for size in sizes if was.is_whole and size % 1 and size <= high / 100]
        step, least = (1000, high * 30) if was.is_whole else (1, high)
        large = [size for size in sizes if size > least and size >= low * 500 and not round(size, 6) % step]
        is_fine = unit is not None and unit < 1 and not was.is_whole  # one writer rounds milliseconds, another does not
        large = large if (was.is_well_known or len(large) > 2) and not is_fine else []
    in_other_unit = _in_another_unit(sizes, was, unit) if unit and not is_a_moment else []
    if in_other_unit:
        small, large = ([], in_other_unit) if in_other_unit[0] > high else (in_other_unit, [])
    for off, direction in ((small, "smaller"), (large, "larger")):
        broke_whole = was.is_whole and any(size % 1 for size in off)
        is_telling = broke_whole or (off is large and not is_a_measure and was.is_whole and len(off) == len(sizes))
        if len(off) >= (1 if is_a_moment or in_other_unit or (is_telling and was.is_well_known) else 3) and len(
            off
        ) >= 0.3 * len(sizes):
            count = round(now.count * len(off) / len(now.seen.numbers))
            spans = f"{min(off):.3g} to {max(off):.3g}, expected {low:.3g} to {high:.3g}"
            hint = "If its scale or unit changed, convert it in the rule, and convert legacy values under `formerly`."
            return count, f"is much {direction} in {format_count(count, 'value')}: {spans}.", hint
    return None


def _fill_a_tenth(numbers: list[float], low: float, high: float) -> bool:
    """Poor scores lie near 0. These spread up to a tenth of the old top, or all lie far below the old least."""
    top = max(numbers)
    is_spread = len(set(numbers)) > 4 and sorted(numbers)[len(numbers) // 2] >= top / 2 and top >= high / 25
    return high >= 50 and top <= high / 10 and (is_spread or top < low / 5)


def _in_another_unit(sizes: list[float], was: FieldBaseline, unit: float) -> list[float]:
    """The times that are ordinary only once they are divided by 1000, or multiplied by that or by 60."""
    assert was.range
    low, high = was.range[0], max(was.range[1], _LONG / unit)
    least = max(500 * low, 1.5 * high) if high <= 1000 * low else 10 * high
    large, others = [size for size in sizes if size > least], [size for size in sizes if size <= least]
    # Where only some are that slow, they must stand apart from the others.
    are_apart = large and (len(others) <= 0.1 * len(sizes) or min(large) > 100 * sorted(others)[len(others) // 2])
    if are_apart and len(large) >= (2 if min(large) * unit > _ENDLESS else 5):
        return large
    # Runs that all fail at once are that quick too, but take much the same time.
    ordered, quarter = sorted(sizes), len(sizes) // 4
    are_spread = ordered[-1 - quarter] > 1.5 * ordered[quarter]
    are_seconds = are_spread and low / 2 <= 1000 * ordered[quarter] and 1000 * ordered[-1] <= 3 * high
    are_minutes = unit == 1 and low >= 60 and low / 2 <= 60 * ordered[0] and 60 * ordered[-1] <= 1.5 * high
    is_evident = was.is_well_known and len(sizes) >= MANY // 2 and ordered[-1] < low / 4
    return sizes if is_evident and (are_seconds or are_minutes) else []


def means_the_same(old: FieldPath, was: FieldBaseline | None, now: FieldPath, facts: FieldBaseline) -> bool:
    """A new name can also bring another unit, a flag's opposite or a mere reference. No conversion would show it."""
    if points_to(old, now) or inherits(now):
        return False
    # A text that was often null, such as an error, did not become a status that is always one of a few words.
    is_a_status = facts.types == {"string"} and facts.count == facts.of >= MANY and facts.words
    if was and was.types == {"null", "string"} and is_a_status and not likeness(old, now):
        return False
    is_zero_or_one = was and was.kinds == {"number"} and was.range == (1, 1) and facts.range in (None, (1, 1))
    if facts.kinds == {"boolean"} or is_zero_or_one:
        return keeps_its_sense(old, now)
    if "number" not in facts.kinds or unit_factor(old, now) is not None:
        return True
    # Only one name declares a unit, so the values must show that it is the same.
    others = (1000, 0.001, 100) if declares_a_unit(now) else ()
    return bool(was and is_like(was, facts, 1) and not any(is_like(was, facts, factor) for factor in others))


def is_like(was: FieldBaseline, facts: FieldBaseline, factor: float) -> bool | None:
    if was.range and facts.range:
        low, high = facts.range[0] / factor, facts.range[1] / factor
        # Times and sizes differ much from run to run; a value with a narrow range does not.
        slack = 3 if was.range[1] < 10 * was.range[0] else 30
        return low <= was.range[1] * slack and high >= was.range[0] / slack
    if was.length and facts.length:
        return facts.length[0] <= 4 * was.length[1] + 4 and 4 * facts.length[1] >= was.length[0]
    return None
