import pytest

from support.drift import ROWS, RULES, copy_fixture, load_accepted_mapping


@pytest.fixture
def task_file(workspace):
    """An editable copy of the LexBench sample's task file, which has 7 tasks."""
    return copy_fixture(workspace, "lexbench") / "data/LexBench-Browser/task.jsonl"


@pytest.fixture
def accepted_mapping(workspace):
    """A mapping of RULES that ignores `host`, with a shape file recorded from ROWS."""
    return load_accepted_mapping(workspace, RULES, ROWS, source_keys="ignore: {host: Private.}")
