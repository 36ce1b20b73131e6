import subprocess

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import collect_problems, convert_sample

INCLUDED_TEXT = """\
sources: {rows: {files: rows.jsonl}}
outputs:
  out:
    fields:
      items:
        for: {row: rows}
        let: {twice: row.n * 2}
        fields: {a: twice}
"""
INCLUDING_TEXT = """\
mapengine: 1
sample: ../rows.jsonl
include: _base.yaml
outputs: {out: {fields: {items: {let: {more: twice + 1}, fields: {b: more}}}}}
"""


@pytest.fixture
def mapping(workspace):
    workspace.write_file("rows.jsonl", [{"n": 1}])
    workspace.write_file("maps/_base.yaml", INCLUDED_TEXT)
    return workspace.load_mapping(INCLUDING_TEXT, "maps/m.yaml")


def test_include_merges_keys(mapping):
    assert convert_sample(mapping).documents["out.json"]["items"] == [{"a": 2, "b": 3}]


def test_override_is_rejected(workspace, mapping):
    text = INCLUDING_TEXT.replace("b: more", "a: more")
    (problem,) = collect_problems(lambda: workspace.load_mapping(text, "maps/m.yaml"))
    assert (problem.code, problem.place.line) == (Code.INCLUDE_CONFLICT, 4)
    assert problem.message == "`a` is already set in maps/_base.yaml, line 8."


def test_error_is_located_in_included_file(workspace, mapping):
    workspace.write_file("maps/_base.yaml", INCLUDED_TEXT.replace("a: twice", "a: twise"))
    (problem,) = collect_problems(lambda: mapengine.load("maps/m.yaml"))
    assert (problem.code, str(problem.place)) == (Code.UNKNOWN_NAME, "maps/_base.yaml:8:21")


def test_copy_contains_included_files(workspace, mapping):
    assert workspace.run_command("copy", "maps/m.yaml", "copies/first").returncode == 0
    (workspace.path / "maps/_base.yaml").unlink()
    assert convert_sample(mapengine.load("copies/first/m.yaml")).documents == convert_sample(mapping).documents


def test_copy_preserves_edited_included_file(workspace, mapping):
    edited_file = workspace.write_file("copies/_base.yaml", "edited")
    (problem,) = collect_problems(lambda: mapping.copy("copies"))
    assert problem.code is Code.OUTPUT_EXISTS
    assert edited_file.read_text() == "edited"


def test_workers_use_includes_of_revision(workspace, mapping, small_jobs):
    for command in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm first"):
        subprocess.run(["git", *command.split()], check=True)
    workspace.write_file("maps/_base.yaml", INCLUDED_TEXT.replace("* 2", "* 5"))
    rows = workspace.write_file("rows.jsonl", [{"n": 1}] * 500)
    edited = mapengine.load("maps/m.yaml")
    committed = edited.at_revision("HEAD")
    assert committed.apply(rows, jobs=2).documents["out.json"]["items"][-1]["a"] == 2
    assert edited.apply(rows, jobs=2).documents["out.json"]["items"][-1]["a"] == 5
