"""Random mappings and files must give the same result in several partitions as in one."""

import json
import random

import pytest

import mapengine
from mapengine.common.config import ExecutionConfig
from mapengine.converter import Converter
from support.helpers import read_documents

SMALL_PARTITIONS = ExecutionConfig(bytes_per_job=1, max_local_jobs=0, min_partition_file_bytes=0)
ONE_PARTITION = ExecutionConfig(min_partition_file_bytes=2**40)
SECRETS = ["planted9Xq7Lm2Vb8Rt4Kp", "planted3Zw6Hn1Jc5Yd0Fs"]
# Each table has the variables `run`, `a` and `b`.
RUN_LOOPS = [
    {"for": {"run": "rows"}, "let": {}},
    {"for": {"file": "files(rows)"}, "let": {"run": "records(file)[0]"}, "where": "run"},
    {"for": [{"file": "files(rows)"}, {"run": "records(file)"}], "let": {}},
]
JOINS = [
    {"join": "notes", "key": {"other.a": "a"}, "optional": True},
    {"join": "notes", "key": {"other.a": "a"}, "several": "first"},
    {"join": "rows", "key": {"other.b": "a"}, "several": "last", "optional": True},
    {"join": "rows", "key": {"other.id": "run.parent"}, "optional": True},
    {"join": "extras", "beside": "run", "optional": True},
]


def create_row_options(generator, counter_name):
    options = {
        "sort": generator.choice(["a", "b", ["b", "a"], "run.id"]),
        "distinct": generator.choice(["a", "run.id", ["a", "b"]]),
        "number": {counter_name: [generator.choice(["a", "run.id"])]},
        "skip": [{"when": "b == 1", "reason": "It is old."}],
    }
    return {key: value for key, value in options.items() if generator.random() < 0.2}


def create_outputs(generator, table_name, is_grouped):
    loop = {"for": table_name}
    if is_grouped:
        loop["let"] = {"run": "members[0].run", "b": "members[0].b"}
    loop |= create_row_options(generator, "output_number")
    fields = {"text": "run.text", "b": "b", **{name: name for name in loop.get("number", ())}}
    if generator.random() < 0.4:
        loop["let"] = {**loop.get("let", {}), "other": generator.choice(JOINS)}
        fields["other"] = {"maybe": "other.text"}
    if generator.random() < 0.5:
        output = {
            **loop,
            "name": generator.choice(["run.id", "str(a)", "run.label"]),
            "fields": {
                **fields,
                "items": {"for": {"step": "run.steps"}, "fields": {"n": "step.n", "text": "run.text"}},
            },
            "totals": {"steps": {"source": "run.step_count", "ours": "length(output.items)"}},
        }
        return {"outputs": {"out": output}}
    suite = {
        "target": "evalport.suite",
        **loop,
        "fields": {
            "id": "run.id",
            "test_cases": {"for": {"step": "run.steps"}, "fields": {"id": "str(step.n)", "input": "run.text"}},
        },
    }
    results = {
        "for": {"step": "run.steps"},
        "fields": {"test_case_id": "str(step.n)", "passed": True},
        "grades": {"check": {}},
    }
    result_set = {
        "target": "evalport.resultset",
        **loop,
        "fields": {
            "suite_id": generator.choice(["run.id", "run.parent"]),
            "run_id": "run.label",
            "started_at": {"value": "2026-01-01T00:00:00Z"},
            "metadata": {"fields": fields},
            "results": results,
        },
    }
    return {"graders": {"check": {"handler": "quiz:check"}}, "outputs": {"suite": suite, "results": result_set}}


def create_mapping(generator, extension):
    runs = generator.choice(RUN_LOOPS) | create_row_options(generator, "run_number")
    runs["let"] = runs["let"] | {"a": "run.a", "b": "run.b"}
    if generator.random() < 0.3:
        runs["let"]["joined"] = generator.choice(JOINS[:2]) | {"key": {"joined.a": "a"}}
    tables = {"runs": runs}
    if generator.random() < 0.4:
        tables["nested"] = {"for": "runs", **create_row_options(generator, "nested_number")}
    last_name = list(tables)[-1]
    is_grouped = generator.random() < 0.3
    if is_grouped:
        tables[last_name]["group"] = {"by": ["a"], "into": "members"}
    outputs = create_outputs(generator, last_name, is_grouped)
    sources = {
        "rows": {"files": f"rows.{extension}", "settings": ["config"]},
        "notes": {"files": "notes.jsonl", "settings": ["config"]},
    }
    if "extras" in json.dumps(outputs):
        sources["extras"] = {"files": "extra.json", "settings": ["config"]}
    if generator.random() < 0.3:
        sources["rows"]["unreadable"] = "missing"
    return {"mapengine": 1, "sources": sources, "tables": tables, **outputs}


def create_text_fields(generator):
    config = {"api_key": generator.choice(SECRETS)} if generator.random() < 0.15 else {}
    return {"config": config, "text": generator.choice(["plain", *(f"saw {secret}" for secret in SECRETS)])}


def create_record(generator, record_id, error_rate):
    steps = [{"n": n} for n in range(generator.randint(1, 3))]
    record = {
        "id": record_id,
        "label": record_id,
        "parent": generator.choice([record_id, "r0-0", "r1-0", "none"]),
        "a": generator.randrange(8),
        "b": generator.randrange(4),
        "steps": steps,
        "step_count": len(steps),
        **create_text_fields(generator),
    }
    if generator.random() < error_rate:
        record |= generator.choice([{key: None} for key in record] + [{"steps": []}, {"steps": [*steps, {}]}])
    return record


def write_input(workspace, generator, extension):
    error_rate = generator.choice([0, 0.25])
    for file_index in range(generator.randint(2, 4)):
        records = [create_record(generator, f"r{file_index}-{n}", error_rate) for n in range(generator.randint(1, 2))]
        path = workspace.write_file(f"in/{file_index}/rows.{extension}", records)
        if generator.random() < error_rate / 2:
            path.write_bytes(path.read_bytes()[: generator.choice([0, -9])])
        if generator.random() < 0.5:
            workspace.write_file(f"in/{file_index}/extra.json", create_text_fields(generator))
    workspace.write_file("in/notes.jsonl", [{"a": a, **create_text_fields(generator)} for a in range(8)])


def convert(mapping, config, output_directory, keep_going):
    """Return the documents and the report, or the problems. Problems are sorted, since partitions reorder them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Converter, "_config", config)
        try:
            report = mapping.write("in", out=output_directory, keep_going=keep_going, jobs=1)
        except mapengine.DataError as error:
            return {"problems": sorted(map(str, error.problems))}
    documents = read_documents(output_directory)
    documents.pop(report.rejects_file, None)
    return {**documents, **report.as_json(), "rejected": sorted(map(str, report.rejected))}


@pytest.mark.parametrize("seed", range(60))
def test_random_case_equals_one_partition(workspace, seed):
    generator = random.Random(seed)
    extension = generator.choice(["json", "jsonl"])
    mapping = workspace.load_mapping(json.dumps(create_mapping(generator, extension), indent=1))
    assert mapping._program.partition_plan
    write_input(workspace, generator, extension)
    for keep_going in (False, True):
        partitioned = convert(mapping, SMALL_PARTITIONS, f"partitioned-{keep_going}", keep_going)
        assert partitioned == convert(mapping, ONE_PARTITION, f"whole-{keep_going}", keep_going)
