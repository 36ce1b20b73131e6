"""Builds the JSON Schema of a mapping file from the grammar. Both the parser and editors validate against it."""

from typing import Any

from .grammar import BODY_KEYS, SECTIONS, KeySpec

_STRING = {"type": "string"}
_STRINGS = {"type": ["string", "array"], "items": _STRING}
_LOOP_ENTRY = {"type": ["string", "object"], "additionalProperties": _STRING}
_RULE = {"$ref": "#/$defs/rule"}
_BASIC_TYPES: dict[str, dict[str, Any]] = {
    "any": {},
    "boolean": {"type": "boolean"},
    "number": {"type": "number"},
    "string": _STRING,
    "strings": _STRINGS,
    "expression": _STRING,
    "expressions": _STRINGS,
    "boolean or expression": {"type": ["boolean", "string"]},
    "number or expression": {"type": ["string", "number"]},
    "string or rule": {"if": _STRING, "else": {"type": "object", **_RULE}},
    "loop": _LOOP_ENTRY | {"type": ["string", "object", "array"], "items": _LOOP_ENTRY},
    "steps": {"type": ["string", "object", "array"]},
}


def build_json_schema(macro_sections: dict[str, dict[str, KeySpec]]) -> dict[str, Any]:
    """Return the schema of the grammar, extended with the sections and keys in `macro_sections`."""
    sections = SECTIONS | {name: SECTIONS.get(name, {}) | keys for name, keys in macro_sections.items()}
    definitions = {name: _build_section_schema(name, keys) for name, keys in sections.items()}
    definitions["rule"]["type"] = ["string", "object", "array", "number", "boolean", "null"]
    definitions["rule"]["items"] = _build_list_entry_schema()
    root_schema = definitions.pop("mapping")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root_schema, "$defs": definitions}


def _build_section_schema(name: str, keys: dict[str, KeySpec]) -> dict[str, Any]:
    return {
        "title": name,
        "type": "object",
        "properties": {
            key: {"description": spec.description, **_build_value_schema(spec.value_type)} for key, spec in keys.items()
        },
        "required": [key for key, spec in keys.items() if spec.required],
        "additionalProperties": False,
    }


def _build_list_entry_schema() -> dict[str, Any]:
    """Return the schema of an entry in a list of rules. Its condition mirrors `grammar.is_rule_block`."""
    is_maybe_rule = {"required": ["maybe"], "propertyNames": {"enum": list(SECTIONS["rule"])}}
    has_other_body = [{"required": [key]} for key in BODY_KEYS if key != "maybe"]
    return {"if": {"anyOf": [is_maybe_rule, *has_other_body]}, "then": _RULE, "else": {"additionalProperties": _RULE}}


def _build_value_schema(value_type: str | tuple[str, ...]) -> dict[str, Any]:
    if isinstance(value_type, tuple):
        return {"enum": list(value_type)}
    container, _, element_type = value_type.partition(" of ")
    if container == "list":
        return {"type": "array", "items": _build_value_schema(element_type)}
    if container == "one or list":
        list_schema = _build_value_schema(f"list of {element_type}")
        return {"if": {"type": "array"}, "then": list_schema, "else": _build_value_schema(element_type)}
    if container == "map":
        return {"type": "object", "additionalProperties": _build_value_schema(element_type)}
    return _BASIC_TYPES.get(value_type, {"$ref": f"#/$defs/{value_type}"})
