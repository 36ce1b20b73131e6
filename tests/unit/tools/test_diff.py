import subprocess

from support.helpers import FIXTURES, ROOT


def test_formatting_order_and_notes_are_ignored(workspace):
    old = workspace.load_rows_mapping("a: row.a\nb: {from: row.b || row.c, transform: [str]}")
    new = workspace.load_rows_mapping(
        "b:\n  transform: str  # why\n  note: New.\n  from: (row.b)||row.c\na: {from: row.a}"
    )
    assert new.diff(old) == "### Rules\n\nNo rule changed.\n"


def test_rule_changes_are_listed_by_field(workspace):
    old = workspace.load_rows_mapping("a: row.a\nb: row.b\nd: {value: 1}")
    new = workspace.load_rows_mapping("a: row.x\nc: row.b\nd: {value: true}")
    rows = [line.split(" | ")[:2] for line in new.diff(old).splitlines()[4:]]
    assert sorted(rows) == [
        ["| JSON “out”: `items[].a`", "changed"],
        ["| JSON “out”: `items[].b`", "removed"],
        ["| JSON “out”: `items[].c`", "added"],
        ["| JSON “out”: `items[].d`", "changed"],
    ]


def test_diff_against_git_revision_lists_verdicts_first(workspace):
    for path in (ROOT / "mappings").glob("[_l]*"):
        workspace.write_file(path.name, path.read_text("utf-8").replace("../fixtures", str(FIXTURES)))
    for command in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm first"):
        subprocess.run(["git", *command.split()], check=True)
    old_text = (workspace.path / "lexbench.yaml").read_text("utf-8")
    new_text = old_text.replace("{1: true, 0: false}", "{1: false, 0: false}").replace("Common mistakes", "Mistakes")
    workspace.write_file("lexbench.yaml", new_text)
    report = workspace.run_command("diff", "HEAD", "lexbench.yaml").stdout
    assert "Records that change: 9 of 21. Verdicts that change: 2." in report
    assert "+Mistakes to penalise:" in report
    assert report.partition("| Field | Records")[2].splitlines()[2].startswith("| `passed` | 2 | `7`")
    assert workspace.run_command("diff", "no-such-revision", "lexbench.yaml").returncode == 2


def test_failure_of_old_mapping_is_reported(workspace):
    old = workspace.load_rows_mapping("a: row.old")
    report = workspace.load_rows_mapping("a: row.new").diff(old, workspace.write_file("rows.jsonl", [{"new": 1}]))
    assert "The old mapping fails on this input" in report
    assert "Records that change: 1 of 1." in report


def test_reordered_keys_are_not_counted_as_changed_record(workspace):
    old = workspace.load_rows_mapping("id: row.id\na: row.a")
    new = workspace.load_rows_mapping("a: row.a\nid: row.id")
    report = new.diff(old, workspace.write_file("rows.jsonl", [{"id": 1, "a": 2}]))
    assert "The documents are equal. **Records that change: 0 of 1." in report


def test_long_values_are_shown_from_first_difference(workspace):
    old = workspace.load_rows_mapping("id: row.id\ntext: row.old")
    new = workspace.load_rows_mapping("id: row.id\ntext: row.new")
    row = {"id": 1, "old": "x" * 100 + "A", "new": "x" * 100 + "B"}
    report = new.diff(old, workspace.write_file("rows.jsonl", [row]))
    assert f'| `…{"x" * 20}A"` | `…{"x" * 20}B"` |' in report
