import pytest

from mapengine.runtime.codes import Code
from support.helpers import collect_problems

MAPPING_WITH_DEFINITIONS = """\
mapengine: 1
params: {floor: {default: 1}}
define:
  half: {of: n, from: n / 2}
  label:
    of: [record, unit]
    cases:
      - {when: record.n > params.floor, template: "{{ record.n | half }} {{ unit }}"}
      - value: little
sources: {rows: {files: "rows.*"}}
outputs:
  out:
    fields:
      items:
        for: {row: rows}
        fields:
          a: label(row, 'kg')
          b: {from: row.n, transform: half}
"""


def test_definition_is_function_step_and_filter(workspace):
    converted = workspace.load_mapping(MAPPING_WITH_DEFINITIONS).apply({"n": 5}, {"n": 1})
    assert converted.documents["out.json"]["items"] == [{"a": "2.5 kg", "b": 2.5}, {"a": "little", "b": 0.5}]


def test_data_error_names_definition(workspace):
    mapping = workspace.load_mapping(MAPPING_WITH_DEFINITIONS)
    problems = collect_problems(lambda: mapping.apply(workspace.write_file("rows.jsonl", [{"n": 1}, {"n": "x"}])))
    assert [(problem.rule, problem.location) for problem in problems] == [
        ("label", "rows.jsonl:2"),
        ("half", "rows.jsonl:2"),
    ]


@pytest.mark.parametrize("step", ["{half: 1}", "divide"])
def test_step_with_wrong_argument_count(workspace, step):
    text = MAPPING_WITH_DEFINITIONS.replace("transform: half", f"transform: {step}")
    (problem,) = collect_problems(lambda: workspace.load_mapping(text))
    assert (problem.code, problem.place.line) == (Code.ARGUMENT_COUNT, 18)


@pytest.mark.parametrize(
    ("rule", "column", "suggestion"),
    [("lenght(row)", 14, "`length`"), ("{from: row.n, transform: clmp}", 39, "`clamp`")],
)
def test_unknown_function_has_suggestion(workspace, rule, column, suggestion):
    (problem,) = collect_problems(lambda: workspace.load_rows_mapping(f"a: {rule}"))
    assert (problem.code, problem.place.column) == (Code.UNKNOWN_NAME, column)
    assert suggestion in problem.hint
