"""The complete wording of drift findings."""

import pytest

import mapengine
from support.drift import collect_findings, copy_fixture, write_changed_rows
from support.helpers import edit_json_file, make_key_renamer

ACCEPT_HINT = "If the change is harmless, run `mapengine check m.yaml new/rows.jsonl --accept`."
FIX_HINT = "Run `mapengine check m.yaml new/rows.jsonl --fix` to fix the mapping."


@pytest.mark.parametrize(
    ("edit_row", "message", "impact", "hint"),
    [
        (
            make_key_renamer("points", "points_v2"),
            "rows: `points` is missing from all 30 records. It was renamed to `points_v2`.",
            "30 values and no verdicts (`items[].score`).",
            FIX_HINT,
        ),
        (
            lambda row: row["n"] < 10 and make_key_renamer("host", "hostname")(row),
            "rows: `host` is missing from 10 of 30 records. It may have been renamed to `hostname`.",
            "10 values of a private field could be exported.",
            f"If it is the same field, rename it in the rules, and list the old name under `formerly`. {ACCEPT_HINT}",
        ),
        (
            lambda row: row.update(state=[row["state"]]),
            "rows: `state` changed type from string to array (30 values).",
            "30 values and no verdicts (`items[].is_done`).",
            ACCEPT_HINT,
        ),
        (
            lambda row: row.update(state=row["state"].replace("done", "finished")),
            'rows: `state` has the new enum value "finished" (15 values), and never "done", which a rule tests for.',
            "15 values and no verdicts (`items[].is_done`).",
            f"If both mean the same, test for the new value, and add `values: {{done: ...}}` under `formerly`. {ACCEPT_HINT}",
        ),
        (
            lambda row: row.update(points=row["points"] / 1000),
            "rows: `points` is much smaller in 30 values: 0.005 to 0.092, expected 5 to 92.",
            "30 values and no verdicts (`items[].score`).",
            f"If its scale or unit changed, convert it in the rule, and convert legacy values under `formerly`. {ACCEPT_HINT}",
        ),
    ],
    ids=["rename", "ignored field", "type", "enum value", "scale"],
)
def test_drift_message(workspace, accepted_mapping, edit_row, message, impact, hint):
    (finding,) = collect_findings(accepted_mapping, write_changed_rows(workspace, edit_row))
    assert (finding.problem.message, finding.problem.impact, finding.problem.hint) == (message, impact, hint)


@pytest.mark.parametrize(
    ("rule", "message", "hint"),
    [
        ("{from: row.levl, default: 0}", "rows: `levl` is missing from the only record.", "Did you mean `level`?"),
        ("{maybe: row.steps.state}", "rows: `steps.state` cannot exist, because `steps` is an array.", "If the change"),
        (
            '"row.steps[?state == done]"',
            "rows: `steps[].done` is missing from the only element.",
            "If it is optional, write `{maybe: ...}`. For a string literal, write 'done'.",
        ),
    ],
)
def test_wrong_path_message(workspace, rule, message, hint):
    (problem,) = workspace.collect_problems(f"a: {rule}", [{"level": 1, "steps": [{"state": "done"}]}])
    assert problem.message == message
    assert problem.hint.startswith(hint)


def test_impact_counts_verdicts(workspace):
    input_directory = copy_fixture(workspace, "browsergym")
    for path in sorted(input_directory.glob("study/*shop.price_3/summary_info.json")):
        edit_json_file(path, make_key_renamer("cum_reward", "total_reward"))
    (finding,) = collect_findings(mapengine.load("browsergym"), input_directory)
    assert finding.problem.impact.startswith("3 values and up to 3 verdicts (")
