"""Which files are found under the input paths, and in which order."""

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import FIXTURES, collect_problems, read_documents
from support.input_files import read_records


def load_jsonl_mapping(workspace, output_name, files, expression="row.n"):
    """Return a mapping that writes `expression` for each record to `<output_name>.jsonl`."""
    text = f"""
        mapengine: 1
        sources: {{rows: {{files: "{files}"}}}}
        outputs:
          {output_name}:
            format: jsonl
            fields: {{items: {{for: {{row: rows}}, fields: {{n: {expression}}}}}}}
    """
    return workspace.load_mapping(text, f"{output_name}.yaml")


def test_links_metadata_files_and_overlapping_paths_give_each_file_once(workspace):
    path = workspace.write_file("data/nested/rows.jsonl", [{"a": 1}])
    workspace.write_file("sibling/rows.jsonl", [{"a": 2}])
    workspace.write_file("data/nested/._rows.jsonl", b"\0\5")
    workspace.write_file("data/__MACOSX/rows.jsonl", b"\0\5")
    for name, target in {"loop": "loop", "parent": "..", "alias": "nested", "rows.jsonl": "nested/rows.jsonl"}.items():
        (workspace.path / "data" / name).symlink_to(target)
    assert read_records(workspace, "data", "data/nested", path, "./data/alias/") == [{"a": 1}]


def test_dangling_link_is_error(workspace):
    (workspace.path / "rows.jsonl").symlink_to("missing")
    (problem,) = collect_problems(lambda: read_records(workspace, "."))
    assert (problem.code, problem.location) == (Code.UNREADABLE, "rows.jsonl")


def test_files_are_in_natural_order(workspace):
    for number in (10, 2):
        workspace.write_file(f"part{number}/rows.json", {"n": number})
    assert read_records(workspace, "part10", "part2") == [{"n": 2}, {"n": 10}]


def test_explicit_file_may_have_any_name(workspace):
    assert read_records(workspace, workspace.write_file("export.dat", {"n": 1})) == [{"n": 1}]


def test_output_is_independent_of_locale_and_time_zone(workspace):
    directory = workspace.copy_sample("lexbench", FIXTURES).rename("输入 files")
    workspace.run_command("apply", "lexbench", FIXTURES / "lexbench", "-o", "expected")
    environment = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "TZ": "Asia/Kathmandu"}
    assert workspace.run_command("apply", "lexbench", directory, "-o", "actual", env=environment).returncode == 0
    assert read_documents("actual") == read_documents("expected")


def test_mapping_reads_output_of_other_mapping_but_not_of_itself(workspace):
    first = load_jsonl_mapping(workspace, "first", "rows.*")
    first.write(workspace.write_file("in/rows.jsonl", [{"n": 1}, {}]), out="out", keep_going=True)
    second = load_jsonl_mapping(workspace, "second", "*.jsonl", "row.n + 1")
    for _ in range(2):
        second.write("out", out="out")
        assert mapengine.read("out/second.jsonl") == [{"n": 2}]
    assert sorted(read_documents("out")) == ["first.jsonl", "first.rejects.jsonl", "second.jsonl"]


def test_output_in_subdirectory_needs_specific_pattern(workspace):
    first = load_jsonl_mapping(workspace, "first", "rows.*", "row.n + 1")
    first.write(workspace.write_file("rows.jsonl", [{"n": 1}]), out="out")
    for pattern, expected in {"*.jsonl": 1, "first.jsonl": 2}.items():
        documents = load_jsonl_mapping(workspace, "second", pattern).apply(".").documents
        assert documents == {"second.jsonl": {"items": [{"n": expected}]}}
