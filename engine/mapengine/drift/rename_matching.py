"""Chooses, for each path that records lack, the new one that most likely took its place."""

from collections.abc import Iterable

from ..runtime.paths import FieldPath
from .rename_scoring import Pair, RenameScorer, is_inside

# To be acted on, a pair needs this lead over its rivals.
_LEAD = 0.7


def pairs_for(weighing: RenameScorer, gone: Iterable[FieldPath]) -> dict[FieldPath, Pair]:
    gone = list(gone)
    # Other fields that went compete, so that their new names are not taken for those of ours.
    others = [
        path
        for path, facts in weighing.before.paths.items()
        if path
        and facts.types
        and facts.presence == "always"
        and path not in gone
        and isinstance(path[-1], str)
        and weighing.lacking(path)
    ]
    options = [(old, pair) for old in [*gone, *others] for now in weighing.new if (pair := weighing.weighed(old, now))]
    chosen: dict[FieldPath, Pair] = {}
    # An object that moved explains all that is inside it.
    carriers = [(old, pair.now) for old, pair in options if pair.is_evidence and pair.is_certain]
    options = [
        (old, pair)
        for old, pair in options
        if not any(
            is_inside(pair.now, other) and (is_inside(old, one) or weighing.before.get(one + pair.now[len(other) :]))
            for one, other in carriers
        )
    ]
    for old, pair in sorted(options, key=lambda option: -option[1].score):
        taken = {each.now for each in chosen.values()}
        # Two fields can give way to one, as two flags do to a status.
        owners = (each for each in chosen.values() if each.now == pair.now and each.is_evidence >= pair.is_evidence)
        if old not in chosen and not any(each.is_certain for each in owners):
            rivals = (
                _as_a_rival(other, pair)
                for its_old, other in options
                if (its_old == old) != (other.now == pair.now) and its_old not in chosen and other.now not in taken
            )
            is_clear = pair.now not in taken and pair.score - max(rivals, default=0) >= _LEAD
            chosen[old] = pair._replace(is_certain=pair.is_certain and is_clear)
    return {old: pair for old, pair in _told_apart(chosen, options).items() if old in gone}


def _told_apart(chosen: dict[FieldPath, Pair], options: list[tuple[FieldPath, Pair]]) -> dict[FieldPath, Pair]:
    """A mere guess gives way to evidence, and to a new path that no other field has claimed."""
    pairs: dict[FieldPath, Pair] = {}
    for old, pair in chosen.items():
        taken = {each.now for each in (*chosen.values(), *pairs.values())}
        others = [other for its_old, other in options if its_old == old and other.now not in taken]
        best = max(others, key=lambda each: (each.is_evidence, each.score), default=pair)
        is_shared = any(each.now == pair.now for each in pairs.values())
        if not pair.is_certain and (is_shared or best.is_evidence > pair.is_evidence):
            pair = pair._replace(now=best.now, factor=best.factor, is_evidence=best.is_evidence or pair.is_evidence)
        pairs[old] = pair
    return pairs


def _as_a_rival(other: Pair, pair: Pair) -> float:
    """Its score. Without a name to go by, two fields with the same content cannot be told apart."""
    if pair.rests_on_content and other.rests_on_content:
        return pair.score
    return other.score - (pair.is_as_null > other.is_as_null) - (pair.is_namesake > other.is_namesake)
