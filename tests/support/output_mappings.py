"""Small mappings for the tests of output directories."""

import json

from support.helpers import read_documents

# Writes one document for each row.
DOCUMENT_PER_ROW = """
    mapengine: 1
    sources: {rows: {files: "*.json*"}}
    outputs:
      out: {for: {row: rows}, name: row.name, fields: {n: row.n}}
"""
# Writes one Suite and one ResultSet, with an item for each row.
EVALPORT_ROWS = """
    mapengine: 1
    sources: {rows: {files: rows.jsonl}}
    outputs:
      suite:
        target: evalport.suite
        fields:
          id: {value: quiz}
          graders: {value: [{id: eye, type: human}]}
          test_cases:
            for: {row: rows}
            fields: {id: row.id, input: row.question, graders: {value: [eye]}}
      results:
        target: evalport.resultset
        fields:
          suite_id: {value: quiz}
          run_id: {value: run}
          started_at: {value: "2026-03-01T09:00:00Z"}
          results:
            for: {row: rows}
            fields:
              test_case_id: row.id
              passed: {from: row.outcome, values: {right: true}}
              grader_results: {value: [{grader_id: eye, type: human, score: 1, passed: true}]}
"""


def write_documents(workspace, values_by_name):
    """Write `out/NAME.json` with `{"n": VALUE}` for each entry, and return the report."""
    rows = [{"name": name, "n": value} for name, value in values_by_name.items()]
    return workspace.load_mapping(DOCUMENT_PER_ROW).write(workspace.write_file("rows.jsonl", rows), out="out")


def read_document_values():
    """Return the `n` of each document in `out`, by file name."""
    return {name: json.loads(content)["n"] for name, content in read_documents("out").items()}


def make_evalport_rows(row_count):
    return [{"id": str(index), "question": "Why?", "outcome": "right"} for index in range(row_count)]
