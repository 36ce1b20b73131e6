"""Assignment of files to sources by their keys."""

import pytest

from mapengine.runtime.codes import Code
from support.helpers import collect_problems
from support.input_files import convert_items, load_source_mapping


def test_has_matches_nested_key_or_key_with_dot(workspace):
    mapping = load_source_mapping(workspace, "n: row.n", 'files: "*.json", has: [run.id]')
    for number, fields in enumerate([{"run": {"id": 1}}, {"run.id": 1}, {"run": {"other": 1}}]):
        workspace.write_file(f"in/{number}.json", fields | {"n": number})
    assert convert_items(mapping, "in") == [{"n": 0}, {"n": 1}]


def test_explicit_file_without_keys_is_error(workspace):
    mapping = load_source_mapping(workspace, "n: row.n", 'files: "*.json", has: [n]')
    problem = collect_problems(lambda: mapping.apply(workspace.write_file("a.json", {"unrelated": "text"})))[0]
    assert (problem.code, problem.location) == (Code.UNRECOGNIZED_INPUT, "a.json")


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("runs.csv", b"RUN_ID,Answer\n2,b\n", {}),
        ("runs.yaml", "{run_id: '2', answer: b, note: é}".encode("cp1252"), {"encoding": {"runs": "cp1252"}}),
    ],
    ids=["columns", "encoding"],
)
def test_each_candidate_source_decodes_with_its_settings(workspace, name, content, options):
    mapping = workspace.load_mapping("""
        mapengine: 1
        sources:
          tasks: {files: ["*.csv", "*.yaml"], has: [question]}
          runs: {files: ["*.csv", "*.yaml"], has: [run_id, answer]}
        outputs:
          out:
            fields:
              questions: "tasks[].question"
              items: {for: {run: runs}, fields: {id: run.run_id, answer: run.answer}}
    """)
    workspace.write_file("in/tasks.csv", "question\nWhy?\n")
    workspace.write_file(f"in/{name}", content)
    assert convert_items(mapping, "in", **options) == [{"id": "2", "answer": "b"}]
