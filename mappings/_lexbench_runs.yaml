# yaml-language-server: $schema=../docs/mapping.schema.json
# What LexBench-Browser v1 and 2.0 share: how runs lie on disk, and all of a Result but its verdict.
params:
  needs_tasks: {default: true, note: "Whether a run needs the task file of its split. If not, any will do, or none."}

framework: >-
  browseruse-bench @ git+https://github.com/lexmount/browseruse-agent-bench@44860cdb9591daa10afd5a7c18a8a6198480d2af
entry_points:
  task_to_testcase: {takes: {task: tasks}, gives: suite}
  agent_eval_to_result:
    takes: {agent_result: answers, eval_result: verdicts}
    may_take: {task: tasks, config_snapshot: snapshots}
    gives: results
    params: {needs_tasks: false}
    note: >-
      With the task, a verdict on another revision of it is flagged. Pass the snapshot before you publish, since a key
      that an error quotes may be known only from it.

sources:
  tasks:
    type: task
    files: task*.jsonl
    exclude:
      files: "{benchmark:BrowseComp|Odysseys|Online-Mind2Web|WebVoyager}/*"
      reason: It belongs to another benchmark of the same checkout.
    layout: "{{ document.metadata.lexbench.task_file | default('task.jsonl') }}"
  runs:
    type: experiment
    folders:
      - "experiments/{benchmark}/{split}/{agent}/{model...}/{stamp:[0-9]{8}_[0-9]{6}}"
      - "{benchmark:LexBench[^/]*}/{split}/{agent}/{model...}/{stamp:[0-9]{8}_[0-9]{6}}"
      - "*"
    note: A run is known by what it holds, so it can be moved or renamed.
  task_folders:
    type: task_dir
    folders: "{run...}/tasks/{task_id:[^._/][^/]*}"
    note: A killed task leaves only its folder.
  snapshots:
    type: config_snapshot
    files: config_snapshot.json
    unreadable: missing
    layout: run/config_snapshot.json
    settings: "*"
    ignore:
      "*": It can hold keys, host names and user names, so only the benchmark, split, agent and model are read.
  answers:
    type: AgentResult
    files: result.json
    unreadable: missing
    layout: "{{ document.metadata.lexbench.run_folder | default('run') }}/tasks/{{ record.task_id }}/result.json"
    content: task  # not `answer`, since a crash leaves its exception there
    settings: [run_metadata.machine, config]
    varies: [agent_metadata.*, config.*, metrics.usage.by_model.*]
    ignore:
      run_metadata.machine: Host and user names.

outputs:
  suite:
    target: evalport.suite
    for: suites
    note: One for each task file.
    fields:
      id: {from: suite_id, says: "The benchmark and the split, as in `LexBench-Browser-sample50`"}
      metadata.lexbench.task_file: {from: task_file.name, fold: true}
      test_cases:
        for: {task: records(task_file)}
        let: {task_id: str(task.id)}
        fields:
          id: {from: task.id, transform: str, note: EvalPort ids are strings.}
          input: task.query
          expected_output: {unset: "There is no gold answer, only a rubric."}

  results:
    target: evalport.resultset
    for: [own_runs, {judge_file: "judge_files || [null]"}]
    note: One for each run and judge file. A run that was never judged gives one, all unscored.
    let:
      agent: snapshot.run.agent || run.agent
      model: snapshot.run.model_id || run.model
      task_file: {maybe: suite.task_file}
      split_ids: records(task_file)[].str(id)
      attempted_ids: "[submitted[].task_id, records(judge_file)[].str(task_id)][]"
    fields:
      suite_id: {from: suite.suite_id || benchmark_name(), fold: true}
      run_id:
        from: "[run_split, agent, model, run.name, judge || 'unjudged', mode][]"
        transform: {join: _}
        says: The split, the agent, the model, the run's folder, the judge, and any mode but visual, joined with `_`
      started_at:
        maybe: min(output.results[].seconds(metadata.started_at))
        else_modified: run
        note: The earliest start of a task. The folder's name has no time zone.
      completed_at: {maybe: "max(output.results[].seconds(completed_at))", transform: timestamp}
      provider.model: {maybe: model}
      runner.name: {maybe: agent}
      metadata.lexbench.run_folder:
        fold: true
        cases:
          - when: run.stamp
            template: "experiments/{{ run.benchmark }}/{{ run.split }}/{{ run.agent }}/{{ run.model }}/{{ run.stamp }}"
          - from: run.name
      metadata.lexbench.judge_model: {maybe: judge, note: A row's own `model_id` is the agent's.}
      results:
        for: {task_id: "unique([split_ids, attempted_ids][])"}
        fields:
          test_case_id: {from: task_id, says: "One for each task of the split, and any other that was run or judged"}
          passed: passed
          actual_output: {maybe: answer.answer}
          duration_ms: {maybe: answer.metrics.end_to_end_ms, transform: round}
          completed_at: {when: answer, from: timestamp(answer.timestamp), note: It is the task's end.}
          error:
            when: "!answer || ending && ending != 'done' || environment_failed || answer.error"
            says: >-
              Only if there is no AgentResult, `agent_done` is an ending other than done, `env_status` is a failure, or
              `error` is set. Its type is `runner_error`, or for a timeout `timeout`, or no type if that task passed
            fields:
              type:
                optional: true
                cases:
                  - {when: ending != 'timeout', value: runner_error}
                  - {when: "!passed", value: timeout, note: EvalPort forbids this type on a Result that passed.}
              code: {maybe: ending}
              message:
                cases:
                  - {when: answer, maybe: answer.error}
                  - {when: task_folder, value: The task left no readable result.json.}
                  - value: The task was never run.
          metadata.started_at:
            fold: true
            when: answer
            from: timestamp(seconds(answer.timestamp) - (answer.metrics.end_to_end_ms || 0) / 1000)
          metadata.lexbench.steps: {maybe: answer.metrics.steps}
          metadata.lexbench.usage: {maybe: answer.metrics.usage}
          metadata.lexbench.agent_metadata: {maybe: answer.agent_metadata}
          metadata.lexbench.action_history: {maybe: answer.action_history}
          metadata.lexbench.result: {when: answer, rest: answer}
          metadata.lexbench.verdict: {when: verdict, rest: verdict}
        let:
          verdict:
            join: records(judge_file)
            key: {str(verdict.task_id): task_id}
            several: last
            optional: true
            note: An interrupted eval leaves duplicates, and the last line wins.
          task: {join: records(task_file), key: {str(task.id): task_id}, optional: true}
          task_folder: {join: submitted, key: {task_folder.task_id: task_id}, optional: true}
          answer: {join: answers, beside: task_folder, optional: true}
          ending:
            maybe: answer.agent_done
            transform: [non_empty, lower]
            note: Agents that return a plain dict can write these aliases.
            values: {done: done, completed: done, complete: done, success: done, ok: done, pass: done,
                     timeout: timeout, timed_out: timeout, max_steps: max_steps, terminated: max_steps,
                     error: error, failed: error, fail: error, cancelled: error, interrupted: interrupted}
          environment_failed:
            maybe: answer.env_status
            transform: [non_empty, lower]
            values: {success: false, completed: false, complete: false, ok: false, pass: false,
                     failed: true, error: true, fail: true, terminated: true, cancelled: true, interrupted: true}

tables:
  task_files:
    says: the task files
    for: {task_file: files(tasks)}
    let:
      folder: {maybe: task_file.folder, transform: {extract: "LexBench[^/]*$"}}
      split:
        cases:
          - {when: task_file.stem == 'task', value: all}
          - {maybe: task_file.stem, transform: [{extract: "^task_(.+)"}, split_name]}
      suite_name: {template: "{{ folder | default(benchmark_name()) }}-{{ split | default(task_file.stem) }}"}
    number: {copy: suite_name}
  suites:
    note: Two revisions of one task file share a name, so the second gets a number.
    for: task_files
    let:
      suite_id: {template: "{{ suite_name }}{% if copy > 1 %}-{{ copy }}{% endif %}"}
  all_runs:
    says: the runs of LexBench-Browser
    for: {run: runs}
    skip:
      - {when: "benchmark && !starts_with(benchmark, 'LexBench')", reason: It is a run of another benchmark.}
    let:
      snapshot: {join: snapshots, beside: run, optional: true}
      benchmark: snapshot.run.benchmark || run.benchmark
      submitted: {join: task_folders, key: {submitted.run: run.path}, several: all}
      judge_files: {join: files(verdicts), key: {judge_files.run: run.path}, several: all}
      is_2_0:
        {test: "contains(benchmark, '2.0') || submitted[?starts_with(task_id, 'LB2-')]", says: it is a run of 2.0}
      run_split: {maybe: snapshot.run.split || run.split || split_in_name(judge_files), transform: lower}
  own_runs:
    says: the runs of this version
    for: all_runs
    let:
      suite:
        when: suites || params.needs_tasks
        join: suites
        where: >-
          !params.needs_tasks
          || (!run_split || !suite.split || suite.split == run_split)
          && (!benchmark || !suite.folder || suite.folder == benchmark)
        prefer: [suite.split == run_split, suite.folder == benchmark]
        hint: >-
          A run needs its tasks. Pass exactly one task file for its split, the revision that it was run with:
          task.jsonl for All, and task_sample50.jsonl for sample50 or task_challenge_100.jsonl for Challenge100.
