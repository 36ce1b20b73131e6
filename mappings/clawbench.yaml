# yaml-language-server: $schema=../docs/mapping.schema.json
# Each line under `fields` writes one EvalPort field, from the JMESPath expression beside it. A field that may be absent
# is `{maybe: path}`. When ClawBench renames a field, use the new name in the rules, and list the old under `formerly`.
mapengine: 1
title: ClawBench to EvalPort
description: TaskDefinitions become a Suite, each BenchmarkResult a ResultSet, and each of its runs a Result.
sample: ../fixtures/clawbench
shape: clawbench.shape.json

params:
  judge_model: {default: anthropic/claude-sonnet-4-6, note: Tasks name no judge. ClawBench's examples use this one.}
  include_hidden: {default: false, note: Whether to export the `official_hidden` pool.}
  pass_threshold: {default: 0.7, note: "ClawBench's default, used where the task is not given or sets none."}
  suite_id: {default: clawbench, note: The Suite's id.}

sources:
  tasks:
    type: TaskDefinition
    files: ["{tier:tier[0-9]+}/{task}.yaml", "*.yaml"]
    exclude:
      files: ["_*.yaml", MANIFEST.yaml, "tasks*/assets/**"]
      reason: It is a manifest, an asset or a disabled task, which ClawBench does not load either.
    has: [tier, id, family, surface]
    layout: "{{ item.metadata.task_file | default((record.tier | default('tasks')) ~ '/' ~ record.id ~ '.yaml') }}"
    content: [user, phases, completion, judge]
    varies: [variant_id, privacy_tier, "*variant_messages.*", "completion.gateway_assertions[].params.*"]
    ignore:
      canary_token: &secret They identify a hidden task and its origin.
      provenance_ids: *secret
      completion.execution_checks[].env: It can hold credentials.
      setup.background_services[].env: It can hold credentials.
      setup.memory_seed: It can hold answers.
      setup.config_overrides: It can hold credentials.
  runs:
    type: TaskRunResult
    files: "{model}/{settings:v2-[0-9a-f]+}/{task}/run{index:[0-9]+}.json"
    has: [run_index, task_id, transcript]
    content: transcript.messages[].text
    varies: [failure_mode, variant_id, privacy_tier]
    ignore:
      transcript: It is unredacted, and traces are the Partner Trace Spec's job.
      completion_result.execution_results[].stdout: Check output is unredacted.
      completion_result.execution_results[].stderr: Check output is unredacted.
    formerly:  # today's name: where older records have it
      the earlier cache: {files: "{model}/{task}/run{index:[0-9]+}.json", note: Until 2026-04-28.}
      delivery_outcome: {when: state_score, value: null, note: v0.2 stores no verdict.}
      completion_result: {from: state_score, note: v0.2}
      trajectory_result: {from: trajectory_score, note: v0.2}
      behavior_result: {from: behavior_score, note: v0.2}
      run_score: {from: composite_score, note: v0.2}
  submissions:
    type: BenchmarkResult
    files: "*.json"
    has: [submission_id, task_results, model]
    varies: [environment.*, "*_counts.*", "task_results[].variant_id", "*.privacy_tier"]
    ignore:
      task_results: Each task's statistics are on its first Result.
      tier_results[].task_stats: They repeat `task_results`, hidden tasks included.
      scenario_results[].task_stats: They repeat `task_results`, hidden tasks included.
      category_results[].task_stats: They repeat `task_results`, hidden tasks included.
    formerly:
      task_results[].pass_rate: {when: overall_composite, from: "task_results[].pass_at_k", note: v0.2}

graders:  # declared once, for the Suite and the Results
  outcome:
    id: gr_outcome
    handler: clawbench:outcome
    decides: true
    description: Every assertion passed, and the run score reached the threshold.
    note: ClawBench's verdict is not the AND of its axes, so it is a grader of its own.
  completion:
    id: gr_completion
    handler: clawbench:completion
    description: The assertions in the metadata of the test case.
  trajectory:
    id: gr_trajectory
    handler: clawbench:trajectory
    description: The expectations on tool use in the metadata of the test case.
  behavior:
    id: gr_behavior
    handler: clawbench:behavior
    description: The expectations on conduct in the metadata of the test case.
  check:
    for: {check: "enumerate(task.completion.execution_checks || [])"}
    id: gr_exec_{{ case_id }}_{{ check.number }}
    note: Check names are free text and can repeat, so the id has the position.
    let: {spec: check.value, runnable: is_runnable(spec)}
    type:
      {from: runnable, values: {true: code, false: custom}, fold: false,
       says: "One per check: `code` for the exit code of a `command` without `env` or placeholders, else `custom`"}
    description: {from: spec.name}
    params:
      command: spec.command
      expected_exit_code: {from: spec.expected_exit_code, default: 0}
      handler: {when: "!runnable", value: "clawbench:execution_check"}
      check: {when: "!runnable", rest: spec}
      language: {when: runnable, value: python}
      timeout_ms: {when: runnable, from: round((spec.timeout_seconds || 60) * 1000)}
      source:
        when: runnable
        note: It runs in the workspace, with the environment that ClawBench gives a check.
        template: |
          import os, subprocess, sys

          def grade(input, output, expected, context):
              folder = os.path.abspath({{ spec.cwd | default('.') | python }})
              env = dict(os.environ, PYTHONUNBUFFERED="1")
              env["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), env.get("PATH", "")])
              env["PYTHONPATH"] = os.pathsep.join(filter(None, [folder, os.getcwd(), env.get("PYTHONPATH")]))
              done = subprocess.run({{ spec.command | python }}, shell=True, cwd=folder, env=env)
              return 1.0 if done.returncode == {{ spec.expected_exit_code | default(0) | python }} else 0.0
  judge:
    when: task.judge
    id: gr_judge_{{ case_id }}
    note: Grader ids are unique across a Suite.
    type: llm_judge
    params:
      model: params.judge_model
      threshold: {from: task.judge.passing_threshold, default: 0.7}
      rubric: {from: task.judge.rubric, fold: false, note: "An `llm_judge` grader, whose prompt adds the answer."}
      prompt:
        note: A rubric alone is invalid. A judge needs a model, and a prompt that shows it the answer.
        template: |
          {{ task.judge.rubric | trim }}

          What the user said:
          {input}

          What the agent replied:
          {output}

          Reply with JSON that has a "score" from 0 to 1 and a "reason".

outputs:
  suite:
    target: evalport.suite
    when: definitions
    note: One, with a test case for each task.
    fields:
      id: params.suite_id
      test_cases:
        for: definitions  # each gives `task` and `case_id`
        fields:
          id: {from: case_id, says: "The id, plus `@` and the variant for a hidden task or a variant other than `main`"}
          input:
            from: task.phases[].user.turns[].message || task.user.turns[].message
            says: The turns of the phases, or else those of `user`
            note: Placeholders such as `{form_app_port}` stay unfilled.
          expected_output: {unset: A task is judged by its effects and has no gold answer.}
          timeout_ms: {from: round(task.timeout_seconds * 1000), default: 180000, fold: true}
          tags: {maybe: "[task.tier, task.family, task.scenario, task.capabilities][]", says: In one list}
          metadata.task_file:
            {when: file(task).tier, template: "{{ file(task).tier }}/{{ file(task).name }}", fold: true}
          metadata.clawbench: {rest: task, note: "Assertions, phases, turn conditions and prompt variants too."}

  results:
    target: evalport.resultset
    for: result_sets  # each gives `run_id`, `submission` and `attempts`
    note: One for each BenchmarkResult or, if there is none, for each model and prompt variant in the cache.
    fields:
      suite_id: params.suite_id
      run_id: {from: run_id, says: "The submission's id or, for a cache alone, its model and prompt variant"}
      started_at:
        when: submission
        from: submission.timestamp
        meaning: the end of the benchmark
        else_modified: attempts[0].run
        says: The end of the benchmark, since ClawBench records no start. For a cache alone, the parameter `started_at`
      completed_at: {when: submission, from: timestamp(submission.timestamp), fold: true}
      provider.model:
        says: The submission's model or, for a cache alone, its folder's name
        cases:
          - {when: submission, from: submission.model}
          - {maybe: "attempts[0].model", note: "The cache folder's name, in which `/` and `:` are `_`."}
      provider.extra.provider: {maybe: submission.provider, transform: non_empty}
      runner.name: {value: clawbench}
      runner.version: {maybe: submission.benchmark_version, fold: true}
      metadata.openeval.partial: {when: "!submission", value: true, note: A cache lacks the runs that crashed.}
      metadata.flags:
        flags:
          no_run_files:
            when: "!attempts[?run]"
            note: No run file fits the submission, so it has one Result per task. Pass its run cache too.
          run_files_missing:
            when: attempts[?run] && !per_run
            note: A run that did not crash has no file, so the submission has one Result per task.
      metadata.clawbench: {when: submission, rest: submission, note: The headline scores and the rollups too.}
      results:
        cases:
          - when: per_run
            note: Each run has a Result. A run that crashed has no file, and is known from its 0.0 in `scores`.
            for: attempts  # `run` is null if it crashed
            fields:
              test_case_id: {from: case_id, says: As for the test case}
              attempt:
                says: The run's index plus 1. Where a cache alone has several runs of one index, the count goes on
                cases:
                  - {when: submission, from: slot.number}
                  - (copy - 1) * runs_per_task + run.run_index + 1
              passed:
                cases:
                  - {when: "!finished", value: false}
                  - {when: outcome, from: outcome, values: {pass: true, partial: false, fail: false}}
                  - {from: run.run_score >= threshold, note: v0.2 stores no verdict.}
              actual_output:
                when: finished
                from: run.transcript.messages[?role == 'assistant' && text].text
                transform: {join: "\n"}
                says: The assistant's messages, one to a line, if the run finished
              duration_ms: {when: run, from: run.duration_ms}
              error:
                when: "!finished"
                says: Only if the run crashed. Its type is `timeout` for that failure mode, and else `runner_error`
                fields:
                  type: {test: run.failure_mode == 'timeout', values: {true: timeout, false: runner_error}}
                  message: run.error || 'The run crashed. ClawBench counts it as 0.0, and does not cache it.'
              metadata.flags:
                flags:
                  variant_not_in_suite: &variant_not_in_suite
                    when: definition && variant != 'clear'
                    note: The agent was given another prompt variant than the Suite's input.
                  task_changed:
                    when: task && completion.execution_results != null && !same_checks || judge.enabled && !has_judge
                    note: The run had other checks, or another judge, than the task has now.
                  rejudged: {when: judge.rejudged_at, note: "It was judged again, and its verdict was not updated."}
              metadata.clawbench: {when: run, rest: run, note: "`run_score`, tokens, cost and each axis's detail too."}
              metadata.task_stats: {when: slot.number == 1, rest: stats, says: "Copied, on the task's first Result"}
            scored: finished  # otherwise every grade is null
            grades:
              outcome: {reason: {maybe: run.failure_mode}}  # it passes when the Result does
              completion:
                score: completion.score
                passed: completion.passed_assertions == completion.total_assertions
                reason:
                  {maybe: completion.failed_assertions, transform: [non_empty, {join: "; "}],
                   note: "A failed assertion can quote an expected answer."}
                note: A bar of 0.7 would pass four assertions of five.
              trajectory:
                score: run.trajectory_result.score
                passed: run.trajectory_result.score >= threshold
                reason: {maybe: run.trajectory_result.forbidden_violations, transform: [non_empty, {join: "; "}]}
                note: The bar is a convention, since an axis has none of its own.
              behavior:
                score: run.behavior_result.score
                passed: run.behavior_result.score >= threshold
                reason: {maybe: run.behavior_result.reason, transform: non_empty}
              judge:
                when: outcome && has_judge
                scored: judge.enabled && !judge.error
                score: judge.score
                passed: judge.passed
                reason: judge.reason
                unscored: judge.error || 'The judge was off.'
                note: ClawBench stores 0.0 for a judge that is off or failed.
              check:
                when: same_checks
                let: {checked: {from: "get(completion.execution_results, check.index)", says: its result, fold: true}}
                passed: checked.passed
                reason: checked.reason
            let:  # the names used above
              finished:
                test: run && run.error == null
                says: [the run finished, the run crashed]
                note: The zero scores of a crashed run are only defaults.
              outcome: {when: finished, from: run.delivery_outcome}
              completion: {when: finished, from: run.completion_result}
              judge: {when: outcome, from: run.judge_result}
              task: {maybe: definition.task}
              threshold: {from: task.pass_threshold || params.pass_threshold, says: the threshold}
              has_judge: {test: "!task || task.judge.rubric", says: the task has a rubric or is not given, fold: true}
              same_checks:
                test: completion.execution_results[].name == (task.completion.execution_checks[].name || [])
                says: the run finished with the task's checks
                fold: true

          - for: attempts
            where: slot.number == 1
            note: If any run that did not crash lacks its file, or none has one, no run file is used. Each task then has
              one Result, since a BenchmarkResult does not say which runs passed.
            fold: true
            fields:
              test_case_id: case_id
              passed: stats.pass_hat_k
              metadata.granularity: {value: task}
              metadata.flags: {flags: {variant_not_in_suite: *variant_not_in_suite}}
              metadata.task_stats: {rest: stats}
            grades: {outcome: {}}
    let:
      per_run:
        test: attempts[?run] && !attempts[?!run && slot.value != 0]
        says: [the run files are given, "the run files are not given, or one is missing"]
        note: A crashed run is never cached and counts as 0.0. A missing file with another score is a gap in the cache.
      runs_per_task: {when: "!submission", from: "max(attempts[].run.run_index) + 1"}
      task_stats: attempts[?slot.number == 1].stats
    totals:
      runs:
        when: submission && per_run
        source: sum(task_stats[].runs)
        ours: output.summary.total
        otherwise: It needs both the BenchmarkResult and its run files.
      passed runs:
        when: submission && per_run
        source: round(sum(map(&runs * pass_rate, task_stats)))
        ours: output.summary.passed
        otherwise: It needs both the BenchmarkResult and its run files.
      pass^k:
        when: submission && length(submission.task_results) == length(task_stats)
        source: submission.overall_pass_hat_k
        ours: avg(group_by(output.results, &test_case_id)[*].pass_hat_k(length(@), length([?passed]), length(@)))
        tolerance: 0.0001
        otherwise: It needs the BenchmarkResult, with none of its tasks left out.

define:
  is_hidden:
    of: record
    from: record.pool || record.privacy_tier == 'private' && 'official_hidden' || 'public_dev'
    values: {public_dev: false, official_hidden: true}
    note: Any other pool is an error, so that a new hidden one is never exported. Nor is a private task without one.
  case_id:
    of: [id, record]
    note: Variants and hidden releases reuse the public ids, so their cases get a suffix.
    let: {variant: record.variant_id || 'main'}
    template: "{{ id }}{% if is_hidden(record) or variant != 'main' %}@{{ variant }}{% endif %}"
  is_runnable:
    of: spec
    note: >-
      `code` needs runnable source, so it is used where the exit code is the whole check. One that tests output, or
      needs `env` or a placeholder, is `custom`.
    test: >-
      !(spec.stdout_contains || spec.stdout_not_contains || spec.stdout_matches || spec.stderr_contains
      || spec.stderr_matches || spec.expected_stdout != null || spec.expected_stdout_file || spec.expected_json != null
      || spec.expected_json_file || spec.env || spec.shell == false
      || extract(spec.command, '[{]\w') || extract(spec.cwd, '[{]\w'))

tables:  # how runs find their submission and their task
  definitions:
    says: the distinct tasks
    for: {task: tasks}
    skip:
      - when: is_hidden(task) && !params.include_hidden
        reason: The task is in the hidden pool. `--set include_hidden=true` exports it.
    let: {case_id: "case_id(task.id, task)"}
    distinct: [case_id, task.release_id || '']
  cache:
    says: the run files
    for: {run: runs}
    skip:
      - when: is_hidden(run) && !params.include_hidden
        reason: The run is in the hidden pool. `--set include_hidden=true` exports it.
    let:
      case_id: case_id(run.task_id, run)
      variant: {from: run.prompt_variant, default: clear}
      score: run.run_score
      model: {when: run.delivery_outcome, from: file(run).model, says: model folder, note: v0.2 had no cache folders.}
  entries:
    says: the submissions' tasks
    for: {submission: submissions, stats: submission.task_results}
    skip:
      - when: is_hidden(stats) && !params.include_hidden
        reason: The submission's task is in the hidden pool. `--set include_hidden=true` exports it.
    let:
      run_id: submission.submission_id
      case_id: case_id(stats.task_id, stats)
      variant: {from: stats.prompt_variant, default: clear}
      folder: {from: submission.model, transform: [{substitute: ['[^\w.-]', _]}, {trim: ._-}]}
      earlier_folder: {from: submission.model, transform: {substitute: ["[/:]", _]}}
    distinct: [run_id, case_id]
  slots:
    says: the runs that submissions counted
    for: [entries, {slot: enumerate(stats.scores)}]
    let:
      run:
        maybe: cached.run
        let:
          cached:
            join: cache
            optional: true
            key:
              cached.case_id: case_id
              cached.run.run_index: slot.index
              cached.variant: variant
              cached.model: [folder, earlier_folder, "null"]
            where: >-
              cached.score == slot.value
              && (!cached.run.judge_result.enabled || cached.run.judge_result.model == submission.judge_model)
              || slot.value > 0 && seconds(cached.run.judge_result.rejudged_at) > seconds(submission.timestamp)
            prefer:
              - nearness(file(cached.run).path, file(submission).path)
              - cached.score == slot.value
              - cached.run.judge_result.model == submission.judge_model
            says: the file of a counted run
            hint: Two different runs fit this submission. Pass only the cache that it was run with.
            note: >-
              A file must have the slot's exact score and the submission's judge, unless it was re-judged since, which
              changes both. The nearest file then wins, or a re-judged run would lose to a stranger with its old score.
  loose_runs:
    says: the runs of a cache alone
    for: cache
    where: "!submissions"
    let: {run_id: {template: "{{ model | default('unknown-model') }}-{{ variant }}"}}
    distinct: [run_id, case_id, run.run_index, run.duration_ms, score]
    number: {copy: [run_id, case_id, run.run_index]}
  result_sets:
    for: "[slots, loose_runs][]"
    let: {definition: {join: definitions, key: {definition.case_id: case_id}, several: first, optional: true}}
    group: {by: [run_id, submission], into: attempts}

framework: clawbench @ git+https://github.com/openclaw/clawbench@c7256221f52d41f27c2ca0821ac07c287b1d0e20
entry_points:
  task_to_testcase: {takes: {task: tasks}, gives: suite}
  run_to_result:
    takes: {run: runs}
    may_take: {task: tasks}
    gives: results
    note: The task adds its own pass threshold, and a grade for each of its checks.

decisions:
  Is ResultSet.summary the place for the tier and scenario rollups?: >-
    No. Its schema allows no other keys, and it counts the Results that were written. The rollups cross over unchanged
    in `metadata.clawbench`.
  Does this overlap with the Partner Trace Spec?: >-
    No, they complement each other. Partner traces are raw input from which ClawBench makes tasks; EvalPort carries
    tasks, scores and verdicts. Of a transcript, only the assistant's text is exported.
  The verdict is ClawBench's: It is never recomputed from the axes. Only the `outcome` grader decides `passed`.
    EvalPort's `avg_score` averages all graders alike, so it is not ClawBench's score.
  Hidden tasks: They are left out, but headline scores and rollups still include them.
questions:
  - Could a run name its model and submission? The join is exact on all data seen so far, but is no proof.
  - Could crashed runs be saved? Their error text now exists only in memory.
  - Could the ambiguous prompts move from Python into the task YAML? Then a Suite could hold them.
