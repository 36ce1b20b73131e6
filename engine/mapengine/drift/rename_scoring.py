"""Weighs the evidence that a new path has taken the place of one that records lack."""

from functools import cached_property
from typing import NamedTuple

from ..analysis.coverage import FieldTreatment
from ..analysis.field_usage import FieldUsage
from ..runtime.paths import ANY_KEY, EACH_ELEMENT, FieldPath, get_list_prefix
from .names import (
    EXTENDED,
    MISSPELT,
    RELATED,
    SAME,
    end_alike,
    inherits,
    likeness,
    points_to,
    shares_a_word,
    unit_factor,
)
from .shape import FieldBaseline, SchemaBaseline, form_of, hashed, is_keyed_by_data
from .values import is_like, means_the_same

# To be acted on, a pair needs this score.
_CERTAIN = 2.25
# So many records do not lack a usual field by chance.
SEVERAL = 5


class Pair(NamedTuple):
    now: FieldPath
    score: float
    # Whether this is evidence of a change by itself, or only a guess for a conversion that fails anyway.
    is_evidence: bool
    is_certain: bool
    factor: float
    rests_on_content: bool
    # Whether both can be null, or neither. It tells apart two neighbours that were renamed at once.
    is_as_null: bool
    is_namesake: bool


class RenameScorer:
    """`found` is a close look at some of the records."""

    def __init__(self, expected: FieldUsage, before: SchemaBaseline, found: SchemaBaseline) -> None:
        self.expected, self.before, self.found = expected, before, found

    @cached_property
    def new(self) -> dict[FieldPath, FieldPath]:
        """Each new path, with the outermost new one that it lies in."""
        new: dict[FieldPath, FieldPath] = {}
        watched = set(self.expected.watched_paths)
        for path in self.found.paths:
            if path and path[:-1] in new:
                new[path] = new[path[:-1]]
            elif path and path not in watched and path not in self.expected.source.ignore and self.is_new(path):
                new[path] = path
        # Inside a value that may be anything, no key is a field's new name.
        named = (path for path in new if isinstance(path[-1], str) and not self.expected.has_variable_value(path[:-1]))
        return {path: new[path] for path in named}

    def is_new(self, path: FieldPath) -> bool:
        """Where the shape has not looked inside an object, it cannot say what is new there."""
        if not isinstance(path[-1], str) or self.before.get(path):
            return False
        holder = self.before.paths.get(path[:-1])
        is_described = holder and "object" in holder.types and not is_keyed_by_data(self.before, path[:-1])
        return (
            not self.before.paths
            or bool(is_described)
            or (path[:-1] in self.expected.reads_by_path and not (holder and holder.kinds))
        )

    def lacking(self, path: FieldPath) -> int:
        holder = self.found.paths.get(path[:-1])
        facts, was = self.found.get(path), self.before.get(path)
        # A field that moved can leave a null behind.
        is_nulled = facts and was and facts.types == {"null"} and "null" not in was.types
        return 0 if not holder else holder.seen.key_sets.total() if is_nulled else holder.lacking(path[-1]).total()

    def weighed(self, old: FieldPath, now: FieldPath) -> Pair | None:
        was, facts, top = self.before.get(old), self.found.paths[now], self.new[now]
        name, is_sibling, lacking = likeness(old, now), old[:-1] == now[:-1], self.lacking(old)
        if get_list_prefix(old) != get_list_prefix(now) or is_inside(now, old) or not self._excludes(old, now, lacking):
            return None
        factor = unit_factor(old, now)
        content = self._shares_content(old, now)
        is_afar = not (is_sibling or name or (content and was and was.presence != "sometimes"))
        if is_afar and not (was and self._may_lie_afar(old, was, now)):
            return None
        is_same_type = not (was and was.kinds and facts.kinds) or bool(was and was.kinds & facts.kinds)
        if not facts.kinds and not (was and "null" in was.types):
            is_same_type = name == SAME  # a field that is not known to be null did not become one that always is
        fits = is_like(was, facts, factor or 1) if was else None
        covers, in_place = facts.count == lacking, is_sibling and self._is_in_its_place(old, top)
        score = 2.5 * name + 2 * content + is_sibling + 0.75 * in_place + 0.5 * bool(fits) - 2 * (not is_same_type)
        score += 0.75 * (covers and (was is None or was.presence != "sometimes")) + 0.5 * self.expected.is_required(old)
        score += 1.25 * bool(is_afar and fits and covers and shares_a_word(old, now))
        score += 0.75 * (not name and end_alike(old, now))
        signs = _Signs(name, content, is_sibling, is_same_type, fits, covers, in_place)
        is_evidence = is_afar or self._is_evidence(old, now, signs)
        has_grounds = name >= RELATED or content or (was is not None and (fits or (fits is None and in_place)))
        is_safe = is_same_type and fits is not False and means_the_same(old, was, now, facts)
        is_safe = is_safe and (name >= RELATED or not self._may_be_a_wrapper(now))
        is_certain = bool(
            has_grounds and is_safe and score >= _CERTAIN and (is_evidence or self.expected.is_required(old))
        )
        is_as_null = bool(was and ("null" in was.types) == ("null" in facts.types))
        pair = Pair(now, score, is_evidence, is_certain, factor or 1, content and not name, is_as_null, name == SAME)
        return pair if is_evidence or (score >= 1.5 and (was or name)) else None

    def _may_be_a_wrapper(self, now: FieldPath) -> bool:
        """Whether each of its keys used to stand beside it, and no longer does."""
        around = [(*now[:-1], key) for key in self.found.keys_in(now)]
        return bool(around) and all(
            self.before.get(each) and self._excludes(each, now, self.lacking(each)) for each in around
        )

    def _may_lie_afar(self, old: FieldPath, was: FieldBaseline, now: FieldPath) -> bool:
        """Whether a field that no record has now can have got both another place and another name."""
        facts, expected = self.found.paths[now], self.expected
        if (
            self.found.get(old)
            or not was.kinds & facts.kinds
            or is_like(was, facts, unit_factor(old, now) or 1) is False
        ):
            return False
        if old not in expected.private_paths and expected.is_passed_through(old):
            return False
        is_usual = was.presence != "sometimes" and facts.count == self.lacking(old)
        is_close = was.presence == "always" or "number" in facts.kinds
        if is_usual and was.is_well_known and is_close and facts.count >= SEVERAL and not expected.is_variable(now):
            return True
        if shares_a_word(old, now):
            return (is_usual or (expected.affects_verdict(old) and not expected.is_variable(now))) and self._is_alone(
                old
            )
        # Any text is like any other, but a new object is often made for fields that move.
        is_telling = self.new[now] != now or "number" in facts.kinds or old in expected.private_paths
        is_firm = was.presence == "always" or (is_telling and facts.count >= SEVERAL)
        return is_usual and is_firm and not expected.is_variable(now) and self._is_alone(old)

    def _is_at_stake(self, old: FieldPath, now: FieldPath) -> bool:
        if self.expected.affects_verdict(old) or self.expected.is_filter_lookup_key(old):
            return True
        # Without any text it gives nothing away, unless the private value was a number or a flag itself.
        inside = (facts for path, facts in self.found.paths.items() if path[: len(now)] == now)
        was_plain = (was := self.before.get(old)) and was.kinds & {"number", "boolean"}
        is_bare = not was_plain and not any("string" in facts.types for facts in inside)
        return old in self.expected.private_paths and not is_bare

    def _is_evidence(self, old: FieldPath, now: FieldPath, signs: "_Signs") -> bool:
        was, facts, expected = self.before.get(old), self.found.paths[now], self.expected
        varies = expected.is_variable(now)
        if was is None:
            # Of a path that was never seen, only the name is known, unless other records in hand have it.
            own = self.found.get(old)
            is_mixed = own and signs.covers and signs.name >= RELATED and own.kinds & facts.kinds and not varies
            return bool(is_mixed) or (
                signs.name == SAME and (signs.is_sibling or bool(self.before.paths) or not varies)
            )
        if signs.name == SAME and signs.is_same_type:
            return True
        if not facts.kinds and not signs.is_same_type:
            return False
        if signs.is_sibling and (points_to(old, now) or inherits(now)) and was.presence != "sometimes":
            return True
        is_alike = signs.is_same_type and signs.fits is not False
        is_at_stake = self._is_at_stake(old, now)
        if old in expected.private_paths and not (
            is_at_stake or signs.name or signs.content or signs.in_place or was.presence == "always"
        ):
            return False
        if varies and is_alike and (signs.name >= EXTENDED or (signs.content and (is_at_stake or signs.covers))):
            return True
        by_forms = self._restores_a_form(old, now) if signs.is_sibling else None
        is_plain_again = facts.kinds and not facts.kinds & {"object", "array"} and signs.is_same_type
        has_other_keys = self._has_own_keys(old) and not (signs.content or is_plain_again)
        if by_forms and is_alike and not has_other_keys:
            return True
        # Nothing is known of a field that was only ever null.
        is_unfounded = not was.kinds or (by_forms is False and not signs.in_place)
        if is_unfounded and not (signs.name or signs.content or is_at_stake or was.presence == "always"):
            return False
        if has_other_keys and not (signs.name or was.presence == "always" or self._could_leak(old)):
            return False
        if signs.is_sibling and self._is_replaced(old, was, now, signs):
            return True
        if signs.name < MISSPELT and not signs.content and self._may_be_chance(old, was, signs, varies, is_at_stake):
            return False
        if varies:
            is_in_its_stead = signs.name >= RELATED or (signs.covers and signs.in_place)
            return is_alike and was.presence != "sometimes" and is_in_its_stead
        if was.presence == "always" and signs.is_sibling and signs.covers:
            return is_alike or signs.name >= RELATED or was.is_well_known or expected.affects_verdict(old)
        if not signs.is_same_type:
            return signs.name >= MISSPELT or (signs.name >= RELATED and signs.in_place)
        # A field that only some records had did not become one that all of many have.
        is_as_common = was.presence != "sometimes" or facts.presence != "always" or facts.count < 3
        return bool(
            signs.content
            or (signs.name >= RELATED and (is_as_common or signs.in_place or signs.name >= MISSPELT))
            or (is_alike and signs.in_place)
            or (is_alike and signs.is_sibling and was.presence == "mostly" and (signs.covers or facts.count > 2))
            or (is_alike and signs.is_sibling and is_at_stake and facts.presence != "always")
        )

    def _restores_a_form(self, old: FieldPath, now: FieldPath) -> bool | None:
        """Whether the objects with the new key are familiar only with the old one in its place, or only without.

        None if their keys tell nothing: they are familiar both ways, or neither.
        """
        forms = holder.forms if (holder := self.before.paths.get(old[:-1])) else frozenset()
        others = [{*keys} - {now[-1]} for keys in self.found.paths[old[:-1]].seen.key_sets if now[-1] in keys]
        # Where keys are data, one can recur by chance. That is no ground to stop for a value that is only copied.
        if (
            self.expected.is_variable(now)
            and all(len(keys) < 2 for keys in others)
            and self.expected.is_only_copied(old)
        ):
            return None
        with_old, without = (
            [form_of(map(str, keys | more)) in forms for keys in others] for more in ({old[-1]}, set())
        )
        return True if all(with_old) and not all(without) else False if all(without) and not any(with_old) else None

    def _is_replaced(self, old: FieldPath, was: FieldBaseline, now: FieldPath, signs: "_Signs") -> bool:
        """Whether a new field stands for the missing one beside it. That takes less if nothing else is new."""
        facts, varies = self.found.paths[now], self.expected.is_variable(now)
        is_open_gate = (
            self.expected.is_filter_lookup_key(old) and was.presence != "sometimes" and self.lacking(old) >= SEVERAL
        )
        if is_open_gate and (signs.in_place or facts.kinds == {"boolean"}):
            return True
        if not signs.is_same_type or signs.fits is False or not facts.kinds:
            return False
        has_many = facts.count > 2 and not self.found.get(old)
        is_as_usual = (
            has_many and was.presence == "mostly" and was.is_well_known and 2 * facts.count > self.lacking(old)
        )
        if not self._is_alone(old):
            return bool(is_as_usual and signs.fits and signs.name and "number" in facts.kinds)
        if was.presence == "always":
            # A writer can begin to leave out nulls.
            return signs.covers or bool("null" in was.types and signs.fits and not self.found.get(old))
        is_mixed = self.found.get(old) and (was.presence == "mostly" or self._has_a_twin(old, now))
        if signs.name >= EXTENDED or signs.content or (signs.in_place and signs.fits and (has_many or is_mixed)):
            return True
        if is_as_usual and signs.fits and (signs.covers or signs.name):
            return True
        # A rare field came just where the rare old one went.
        if was.presence == facts.presence == "sometimes" and signs.in_place and not self.found.get(old):
            return True
        # A usual list is in no record, and one like it would be lost.
        ours, theirs = self.before.get((*old, EACH_ELEMENT)), self.found.get((*now, EACH_ELEMENT))
        if was.presence == "mostly" and theirs and (ours or theirs).kinds == theirs.kinds and not self.found.get(old):
            return self.expected.coverage.classify_path(now) in (FieldTreatment.DROPPED, FieldTreatment.IGNORED)
        is_rare = was.presence == "mostly" and 1 < facts.count < facts.of
        return bool(
            is_rare
            and signs.fits
            and not varies
            and (self.expected.affects_verdict(old) or self.expected.affects_filter(old))
        )

    def _has_a_twin(self, old: FieldPath, now: FieldPath) -> bool:
        """Whether two objects in hand differ only in which of the two keys they have."""
        key_sets = self.found.paths[old[:-1]].seen.key_sets
        return any(
            tuple(now[-1] if key == old[-1] else key for key in keys) in key_sets
            for keys in key_sets
            if old[-1] in keys
        )

    def _may_be_chance(
        self, old: FieldPath, was: FieldBaseline, signs: "_Signs", varies: bool, is_at_stake: bool
    ) -> bool:
        """An optional field is absent and an unfamiliar one is there, as in any file of another release."""
        if was.presence == "always" and was.is_well_known:
            return False
        if varies and not (was.presence == "always" and (is_at_stake or self._is_alone(old))):
            return True
        if was.presence == "always" and self.lacking(old) >= SEVERAL:
            return False
        if not signs.name and not signs.in_place:
            is_still_there = self.found.get(old) is not None and old not in self.expected.private_paths
            if is_still_there or (was.presence != "always" and self._has_own_keys(old) and not self._could_leak(old)):
                return True
        is_usual = was.presence == "always" or (was.presence == "mostly" and was.is_well_known)
        return not (self._is_alone(old) or signs.name or (is_at_stake and is_usual) or (is_usual and was.is_well_known))

    def _is_alone(self, old: FieldPath) -> bool:
        """Whether all else in the input is familiar, apart from what took the place of other fields."""
        tops = {top for top in self.new.values() if top[:-1] == old[:-1] or not self.expected.is_variable(top)}
        usual = (path for path, facts in self.before.paths.items() if path and facts.presence == "always")
        return len(tops) <= 1 + sum(
            path != old and isinstance(path[-1], str) and self.lacking(path) > 0 for path in usual
        )

    def _has_own_keys(self, old: FieldPath) -> bool:
        """Whether it would be known by its keys under any name."""
        facts = (self.before.paths[*old, key] for key in self.before.keys_in(old))
        return any(each.presence in ("always", "mostly") for each in facts)

    def _could_leak(self, old: FieldPath) -> bool:
        return (
            old in self.expected.private_paths
            and self.expected.coverage.classify_path((*old[:-1], "")) == FieldTreatment.KEPT
        )

    def _excludes(self, old: FieldPath, now: FieldPath, lacking: int) -> bool:
        """Whether no record has both."""
        if old[:-1] == now[:-1] and (own := self.found.get(old)) and own.kinds:
            return not any(old[-1] in keys and now[-1] in keys for keys in self.found.paths[old[:-1]].seen.key_sets)
        return self.found.paths[now].count <= lacking

    def _is_in_its_place(self, old: FieldPath, now: FieldPath) -> bool:
        """Whether it stands between the keys that the old one stood between. New fields are often put last."""
        order = {key: at for at, key in enumerate(self.before.keys_in(old[:-1]))}
        if old[-1] not in order or not self.before.get(old):
            return False
        for keys in self.found.paths[old[:-1]].seen.key_sets:
            if now[-1] in keys:
                at = keys.index(str(now[-1]))
                earlier, later = (
                    [order[key] for each in part for key in (each, hashed(each)) if key in order]
                    for part in (keys[:at], keys[at:])
                )
                return bool(later) and [-1, *earlier][-1] < order[str(old[-1])] < later[0]
        return False

    def _shares_content(self, old: FieldPath, now: FieldPath) -> bool:
        """Whether the two have most of their keys, or a telling word, in common."""
        was, facts = self.before.get(old), self.found.paths[now]
        if was and was.words and facts.words and any(word and {word, hashed(word)} & was.words for word in facts.words):
            return True
        if (
            was
            and facts.words
            and self.expected.is_filter_lookup_key(old)
            and facts.words & self.expected.get_enum_values(old)
        ):
            return True
        ours, theirs = (
            {
                hashed(key)
                for holder in (path, (*path, EACH_ELEMENT), (*path, ANY_KEY))
                for key in shape.keys_in(holder)
                if shape.get((*holder, key))
            }
            for shape, path in ((self.before, old), (self.found, now))
        )
        return 2 * len(ours & theirs) > len(theirs)


class _Signs(NamedTuple):
    name: float
    content: bool
    is_sibling: bool
    is_same_type: bool
    # Whether its numbers or the lengths of its texts are like the old ones. None if that is not known.
    fits: bool | None
    # Whether it is in exactly the records that lack the old one.
    covers: bool
    in_place: bool


def is_inside(path: FieldPath, holder: FieldPath) -> bool:
    return len(path) > len(holder) and path[: len(holder)] == holder
