"""Mappings, documents, shape files and manifests that a release wrote still work."""

import json
import re
import shutil
import tarfile

import pytest

import mapengine
from mapengine.drift.unmatched_files import UnmatchedReason
from mapengine.runtime.codes import Code
from mapengine.runtime.values import find_differences
from support.helpers import (
    RELEASED,
    SAMPLES,
    SHARED,
    collect_problems,
    convert_sample,
    get_error_codes,
    load_released_mapping,
    needs_shared,
    read_documents,
    read_files,
)
from support.real_data import find_false_alarms, iterate_real_inputs
from support.unmatched_file_cases import CASES

RELEASED_NAMES = sorted(path.stem for path in (RELEASED / "mappings").iterdir())
REVERSIBLE_NAMES = ["clawbench", "financebench", "lexbench", "lexbench2"]
ARCHIVE_DIRECTORY = RELEASED.with_name("0.2.0")
with tarfile.open(ARCHIVE_DIRECTORY / "mappings.tar.xz") as mappings_archive:
    NAMES_0_2_0 = re.findall(r"(?m)^mappings/([^_].*)\.yaml$", "\n".join(mappings_archive.getnames()))


def read_stored_documents(name):
    return {file_name: json.loads(content) for file_name, content in read_files(SAMPLES / "expected" / name).items()}


def summarize_document(document):
    """Return a Suite's ids and inputs, or a ResultSet's ids, attempts and verdicts."""
    if "test_cases" in document:
        return [(case["id"], case["input"]) for case in document["test_cases"]]
    return [(result["test_case_id"], result.get("attempt"), result["passed"]) for result in document["results"]]


@pytest.mark.parametrize("name", RELEASED_NAMES)
def test_0_1_0_mapping_gives_identical_documents(name):
    assert convert_sample(load_released_mapping(name)).documents == read_stored_documents(name)


@pytest.mark.parametrize("name", RELEASED_NAMES)
def test_current_mapping_gives_same_cases_and_verdicts_on_0_1_0_sample(name):
    actual = mapengine.load(name).apply(SAMPLES / name).documents
    expected = read_stored_documents(name)
    assert actual.keys() == expected.keys()
    for file_name, document in actual.items():
        assert summarize_document(document) == summarize_document(expected[file_name])


@needs_shared
@pytest.mark.parametrize("name", RELEASED_NAMES)
def test_0_1_0_mapping_reports_no_drift_on_real_data(name):
    mapping = load_released_mapping(name)
    inputs = [paths for paths in iterate_real_inputs(name) if SHARED in paths[0].parents]
    assert [alarm for paths in inputs for alarm in find_false_alarms(mapping, *paths)] == []


@pytest.mark.parametrize("name", REVERSIBLE_NAMES)
def test_0_1_0_suite_is_reversed_to_same_records(name):
    (suite,) = (document for document in read_stored_documents(name).values() if "test_cases" in document)
    assert mapengine.load(name).reverse(suite).records == load_released_mapping(name).reverse(suite).records


@pytest.mark.parametrize("name", REVERSIBLE_NAMES)
def test_unedited_0_1_0_suite_has_no_edit_warning(name):
    (suite_path,) = (SAMPLES / "expected" / name).glob("*.suite.json")
    assert Code.IRREVERSIBLE_EDIT not in [note.code for note in mapengine.load(name).reverse(suite_path).notes]


def test_edited_0_1_0_suite_has_one_edit_warning():
    suite = read_stored_documents("clawbench")["clawbench.suite.json"]
    code_grader = next(grader for grader in suite["test_cases"][0]["graders"][4:] if grader["type"] == "code")
    code_grader["params"]["source"] += "# edited\n"
    notes = mapengine.load("clawbench").reverse(suite).notes
    assert [note.code for note in notes] == [Code.IRREVERSIBLE_EDIT]
    assert "`graders[].params.source`" in notes[0].message


@pytest.fixture
def output_0_1_0(workspace):
    output_directory = shutil.copytree(SAMPLES / "expected" / "financebench", workspace.path / "out")
    shutil.copy(RELEASED / "financebench.manifest.json", output_directory / ".mapengine-manifest")
    return output_directory


def test_0_1_0_manifest_accepts_identical_documents(output_0_1_0):
    stored = read_documents(output_0_1_0)
    mapping = load_released_mapping("financebench")
    mapping.write(mapping.sample, out=output_0_1_0, pretty=True)
    assert read_documents(output_0_1_0) == stored


def test_0_1_0_manifest_keeps_its_documents_beside_different_ones(output_0_1_0):
    """That manifest does not record the input. Without it, the stored documents would block the conversion."""
    stored = read_documents(output_0_1_0)
    mapengine.load("financebench").write(SAMPLES / "financebench", out=output_0_1_0)
    written = read_documents(output_0_1_0)
    assert stored.items() <= written.items()
    assert written.keys() - stored.keys() == {"financebench-2.suite.json", "heron_oracle-2.results.json"}


@pytest.fixture(scope="module")
def release_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("release")
    for path in ARCHIVE_DIRECTORY.glob("*.tar.xz"):
        with tarfile.open(path) as archive:
            archive.extractall(directory, filter="data")
    return directory


def load_0_2_0(directory, name):
    """Return the released mapping and its sample's path. Given as a path, the sample is converted as real input."""
    mapping = mapengine.load(directory / "mappings" / f"{name}.yaml")
    (sample_path,) = mapping.sample
    return mapping, sample_path


def is_redacted_copy(redacted, original):
    """Return True if `redacted` is the string `original` with one or more parts replaced by `***`."""
    if not isinstance(redacted, str) or not isinstance(original, str) or "***" not in redacted:
        return False
    return bool(re.fullmatch(".+".join(map(re.escape, redacted.split("***"))), original, re.DOTALL))


def parse_document(file_name, content):
    if file_name.endswith(".json"):
        return json.loads(content)
    if file_name.endswith(".jsonl"):
        return [json.loads(line) for line in content.splitlines()]
    return content.decode()


def test_0_2_0_archive_has_every_mapping():
    assert len(NAMES_0_2_0) == 23


@pytest.mark.parametrize("name", NAMES_0_2_0)
def test_0_2_0_mapping_gives_same_documents_except_for_redacted_values(workspace, release_directory, name):
    mapping, sample_path = load_0_2_0(release_directory, name)
    mapping.write(sample_path, out="out")
    expected, actual = (
        {file_name: parse_document(file_name, content) for file_name, content in read_documents(directory).items()}
        for directory in (release_directory / "out" / name, "out")
    )
    assert expected
    assert [
        (path, old, new) for path, old, new in find_differences(expected, actual) if not is_redacted_copy(new, old)
    ] == []


@pytest.mark.parametrize("name", NAMES_0_2_0)
def test_0_2_0_shape_file_accepts_sample(workspace, release_directory, name):
    mapping, sample_path = load_0_2_0(release_directory, name)
    assert f"shape: {name}.shape.json" in mapping.text
    assert mapping.check(sample_path).ok


@pytest.mark.parametrize("name", NAMES_0_2_0)
def test_0_2_0_output_directory_has_its_documents_replaced(workspace, release_directory, name):
    """`pretty` changes the bytes, so an unrecognised document would get a numbered copy or stop the conversion."""
    shutil.copytree(release_directory / "mappings", "mappings")
    sample_name = next(iter(load_0_2_0(release_directory, name)[0].sample)).rpartition("/")[2]
    shutil.copytree(release_directory / "fixtures" / sample_name, f"fixtures/{sample_name}")
    output_directory = shutil.copytree(release_directory / "out" / name, f"out/{name}")
    stored_names = read_documents(output_directory).keys()
    mapping, sample_path = load_0_2_0(workspace.path, name)
    mapping.write(sample_path, out=output_directory, pretty=True)
    mapping.write(sample_path, out="expected", pretty=True)
    assert read_documents(output_directory).keys() == stored_names
    assert read_documents(output_directory) == read_documents("expected")


def test_0_2_0_accepted_shape_applies_to_bundled_mapping(workspace, release_directory):
    input_directory = release_directory / "drifted"
    assert get_error_codes(lambda: mapengine.load("financebench").apply(input_directory)) == [Code.DRIFT_FIELD_MISSING]
    shutil.copytree(release_directory / ".mapengine", ".mapengine")
    assert mapengine.load("financebench").apply(input_directory).result_sets[0]["summary"]["total"] == 3


@pytest.mark.parametrize("reason", UnmatchedReason, ids=lambda reason: reason.name)
def test_0_2_0_shape_file_silences_its_unmatched_file(workspace, reason):
    case = CASES[reason]
    case.write_files(workspace)
    text = (workspace.path / "m.yaml").read_text() + "shape: m.shape.json\n"
    shape = json.loads((ARCHIVE_DIRECTORY / "unmatched_files" / f"{reason.name.lower()}.shape.json").read_bytes())
    workspace.write_file("m.shape.json", shape)
    assert workspace.load_mapping(text).apply("input").documents

    for source in shape["sources"].values():
        source.pop("strangers", None)
    workspace.write_file("m.shape.json", shape)
    (problem,) = collect_problems(lambda: workspace.load_mapping(text).apply("input"))
    assert problem.code is Code.DRIFT_UNMATCHED_FILE
    assert problem.location.endswith(case.unmatched_file_name)
