"""The behaviour of the code that is generated for loops and their filters."""

import pytest


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("phrase == 'if not not so'", ["if not not so"]),
        ("!(phrase == 'if not not so')", ["if so"]),
        ("!phrase || phrase == 'if so'", ["if so"]),
    ],
)
def test_where_keeps_string_literals_intact(workspace, condition, expected):
    fields = f'a: {{for: {{phrase: row.phrases}}, where: "{condition}", from: phrase}}'
    assert workspace.convert_rows(fields, [{"phrases": ["if not not so", "if so"]}]) == [{"a": expected}]


def test_filtered_row_does_not_evaluate_later_lets(workspace):
    fields = """
        a:
          for: {run: row.runs}
          let: {status: run.status, score: run.score}
          where: status == 'done'
          from: score
    """
    row = {"runs": [{"status": "crashed"}, {"status": "done", "score": 1}]}
    assert workspace.convert_rows(fields, [row]) == [{"a": [1]}]
