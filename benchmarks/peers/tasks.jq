# One test case per line, so that jq streams.
.reference_answer as $reference | $reference.scoring.total as $total | {
  id: (.id | tostring),
  input: .query,
  context: ($reference.steps + $reference.key_points + $reference.common_mistakes),
  tags: ([.domain, .difficulty, .task_type, .reasoning_type, .language] + .robustness_tags
    + [if .login_required then "login_required" else empty end, if .risk_control then "risk_control" else empty end]),
  graders: [{id: "lexbench_judge_\(.id)", type: "llm_judge", params: {
    model: "gpt-5.4",
    threshold: (.score_threshold / $total),
    prompt: ("You are grading a browser agent's answer to a task.\n\nTask:\n{input}\n\nAward up to \($total) points by this rubric:\n"
      + ([$reference.scoring.items[] | "- \(.name) (\(.score)/\($total)): \(.description)\n"] | add)
      + "\nCommon mistakes to penalise:\n" + ([$reference.common_mistakes[] | "- \(.)\n"] | add)
      + "\nThe agent's answer:\n{output}\n\nReply with JSON only: {\"score\": <points divided by \($total), from 0 to 1>, \"reason\": \"<why>\"}\n")
  }}],
  metadata: {lexbench: del(.query)}
}
