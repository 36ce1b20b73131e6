"""Templates render as Jinja does, apart from the documented restrictions."""

import json

import jinja2
import pytest

from mapengine.runtime.codes import Code


@pytest.mark.parametrize(
    "template",
    [
        "{% for x in row.list %}\n  {{ loop.index }}/{{ loop.length }} {{ x }}{{ ',' if not loop.last }}\n{% endfor %}\n",
        "{% if row.zero %}a{% elif row.missing is defined %}b{% else %}c{% endif %}",
        "{% for x in row.list if x != 'a' %}{{ x | upper }}{% endfor %}{% for x in row.none %}{% else %}-{% endfor %}",
        "{% set n = row.zero + 2 * 3 %}{{ n }} {{ row['list'][1] ~ '!' }} {{ row.list | join(', ') }} {{ row.list | last }}",
        "{{ row.missing | default('x') }} {{ row.zero or 5 }} {{ row.list | length }} {{ 'y' if 'a' in row.list else 'n' }}",
        "{% raw %}{{ x }}{% endraw %}{# note #} {{- ' a ' | trim }}",
    ],
)
def test_template_matches_jinja(workspace, template):
    row = {"list": ["a", "b"], "zero": 0, "none": []}
    environment = jinja2.Environment(trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
    expected = environment.from_string(template).render(row=row)
    assert workspace.convert_rows(f"text: {{template: {json.dumps(template)}}}", [row]) == [{"text": expected}]


def test_template_reads_keys_and_does_not_evaluate_data(workspace):
    fields = 'text: {template: "{{ row.items }} {{ row.text }}"}'
    assert workspace.convert_rows(fields, [{"items": 3, "text": "{{ 1 + 1 }}"}]) == [{"text": "3 {{ 1 + 1 }}"}]


def test_template_cannot_read_python_attribute(workspace):
    (problem,) = workspace.collect_problems('text: {template: "{{ row.__class__ }}"}', [{}])
    assert (problem.code, problem.path) == (Code.FIELD_ABSENT, ("__class__",))


@pytest.mark.parametrize("value", [None, ["a"]])
def test_template_rejects_null_and_array(workspace, value):
    (problem,) = workspace.collect_problems('text: {template: "{{ row.a }}"}', [{"a": value}])
    assert problem.code is Code.VALUE_UNPRINTABLE
