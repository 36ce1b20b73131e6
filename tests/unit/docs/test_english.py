"""Evaluates the English of random rules with an independent interpreter, and compares it with the conversion."""

import itertools
import json
import random

import pytest

from support.docs_reader import PhraseEvaluator, find_rule_text

MAPPING_TEMPLATE = """\
mapengine: 1
sources:
  rows: {{type: Row, files: rows.jsonl}}
outputs:
  out:
    fields:
      items:
        for: {{row: rows}}
        let: {lets}
        fields: {fields}
"""
NUMERIC_ROWS = [{"a": a, "b": b, "c": c} for a, b, c in itertools.product([2, 7.5], [3, -11], [5, 0.25])]
# The edge cases of truthiness: 0 is true, false is present, and null is neither below nor above a number.
MIXED_ROWS = [
    {"a": a, "b": b, "n": n}
    for a, b, n in itertools.product([None, False, 0, "", "x", []], [None, True, "x", "y"], [None, 0, 2])
]
ATOMIC_CONDITIONS = [
    "row.a", "row.b", "row.n", "row.a == null", "row.b != null", "row.b == 'x'", "row.b == 'y'", "row.b != 'x'",
    "row.b != 'y'", "row.n > 0", "row.n <= 0", "(row.a || row.b) == 'x'", "is_finite(row.n)", "not_null(row.a, row.b)",
]  # fmt: skip
LEAF_PROBABILITY = 0.2


def generate_arithmetic(rng, depth):
    if depth == 0 or rng.random() < LEAF_PROBABILITY:
        return rng.choice(["row.a", "row.b", "row.c", "13"])
    operator = rng.choice("+-*/")
    right = generate_arithmetic(rng, depth - 1)
    if operator == "/":
        right = f"({right} + 0.123)"  # The divisor must not be 0.
    return f"({generate_arithmetic(rng, depth - 1)} {operator} {right})"


def generate_condition(rng, depth, atoms):
    if depth == 0 or rng.random() < LEAF_PROBABILITY:
        return rng.choice(atoms)
    left = generate_condition(rng, depth - 1, atoms)
    right = generate_condition(rng, depth - 1, atoms)
    return rng.choice([f"({left} && {right})", f"({left} || {right})", f"!({left})"])


def generate_test_fields(rng, atoms):
    return {f"f{number}": {"test": generate_condition(rng, 3, atoms)} for number in range(200)}


def assert_docs_match_conversion(workspace, rows, fields, lets=None):
    mapping = workspace.load_mapping(MAPPING_TEMPLATE.format(fields=json.dumps(fields), lets=json.dumps(lets or {})))
    input_path = workspace.write_file("rows.jsonl", rows)
    markdown = mapping.docs(input_path)
    items = mapping.apply(input_path).documents["out.json"]["items"]
    for name, rule in fields.items():
        sentence = find_rule_text(markdown, f"items[].{name}")
        documented_values = [PhraseEvaluator(markdown, {"Row": row}).evaluate_value(sentence) for row in rows]
        assert documented_values == pytest.approx([item[name] for item in items]), (rule, sentence)


def test_arithmetic_keeps_its_precedence(workspace):
    rng = random.Random(1)
    fields = {f"f{number}": generate_arithmetic(rng, 3) for number in range(150)}
    assert_docs_match_conversion(workspace, NUMERIC_ROWS, fields | {"pairs": "row.a * (row.a - 1)"})


def test_conditions_keep_their_truth_values(workspace):
    assert_docs_match_conversion(workspace, MIXED_ROWS, generate_test_fields(random.Random(2), ATOMIC_CONDITIONS))


def test_inlined_lets_keep_their_values(workspace):
    lets = {
        "short": {"test": "row.a && row.b"},
        "long": {"test": "row.a && (row.b == 'x' || row.n > 0) && row.b != 'y'"},
        "worded": {"test": "row.n > 0", "says": ["it is big", "it is small"]},
        "guarded": {"when": "row.a", "from": "row.b"},
        "filled": {"from": "row.a", "default": True},
    }
    let_conditions = [*lets, "guarded == null", "guarded != null"]
    # The lets are listed twice, so that they make up about half of the leaves.
    fields = generate_test_fields(random.Random(3), [*ATOMIC_CONDITIONS, *let_conditions, *let_conditions])
    assert_docs_match_conversion(workspace, MIXED_ROWS, fields, lets)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("length(row.a)", "The length of `rows.a`."),
        ("length(str(row.a))", "The length of (`rows.a`, as text)."),
        ("round(row.a)", "`rows.a`, rounded."),
        ("round(row.a, `2`)", "`rows.a`, rounded to `2` places."),
        ("join('-', row.a)", '`rows.a`, joined with `"-"`.'),
        ("extract(row.a, 'v(.)')", "`rows.a`, cut to the first group of `v(.)`."),
        ("!contains(row.a, row.b)", "Whether `rows.a` does not contain `rows.b`."),
        ("abs(row.a)", "The function `abs` of `rows.a`."),
    ],
)
def test_call_uses_registered_phrase(workspace, expression, expected):
    markdown = workspace.load_rows_mapping(f"field: {json.dumps(expression)}").docs()
    assert find_rule_text(markdown, "items[].field") == expected


def test_partly_computed_value_is_not_described_as_boolean(workspace):
    mapping = workspace.load_rows_mapping('field: {test: "not_null(row.flag, upper(row.text))"}')
    markdown = mapping.docs({"flag": True, "text": "a"})
    assert find_rule_text(markdown, "items[].field").endswith(" is not empty.")
