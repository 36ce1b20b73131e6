"""`formerly` migrates legacy records, so that rules name only current paths."""

import pickle

import pytest

from mapengine.runtime.codes import Code
from support.helpers import collect_problems, get_error_codes

MAPPING = """
    mapengine: 1
    sources:
      rows:
        files: "{batch}/v2/*.*"
        has: [id, ms]
        layout: "b/v2/{{ record.id }}.json"
        ignore: {host: Private.}
        formerly:
          flat directories: {files: "{batch}/*.json"}
          ms: [{from: seconds, transform: {multiply: 1000}}, {from: timing.ms}]
          host: {from: machine}
          state: {values: {success: pass}}
          steps[].tool: {from: "steps[].name"}
          answer.text: {from: answer}
          kind: {from: "flags[0]"}
          score: {when: value > 1, transform: {divide: 100}}
    outputs:
      out:
        fields:
          items:
            for: {row: rows}
            where: row.ms > 0
            fields:
              ms: row.ms
              passed: {from: row.state, values: {pass: true, fail: false}}
              tools: row.steps[].tool
              text: row.answer.text
              batch: file(row).batch
              rest: {rest: row}
"""
CURRENT = {
    "id": 1,
    "ms": 1500,
    "host": "h",
    "state": "pass",
    "steps": [{"tool": "a"}],
    "answer": {"text": "t"},
    "score": 0.5,
    "kind": "k",
    "flags": ["k"],
}
LEGACY = {
    "id": 1,
    "seconds": 1.5,
    "machine": "h",
    "state": "success",
    "steps": [{"name": "a"}],
    "answer": "t",
    "score": 50,
    "flags": ["k"],
}
MOVED = {key: value for key, value in CURRENT.items() if key != "ms"} | {"timing": {"ms": 1500}}


def convert_items(workspace, *inputs, **options):
    return workspace.load_mapping(MAPPING).apply(*inputs, **options).documents["out.json"]["items"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_legacy_and_current_records_give_equal_output(workspace, small_jobs, jobs):
    for name, record in {
        "v2/a.json": CURRENT,
        "v2/b.json": LEGACY,
        "v2/c.json": MOVED,
        "d.json": LEGACY,
        "v2/e.jsonl": [CURRENT, LEGACY],
    }.items():
        workspace.write_file(f"b/{name}", record)
    workspace.write_file("b/v2/f.pkl", pickle.dumps(LEGACY))
    items = convert_items(workspace, "b", jobs=jobs)
    assert items == [items[-1]] * 7
    assert items[0] == {
        "ms": 1500,
        "passed": True,
        "tools": ["a"],
        "text": "t",
        "batch": "b",
        "rest": {"id": 1, "steps": [{"tool": "a"}], "answer": {}, "score": 0.5, "kind": "k", "flags": ["k"]},
    }


def test_memory_record_is_recognized_by_legacy_keys_and_not_mutated(workspace):
    record = dict(LEGACY)
    assert (convert_items(workspace, record), record) == (convert_items(workspace, CURRENT), LEGACY)


def test_ignored_field_is_dropped_under_either_name(workspace):
    assert "machine" not in convert_items(workspace, CURRENT | {"machine": "h"})[0]["rest"]


def test_reverse_writes_current_schema_from_legacy_document(workspace):
    mapping = workspace.load_mapping(MAPPING)
    document = mapping.apply(CURRENT).documents["out.json"]
    document["items"][0]["rest"]["steps"] = [{"name": "a"}]
    assert mapping.reverse(document).records == [{key: value for key, value in CURRENT.items() if key != "host"}]


def test_failed_conversion_locates_entry_and_record(workspace):
    path = workspace.write_file("b/v2/a.json", LEGACY | {"seconds": "1.5"})
    problem = collect_problems(lambda: convert_items(workspace, path))[0]
    assert (problem.code, problem.place.line, problem.location) == (Code.MIGRATION_FAILED, 11, "b/v2/a.json")


@pytest.mark.parametrize(
    ("old", "new"), [("when: value > 1, ", ""), ('"steps[].name"', "name")], ids=["unconditional", "crosses list"]
)
def test_invalid_entry_is_rejected(workspace, old, new):
    assert get_error_codes(lambda: workspace.load_mapping(MAPPING.replace(old, new))) == [Code.MIGRATION_INVALID]


def test_field_with_two_legacy_names(workspace):
    text = workspace.load_rows_mapping("a: row.model").text
    mapping = workspace.load_mapping(text.replace('"rows.*"}', '"rows.*", formerly: {model: {from: name || engine}}}'))
    rows = workspace.write_file("rows.jsonl", [{"model": "a"}, {"name": "b"}, {"engine": "c"}])
    assert [item["a"] for item in mapping.apply(rows).documents["out.json"]["items"]] == ["a", "b", "c"]
