"""Expands `graders` and `grades` to the rules for EvalPort's graders and grader results."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...diagnostics import Problem, SourceSpan
from ...parser.macros import DocumentScopeTest, synthesize_node
from ...parser.yaml_nodes import YamlNode, as_node_list, list_members
from ...runtime.codes import Code
from ...runtime.errors import suggest_name

# A block for `synthesize_node`, which omits the members that are None.
_Block = dict[str, Any]

# The fields by which generated docs find a Result's grades, and tell EvalPort's fields from retained data.
GRADES = "grader_results"
GRADE_SCORE = "score"
METADATA = "metadata"

LOOP_KEYS = ("for", "let", "where")
_VERDICT_TO_NUMBER = {True: 1, False: 0}
# With the weights 1 and 0, this aggregation passes exactly if the deciding grader's score is 1.
_DECIDING_AGGREGATION = {"metadata.openeval.aggregation": {"value": {"strategy": "weighted", "threshold": 1}}}

# The names of synthesized lets. The spaces keep them distinct from an author's names.
_IS_SCORED = "is scored"
_GIVEN_SCORE = "given score"
_HAS_SCORE = "has score"
_HAS_PASSED = "has passed"
_RAW_VALUE = "raw value"
_GUARDED_VALUE = "as given"
_SCORED_REASON = "reason if scored"
_UNSCORED_REASON = "reason if not"


class GraderExpander:
    """Expands the macros of one output. `graders` is the mapping's top-level `graders` block."""

    def __init__(self, graders: YamlNode | None, problems: list[Problem]) -> None:
        self._graders = {name: grader for name, grader, _ in list_members(graders)}
        self._name_spans = {name: span for name, _, span in list_members(graders)}
        self._problems = problems
        has_loop = any("for" in grader for grader in self._graders.values())
        self._has_single_grader = len(self._graders) == 1 and not has_loop
        has_deciding_grader = any(grader.get_json_value("decides") for grader in self._graders.values())
        self._aggregation_fields = _DECIDING_AGGREGATION if has_deciding_grader and not self._has_single_grader else {}

    def expand_suite(self, fields: YamlNode, is_in_document_scope: DocumentScopeTest) -> YamlNode:
        """Return the `fields` of a Suite with its graders added.

        A grader that reads nothing of a test case is defined once in the Suite, and test cases reference it by id.
        Any other grader is defined inline in each test case.
        """
        if not self._graders or "test_cases" not in fields:
            return fields
        suite_graders = []
        test_case_graders = []
        for name, grader in self._graders.items():
            span = self._name_spans[name]
            condition = {"when": grader.get("when")}
            definition = self._build_grader_definition(name, grader)
            unconditional = synthesize_node(definition, span)
            conditional = synthesize_node(condition | definition, span)
            if is_in_document_scope(unconditional):
                suite_graders.append(conditional if is_in_document_scope(conditional) else unconditional)
                reference = _get_loop_keys(grader) | {"cases": [_build_grader_id(name, grader)], "says": name}
                test_case_graders.append(synthesize_node(condition | reference, span))
            else:
                test_case_graders.append(conditional)
        test_cases = _map_cases(
            fields["test_cases"], lambda rule: self._add_rule_fields(rule, {"graders": test_case_graders})
        )
        fields = fields.merge_members(synthesize_node({"test_cases": test_cases}, fields.span))
        grader_fields: _Block = {"graders": suite_graders} if suite_graders else {}
        return self._add_fields(fields, grader_fields | self._aggregation_fields)

    def expand_results(self, rule: YamlNode) -> YamlNode:
        """Return the `results` rule of a ResultSet with its `grades` expanded."""
        return _map_cases(rule, self._expand_result)

    def _build_grader_definition(self, name: str, grader: YamlNode) -> _Block:
        if "handler" in grader and "params" in grader and "handler" in grader["params"]:
            message = f"The grader `{name}` cannot have both `handler` and `params.handler`."
            self._report_error(Code.FIELD_OVERLAP, message, grader["handler"].span)
        fields = {
            "id": _build_grader_id(name, grader),
            "type": _build_grader_type(grader),
            "description": _build_string_rule(grader.get("description")),
            "weight": _build_weight(grader) if self._aggregation_fields else None,
            "params.handler": _build_string_rule(grader.get("handler")),
            **_get_members(grader.get("params"), prefix="params."),
        }
        return _get_loop_keys(grader) | {"says": name, "note": grader.get("note"), "fields": fields}

    def _expand_result(self, result: YamlNode) -> YamlNode:
        if "grades" not in result or "fields" not in result:
            return result
        grade_rules = []
        for name, grade, span in list_members(result["grades"]):
            if name in self._graders:
                grade_rules.append(synthesize_node(self._build_grade(name, grade, result, span), span))
            else:
                hint = suggest_name(name, self._graders) or "Declare it under the top-level key `graders`."
                self._report_error(Code.UNKNOWN_NAME, f"Unknown grader `{name}`.", span, hint)
        grade_fields: _Block = {GRADES: grade_rules, **self._aggregation_fields}
        return self._add_rule_fields(result.omit_keys("grades", "scored"), grade_fields)

    def _build_grade(self, name: str, grade: YamlNode, result: YamlNode, span: SourceSpan) -> _Block:
        """Return the rule for the entry of `grader_results` that `grade` describes."""
        grader = self._graders[name]
        grade = _label_grade_rules(name, grade)
        if "out_of" in grade and ("raw" not in grade or "score" in grade):
            message = "`out_of` requires `raw`, and cannot be combined with `score`."
            self._report_error(Code.MISPLACED_KEY, message, grade["out_of"].span)
        loop_keys = _get_loop_keys(grade if "for" in grade else grader)
        lets = _get_members(loop_keys.get("let")) | _get_members(grade.get("let"))
        is_scored = None
        if scored_rule := _build_scored_rule(result.get("scored"), grade.get("scored")):
            lets[_IS_SCORED] = scored_rule
            is_scored = _quote_name(_IS_SCORED)

        verdict = self._find_verdict_rule(name, grade, result, span)
        null = synthesize_node(None, span)
        score: _Block
        if given_score := grade.get("score") or grade.get("raw"):
            has_score = _quote_name(_HAS_SCORE)
            score_test = synthesize_node(f"is_score({_quote_name(_GIVEN_SCORE)})", given_score.span)
            lets[_GIVEN_SCORE] = _guard_rule(is_scored, given_score)
            lets[_HAS_SCORE] = replace(score_test, label=given_score.label)
            lets[_HAS_PASSED] = _guard_rule(has_score, verdict)
            scaled_score = {"when": has_score, "from": _quote_name(_GIVEN_SCORE), "transform": _build_scaling(grade)}
            score = {"cases": [scaled_score, null]}
        else:
            has_score = f"{_quote_name(_HAS_PASSED)} != null"
            lets[_HAS_PASSED] = _guard_rule(is_scored, verdict)
            score = {"from": _quote_name(_HAS_PASSED), "values": _VERDICT_TO_NUMBER, "default": null}

        fields = {
            "grader_id": _build_grader_id(name, grader),
            "type": _build_grader_type(grader),
            GRADE_SCORE: score,
            "passed": {"from": _quote_name(_HAS_PASSED), "default": False},
            "reason": _build_reason(has_score, grade.get("reason"), grade.get("unscored")),
            "metadata.openeval.raw_score": _build_raw_score(grade),
            **_get_members(grade.get("metadata"), prefix="metadata."),
        }
        return loop_keys | {
            "when": grade.get("when"),
            "where": grade.get("where") or loop_keys.get("where"),
            "let": lets,
            "says": name,
            "note": grade.get("note"),
            "fields": fields,
        }

    def _find_verdict_rule(self, name: str, grade: YamlNode, result: YamlNode, span: SourceSpan) -> YamlNode:
        """Return the `passed` rule of `grade`. The deciding or only grader falls back to that of `result`."""
        if "passed" in grade:
            return grade["passed"]
        decides_verdict = self._has_single_grader or self._graders[name].get_json_value("decides") is True
        if decides_verdict and "passed" in result["fields"]:
            return replace(result["fields"]["passed"], label="results[].passed")
        hint = "No pass threshold is assumed. Write `passed: false` for a metric that has none."
        self._report_error(Code.MISSING_KEY, f"The grade `{name}` requires the key `passed`.", span, hint)
        return synthesize_node(False, span)

    def _add_rule_fields(self, rule: YamlNode, new_fields: _Block) -> YamlNode:
        """Return `rule` with `new_fields` added to its body, if that is `fields`."""
        if "fields" not in rule:
            return rule
        return rule.merge_members(synthesize_node({"fields": self._add_fields(rule["fields"], new_fields)}, rule.span))

    def _add_fields(self, fields: YamlNode, new_fields: _Block) -> YamlNode:
        """Return `fields` with `new_fields` added, and with the metadata last, as in EvalPort's specification."""
        for key in new_fields:
            if key in fields:
                message = f"`{key}` is generated from the mapping's `graders`, so it cannot have a rule."
                self._report_error(Code.FIELD_OVERLAP, message, fields.key_spans[key])
        merged = fields.merge_members(synthesize_node(new_fields, fields.entry_span))
        ordered_keys = sorted(merged.members, key=lambda key: str(key).startswith(METADATA))
        return replace(merged, value={key: merged[key] for key in ordered_keys})

    def _report_error(self, code: Code, message: str, span: SourceSpan, hint: str = "") -> None:
        self._problems.append(Problem(message, span, hint=hint, code=code))


def _map_cases(rule: YamlNode, expand_rule: Callable[[YamlNode], YamlNode]) -> YamlNode:
    """Return `rule` with `expand_rule` applied to each of its `cases` recursively, or to itself if it has none."""
    if "cases" not in rule:
        return expand_rule(rule)
    cases = [_map_cases(case, expand_rule) for case in as_node_list(rule["cases"])]
    return replace(rule, value=rule.members | {"cases": replace(rule["cases"], value=cases)})


def _quote_name(name: str) -> str:
    """Return the JMESPath expression that references the synthesized let `name`."""
    return f'"{name}"'


def _get_loop_keys(block: YamlNode) -> _Block:
    return {key: block[key] for key in LOOP_KEYS if key in block}


def _get_members(block: YamlNode | None, prefix: str = "") -> _Block:
    return {prefix + key: member for key, member, _ in list_members(block)}


def _label_grade_rules(name: str, grade: YamlNode) -> YamlNode:
    """Return `grade` with labels on the rules that move into lets, so that errors still show the author's keys."""
    members = dict(grade.members)
    for key in ("raw", "score", "passed"):
        if key in grade:
            members[key] = replace(grade[key], label=f"grades.{name}.{key}")
    return replace(grade, value=members)


def _build_string_rule(node: YamlNode | None) -> YamlNode | None:
    """Return the rule for a key that takes a template or a rule."""
    if node is None or not isinstance(node.value, str):
        return node
    body_key = "template" if "{" in node.value else "value"
    return synthesize_node({body_key: node}, node.entry_span)


def _build_grader_id(name: str, grader: YamlNode) -> YamlNode | _Block:
    return _build_string_rule(grader.get("id")) or {"value": name}


def _build_grader_type(grader: YamlNode) -> YamlNode | _Block:
    return _build_string_rule(grader.get("type")) or {"value": "custom"}


def _build_weight(grader: YamlNode) -> int | _Block:
    """Return the rule for a weight of 1 where `grader` decides the verdict, and 0 elsewhere."""
    decides = grader.get_json_value("decides", False)
    if isinstance(decides, str):
        return {"test": grader["decides"], "values": _VERDICT_TO_NUMBER}
    return int(decides)


def _build_scored_rule(result_condition: YamlNode | None, grade_condition: YamlNode | None) -> _Block | None:
    """Return the conjunction of the `scored` conditions of a Result and a grade, or None if neither has one."""
    if result_condition and grade_condition:
        return {"test": grade_condition, "when": result_condition, "default": False}
    condition = result_condition or grade_condition
    return {"test": condition} if condition else None


def _build_scaling(grade: YamlNode) -> list[str | _Block] | None:
    """Return the transform steps that turn `raw` into a score, or None if `grade` has its own `score`."""
    if "score" in grade:
        return None
    if "out_of" in grade:
        return [{"divide": grade["out_of"]}, "clamp"]
    return ["clamp"]


def _guard_rule(condition: str | None, rule: YamlNode) -> YamlNode:
    """Return a rule that has the value of `rule` if `condition` is true or None, and is otherwise null."""
    if condition is None:
        return rule
    span = rule.entry_span
    if isinstance(rule.value, str):
        return replace(synthesize_node({"when": condition, "from": rule}, span), label=rule.label)
    if rule.is_block and "when" not in rule and "default" not in rule:
        return rule.merge_members(synthesize_node({"when": condition}, span))
    wrapper = {"when": condition, "let": {_GUARDED_VALUE: rule}, "from": _quote_name(_GUARDED_VALUE)}
    return synthesize_node(wrapper, span)


def _build_reason(has_score: str, reason: YamlNode | None, unscored: YamlNode | None) -> YamlNode | _Block | None:
    """Return the rule for `reason`, which `unscored` replaces where the condition `has_score` is false."""
    if unscored is None:
        return reason
    unscored_let = {_UNSCORED_REASON: _guard_rule(f"!({has_score})", unscored)}
    if reason is None:
        return {"let": unscored_let, "maybe": _quote_name(_UNSCORED_REASON)}
    return {
        "let": {_SCORED_REASON: _guard_rule(has_score, reason), **unscored_let},
        "maybe": f"not_null({_quote_name(_SCORED_REASON)}, {_quote_name(_UNSCORED_REASON)})",
    }


def _build_raw_score(grade: YamlNode) -> _Block | None:
    """Return the rule for `raw_score`. With `score`, it is kept even if unscored, since some metrics have no scale."""
    if "raw" not in grade:
        return None
    if "score" in grade:
        return {"let": {_RAW_VALUE: grade["raw"]}, "maybe": _quote_name(_RAW_VALUE)}
    return {"maybe": _quote_name(_GIVEN_SCORE)}
