"""LexBench tasks with DuckDB: python tasks_duckdb.py INPUT OUT."""

import sys

import duckdb

QUERY = r"""
COPY (
  SELECT
    id::VARCHAR AS id,
    query AS input,
    reference_answer.steps || reference_answer.key_points || reference_answer.common_mistakes AS context,
    [domain, difficulty, task_type, reasoning_type, language] || robustness_tags
      || if(login_required, ['login_required'], []) || if(risk_control, ['risk_control'], []) AS tags,
    [{id: 'lexbench_judge_' || id, type: 'llm_judge', params: {
      model: 'gpt-5.4',
      threshold: score_threshold / total,
      prompt: concat(
        E'You are grading a browser agent''s answer to a task.\n\nTask:\n{input}\n\nAward up to ', total,
        E' points by this rubric:\n',
        array_to_string([concat('- ', i.name, ' (', i.score, '/', total, '): ', i.description, E'\n')
                         FOR i IN reference_answer.scoring.items], ''),
        E'\nCommon mistakes to penalise:\n',
        array_to_string([concat('- ', m, E'\n') FOR m IN reference_answer.common_mistakes], ''),
        E'\nThe agent''s answer:\n{output}\n\nReply with JSON only: {"score": <points divided by ', total,
        E', from 0 to 1>, "reason": "<why>"}\n')
    }}] AS graders,
    {lexbench: struct_pack(*COLUMNS(* EXCLUDE (query, total)))} AS metadata
  FROM (SELECT *, reference_answer.scoring.total AS total FROM read_json($tasks))
) TO $cases (FORMAT json)
"""

root, out = sys.argv[1:]
duckdb.execute(QUERY, {"tasks": f"{root}/LexBench-Browser/task.jsonl", "cases": f"{out}/cases.jsonl"})
