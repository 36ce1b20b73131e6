"""What the acceptance script does not cover, on the real data."""

import json

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import MAPPING_NAMES, SHARED, index_results, needs_shared
from support.real_data import LEXBENCH_PATHS, find_false_alarms, iterate_real_inputs

pytestmark = needs_shared


def list_input_paths(roots):
    """Return each file and directory under `roots` that a user might pass as the only input."""
    paths = [path for root_path in roots for path in [root_path, *sorted(root_path.rglob("*"))]]
    return [path for path in paths if path.is_dir() or not path.name.endswith((".pkl.gz", ".md", ".txt"))]


@pytest.mark.parametrize("name", MAPPING_NAMES)
def test_check_reports_no_error_or_new_field(name):
    mapping = mapengine.load(name)
    findings = [finding for paths in iterate_real_inputs(name) for finding in mapping.check(*paths).findings]
    assert [str(finding.problem) for finding in findings if finding.is_error or finding.kind == "new"] == []


@pytest.mark.parametrize("name", MAPPING_NAMES)
def test_single_file_or_directory_reports_no_drift(name):
    mapping = mapengine.load(name)
    input_paths = dict.fromkeys(path for paths in iterate_real_inputs(name) for path in list_input_paths(paths))
    assert [(path, alarm) for path in input_paths for alarm in find_false_alarms(mapping, path)] == []


@pytest.mark.parametrize("path", sorted(SHARED.glob("lexbench/**/task.jsonl")), ids=lambda path: path.parent.name)
def test_single_task_reports_no_drift(path):
    mapping = mapengine.load("lexbench2" if "2.0" in path.parent.name else "lexbench")
    assert [
        alarm for task in mapengine.read(path) for alarm in find_false_alarms(mapping, records={"tasks": [task]})
    ] == []


def test_clawbench_joins_expected_runs():
    expected = json.loads((SHARED / "clawbench/expected.json").read_bytes())
    durations = {run["file"]: run["duration_ms"] for run in expected["runs"]}
    documents = {run["run_id"]: run for run in mapengine.load("clawbench").apply(SHARED / "clawbench").result_sets}
    for benchmark in expected["benchmarks"]:
        actual = [
            result["duration_ms"]
            for result in documents[benchmark["submission_id"]]["results"]
            if "duration_ms" in result
        ]
        assert sorted(actual) == sorted(durations[file] for file in benchmark["run_files"])


def test_lexbench_flags_only_stale_verdict():
    results = [
        result for run in mapengine.load("lexbench").apply(*LEXBENCH_PATHS).result_sets for result in run["results"]
    ]
    assert [
        result["test_case_id"] for result in results if "stale_verdict" in result.get("metadata", {}).get("flags", [])
    ] == ["255"]


@pytest.mark.parametrize(
    "path", sorted(SHARED.glob("lexbench/**/task*.jsonl")), ids=lambda path: str(path.relative_to(SHARED))
)
def test_lexbench_tasks_round_trip(workspace, path):
    mapping = mapengine.load("lexbench2" if "2.0" in path.parent.name else "lexbench")
    assert mapping.reverse(*mapping.apply(path).suites, out="reversed").notes == []
    assert json.dumps(mapengine.read(f"reversed/{path.name}"), sort_keys=True) == json.dumps(
        mapengine.read(path), sort_keys=True
    )


def test_clawbench_tasks_round_trip(workspace):
    mapping = mapengine.load("clawbench")
    task_directory = SHARED / "clawbench/tasks-public"
    assert mapping.reverse(*mapping.apply(task_directory).suites, out="reversed").notes == []
    paths = sorted(task_directory.glob("tier*/*.yaml"))
    assert len(paths) == 27
    for path in paths:
        task = mapengine.read(path)
        setup = task.get("setup", {})
        for parent in [*task["completion"].get("execution_checks", []), *setup.get("background_services", [])]:
            parent.pop("env", None)
        setup.pop("memory_seed", None)
        assert json.dumps(mapengine.read(f"reversed/{path.relative_to(task_directory)}"), sort_keys=True) == json.dumps(
            task, sort_keys=True
        )


@pytest.mark.parametrize(("name", "count"), [("lexbench", 265), ("lexbench2", 146)])
def test_lexbench_answers_round_trip(workspace, name, count):
    mapping = mapengine.load(name)
    reversal = mapping.reverse(*mapping.apply(*LEXBENCH_PATHS).result_sets, out="reversed")
    assert {note.code for note in reversal.notes} <= {Code.IRREVERSIBLE_SOURCE, Code.REDACTED_VALUE}
    assert len(reversal.files) == count
    for path in reversal.files:
        original = json.loads(
            (SHARED / "lexbench" / path).read_text("utf-8").replace("FAKE-KEY-NOT-REAL-0000000000000000", "***")
        )
        original.get("run_metadata", {}).pop("machine", None)
        assert json.dumps(mapengine.read(f"reversed/{path}"), sort_keys=True) == json.dumps(original, sort_keys=True)


def test_single_clawbench_record_converts():
    mapping = mapengine.load("clawbench")
    directory = SHARED / "clawbench/generated"
    assert len(mapping.apply(mapengine.read(directory / "api-only/tasks-loaded.jsonl")[0]).suites[0]["test_cases"]) == 1
    assert len(mapping.apply(mapengine.read(min(directory.glob("results/*")))).result_sets[0]["results"]) == 27
    (result,) = index_results(
        mapping.apply(mapengine.read(max(directory.glob("api-only/*crashed*")))[0]).result_sets[0]
    ).values()
    assert result["error"] == {"type": "timeout", "message": "RPC agents.create timed out after 60.0s"}
    assert {grade["score"] for grade in result["grader_results"]} == {None}


def test_source_schemas_report_no_drift():
    schemas = {"tasks": "TaskDefinition", "runs": "TaskRunResult", "submissions": "BenchmarkResult"}
    paths = {source: SHARED / f"clawbench/source-schemas/{name}.schema.json" for source, name in schemas.items()}
    assert mapengine.load("clawbench").check(schemas=paths).findings == []
    paths = {
        source: SHARED / f"lexbench/source-schemas/{name}_result.schema.json"
        for source, name in [("answers", "agent"), ("verdicts", "eval")]
    }
    assert mapengine.load("lexbench").check(schemas=paths).findings == []
