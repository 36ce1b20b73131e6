"""What an execution profiles, reports and keeps alive, however its work is divided."""

import gc
import weakref

import pytest

import mapengine
from mapengine.executor.conversion import run_conversion
from mapengine.executor.document_sinks import MemorySink
from mapengine.executor.options import ExecutionOptions
from mapengine.runtime.codes import Code
from support.helpers import FIXTURES, collect_problems, edit_json_file, make_key_renamer

pytestmark = pytest.mark.usefixtures("small_jobs")


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("name", "source_name", "pattern"), [("lexbench", "tasks", "task*.jsonl"), ("clawbench", "runs", "run[0-9].json")]
)
def test_each_record_is_profiled_once(jobs, name, source_name, pattern):
    contents = [mapengine.read(path) for path in (FIXTURES / name).rglob(pattern)]
    record_count = sum(len(content) if isinstance(content, list) else 1 for content in contents)
    assert mapengine.load(name).check(FIXTURES / name, jobs=jobs).records[source_name] == record_count


@pytest.mark.parametrize("jobs", [1, 2])
def test_record_in_no_row_is_profiled(workspace, jobs):
    input_directory = workspace.copy_sample("clawbench", FIXTURES)
    for path in input_directory.glob("run_cache/**/run[0-9].json"):
        edit_json_file(path, make_key_renamer("run_score", "final_run_score"))
    findings = mapengine.load("clawbench").check(input_directory, jobs=jobs).findings
    assert (("run_score",), ("final_run_score",)) in [(finding.path, finding.new_path) for finding in findings]


@pytest.mark.parametrize("jobs", [1, 2])
def test_duplicate_id_in_later_chunk_is_located(workspace, jobs):
    tasks = mapengine.read(next(FIXTURES.glob("lexbench/**/task.jsonl")))
    path = workspace.write_file("task.jsonl", [*tasks, tasks[0]])
    (problem,) = collect_problems(lambda: mapengine.load("lexbench").apply(path, jobs=jobs))
    assert problem.location == f"task.jsonl:{len(tasks) + 1}"


@pytest.mark.parametrize("jobs", [1, 2])
def test_invalid_record_in_later_chunk_is_located(workspace, jobs):
    path = workspace.write_file("rows.jsonl", [{"a": "x" * 50}] * 40 + [{}])
    (problem,) = collect_problems(lambda: workspace.load_rows_mapping("a: row.a").apply(path, jobs=jobs))
    assert (problem.code, problem.location) == (Code.FIELD_ABSENT, "rows.jsonl:41")


def test_wrong_encoding_is_reported_in_field_that_no_table_reads(workspace):
    mapping = workspace.load_mapping("""
        mapengine: 1
        sources: {rows: {files: rows.jsonl}}
        outputs: {out: {fields: {items: {for: {row: rows}, sort: row.id, rest: row}}}}
    """)
    path = workspace.write_file("rows.jsonl", b'{"id": 2}\n{"id": 1, "text": "caf\xe9"}\n')
    (problem,) = collect_problems(lambda: mapping.apply(path))
    assert problem.location == "rows.jsonl:2"
    assert "--encoding rows=" in problem.hint


def test_conversion_is_freed_without_cycle_collection(workspace):
    program = workspace.load_rows_mapping("n: row.n")._program
    options = ExecutionOptions([str(workspace.write_file("rows.jsonl", [{"n": 1}]))], {})
    gc.disable()
    try:
        context_reference = weakref.ref(run_conversion(program, options, MemorySink()).context)
        assert context_reference() is None
    finally:
        gc.enable()
