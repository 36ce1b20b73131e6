"""Helpers for the tests of schema drift detection."""

from typing import NamedTuple

import mapengine
from mapengine.runtime.codes import Code
from mapengine.runtime.paths import format_path
from support.helpers import FIXTURES, collect_problems, edit_json_file

RULES = """\
score: {from: row.points, transform: {divide: 100}}
is_done: row.state == 'done'
duration_ms: {maybe: row.duration_ms}
others: {rest: row}"""
ROWS = [
    {
        "points": 3 * index + 5,
        "state": "open" if index % 2 else "done",
        "duration_ms": 900 + index,
        "host": "an old oak",
        "n": index,
    }
    for index in range(30)
]


class Drift(NamedTuple):
    code: Code
    path: str
    new_path: str | None = None


def summarize_finding(finding):
    new_path = format_path(finding.new_path) if finding.new_path else None
    return Drift(finding.problem.code, format_path(finding.path), new_path)


def collect_findings(mapping, *paths, **options):
    """Return the findings of `check` that also stop `apply`. Fails if `apply` does not stop."""
    messages = {problem.message for problem in collect_problems(lambda: mapping.apply(*paths, **options))}
    return [finding for finding in mapping.check(*paths, **options).findings if finding.problem.message in messages]


def collect_drift(mapping, *paths, **options):
    return list(map(summarize_finding, collect_findings(mapping, *paths, **options)))


def accept_input(workspace, path, mapping_name="m.yaml"):
    """Run `check --accept` on `path`, and return the reloaded mapping."""
    assert workspace.run_command("check", mapping_name, path, "--accept").returncode == 0
    return mapengine.load(mapping_name)


def load_accepted_mapping(workspace, fields, rows, source_keys=""):
    """Return a mapping with `fields` whose shape file was recorded from `rows`, which are written to `old/`."""
    text = workspace.load_rows_mapping(fields).text
    if source_keys:
        workspace.write_file("m.yaml", text.replace("{files: ", f"{{{source_keys}, files: "))
    return accept_input(workspace, workspace.write_file("old/rows.jsonl", rows))


def write_changed_rows(workspace, edit_row):
    """Write ROWS to `new/` with `edit_row` applied to each, and return the file's path."""
    path = workspace.write_file("new/rows.jsonl", ROWS)
    edit_json_file(path, edit_row)
    return path


def convert_items(mapping, path):
    return mapping.apply(path).documents["out.json"]["items"]


def copy_bundled_mapping(workspace, name):
    """Return an editable copy of a bundled mapping."""
    path = workspace.path / "copy" / f"{name}.yaml"
    mapengine.load(name).copy(path)
    return mapengine.load(path)


def copy_fixture(workspace, name):
    return workspace.copy_sample(name, FIXTURES)
