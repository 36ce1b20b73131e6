"""Runs the dataflow analysis on small mappings."""

import textwrap

from mapengine.analysis.rule_analyzer import analyze_dataflow
from mapengine.parser.includes import MappingTexts
from mapengine.parser.mapping import parse_mapping
from mapengine.runtime.paths import format_path
from mapengine.targets import MACRO_EXPANDER

MAPPING = """\
mapengine: 1
sources:
  rows: {{files: rows.jsonl, {source_keys}}}
{sections}
outputs:
  out:
    fields:
      items:
        for: {{row: rows}}
        {list_keys}
        fields:
{fields}
"""


def analyze_fields(fields, source_keys="", sections="", list_keys="", problems=None):
    """Return the dataflow of a mapping that makes an item of each `row`. It must be valid, unless given `problems`."""
    fields = textwrap.indent(textwrap.dedent(fields).strip("\n"), " " * 10)
    text = MAPPING.format(fields=fields, source_keys=source_keys, sections=sections, list_keys=list_keys)
    collected = [] if problems is None else problems
    dataflow = analyze_dataflow(parse_mapping(MappingTexts("m.yaml", text), MACRO_EXPANDER, collected), collected)
    assert problems is not None or not collected, collected
    return dataflow


def get_field_rule(dataflow, name):
    return dataflow.spec.outputs["out"].streamed_lists["items"][0].body.members[name,]


def format_origins(origins):
    return {format_path(origin.path) for origin in origins}
