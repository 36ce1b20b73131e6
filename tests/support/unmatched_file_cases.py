"""For each UnmatchedReason, an invented mapping with a sample, and an input that has such a file."""

from typing import NamedTuple

from mapengine.drift.unmatched_files import UnmatchedReason

MAPPING_TEMPLATE = """\
mapengine: 1
sample: sample
sources:
  tasks: {{files: tasks.jsonl}}
  {sources}
outputs:
  out:
    fields:
      items:
        for: {{task: tasks}}
        let: {{{joins}}}
        fields: {{id: task.id, answer: {{maybe: run.answer}}}}
"""
TASK_IDS = ["alpha-1", "alpha-2"]
MANY_TASK_IDS = [f"alpha-{number}" for number in range(25)]


class UnmatchedFileCase(NamedTuple):
    sources: str
    joins: str
    # Each maps a relative path to its content.
    sample_files: dict
    input_files: dict
    # The name of the input file that is reported.
    unmatched_file_name: str

    def write_files(self, workspace):
        """Write `m.yaml`, `sample/` and `input/`."""
        workspace.write_file("m.yaml", MAPPING_TEMPLATE.format(sources=self.sources, joins=self.joins))
        for directory, files in (("sample", self.sample_files), ("input", self.input_files)):
            for path, content in files.items():
                workspace.write_file(f"{directory}/{path}", content)


def make_files(path_template, task_ids=TASK_IDS, without=(), **changed_fields):
    """Return a task file, and a run file for each task at `path_template`."""
    files = {"tasks.jsonl": [{"id": task_id, "model": "wren", "seed": 0} for task_id in task_ids]}
    for task_id in task_ids:
        run = {"id": task_id, "answer": "yes", "model": "wren", "seed": 0, "steps": 3} | changed_fields
        files[path_template.format(task_id)] = {key: value for key, value in run.items() if key not in without}
    return files


RUNS = "runs: {files: run.json}"
JOIN_BY_ID = "run: {join: runs, key: {run.id: task.id}, optional: true}"

CASES = {
    UnmatchedReason.NO_MATCHING_PATTERN: UnmatchedFileCase(
        RUNS, JOIN_BY_ID, make_files("{}/run.json"), make_files("{}/outcome.json"), "outcome.json"
    ),
    UnmatchedReason.IN_SUBDIRECTORY: UnmatchedFileCase(
        RUNS,
        "run: {join: runs, beside: task, optional: true}",
        make_files("run.json", TASK_IDS[:1]),
        make_files("latest/run.json", TASK_IDS[:1]),
        "run.json",
    ),
    UnmatchedReason.IN_UNMATCHED_DIRECTORY: UnmatchedFileCase(
        RUNS + '\n  directories: {folders: "{root...}/runs/{task}"}',
        'directory: {join: directories, key: {directory.root: "file(task).folder"}, optional: true}, '
        "run: {join: runs, beside: directory, optional: true}",
        make_files("runs/{}/run.json", TASK_IDS[:1]),
        make_files("episodes/{}/run.json", TASK_IDS[:1]),
        "run.json",
    ),
    UnmatchedReason.MISSING_REQUIRED_KEYS: UnmatchedFileCase(
        'runs: {files: "*.json", has: [id, model, seed]}',
        JOIN_BY_ID,
        make_files("{}/run.json"),
        make_files("{}/run.json") | {"alpha-3/run.json": {"id": "alpha-3", "answer": "yes", "steps": 3, "zone": [1]}},
        "run.json",
    ),
    UnmatchedReason.HAS_MOVED_KEY: UnmatchedFileCase(
        RUNS,
        JOIN_BY_ID,
        make_files("{}/run.json"),
        make_files("{}/run.json", without=["answer"]) | {"alpha-1/answer.json": {"answer": "yes"}},
        "answer.json",
    ),
    UnmatchedReason.MATCHES_LEGACY_LAYOUT: UnmatchedFileCase(
        'runs: {files: "{model}/{cache:v2-[0-9a-f]+}/{task}/run.json", '
        'formerly: {first layout: {files: "{model}/{task}/run.json"}}}',
        JOIN_BY_ID,
        make_files("wren/v2-0123456789ab/{}/run.json"),
        make_files("wren/v3-0123456789ab/{}/run.json"),
        "run.json",
    ),
    UnmatchedReason.JOIN_KEY_SPELLING: UnmatchedFileCase(
        RUNS, JOIN_BY_ID, make_files("{}/run.json"), make_files("{}/run.json", TASK_IDS[:1], id="ALPHA_01"), "run.json"
    ),
    UnmatchedReason.JOIN_DIRECTORY_DEPTH: UnmatchedFileCase(
        'runs: {files: "{root...}/run.json"}',
        'run: {join: runs, key: {file(run).root: "file(task).folder"}, optional: true}',
        make_files("run.json", TASK_IDS[:1]),
        make_files("latest/run.json", TASK_IDS[:1]),
        "run.json",
    ),
    UnmatchedReason.JOIN_CANDIDATES_UNUSED: UnmatchedFileCase(
        'runs: {files: "{model}/{task}/run.json"}',
        "run: {join: runs, key: {file(run).model: task.model, file(run).task: task.id, run.seed: task.seed}, optional: true}",
        make_files("wren/{}/run.json"),
        make_files("wren/{}/run.json", MANY_TASK_IDS, seed=1),
        "run.json",
    ),
}
