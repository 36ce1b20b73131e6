"""Checks the field names of an output's rules against an EvalPort schema, before any data is read."""

from collections.abc import Collection, Iterator

from ...diagnostics import Problem
from ...ir.outputs import Output
from ...ir.rules import Cases, Fields, Items, Rule, Unset
from ...runtime.codes import Code
from ...runtime.errors import suggest_name
from .schemas import Schema

# The rules of an object's members, by the keys of their dotted names.
MemberRules = dict[tuple[str, ...], Rule]


def find_output_rule_errors(output: Output, schema: Schema, generated_fields: Collection[str]) -> Iterator[Problem]:
    """Yield an error for each field that `schema` lacks, that is required but unwritten, or that is generated."""
    for keys, rule in output.fields.items():
        if keys[0] in generated_fields:
            message = f"The target generates `{keys[0]}`, so no rule may write it."
            yield Problem(message, rule.span, hint="Remove this rule.", code=Code.GENERATED_TARGET_FIELD)
    required_keys = [key for key in schema["required"] if key not in generated_fields]
    yield from _find_object_errors(output.rule, output.fields, schema | {"required": required_keys})


def _find_object_errors(object_rule: Rule, members: MemberRules, schema: Schema) -> Iterator[Problem]:
    properties = schema["properties"]
    unknown_field_errors = list(_find_unknown_fields(members, properties))
    yield from unknown_field_errors
    # An unknown field is often a required one that is misspelled, which should not be reported twice.
    if not unknown_field_errors:
        yield from _find_missing_fields(object_rule, members, schema["required"])

    for keys, rule in members.items():
        member_schema = properties.get(keys[0])
        if member_schema is None:
            continue
        if len(keys) == 1 and not rule.key_template:
            yield from _find_value_errors(rule, member_schema)
        elif "properties" in member_schema:
            # A dotted name writes one member of a nested object, and other rules may write the required ones.
            yield from _find_object_errors(rule, {keys[1:]: rule}, member_schema | {"required": []})


def _find_unknown_fields(members: MemberRules, properties: dict[str, Schema]) -> Iterator[Problem]:
    for keys, rule in members.items():
        if keys[0] in properties:
            continue
        hint = suggest_name(keys[0], properties)
        if not hint and "metadata" in properties:
            hint = "Put it under `metadata`."
        yield Problem(f"EvalPort has no field `{keys[0]}` here.", rule.span, hint=hint, code=Code.UNKNOWN_TARGET_FIELD)


def _find_missing_fields(object_rule: Rule, members: MemberRules, required_keys: list[str]) -> Iterator[Problem]:
    written_keys = {keys[0] for keys, rule in members.items() if not isinstance(rule.body, Unset) or rule.when}
    for key in required_keys:
        if key in written_keys:
            continue
        rule = members.get((key,), object_rule)
        hint = rule.body.reason if isinstance(rule.body, Unset) else ""
        message = f"EvalPort requires `{key}` here, and no rule writes it."
        yield Problem(message, rule.span, hint=hint, code=Code.MISSING_TARGET_FIELD)


def _find_value_errors(rule: Rule, schema: Schema) -> Iterator[Problem]:
    """Yield the errors in the objects that `rule` builds, where `schema` describes the value of `rule`."""
    body_schema: Schema = schema.get("items", {}) if rule.scope.loops else schema
    # A grader is either an id or an object, whose schema is the `else` branch.
    body_schema = body_schema.get("else", body_schema)
    match rule.body:
        case Fields() if "properties" in body_schema:
            yield from _find_object_errors(rule, rule.body.members, body_schema)
        case Cases():
            for case_rule in rule.children:
                yield from _find_value_errors(case_rule, body_schema)
        case Items():
            for item_rule in rule.children:
                # An item with a loop contributes a list of elements, and any other item a single element.
                item_schema = body_schema if item_rule.scope.loops else body_schema.get("items", {})
                yield from _find_value_errors(item_rule, item_schema)
