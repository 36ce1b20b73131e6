"""Compares the shape that a source has now with the one that it had, in the light of what the mapping expects.

Nothing here reads a file.
"""

from collections.abc import Iterator
from functools import cached_property

from ..analysis.coverage import FieldTreatment
from ..analysis.field_usage import FieldUsage
from ..analysis.required_paths import find_migration_paths
from ..diagnostics import Problem, SourceSpan, format_count
from ..readers.profiler import Keys
from ..runtime.errors import suggest_name
from ..runtime.paths import ANY_KEY, EACH_ELEMENT, FieldPath, format_path, has_prefix
from ..runtime.values import NO_VALUE, add_article
from .findings import FINDING_CODES, Finding
from .names import EXTENDED, SAME, inherits, is_typo, likeness, seconds_in
from .rename_matching import pairs_for
from .rename_scoring import SEVERAL, Pair, RenameScorer
from .shape import MANY, FieldBaseline, SchemaBaseline
from .values import rescaling, rewording

_CONTAINERS = {"array", "object"}


class Comparison:
    """`found` has the watched paths of every record, and `detail` everything of some of them."""

    def __init__(
        self, expected: FieldUsage, before: SchemaBaseline, found: SchemaBaseline, detail: SchemaBaseline | None = None
    ) -> None:
        self.expected, self.before, self.found = expected, before, found
        self.source, self.detail = expected.source, detail or found
        self._closely = RenameScorer(expected, before, self.detail)
        self._overall = RenameScorer(expected, before, found)
        named = (path for path in expected.watched_paths if isinstance(path[-1], str))
        self.lacking = {path: count for path in named if (count := self._overall.lacking(path))}

    @property
    def needs_detail(self) -> bool:
        """Whether a path may have gone somewhere that only a closer look can show."""
        usual = (
            self._presence(path) == "always" or (self._presence(path) == "mostly" and not self.found.get(path))
            for path in self.lacking
        )
        is_computed = any(each.computed for each in self.source.migration_rules)
        return any(usual) or bool((self.lacking or is_computed) and self.new)

    @property
    def new(self) -> dict[FieldPath, FieldPath]:
        """The unfamiliar keys of the objects that are watched."""
        return self._overall.new

    @property
    def added(self) -> list[FieldPath]:
        """The new fields whose names are neither data nor private."""
        expected, tops = self.expected, dict.fromkeys(self.new.values() if self.before.paths else ())
        return [path for path in tops if not (expected.is_variable(path) or expected.is_private(path))]

    @property
    def vanished(self) -> list[FieldPath]:
        """The usual paths that give a field its value, and that no record has."""
        usual = (path for path in self.lacking if self._presence(path) in ("always", "mostly"))
        return [path for path in usual if not self.found.get(path) and not self.expected.is_passed_through(path)]

    def _presence(self, path: FieldPath) -> str:
        return was.presence if (was := self.before.get(path)) else "never"

    @cached_property
    def pairs(self) -> dict[FieldPath, Pair]:
        pairs = pairs_for(self._closely, self.lacking) if self.lacking and self._closely.new else {}
        # While a key that identifies the source is unaccounted for, these may be another source's records.
        has = [(key.text,) for key in self.source.has if self._presence((key.text,)) == "always"]
        unexplained = [path for path in has if path in self.lacking and not (path in pairs and pairs[path].is_certain)]
        if len(unexplained) > 1 or any(path not in pairs and not self.found.get(path) for path in unexplained):
            return {path: pair._replace(is_certain=False) for path, pair in pairs.items()}
        return pairs

    def errors(self, missed: set[str], is_unrecognised: bool) -> Iterator[Finding]:
        """What a conversion must not pass over. `missed` are the keys whose absence made a rule fail."""
        has = {(key.text,) for key in self.source.has if is_unrecognised and not self.found.get((key.text,))}
        for path in self.lacking:
            pair = self.pairs.get(path)
            if pair and (pair.is_evidence or path[-1] in missed or path in has):
                yield self.moved(path, pair)
            elif path[-1] not in missed and (finding := self._never_there(path) or self._gone(path, path in has)):
                yield finding
        yield from self._filled_in()
        for path in self.expected.watched_paths:
            yield from filter(None, [self.retyped(path), self._misread(path)])
        for path, tested in self.expected.enum_values.items():
            now = self.found.get(path)
            # A sample does not show every kind of element that a list can have beside the tested ones.
            has_more_kinds = (
                not self.expected.dataflow.spec.shape_file
                and EACH_ELEMENT in path
                and now
                and tested & {*now.seen.enum_counts}
            )
            if change := rewording(
                self.before.get(path), now, tested, self.expected.is_variable(path) or bool(has_more_kinds)
            ):
                yield self.finding("reworded", True, path, *change)
        for path in self.expected.value_paths:
            is_data = self.expected.has_variable_value(path) or (self.expected.is_variable(path) and ANY_KEY in path)
            if not is_data and not self.expected.is_passed_through(path):
                is_a_measure = self.expected.affects_verdict(path) and not self.expected.is_variable(path)
                change = rescaling(self.before.get(path), self.found.get(path), is_a_measure, seconds_in(path))
                yield from [self.finding("rescaled", True, path, *change)] if change else []

    def moved(self, path: FieldPath, pair: Pair, where: str = "") -> Finding:
        moved = self.found.get(pair.now) if pair.now in self.found.paths else None
        count = int(moved.count) if moved else self.lacking[path]
        verb = f"{'was' if pair.is_certain else 'may have been'} {'renamed' if path[:-1] == pair.now[:-1] else 'moved'}"
        unit = ", in another unit" if pair.factor != 1 else ""
        count = min(count, self.lacking[path])
        # Most records never had a rare field.
        where = where or self._share(path, count * (self._presence(path) == "sometimes"))
        message = f"is missing from {where}. It {verb} to `{format_path(pair.now)}`{unit}."
        if inherits(pair.now):
            message = f"is missing from {where}. It may be in the file that `{format_path(pair.now)}` references."
        finding = self.finding("gone", True, path, count, message)
        was = self.before.get(path)
        finding.new_path, finding.is_certain, finding.factor = pair.now, pair.is_certain, pair.factor
        finding.was_whole = bool(was and was.is_whole)
        return finding

    def _filled_in(self) -> Iterator[Finding]:
        """A value that `formerly` computes for older records is never lacking, even once it has a newer name."""
        for former in (
            each for each in self.source.migration_rules if each.computed and each.path in self.expected.reads_by_path
        ):
            for now in self._closely.new if self.before.get(former.path) else ():
                is_named_so = likeness(former.path, now) >= (SAME if former.when else EXTENDED)
                if is_named_so and (now[:-1] == former.path[:-1] or not self._is_inside_data(now)):
                    message = f"may have been renamed to `{format_path(now)}`, but `formerly` still computes it."
                    yield self.finding("gone", True, former.path, int(self.detail.paths[now].count), message)

    def _is_inside_data(self, path: FieldPath) -> bool:
        return self.expected.is_variable(path) or len(path) > 2

    def _share(self, path: FieldPath, count: int = 0) -> str:
        count = count or self.lacking[path]
        total, noun = self.found.paths[path[:-1]].seen.key_sets.total(), "element" if EACH_ELEMENT in path else "record"
        if count != total:
            return f"{count:,} of {format_count(total, noun)}"
        return f"the only {noun}" if total == 1 else f"all {format_count(total, noun)}"

    def _gone(self, path: FieldPath, identifies: bool) -> Finding | None:
        """With nothing in its place, that matters if files are known by it, or a verdict has nothing else to go by."""
        was = self.before.get(path)
        if not was:
            return None
        expected = self.expected
        has_default = path in expected.dataflow.fallbacks[self.source.name] or any(
            read.rule.default is not NO_VALUE for read in expected.reads_by_path.get(path, ())
        )
        # Writers differ in whether they leave out a null or an empty object, and one record may simply have failed.
        is_firm = was.presence == "always" and not was.types & {"null", *_CONTAINERS} and not expected.is_variable(path)
        is_missed = was.is_well_known if self.found.get(path) else self.lacking[path] > 1
        is_blind = is_firm and is_missed and not has_default and self._blinds(path, deciding=True)
        if identifies or is_blind or self._is_dropped(path, was):
            return self.finding("gone", True, path, self.lacking[path], f"is missing from {self._share(path)}.")
        return None

    def _is_dropped(self, path: FieldPath, was: FieldBaseline) -> bool:
        """Whether a field that every record had is in none of many, and a document is the poorer for it."""
        if not (was.presence == "always" and was.is_well_known and path in self.vanished) or self.expected.is_variable(
            path
        ):
            return False
        if was.kinds == {"boolean"} and self.expected.affects_verdict(path):
            # An episode that never began lacks much else too.
            return self.lacking[path] >= SEVERAL and ("null" not in was.types or self.vanished == [path])
        expected = self.expected
        has_default = was.default is not NO_VALUE or any(expected.dataflow.fallbacks[self.source.name].get(path, ()))
        has_default |= any(read.rule.default is not NO_VALUE for read in expected.reads_by_path.get(path, ()))
        is_missed = expected.affects_verdict(path) or self._blinds(path, deciding=False)
        return self.lacking[path] >= MANY and "null" not in was.types and is_missed and not has_default

    def _blinds(self, path: FieldPath, deciding: bool) -> bool:
        """Whether some rule that reads it, behind a verdict or else behind any field, has nothing left to read."""
        expected = self.expected
        rules = {read.rule for read in expected.reads_by_path.get(path, ())}
        for rule in rules & expected.verdict_rules if deciding else rules - expected.open_rules:
            paths = {each for each, reads in expected.reads_by_path.items() if any(read.rule is rule for read in reads)}
            innermost = [each for each in paths if each and not any(other[:-1] == each for other in paths if other)]
            if all(any(each[: len(gone)] == gone for gone in self.lacking) for each in innermost):
                return True
        return False

    def _never_there(self, path: FieldPath) -> Finding | None:
        """A path that is in no record and was never accepted as rare: misspelt, or edited without `formerly`."""
        expected, holder = self.expected, path[:-1]
        if self.found.get(path) or path in self.before.paths or path not in expected.reads_by_path:
            return None
        if expected.has_variable_value(holder):
            return None
        others = [key for key in self.found.keys_in(holder) if key != path[-1]]
        # Both `reward` and `rewards` can be meant, if rules read both.
        close = [
            key
            for key in others
            if is_typo(key, str(path[-1]))
            and not ((*holder, key) in expected.reads_by_path and key.rstrip("s") == str(path[-1]).rstrip("s"))
        ]
        abandoned = [
            key
            for key in others
            if (was := self.before.get((*holder, key))) and was.is_read and (*holder, key) not in expected.watched_paths
        ]
        hint = f"Did you mean `{close[0]}`?" if close else ""
        if abandoned and not close:
            hint = f"These records have `{abandoned[0]}`, which no rule reads. If it is the old name, add `formerly`."
        if not hint and not expected.is_required(path) and expected.is_required(path, somewhere=True):
            hint = (
                suggest_name(str(path[-1]), others)
                or f"If it is optional, write `{{maybe: ...}}`. For a string literal, write '{path[-1]}'."
            )
        count = self.lacking[path]
        message = f"is missing from {self._share(path)}."
        return (
            self.finding("gone", True, path, count, message, hint) if hint and not expected.is_required(path) else None
        )

    def _changed_kinds(self, path: FieldPath, shape: SchemaBaseline) -> set[str]:
        was, facts = self.before.get(path), shape.get(path)
        return facts.kinds - was.kinds if was and facts and was.kinds and path[-1] != ANY_KEY else set()

    def retyped(self, path: FieldPath) -> Finding | None:
        expected, changed = self.expected, self._changed_kinds(path, self.found)
        uses = {read.use for read in expected.reads_by_path.get(path, ())}
        was, is_container = self.before.get(path), bool(changed & _CONTAINERS)
        if not (changed and was) or expected.has_variable_value(path):
            return None
        if was.kinds <= _CONTAINERS and any(
            each.computed and path in find_migration_paths(each) for each in self.source.migration_rules
        ):
            return self._other_type(path, self.found, True)
        # A rule that tests a value's type foresees others, but not that a plain value gets a wrapper.
        is_wrapped = self.found.paths[path].kinds == {"object"} and len(was.kinds) == 1 and was.is_well_known
        is_wrapped = is_wrapped and not expected.is_variable(path)
        is_wrapped |= "object" in changed and was.is_well_known and "whole" in uses and ANY_KEY not in path
        if ("typed" in uses and not is_wrapped) or expected.is_passed_through(path):
            return None
        is_converted = "converted" in uses and "whole" not in uses
        if expected.is_variable(path):
            # Among keys that are data, only a structure that came or went is a change, or a number, or all values.
            is_all = not was.kinds & self.found.paths[path].kinds
            is_firm = was.is_well_known and ANY_KEY not in path and (is_all or was.kinds == {"number"})
            is_foreseen = is_converted or not (is_container or was.kinds <= _CONTAINERS or is_firm)
        else:
            is_converted = is_converted and not was.kinds <= _CONTAINERS
            is_foreseen = not is_container and (is_converted or expected.is_only_copied(path))
        return None if is_foreseen else self._other_type(path, self.found, True)

    def _other_type(self, path: FieldPath, shape: SchemaBaseline, is_error: bool) -> Finding:
        was, changed = self.before.get(path), self._changed_kinds(path, shape)
        assert was
        count = sum(shape.paths[path].seen.type_counts[kind] for kind in changed)
        now, earlier = (" or ".join(sorted(each)) for each in (changed, was.kinds))
        return self.finding(
            "retyped", is_error, path, count, f"changed type from {earlier} to {now} ({format_count(count, 'value')})."
        )

    def _misread(self, path: FieldPath) -> Finding | None:
        """A path that leads into a value which has no inside, so that its rule always falls back."""
        holder, reads = self.found.get(path[:-1]), self.expected.reads_by_path.get(path, ())
        needed = "array" if path[-1] == EACH_ELEMENT else "object"
        is_known = self.before.get(path) or ((was := self.before.get(path[:-1])) and needed in was.types)
        if not holder or not holder.kinds or needed in holder.kinds or is_known or self.expected.is_variable(path):
            return None
        takes_several = path[:-1] in self.expected.value_paths or self.expected.is_required(path)
        if (
            takes_several
            or all(read.use != "passed" for read in reads)
            or (
                holder.kinds & {"array", "object"}
                and any(each[:-1] == path[:-1] and each in self.found.paths for each in self.expected.watched_paths)
            )
        ):
            return None
        message = f"cannot exist, because `{format_path(path[:-1])}` is {add_article(min(holder.kinds))}."
        return self.finding("gone", True, path, int(holder.count), message)

    def harmless_changes(self, told: list[Finding]) -> Iterator[Finding]:
        explained = [path for finding in told for path in (finding.path, finding.new_path) if path]
        for path in self.lacking:
            if (
                path not in explained
                and path in self.expected.reads_by_path
                and self._presence(path) == "always"
                and not self.found.get(path)
            ):
                message = f"is missing from {self._share(path)}. The rule treats it as optional."
                yield self.finding("gone", False, path, self.lacking[path], message)
        for path, facts in self.detail.paths.items():
            if not path or any(has_prefix(path, each) or has_prefix(each, path) for each in explained):
                continue
            fate, is_quiet = (
                self.expected.coverage.classify_path(path),
                self.expected.is_variable(path) or self.expected.coverage.is_ignored(path),
            )
            is_new = bool(self.before.paths) and self._closely.new.get(path) == path and not is_quiet
            if is_new or fate == FieldTreatment.DROPPED:
                explained.append(path)
                count = int((self.found.get(path) or facts).count)
                message = f"is {'new' if is_new else 'in the input'} ({format_count(count, 'value')}), and is {fate}."
                hint = (
                    "Map it with a rule, or list it under `ignore` with a reason."
                    if fate == FieldTreatment.DROPPED
                    else ""
                )
                yield self.finding("new" if is_new else "uncarried", False, path, count, message, hint)
            elif not is_quiet and self._changed_kinds(path, self.detail):
                yield self._other_type(path, self.found if path in self.expected.watched_paths else self.detail, False)

    def finding(self, kind: str, is_error: bool, path: FieldPath, count: int, message: str, hint: str = "") -> Finding:
        reads = [
            read for each, reads in self.expected.reads_by_path.items() if each[: len(path)] == path for read in reads
        ]
        reads = [read for read in reads if read.rule is not self.source.layout and read.use != "rest"]
        place, label = (
            (reads[0].expression.span.narrow_to(str(path[-1])), reads[0].rule.label) if reads else self._declared(path)
        )
        problem = Problem(
            f"{self.source.name}: `{format_path(path)}` {message}",
            place,
            label,
            self._location(path),
            hint=hint,
            code=FINDING_CODES[kind],
        )
        rules, decides = (
            list(dict.fromkeys(read.rule.label for read in reads)),
            any(read.rule in self.expected.verdict_rules for read in reads),
        )
        return Finding(kind, is_error, problem, self.source.name, path, count, rules=rules, affects_verdict=decides)

    def _declared(self, path: FieldPath) -> tuple[SourceSpan | None, str]:
        for ignored, entry in self.source.ignore.items():
            if ignored[: len(path)] == path:
                return entry.span, f"sources.{self.source.name}.ignore"
        return (self.source.span, f"sources.{self.source.name}") if path in self.expected.watched_paths else (None, "")

    def _location(self, path: FieldPath) -> str:
        """A record that shows it, or failing that the first."""
        examples = next(
            filter(
                None,
                (
                    facts.seen.examples
                    for end in range(len(path) - 1, -1, -1)
                    if (facts := self.found.paths.get(path[:end]))
                ),
            ),
            {},
        )

        def shows_it(keys: Keys) -> bool:
            return (path[-1] in keys) != (path in self.lacking)

        return str(examples[max(examples, key=shows_it)][1]) if examples else ""
