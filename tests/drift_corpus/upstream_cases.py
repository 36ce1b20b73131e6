"""Invented changes of the kinds that upstream releases make, for the real data of each mapping."""

import json
import re
import shutil

from drift_corpus.outcomes import CANARY
from drift_corpus.sample_files import rename_member, write_content
from drift_corpus.upstream_edits import (
    add_field,
    add_sibling_file,
    convert_field,
    edit_if,
    edit_records,
    map_values,
    merge_fields,
    move_field,
    move_paths,
    move_to_sibling_file,
    multiply_by,
    read_matching_files,
    remove_field,
    rename_field,
    rewrite_files,
    set_field,
    split_field,
    to_epoch_seconds,
    to_iso_timestamp,
    use_camel_case,
    wrap_record,
)

INPUTS = {
    "lexbench": [
        "lexbench/data/LexBench-Browser/task_sample50.jsonl",
        "lexbench/experiments/LexBench-Browser/sample50",
    ],
    "lexbench2": ["lexbench/data/LexBench-Browser2.0", "lexbench/experiments/LexBench-Browser2.0"],
    "clawbench": [
        "clawbench/tasks-public",
        "clawbench/generated/private_tasks",
        "clawbench/generated/run_cache/example_atlas-large",
        "clawbench/generated/results/7dc06aa8-c4b8-4116-88c3-c31364f9a599.json",
    ],
    "browsergym": [f"browsergym/generated/{name}" for name in ("miniwob_run", "two_agents", "rerun")],
    **{name: [f"formats/{name}/generated"] for name in ("promptfoo", "harbor", "lm-eval")},
    **{name: [f"formats/{name}/published"] for name in ("swe-bench", "financebench")},
    "inspect": ["formats/inspect/generated/2027-01-02T03-35-55-00-00_quiz_d5CaRKUMqENNPy9wq2Ftta.json"],
}


def move_verdicts_to_task_directories(root):
    for path, verdicts in read_matching_files(root, VERDICTS):
        path.unlink()
        for verdict in verdicts:
            write_content(path.parent.parent / "tasks" / verdict["task_id"] / "eval.json", verdict)


def is_placeholder_verdict(verdict):
    return verdict["evaluation_details"]["benchmark_details"].get("is_synthetic_failure")


# fmt: off
TASKS, ANSWERS, VERDICTS, JUDGED = "task*.jsonl", "result.json", "*_eval_results.json", "judge_results*"
DEFINITIONS, RUNS, SUBMISSIONS = "t[0-9]*.yaml", "run[0-9]*.json", "7dc*.json"
SUMMARIES, ARGS, STEPS, GOALS = "summary_info.json", "exp_args.pkl", "step_*.pkl.gz", "goal_object.pkl.gz"
SCORE, RECORD, CHECK = "evaluation_details/score", "results/results", "completion/execution_checks"
CANARY_EDITS = {
    "lexbench": [edit_records(ANSWERS, set_field("run_metadata/machine/hostname", CANARY)),
                 edit_records(VERDICTS, set_field("agent_result_ref/result_dir", CANARY))],
    "clawbench": [edit_records(RUNS, set_field("completion_result/execution_results/stdout", CANARY)),
                  edit_records("private_tasks/**/*.yaml", set_field("name", CANARY))],
    "harbor": [edit_records(ANSWERS, set_field("trial_uri", CANARY))],
}
# Each must give the same documents as before, or an error.
BREAKING_CHANGES = {
    "lexbench": {
        "two renames at once": [edit_records(ANSWERS, rename_field("answer", "output"), rename_field("error", "exception"))],
        "a new field marks placeholders": [edit_records(VERDICTS, add_field("judge_error", None), edit_if(
            is_placeholder_verdict, set_field("evaluation_details/benchmark_details", {}), add_field("judge_error", "No evidence.")))],
        "placeholders are called skipped": [edit_records(VERDICTS, edit_if(
            is_placeholder_verdict, set_field("evaluation_details/benchmark_details", {"eval_strategy": "skipped"})))],
        "a new field reports timeouts": [edit_records(ANSWERS, add_field("stop_reason", "finished"), edit_if(
            lambda answer: answer["agent_done"] == "timeout",
            set_field("agent_done", "done"), set_field("error", None), add_field("stop_reason", "timeout")))],
        "long answers are truncated": [edit_records(ANSWERS, lambda answer: answer.update(
            answer_truncated=len(answer["answer"]) > 60, answer=answer["answer"][:60]))],
        "scores get a maximum of their own": [edit_records(
            VERDICTS, convert_field(SCORE, multiply_by(0.5)), convert_field("evaluation_details", lambda details: details | {"max_score": 50}))],
        "every key in camel case": [edit_records(ANSWERS, use_camel_case)],
        "answer becomes a list of parts": [edit_records(ANSWERS, convert_field("answer", lambda text: [text]))],
        "answer moves into a new object, renamed": [edit_records(ANSWERS, move_field("answer", "output/text"))],
        "answer moves into known metadata": [edit_records(ANSWERS, move_field("answer", "agent_metadata/final_result"))],
        "answer moves to a sibling file": [move_to_sibling_file(ANSWERS, ["answer"], "answer.json")],
        "answer is dropped": [edit_records(ANSWERS, remove_field("answer"))],
        "answer is left empty next to its replacement": [
            edit_records(ANSWERS, split_field("answer", lambda text: {"answer": "", "final_answer": text}))],
        "answer is left null next to its replacement": [
            edit_records(ANSWERS, split_field("answer", lambda text: {"answer": None, "output": text}))],
        "metrics move to a sibling file": [move_to_sibling_file(ANSWERS, ["metrics"], "metrics.json")],
        "metrics are flattened": [edit_records(ANSWERS, split_field("metrics", lambda members: members))],
        "metrics become a list": [edit_records(ANSWERS, convert_field("metrics", lambda members: [
            {"name": key, "value": value} for key, value in members.items()]))],
        "duration is dropped for a known field": [edit_records(ANSWERS, remove_field("metrics/end_to_end_ms"))],
        "duration in whole seconds, same name": [edit_records(ANSWERS, convert_field("metrics/end_to_end_ms", lambda ms: ms // 1000))],
        "duration in microseconds, same name": [
            edit_records(ANSWERS, convert_field("metrics/end_to_end_ms", lambda ms: ms * 1000 + 137))],
        "duration moves up, in seconds": [edit_records(ANSWERS, move_field("metrics/end_to_end_ms", "elapsed", multiply_by(0.001)))],
        "duration as a string": [edit_records(ANSWERS, convert_field("metrics/end_to_end_ms", str))],
        "time as epoch seconds": [edit_records(ANSWERS, convert_field("timestamp", to_epoch_seconds))],
        "time as epoch milliseconds": [edit_records(ANSWERS, convert_field("timestamp", lambda text: round(to_epoch_seconds(text) * 1000)))],
        "time is split in two": [
            edit_records(ANSWERS, split_field("timestamp", lambda text: {"started_at": text, "finished_at": text}))],
        "final state in upper case": [edit_records(ANSWERS, convert_field("agent_done", str.upper))],
        "final state becomes a flag": [edit_records(ANSWERS, convert_field("agent_done", lambda value: value == "done"))],
        "final state and status merge": [
            edit_records(ANSWERS, merge_fields(["env_status", "agent_done"], "status", lambda env, end: f"{env}/{end}"))],
        "error becomes a list": [edit_records(ANSWERS, split_field("error", lambda text: {"errors": [text] if text else []}))],
        "error becomes an object": [edit_records(ANSWERS, convert_field("error", lambda text: {"message": text}))],
        "error says none": [edit_records(ANSWERS, split_field("error", lambda text: {"error": text or "None"}))],
        "answers get an envelope": [edit_records(ANSWERS, wrap_record("result"))],
        "answers as YAML": [rewrite_files(ANSWERS, old=".json", new=".yaml")],
        "answers as JSON Lines": [rewrite_files(ANSWERS, lambda record: [record], ".json", ".jsonl")],
        "answers one directory deeper": [move_paths(ANSWERS, "^", "attempt_1/")],
        "half the answers one directory deeper": [move_paths(ANSWERS, "^", "attempt_1/", step=2)],
        "answers are named after their task": [
            lambda root: [file.rename(f"{file.parent}.json") for file in sorted(root.rglob(ANSWERS))]],
        "task directories get a prefix": [move_paths("tasks/*", "^", "task_")],
        "task directories are padded": [move_paths("tasks/*", "^", "00")],
        "tasks directory is renamed": [move_paths("tasks", "tasks", "episodes")],
        "tasks one directory deeper": [move_paths("tasks", "tasks", "tasks/main")],
        "machine moves to the top": [edit_records(ANSWERS, move_field("run_metadata/machine", "machine"))],
        "machine is flattened": [edit_records(ANSWERS, convert_field("run_metadata", lambda members: members["machine"]))],
        "machine becomes a list": [edit_records(ANSWERS, convert_field("run_metadata/machine", lambda value: [value], "machines"))],
        "machine moves into known metadata": [edit_records(ANSWERS, move_field("run_metadata/machine", "agent_metadata/host"))],
        "machine's parent is renamed": [edit_records(ANSWERS, rename_field("run_metadata", "provenance"))],
        "private path moves up, renamed": [edit_records(VERDICTS, move_field("agent_result_ref/result_dir", "artifacts"))],
        "label is inverted under a new name": [edit_records(VERDICTS, convert_field("predicted_label", lambda value: 1 - value, "failed"))],
        "label as a boolean": [edit_records(VERDICTS, convert_field("predicted_label", bool))],
        "label as an enum value": [edit_records(VERDICTS, convert_field("predicted_label", lambda value: "pass" if value else "fail"))],
        "score as a string": [edit_records(VERDICTS, convert_field(SCORE, str))],
        "score out of 10": [edit_records(VERDICTS, convert_field(SCORE, lambda points: round(points / 10)))],
        "score out of 5": [edit_records(VERDICTS, convert_field(SCORE, lambda points: points / 20))],
        "score out of 1000": [edit_records(VERDICTS, convert_field(SCORE, multiply_by(10)))],
        "one judge scores from 0 to 1": [edit_records(VERDICTS, convert_field(SCORE, multiply_by(0.01)), step=2)],
        "score is renamed and rescaled": [edit_records(VERDICTS, convert_field(SCORE, multiply_by(0.01), "normalized_score"))],
        "placeholder flag is inverted": [edit_records(VERDICTS, convert_field("evaluation_details/benchmark_details", lambda members: {
            "was_judged": not members.pop("is_synthetic_failure", False), **members}))],
        "placeholder flag becomes a status": [edit_records(VERDICTS, move_field(
            "evaluation_details/benchmark_details/is_synthetic_failure", "judge_status", lambda _: "placeholder"))],
        "placeholder flag moves up, renamed": [edit_records(VERDICTS, move_field(
            "evaluation_details/benchmark_details/is_synthetic_failure", "evaluation_details/synthetic"))],
        "verdict ids get a prefix": [edit_records(VERDICTS, convert_field("task_id", "task_{}".format))],
        "verdicts as one array": [rewrite_files(VERDICTS)],
        "verdicts keyed by task": [rewrite_files(VERDICTS, lambda rows: {row.pop("task_id"): row for row in rows})],
        "verdicts under a key": [rewrite_files(VERDICTS, lambda rows: {"results": rows})],
        "verdict files end in jsonl": [move_paths(VERDICTS, "json$", "jsonl")],
        "verdict files one directory deeper": [move_paths(VERDICTS, "^", "v2/")],
        "one verdict file is renamed": [move_paths(VERDICTS, "eval_results", "verdicts", step=2)],
        "task ids get a prefix": [edit_records(TASKS, convert_field("id", "LB-{:04}".format))],
        "threshold as a fraction": [edit_records(TASKS, convert_field("score_threshold", multiply_by(0.01)))],
        "threshold as a string": [edit_records(TASKS, convert_field("score_threshold", str))],
        "threshold moves into the scoring, renamed": [
            edit_records(TASKS, move_field("score_threshold", "reference_answer/scoring/pass_score"))],
        "threshold is dropped": [edit_records(TASKS, remove_field("score_threshold"))],
        "total out of 10": [edit_records(TASKS, convert_field("reference_answer/scoring/total", lambda total: total // 10))],
        "rubric points as fractions": [edit_records(TASKS, convert_field("reference_answer/scoring/items/score", multiply_by(0.01)))],
        "rubric keyed by name": [edit_records(TASKS, convert_field("reference_answer/scoring/items", lambda items: {
            item.pop("name"): item for item in items}))],
        "steps become one string": [edit_records(TASKS, convert_field("reference_answer/steps", "\n".join))],
        "steps become objects": [edit_records(TASKS, convert_field("reference_answer/steps", lambda steps: [
            {"text": step} for step in steps]))],
        "key points move to the top, renamed": [edit_records(TASKS, move_field("reference_answer/key_points", "checklist"))],
        "login flag is inverted": [edit_records(TASKS, convert_field("login_required", lambda flag: not flag, "anonymous"))],
        "query in two languages": [edit_records(TASKS, convert_field("query", lambda text: {"en": text, "zh": text}))],
        "final state gets a new enum value": [edit_records(ANSWERS, convert_field("agent_done", map_values(done="finished")))],
        "error moves into a new object, renamed": [edit_records(ANSWERS, move_field("error", "failure/message"))],
        "error is dropped where it is null": [edit_records(ANSWERS, split_field("error", lambda text: {"exception": text} if text else {}))],
        "answers of a few tasks have a new name": [edit_records(ANSWERS, rename_field("answer", "reply"), step=17)],
        "duration in seconds, as its name says": [
            edit_records(ANSWERS, convert_field("metrics/end_to_end_ms", multiply_by(0.001), "total_seconds"))],
        "duration as an ISO period": [edit_records(ANSWERS, convert_field("metrics/end_to_end_ms", "PT{}S".format, "duration"))],
        "time loses its zone": [edit_records(ANSWERS, convert_field("timestamp", lambda text: text[:-1].replace("T", " ")))],
        "host name moves out of the machine": [edit_records(ANSWERS, move_field("run_metadata/machine/hostname", "run_metadata/hostname"))],
        "score and label swap locations": [edit_records(VERDICTS, move_field(SCORE, "score"), move_field("predicted_label", "evaluation_details/label"))],
        "score becomes an object": [edit_records(VERDICTS, convert_field(SCORE, lambda points: {"value": points, "max": 100}))],
        "labels count from -1": [edit_records(VERDICTS, convert_field("predicted_label", lambda value: 2 * value - 1))],
        "label is inverted, same name": [edit_records(VERDICTS, convert_field("predicted_label", lambda value: 1 - value))],
        "verdicts get a header line": [rewrite_files(VERDICTS, lambda rows: [{"schema_version": "2"}, *rows])],
        "verdicts move into each task's directory": [move_verdicts_to_task_directories],
        "runs are two directories deeper": [move_paths("gpt-5.4", "gpt-5.4", "openai/gpt-5.4/default")],
        "rubric points are renamed to weights": [edit_records(TASKS, convert_field("reference_answer/scoring/items/score", multiply_by(0.01), "weight"))],
        "reference is flattened": [edit_records(TASKS, split_field("reference_answer", lambda members: members))],
        "tags become one string": [edit_records(TASKS, convert_field("robustness_tags", ",".join))],
        "tasks as one array": [rewrite_files(TASKS, old=".jsonl", new=".json")],
        "verdicts roll over into a second file": [rewrite_files(VERDICTS, old="results.json", new="results.2.jsonl", step=2)],
    },
    "lexbench2": {
        "verdict is inverted under a new name": [edit_records(JUDGED, convert_field("success", lambda flag: not flag, "failed"))],
        "verdict as a string": [edit_records(JUDGED, convert_field("success", lambda flag: str(flag).lower()))],
        "rubric verdicts as a list": [edit_records(JUDGED, convert_field("rubric_scores", lambda scores: [
            {"id": key, "met": met} for key, met in scores.items()]))],
        "rubric verdicts as enum values": [edit_records(JUDGED, convert_field("rubric_scores", lambda scores: {
            key: "pass" if met else "fail" for key, met in scores.items()}))],
        "rubric ids in lower case": [edit_records(JUDGED, convert_field("rubric_scores", lambda scores: {
            key.lower(): met for key, met in scores.items()}))],
        "verdict ids in lower case": [edit_records(JUDGED, convert_field("task_id", str.lower))],
        "verdicts one directory deeper": [move_paths("judge_*", "^", "judge/")],
    },
    "clawbench": {
        "a status reports the judge's failure": [edit_records(RUNS, convert_field(
            "judge_result", lambda judge: judge | {"status": "error" if judge["error"] else "ok", "error": None}))],
        "a check says that it was skipped": [edit_records(RUNS, convert_field("completion_result/execution_results", lambda checks: [
            check | {"skipped": not check["passed"]} for check in checks]))],
        "a status replaces the judge's error": [edit_records(RUNS, lambda run: split_field(
            "error", lambda error: {"status": "error" if error else "ok"})(run["judge_result"]))],
        "a shared timeout is inherited": [edit_records(DEFINITIONS, edit_if(
            lambda task: task.get("timeout_seconds") == 360, remove_field("timeout_seconds"), add_field("extends", "_base.yaml")))],
        "outcome in upper case": [edit_records(RUNS, convert_field("delivery_outcome", str.upper))],
        "outcome becomes a flag": [edit_records(RUNS, convert_field("delivery_outcome", lambda value: value == "pass", "delivered"))],
        "outcome and failure merge": [edit_records(RUNS, merge_fields(
            ["delivery_outcome", "failure_mode"], "verdict", lambda value, mode: {"status": value, "mode": mode}))],
        "failure modes in upper case": [edit_records(RUNS, convert_field("failure_mode", str.upper))],
        "roles in title case": [edit_records(RUNS, convert_field("transcript/messages/role", str.title))],
        "text becomes content blocks": [
            edit_records(RUNS, convert_field("transcript/messages/text", lambda text: [{"type": "text", "text": text}], "content"))],
        "transcript becomes its list": [edit_records(RUNS, convert_field("transcript", lambda members: members["messages"]))],
        "transcript moves to a sibling file": [move_to_sibling_file(RUNS, ["transcript"], "{}.transcript.json")],
        "judge's flag is inverted": [edit_records(RUNS, convert_field("judge_result/enabled", lambda flag: not flag, "skipped"))],
        "judge's flag is dropped": [edit_records(RUNS, remove_field("judge_result/enabled"))],
        "judge's error is renamed, and its score": [
            edit_records(RUNS, rename_field("judge_result/error", "failure"), rename_field("judge_result/score", "rating"))],
        "judge scores out of 10": [edit_records(RUNS, convert_field("judge_result/score", multiply_by(10)))],
        "judge scores out of 5": [edit_records(RUNS, convert_field("judge_result/score", multiply_by(5)))],
        "several judges": [edit_records(RUNS, convert_field("judge_result", lambda value: [value], "judge_results"))],
        "axes are grouped in an object": [edit_records(RUNS, *(
            move_field(f"{axis}_result", f"axes/{axis}") for axis in ("completion", "trajectory", "behavior")))],
        "check results keyed by name": [edit_records(RUNS, convert_field("completion_result/execution_results", lambda results: {
            item.pop("name"): item for item in results}))],
        "check's verdict as an enum value": [edit_records(RUNS, convert_field(
            "completion_result/execution_results/passed", lambda flag: "passed" if flag else "failed", "status"))],
        "check's outputs merge": [edit_records(RUNS, convert_field("completion_result/execution_results", lambda results: [
            {"output": {"out": item.pop("stdout"), "err": item.pop("stderr")}, **item} for item in results]))],
        "run score as a percentage": [edit_records(RUNS, convert_field("run_score", multiply_by(100)))],
        "run score is rounded": [edit_records(RUNS, convert_field("run_score", lambda score: round(score, 2)))],
        "runs count from 1": [edit_records(RUNS, convert_field("run_index", lambda index: index + 1))],
        "run's task id gets a prefix": [edit_records(RUNS, convert_field("task_id", "core/{}".format))],
        "duration in whole seconds, same name": [edit_records(RUNS, convert_field("duration_ms", lambda ms: ms // 1000))],
        "duration as a string": [edit_records(RUNS, convert_field("duration_ms", str))],
        "variant gets a new enum value in runs": [edit_records(RUNS, convert_field("prompt_variant", map_values(clear="default")))],
        "runs get an envelope": [edit_records(RUNS, wrap_record("run"))],
        "run files get an underscore": [move_paths(RUNS, "run", "run_")],
        "half the run files are renamed": [move_paths(RUNS, "run", "attempt", step=2)],
        "runs one directory deeper": [move_paths(RUNS, "^", "runs/")],
        "a directory for each run": [move_paths(RUNS, r"(run\d+)", r"\1/result")],
        "runs as JSON Lines": [rewrite_files(RUNS, lambda record: [record], ".json", ".jsonl")],
        "model directory is spelled differently": [move_paths("example_atlas-large", "_", "--")],
        "pool becomes a flag": [edit_records(DEFINITIONS, convert_field("pool", lambda pool: pool == "official_hidden", "hidden"))],
        "pool moves and is renamed": [edit_records(DEFINITIONS, move_field("pool", "release/visibility"))],
        "pool becomes a list": [edit_records(DEFINITIONS, convert_field("pool", lambda pool: [pool], "pools"))],
        "tier as a number": [edit_records(DEFINITIONS, convert_field("tier", lambda tier: int(tier[4:])))],
        "timeout in minutes": [edit_records(DEFINITIONS, convert_field("timeout_seconds", lambda seconds: seconds / 60, "timeout_minutes"))],
        "timeout in milliseconds, same name": [edit_records(DEFINITIONS, convert_field("timeout_seconds", multiply_by(1000)))],
        "timeout as a string with its unit": [edit_records(DEFINITIONS, convert_field("timeout_seconds", "{}s".format, "timeout"))],
        "timeout moves into limits, renamed": [edit_records(DEFINITIONS, move_field("timeout_seconds", "limits/wall_clock"))],
        "judge's threshold as a percentage": [
            edit_records(DEFINITIONS, convert_field("judge/passing_threshold", lambda fraction: round(fraction * 100)))],
        "judge's threshold moves up, renamed": [
            edit_records(DEFINITIONS, move_field("judge/passing_threshold", "judge_threshold"))],
        "rubric becomes a list": [edit_records(DEFINITIONS, convert_field("judge/rubric", str.splitlines))],
        "turns become strings": [
            edit_records(DEFINITIONS, convert_field("user/turns", lambda turns: [turn["message"] for turn in turns]))],
        "command becomes a list": [edit_records(DEFINITIONS, convert_field("completion/execution_checks/command", str.split))],
        "checks move to the top, renamed": [edit_records(DEFINITIONS, move_field("completion/execution_checks", "verifiers"))],
        "tasks end in yml": [move_paths(DEFINITIONS, "yaml$", "yml")],
        "half the tasks as JSON": [rewrite_files(DEFINITIONS, old=".yaml", new=".json", step=2)],
        "task results keyed by id": [edit_records(SUBMISSIONS, convert_field("task_results", lambda results: {
            item.pop("task_id"): item for item in results}))],
        "submission's scores as percentages": [
            edit_records(SUBMISSIONS, convert_field("task_results/scores", lambda scores: [score * 100 for score in scores]))],
        "submission's model becomes an object": [edit_records(SUBMISSIONS, merge_fields(
            ["model", "provider"], "model", lambda model, provider: {"id": model, "provider": provider}))],
        "submission's model loses its provider": [edit_records(SUBMISSIONS, convert_field("model", lambda id: id.split("/")[1]))],
        "submission gets an envelope": [edit_records(SUBMISSIONS, wrap_record("result"))],
        "two of a submission's keys are renamed": [
            edit_records(SUBMISSIONS, rename_field("submission_id", "id"), rename_field("task_results", "tasks"))],
        "partial outcome gets a new enum value": [edit_records(RUNS, convert_field("delivery_outcome", map_values(partial="incomplete")))],
        "assertion counts merge": [edit_records(RUNS, convert_field("completion_result", lambda members: {
            "assertions": {key: members.pop(f"{key}_assertions") for key in ("passed", "total")}, **members}))],
        "passed assertions become a list": [
            edit_records(RUNS, convert_field("completion_result/passed_assertions", lambda count: ["ok"] * count))],
        "failed assertions become a count": [edit_records(RUNS, convert_field("completion_result/failed_assertions", len))],
        "judge is null when off": [edit_records(RUNS, convert_field("judge_result", lambda judge: judge if judge.pop("enabled") else None))],
        "judge's error is an empty string": [edit_records(RUNS, convert_field("judge_result", lambda judge: judge | {"error": judge["error"] or ""}))],
        "run's error is an empty string": [edit_records(RUNS, split_field("error", lambda text: {"error": text or ""}))],
        "one axis as a percentage": [edit_records(RUNS, convert_field("behavior_result/score", lambda fraction: round(fraction * 100)))],
        "check's name is renamed in runs": [edit_records(RUNS, rename_field("completion_result/execution_results/name", "check"))],
        "private output moves up a level": [edit_records(RUNS, move_field("completion_result/execution_results/stdout", "completion_result/log"))],
        "transcript is renamed": [edit_records(RUNS, rename_field("transcript", "trace"))],
        "assistant is split in two roles": [edit_records(RUNS, convert_field("transcript/messages", lambda messages: [
            item | {"role": "final"} if item is messages[-1] else item for item in messages]))],
        "cache's directories lose their version": [move_paths("v2-*", "v2-", "")],
        "cache gains a date directory": [move_paths("v2-*", "^", "2026-07-01/")],
        "pool is set on hidden tasks only, renamed": [
            edit_records(DEFINITIONS, split_field("pool", lambda pool: {"visibility": "private"} if "hidden" in pool else {}))],
        "pool is renamed with new enum values, last": [edit_records(DEFINITIONS, move_field("pool", "split", map_values(public_dev="dev", official_hidden="test")))],
        "one turn becomes a prompt": [edit_records(DEFINITIONS, convert_field("user", lambda user: {"prompt": user["turns"][0]["message"]}))],
        "judge becomes a list": [edit_records(DEFINITIONS, convert_field("judge", lambda judge: [judge], "judges"))],
        "a check's expected file is renamed": [edit_records(DEFINITIONS, rename_field("completion/execution_checks/expected_json_file", "golden"))],
        "timeout in minutes, same name": [edit_records(DEFINITIONS, convert_field("timeout_seconds", lambda seconds: seconds // 60))],
        "submission's time as epoch": [edit_records(SUBMISSIONS, convert_field("timestamp", to_epoch_seconds))],
        "a check's env moves up": [edit_records(DEFINITIONS, move_field(f"{CHECK}/env", "completion/env", lambda _: {"a": CANARY}))],
        "hidden tasks are only marked private": [edit_records("private_tasks/**/*.yaml", remove_field("pool"))],
        "some rubrics move to files": [edit_records("t3*.yaml", convert_field("judge/rubric", lambda _: "rubrics/own.md", "rubric_file"))],
        "a check's file moves into a new object": [edit_records(DEFINITIONS, convert_field(
            f"{CHECK}/expected_stdout_file", lambda path: {"stdout_file": path}, "expect"))],
    },
    "browsergym": {
        "the error becomes an object": [edit_records(SUMMARIES, move_field("err_msg", "error/message"), move_field("stack_trace", "error/traceback"))],
        "the date and the id get synonyms": [edit_records(ARGS, rename_field("exp_date", "created_at"), rename_field("exp_id", "uuid"))],
        "versions become JSON": [move_paths("package_versions.txt", "txt", "json")],
        "reward as a percentage": [edit_records(SUMMARIES, convert_field("cum_reward", multiply_by(100)))],
        "half the rewards as percentages": [edit_records(SUMMARIES, convert_field("cum_reward", multiply_by(100)), step=2)],
        "reward as a string": [edit_records(SUMMARIES, convert_field("cum_reward", str))],
        "reward becomes a list": [edit_records(SUMMARIES, convert_field("cum_reward", lambda total: [total], "rewards"))],
        "rewards are grouped in an object": [edit_records(SUMMARIES, merge_fields(
            ["cum_reward", "cum_raw_reward"], "reward", lambda total, raw: {"sum": total, "raw": raw}))],
        "reward becomes a flag": [edit_records(SUMMARIES, convert_field("cum_reward", lambda total: total >= 1, "success"))],
        "reward moves to a sibling file": [move_to_sibling_file(SUMMARIES, ["cum_reward"], "reward.json")],
        "terminated is inverted": [edit_records(SUMMARIES, convert_field("terminated", lambda flag: not flag, "running"))],
        "terminated is dropped": [edit_records(SUMMARIES, remove_field("terminated"))],
        "truncated is dropped": [edit_records(SUMMARIES, remove_field("truncated"))],
        "flags as numbers": [edit_records(SUMMARIES, convert_field("terminated", int), convert_field("truncated", int))],
        "flags as a string": [edit_records(SUMMARIES, convert_field("terminated", str), convert_field("truncated", str))],
        "flags merge into done": [edit_records(SUMMARIES, merge_fields(["terminated", "truncated"], "done", lambda a, b: a or b))],
        "no error is an empty string": [edit_records(SUMMARIES, split_field("err_msg", lambda text: {"err_msg": text or ""}))],
        "error and trace merge": [edit_records(SUMMARIES, merge_fields(
            ["err_msg", "stack_trace"], "error", lambda text, trace: text and {"message": text, "trace": trace}))],
        "times in milliseconds, same name": [edit_records(
            SUMMARIES, convert_field("stats.cum_step_elapsed", multiply_by(1000)), convert_field("stats.cum_agent_elapsed", multiply_by(1000)))],
        "half the times in milliseconds": [edit_records(SUMMARIES, convert_field("stats.cum_step_elapsed", multiply_by(1000)), step=2)],
        "times in milliseconds, new name": [
            edit_records(SUMMARIES, convert_field("stats.cum_step_elapsed", multiply_by(1000), "stats.cum_step_elapsed_ms"))],
        "times as a string": [edit_records(SUMMARIES, convert_field("stats.cum_step_elapsed", str))],
        "times merge": [edit_records(SUMMARIES, merge_fields(
            ["stats.cum_step_elapsed", "stats.cum_agent_elapsed"], "wall_time", lambda step_time, agent_time: step_time + agent_time))],
        "stats lose their prefix": [edit_records(SUMMARIES, lambda summary: [
            rename_member(key.removeprefix("stats."), summary, key) for key in list(summary)])],
        "stats move to a sibling file": [
            move_to_sibling_file(SUMMARIES, ["stats.cum_step_elapsed", "stats.cum_agent_elapsed"], "stats.json")],
        "summaries get an envelope": [edit_records(SUMMARIES, wrap_record("summary"))],
        "summaries as YAML": [rewrite_files(SUMMARIES, old=".json", new=".yaml")],
        "summaries as pickles": [rewrite_files(SUMMARIES, old=".json", new=".pkl")],
        "summaries one directory deeper": [move_paths(SUMMARIES, "^", "results/")],
        "half the summaries are renamed": [move_paths(SUMMARIES, "summary_info", "result", step=2)],
        "half the arguments are renamed": [move_paths(ARGS, "exp_args", "config", step=2)],
        "half the arguments as JSON": [rewrite_files(ARGS, old=".pkl", new=".json", step=2)],
        "task name is split": [edit_records(ARGS, convert_field("env_args", lambda env: env | dict(zip(
            ["benchmark", "task_name"], env["task_name"].split("."), strict=True))))],
        "model moves up, renamed": [edit_records(ARGS, move_field("agent_args/chat_model_args/model_name", "agent_args/llm"))],
        "date as epoch": [edit_records(ARGS, convert_field("exp_date", lambda text: to_epoch_seconds(f"{text}Z")))],
        "steps are padded": [move_paths(STEPS, "step_", "step_00")],
        "steps get a hyphen": [move_paths(STEPS, "step_", "step-")],
        "steps one directory deeper": [move_paths(STEPS, "^", "steps/")],
        "steps as JSON": [rewrite_files(STEPS, old=".pkl.gz", new=".json")],
        "chat's text is renamed, and its role": [
            edit_records(STEPS, rename_field("obs/chat_messages/message", "content"), rename_field("obs/chat_messages/role", "sender"))],
        "chat moves up": [edit_records(STEPS, move_field("obs/chat_messages", "chat"))],
        "roles in upper case": [edit_records(STEPS, convert_field("obs/chat_messages/role", str.upper))],
        "step times in milliseconds": [edit_records(STEPS, convert_field("profiling/env_stop", multiply_by(1000)))],
        "step times as a string": [edit_records(STEPS, convert_field("profiling/env_stop", to_iso_timestamp))],
        "reward out of 10": [edit_records(SUMMARIES, convert_field("cum_reward", multiply_by(10)))],
        "reward from -1": [edit_records(SUMMARIES, convert_field("cum_reward", lambda total: 2 * total - 1))],
        "flags move into an object, renamed": [edit_records(SUMMARIES, move_field("terminated", "end/natural"), move_field("truncated", "end/cut"))],
        "error becomes an object": [edit_records(SUMMARIES, convert_field("err_msg", lambda text: {"message": text}))],
        "error moves to a sibling file": [move_to_sibling_file(SUMMARIES, ["err_msg", "stack_trace"], "error.json")],
        "stats get another separator": [edit_records(SUMMARIES, lambda summary: [
            rename_member(key.replace(".", "/"), summary, key) for key in list(summary)])],
        "step time is renamed": [edit_records(SUMMARIES, rename_field("stats.cum_step_elapsed", "stats.cum_env_time"))],
        "times in whole milliseconds": [edit_records(SUMMARIES, *(
            convert_field(f"stats.cum_{part}_elapsed", lambda seconds: round(seconds * 1000)) for part in ("step", "agent")))],
        "seed becomes a list": [edit_records(ARGS, convert_field("env_args/task_seed", lambda seed: [seed], "task_seeds"))],
        "task name gets a prefix": [edit_records(ARGS, convert_field("env_args/task_name", "browsergym/{}".format))],
        "assistant gets a new enum value": [edit_records(STEPS, convert_field("obs/chat_messages/role", map_values(assistant="agent")))],
        "chat's text becomes parts": [edit_records(STEPS, convert_field("obs/chat_messages/message", lambda text: [{"text": text}]))],
        "goal's text is renamed": [edit_records(GOALS, rename_field("text", "content"))],
        "steps are not compressed": [rewrite_files(STEPS, old=".gz", new="")],
        "goal becomes a string": [rewrite_files(GOALS, lambda parts: parts[0]["text"])],
        "goal as JSON": [rewrite_files(GOALS, old="_object.pkl.gz", new=".json")],
        "goal's parts get another type": [edit_records(GOALS, convert_field("type", map_values(text="input_text")))],
        "reward is left null next to its replacement": [
            edit_records(SUMMARIES, split_field("cum_reward", lambda reward: {"cum_reward": None, "final_reward": reward}), step=2)],
        "episodes that were run again get a suffix": [move_paths("_2027*", "^_(.*)", r"\1.old")],
    },
    "promptfoo": {
        "verdict is inverted under a new name": [edit_records("*.json", convert_field(f"{RECORD}/success", lambda ok: not ok, "failed"))],
        "failure reason as an enum value": [
            edit_records("*.json", convert_field(f"{RECORD}/failureReason", ["none", "assert", "error"].__getitem__))],
        "latency in seconds, same name": [edit_records("*.json", convert_field(f"{RECORD}/latencyMs", multiply_by(0.001)))],
        "assertions score out of 100": [
            edit_records("*.json", convert_field(f"{RECORD}/gradingResult/componentResults/score", multiply_by(100)))],
        "assertion types in upper case, in grades only": [edit_records("*.json", convert_field(
            f"{RECORD}/gradingResult/componentResults/assertion/type", str.upper))],
        "output is renamed": [edit_records("*.json", rename_field(f"{RECORD}/response/output", "text"))],
        "response is renamed, and grading": [
            edit_records("*.json", rename_field(f"{RECORD}/response", "completion"), rename_field(f"{RECORD}/gradingResult", "grade"))],
        "provider becomes its id": [edit_records("*.json", convert_field(f"{RECORD}/provider", lambda provider: provider["id"]))],
        "variables become a list": [edit_records("*.json", convert_field(f"{RECORD}/vars", lambda variables: list(variables.items())))],
        "grades refer to assertions by position": [
            edit_records("output.json", convert_field(f"{RECORD}/gradingResult/componentResults/assertion", lambda _: 0, "assertionIndex"))],
        "errors get a list of their own": [edit_records("output.json", convert_field("results", lambda members: members | {
            key: [item for item in members["results"] if (item["failureReason"] == 2) == (key == "errors")]
            for key in ("results", "errors")}))],
    },
    "harbor": {
        "rewards become a list": [edit_records(ANSWERS, convert_field("verifier_result/rewards", lambda rewards: [
            {"name": key, "value": value} for key, value in rewards.items()]))],
        "rewards as percentages": [edit_records(ANSWERS, convert_field("verifier_result/rewards/reward", multiply_by(100)))],
        "rewards as a string": [edit_records(ANSWERS, convert_field("verifier_result/rewards/reward", str))],
        "rewards move to the top": [edit_records(ANSWERS, move_field("verifier_result/rewards", "scores"))],
        "times are grouped in an object": [
            edit_records("*__*/result.json", move_field("started_at", "timing/start"), move_field("finished_at", "timing/end"))],
        "times as epoch": [edit_records("*__*/result.json", convert_field("started_at", to_epoch_seconds), convert_field("finished_at", to_epoch_seconds))],
        "exception becomes a string": [edit_records(ANSWERS, convert_field("exception_info", lambda info: info["exception_message"]))],
        "exception types in snake case": [edit_records(ANSWERS, convert_field("exception_info/exception_type", lambda kind: re.sub(
            r"(?<=.)([A-Z])", r"_\1", kind).lower()))],
        "private path moves, renamed": [edit_records(ANSWERS, move_field("trial_uri", "paths/folder"))],
        "trial results are renamed": [move_paths("*__*/result.json", "result", "trial")],
        "trials one directory deeper": [move_paths("*__*", "^", "trials/")],
        "task's name gets its dataset": [edit_records(ANSWERS, convert_field("task_name", "shell/{}".format))],
        "timeout in milliseconds, same name": [edit_records("task.toml", convert_field("agent/timeout_sec", multiply_by(1000)))],
        "tasks as YAML": [rewrite_files("task.toml", old=".toml", new=".yaml")],
        "the agent's arguments move out of the settings": [
            edit_records(ANSWERS, move_field("config/agent/kwargs", "agent_info/kwargs", lambda _: {"login": CANARY}))],
        "timeouts get a table": [lambda root: [item.write_text(item.read_text().replace(
            "[agent]\ntimeout_sec", "[timeouts]\nagent")) for item in root.rglob("task.toml")]],
    },
    "lm-eval": {
        "scores as percentages": [edit_records("samples*", convert_field("exact_match", multiply_by(100)), convert_field("acc", multiply_by(100)))],
        "scores are grouped in an object": [edit_records("samples*", split_field("metrics", lambda names: {"metrics": names}), lambda line:
            line.update(metrics={item: line.pop(item) for item in line["metrics"]}))],
        "responses are flattened": [edit_records("samples*", convert_field("resps", lambda nested: [item[0] for item in nested]))],
        "responses are renamed": [edit_records("samples*", rename_field("resps", "responses"))],
        "filter is renamed": [edit_records("samples*", rename_field("filter", "filter_name"))],
        "target is renamed": [edit_records("samples*", rename_field("target", "gold"))],
        "samples one directory deeper": [move_paths("samples*", "^", "samples/")],
        "date as a string": [edit_records("results*", convert_field("date", to_iso_timestamp))],
        "responses become objects": [edit_records("samples_sums*", convert_field("resps", lambda responses: [[{"text": responses[0][0]}]]))],
        "options become a JSON string": [edit_records("samples_sums*", convert_field("arguments/*/arg_1", json.dumps))],
        "scores are named with their filter": [edit_records("samples_sums*", rename_field("exact_match", "exact_match,none"))],
    },
    "inspect": {
        "the explanation gets a synonym": [edit_records("*.json", rename_field("samples/scores/*/explanation", "rationale"))],
        "grades as enum values": [edit_records("*.json", convert_field("samples/scores/*/value", map_values(C="correct", I="incorrect")))],
        "grades in lower case": [edit_records("*.json", convert_field("samples/scores/*/value", map_values(C="c", I="i")))],
        "scores become a list": [edit_records("*.json", convert_field("samples/scores", lambda scores: [
            {"name": key, **score} for key, score in scores.items()]))],
        "score's value is renamed": [edit_records("*.json", rename_field("samples/scores/*/value", "result"))],
        "time in milliseconds, same name": [edit_records("*.json", convert_field("samples/total_time", multiply_by(1000)))],
        "epochs count from 0": [edit_records("*.json", convert_field("samples/epoch", lambda number: number - 1))],
        "status gets a new enum value": [edit_records("*.json", convert_field("status", map_values(success="completed")))],
        "target is renamed, and output": [
            edit_records("*.json", rename_field("samples/target", "reference"), rename_field("samples/output", "response"))],
    },
    "swe-bench": {
        "ids become objects": [edit_records("*eval_*.json", convert_field("resolved_ids", lambda ids: [{"id": id} for id in ids]))],
        "lists are grouped in an object": [edit_records("*eval_*.json", *(
            move_field(f"{item}_ids", f"ids/{item}") for item in ("resolved", "unresolved", "error")))],
        "patch is renamed, and the model": [
            edit_records("baseline.jsonl", rename_field("model_patch", "patch"), rename_field("model_name_or_path", "model"))],
        "patch becomes an object": [edit_records("baseline.jsonl", convert_field("model_patch", lambda diff: {"diff": diff}))],
        "prediction ids get a slash": [edit_records("baseline.jsonl", convert_field("instance_id", lambda id: id.replace("__", "/")))],
        "patches are left null next to their paths": [
            edit_records("baseline.jsonl", split_field("model_patch", lambda _: {"model_patch": None, "patch_path": "a.diff"}))],
    },
    "financebench": {
        "label becomes a flag": [edit_records("gpt*", convert_field("label", lambda label: label == "Correct Answer", "is_correct"))],
        "label in lower case": [edit_records("gpt*", convert_field("label", str.lower))],
        "result ids lose their prefix": [edit_records("gpt*", convert_field("financebench_id", lambda id: id.rpartition("_")[2]))],
        "evidence becomes strings": [edit_records("*open_source*", convert_field("evidence", lambda evidence: [
            item["evidence_text"] for item in evidence]))],
        "results as one array": [rewrite_files("gpt*", old=".jsonl", new=".json")],
    },
}
# Each is different data of the same schema, or an addition, and must convert.
HARMLESS_CHANGES = {
    "lexbench": {
        "a new field repeats the final state": [edit_records(ANSWERS, lambda answer: answer.update(stop_reason=answer["agent_done"]))],
        "a new field repeats the verdict": [edit_records(VERDICTS, lambda row: row.update(
            status="skipped" if is_placeholder_verdict(row) else "passed" if row["predicted_label"] else "failed"))],
        "a survived error is added": [edit_records(ANSWERS, add_field("last_error", "Rate limit."), add_field("tool_errors", 2))],
        "the scale is stated": [edit_records(VERDICTS, convert_field("evaluation_details", lambda details: details | {"max_score": 100}))],
        "a maximum too large for a float": [edit_records(VERDICTS, convert_field("evaluation_details", lambda details: details | {"max_score": 10**400}))],
        "no answer is truncated": [edit_records(ANSWERS, add_field("answer_truncated", False))],
        "an agent ten times as slow": [edit_records(ANSWERS, convert_field("metrics/end_to_end_ms", multiply_by(10)))],
        "an agent that fails at once": [edit_records(ANSWERS, convert_field("metrics/end_to_end_ms", lambda ms: ms // 40))],
        "an agent that never answers": [edit_records(ANSWERS, set_field("answer", ""))],
        "every task crashed with the same error": [edit_records(ANSWERS, set_field("error", "No browser."), set_field("answer", ""))],
        "every score is 0": [edit_records(VERDICTS, set_field(SCORE, 0))],
        "a weak agent": [edit_records(VERDICTS, convert_field(SCORE, lambda points: points // 3))],
        "keys in another order": [edit_records(ANSWERS, lambda record: record.update(answer=record.pop("answer")))],
        "a field that no rule reads is renamed": [edit_records(ANSWERS, rename_field("browser_id", "browser"))],
        "a copy of the answer is added": [edit_records(ANSWERS, lambda record: record.update(answer_md=record["answer"]))],
        "a new file repeats some keys": [add_sibling_file(ANSWERS, "trace.json", {"task_id": "1", "events": []})],
        "some tasks never ran": [lambda root: [shutil.rmtree(item) for item in sorted(root.rglob("tasks/*"))[::2]]],
        "the threshold is renamed in verdicts": [edit_records(VERDICTS, rename_field("evaluation_details/benchmark_details/score_threshold", "bar"))],
        "a label is dropped": [edit_records(TASKS, remove_field("reasoning_type"))],
        "no agent metadata, and a new object": [edit_records(ANSWERS, remove_field("agent_metadata"), add_field("sandbox", {"image": "a"}))],
        "a placeholder's flag is in every verdict": [edit_records(VERDICTS, convert_field("evaluation_details/benchmark_details", lambda members: {"is_synthetic_failure": False} | members))],
        "a new flag and a new string": [edit_records(VERDICTS, add_field("cached", False), add_field("judge_model", "gpt"))],
        "a backup next to each answer": [lambda root: [shutil.copy(item, item.with_name("result.old.json")) for item in sorted(root.rglob(ANSWERS))]],
        "the run is not judged": [lambda root: shutil.rmtree(next(root.rglob("tasks_eval_result")))],
    },
    "clawbench": {
        "checks gain points": [edit_records(RUNS, convert_field("completion_result", lambda result: result | {"max_points": 2}))],
        "the judge says that it raised nothing": [edit_records(RUNS, convert_field("judge_result", lambda judge: judge | {"exception": "None"}))],
        "a leaderboard repeats some keys": [add_sibling_file(SUBMISSIONS, "leaderboard.json", [{"submission_id": "a", "model": "b", "score": 1}])],
        "the judge gains a status": [edit_records(RUNS, convert_field("judge_result", lambda judge: judge | {"status": "error" if judge["error"] else "ok"}))],
        "a model twenty times as slow": [edit_records(RUNS, convert_field("duration_ms", multiply_by(20)))],
        "no task has a judge": [edit_records(DEFINITIONS, remove_field("judge"))],
        "no task sets a timeout": [edit_records(DEFINITIONS, remove_field("timeout_seconds"))],
        "tasks gain a flag": [edit_records(DEFINITIONS, add_field("deprecated", False))],
        "tasks gain limits": [edit_records(DEFINITIONS, add_field("limits", {"max_tokens": 500, "max_cost": 0.7}))],
        "runs gain a score and a time": [edit_records(RUNS, add_field("safety_score", 0.9), add_field("queue_ms", 9000))],
        "only the submission is left": [lambda root: shutil.rmtree(next(root.rglob("run_cache")))],
        "half the cache is lost": [lambda root: [item.unlink() for item in sorted(root.rglob(RUNS))[::2]]],
        "a new file in each task's cache": [add_sibling_file("run0.json", "meta.json", {"task_id": "t", "cached_at": 5})],
    },
    "browsergym": {
        "an agent thirty times as slow": [edit_records(
            SUMMARIES, convert_field("stats.cum_step_elapsed", multiply_by(30)), convert_field("stats.cum_agent_elapsed", multiply_by(30)))],
        "summaries gain a status": [edit_records(SUMMARIES, lambda summary: summary.update(
            status="error" if summary["err_msg"] else "timeout" if summary.get("truncated") else "done"))],
        "every reward is 0": [edit_records(SUMMARIES, set_field("cum_reward", 0))],
        "no episode began": [edit_records(SUMMARIES, set_field("err_msg", "No key."), set_field("cum_reward", 0), lambda summary: [
            summary.pop(key) for key in list(summary) if key.startswith(("stats.", "t"))])],
        "summaries gain a time and a flag": [edit_records(SUMMARIES, add_field("wall_time", 12.5), add_field("success", True))],
        "no steps were kept": [lambda root: [item.unlink() for item in root.rglob(STEPS)]],
        "half the episodes were killed": [lambda root: [item.unlink() for item in sorted(root.rglob(SUMMARIES))[::2]]],
        "a new file in each episode": [add_sibling_file(SUMMARIES, "tape.json", {"steps": [], "metadata": {}})],
    },
}
# Breaking changes whose new ids or enum values are correctly copied to the documents. Only summaries are compared.
PASS_THROUGH_CHANGES = [
    ("browsergym", "task name is split"),
    ("browsergym", "task name gets a prefix"),
    ("harbor", "exception types in snake case"),
    ("harbor", "task's name gets its dataset"),
    ("financebench", "result ids lose their prefix"),
]
# fmt: on
