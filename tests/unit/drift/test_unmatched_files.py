"""Files that resemble a source's files, but that no pattern or join matched."""

import shutil

import pytest

import mapengine
from mapengine.drift.unmatched_files import UnmatchedReason
from mapengine.runtime.codes import Code
from support.drift import accept_input, convert_items, copy_fixture
from support.helpers import collect_problems, edit_json_file, get_error_codes
from support.unmatched_file_cases import CASES, MANY_TASK_IDS, make_files

EXPLANATIONS = {
    UnmatchedReason.NO_MATCHING_PATTERN: "it does not match `run.json`",
    UnmatchedReason.IN_SUBDIRECTORY: "it is in the subdirectory `latest`, which no pattern matches",
    UnmatchedReason.IN_UNMATCHED_DIRECTORY: "its directory does not match `{root}/runs/{task}`",
    UnmatchedReason.MISSING_REQUIRED_KEYS: "it is missing keys that the source lists under `has`",
    UnmatchedReason.HAS_MOVED_KEY: "it matches no pattern. It contains `answer`, which the source's records are missing",
    UnmatchedReason.MATCHES_LEGACY_LAYOUT: "it was read as a legacy layout, since `v3-0123456789ab` does not match `{model}/{cache:v2-[0-9a-f]+}/{task}/run.json`",
    UnmatchedReason.JOIN_KEY_SPELLING: 'no join matched it: the id "alpha-1" is also spelled "ALPHA_01"',
    UnmatchedReason.JOIN_DIRECTORY_DEPTH: "no join matched it: it is one level deeper, in the directory `latest`",
    UnmatchedReason.JOIN_CANDIDATES_UNUSED: "no join matched it: 25 files are under the requested names, and their keys or directories differ",
}


@pytest.mark.parametrize("reason", UnmatchedReason, ids=lambda reason: reason.name)
def test_unmatched_file_stops_apply_until_accepted(workspace, reason):
    CASES[reason].write_files(workspace)
    (problem,) = collect_problems(lambda: mapengine.load("m.yaml").apply("input"))
    assert problem.code is Code.DRIFT_UNMATCHED_FILE
    assert problem.message.endswith(
        f": `{CASES[reason].unmatched_file_name}` resembles a file of this source, but {EXPLANATIONS[reason]}."
    )
    assert convert_items(accept_input(workspace, "input"), "input")


def test_copy_of_joined_file_is_not_unmatched(workspace):
    files = make_files("cache/wren/{}/run.json", MANY_TASK_IDS) | make_files("backup/wren/{}/run.json", MANY_TASK_IDS)
    # Each task has a second seed without a run, so the join misses often enough to be examined.
    files["tasks.jsonl"] += [task | {"seed": 1} for task in files["tasks.jsonl"]]
    CASES[UnmatchedReason.JOIN_CANDIDATES_UNUSED]._replace(input_files=files).write_files(workspace)
    items = convert_items(mapengine.load("m.yaml"), "input")
    assert [item.get("answer") for item in items] == ["yes"] * 25 + [None] * 25


def test_prefixed_ids_stop_apply(workspace):
    input_directory = copy_fixture(workspace, "lexbench")
    for path in input_directory.rglob("*_eval_results.json"):
        edit_json_file(path, lambda verdict: verdict.update(task_id=f"task_{verdict['task_id']}"))
    assert get_error_codes(lambda: mapengine.load("lexbench").apply(input_directory)) == [Code.DRIFT_UNMATCHED_FILE]


def test_new_cache_version_is_not_read_as_legacy_layout(workspace):
    cache_directory = copy_fixture(workspace, "clawbench") / "run_cache"
    for path in list(cache_directory.rglob("v2-*")):
        shutil.move(path, path.with_name("v3-8e615152c4d1fecf" + path.name.removeprefix("v2-")))
    assert Code.DRIFT_UNMATCHED_FILE in get_error_codes(lambda: mapengine.load("clawbench").apply(cache_directory))


def test_file_matching_other_sources_pattern_is_not_reported_as_renamed_fields(workspace):
    input_directory = copy_fixture(workspace, "lexbench")
    for path in list(input_directory.rglob("task*_eval_results.json")):
        path.rename(path.with_suffix(".jsonl"))
    errors = [finding for finding in mapengine.load("lexbench").check(input_directory).findings if finding.is_error]
    assert Code.UNRECOGNIZED_INPUT in [error.problem.code for error in errors]
    assert [error.new_path for error in errors if error.is_certain] == []
