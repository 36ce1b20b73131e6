"""The section "How the verdict and the scores are decided": a decision table and a table of graders."""

from collections import Counter, deque
from collections.abc import Iterator

from ...ir import nodes
from ...ir.lookup_table import LookupTable
from ...ir.nodes import TRUE, Node
from ...runtime.values import are_equal
from ...targets.evalport.grader_macros import GRADE_SCORE, GRADES
from ..blocks import Block, Cell, Paragraph, ReviewRow, TableBlock
from ..context import ReviewContext
from ..doc_nodes import FALSE, NULL, Conjunction, Lookup, Term, TermRef, VerdictRef
from ..english.conditions import describe_condition
from ..english.names import describe_term_negation, format_term_heading, format_type_name
from ..english.sentences import describe_branches, describe_clauses
from ..english.values import describe_value
from ..entries import FieldEntry
from ..logic import conjoin, convert_to_condition, disjoin, flatten_operands, negate, split_null_guard
from ..markup import capitalize_text, format_code, format_link, format_sentence, join_series, measure_lines
from ..reference import MappingReference
from ..reference.outputs import format_total_name
from ..simplifier import Assumptions, assume_condition, list_branches, simplify_condition, simplify_value
from .decision_table import build_decision_table, make_verdict_explicit

# Beyond these limits the section only links to the rule or the term.
_MAX_CELL_LENGTH = 330
_MAX_TERM_LENGTH = 660
_MAX_TERM_COUNT = 8
_BINARY_SCORES = LookupTable([(True, 1), (False, 0)])


def build_verdicts(context: ReviewContext, reference: MappingReference) -> Iterator[Block]:
    anchors_by_rule = {statement.rule: statement.anchor for statement in reference.iterate_statements()}
    for document in context.documents:
        verdict_key = context.get_target(document).verdict_key
        if not verdict_key:
            continue
        yield from _VerdictSectionBuilder(context, document, verdict_key).build_blocks()
        links = [format_link(format_total_name(total), anchors_by_rule[total.rule]) for total in document.output.totals]
        if links:
            yield Paragraph(f"Where the input allows, the output is checked against it for {join_series(links)}.")


class _VerdictSectionBuilder:
    """Builds the tables of one document, followed by the definitions of the terms that they mention."""

    def __init__(self, context: ReviewContext, document: FieldEntry, verdict_key: str) -> None:
        self._document = document
        self._verdict_key = verdict_key
        self._phrases = context.phrases.with_default_source(_find_deciding_source(context, document, verdict_key))
        self._mentioned_terms: list[Term] = []

    def build_blocks(self) -> Iterator[Block]:
        yield self._build_introduction()
        for entry in self._document.walk():
            if entry.is_record_list and (verdict := entry.find_member(self._verdict_key)):
                yield from self._build_list_blocks(entry, verdict)
        if terms := self._select_terms():
            yield TableBlock(["Here", "Means"], [self._build_term_row(term) for term in terms])

    def _build_introduction(self) -> Paragraph:
        sentences = [f"The first row that applies gives {format_code(self._verdict_key)}."]
        if source := self._phrases.sources.get(self._phrases.default_source):
            sentences.append(f"Fields are those of {format_type_name(source)}, unless another type is named.")
        sentences.append("A grader is unscored where its condition fails or its value is null or NaN.")
        sentences.append("It then has the score null, not 0, and does not pass.")
        return Paragraph(" ".join(sentences))

    def _build_list_blocks(self, record_list: FieldEntry, verdict: FieldEntry) -> Iterator[Block]:
        if record_list.form_number:
            condition = describe_condition(record_list.condition, self._phrases)
            yield Paragraph(record_list.note, lead=format_sentence(f"form {record_list.form_number}: if {condition}"))
        yield self._build_verdict_table(verdict)
        if verdict.note:
            yield Paragraph(verdict.note)
        grader_rows = []
        for entry in record_list.walk():
            if entry.keys[1:] == (GRADES,) and (score := entry.find_member(GRADE_SCORE)):
                grader_rows.append(self._build_grader_row(entry, score, verdict))
        if grader_rows:
            yield TableBlock(["Grader", "Score", "Passes if", "When"], grader_rows)

    def _build_verdict_table(self, verdict: FieldEntry) -> TableBlock:
        branches = build_decision_table(verdict.value)
        has_notes = any(branch.note for branch in branches)
        rows = []
        for index, (condition, outcome, note) in enumerate(branches):
            is_default = index > 0 and condition == TRUE
            condition_cell = "Otherwise" if is_default else capitalize_text(self._describe_condition(condition))
            cells = [condition_cell, describe_value(outcome, self._phrases)]
            rows.append(ReviewRow([*cells, note] if has_notes else cells, rule_anchor=verdict.anchor))
        headings = ["If", format_code(self._verdict_key)]
        return TableBlock([*headings, "Note"] if has_notes else headings, rows)

    def _build_grader_row(self, grader: FieldEntry, score: FieldEntry, verdict: FieldEntry) -> ReviewRow:
        listed_condition = grader.build_full_condition()
        scored_condition, score_value = _split_scored_condition(score.value)
        assumptions = assume_condition(conjoin(listed_condition, scored_condition))
        score_value = simplify_value(score_value, assumptions)
        passed = grader.find_member(self._verdict_key)
        pass_condition = simplify_condition(passed.value, assumptions) if passed else FALSE

        score_lines = self._describe_score(score_value, pass_condition, assumptions)
        when_lines = describe_clauses(grader.clauses, self._phrases)
        if listed_condition != TRUE:
            when_lines.append(format_sentence(f"listed if {self._describe_condition(listed_condition)}"))
        if scored_condition == FALSE:
            score_lines = ["Unscored."]
            pass_lines = ["Never."]
        else:
            scored_condition = _remove_finiteness_checks(scored_condition, score_value)
            if scored_condition != TRUE:
                when_lines.append(format_sentence(f"scored if {self._describe_condition(scored_condition)}"))
            when_lines = when_lines or ["Always."]
            pass_lines = [self._describe_pass_condition(pass_condition, verdict, assumptions)]
        cells: list[Cell] = [
            self._format_grader_name(grader),
            _link_if_long(score_lines, score.anchor),
            _link_if_long(pass_lines, score.anchor),
            [*_link_if_long(when_lines, score.anchor), grader.note],
        ]
        return ReviewRow(cells, rule_anchor=score.anchor)

    def _format_grader_name(self, grader: FieldEntry) -> str:
        """Return the grader's name, or the rule of its first member, its id, if the name is computed."""
        if grader.item_name and not grader.item_name.isdigit():
            return format_code(grader.item_name)
        return capitalize_text(describe_value(grader.children[0].value, self._phrases))

    def _describe_score(self, score_value: Node, pass_condition: Node, assumptions: Assumptions) -> list[str]:
        full_score_condition = _find_binary_score_condition(score_value)
        if full_score_condition and simplify_condition(full_score_condition, assumptions) == pass_condition:
            return ["1 if it passes, otherwise 0."]
        self._mentioned_terms += _find_terms(score_value)
        return describe_branches(score_value, self._phrases)

    def _describe_pass_condition(self, pass_condition: Node, verdict: FieldEntry, assumptions: Assumptions) -> str:
        is_verdict_term = isinstance(pass_condition, TermRef) and pass_condition.term.rule is verdict.aliased_let
        is_verdict_ref = isinstance(pass_condition, VerdictRef)
        if is_verdict_ref or is_verdict_term or pass_condition == simplify_condition(verdict.value, assumptions):
            return "The result passes."
        return format_sentence(self._describe_condition(make_verdict_explicit(pass_condition)))

    def _describe_condition(self, condition: Node) -> str:
        self._mentioned_terms += _find_terms(condition)
        return describe_condition(condition, self._phrases)

    def _select_terms(self) -> list[Term]:
        """Return the terms to define: those that the tables mention, then those that these mention, and so on."""
        queue = deque(self._mentioned_terms)
        terms: list[Term] = []
        while queue and len(terms) < _MAX_TERM_COUNT:
            term = queue.popleft()
            if term in terms or term.is_table_or_join or term.rule is None or term.rule.fold:
                continue
            if measure_lines([describe_value(term.definition, self._phrases)]) <= _MAX_TERM_LENGTH:
                terms.append(term)
                queue += _find_terms(term.definition)
        return terms

    def _build_term_row(self, term: Term) -> ReviewRow:
        lines = describe_branches(term.definition, self._phrases) + describe_term_negation(term)
        if term.rule:
            lines.append(term.rule.note)
        return ReviewRow([format_term_heading(term), lines], rule_anchor=term.anchor)


def _find_deciding_source(context: ReviewContext, document: FieldEntry, verdict_key: str) -> str:
    """Return the source that the verdicts and scores use the most fields of, or "" if they use none."""
    field_counts: Counter[str] = Counter()
    for entry in document.walk():
        if entry.is_in_record_list and entry.keys[-1] in (verdict_key, GRADE_SCORE):
            field_counts.update(origin.source for origin in entry.uses if origin.source in context.spec.sources)
    return max(field_counts, key=field_counts.__getitem__, default="")


def _find_terms(node: Node) -> list[Term]:
    return [descendant.term for descendant in node.walk() if isinstance(descendant, TermRef)]


def _split_scored_condition(score: Node) -> tuple[Node, Node]:
    """Return the condition under which `score` is not null, and its value under that condition."""
    guard, value = split_null_guard(score)
    if all(branch.value != NULL for branch in list_branches(value)):
        return guard, value
    no_earlier_null: Node = TRUE
    scored_conditions = []
    for branch in list_branches(score):
        if branch.value == NULL:
            no_earlier_null = conjoin(no_earlier_null, negate(branch.condition))
        else:
            scored_conditions.append(conjoin(no_earlier_null, branch.condition))
    return simplify_condition(convert_to_condition(disjoin(*scored_conditions))), score


def _find_binary_score_condition(score: Node) -> Node | None:
    """Return `condition` if `score` is "1 if `condition`, otherwise 0", and otherwise None."""
    match score:
        case Lookup(condition, table) if table == _BINARY_SCORES:
            return condition
        case nodes.Conditional(condition, nodes.Literal(if_true), nodes.Literal(if_false)):
            if are_equal([if_true, if_false], [1, 0]):
                return condition
    return None


def _remove_finiteness_checks(condition: Node, score: Node) -> Node:
    """Remove the conjuncts that require an operand of `score` to be a number. The introduction states that rule."""
    checks = {nodes.Call((operand,), "is_finite") for operand in score.walk()}
    return conjoin(*(conjunct for conjunct in flatten_operands(condition, Conjunction) if conjunct not in checks))


def _link_if_long(lines: list[str], anchor: str) -> list[str]:
    if measure_lines(lines) <= _MAX_CELL_LENGTH:
        return lines
    return [format_link("See the rule", anchor) + "."]
