"""Which file a document replaces, and which name it gets otherwise."""

import json

from mapengine.runtime.codes import Code
from support.helpers import get_error_codes, read_documents, read_files
from support.output_mappings import DOCUMENT_PER_ROW, read_document_values, write_documents


def list_name_outcomes(report):
    return [(document.name, document.replaced, document.requested_name) for document in report.documents]


def test_names_from_data_are_safe_and_distinct(workspace):
    write_documents(workspace, dict.fromkeys(["../up", "/abs", "Run", "run", "con", "", "é" * 300, "a\0b"], 1))
    expected_stems = ["up", "abs", "Run", "run-2", "_con", "document", "é" * 75, "a-b"]
    assert set(read_documents("out")) == {f"{stem}.json" for stem in expected_stems}


def test_separate_runs_keep_their_documents(workspace):
    mapping = workspace.load_mapping(DOCUMENT_PER_ROW)
    for name in "ab":
        mapping.write(workspace.write_file(f"{name}.json", {"name": name, "n": 1}), out="out")
    assert sorted(read_documents("out")) == ["a.json", "b.json"]


def test_rerun_replaces_changed_documents_and_reports_them(workspace):
    write_documents(workspace, {"a": 1, "b": 1, "c": 1})
    workspace.write_file("rows.jsonl", [{"name": "a", "n": 2}, {"name": "b", "n": 1}])
    assert "  a.json (replaced)\n  b.json\n" in workspace.run_command("apply", "m.yaml", "rows.jsonl").stdout
    assert read_document_values() == {"a.json": 2, "b.json": 1, "c.json": 1}


def test_other_run_with_same_name_gets_numbered_name(workspace):
    mapping = workspace.load_mapping(DOCUMENT_PER_ROW)
    workspace.write_file("runs/one/run.json", {"name": "a", "n": 0})
    workspace.write_file("runs/two/run.json", {"name": "a", "n": 1})
    mapping.write("runs/one", out="out")
    assert list_name_outcomes(mapping.write("runs/two", out="out")) == [("a-2.json", False, "a.json")]

    workspace.write_file("runs/two/run.json", {"name": "a", "n": 5})
    assert list_name_outcomes(mapping.write("runs/two/run.json", out="out")) == [("a-2.json", True, "a.json")]
    assert list_name_outcomes(mapping.write("runs", out="out")) == [("a.json", False, ""), ("a-2.json", False, "")]
    assert read_document_values() == {"a.json": 0, "a-2.json": 5}


def test_subset_of_run_does_not_replace_whole_run(workspace):
    mapping = workspace.load_rows_mapping("a: row.a")
    for part in "12":
        workspace.write_file(f"run/{part}/rows.json", {"a": part})
    mapping.write("run", out="out")
    assert list_name_outcomes(mapping.write("run/1", out="out")) == [("out-2.json", False, "out.json")]
    workspace.write_file("run/3/rows.json", {"a": 3})
    assert list_name_outcomes(mapping.write("run", out="out")) == [("out.json", True, "")]


def test_input_moved_with_output_is_same_run(workspace):
    mapping = workspace.load_rows_mapping("a: row.a")
    mapping.write(workspace.write_file("old/rows.json", {"a": 1}), out="old/out")
    (workspace.path / "old").rename("new")
    report = mapping.write(workspace.write_file("new/rows.json", {"a": 2}), out="new/out")
    assert list_name_outcomes(report) == [("out.json", True, "")]


def test_piped_and_in_memory_inputs_are_identified_by_content(workspace):
    mapping = workspace.load_rows_mapping("a: row.a", files="*.jsonl")
    for value in (1, 2, 1):
        mapping.write({"a": value}, out="memory")
        workspace.run_command("apply", mapping.file, "-", "-o", "piped", input=json.dumps({"a": value}))
    assert sorted(read_documents("memory")) == sorted(read_documents("piped")) == ["out-2.json", "out.json"]


def test_real_input_replaces_sample_output_but_not_vice_versa(workspace):
    workspace.write_file("sample/rows.json", {"name": "a", "n": 0})
    workspace.write_file("real/rows.json", {"name": "a", "n": 1})
    workspace.load_mapping(DOCUMENT_PER_ROW + "    sample: sample\n")
    workspace.run_command("apply", "m.yaml")
    assert read_document_values() == {"a.json": 0}
    workspace.run_command("apply", "m.yaml", "real")
    assert read_document_values() == {"a.json": 1}
    for _ in range(2):
        assert workspace.run_command("apply", "m.yaml").returncode == 0
    assert read_document_values() == {"a.json": 1, "a-sample.json": 0}


def test_reverse_keeps_files_of_other_documents(workspace):
    mapping = workspace.load_mapping("""
        mapengine: 1
        sources: {rows: {files: "*.jsonl", layout: "{{ record.file }}.jsonl"}}
        outputs: {out: {fields: {items: {for: {row: rows}, fields: {row: {rest: row}}}}}}
    """)
    for index, file_stem in enumerate("aba"):
        document = {"items": [{"row": {"file": file_stem, "n": index}}]}
        mapping.reverse(workspace.write_file(f"{index}.json", document), out="out")
    assert read_document_values() == {"a.jsonl": 0, "b.jsonl": 1, "2/a.jsonl": 2}


def test_edited_document_is_not_overwritten(workspace):
    write_documents(workspace, {"a": 1})
    workspace.write_file("out/a.json", "edited")
    assert get_error_codes(lambda: write_documents(workspace, {"a": 2})) == [Code.OUTPUT_MODIFIED]
    assert read_documents("out") == {"a.json": b"edited"}


def test_user_file_is_not_overwritten(workspace):
    workspace.write_file("out/b.json", "user content")
    assert get_error_codes(lambda: write_documents(workspace, {"a": 1, "b": 1})) == [Code.OUTPUT_EXISTS]
    assert workspace.run_command("docs", "financebench", "-o", "out/b.json").returncode == 1
    assert read_files("out") == {"b.json": b"user content"}


def test_mappings_with_same_name_keep_each_others_documents(workspace):
    text = workspace.load_rows_mapping("a: row.a").text
    rows = workspace.write_file("rows.jsonl", [{"a": 1}])
    for name in ("one", "two"):
        workspace.load_mapping(text.replace("  out:", f"  {name}:"), f"{name}/mapping.yaml").write(rows, out="out")
    assert sorted(read_documents("out")) == ["one.json", "two.json"]
