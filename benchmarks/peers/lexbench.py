"""A hand-written LexBench adapter: python lexbench.py INPUT OUT."""

import json
import sys
from datetime import datetime
from pathlib import Path

from by_hand import format_utc, save_results, save_suite

PROMPT = """You are grading a browser agent's answer to a task.

Task:
{{input}}

Award up to {total} points by this rubric:
{rubric}
Common mistakes to penalise:
{mistakes}
The agent's answer:
{{output}}

Reply with JSON only: {{"score": <points divided by {total}, from 0 to 1>, "reason": "<why>"}}
"""
PROMPTS = ("system_prompt", "user_prompt", "additional_prompts", "response", "failure_classification")


def read_lines(path):
    with path.open(encoding="utf-8") as stream:
        return [json.loads(line) for line in stream]


def build_test_case(task):
    reference = task["reference_answer"]
    total = reference["scoring"]["total"]
    rubric = "".join(
        f"- {item['name']} ({item['score']}/{total}): {item['description']}\n" for item in reference["scoring"]["items"]
    )
    mistakes = "".join(f"- {mistake}\n" for mistake in reference["common_mistakes"])
    labels = [task[key] for key in ("domain", "difficulty", "task_type", "reasoning_type", "language")]
    params = {"model": "gpt-5.4", "threshold": task["score_threshold"] / total}
    params["prompt"] = PROMPT.format(total=total, rubric=rubric, mistakes=mistakes)
    return {
        "id": str(task["id"]),
        "input": task["query"],
        "context": reference["steps"] + reference["key_points"] + reference["common_mistakes"],
        "tags": labels + task["robustness_tags"] + [key for key in ("login_required", "risk_control") if task[key]],
        "graders": [{"id": f"lexbench_judge_{task['id']}", "type": "llm_judge", "params": params}],
        "metadata": {"lexbench": {key: value for key, value in task.items() if key != "query"}},
    }


def build_result(task, answer, verdict):
    details, metrics, passed = verdict["evaluation_details"], answer["metrics"], verdict["predicted_label"] == 1
    grade = {"grader_id": f"lexbench_judge_{task['id']}", "type": "llm_judge", "passed": passed}
    grade["score"] = min(1, details["score"] / task["reference_answer"]["scoring"]["total"])
    grade["reason"] = details["response"] or details["reasoning"]
    grade["metadata"] = {"openeval": {"raw_score": details["score"]}}
    if details.get("failure_classification"):
        grade["metadata"]["lexbench_failure_classification"] = details["failure_classification"]
    end_time = datetime.fromisoformat(answer["timestamp"]).timestamp()
    converted = {"test_case_id": str(task["id"]), "passed": passed, "actual_output": answer.pop("answer")}
    converted |= {
        "duration_ms": metrics["end_to_end_ms"],
        "completed_at": format_utc(end_time),
        "grader_results": [grade],
    }
    if answer["agent_done"] != "done":
        converted["error"] = {"code": answer["agent_done"], "message": answer["error"]} | (
            {} if passed else {"type": "timeout"}
        )
    del answer["run_metadata"]["machine"], verdict["task"], verdict["agent_result_ref"]["result_dir"]
    verdict["evaluation_details"] = {key: value for key, value in details.items() if key not in PROMPTS}
    source_fields = {"steps": metrics.pop("steps"), "usage": metrics.pop("usage"), "result": answer, "verdict": verdict}
    source_fields |= {key: answer.pop(key) for key in ("agent_metadata", "action_history")}
    converted["metadata"] = {
        "started_at": format_utc(end_time - metrics["end_to_end_ms"] / 1000),
        "lexbench": source_fields,
    }
    return converted


def main(input_directory, output_directory):
    tasks = read_lines(input_directory / "LexBench-Browser/task.jsonl")
    save_suite(output_directory, "LexBench-Browser-all", [build_test_case(task) for task in tasks])
    for judge_file in input_directory.glob("experiments/*/*/*/*/*/tasks_eval_result/*_eval_results.json"):
        run, verdicts = judge_file.parent.parent, {row["task_id"]: row for row in read_lines(judge_file)}
        answers = (json.loads((run / f"tasks/{task['id']}/result.json").read_bytes()) for task in tasks)
        results = [
            build_result(task, answer, verdicts[str(task["id"])]) for task, answer in zip(tasks, answers, strict=True)
        ]
        started_at = min(result["metadata"]["started_at"] for result in results)
        save_results(output_directory, run.name, results, suite_id="LexBench-Browser-all", started_at=started_at)


main(*map(Path, sys.argv[1:]))
