"""Expands a `started_at` rule with `else_modified`: the source's time, else a parameter, else a file's mtime."""

from typing import Any

from ...diagnostics import SourceSpan
from ...parser.grammar import DOCS_KEYS
from ...parser.macros import synthesize_node
from ...parser.yaml_nodes import YamlNode

_PARAMETER_NOTE = "When the run began, if the source does not say. By default a file's modification time."
# The names of synthesized lets. The spaces keep them distinct from an author's names, and require quotes in JMESPath.
_RECORDED_TIME = "recorded start"
_DATED_FILE = "dated file"


def declare_start_time_parameter(root: YamlNode, span: SourceSpan) -> None:
    """Add `started_at` to the `params` of `root`, unless it is declared already."""
    declaration = {"default": synthesize_node(None, span), "note": _PARAMETER_NOTE}
    parameter = synthesize_node({"started_at": declaration}, span)
    if "params" not in root:
        root.members["params"] = parameter
    elif "started_at" not in root["params"]:
        root.members["params"] = root["params"].merge_members(parameter)


def expand_start_time(rule: YamlNode) -> YamlNode:
    """Return a block with the rules for `started_at` and for `metadata.started_at_source`, which names its origin."""
    time_cases: list[dict[str, Any]] = []
    origin_cases: list[dict[str, Any]] = []
    lets = None

    recorded_time = rule.omit_keys("else_modified", "meaning", *DOCS_KEYS)
    if recorded_time.members:
        lets = {_RECORDED_TIME: recorded_time}
        is_recorded = f'"{_RECORDED_TIME}" != null'
        meaning = {"value": rule["meaning"]} if "meaning" in rule else {"unset": ""}
        time_cases.append({"when": is_recorded, "from": f'"{_RECORDED_TIME}"', "transform": "timestamp"})
        origin_cases.append({"when": is_recorded, **meaning})

    time_cases.append({"when": "params.started_at", "from": "params.started_at", "transform": "timestamp"})
    origin_cases.append({"when": "params.started_at", "value": "a parameter"})

    file_let = {_DATED_FILE: rule["else_modified"]}
    file_origin = f"""join(' ', ['the modification time of', file("{_DATED_FILE}").name])"""
    time_cases.append({"let": file_let, "from": f'modified("{_DATED_FILE}")'})
    origin_cases.append({"let": file_let, "from": file_origin})

    docs_keys = {key: rule.get(key) for key in DOCS_KEYS}
    fields = {
        "started_at": {"let": lets, "cases": time_cases, **docs_keys},
        "metadata.started_at_source": {"let": lets, "cases": origin_cases},
    }
    return synthesize_node(fields, rule.entry_span)
