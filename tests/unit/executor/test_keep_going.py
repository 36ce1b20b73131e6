"""Which documents are written, and which are marked as partial, after a record is rejected."""

import pytest

from mapengine.runtime.codes import Code
from support.helpers import get_error_codes

RESULT_SETS = """
mapengine: 1
sources: {runs: {files: "*.json"}}
graders: {check: {handler: "quiz:check"}}
outputs:
  results:
    target: evalport.resultset
    for: {run: runs}
    name: run.name
    fields:
      suite_id: {value: quiz}
      run_id: run.id
      started_at: {value: "2026-01-01T00:00:00Z"}
      results: {for: {row: run.rows}, fields: {test_case_id: row.id, passed: true}, grades: {check: {}}}
"""
LISTS = """
mapengine: 1
sources: {runs: {files: "*.json"}}
outputs:
  out:
    for: {run: runs}
    name: file(run).stem
    fields:
      steps: {for: {step: run.steps}, fields: {n: step.n}}
      errors: {for: {error: run.errors}, fields: {n: error.n}}
"""


@pytest.mark.parametrize("null_key", ["id", "name"])
def test_failed_document_marks_earlier_ones_as_partial(workspace, null_key):
    run = {"id": "a", "name": "a", "rows": [{"id": "q"}]}
    workspace.write_file("in/0.json", run)
    workspace.write_file("in/1.json", run | {"id": "b", null_key: None})
    converted = workspace.load_mapping(RESULT_SETS).apply("in", keep_going=True)
    assert [problem.location for problem in converted.report.rejected] == ["in/1.json"]
    assert list(converted.documents) == ["a.results.json"]
    assert converted.documents["a.results.json"]["metadata"]["openeval"]["partial"]


def test_rejection_keeps_documents_with_empty_lists(workspace):
    workspace.write_file("in/a.json", {"steps": [{"n": 1}], "errors": []})
    workspace.write_file("in/b.json", {"steps": [], "errors": []})
    workspace.write_file("in/c.json", {"steps": [{"n": None}], "errors": []})
    assert workspace.load_mapping(LISTS).apply("in", keep_going=True).documents == {
        "a.json": {"steps": [{"n": 1}], "errors": []},
        "b.json": {"steps": [], "errors": []},
    }


def test_unreadable_input_gives_no_empty_document(workspace):
    workspace.write_file("in/rows.json", '[{"n": 1')
    mapping = workspace.load_rows_mapping("n: row.n")
    assert Code.NOTHING_TO_CONVERT in get_error_codes(lambda: mapping.apply("in", keep_going=True))
