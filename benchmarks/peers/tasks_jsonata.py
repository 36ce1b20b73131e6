"""LexBench tasks with jsonatapy, from JSON text to JSON text: python tasks_jsonata.py INPUT OUT."""

import sys
from pathlib import Path

import jsonatapy

EXPRESSION = r"""(
  $reference := reference_answer; $total := $reference.scoring.total;
  {
    "id": $string(id),
    "input": query,
    "context": [$reference.steps, $reference.key_points, $reference.common_mistakes],
    "tags": [domain, difficulty, task_type, reasoning_type, language, robustness_tags,
             login_required ? "login_required", risk_control ? "risk_control"],
    "graders": [{"id": "lexbench_judge_" & id, "type": "llm_judge", "params": {
      "model": "gpt-5.4",
      "threshold": score_threshold / $total,
      "prompt": "You are grading a browser agent's answer to a task.\n\nTask:\n{input}\n\nAward up to " & $total
        & " points by this rubric:\n"
        & $join($reference.scoring.items.("- " & name & " (" & score & "/" & $total & "): " & description & "\n"))
        & "\nCommon mistakes to penalise:\n" & $join($reference.common_mistakes.("- " & $ & "\n"))
        & "\nThe agent's answer:\n{output}\n\nReply with JSON only: {\"score\": <points divided by " & $total
        & ", from 0 to 1>, \"reason\": \"<why>\"}\n"
    }}],
    "metadata": {"lexbench": $sift($, function($value, $key) { $key != "query" })}
  }
)"""

root, out = map(Path, sys.argv[1:])
convert = jsonatapy.compile(EXPRESSION).evaluate_json
with (
    (root / "LexBench-Browser/task.jsonl").open(encoding="utf-8") as tasks,
    (out / "cases.jsonl").open("w", encoding="utf-8") as cases,
):
    cases.writelines(convert(line) + "\n" for line in tasks)
