"""Exports Suites to Inspect and promptfoo, runs them there, and converts the logs back to EvalPort."""

import json
import os
import re
import subprocess
from pathlib import Path

import inspect_ai
import pandas
import pytest
from inspect_ai.dataset import json_dataset
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import choice, model_graded_qa
from inspect_ai.solver import multiple_choice

import mapengine

UPSTREAM_DIRECTORY = Path(__file__).parent
FIXTURES = UPSTREAM_DIRECTORY.parent / "fixtures"
SCRIPTED_PROVIDER = f"file://{UPSTREAM_DIRECTORY / 'scripted.cjs'}"
TEXTS = [
    "{{ 6 * 7 }} {{input}} {{{ x }}} {% if x %} {# note #} {#} a #} b",
    "{{ env.HARBOUR }} {{ env['HARBOUR'] | upper }}",
    "{% raw %}{{ 1 }}{% endraw %} {{ open\n{% open\n{",
    "file://offline.cjs",
    "package:harbour:knots",
    "two line ends {\n\n",
    "  {output} {expected} $& \\n \"quoted\" 'single'\r\n\t潮 🌊 \u2028 \x85 ",
    "1e3",
    "0o7",
    "no",
]


def make_scripted_model(reply):
    def generate_answer(*_):
        output = ModelOutput.from_content("scripted", reply)
        output.usage = ModelUsage()  # counting tokens would download a tokenizer
        return output

    return get_model("mockllm/scripted", custom_outputs=generate_answer, memoize=False)


def run_in_inspect(dataset, reply, **task):
    logs = dataset.parent / "logs"
    task = inspect_ai.Task(json_dataset(str(dataset)), **task)
    inspect_ai.eval(task, make_scripted_model(reply), log_dir=str(logs), display="none", ctl_server=False)
    return mapengine.load("inspect").apply(logs)


def run_in_promptfoo(directory):
    """Export the Suite in `directory`, run it in promptfoo, and return the Results by test case id."""
    mapengine.load("to-promptfoo").write(directory, out=directory)
    (config,) = directory.glob("*.promptfoo.yaml")
    log = directory / "promptfoo.json"
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(directory / "home"),
        "HARBOUR": "from the environment",
        "NODE_OPTIONS": f'--require "{UPSTREAM_DIRECTORY / "offline.cjs"}"',
        "PROMPTFOO_DISABLE_TELEMETRY": "1",
        "PROMPTFOO_DISABLE_UPDATE": "1",
        "PROMPTFOO_FAILED_TEST_EXIT_CODE": "0",
    }
    options = [
        "--providers",
        SCRIPTED_PROVIDER,
        "--grader",
        SCRIPTED_PROVIDER,
        "--no-cache",
        "--no-table",
        "--output",
        log,
    ]
    subprocess.run(["promptfoo", "eval", "--config", config, *options], env=env, cwd=directory, check=True)
    (run,) = mapengine.load("promptfoo").apply(log).result_sets
    return {result["test_case_id"]: result for result in run["results"]}


def write_suite(directory, cases, **fields):
    (directory / "suite.json").write_text(json.dumps({"version": "1.0.0", "id": "quiz", "test_cases": cases, **fields}))
    return directory


def make_grader(grader_type, weight=1, **params):
    return {"id": f"{grader_type} {weight}", "type": grader_type, "weight": weight, "params": params}


def get_verdict(result):
    return None if result["grader_results"][0]["score"] is None else result["passed"]


@pytest.fixture
def lexbench_cases(tmp_path):
    """The test cases of the LexBench sample, whose Suite is written to `tmp_path`."""
    mapengine.load("lexbench").write(FIXTURES / "lexbench/data", out=tmp_path)
    (suite,) = tmp_path.glob("*.suite.json")
    return mapengine.read(suite)["test_cases"]


def test_documented_pandas_query_lists_failures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mapengine.load("to-table").write(FIXTURES / "evalport", out="out")
    (query,) = re.findall(
        r"(?s)```py\n(import pandas.*?)```", (UPSTREAM_DIRECTORY.parent / "docs/exporting.md").read_text("utf-8")
    )
    namespace = {}
    exec(query, namespace)
    assert namespace["failures"]["test_case_id"].tolist() == ["knot", "port"]
    assert namespace["by_run"].loc[("harbour", "knot"), "heron-0301"] == 0.5
    assert pandas.read_csv("out/runs.csv")["pass_rate"].tolist() == [0.5, 0]


def test_lexbench_round_trips_through_inspect(tmp_path, lexbench_cases):
    mapengine.load("to-inspect").write(tmp_path, out=tmp_path)
    converted = run_in_inspect(
        *tmp_path.glob("*.jsonl"), "Done.", scorer=model_graded_qa(model=make_scripted_model("GRADE: C"))
    )
    assert {case["id"]: case["input"] for case in converted.suites[0]["test_cases"]} == {
        case["id"]: case["input"] for case in lexbench_cases
    }
    assert {result["test_case_id"]: result["passed"] for result in converted.result_sets[0]["results"]} == {
        case["id"]: True for case in lexbench_cases
    }


def test_inspect_scores_choice_given_as_text(tmp_path):
    common = {
        "input": ["Two turns.", "Which?"],
        "graders": [make_grader("human")],
        "metadata": {"choices": ["ebb", "flow"]},
    }
    cases = [{"id": text, "expected_output": text, **common} for text in ("ebb", "flow")]
    mapengine.load("to-inspect").write(write_suite(tmp_path, cases), out=tmp_path)
    converted = run_in_inspect(tmp_path / "quiz.inspect.jsonl", "ANSWER: B", solver=multiple_choice(), scorer=choice())
    assert [result["passed"] for result in converted.result_sets[0]["results"]] == [False, True]


def test_lexbench_thresholds_apply_in_promptfoo(tmp_path, lexbench_cases):
    results = run_in_promptfoo(tmp_path)
    expected = {
        case["id"]: (case["input"], case["graders"][0]["params"]["threshold"] <= 0.6) for case in lexbench_cases
    }
    assert {case_id: (result["actual_output"], get_verdict(result)) for case_id, result in results.items()} == expected
    assert {passed for _, passed in expected.values()} == {True, False}


def test_promptfoo_does_not_interpret_text(tmp_path):
    judge = make_grader("llm_judge", model="owl", prompt="<{input}|{expected}>", threshold=0.5)
    exact = make_grader("exact_match", trim_whitespace=False)
    cases = [
        {"id": f"t{index}", "input": text, "expected_output": text, "tags": [text], "metadata": {"$ref": "absent.json"}}
        | {"graders": [judge, exact, make_grader("contains", substring=text) | {"id": text}]}
        for index, text in enumerate(TEXTS)
    ]
    results = run_in_promptfoo(write_suite(tmp_path, cases))
    assert [(result["actual_output"], get_verdict(result)) for result in results.values()] == [
        (text, True) for text in TEXTS
    ]
    for text, result in zip(TEXTS, results.values(), strict=True):
        assert f"<{text}|{text}>" in result["grader_results"][1]["reason"]
    assert "from the environment" not in (tmp_path / "promptfoo.json").read_text("utf-8").lower()


def test_grader_verdicts_match_in_promptfoo(tmp_path):
    berth = '{"berths": [{"no": 4, "name": "East quay"}]}'
    custom = make_grader("custom", handler="quiz:check")
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", "$defs": {"list": {"type": "array"}}}
    schema["properties"] = {"berths": {"$ref": "#/$defs/list"}}
    red_or_green = [make_grader("contains", 3, substring="red"), make_grader("contains", substring="green")]
    # The answer, the graders, and the verdict. The reference is "High tide".
    table = [
        (" High tide ", [make_grader("exact_match")], True),
        (" High tide ", [make_grader("exact_match", trim_whitespace=False)], False),
        ("high TIDE", [make_grader("exact_match")], False),
        ("high TIDE", [make_grader("exact_match", ignore_case=True)], True),
        ("a TIDE", [make_grader("contains", substring="tide")], False),
        ("a TIDE", [make_grader("contains", substring="tide", ignore_case=True)], True),
        ("a 12", [make_grader("regex", pattern=r"^a \d{2}$")], True),
        ("A 12", [make_grader("regex", pattern=r"^a \d{2}$")], False),
        ("A 12", [make_grader("regex", pattern=r"(?i)^a \d{2}$", flags="im")], True),
        ("A 12", [make_grader("regex", pattern='"); true; ("', flags="i")], False),
        (berth, [make_grader("json_schema", schema=schema)], True),
        ('{"berths": 1}', [make_grader("json_schema", schema=schema)], False),
        (berth, [make_grader("json_path", path="$.berths[0].no", expected="4")], True),
        (berth, [make_grader("json_path", path="$.berths[0].no", expected="10", operator="gt")], False),
        (berth, [make_grader("json_path", path="$.berths[0].name", expected="quay", operator="contains")], True),
        (berth, [make_grader("json_path", path="$.absent", expected="4", operator="ne")], False),
        (berth, [make_grader("json_path", path="$..no", expected="4")], None),
        ("the tide", [make_grader("semantic_similarity", threshold=0.9)], True),
        ("the wind", [make_grader("semantic_similarity", threshold=0.9)], False),
        ("any", [make_grader("llm_judge", model="owl", prompt="{output}")], False),
        ("any", [make_grader("model graded", model="owl", prompt="{output}", threshold=0.6)], True),
        ("any", [custom], None),
        ("any", [custom, make_grader("contains", 0, substring="any")], None),
        ("red", red_or_green, True),
        ("green", red_or_green, False),
    ]
    weighted = {"openeval": {"aggregation": {"strategy": "weighted", "threshold": 0.75}}}
    cases = [
        {"id": f"c{index}", "input": answer, "expected_output": "High tide", "graders": graders}
        | ({"metadata": weighted} if len(graders) > 1 else {})
        for index, (answer, graders, _) in enumerate(table)
    ]
    results = run_in_promptfoo(write_suite(tmp_path, cases))
    assert {case_id: get_verdict(result) for case_id, result in results.items()} == {
        f"c{index}": row[2] for index, row in enumerate(table)
    }
