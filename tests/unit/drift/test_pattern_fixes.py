"""`check --fix` for renamed files and directories."""

import re
import shutil
from itertools import count

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.drift import copy_bundled_mapping, copy_fixture
from support.helpers import get_error_codes

FILE_NUMBERS = count()


def rename_paths(directory, pattern, regex, replacement, step=1):
    """Substitute `regex` in the name of every `step`-th path that matches `pattern`."""
    for path in sorted(directory.rglob(pattern))[::step]:
        new_path = path.parent / re.sub(regex, replacement, path.name, count=1)
        new_path.parent.mkdir(exist_ok=True)
        path.rename(new_path)


def convert_directory(mapping, directory):
    return mapping.apply(directory, params={"started_at": "2026-03-01T09:00:00Z"}).documents


@pytest.mark.parametrize("step", [1, 2])
@pytest.mark.parametrize(
    ("name", "pattern", "regex", "replacement"),
    [
        ("lexbench", "result.json", "^", "agent_"),
        ("clawbench", "v2-*", "v2", "v3"),
        ("clawbench", "run[0-9].json", "run", "run_00"),
        ("browsergym", "summary_info.json", "summary_info", "episode_summary"),
        ("browsergym", "step_*", "step", "state"),
        ("browsergym", "step_*", "^", "steps/"),
    ],
)
def test_fix_adds_new_pattern_and_keeps_old(workspace, name, pattern, regex, replacement, step):
    mapping = copy_bundled_mapping(workspace, name)
    new_directory = copy_fixture(workspace, name)
    old_directory = shutil.copytree(new_directory, workspace.path / "old")
    expected = convert_directory(mapping, new_directory)
    rename_paths(new_directory, pattern, regex, replacement, step)
    assert Code.DRIFT_UNMATCHED_FILE in get_error_codes(lambda: convert_directory(mapping, new_directory))
    assert workspace.run_command("check", mapping.file, new_directory, "--fix").returncode == 0
    fixed_mapping = mapengine.load(mapping.file)
    assert convert_directory(fixed_mapping, new_directory) == expected
    assert convert_directory(fixed_mapping, old_directory) == convert_directory(mapping, old_directory)


@pytest.mark.parametrize(
    ("pattern", "regex", "replacement"),
    [
        pytest.param("result.json", "^", "attempt_1/", id="other attempts would be lost"),
        pytest.param("result.json", "result", lambda _: f"answer{next(FILE_NUMBERS)}", id="each name is unique"),
        pytest.param("*_summary.json", "_summary", "_digest", id="a rule contains the old name"),
    ],
)
def test_fix_rejects_pattern_that_changes_documents(workspace, pattern, regex, replacement):
    mapping = copy_bundled_mapping(workspace, "lexbench")
    input_directory = copy_fixture(workspace, "lexbench")
    rename_paths(input_directory, pattern, regex, replacement)
    report = mapping.check(input_directory)
    assert not report.ok
    assert mapping.fixed(report).texts == mapping.texts
