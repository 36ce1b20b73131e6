import json

from support.docs_reader import find_rule_text
from support.docs_samples import load_quiz_mapping

OTHERWISE_PREFIX = "Where it is not compared, the report says:"


def test_block_states_its_condition(workspace):
    markdown = load_quiz_mapping(workspace).docs()
    assert find_rule_text(markdown, "results[].error") == "Only if `Answer.error` is present."


def test_total_states_condition_and_tolerance(workspace):
    markdown = load_quiz_mapping(workspace).docs()
    assert "Compared only if `Settings.mean` is not empty.<br>They must agree, within `0.01`," in markdown
    assert OTHERWISE_PREFIX not in markdown


def test_total_shows_custom_otherwise_whatever_its_wording(workspace):
    replacement = ("tolerance: 0.01", 'otherwise: "`scored` is false."')
    assert f"{OTHERWISE_PREFIX} `scored` is false." in load_quiz_mapping(workspace, replacement).docs()


def test_400_cases_are_all_stated(workspace):
    cases = [{"when": f"row.a == {number}", "value": -number} for number in range(400)]
    markdown = workspace.load_rows_mapping(f"a: {json.dumps({'cases': cases})}").docs()
    assert "`-399` if `rows.a` is `399`" in markdown
