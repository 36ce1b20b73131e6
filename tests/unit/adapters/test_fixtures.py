from support.adapters import load_quiz_mapping
from support.helpers import read_files


def test_sample_is_minimized_to_first_line(workspace):
    package = load_quiz_mapping(workspace).package("adapters")
    assert read_files(f"{package}/tests/fixtures") == {"rows.jsonl": b'{"id": "q0", "text": "Why?", "seconds": 5}\n'}


def test_one_episode_is_copied_and_only_to_tests(get_bundled_adapter):
    pickle_paths = [path for path in read_files(get_bundled_adapter("browsergym")) if ".pkl" in path]
    assert [path.split("/")[0] for path in pickle_paths] == ["tests"] * 3


def test_inputs_with_same_name_stay_separate_files(workspace):
    paths = [
        workspace.write_file(f"data/{name}/rows.jsonl", [{"id": name, "text": "Why?", "seconds": 5}]) for name in "ab"
    ]
    package = load_quiz_mapping(workspace).package("adapters", test_input=paths)
    assert read_files(f"{package}/tests/fixtures") == read_files("data")
