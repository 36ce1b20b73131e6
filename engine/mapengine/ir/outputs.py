"""The outputs of a mapping: the documents to write, and the totals that check them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..diagnostics import SourceSpan
from ..runtime.values import NO_VALUE
from .rules import Cases, Expression, Fields, Rule
from .symbols import Symbol


class Total(NamedTuple):
    """An entry under `totals`, which compares a figure of the source with the same figure of the output."""

    name: str
    # Evaluates to `[name, source, actual]`, or to a list of these if it has a loop.
    rule: Rule
    source: Expression
    actual: Expression
    tolerance: float
    # If not empty, a difference is only a warning, and this explains it.
    may_differ: str
    # The reason that the report gives if there is nothing to compare.
    otherwise: str
    # Whether the author wrote `otherwise`. The default only repeats the condition.
    has_custom_otherwise: bool


@dataclass(eq=False, repr=False)
class Output:
    """An entry under `outputs`. `rule` builds its documents."""

    name: str
    rule: Rule
    target: str
    target_span: SourceSpan
    # The name `output`. It has the document's lists and, in `derived_rules`, the whole document.
    output_symbol: Symbol
    file_name: Rule | None
    totals: list[Total]
    mask: bool
    # The only field that may be streamed, if the target prescribes one.
    list_key: str = ""
    # The rule for each additional line of the report, by its label.
    report: dict[str, Rule] = field(default_factory=dict)
    format: str = "json"

    @property
    def derived_rules(self) -> list[Rule]:
        """The rules that read the finished document."""
        rules = [self.file_name, *(total.rule for total in self.totals), *self.report.values()]
        return [rule for rule in rules if rule is not None]

    @property
    def fields(self) -> dict[tuple[str, ...], Rule]:
        assert isinstance(self.rule.body, Fields)
        return self.rule.body.members

    @property
    def streamed_lists(self) -> dict[str, list[Rule]]:
        """The top-level lists that are streamed, each with the alternative rules that can produce it."""
        lists = {}
        for keys, rule in self.fields.items():
            is_eligible = len(keys) == 1 and self.list_key in ("", keys[0])
            if is_eligible and (alternatives := _find_streamed_alternatives(rule)):
                lists[keys[0]] = alternatives
        return lists


def _find_streamed_alternatives(rule: Rule) -> list[Rule]:
    """Return `rule` itself or its cases, if all are loops that can be streamed, and otherwise []."""
    if rule.default is not NO_VALUE or rule.key_template:
        return []
    alternatives = [rule]
    if isinstance(rule.body, Cases) and not rule.when:
        if rule.scope.lets:
            return []
        alternatives = rule.body.rules
    return alternatives if all(alternative.scope.loops for alternative in alternatives) else []
