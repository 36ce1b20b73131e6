"""The state that an expression inherits from the expressions around it."""

from collections import Counter
from enum import Enum, auto
from typing import NamedTuple

from ...ir import nodes


class EvaluationMode(Enum):
    # An absent path is an error.
    STRICT = auto()
    # An absent path is null, and so is the result of a function that rejects a null argument.
    LENIENT = auto()
    # Exactly as in the JMESPath specification.
    STANDARD = auto()


class ExpressionContext(NamedTuple):
    mode: EvaluationMode = EvaluationMode.STRICT
    # A regular expression for the names of the placeholders that must be escaped in printed values.
    placeholder_pattern: str = ""
    # Inside a template loop, the variable that holds the iteration count of the enclosing loops.
    iterations_variable: str | None = None
    # Python forbids `:=` anywhere in the iterable of a comprehension.
    allows_assignment: bool = True
    # The paths that one condition compares more than once. Their author expects values of several types.
    repeatedly_compared_paths: frozenset[str] = frozenset()

    @property
    def is_strict(self) -> bool:
        return self.mode is EvaluationMode.STRICT

    @property
    def is_standard(self) -> bool:
        return self.mode is EvaluationMode.STANDARD

    def make_lenient(self) -> "ExpressionContext":
        return self._replace(mode=EvaluationMode.LENIENT) if self.is_strict else self

    def forbid_assignment(self) -> "ExpressionContext":
        return self._replace(allows_assignment=False)

    def enter_condition(self, condition: nodes.Node) -> "ExpressionContext":
        """Return the context for the operands of `condition`, which is an `&&` or an `||`."""
        comparisons = [node for node in condition.walk() if isinstance(node, nodes.Comparison)]
        path_counts = Counter(nodes.format_node(comparison.left) for comparison in comparisons)
        repeated_paths = {path for path, count in path_counts.items() if count > 1}
        return self._replace(repeatedly_compared_paths=self.repeatedly_compared_paths | repeated_paths)
