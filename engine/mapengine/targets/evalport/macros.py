"""The keys that EvalPort adds to the mapping language, and the macros that expand them."""

from typing import ClassVar

from ...diagnostics import Problem
from ...parser.grammar import SECTIONS, KeySpec
from ...parser.macros import DocumentScopeTest, MacroExpander, synthesize_node
from ...parser.yaml_nodes import YamlNode, list_members
from .grader_macros import LOOP_KEYS, GraderExpander
from .start_time_macro import declare_start_time_parameter, expand_start_time

SUITE = "evalport.suite"
RESULT_SET = "evalport.resultset"
_LOOP_KEY_SPECS = {key: SECTIONS["rule"][key] for key in LOOP_KEYS}
_NOTE_KEY_SPEC = {"note": SECTIONS["rule"]["note"]}


class EvalPortMacroExpander(MacroExpander):
    sections: ClassVar = {
        "mapping": {
            "graders": KeySpec("map of grader", "EvalPort's graders, each declared once for the Suite and the Results.")
        },
        "rule": {
            "grades": KeySpec("map of grade", "On a list of Results: the grade from each grader."),
            "scored": KeySpec("expression", "With `grades`: if this is false, every grade is unscored."),
            "else_modified": KeySpec(
                "expression", "On `started_at`: the record or file whose modification time is the fallback."
            ),
            "meaning": KeySpec("string", "With `else_modified`: what the source's time is, if not the start time."),
        },
        "grader": {
            "id": KeySpec("string or rule", "A template. The default is the grader's name."),
            "type": KeySpec("string or rule", "The EvalPort grader type. The default is `custom`."),
            "handler": KeySpec("string or rule", "A template for `params.handler`, which a custom grader requires."),
            "description": KeySpec("string or rule", "A template."),
            "params": KeySpec("map of rule", "A rule for each of its parameters."),
            "decides": KeySpec(
                "boolean or expression",
                "True, or a condition, if this grader alone determines the verdict. The others get weight 0.",
            ),
            "when": KeySpec("expression", "Selects the test cases that have this grader."),
            **_LOOP_KEY_SPECS,
            "for": _LOOP_KEY_SPECS["for"]._replace(
                description="Declares one grader for each element, such as each metric."
            ),
            **_NOTE_KEY_SPEC,
        },
        "grade": {
            "passed": KeySpec("rule", "The verdict. For the deciding or only grader, the default is the Result's."),
            "score": KeySpec("rule", "In [0, 1]. Null or NaN is unscored. The default is 1 if passed, and else 0."),
            "raw": KeySpec(
                "rule", "The source's value, kept as `openeval.raw_score`. Without `score`, it is clamped to give one."
            ),
            "out_of": KeySpec("number or expression", "The divisor of `raw`."),
            "scored": KeySpec("expression", "If this is false, the score is null and nothing else is read."),
            "reason": KeySpec("rule", "The grader's explanation."),
            "unscored": KeySpec("rule", "Replaces `reason` if the grade is unscored."),
            "metadata": KeySpec("map of rule", "A rule for each additional field."),
            "when": KeySpec("expression", "Selects the Results that have this grade."),
            **_LOOP_KEY_SPECS,
            "for": _LOOP_KEY_SPECS["for"]._replace(description="Replaces the grader's `for`, `let` and `where`."),
            **_NOTE_KEY_SPEC,
        },
    }

    def expand_root(self, root: YamlNode) -> None:
        for _, output, _ in list_members(root.get("outputs")):
            if start_time := _find_start_time_macro(output):
                declare_start_time_parameter(root, start_time.span)

    def expand_fields(
        self, root: YamlNode, output: YamlNode, is_in_document_scope: DocumentScopeTest, problems: list[Problem]
    ) -> YamlNode:
        fields = output["fields"]
        target = output.get_text("target")
        graders = GraderExpander(root.get("graders"), problems)
        if target == SUITE:
            return graders.expand_suite(fields, is_in_document_scope)
        if target == RESULT_SET and "results" in fields:
            results = graders.expand_results(fields["results"])
            fields = fields.merge_members(synthesize_node({"results": results}, fields.span))
        if start_time := _find_start_time_macro(output):
            fields = fields.merge_members(expand_start_time(start_time))
        return fields


def _find_start_time_macro(output: YamlNode) -> YamlNode | None:
    """Return the `started_at` rule of `output`, if that is a ResultSet and the rule has `else_modified`."""
    if output.get_text("target") != RESULT_SET or "fields" not in output:
        return None
    rule = output["fields"].get("started_at")
    return rule if rule and "else_modified" in rule else None
