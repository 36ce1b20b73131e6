"""A record's secrets are redacted in every value that the record contributes to."""

import json

import pytest

MAPPING = """
mapengine: 1
sources:
  runs: {files: run.json}
  goals: {files: goal.json, settings: [key]}
tables:
  trials:
    for: {run: runs}
    let: {goal: {join: goals, beside: run, optional: true}, text: {maybe: goal.text}}
  wrapped: {for: {inner: trials}}
  nested: {for: {run: runs}, let: {text: {let: {goal: {join: goals, beside: run}}, from: goal.text}}}
outputs:
  out:
    mask: true
    OUTPUT
"""


@pytest.mark.parametrize(
    "output",
    [
        "fields: {items: {for: trials, from: '{message: text}'}}",
        "fields: {items: {for: {outer: wrapped}, from: '{message: outer.inner.text}'}}",
        "fields: {items: {for: {n: '[1]'}, let: {one: {join: trials}}, from: '{message: one.text}'}}",
        "for: {trial: trials}\n    fields: {items: {for: {n: '[1]'}, from: '{message: trial.text}'}}",
        "fields: {items: {for: nested, from: '{message: text}'}}",
        "for: nested\n    fields: {message: text}",
        "let: {all: wrapped}\n    fields: {items: {for: {n: '[1]'}, from: '{message: all[0].inner.text}'}}",
        "fields: {items: {for: {each: enumerate(trials)}, from: '{message: each.value.text}'}}",
        "fields: {items: {for: {n: range(1)}, from: '{message: get(trials, n).text}'}}",
        "let: {all: wrapped}\n    fields: {message: 'all[0].inner.text'}",
    ],
)
def test_secret_is_redacted_by_any_path_to_its_row(workspace, output):
    workspace.write_file("in/run.json", {"n": 1})
    workspace.write_file("in/goal.json", {"text": "Use heron-4417-quay", "key": {"token": "heron-4417-quay"}})
    mapping = workspace.load_mapping(MAPPING.replace("OUTPUT", output))
    assert '"message": "Use ***"' in json.dumps(mapping.apply("in").documents)


def test_secret_is_redacted_in_item_of_another_record(workspace):
    rows = [{"log": "Use heron-4417-quay", "config": {"api_key": "heron-4417-quay"}}, {"log": "", "config": {}}]
    mapping = workspace.load_mapping("""
        mapengine: 1
        sources: {rows: {files: rows.jsonl, settings: config}}
        outputs: {out: {mask: true, fields: {items: {for: {row: rows}, fields: {first: "rows[0].log"}}}}}
    """)
    documents = mapping.apply(workspace.write_file("rows.jsonl", rows)).documents
    assert documents["out.json"]["items"] == [{"first": "Use ***"}] * 2
