"""Parses the body `join`."""

from ..ir import nodes
from ..ir.rules import Expression, Join, MatchPolicy
from ..ir.symbols import Symbol
from ..runtime.codes import Code
from .context import ParseContext, SymbolTable
from .expressions import ExpressionParser
from .yaml_nodes import YamlNode, list_members


class JoinParser:
    def __init__(self, context: ParseContext) -> None:
        self._context = context
        self._expressions = ExpressionParser(context)

    def parse_join(self, block: YamlNode, name: str, symbols: SymbolTable) -> Join:
        """Return the join in `block`, the rule of the let `name`. Inside the join, `name` is the candidate."""
        candidates = self._expressions.parse_expression(block["join"], symbols)
        beside = self._expressions.parse_lenient_expression(block.get("beside"), symbols)
        if beside:
            self._mark_beside_source(candidates)
        candidate = Symbol(name)
        join_symbols = {**symbols, name: candidate}
        keys = []
        for key_text, lookup_keys_node, key_span in list_members(block.get("key")):
            candidate_key = self._parse_candidate_key(YamlNode(key_text, key_span), candidate, join_symbols)
            keys.append((candidate_key, self._expressions.parse_expressions(lookup_keys_node, symbols)))
        preferences = self._expressions.parse_expressions(block.get("prefer"), join_symbols)
        return Join(
            candidates=candidates,
            candidate=candidate,
            beside=beside,
            keys=keys,
            where=self._expressions.parse_lenient_expression(block.get("where"), join_symbols),
            prefer=[preference.make_lenient() for preference in preferences],
            several=MatchPolicy(block.get_text("several", MatchPolicy.ERROR)),
            hint=block.get_text("hint"),
        )

    def _parse_candidate_key(self, node: YamlNode, candidate: Symbol, symbols: SymbolTable) -> Expression:
        """Return the left side of a `key` entry. Candidates are indexed by it, so it may read only `candidate`."""
        key = self._expressions.parse_expression(node, symbols)
        referenced_symbols = key.node.find_symbols() & set(symbols.values())
        if not isinstance(key.node, nodes.Literal) and referenced_symbols != {candidate}:
            message = f"The left side of a join key must read `{candidate.name}` and no other name."
            self._context.report_error(Code.JOIN_INVALID, message, key.span)
        return key

    def _mark_beside_source(self, candidates: Expression) -> None:
        source = self._context.spec.sources.get(candidates.text)
        if source is None:
            message = f"With `beside`, `join` must name a source, not `{candidates.text}`."
            self._context.report_error(Code.JOIN_INVALID, message, candidates.span)
        else:
            source.is_beside = True
