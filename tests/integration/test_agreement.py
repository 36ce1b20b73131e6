"""Differential test: the optimized paths of reading and mapping must agree with the general ones on any record."""

import json
import shutil
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

import mapengine
from mapengine.common.config import DEFAULT_CONFIG
from mapengine.compiler.program import CompiledFunction
from mapengine.executor.conversion import run_conversion
from mapengine.executor.document_sinks import DocumentSink
from mapengine.executor.mapper import EncodingOptions
from mapengine.executor.options import ExecutionOptions
from mapengine.parameters import resolve_params
from support.helpers import FIXTURES

EDGE_CASE_JSON = st.sampled_from(
    [
        *("NaN", "-Infinity", "1e999", "-0.0", "7.0", "0", "1", "9" * 30, f"-{2**63 + 1}", "true", "false", "null"),
        *('""', '"1"', '"%s %d"', '"{output}"', r'"\ud800"', r'"a\u0000\u2028\n"', '"sk-Ab3dEf6hIj9kLm2nOp5q"'),
        *("[]", "{}", "[null]", "[[1], 2]", '["a", null, 7.0]', '{"a": 1, "a": NaN}', '[{"name": 1}]'),
    ]
)
# A mutation is the index of a value, the JSON that replaces it, and whether the old value stays under a duplicate key.
MUTATIONS = st.lists(st.tuples(st.integers(0, 10**6), EDGE_CASE_JSON, st.booleans()), min_size=1, max_size=4)
BASE_SETTINGS = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
RULES = [
    'template: "{% for x in row.list %}{{ x.name }}: 100% of {{ row.n }};{% endfor %}"',
    'template: "{% for x in row.words %}{{ x | default(row.n) }}{% endfor %}"',
    "maybe: row.list[].name",
    "maybe: row.a.b.c",
    "test: row.a.b || !row.n",
    "from: row.n && 'yes' || row.words",
    "from: row.n > 1 || row.n == row.a.b.c",
    "maybe: round(row.n / 2)",
    "maybe: get(row, row.words[0])",
    "rest: row",
]
ROW = {"n": 2, "words": ["a", "b"], "list": [{"name": "x"}, {"name": 3}], "a": {"b": {"c": 2}}}


def raise_value_error(*_):
    raise ValueError


@contextmanager
def disable_optimizations():
    """Run only traced code, on whole records from the standard library's decoder, and validate each item alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(CompiledFunction, "untraced", staticmethod(raise_value_error))
        for module in ("record_reader", "record_loader"):
            patch.setattr(f"mapengine.readers.{module}.get_record_decoder", lambda _: raise_value_error)
        for module in ("registry", "json_files"):
            patch.setattr(f"mapengine.readers.formats.{module}.decode_projected", raise_value_error)
        for module in ("common.json_codec", "readers.jsonl"):
            patch.setattr(f"mapengine.{module}.decode_strict_json", raise_value_error)
        patch.setattr("mapengine.executor.mapper._BATCH_SIZE", 1)
        yield


def convert_input(mapping, input_path, config):
    """Return the documents, problems, counts and redaction counts of a conversion."""
    params = resolve_params(mapping._spec, {}, for_sample=True)
    options = ExecutionOptions([str(input_path)], params, config=config, keep_going=True)
    conversion = run_conversion(mapping._program, options, DocumentSink(EncodingOptions()))
    documents = {document.name: b"".join(document.encode_json(pretty=False)) for document in conversion.documents}
    return documents, sorted(map(str, conversion.problems)), conversion.stats.counts, conversion.stats.redaction_counts


def iterate_members(container):
    """Yield each container at any depth, with each of its keys or indexes."""
    if isinstance(container, dict | list):
        keys = container if isinstance(container, dict) else range(len(container))
        for key in keys:
            yield container, key
            yield from iterate_members(container[key])


def parse_records(text):
    is_json_lines = text.startswith('{"')
    return [json.loads(line) for line in text.splitlines() if line] if is_json_lines else [json.loads(text)]


def write_mutated_files(original_texts, mutations):
    """Write each file of `original_texts`, with some values replaced by raw JSON."""
    records_by_path = {path: parse_records(text) for path, text in original_texts.items()}
    records = [record for file_records in records_by_path.values() for record in file_records]
    members = [member for record in records for member in iterate_members(record)]
    json_by_placeholder = {}
    for number, (member_index, raw_json, duplicates_key) in enumerate(mutations):
        container, key = members[member_index % len(members)]
        if duplicates_key and isinstance(key, str):
            raw_json = f"{json.dumps(container[key])}, {json.dumps(key)}: {raw_json}"
        container[key] = f"<{number}>"
        json_by_placeholder[f'"<{number}>"'] = raw_json
    for path, file_records in records_by_path.items():
        text = "".join(json.dumps(record) + "\n" for record in file_records)
        for placeholder in reversed(json_by_placeholder):
            text = text.replace(placeholder, json_by_placeholder[placeholder])
        path.write_text(text)


def assert_agreement(mapping, input_path, original_texts, config, example_count):
    @seed(15)
    @settings(BASE_SETTINGS, max_examples=example_count)
    @given(MUTATIONS)
    def check_mutations(mutations):
        write_mutated_files(original_texts, mutations)
        optimized_result = convert_input(mapping, input_path, config)
        with disable_optimizations():
            assert optimized_result == convert_input(mapping, input_path, DEFAULT_CONFIG)

    check_mutations()


@pytest.mark.parametrize("name", ["lexbench", "clawbench", "inspect", "lm-eval"])
def test_bundled_mapping_agrees_on_edge_cases(tmp_path, small_jobs, name):
    input_directory = shutil.copytree(FIXTURES / name, tmp_path / name)
    texts = {path: path.read_text("utf-8") for path in sorted(input_directory.rglob("*.json*"))}
    object_texts = {path: text for path, text in texts.items() if text.rstrip().endswith("}") and "\u2028" not in text}
    assert_agreement(mapengine.load(name), input_directory, object_texts, small_jobs, example_count=60)


@pytest.mark.parametrize("rule", RULES)
def test_inlined_code_agrees_on_edge_cases(workspace, rule):
    mapping = workspace.load_rows_mapping(f"field:\n  {rule}")
    path = workspace.write_file("input/rows.jsonl", [ROW] * 2)
    assert_agreement(mapping, path, {path: path.read_text()}, DEFAULT_CONFIG, example_count=150)
