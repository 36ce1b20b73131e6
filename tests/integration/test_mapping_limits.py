"""A mapping that exceeds a limit gives an error, in a process with little memory and CPU time."""

import pytest

from mapengine.runtime.codes import Code
from support.limits import MEGABYTE, apply_with_restricted_resources, make_doubling_aliases

LOOP = "{% for x in row.list %}"
END_LOOP = "{% endfor %}"
# The rule, the exit status and the code.
# fmt: off
CASES = {
    "template iterations": ('a: {template: "' + LOOP * 4 + END_LOOP * 4 + '"}', 1, Code.TEMPLATE_ITERATION_LIMIT),
    "template output": ('a: {template: "' + LOOP + "{{ row.text }}" + END_LOOP + '"}', 1, Code.RESULT_TOO_LARGE),
    "template concatenation": ('a: {template: "{% set a = row.text %}' + "{% set a = a ~ a %}" * 14 + '{{ a }}"}', 1, Code.RESULT_TOO_LARGE),
    "replace output": ("a: replace(row.text, 'x', row.text)", 1, Code.RESULT_TOO_LARGE),
    "join output": ("a: join(row.text, map(&'', row.list))", 1, Code.RESULT_TOO_LARGE),
    "nested calls": ("a: " + "not_null(" * 2000 + "row" + ")" * 2000, 2, Code.MAPPING_LIMIT),
    "operator chain": ("a: " + " || ".join(["row.a"] * 400), 2, Code.CODE_TOO_DEEP),
    "YAML depth": ("a: " + "[" * 50_000, 2, Code.YAML_SYNTAX),
    "YAML aliases": ("a:\n  value:\n    " + make_doubling_aliases().replace("\n", "\n    "), 2, Code.MAPPING_LIMIT),
}
# fmt: on


@pytest.mark.parametrize("case", CASES)
def test_oversized_mapping_is_rejected(workspace, case):
    rule, expected_status, expected_code = CASES[case]
    text = workspace.load_rows_mapping("a: row").text.replace("a: row\n", rule.replace("\n", "\n" + " " * 10))
    input_path = workspace.write_file("rows.jsonl", [{"list": [0] * 5000, "text": "x" * MEGABYTE}])
    status, problem = apply_with_restricted_resources(workspace, workspace.write_file("m.yaml", text), input_path)
    assert (status, problem["code"]) == (expected_status, expected_code)
