"""Loading a mapping also reports the errors that analysis and its target find after parsing."""

import pytest

from mapengine.runtime.codes import Code
from support.helpers import collect_problems

SUITE_MAPPING = """\
mapengine: 1
sources:
  tasks: {files: tasks.jsonl, ignore: {host.name: Private.}}
outputs:
  suite:
    target: evalport.suite
    fields:
      id: {value: quiz}
      test_cases:
        for: {task: tasks}
        fields:
          id: task.id
          input: task.text
          metadata: {rest: task}
graders: {outcome: {handler: quiz}}
"""


@pytest.mark.parametrize(
    ("old", "new", "code", "fragment"),
    [
        ("metadata: {rest", "metadta: {rest", Code.UNKNOWN_TARGET_FIELD, "`metadta`"),
        ("          input: task.text\n", "", Code.MISSING_TARGET_FIELD, "`input`"),
        ("evalport.suite", "evalport.suit", Code.UNKNOWN_TARGET, "`evalport.suite`"),
        ("{rest: task}", "task", Code.IGNORED_FIELD_COPIED, "`host.name`"),
    ],
)
def test_invalid_suite_mapping(workspace, old, new, code, fragment):
    (problem,) = collect_problems(lambda: workspace.load_mapping(SUITE_MAPPING.replace(old, new)))
    assert problem.code is code
    assert fragment in problem.message + problem.hint


@pytest.mark.parametrize(
    ("expression", "column", "fragment"), [("params.model", 21, "`model`"), ("file(row).nam", 24, "`name`")]
)
def test_unknown_parameter_or_capture_is_located(workspace, expression, column, fragment):
    (problem,) = collect_problems(lambda: workspace.load_rows_mapping(f"a: {expression}"))
    assert (problem.place.line, problem.place.column) == (10, column)
    assert fragment in problem.message + problem.hint
