"""Parses rules and their bodies."""

import re

from ..diagnostics import SourceSpan
from ..ir import nodes
from ..ir.rules import Body, Cases, Constant, Expression, Fields, Flag, Flags, Items, Rest, Rule, Scope, Unset
from ..runtime.codes import Code
from ..runtime.paths import parse_path
from ..runtime.values import NO_VALUE
from . import grammar
from .context import ParseContext, SymbolTable
from .expressions import ExpressionParser
from .joins import JoinParser
from .scopes import ScopeParser
from .steps import StepParser
from .yaml_nodes import YamlKey, YamlNode, as_node_list, list_members

_KEYS_ALLOWED_IN_JOIN = {"join", "where", "when", "optional", *grammar.JOIN_KEYS, *grammar.DOCS_KEYS}
_TRANSFORMABLE_BODY_KEYS = ("from", "maybe", "test", "template", "value", "rest")
# A `default` with one of these keys is almost certainly meant as a rule.
_RULE_LIKE_DEFAULT_KEYS = {"from", "template", "cases"}
# A field path whose last key is a template, such as `metadata.{{ name }}`.
_COMPUTED_FIELD_PATH = re.compile(r'(?s)(?P<prefix>(?:(?:[^."{]+|"[^"]*")\.)*)(?P<template>[^."{]*\{[{%].*)')


class RuleParser:
    def __init__(self, context: ParseContext) -> None:
        self._context = context
        self._expressions = ExpressionParser(context)
        self._steps = StepParser(context)
        self._joins = JoinParser(context)
        self._scopes = ScopeParser(context, self._parse_let)

    def parse_rule(self, node: YamlNode, label: str, span: SourceSpan, symbols: SymbolTable) -> Rule:
        """Register and return the rule in `node`."""
        return self._parse_rule_in_scope(node, label, span, dict(symbols))

    def parse_scope(self, block: YamlNode, symbols: SymbolTable) -> Scope:
        """Return the scope of the table, output or total `block`, and add the names that it binds to `symbols`."""
        return self._scopes.parse_scope(block, symbols)

    def parse_fields(self, block: YamlNode, label: str, symbols: SymbolTable) -> Fields:
        """Return the object that has a field for each member of `block`."""
        rules: dict[tuple[str, ...], Rule] = {}
        for path_text, node, span in list_members(block):
            keys = _parse_field_keys(path_text)
            if keys is None:
                hint = 'Put a key with special characters in double quotes: a."b.c".'
                self._context.report_error(Code.PATH_INVALID, f"`{path_text}` is not a valid field name.", span, hint)
            elif overlapping_keys := _find_overlapping_keys(keys, list(rules)):
                message = f"`{path_text}` overlaps `{'.'.join(overlapping_keys)}`: a field can have only one rule."
                self._context.report_error(Code.FIELD_OVERLAP, message, span)
            else:
                # A computed key can read the names that its own rule binds.
                rule_symbols = dict(symbols)
                rule = self._parse_rule_in_scope(node, f"{label}.{path_text}".removeprefix("."), span, rule_symbols)
                if _COMPUTED_FIELD_PATH.fullmatch(path_text):
                    rule.key_template = self._expressions.parse_template(YamlNode(keys[-1], span), rule_symbols)
                rules[keys] = rule
        return Fields(rules)

    def _parse_let(self, node: YamlNode, name: str, span: SourceSpan, symbols: SymbolTable) -> Rule:
        return self._parse_rule_in_scope(node, name, span, dict(symbols), let_name=name)

    def _parse_rule_in_scope(
        self, node: YamlNode, label: str, span: SourceSpan, symbols: SymbolTable, let_name: str = ""
    ) -> Rule:
        """Register and return the rule in `node`, and add the names that it binds to `symbols`.

        `let_name` is the name that the rule defines, if it is under `let`.
        """
        label = node.label or label
        rule = self._context.register_rule(Rule(label, span, Unset(""), is_synthesized=node.is_synthesized))
        if isinstance(node.value, str):
            rule.body = self._expressions.parse_expression(node, symbols)
        elif isinstance(node.value, list):
            rule.body = Items([self._parse_list_entry(entry, label, symbols) for entry in node.value])
        elif node.is_block:
            self._parse_rule_block(rule, node, symbols, let_name)
        elif node.span.start == node.span.end and not node.is_synthesized:
            hint = "Write `null` if that is its value."
            self._context.report_error(Code.RULE_BODY_INVALID, f"`{label}` has no rule.", span, hint)
        else:
            rule.body = Constant(node.value)
        return rule

    def _parse_list_entry(self, node: YamlNode, list_label: str, symbols: SymbolTable) -> Rule:
        """Return the rule for a list entry. A block that is not a rule is short for `fields`."""
        label = f"{list_label}[]"
        if node.is_block and not grammar.is_rule_block(node.members):
            return self._context.register_rule(Rule(label, node.span, self.parse_fields(node, label, symbols)))
        # The elements of an entry with a loop are spliced into the list.
        return self.parse_rule(node, list_label if "for" in node else label, node.span, symbols)

    def _parse_rule_block(self, rule: Rule, block: YamlNode, symbols: SymbolTable, let_name: str) -> None:
        """Fill in `rule` from `block`, and add the names that it binds to `symbols`."""
        body_key = self._find_body_key(block, rule.span)
        if body_key is None:
            return
        self._reject_misplaced_keys(block, body_key, is_let=bool(let_name))
        rule.when = self._expressions.parse_lenient_expression(block.get("when"), symbols)
        rule.optional = body_key == "maybe" or block.get_json_value("optional", False)
        rule.default = self._parse_default(block.get("default"))
        _parse_docs_keys(rule, block)
        if body_key == "join":
            rule.body = self._joins.parse_join(block, let_name, symbols)
            return
        rule.scope = self._scopes.parse_scope(block, symbols)
        body_label = f"{rule.label}[]" if rule.scope.loops else rule.label
        rule.body = self._parse_body(body_key, block[body_key], body_label, symbols)
        rule.steps = self._steps.parse_steps(block.get("transform"), rule.subject, symbols)
        if "values" in block:
            rule.lookup_table = block["values"].to_lookup_table()
        if rule.allows_absence:
            _make_rule_lenient(rule)

    def _find_body_key(self, block: YamlNode, span: SourceSpan) -> str | None:
        """Return the only body key of `block`. If it has none or several, report that and return None."""
        body_keys = [str(key) for key in block.members if key in grammar.BODY_KEYS]
        if len(body_keys) == 1:
            return body_keys[0]
        if body_keys or not block.is_incomplete:
            actual = " and ".join(body_keys) or "none"
            message = f"A rule must have exactly one of {', '.join(grammar.BODY_KEYS)}; this one has {actual}."
            self._context.report_error(Code.RULE_BODY_INVALID, message, span)
        return None

    def _reject_misplaced_keys(self, block: YamlNode, body_key: str, is_let: bool) -> None:
        for key in block.members:
            if message := _describe_misplaced_key(key, body_key):
                self._context.report_error(Code.MISPLACED_KEY, message, block.key_spans[key])
        if body_key == "maybe" and "for" in block:
            hint = "Write `from`, with `optional: true` if the list may be absent."
            self._context.report_error(Code.MISPLACED_KEY, "`maybe` cannot have `for`.", block.key_spans["for"], hint)
        if body_key == "join" and not is_let:
            message = "A join is allowed only under `let`, which names its record."
            self._context.report_error(Code.MISPLACED_KEY, message, block.key_spans["join"])

    def _parse_default(self, node: YamlNode | None) -> object:
        if node is None:
            return NO_VALUE
        if any(key in node for key in _RULE_LIKE_DEFAULT_KEYS):
            message = "`default` must be a constant, not a rule."
            self._context.report_error(Code.KEY_VALUE_INVALID, message, node.span, "Write `from: a || b`.")
        return node.to_json_value()

    def _parse_body(self, body_key: str, node: YamlNode, label: str, symbols: SymbolTable) -> Body:
        match body_key:
            case "from" | "maybe":
                return self._expressions.parse_expression(node, symbols)
            case "test":
                condition = self._expressions.parse_expression(node, symbols)
                return condition._replace(node=nodes.Predicate(condition.node))
            case "template":
                return self._expressions.parse_template(node, symbols)
            case "value":
                return Constant(node.to_json_value())
            case "fields":
                return self.parse_fields(node, label, symbols)
            case "cases":
                return self._parse_cases(as_node_list(node), label, symbols)
            case "rest":
                return Rest(self._expressions.parse_expression(node, symbols))
            case "flags":
                return self._parse_flags(node, symbols)
        return Unset(node.text)

    def _parse_cases(self, cases: list[YamlNode], label: str, symbols: SymbolTable) -> Cases:
        rules = [self.parse_rule(case, label, case.span, symbols) for case in cases]
        for case in cases[:-1]:
            if "when" not in case:
                self._context.report_error(Code.MISSING_KEY, "Every case except the last requires `when`.", case.span)
        return Cases(rules)

    def _parse_flags(self, block: YamlNode, symbols: SymbolTable) -> Flags:
        flags = []
        for name, flag_block, _ in list_members(block):
            if condition := self._expressions.parse_lenient_expression(flag_block.get("when"), symbols):
                flags.append(Flag(name, condition, flag_block.get_text("note")))
        return Flags(flags)


def _describe_misplaced_key(key: YamlKey, body_key: str) -> str:
    """Return the error message if a rule with the body `body_key` cannot have `key`, and otherwise ""."""
    # Validation accepts a target's keys in every rule. They remain only where no macro has expanded them.
    if key not in grammar.SECTIONS["rule"]:
        return f"`{key}` is not allowed in this rule: its target accepts it only on specific fields."
    if key in grammar.JOIN_KEYS and body_key != "join":
        return f"`{key}` requires `join`."
    if body_key == "join" and key not in _KEYS_ALLOWED_IN_JOIN:
        return f"A join cannot have `{key}`."
    if key in ("transform", "values") and body_key not in _TRANSFORMABLE_BODY_KEYS:
        return f"`{key}` requires one of {', '.join(_TRANSFORMABLE_BODY_KEYS)}."
    return ""


def _parse_docs_keys(rule: Rule, block: YamlNode) -> None:
    rule.note = block.get_text("note")
    rule.fold = block.get_json_value("fold")
    wordings = iter(block.get_texts("says"))
    rule.says = next(wordings, "")
    rule.says_not = next(wordings, "")


def _parse_field_keys(path_text: str) -> tuple[str, ...] | None:
    """Return the keys of a field path, or None if it is malformed or contains `[]` or `*`."""
    computed_path = _COMPUTED_FIELD_PATH.fullmatch(path_text)
    try:
        if computed_path is None:
            path = parse_path(path_text)
        elif computed_path["prefix"]:
            path = (*parse_path(computed_path["prefix"].removesuffix(".")), computed_path["template"])
        else:
            path = (computed_path["template"],)
    except ValueError:
        return None
    keys = tuple(step for step in path if isinstance(step, str))
    return keys if keys == path else None


def _find_overlapping_keys(keys: tuple[str, ...], existing_paths: list[tuple[str, ...]]) -> tuple[str, ...] | None:
    """Return the first of `existing_paths` that is a prefix of `keys`, or has `keys` as a prefix."""
    return next((path for path in existing_paths if path[: len(keys)] == keys[: len(path)]), None)


def _make_rule_lenient(rule: Rule) -> None:
    """Let absent paths be null: in the iterables if `rule` has loops, and otherwise in its body."""
    if rule.scope.loops:
        rule.scope.loops = [loop._replace(iterable=loop.iterable.make_lenient()) for loop in rule.scope.loops]
    elif isinstance(rule.body, Expression):
        rule.body = rule.body.make_lenient()
    elif isinstance(rule.body, Rest):
        rule.body = Rest(rule.body.subject.make_lenient())
