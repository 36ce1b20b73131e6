"""The ceiling of the ClawBench workload: python clawbench.py INPUT OUT."""

import glob
import re
import sys

from msgspec import Struct
from tuned import (
    POLICY,
    decode,
    decode_members,
    make_decoder,
    map_in_parallel,
    read_file,
    save_document,
    validate_and_encode,
)


class Message(Struct):
    role: str
    text: str


class Transcript(Struct):
    messages: list[Message]


decode_transcript = make_decoder(Transcript)


def build_grade(name, score, passed, reason, grader_type="custom"):
    return {"grader_id": name, "type": grader_type, "score": score, "passed": passed} | (
        {"reason": reason} if reason else {}
    )


def build_result(stats, index, run):
    completion, trajectory, behavior, judge = (
        decode(run[f"{axis}_result"]) for axis in ("completion", "trajectory", "behavior", "judge")
    )
    passed, is_complete = (
        decode(run["delivery_outcome"]) == "pass",
        completion["passed_assertions"] == completion["total_assertions"],
    )
    grades = [
        build_grade("gr_outcome", int(passed), passed, decode(run["failure_mode"])),
        build_grade("gr_completion", completion["score"], is_complete, "; ".join(completion["failed_assertions"])),
        build_grade(
            "gr_trajectory",
            trajectory["score"],
            trajectory["score"] >= 0.7,
            "; ".join(trajectory["forbidden_violations"]),
        ),
        build_grade("gr_behavior", behavior["score"], behavior["score"] >= 0.7, behavior["reason"]),
        build_grade(f"gr_judge_{stats['task_id']}", judge["score"], judge["passed"], judge["reason"], "llm_judge"),
    ]
    for check in completion["execution_results"]:
        del check["stdout"], check["stderr"]
    run["completion_result"], messages = completion, decode_transcript(run.pop("transcript")).messages
    actual_output = "\n".join([message.text for message in messages if message.role == "assistant" and message.text])
    result = {"test_case_id": stats["task_id"], "attempt": index + 1, "passed": passed, "actual_output": actual_output}
    result |= {"duration_ms": run.pop("duration_ms"), "grader_results": grades}
    return result | {"metadata": {"openeval": POLICY, "clawbench": run} | ({} if index else {"task_stats": stats})}


def convert_submission(path):
    submission, cached_runs = decode(read_file(path)), {}
    model = re.sub(r"[^\w.-]", "_", submission["model"])
    for run_path in glob.glob(f"{input_directory}/run_cache/{model}/v2-*/*/run*.json"):
        run = decode_members(read_file(run_path))
        cached_runs[decode(run["task_id"]), decode(run["run_index"]), decode(run["run_score"])] = run
    results = [
        build_result(stats, index, cached_runs[stats["task_id"], index, score])
        for stats in submission.pop("task_results")
        for index, score in enumerate(stats["scores"])
    ]
    save_document(
        f"{output_directory}/{submission['submission_id']}.results.json",
        {"metadata": submission},
        "results",
        [validate_and_encode(results)],
    )


input_directory, output_directory = sys.argv[1:]
list(map_in_parallel(convert_submission, glob.glob(f"{input_directory}/results/*.json")))
