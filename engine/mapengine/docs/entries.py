"""The tree of an output's fields, with the inlined value, conditions and source fields of each."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..ir import nodes
from ..ir.mapping import MappingSpec
from ..ir.nodes import TRUE, Node
from ..ir.outputs import Output
from ..ir.rules import Cases, Constant, Expression, Fields, Items, Rule
from .doc_nodes import NULL, TermRef
from .field_uses import FieldUseFinder, FieldUses
from .inliner import Inliner
from .logic import conjoin, negate
from .markup import AnchorAllocator, join_sentences
from .simplifier import assume_condition, simplify_condition, simplify_value

# Stands for a key that a template computes.
COMPUTED_KEY = "*"


@dataclass(eq=False)
class FieldEntry:
    """One rule of an output. A block has `children`, and a leaf has a `value`. The root is the document."""

    output: Output
    rule: Rule
    parent: FieldEntry | None = None
    keys: tuple[str, ...] = ()
    # The path as the docs show it, such as `results[].grader_results[judge].score`.
    label: str = ""
    # The name in the last brackets of `label`, for an item of a list that the mapping writes out.
    item_name: str = ""
    anchor: str = ""
    # The 1-based number of the case that this entry is in, if cases produce its record list, and otherwise 0.
    form_number: int = 0
    # Whether it is one of the document's streamed lists, or inside one.
    is_in_record_list: bool = False
    condition: Node = TRUE
    # The descriptions of a block's loop, and of a computed key.
    clauses: list[Node] = field(default_factory=list)
    value: Node = NULL
    # The let that the field only repeats. Its definition is shown in place of a link.
    aliased_let: Rule | None = None
    children: list[FieldEntry] = field(default_factory=list)
    uses: FieldUses = field(default_factory=dict)
    # For each case of the rule, the fields that are used when that case applies.
    case_uses: dict[Rule, FieldUses] = field(default_factory=dict)

    @property
    def is_record_list(self) -> bool:
        """Whether it is one of the document's streamed lists, or one case of such a list."""
        return any(self.rule in rules for rules in self.output.streamed_lists.values())

    @property
    def is_list_item(self) -> bool:
        """Whether it is an item of a list that the mapping writes out."""
        return self.parent is not None and isinstance(self.parent.rule.body, Items)

    @property
    def is_item_constant(self) -> bool:
        """Whether it is a constant member of a list item. The docs state it with that item."""
        if self.parent is None or not self.parent.is_list_item:
            return False
        return isinstance(self.value, nodes.Literal) and not (self.children or self.clauses or self.note)

    @property
    def fold(self) -> bool | None:
        """The rule's `fold`, or else that of its nearest ancestor that sets it."""
        if self.rule.fold is None and self.parent:
            return self.parent.fold
        return self.rule.fold

    @property
    def note(self) -> str:
        return join_sentences(self.rule.note, self.aliased_let.note if self.aliased_let else "")

    def walk(self) -> Iterator[FieldEntry]:
        """Yield this entry and all its descendants, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def find_member(self, key: str) -> FieldEntry | None:
        return next((child for child in self.children if child.keys == (*self.keys, key)), None)

    def list_enclosing_conditions(self) -> list[Node]:
        """Return the conditions of the blocks around this entry, innermost first, up to its record or document."""
        conditions = []
        block = self.parent
        while block and block.parent and not block.is_record_list:
            conditions.append(block.condition)
            block = block.parent
        return conditions

    def build_full_condition(self) -> Node:
        """Return the condition under which a record has this field."""
        return conjoin(*reversed(self.list_enclosing_conditions()), self.condition)


class EntryBuilder:
    def __init__(
        self, spec: MappingSpec, inliner: Inliner, use_finder: FieldUseFinder, anchors: AnchorAllocator
    ) -> None:
        self._spec = spec
        self._inliner = inliner
        self._use_finder = use_finder
        self._anchors = anchors

    def build_document(self, output: Output) -> FieldEntry:
        return self._complete_entry(FieldEntry(output, output.rule))

    def _complete_entry(self, entry: FieldEntry, no_earlier_case: Node = TRUE) -> FieldEntry:
        """Fill in and return `entry`. `no_earlier_case` is the condition that none of the cases before it applies."""
        entry.is_in_record_list |= entry.is_record_list
        output_name = entry.output.name
        entry.anchor = self._anchors.allocate_anchor(f"{output_name} {entry.label.removeprefix(output_name)}")
        entry.condition = no_earlier_case
        if entry.parent is None or _is_block(entry.rule):
            self._complete_block(entry)
        elif entry.is_record_list:
            self._complete_scalar_list(entry)
        else:
            self._complete_leaf(entry)
            if entry.is_item_constant:
                entry.anchor = entry.parent.anchor
        return entry

    def _complete_block(self, entry: FieldEntry) -> None:
        rule = entry.rule
        assumptions = assume_condition(conjoin(*entry.list_enclosing_conditions()))
        condition = conjoin(entry.condition, self._inliner.expressions.inline_condition(rule.when))
        entry.condition = simplify_condition(condition, assumptions)
        loop_clauses = self._inliner.clauses.build_loop_clauses(rule.scope)
        entry.clauses = [simplify_value(clause, assumptions) for clause in loop_clauses]
        entry.clauses += self._inliner.clauses.build_key_clauses(rule)
        match rule.body:
            case Fields():
                entry.children = list(self._build_members(entry, rule.body))
            case Items():
                entry.children = list(self._build_items(entry))
            case _:
                entry.children = list(self._build_cases(entry))

    def _complete_scalar_list(self, entry: FieldEntry) -> None:
        """Fill in a streamed list whose elements have no fields of their own."""
        entry.value = simplify_value(self._inliner.rules.inline_field(entry.rule))
        entry.uses = self._use_finder.find_uses(entry.value)

    def _complete_leaf(self, entry: FieldEntry) -> None:
        conditions = entry.list_enclosing_conditions()
        entry.aliased_let = self._find_aliased_let(entry.rule)
        rule = entry.aliased_let or entry.rule
        entry.value = simplify_value(self._inliner.rules.inline_field(rule), assume_condition(conjoin(*conditions)))
        entry.clauses = self._inliner.clauses.build_key_clauses(entry.rule)
        deciding_uses = self._use_finder.find_deciding_uses(*conditions, *entry.clauses)
        entry.uses = deciding_uses | self._use_finder.find_uses(entry.value)
        entry.case_uses = self._find_case_uses(rule, conditions)

    def _find_case_uses(self, rule: Rule, enclosing_conditions: list[Node]) -> dict[Rule, FieldUses]:
        if not isinstance(rule.body, Cases):
            return {}
        evaluated_conditions = [*enclosing_conditions, self._inliner.expressions.inline_condition(rule.when)]
        case_uses = {}
        for case in rule.children:
            evaluated_conditions.append(self._inliner.expressions.inline_condition(case.when))
            deciding_uses = self._use_finder.find_deciding_uses(*evaluated_conditions)
            case_uses[case] = deciding_uses | self._use_finder.find_uses(self._inliner.rules.inline_value(case))
        return case_uses

    def _find_aliased_let(self, rule: Rule) -> Rule | None:
        """Return the let that `rule` only refers to, if showing its definition saves a link or adds its note."""
        if rule.steps or rule.lookup_table or rule.when or rule.scope.loops or rule.allows_absence:
            return None
        if not isinstance(rule.body, Expression) or not isinstance(rule.body.node, nodes.Reference):
            return None
        symbol = rule.body.node.symbol
        definitions = self._spec.find_definitions(symbol)
        if len(definitions) != 1:
            return None
        let_rule = definitions[0]
        if let_rule.says or let_rule.when or let_rule.optional or not isinstance(let_rule.body, Expression | Cases):
            return None
        if let_rule.note or isinstance(self._inliner.symbols.resolve_symbol(symbol), TermRef):
            return let_rule
        return None

    def _build_members(self, block: FieldEntry, body: Fields) -> Iterator[FieldEntry]:
        prefix = block.label
        is_array = block.rule.scope.loops and block.parent and not block.rule.key_template
        if is_array and not prefix.endswith("]"):
            prefix += "[]"
        for keys, member in body.members.items():
            if member.key_template:
                keys = (*keys[:-1], COMPUTED_KEY)
            child = _create_child(block, member)
            child.keys += keys
            child.label = ".".join([prefix, *keys]).removeprefix(".")
            child.item_name = ""
            yield self._complete_entry(child)

    def _build_items(self, block: FieldEntry) -> Iterator[FieldEntry]:
        for number, item in enumerate(block.rule.children, 1):
            child = _create_child(block, item)
            child.item_name = _choose_item_name(item, number)
            child.label += f"[{child.item_name}]"
            yield self._complete_entry(child)

    def _build_cases(self, block: FieldEntry) -> Iterator[FieldEntry]:
        produces_record_list = len(block.keys) == 1 and block.keys[0] in block.output.streamed_lists
        no_earlier_case: Node = TRUE
        for number, case in enumerate(block.rule.children, 1):
            child = _create_child(block, case)
            if produces_record_list:
                child.form_number = number
            yield self._complete_entry(child, no_earlier_case)
            if case.when:
                condition = self._inliner.expressions.inline_condition(case.when)
                no_earlier_case = conjoin(no_earlier_case, negate(condition))


def _create_child(block: FieldEntry, rule: Rule) -> FieldEntry:
    """Return an entry for `rule` at the same path as `block`."""
    return replace(block, rule=rule, parent=block, condition=TRUE, clauses=[], children=[])


def _is_block(rule: Rule) -> bool:
    """Return True if the rules inside `rule` get entries of their own."""
    if isinstance(rule.body, Fields) and rule.body.members:
        return True
    if isinstance(rule.body, Items) and any(item.says for item in rule.children):
        return True
    return any(map(_is_block, rule.children))


def _choose_item_name(item: Rule, number: int) -> str:
    """Return the item's `says`, or else its first member if that is a constant, or else `number`."""
    if item.says:
        return item.says
    if item.children and isinstance(item.children[0].body, Constant):
        return str(item.children[0].body.value)
    return str(number)
