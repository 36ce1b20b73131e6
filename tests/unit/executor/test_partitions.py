"""Several partitions must give the documents, report and drift findings that one partition gives."""

import os
from dataclasses import replace

import pytest

import mapengine
from mapengine.common.config import ExecutionConfig
from mapengine.converter import Converter
from mapengine.executor.document_sinks import ReplaySink
from mapengine.executor.execution import execute
from mapengine.executor.options import ExecutionOptions
from mapengine.executor.sinks import Sink
from mapengine.parameters import resolve_params
from mapengine.runtime.codes import Code
from support.helpers import MAPPING_NAMES, collect_problems, get_sample_directory, read_documents

SMALL_PARTITIONS = ExecutionConfig(bytes_per_job=1, max_local_jobs=0, min_partition_file_bytes=0)
ONE_PARTITION = replace(SMALL_PARTITIONS, bytes_per_job=2**20, min_partition_file_bytes=2**40)
PARTITIONED_MAPPING_NAMES = [name for name in MAPPING_NAMES if mapengine.load(name)._program.partition_plan]
MAPPING = """
mapengine: 1
sources:
  rows: {{files: "*.jsonl"}}
  notes: {{files: notes.json}}
tables:
  runs:
    for: {{file: files(rows)}}
    let: {{first: "records(file)[0]", note: {{join: notes, key: {{note.run: first.run}}, optional: true}}}}
    {table_option}
outputs:
  out:
    for: runs
    {output_option}
    name: first.name
    fields:
      note: {{maybe: note.text}}
      items: {{for: {{row: records(file)}}, where: row.n < 8, rest: row}}
"""
JOIN_ON_RUN = "let: {same: {join: runs, key: {same.first.run: first.run}, several: first}}"
JOIN_ON_NAME = "let: {other: {join: runs, key: {other.first.run: first.name}, optional: true}}"
INVALID_ROWS = [{"run": "v", "name": "d", "n": 1}, {"run": "v", "name": "d", "n": "one"}]


@pytest.fixture(autouse=True)
def small_partitions(monkeypatch):
    monkeypatch.setattr(Converter, "_config", SMALL_PARTITIONS)


class FileNameSink(Sink):
    """Records the file names of each partition that is processed."""

    def __init__(self):
        self.partitions = []

    def process_partition(self, partition):
        context = partition.context
        files = context.get_files(context.program.partition_plan.source_name)
        self.partitions.append([os.path.basename(file["path"]) for file in files])
        return [(plan, None) for plan in partition.documents]


def list_partitions(mapping, *paths):
    """Return the file names of each partition, in the order in which they ran."""
    sink = FileNameSink()
    params = resolve_params(mapping._spec, {}, for_sample=True)
    execute(mapping._program, ExecutionOptions(list(map(str, paths)), params, config=SMALL_PARTITIONS), sink)
    return sink.partitions


def collect_results(mapping, path, config, output_directory, **options):
    """Return what `write`, `check` and `apply` give under `config`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Converter, "_config", config)
        report = mapping.write(path, out=output_directory, **options)
        check_report = mapping.check(path)
        return {
            "files": read_documents(output_directory),
            "report": report,
            "record_counts": check_report.records,
            "findings": [finding.problem.message for finding in check_report.findings],
            "documents": list(mapping.apply(path, **options).documents.items()),
        }


def assert_equals_one_partition(mapping, path, **options):
    partitioned = collect_results(mapping, path, SMALL_PARTITIONS, "partitioned", **options)
    assert partitioned == collect_results(mapping, path, ONE_PARTITION, "whole", **options)
    return partitioned


def create_runs(workspace, table_option="", output_option="", names="cab", run_ids="xyz"):
    """Write a file for each of `names` and `run_ids`, and return the mapping."""
    for index, (name, run_id) in enumerate(zip(names, run_ids, strict=True)):
        workspace.write_file(f"in/{index}.jsonl", [{"run": run_id, "name": name, "n": n} for n in range(10)])
    workspace.write_file("in/notes.json", [{"run": "y", "text": "late"}, {"run": "w", "text": "lost"}])
    return workspace.load_mapping(MAPPING.format(table_option=table_option, output_option=output_option))


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("name", PARTITIONED_MAPPING_NAMES)
def test_bundled_mapping_equals_one_partition(workspace, name, jobs):
    mapping = mapengine.load(name)
    assert_equals_one_partition(mapping, mapping.sample, jobs=jobs)


@pytest.mark.parametrize(("name", "pattern"), [("inspect", "[cr]*s.*"), ("lm-eval", "*_2026*")])
def test_independent_logs_run_once_each(name, pattern):
    partitions = list_partitions(mapengine.load(name), *get_sample_directory(name).rglob(pattern))
    assert len(partitions) > 1
    assert {len(file_names) for file_names in partitions} == {1}


@pytest.mark.parametrize(
    ("table_option", "output_option", "run_ids", "rerun_indexes"),
    [
        ("", "", "xyz", []),
        ("sort: first.name", "", "xyz", []),
        ("sort: first.run", "", "xyy", []),
        ("distinct: first.run", "", "xyz", []),
        ("distinct: first.run", "", "xyx", [0, 2]),
        ("distinct: first.run", "", "xxx", [0, 1, 2]),
        ("number: {turn: [first.run]}", "where: turn == 1", "xyz", []),
        ("number: {turn: [first.run]}", "where: turn == 1", "zyz", [0, 2]),
        ("skip: [{when: first.run == 'x', reason: Old.}]", "", "xyz", []),
        ("", JOIN_ON_RUN, "xyz", []),
        ("", JOIN_ON_RUN, "xxz", [0, 1]),
        ("", JOIN_ON_NAME, "xyc", [0, 2]),
        # The third file has no document, so it offers its key to a join that it never runs.
        ("", f"{JOIN_ON_NAME}\n    where: first.name != 'b'", "xyc", [0, 2]),
    ],
)
def test_only_conflicting_partitions_run_again(workspace, table_option, output_option, run_ids, rerun_indexes):
    mapping = create_runs(workspace, table_option, output_option, run_ids=run_ids)
    reruns = [[f"{index}.jsonl" for index in rerun_indexes]] if rerun_indexes else []
    assert list_partitions(mapping, "in") == [["0.jsonl"], ["1.jsonl"], ["2.jsonl"], *reruns]
    assert_equals_one_partition(mapping, "in")


@pytest.mark.parametrize("jobs", [1, 2])
def test_interleaved_documents_keep_their_order(workspace, jobs):
    for index, names in enumerate(["ad", "be", "z"]):
        workspace.write_file(f"in/{index}.jsonl", [{"name": name} for name in names])
    mapping = workspace.load_mapping("""
        mapengine: 1
        sources: {rows: {files: "*.jsonl"}}
        outputs: {out: {for: {row: rows}, sort: row.name, name: row.name, fields: {name: row.name}}}
    """)
    assert list_partitions(mapping, "in")[3:] == [["0.jsonl", "1.jsonl"]]
    assert list(mapping.apply("in", jobs=jobs).documents) == [f"{name}.json" for name in "abdez"]


def test_integer_key_conflicts_with_its_string(workspace):
    mapping = create_runs(workspace, output_option=JOIN_ON_NAME, names=["7", "a", "b"], run_ids=["x", "y", 7])
    assert list_partitions(mapping, "in")[3:] == [["0.jsonl", "2.jsonl"]]


def test_docs_examples_come_from_first_partitions(workspace):
    mapping = create_runs(workspace)
    page = mapping.docs("in")
    assert "before and after" in page
    assert page == mapping.docs("in/0.jsonl", "in/1.jsonl", "in/notes.json")


def test_equal_document_names_are_numbered_across_partitions(workspace):
    assert list(create_runs(workspace, names="aAb").apply("in").documents) == ["a.json", "A-2.json", "b.json"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_partition_error_is_located_and_leaves_no_output(workspace, jobs):
    mapping = create_runs(workspace)
    workspace.write_file("in/3.jsonl", INVALID_ROWS)
    (problem,) = collect_problems(lambda: mapping.write("in", out="out", jobs=jobs))
    assert problem.location == "in/3.jsonl:2"
    assert problem.code is not Code.WORKER_FAILED
    assert not os.path.exists("out")


@pytest.mark.parametrize("jobs", [1, 2])
def test_rejected_record_marks_documents_of_all_partitions(workspace, jobs):
    input_directory = workspace.copy_sample("inspect", get_sample_directory("inspect").parent)
    (input_directory / "truncated.eval").write_bytes((input_directory / "riddles.eval").read_bytes()[:500])
    results = assert_equals_one_partition(mapengine.load("inspect"), input_directory, keep_going=True, jobs=jobs)
    assert len(results["report"].rejected) == 1
    result_sets = [document for _, document in results["documents"] if "results" in document]
    assert len(result_sets) > 1
    assert all(result_set["metadata"]["openeval"]["partial"] for result_set in result_sets)


@pytest.mark.parametrize(
    "output_option",
    ["let: {size: length(runs)}", "let: {any: {join: runs, several: first}}", "let: {all: 'files(rows)'}"],
)
def test_rule_that_reads_all_rows_prevents_partitions(workspace, output_option):
    assert create_runs(workspace, output_option=output_option)._program.partition_plan is None


@pytest.mark.parametrize("jobs", [1, 2])
def test_indirect_source_secrets_are_redacted_in_all_partitions(workspace, jobs):
    secret = "planted9Xq7Lm2Vb8Rt4Kp"
    workspace.write_file("in/0.jsonl", [{"config": {}, "log": f"saw {secret}"}])
    workspace.write_file("in/1.jsonl", [{"config": {"api_key": secret}, "log": "plain"}])
    mapping = workspace.load_mapping("""
        mapengine: 1
        sources: {rows: {files: "*.jsonl", settings: [config]}}
        outputs: {out: {for: {file: files(rows)}, fields: {log: "records(file)[0].log"}}}
    """)
    results = assert_equals_one_partition(mapping, "in", jobs=jobs)
    assert [document["log"] for _, document in results["documents"]] == ["saw ***", "plain"]


def test_invalid_join_candidate_is_reported_by_another_partition(workspace):
    workspace.write_file("in/0.jsonl", [{"n": 0}])
    workspace.write_file("in/1.jsonl", [{"n": 1, "id": 1}])
    mapping = workspace.load_mapping("""
        mapengine: 1
        sources: {rows: {files: "*.jsonl"}}
        outputs:
          out: {for: {row: rows}, where: row.id, let: {other: {join: rows, key: {other.id: row.n}}}, fields: {n: other.n}}
    """)
    (problem,) = collect_problems(lambda: mapping.apply("in"))
    assert problem.location == "in/0.jsonl:1"


def test_first_documents_retain_their_rows(workspace):
    mapping = create_runs(workspace, "sort: first.name", names="cba")
    result = execute(mapping._program, ExecutionOptions(["in"], {}, config=SMALL_PARTITIONS), ReplaySink())
    assert [document.name for document in result.outputs if document.plan] == ["a.json", "b.json"]


def test_unreferenced_shared_source_is_not_read(workspace):
    for index in range(2):
        workspace.write_file(f"in/{index}/rows.jsonl", [{"n": index}])
    workspace.write_file("in/notes.jsonl", '{"n": 1}\n{"n":\n')
    mapping = workspace.load_mapping("""
        mapengine: 1
        sources: {rows: {files: rows.jsonl}, notes: {files: notes.jsonl}}
        outputs: {out: {for: {row: rows}, fields: {n: row.n}}}
    """)
    assert assert_equals_one_partition(mapping, "in")["record_counts"] == {"rows": 2}
