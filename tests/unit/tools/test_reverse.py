import json

import pytest
import yaml

import mapengine
from mapengine.runtime.codes import Code
from mapengine.tools.reverse.slices import ITEMS_PER_SLICE, MIN_SLICED_BYTES
from support.helpers import FIXTURES, collect_problems, convert_sample, get_error_codes, read_files

TASKS_PATH = FIXTURES / "lexbench/data/LexBench-Browser/task.jsonl"


@pytest.fixture
def lexbench():
    return mapengine.load("lexbench")


@pytest.fixture
def suite(lexbench):
    (document,) = lexbench.apply(TASKS_PATH).suites
    return document


def list_edited_fields(reversal):
    return [note.message.split("`")[1] for note in reversal.notes if note.code == Code.IRREVERSIBLE_EDIT]


def load_rest_mapping(workspace, layout, more_fields=""):
    """Return a mapping whose items keep the `rest` of their row, and whose rows are written back to `layout`."""
    text = workspace.load_rows_mapping(f"{more_fields}\nrow: {{rest: row}}").text
    return workspace.load_mapping(text.replace('"rows.*"', f'"rows.*", layout: "{layout}"'))


def make_document(*records):
    return {"items": [{"row": record} for record in records]}


def test_round_trip_preserves_types_and_unknown_keys(workspace):
    tasks = [task | {"new": {"n": 1.0, "none": None, "big": 10**30}} for task in mapengine.read(TASKS_PATH)]
    workspace.run_command("apply", "lexbench", workspace.write_file("task_mine.jsonl", tasks))
    process = workspace.run_command("reverse", "lexbench", "out/LexBench-Browser-mine.suite.json", "-o", "back")
    assert (process.returncode, process.stderr) == (0, "")
    assert json.dumps(mapengine.read("back/task_mine.jsonl"), sort_keys=True) == json.dumps(tasks, sort_keys=True)
    assert workspace.run_command("apply", "lexbench", "back", "-o", "again").returncode == 0


def test_edit_is_reversed_or_reported(lexbench, suite):
    case = suite["test_cases"][1]
    case["input"] = "A new question."
    case["tags"][0] = "edited"
    reversal = lexbench.reverse(suite)
    assert reversal.records[1] == mapengine.read(TASKS_PATH)[1] | {"query": "A new question."}
    assert [(note.code, note.message, note.location) for note in reversal.notes] == [
        (Code.IRREVERSIBLE_EDIT, "An edit to `tags[]` cannot be reversed.", "document 1 (3)")
    ]


def test_edited_id_keeps_type(lexbench, suite):
    suite["test_cases"][0]["id"] = "70"
    assert lexbench.reverse(suite).records[0]["id"] == 70


def test_integral_float_id_stays_float(lexbench):
    reversal = lexbench.reverse(*lexbench.apply(mapengine.read(TASKS_PATH)[0] | {"id": 7.0}).suites)
    assert (repr(reversal.records[0]["id"]), reversal.notes) == ("7.0", [])


def test_edit_to_value_from_table_is_reported():
    mapping = mapengine.load("clawbench")
    (suite,) = mapping.apply(FIXTURES / "clawbench/tasks-public").suites
    assert mapping.reverse(suite).notes == []
    grader_params = [grader.get("params", {}) for grader in suite["test_cases"][0]["graders"] if type(grader) is dict]
    next(params for params in grader_params if "command" in params)["command"] = "true"
    assert list_edited_fields(mapping.reverse(suite)) == ["graders[].params.command"]


def test_header_edit_is_reported():
    mapping = mapengine.load("clawbench")
    (suite,) = convert_sample(mapping).suites
    assert mapping.reverse(suite).notes == []
    suite["name"] = "edited"
    suite["graders"][0]["weight"] = 7
    reversal = mapping.reverse(suite)
    assert sorted(list_edited_fields(reversal)) == ["graders[].weight", "name"]
    assert [field for field in reversal.unchecked if field.startswith("Suite.")] == ["Suite.id"]


def test_injective_lookup_table_is_inverted(workspace):
    mapping = load_rest_mapping(workspace, "rows.csv", "side: {from: row.side, values: {l: left, r: right}}")
    document = mapping.apply({"side": "l", "n": "1"}).documents["out.json"]
    document["items"][0]["side"] = "right"
    mapping.reverse(document, out="back")
    assert (workspace.path / "back/rows.csv").read_bytes() == b"side,n\r\nr,1\r\n"
    document["items"][0]["side"] = "middle"
    assert mapping.reverse(document).notes[0].code == Code.FIELD_NOT_RESTORED


def test_answer_is_reversed_and_edited_verdict_is_reported(lexbench):
    result_set = convert_sample(lexbench).result_sets[0]
    result_set["results"][0] |= {"actual_output": "Edited.", "passed": False}
    reversal = lexbench.reverse(result_set)
    path = "experiments/LexBench-Browser/All/browser-use/example/heron-large/20260301_100000/tasks/7/result.json"
    original = mapengine.read(FIXTURES / "lexbench" / path)
    assert reversal.files[path] == [original | {"answer": "Edited.", "run_metadata": {}}]
    assert len(reversal.files) == 5
    assert list_edited_fields(reversal) == ["passed"]


def test_suite_of_other_producer_gives_copied_fields(lexbench):
    reversal = lexbench.reverse({"id": "other", "test_cases": [{"id": "a", "input": "Why?", "graders": ["g"]}]})
    assert reversal.files == {"task.jsonl": [{"id": "a", "query": "Why?"}]}
    assert reversal.notes[0].code == Code.FIELD_NOT_RESTORED
    assert "difficulty, domain, language" in reversal.notes[0].message


@pytest.mark.parametrize(("name", "subject"), [("browsergym", "`summaries`"), ("clawbench", "`transcript`")])
def test_irreversible_source_writes_nothing(workspace, name, subject):
    mapping = mapengine.load(name)
    *warnings, error = collect_problems(lambda: mapping.reverse(*convert_sample(mapping).result_sets, out="back"))
    assert {warning.code for warning in warnings} == {Code.IRREVERSIBLE_SOURCE}
    assert any(subject in warning.message for warning in warnings)
    assert error.code == Code.NOTHING_TO_REVERSE
    assert not (workspace.path / "back").exists()


@pytest.mark.parametrize("document", [{"other": []}, {"items": [1]}])
def test_unrecognized_document_is_rejected(workspace, document):
    mapping = load_rest_mapping(workspace, "rows.jsonl")
    assert get_error_codes(lambda: mapping.reverse(document)) == [Code.UNRECOGNIZED_DOCUMENT]


def test_path_from_document_stays_inside_output_directory(workspace, lexbench, suite):
    suite["metadata"]["lexbench"]["task_file"] = "/../../task.jsonl"
    lexbench.reverse(suite, out="deep/back")
    assert [path for path in read_files(".") if "task" in path] == ["deep/back/_../_../task.jsonl"]


def test_original_file_is_not_overwritten(workspace, lexbench):
    original = workspace.write_file("task.jsonl", TASKS_PATH.read_bytes() + b"\n")
    assert get_error_codes(lambda: lexbench.reverse(*lexbench.apply(original).suites, out=".")) == [Code.OUTPUT_EXISTS]


def test_colliding_path_gets_numbered_directory_unless_content_is_equal(workspace):
    documents = [make_document({"n": n}) for n in (1, 2, 1)]
    reversal = load_rest_mapping(workspace, "rows.jsonl").reverse(*documents)
    assert reversal.files == {"rows.jsonl": [{"n": 1}], "2/rows.jsonl": [{"n": 2}]}
    assert [note.code for note in reversal.notes] == [Code.PATH_COLLISION]


def test_unchecked_fields_are_listed(lexbench):
    unchecked_fields = lexbench.reverse(convert_sample(lexbench).result_sets[0]).unchecked
    assert {"ResultSet.run_id", "results[].test_case_id"} <= set(unchecked_fields)
    assert "results[].actual_output" not in unchecked_fields


def test_redacted_value_is_reported_but_markdown_is_not(lexbench):
    task = mapengine.read(TASKS_PATH)[0] | {"query": "Find ***this*** one.", "login": {"password": "planted9Xq2"}}
    (note,) = lexbench.reverse(*lexbench.apply(task).suites).notes
    assert note.code == Code.REDACTED_VALUE
    assert "`login.password`" in note.message


@pytest.mark.parametrize("file_name", ["rows.csv", "rows.tsv", "rows.yaml", "rows.json", "rows.jsonl.gz"])
def test_written_file_reads_back_unaltered(workspace, file_name):
    records = [{"cell": "=1+1", "text": 'a,\t"b"\nc'}, {"cell": "1e3", "text": "no"}]
    load_rest_mapping(workspace, file_name).reverse(make_document(*records), out="back")
    assert mapengine.read(f"back/{file_name}") == records


def test_yaml_keeps_non_finite_numbers(workspace):
    record = {"values": [float("nan"), float("inf"), float("-inf")]}
    load_rest_mapping(workspace, "rows.yaml").reverse(workspace.write_file("d.json", make_document(record)), out="back")
    assert json.dumps(yaml.safe_load(read_files("back")["rows.yaml"])) == json.dumps(record)


def test_unwritable_format_is_rejected(workspace):
    mapping = load_rest_mapping(workspace, "rows.pkl")
    assert get_error_codes(lambda: mapping.reverse(make_document({"n": 1}), out="back")) == [Code.UNWRITABLE_FORMAT]


@pytest.mark.parametrize("prefix", ["r" * 120, "r" * 300, "\u96c6" * 99])
def test_long_file_names_stay_distinct_and_keep_extension(workspace, prefix):
    records = [{"name": f"{prefix}1"}, {"name": f"{prefix}2"}]
    mapping = load_rest_mapping(workspace, "{{ record.name }}/{{ record.name }}.jsonl")
    mapping.reverse(make_document(*records), out="back")
    paths = list((workspace.path / "back").glob("*/*.jsonl"))
    assert sorted(json.loads(path.read_bytes())["name"] for path in paths) == [record["name"] for record in records]


def test_long_file_name_within_limit_is_not_shortened(workspace):
    reversal = load_rest_mapping(workspace, "{{ record.name }}.jsonl").reverse(make_document({"name": "r" * 120}))
    assert list(reversal.files) == ["r" * 120 + ".jsonl"]


@pytest.fixture(scope="module")
def large_suite_json():
    """A Suite that is reversed in three slices."""
    task_count = 2 * ITEMS_PER_SLICE + 1
    task = mapengine.read(TASKS_PATH)[0] | {"query": "Why? " * (MIN_SLICED_BYTES // task_count // 5)}
    tasks = [task | {"id": task_id} for task_id in range(task_count)]
    (suite,) = mapengine.load("lexbench").apply(records={"tasks": tasks}).suites
    return json.dumps(suite)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    "edit_suite",
    [
        lambda suite: None,
        lambda suite: suite["test_cases"][-1].update(input="A new question.", tags=["edited"]),
        lambda suite: suite["test_cases"][1]["metadata"]["lexbench"].update(score_threshold=float("nan")),
        lambda suite: suite["test_cases"][1].pop("metadata"),
        lambda suite: suite.update(name="Edited"),
    ],
    ids=["unedited", "item", "nan", "no-rest", "header"],
)
def test_sliced_reversal_equals_whole_reversal(workspace, lexbench, large_suite_json, jobs, edit_suite):
    def summarize_reversal(reversal):
        notes = sorted((note.message, note.value, note.count) for note in reversal.notes)
        return reversal.encoded_files, notes, reversal.unchecked

    suite = json.loads(large_suite_json)
    edit_suite(suite)
    path = workspace.write_file("suite.json", suite)
    assert path.stat().st_size > MIN_SLICED_BYTES
    expected_summary = summarize_reversal(lexbench.reverse(mapengine.read(path)))
    assert summarize_reversal(lexbench.reverse(path, jobs=jobs)) == expected_summary
