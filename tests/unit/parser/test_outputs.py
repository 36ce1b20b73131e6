from support.helpers import collect_problems

LOOPED_TOTALS = """
    totals:
      "count of {{ kind.key }}":
        for: {kind: "entries(rows[0].counts)"}
        source: kind.value
        ours: length(output.items[?@.kind == kind.key])
"""


def test_total_with_loop_compares_each_row(workspace):
    mapping = workspace.load_mapping(workspace.load_rows_mapping("kind: row.kind").text + LOOPED_TOTALS)
    rows = [{"kind": "a", "counts": {"a": 1, "b": 2}}, {"kind": "b"}, {"kind": "b"}]
    totals = mapping.apply(rows).report.documents[0].totals
    assert [(total.name, total.actual) for total in totals] == [("count of a", 1), ("count of b", 2)]
    (problem,) = collect_problems(lambda: mapping.apply(rows[:2]))
    assert "`count of b`" in problem.message


def test_report_key_adds_lines(workspace):
    report = "    report: {first: 'output.items[0].a', none: {maybe: 'rows[0].b'}}"
    workspace.load_mapping(workspace.load_rows_mapping("a: row.a").text + report)
    process = workspace.run_command("apply", "m.yaml", workspace.write_file("rows.jsonl", [{"a": "x"}]))
    assert process.stdout.endswith("    1 item\n    first: x\n")
