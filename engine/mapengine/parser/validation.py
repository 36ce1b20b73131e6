"""Validates the structure of a mapping against the JSON Schema of the language."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import jsonschema_rs

from ..diagnostics import Problem
from ..runtime.codes import Code
from ..runtime.errors import suggest_name
from ..runtime.values import add_article, get_json_type
from .json_schema import build_json_schema
from .macros import MacroExpander
from .yaml_nodes import YamlKey, YamlNode


@cache
def _compile_fast_validator(expander: MacroExpander) -> jsonschema_rs.Validator:
    return jsonschema_rs.Draft202012Validator(build_json_schema(expander.sections))


def validate_structure(root: YamlNode, expander: MacroExpander, problems: list[Problem]) -> None:
    """Append each schema violation to `problems`, and remove the invalid nodes so that `root` can still be parsed."""
    document = root.to_json_value()
    if _compile_fast_validator(expander).is_valid(document):
        return
    from jsonschema import Draft202012Validator  # Slow to import, and needed only to describe violations.

    invalid_children: list[tuple[YamlNode, YamlNode]] = []
    for error in Draft202012Validator(build_json_schema(expander.sections)).iter_errors(document):
        schema: Any = error.schema
        parent = node = root
        for step in error.absolute_path:
            parent = node
            node = node.get_member(step)
        if error.validator == "additionalProperties":
            for key, member in node.members.items():
                if key not in schema["properties"]:
                    problems.append(_describe_unknown_key(node, key, schema))
                    invalid_children.append((node, member))
        elif error.validator == "required":
            problems.extend(_describe_missing_keys(node, schema))
        elif error.validator in ("type", "enum"):
            nearest_key = next(step for step in reversed(error.absolute_path) if isinstance(step, str))
            problems.append(_describe_invalid_value(node, nearest_key, schema))
            invalid_children.append((parent, node))
    for parent, child in invalid_children:
        parent.remove_child(child)


def _describe_unknown_key(block: YamlNode, key: YamlKey, schema: dict[str, Any]) -> Problem:
    hint = suggest_name(str(key), schema["properties"])
    if not hint and block[key].value is None:
        hint = "Inside { }, quote a string that contains a comma."
    message = f"Unknown key `{key}` in {add_article(schema['title'])}."
    return Problem(message, block.key_spans[key], hint=hint, code=Code.UNKNOWN_KEY)


def _describe_missing_keys(block: YamlNode, schema: dict[str, Any]) -> Iterator[Problem]:
    """Yield a problem for each required key that `block` lacks, unless it has a misspelling of that key."""
    properties = schema["properties"]
    suggestions = {suggest_name(str(key), properties) for key in block.members if key not in properties}
    for key in schema["required"]:
        is_misspelled = suggest_name(key, [key]) in suggestions
        if key not in block and not is_misspelled:
            message = f"This {schema['title']} requires the key `{key}`."
            yield Problem(message, block.span, hint=properties[key]["description"], code=Code.MISSING_KEY)


def _describe_invalid_value(node: YamlNode, key: str, schema: dict[str, Any]) -> Problem:
    if choices := schema.get("enum"):
        message = f"`{key}` must be one of {', '.join(choices)}."
        return Problem(message, node.span, hint=suggest_name(node.text, choices), code=Code.KEY_VALUE_INVALID)
    expected_types = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    expected = " or ".join(map(add_article, expected_types))
    message = f"`{key}` must be {expected}, not {add_article(get_json_type(node.value))}."
    return Problem(message, node.span, code=Code.KEY_VALUE_INVALID)
