"""A hand-written ClawBench adapter: python clawbench.py INPUT OUT."""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from by_hand import save_results


def build_grade(grader_id, score, passed, reason, grader_type="custom"):
    return {"grader_id": grader_id, "type": grader_type, "score": score, "passed": passed} | (
        {"reason": reason} if reason else {}
    )


def build_result(stats, run):
    completion, trajectory, behavior, judge = (
        run[f"{axis}_result"] for axis in ("completion", "trajectory", "behavior", "judge")
    )
    passed = run["delivery_outcome"] == "pass"
    is_complete = completion["passed_assertions"] == completion["total_assertions"]
    grades = [
        build_grade("gr_outcome", int(passed), passed, run["failure_mode"]),
        build_grade("gr_completion", completion["score"], is_complete, "; ".join(completion["failed_assertions"])),
        build_grade(
            "gr_trajectory",
            trajectory["score"],
            trajectory["score"] >= 0.7,
            "; ".join(trajectory["forbidden_violations"]),
        ),
        build_grade("gr_behavior", behavior["score"], behavior["score"] >= 0.7, behavior["reason"]),
        build_grade(f"gr_judge_{run['task_id']}", judge["score"], judge["passed"], judge["reason"], "llm_judge"),
    ]
    messages = run.pop("transcript")["messages"]
    for check in completion["execution_results"]:
        del check["stdout"], check["stderr"]
    metadata = {"openeval": {"aggregation": {"strategy": "weighted", "threshold": 1}}, "clawbench": run}
    return {
        "test_case_id": run["task_id"],
        "attempt": run["run_index"] + 1,
        "passed": passed,
        "actual_output": "\n".join(
            message["text"] for message in messages if message["role"] == "assistant" and message["text"]
        ),
        "duration_ms": run.pop("duration_ms"),
        "grader_results": grades,
        "metadata": metadata | ({} if run["run_index"] else {"task_stats": stats}),
    }


def main(input_directory, output_directory):
    for path in sorted(input_directory.glob("results/*.json")):
        submission = json.loads(path.read_bytes())
        cached_runs = defaultdict(list)
        for run_path in (input_directory / "run_cache" / re.sub(r"[^\w.-]", "_", submission["model"])).glob(
            "v2-*/*/run*.json"
        ):
            run = json.loads(run_path.read_bytes())
            cached_runs[run["task_id"], run["run_index"], run["prompt_variant"], run["run_score"]].append(run)
        results = [
            build_result(stats, cached_runs[stats["task_id"], index, stats["prompt_variant"], score][0])
            for stats in submission.pop("task_results")
            for index, score in enumerate(stats["scores"])
        ]
        fields = {"suite_id": "clawbench", "started_at": submission["timestamp"], "metadata": {"clawbench": submission}}
        save_results(output_directory, submission["submission_id"], results, **fields)


main(*map(Path, sys.argv[1:]))
