"""The bundled mappings on their invented fixtures, and the checks that apply to all of them."""

import json
import shutil

import pytest

import mapengine
from mapengine import catalog
from mapengine.runtime.codes import Code
from support.helpers import (
    FIXTURES,
    IMPORTER_NAMES,
    MAPPING_NAMES,
    collect_problems,
    edit_json_file,
    get_sample_directory,
    read_documents,
    read_files,
)


def mark_known_misses(names, failing_names, reason):
    """Return `names` as parameters, with each of `failing_names` marked as a strict xfail."""
    mark = pytest.mark.xfail(strict=True, reason=reason)
    return [pytest.param(name, marks=mark) if name in failing_names else name for name in names]


@pytest.mark.parametrize("name", MAPPING_NAMES)
def test_sample_gives_expected_documents_without_planted_credentials(workspace, name):
    process = workspace.run_command("apply", name, "--pretty")
    documents = read_documents("out")
    assert documents == read_files(FIXTURES / "expected" / name)
    assert "planted" not in process.stdout + process.stderr + repr(documents)


@pytest.mark.parametrize(
    "name", mark_known_misses(MAPPING_NAMES, {"financebench", "swe-bench"}, "The sample has no planted credential.")
)
def test_sample_has_planted_credential(name):
    """Without one, the test above cannot detect a leak."""
    assert any(b"planted" in content for content in read_files(get_sample_directory(name)).values())


def test_patches_choices_and_variables_are_not_redacted(workspace):
    code = 'login(password="testpass") in /home/alice/app'

    def set_inspect_choices(log):
        for sample in log["samples"]:
            sample["choices"] = [code]

    def set_promptfoo_variables(export):
        for record in export["results"]["results"]:
            record["vars"] = record["testCase"]["vars"] = {"password": code}

    for name, file_name, edit_record in [
        ("swe-bench", "predictions.jsonl", lambda prediction: prediction.update(model_patch=code)),
        ("swe-bench", "dataset.jsonl", lambda instance: instance.update(test_patch=code)),
        ("inspect", "riddles.json", set_inspect_choices),
        ("promptfoo", "output.json", set_promptfoo_variables),
    ]:
        edit_json_file(shutil.copytree(FIXTURES / name, workspace.path / file_name) / file_name, edit_record)
        text = json.dumps(mapengine.load(name).apply(file_name).documents)
        assert text.count("testpass") == text.count("login(") > 0
        assert '"password": "***"' not in text


@pytest.mark.parametrize("name", IMPORTER_NAMES)
def test_detect_finds_mapping_of_sample(name):
    assert next(iter(mapengine.detect(FIXTURES / name))) == name


def test_apply_suggests_matching_mapping():
    _, suggestion = collect_problems(lambda: mapengine.load("inspect").apply(FIXTURES / "harbor"))
    assert suggestion.code is Code.OTHER_MAPPING_MATCHES
    assert "`harbor`" in suggestion.message


def test_detect_skips_invalid_bundled_mapping(workspace, monkeypatch):
    files = {
        "broken": str(workspace.write_file("broken.yaml", "mapengine: [")),
        "harbor": catalog.list_bundled_mappings()["harbor"],
    }
    monkeypatch.setattr(catalog, "list_bundled_mappings", lambda: files)
    assert list(mapengine.detect(FIXTURES / "harbor")) == ["harbor"]


@pytest.mark.parametrize(
    "name",
    mark_known_misses(IMPORTER_NAMES, {"financebench", "harbor"}, "Copies of a task are rejected as duplicate ids."),
)
def test_directory_with_two_copies_of_sample_converts(workspace, name):
    mapping = mapengine.load(name)
    for directory in ("in/a", "in/b"):
        shutil.copytree(FIXTURES / name, workspace.path / directory)
    single_copy_documents, double_copy_documents = (mapping.apply(path).documents for path in ("in/a", "in"))
    assert single_copy_documents.keys() <= double_copy_documents.keys()
