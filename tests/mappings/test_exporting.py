"""The mappings that read EvalPort. `upstream/test_loop.py` runs what they write in the real tools."""

import json
import random

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import FIXTURES, IMPORTER_NAMES, SHARED, collect_problems, needs_shared

EXPORTER_NAMES = ["to-table", "to-inspect", "to-promptfoo"]
HUMAN_GRADER = {"id": "eye", "type": "human"}
REQUIRED_KEYS = {
    "version",
    "id",
    "test_cases",
    "input",
    "graders",
    "type",
    "params",
    "suite_id",
    "run_id",
    "started_at",
}
REQUIRED_KEYS |= {"results", "test_case_id", "grader_results", "passed", "grader_id", "score", "group_id"}


def export_items(name, *paths, **options):
    """Apply the mapping `name`, and return the items of each document."""
    documents = mapengine.load(name).apply(*paths, **options).documents.values()
    return [list(document.values())[-1] for document in documents]


def get_validation_problem(name, path):
    """Return the problem by which the mapping `name` rejects the invalid EvalPort at `path`."""
    problems = collect_problems(lambda: export_items(name, path))
    (problem,) = [problem for problem in problems if problem.code == Code.INVALID_EVALPORT_INPUT]
    return problem


def write_suite(workspace, *cases, **fields):
    cases = [{"id": str(index), "input": "Why?", "graders": [HUMAN_GRADER]} | case for index, case in enumerate(cases)]
    return workspace.write_file("in/suite.json", {"version": "1.0.0", "id": "quiz", "test_cases": cases} | fields)


def write_result_set(workspace, grader_ids_by_case, **fields):
    results = []
    for case_id, grader_ids in grader_ids_by_case.items():
        grades = [{"grader_id": grader_id, "type": "code", "score": 1, "passed": True} for grader_id in grader_ids]
        results.append({"test_case_id": case_id, "passed": True, "grader_results": grades})
    header = {"version": "1.0.0", "suite_id": "quiz", "run_id": "r", "started_at": "2026-03-01T09:00:00Z"}
    return workspace.write_file("in/run.json", header | {"results": results} | fields)


@pytest.mark.parametrize("name", IMPORTER_NAMES)
def test_documents_of_every_importer_export_completely(name):
    directory = FIXTURES / "expected" / name
    cases = [case for path in directory.glob("*.suite.json") for case in mapengine.read(path)["test_cases"]]
    summaries = {path.name: mapengine.read(path)["summary"] for path in directory.glob("*.results.json")}

    results, runs = export_items("to-table", directory)
    assert len(results) == sum(summary["total"] for summary in summaries.values())
    assert {run["file"]: (run["passed"], run["failed"], run["unscored"]) for run in runs} == {
        file_name: (summary["passed"], summary["failed"], summary["skipped"])
        for file_name, summary in summaries.items()
    }

    samples = [sample for dataset in export_items("to-inspect", directory) for sample in dataset]
    assert sorted(sample["id"] for sample in samples) == sorted(case["id"] for case in cases)

    tests = [test for config in export_items("to-promptfoo", directory) for test in config]
    assertions = [assertion for test in tests for assertion in test["assert"] if "metric" in assertion]
    unsupported_graders = [grader for test in tests for grader in test["metadata"]["evalport"].get("not_run", [])]
    assert len(assertions) + len(unsupported_graders) == sum(len(case["graders"]) for case in cases)
    assert all(test["assert"] for test in tests)


def vary_document(value, rng, key=""):
    """Return a valid variant of `value`, with optional fields dropped and keys reordered.

    Free-form objects get keys that resemble the standard ones.
    """
    if isinstance(value, list):
        return [vary_document(element, rng) for element in value]
    if key in ("metadata", "extra"):
        names = ["choice", "choices", "tags", "provider", "metadata", "open_eval", "lm-eval", "duration_ms", "error"]
        members = {name: rng.choice([1, "a", ["a"], {"model": "m"}]) for name in rng.sample(names, 3)}
        return rng.choice([members, {"tool": members}, {"openeval": members}])
    if key == "params":
        return value | rng.choice([{}, {"thresholds": 1}, {"inner": value}])
    if key.endswith(("_ms", "weight")):
        return value * rng.choice([1, 1000, 100_000])
    if not isinstance(value, dict):
        return value
    if value.get("type") == "custom":
        value = value | {"type": rng.choice(["exact-match", "Contains", "regexp", "llm-judge"])}
    if "test_case_id" in value or "input" in value:
        value = value | {"metadata": {}}
    retained_keys = [name for name in value if name in REQUIRED_KEYS or rng.random() < 0.6]
    return {name: vary_document(value[name], rng, name) for name in rng.sample(retained_keys, len(retained_keys))}


@pytest.mark.parametrize("name", EXPORTER_NAMES)
def test_valid_variants_raise_no_drift_error(workspace, name):
    mapping = mapengine.load(name)
    for seed in range(40):
        for file_name in ("harbour.suite.json", "heron.results.json"):
            document = mapengine.read(FIXTURES / "evalport" / file_name)
            workspace.write_file(f"in/{file_name}", vary_document(document, random.Random(seed)))
        assert mapping.apply("in").documents


@needs_shared
def test_conformance_result_sets_export(workspace):
    for name in ("multi_attempt_resultset_valid", "partial_resultset_resumable_run"):
        fixture = json.loads((SHARED / f"evalport/conformance/{name}.json").read_bytes())
        workspace.write_file(f"in/{name}.json", fixture["document"])
    results, runs = export_items("to-table", "in")
    assert [row["attempt"] for row in results] == [1, 2, 3, 1, 1]
    assert [(row["passed"], row["partial"]) for row in runs] == [(2, False), (1, True)]


@pytest.mark.parametrize("name", EXPORTER_NAMES)
def test_later_major_version_is_detected_but_rejected(workspace, name):
    write_suite(workspace, {}, version="2.0.0")
    write_result_set(workspace, {"0": ["eye"]})
    assert '"2"' in [problem.value for problem in collect_problems(lambda: export_items(name, "in"))]
    assert name in mapengine.detect("in")


def test_per_case_grader_ids_share_column(workspace):
    input_path = write_result_set(workspace, {"1": ["gr_1", "judge_1", "f1"], "2": ["gr_1", "judge_2", "judge"]})
    assert [list(row["score"]) for row in export_items("to-table", input_path)[0]] == [
        ["gr_1", "judge", "f1"],
        ["gr_1", "judge", "judge#2"],
    ]
    assert list(export_items("to-table", input_path, params={"graders": "type"})[0][0]["score"]) == [
        "code",
        "code#2",
        "code#3",
    ]


def test_contradictory_summary_is_reported(workspace):
    report = mapengine.load("to-table").apply(write_result_set(workspace, {"1": ["eye"]}, summary={"passed": 5})).report
    assert [(total.source, total.actual, total.matches) for total in report.documents[1].totals] == [(5, 1, False)]


@pytest.mark.parametrize(
    ("reference", "metadata", "target"),
    [
        ("A", {"choices": ["B", "A"]}, "A"),
        ("flow", {"tool": {"choices": [" ebb", " flow"]}}, "B"),
        ("1", {"choices": ["1", "2"]}, "A"),
        ("1", {"choices": ["1", "2"], "lm_eval": {}}, "B"),
        ("A\nB", {"choices": ["ebb", "flow"]}, ["A", "B"]),
        ('["flow", "ebb"]', {"choices": ["ebb", "slack", "flow"]}, ["A", "C"]),
        ("slack", {"choices": ["ebb", "flow"]}, "slack"),
        ("flow", {"choices": ["", "flow"]}, "flow"),
    ],
)
def test_choice_target_becomes_letter(workspace, reference, metadata, target):
    suite_path = write_suite(workspace, {"expected_output": reference, "metadata": metadata})
    ((sample,),) = export_items("to-inspect", suite_path)
    assert sample["target"] == target


@pytest.mark.parametrize("name", ["to-inspect", "to-promptfoo"])
def test_eval_content_is_exact(workspace, name):
    code = "login(password=testpass) in /home/alice/app"
    graders = [{"id": "a", "type": "exact_match"}, {"id": "b", "type": "contains", "params": {"substring": code}}]
    judge = {"id": "c", "type": "llm_judge", "params": {"model": "owl", "prompt": code + " {input} {context} {output}"}}
    case = {"input": code, "expected_output": code, "context": [code], "graders": [*graders, "c"]}
    text = json.dumps(export_items(name, write_suite(workspace, case, case | {"input": [code, code]}, graders=[judge])))
    assert text.count("login(") == text.count(code) > 9


@pytest.mark.parametrize("name", ["to-inspect", "to-promptfoo"])
def test_unsupported_grader_is_counted_and_undefined_grader_fails(workspace, name):
    report = mapengine.load(name).apply(write_suite(workspace, {}, {"graders": ["eye"]}, graders=[HUMAN_GRADER])).report
    assert report.documents[0].details["graders with no equivalent"].startswith("2 human")
    input_path = write_suite(workspace, {"graders": ["ear"]}, graders=[HUMAN_GRADER])
    assert "`test_cases[0].graders[0]`" in get_validation_problem(name, input_path).message
    problem = collect_problems(lambda: export_items(name, input_path, params={"validate": False}))[0]
    assert problem.code != Code.INVALID_EVALPORT_INPUT
    assert "ear" in problem.value


def make_result(score=1, passed=True, **fields):
    grade = {"grader_id": "eye", "type": "human", "score": score, "passed": passed and score is not None}
    return {"test_case_id": "1", "passed": passed, "grader_results": [grade]} | fields


@pytest.mark.parametrize(
    ("results", "error_path"),
    [
        ([make_result(), make_result(7)], "results[1].grader_results[0].score"),
        ([make_result(float("nan"))], "results[0].grader_results[0].score"),
        ([make_result(None)], "results[0].passed"),
        ([make_result(attempt=1), make_result(attempt=1)], "results[1].attempt"),
        ([make_result(completed_at="2026-03-01T09:00:00")], "results[0].completed_at"),
        ([make_result(actual_output=["a"])], "results[0].actual_output"),
        ([], "results"),
    ],
)
def test_invalid_result_set_is_rejected_with_path(workspace, results, error_path):
    problem = get_validation_problem("to-table", write_result_set(workspace, {}, results=results))
    assert f"`{error_path}`" in problem.message
    assert problem.location == "in/run.json"


@pytest.mark.parametrize("name", ["to-inspect", "to-promptfoo"])
@pytest.mark.parametrize(
    ("case", "error_path"), [({"input": ""}, "input"), ({"id": "0"}, "id"), ({"tags": [1]}, "tags[0]")]
)
def test_invalid_suite_is_rejected_with_path(workspace, name, case, error_path):
    assert f"`test_cases[1].{error_path}`" in get_validation_problem(name, write_suite(workspace, {}, case)).message


def test_empty_input_is_skipped_without_validation(workspace):
    report = (
        mapengine.load("to-inspect").apply(write_suite(workspace, {}, {"input": ""}), params={"validate": False}).report
    )
    assert [entry.count for entry in report.skipped] == [1]
    assert list(report.documents[0].counts.values()) == [1]


def test_nulls_unknown_keys_and_unnumbered_attempts_are_accepted(workspace):
    results = [make_result(error=None, verdict="pass"), make_result(0, False, attempt=None, error={"code": 429})]
    table, _ = export_items("to-table", write_result_set(workspace, {}, results=results, provider=None, summary=None))
    assert [(row["attempt"], row.get("error")) for row in table] == [(1, None), (2, "429")]


def test_test_cases_file_in_parent_directory_is_read_with_locations(workspace):
    cases = [{"id": case_id, "input": "Why?", "graders": [HUMAN_GRADER]} for case_id in "ab"]
    workspace.write_file(
        "in/a/b/suite.json", {"version": "1.0.0", "id": "quiz", "test_cases_file": "../../data/cases.jsonl"}
    )
    workspace.write_file("in/data/cases.jsonl", cases)
    assert [sample["id"] for sample in export_items("to-inspect", "in")[0]] == ["a", "b"]
    workspace.write_file("in/data/cases.jsonl", [*cases, cases[0]])
    assert get_validation_problem("to-inspect", "in").location == "in/data/cases.jsonl:3"


def test_judge_needs_prompt_and_numeric_threshold(workspace):
    suite_path = write_suite(workspace, {"graders": [{"id": "j", "type": "model graded"}]})
    report = mapengine.load("to-promptfoo").apply(suite_path).report
    assert report.documents[0].details["graders with no equivalent"] == "1 model graded"
    judge = {"id": "j", "type": "llm_judge", "params": {"model": "owl", "prompt": "{output}", "threshold": "high"}}
    write_suite(workspace, {"graders": [judge]})
    assert collect_problems(lambda: export_items("to-promptfoo", suite_path))[0].value == '"high"'


def test_import_and_export_share_output_directory(workspace):
    for _ in range(2):
        workspace.run_command("apply", "lexbench", FIXTURES / "lexbench")
        assert [workspace.run_command("apply", name, "out").returncode for name in EXPORTER_NAMES] == [0, 0, 0]
    exported_names = [path.name for path in (workspace.path / "out").glob("[!.]*") if path.suffix != ".json"]
    stem = "LexBench-Browser-all"
    assert sorted(exported_names) == [f"{stem}.inspect.jsonl", f"{stem}.promptfoo.yaml", "results.csv", "runs.csv"]
