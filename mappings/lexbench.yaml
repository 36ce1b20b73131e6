# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: LexBench-Browser to EvalPort
description: >-
  Each task file becomes a Suite. Each run becomes one ResultSet per judge file, with a Result for every task of its
  split. Pass the task file and the run, or a whole checkout. For LexBench-Browser 2.0, use `lexbench2`.
sample: ../fixtures/lexbench
shape: lexbench.shape.json
include: _lexbench_runs.yaml  # the run folders, result.json, and the fields that 2.0 has too

params:
  judge_model: {default: gpt-5.4, note: The official judge for v1.}

sources:
  tasks: {has: [id, query, reference_answer], content: [query, reference_answer]}
  tasks_2_0:
    {files: task*.jsonl, has: [id, query, rubrics], skip: "It holds 2.0 tasks, which `lexbench2` converts."}
  runs: {holds: [config_snapshot.json, tasks_eval_result/*, tasks/*/result.json]}
  verdicts:
    type: EvalResult
    files:
      - "{run...}/tasks_eval_result/task{split:(?:_all|_global|_lexmount|_sample[0-9]+)?}_{judge...}\
        _per_task_threshold_{strategy}_eval_results.json"
      - "{run...}/tasks_eval_result/{judge...}_eval_results.json"
    format: jsonl
    note: JSON Lines, despite the name.
    layout: run/tasks_eval_result/task_judge_eval_results.json
    varies: [evaluation_details.eval_usage.*, "*.artifact_evidence.*", "*.eval_strategy"]
    ignore:
      task: The task's query again.
      agent_result_ref.result_dir: A path on the machine that ran the judge.
      evaluation_details.system_prompt: The judge's fixed prompt, in Chinese or English.
      evaluation_details.user_prompt: The judge's prompt, which repeats the task and the answer.
      evaluation_details.additional_prompts: More of the judge's prompt.
      evaluation_details.response: It is the grader's `reason`.
      evaluation_details.failure_classification: It is in the grader's metadata.
  summaries:
    type: EvalSummary
    files: "*_summary.json"
    unreadable: missing
    ignore:
      "*": Statistics that follow from the Results, the judge's URL, and local paths.

graders:
  judge:
    id: lexbench_judge_{{ task_id }}
    type: llm_judge
    params:
      model: params.judge_model
      threshold:
        maybe: task.score_threshold / total
        fold: false
        note: A task without a threshold is never judged upstream, and none is invented for it.
      prompt:
        fold: false
        says: One `llm_judge` grader per task, whose prompt holds the rubric and the common mistakes
        note: >-
          The SDK rejects a prompt without `{output}`. EvalPort compares the judge's reply with the threshold as it
          stands, so the prompt asks for 0 to 1 and not for points.
        template: |
          You are grading a browser agent's answer to a task.

          Task:
          {input}

          {% if scoring.scoring_type == 'reverse' %}
          Start from {{ total }} points, and subtract each deduction that applies.
          {% else %}
          Award up to {{ total }} points by this rubric:
          {% for item in scoring.items | default([]) %}
          - {{ item.name }} ({{ item.score }}/{{ total }}): {{ item.description }}
          {% endfor %}
          {% endif %}
          {% if scoring.deductions %}

          Deductions:
          {% for each in scoring.deductions %}
          - {{ each.reason | default(each.name) }}: {{ each.penalty | default(each.score) }} points
          {% endfor %}
          {% endif %}
          {% if reference.correct_behavior %}

          Correct behaviour: {{ reference.correct_behavior | to_array | join('; ') }}
          {% endif %}
          {% if reference.common_mistakes %}

          Common mistakes to penalise:
          {% for mistake in reference.common_mistakes %}
          - {{ mistake }}
          {% endfor %}
          {% endif %}

          The agent's answer:
          {output}

          Reply with JSON only: {"score": <points divided by {{ total }}, from 0 to 1>, "reason": "<why>"}

outputs:
  suite:
    fields:
      test_cases:
        fields:
          context:
            maybe: "[reference.steps, reference.key_points, reference.common_mistakes][]"
            says: In one list
            note: EvalPort shows context to graders only. The three lists stay apart in metadata.
          tags:
            maybe: >-
              [task.domain, task.difficulty, task.task_type, task.reasoning_type, task.language, task.robustness_tags,
              task.login_required && 'login_required' || [], task.risk_control && 'risk_control' || []][]
            says: In one list, with the tags `login_required` and `risk_control` where those are true
            note: "`target_website` is free text, so it is only in metadata."
          metadata.lexbench:
            rest: task
            note: Labels, the reference answer, the integer id and threshold, and any key that is added later.
        let:
          reference: task.reference_answer
          scoring: reference.scoring
          total:
            says: the task's total points
            cases: [{when: "scoring.scoring_type == 'reverse' && !scoring.total", value: 100}, scoring.total]

  results:
    fields:
      metadata.lexbench.judge_strategy: {maybe: mode, fold: true}
      metadata.lexbench.overall_statistics:
        when: summary
        from: summary.overall_statistics
        note: LexBench's headline. It divides by the rows of the judge file, while `pass_rate` divides by the split.
      results:
        fields:
          metadata.flags:
            flags:
              stale_verdict:
                when: judged && task_folder && seconds(verdict.agent_result_ref.timestamp) != seconds(answer.timestamp)
                note: The task was run again after it was judged.
              task_changed:
                when: task && verdict.task && verdict.task != task.query
                note: The judge saw another query than this task file has.
        grades:
          judge:
            scored: judged
            raw: details.score
            out_of: task.reference_answer.scoring.total || 100
            note: LexBench does not cap the score. A verdict has no `scoring_total`, so the total is the task's.
            reason:
              maybe: details.response || details.reasoning
              note: The judge's text is in `response`. `reasoning` is set only on placeholders.
            metadata:
              lexbench_failure_classification:
                {maybe: details.failure_classification, note: The top-level key of this name is always null.}
        let:
          details: {when: verdict, from: verdict.evaluation_details}
          placeholder:
            test: >-
              details.benchmark_details.is_synthetic_failure
              || details.benchmark_details.eval_strategy == 'not_evaluated'
            says: [the verdict is a placeholder, the verdict is no placeholder]
          judged:
            test: verdict && !placeholder
            says: [the task was judged, the task was not judged]
            note: A placeholder has score 0 and label 0, but no judge saw it. Like a missing verdict, it is unscored.
          passed:
            note: The label counts even where the judge's prose says otherwise. A 1 without a score is an error.
            cases: [{when: judged, from: verdict.predicted_label, values: {1: true, 0: false}}, false]
    let:
      summary:
        join: summaries
        beside: judge_file
        where: file(summary).name == replace(judge_file.name, '_eval_results', '_summary')
        optional: true
      judge: {maybe: summary.evaluation_config.model || judge_file.judge}
      mode: {maybe: judge_file.strategy}
    totals:
      passed:
        when: summary
        source: summary.overall_statistics.successful_tasks
        ours: output.summary.passed
        may_differ: &out_of_date An interrupted eval leaves its summary out of date.
        otherwise: &no_summary The run has no summary for this judge.
      verdict rows:
        when: summary
        source: summary.overall_statistics.total_tasks
        ours: length(output.results[].metadata.lexbench.verdict)
        may_differ: *out_of_date
        otherwise: *no_summary

define:
  benchmark_name: {value: LexBench-Browser}
  split_name: {of: text, from: lower(text)}
  split_in_name: {of: judge_files, maybe: "extract(judge_files[0].split, '[^_]+')"}

tables:
  own_runs: {skip: [{when: is_2_0, reason: "It is a 2.0 run, which `lexbench2` converts."}]}

decisions:
  Which denominator: >-
    `pass_rate` divides by the whole split, as the protocol for official results asks. LexBench's own summary divides by
    the rows of the judge file, and is kept in metadata.
  An EvalPort judge will not reproduce official scores: >-
    LexBench's judge also sees the screenshots and the action history. The prompt here is given the answer alone.
questions:
  - Could the version change when tasks are edited? Tasks have been replaced under the same id and version.
  - Could a verdict row name its judge and the task's total? Both are now taken from other files.
