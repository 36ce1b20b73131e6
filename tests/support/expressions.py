"""Helpers for tests of expressions: Hypothesis strategies, and a comparison that distinguishes JSON types."""

import json

from hypothesis import strategies as st

KEYS = st.sampled_from("abc")
# 0 and 1 are left out, since the `jmespath` package treats them as false and true inside arrays.
SCALARS = st.none() | st.booleans() | st.sampled_from([-1, 2, 3, 2.5, "", "a", "bc"])
JSON_VALUES = st.recursive(
    SCALARS, lambda children: st.lists(children, max_size=3) | st.dictionaries(KEYS, children), max_leaves=12
)


def build_expression_strategy(templates, max_leaves):
    """Return a strategy for expressions that nest `templates`, in which each `{}` stands for an operand."""
    leaves = KEYS | st.sampled_from(["@", "`2`", "'a'", "`null`", "`[]`"])
    return st.recursive(
        leaves,
        lambda operands: st.builds(str.format, st.sampled_from(templates), operands, operands, operands),
        max_leaves=max_leaves,
    )


def assert_same_json(actual, expected):
    """Unlike `==`, this distinguishes true from 1, and 1 from 1.0."""
    assert json.dumps(actual, sort_keys=True) == json.dumps(expected, sort_keys=True)
