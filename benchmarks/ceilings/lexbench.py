"""The ceiling of both LexBench workloads: python lexbench.py INPUT OUT."""

import sys
from datetime import datetime
from pathlib import Path

from msgspec import Raw, Struct
from tuned import (
    decode,
    decode_members,
    format_utc,
    make_decoder,
    map_in_parallel,
    read_file,
    save_document,
    split_batches,
    validate_and_encode,
)

PROMPTS = ("system_prompt", "user_prompt", "additional_prompts", "response", "failure_classification")


class Item(Struct):
    name: str
    score: int
    description: str


class Scoring(Struct):
    total: int
    items: list[Item]


class Reference(Struct):
    steps: list[Raw]
    key_points: list[Raw]
    common_mistakes: list[str]
    scoring: Scoring


class Task(Struct):
    id: int
    query: str
    domain: Raw
    difficulty: Raw
    task_type: Raw
    reasoning_type: Raw
    language: Raw
    robustness_tags: list[Raw]
    login_required: bool
    risk_control: bool
    score_threshold: int
    reference_answer: Reference


decode_task = make_decoder(Task)


def build_test_case(line):
    task, rest = decode_task(line), decode_members(line)
    del rest["query"]
    answer, total = task.reference_answer, task.reference_answer.scoring.total
    rubric = "".join([f"- {item.name} ({item.score}/{total}): {item.description}\n" for item in answer.scoring.items])
    mistakes = "".join([f"- {mistake}\n" for mistake in answer.common_mistakes])
    prompt = (
        f"You are grading a browser agent's answer to a task.\n\nTask:\n{{input}}\n\nAward up to {total} points by "
        f"this rubric:\n{rubric}\nCommon mistakes to penalise:\n{mistakes}\nThe agent's answer:\n{{output}}\n\n"
        f'Reply with JSON only: {{"score": <points divided by {total}, from 0 to 1>, "reason": "<why>"}}\n'
    )
    tags = [task.domain, task.difficulty, task.task_type, task.reasoning_type, task.language, *task.robustness_tags]
    params = {"model": "gpt-5.4", "threshold": task.score_threshold / total, "prompt": prompt}
    return {
        "id": str(task.id),
        "input": task.query,
        "context": answer.steps + answer.key_points + answer.common_mistakes,
        "tags": tags + ["login_required"] * task.login_required + ["risk_control"] * task.risk_control,
        "graders": [{"id": f"lexbench_judge_{task.id}", "type": "llm_judge", "params": params}],
        "metadata": {"lexbench": rest},
    }


def build_result(line):
    verdict = decode_members(line)
    details, task_id = decode_members(verdict["evaluation_details"]), decode(verdict["task_id"])
    answer = decode_members(read_file(f"{RUN}/tasks/{task_id}/result.json"))
    metrics, score, passed = (
        decode_members(answer["metrics"]),
        decode(details["score"]),
        decode(verdict["predicted_label"]) == 1,
    )
    grade = {"grader_id": f"lexbench_judge_{task_id}", "type": "llm_judge", "passed": passed}
    grade |= {"score": min(1, score / TOTALS[task_id]), "reason": details["response"]}
    grade["metadata"] = {"openeval": {"raw_score": score}}
    if failure := decode(details.get("failure_classification", b"null")):
        grade["metadata"]["lexbench_failure_classification"] = failure
    end_time, duration = (
        datetime.fromisoformat(decode(answer["timestamp"])).timestamp(),
        decode(metrics["end_to_end_ms"]),
    )
    result = {"test_case_id": task_id, "passed": passed, "actual_output": answer.pop("answer"), "duration_ms": duration}
    result |= {"completed_at": format_utc(end_time), "grader_results": [grade]}
    if (final_state := decode(answer["agent_done"])) != "done":
        result["error"] = {"code": final_state, "message": answer["error"]} | ({} if passed else {"type": "timeout"})
    answer["metrics"], answer["run_metadata"] = metrics, decode_members(answer["run_metadata"])
    verdict["agent_result_ref"] = decode_members(verdict["agent_result_ref"])
    del answer["run_metadata"]["machine"], verdict["task"], verdict["agent_result_ref"]["result_dir"]
    verdict["evaluation_details"] = {key: value for key, value in details.items() if key not in PROMPTS}
    source_fields = {"steps": metrics.pop("steps"), "usage": metrics.pop("usage"), "result": answer, "verdict": verdict}
    source_fields |= {key: answer.pop(key) for key in ("agent_metadata", "action_history")}
    return result | {"metadata": {"started_at": format_utc(end_time - duration / 1000), "lexbench": source_fields}}


def convert_chunk(job):
    """Convert 1 MB of lines, and return the path of a file with the JSON. That is faster than pickling it."""
    convert_line, path, start = job
    with open(path, "rb") as stream:
        stream.seek(start)
        skipped = len(stream.readline()) if start else 0
        lines = stream.readlines((1 << 20) - skipped)
    # The next chunk skips the line that ends this one.
    with open(chunk_path := output_directory / f"part{start}", "wb") as stream:
        stream.write(
            b",".join([validate_and_encode(list(map(convert_line, batch))) for batch in split_batches(lines, 32)])
        )
    return chunk_path


def iterate_blocks(convert_line, path):
    for chunk_path in map_in_parallel(
        convert_chunk, [(convert_line, path, offset) for offset in range(0, path.stat().st_size, 1 << 20)]
    ):
        if content := read_file(chunk_path):
            yield content
        chunk_path.unlink()


input_directory, output_directory = map(Path, sys.argv[1:])
tasks = input_directory / "LexBench-Browser/task.jsonl"
save_document(
    output_directory / "all.suite.json",
    {"id": "LexBench-Browser-all"},
    "test_cases",
    iterate_blocks(build_test_case, tasks),
)
for verdict_path in input_directory.glob("experiments/*/*/*/*/*/tasks_eval_result/*_eval_results.json"):
    RUN = verdict_path.parent.parent
    with tasks.open("rb") as stream:
        TOTALS = {str(task.id): task.reference_answer.scoring.total for task in map(decode_task, stream)}
    save_document(
        output_directory / "run.results.json",
        {"suite_id": "LexBench-Browser-all"},
        "results",
        iterate_blocks(build_result, verdict_path),
    )
