"""`detect` and the hint that names another mapping: the evidence that they need, and how often they decode a file."""

import pytest

import mapengine
from mapengine.readers.formats.registry import FILE_FORMATS
from mapengine.runtime.codes import Code
from support.helpers import FIXTURES, collect_problems, get_error_codes

TRUNCATED_JSON = '{"evalId": "x", "results": ['


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("graded.csv", "id,question,reply\n1,Why?,Because.\n"),
        ("quiz.jsonl", '{"id": 1, "question": "Why?", "function": "f"}\n'),
        ("deployment.json", '{"kind": "Deployment", "spec": {"replicas": 2}}'),
        ("staff.jsonl", '{"graders": ["Ada"]}\n'),
        ("task.toml", 'title = "Water the plants"\n'),
    ],
)
def test_generic_key_or_name_suggests_no_mapping(workspace, name, content):
    path = workspace.write_file(name, content)
    mapping = workspace.load_rows_mapping("a: row.absent", files="*.*")
    assert mapengine.detect(path) == {}
    assert Code.OTHER_MAPPING_MATCHES not in get_error_codes(lambda: mapping.apply(path))


def test_unreadable_file_is_reported_only_if_no_mapping_matches(workspace):
    path = workspace.write_file("in/results.json", TRUNCATED_JSON)
    (problem,) = collect_problems(lambda: mapengine.detect("in"))
    assert (problem.code, problem.location) == (Code.UNREADABLE, "in/results.json:1")
    assert next(iter(mapengine.detect(path, FIXTURES / "harbor"))) == "harbor"


@pytest.mark.parametrize("name", ["detect", "promptfoo", "swe-bench", "tau-bench"])
def test_truncated_file_is_decoded_once(workspace, monkeypatch, name):
    path = workspace.write_file("results.json", TRUNCATED_JSON)
    action = mapengine.detect if name == "detect" else mapengine.load(name).apply
    json_format = FILE_FORMATS["json"]
    decoded_paths = []

    def record_call(content, file_path, options):
        decoded_paths.append(file_path)
        return json_format.decode(content, file_path, options)

    monkeypatch.setitem(FILE_FORMATS, "json", json_format._replace(decode=record_call))
    assert get_error_codes(lambda: action(path)) == [Code.UNREADABLE]
    assert decoded_paths == [str(path)]
