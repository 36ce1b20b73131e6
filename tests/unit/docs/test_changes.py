import subprocess

import pytest

from support.docs_reader import parse_tables
from support.docs_samples import load_quiz_mapping


@pytest.fixture
def committed_quiz(workspace):
    load_quiz_mapping(workspace)
    for arguments in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm first"):
        subprocess.run(["git", *arguments.split()], check=True)


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected_cells"),
    [
        ("from: marks", "from: mark", ["Older shapes of the input: `Answer.points`", "changed", "In older records, it is `marks`.", "In older records, it is `mark`."]),
        ("| lower", "| upper", ["Terms: Tidy, for `text`", "changed"]),
        ("out_of: 10", "out_of: 20", ["ResultSet: `results[].grader_results[marker].score`", "changed"]),
        ("tolerance: 0.01", "tolerance: 0.02", ["Checks against your totals: mean", "changed"]),
        ("default: 5", "default: 6", ["Input files and parameters: The parameter `bar`", "changed", "By default `5`.", "By default `6`."]),
        ("      log: It", "      topic: Dull.\n      log: It", ["Input files and parameters: `Answer.topic`", "added"]),
    ],
)  # fmt: skip
def test_one_edit_gives_one_row(workspace, old_text, new_text, expected_cells):
    old_mapping = load_quiz_mapping(workspace)
    new_mapping = load_quiz_mapping(workspace, (old_text, new_text))
    _, row = parse_tables(new_mapping.docs(since=old_mapping))[0]
    assert row[: len(expected_cells)] == expected_cells


def test_renamed_let_is_not_listed(workspace):
    old_mapping = load_quiz_mapping(workspace)
    new_mapping = load_quiz_mapping(workspace, ("healthy", "sound"))
    assert parse_tables(new_mapping.docs(since=old_mapping)) == []


def test_since_revision_lists_only_changes(workspace, committed_quiz):
    load_quiz_mapping(
        workspace, ("default: 5", "default: 9"), ("five the", "nine the"), ("It is private", "It is long")
    )
    markdown = workspace.run_command("docs", "m.yaml", "--since", "HEAD").stdout
    assert markdown.startswith("## Quiz to EvalPort: changes since `HEAD`\n")
    assert "Verdicts that change: 1." in markdown
    assert parse_tables(markdown)[-1][1:] == [
        ["Input files and parameters: `Answer.log`", "It is private.", "It is long."],
        ["Question", "Is five the right bar?", ""],
        ["Question", "", "Is nine the right bar?"],
    ]
    assert "test_case_id" not in markdown


@pytest.mark.parametrize("arguments", [["HEAD", "-o", "page.html"], ["unknown-revision"]])
def test_since_rejects_invalid_arguments(workspace, committed_quiz, arguments):
    assert workspace.run_command("docs", "m.yaml", "--since", *arguments).returncode == 2
