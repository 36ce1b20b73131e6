# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: Harbor to EvalPort
description: >-
  A job folder becomes a ResultSet for each agent, model and dataset, in which trials are attempts. Task folders, if
  they are given too, become the Suite.
sample: ../fixtures/harbor
shape: harbor.shape.json

params:
  suite_id: {default: harbor}
  metric: {default: null, note: "The reward that gives the verdict. By default the only one, or else `reward_key`."}
  reward_key: {default: reward, note: The reward to take where there are several and `metric` is not set.}
  scale: {default: null, note: "The full reward. By default 1, and rewards that go above that are unscored."}
  pass_mark: {default: null, note: The least reward that passes. By default the full one.}

sources:
  tasks:
    type: TaskConfig
    files: task.toml
    varies: [metadata.*]
    settings: [environment.env, verifier.env, verifier.environment.env, solution.env, "steps[].verifier"]
    ignore:
      environment.env: It can hold credentials.
      environment.mcp_servers: It can hold credentials.
      verifier.env: It can hold credentials.
      verifier.environment: It can hold credentials.
      solution.env: It can hold credentials.
      steps[].verifier: It can hold credentials.
  instructions: {files: instruction.md, content: text}
  trials:
    type: TrialResult
    files: result.json
    has: [trial_name, task_name, agent_info]
    unreadable: missing
    note: A kill can leave it empty, and Harbor then takes the trial as not done.
    formerly:
      verifier_result.rewards.reward: {from: verifier_result.reward, note: Before the first release.}
    settings: config
    varies: ["*verifier_result.rewards.*", "*agent_result.*"]
    ignore:
      config: It can hold keys. The agent and the model are read.
      trial_uri: A path on the machine that ran it.
      agent_result.rollout_details: Token-level traces.
      step_results[].agent_result.rollout_details: Token-level traces.
  jobs:
    type: JobResult
    files: result.json
    has: [n_total_trials, stats]
    varies: [stats.evals.*]
    ignore:
      trial_results: Copies of the trials.
  started_trials:
    type: TrialConfig
    files: config.json
    has: [trial_name, task]
    note: A trial that was killed leaves only this.
    settings: "*"
    ignore:
      "*": It can hold keys.
  job_settings:
    files:
      - config.json
      - "{logs:agent|verifier|artifacts}/**/result.json"
      - "{logs:agent|verifier|artifacts|environment|tests|solution}/result.json"
    skip: It is a job's settings or a file of an agent or a task, and not a trial.

graders:
  reward: {id: gr_reward, handler: "harbor:verifier"}

define:
  job_of: {of: record, from: file(record).folder, transform: {extract: "(.*)/"}}
  last_folder: {of: path, from: "extract(path, '[^/\\\\]*$')"}
  with_parent: {of: path, from: "extract(path, '(?:[^/]+/)?[^/]*$')"}

tables:
  named_tasks:
    for: {task: tasks}
    let: {name: task.task.name || last_folder(file(task).folder)}
  definitions:
    for: named_tasks
    let:
      namesakes: {join: named_tasks, key: {namesakes.name: name}, several: all}
      case_id:
        from: length(namesakes) > 1 && with_parent(file(task).folder) || name
        note: Tasks that share a name are told apart by their dataset's folder.

  finished:
    for: {trial: trials}
    let:
      settings: {join: started_trials, key: {file(settings).folder: file(trial).folder}, optional: true}
      config: {maybe: trial.config}
      job_folder: job_of(trial)
      name: trial.task_name
      dataset: trial.source || ''
      info: trial.agent_info
  killed:
    note: It takes its names from finished trials with the same settings.
    for: {config: started_trials}
    where: "!trial"
    let:
      trial: {join: trials, key: {file(trial).folder: file(config).folder}, optional: true}
      job_folder: job_of(config)
      same_task: {join: finished, key: {same_task.config.task: config.task}, several: first, optional: true}
      same_agent:
        join: finished
        key: {same_agent.job_folder: job_folder, "same_agent.config.agent || {}": "config.agent || {}"}
        several: first
        optional: true
      name: same_task.name || config.task.name || last_folder(config.task.path)
      dataset: config.task.source || ''
      info: {maybe: same_agent.info}

  systems:
    for: "[finished, killed][]"
    let:
      definition:
        join: definitions
        key: {definition.name: name}
        where: definition.case_id == name || definition.case_id == with_parent(config.task.path)
        optional: true
      case_id: definition.case_id || name
      agent: info.name || config.agent.name || config.agent.import_path || 'oracle'
      model: {maybe: "config.agent.model_name || non_empty(join('/', info.model_info.[provider, @.name][?@]))"}
    sort: [case_id, "!trial", seconds(trial.started_at) || 0]
    group: {by: [job_folder, agent, model, dataset], into: attempts}

outputs:
  suite:
    target: evalport.suite
    note: One, if tasks are given.
    when: definitions
    fields:
      id: params.suite_id
      test_cases:
        for: definitions
        fields:
          id: case_id
          input:
            cases:
              - when: task.steps
                note: A multi-step task has a turn for each step.
                for: {step: task.steps}
                let:
                  instruction:
                    join: instructions
                    key: {file(instruction).folder: "join('/', [file(task).folder, 'steps', step.name])"}
                    hint: Each step needs its steps/NAME/instruction.md.
                from: instruction.text
              - let:
                  instruction:
                    join: instructions
                    key: {file(instruction).folder: file(task).folder}
                    hint: A task needs an instruction.md beside its task.toml.
                from: instruction.text
          tags: {maybe: task.metadata.tags}
          timeout_ms: {maybe: round(task.agent.timeout_sec * 1000)}
          metadata.harbor: {rest: task}

  results:
    target: evalport.resultset
    note: One for each job, agent, model and dataset.
    for: systems
    let:
      job: {join: jobs, key: {file(job).folder: job_folder}, optional: true}
      peers: {join: systems, key: {peers.job_folder: job_folder}, several: all}
      all_rewards: peers[?@.dataset == dataset].attempts[].trial.verifier_result.rewards
      names: unique(all_rewards[].keys(@)[])
      metric: params.metric || length(names) == 1 && names[0] || params.reward_key
      scale: number(params.scale) || (!all_rewards[?get(@, metric) > 1.000001] && 1 || null)
      pass_mark: number(params.pass_mark) || scale
      listed:
        for:
          figures: values(job.stats.evals || {})
          level: entries(get(figures.reward_stats, metric) || {})
          trial_name: level.value
        fields: {trial_name: trial_name, reward: number(level.key), figures: figures}
      counted:
        note: The job's own record of these trials.
        for: attempts
        let: {entry: {join: listed, key: {entry.trial_name: trial.trial_name || ''}, several: last, optional: true}}
        where: entry
        from: entry
      mean: {maybe: "counted[0].figures.metrics[0].mean || get(counted[0].figures.metrics[0], metric)"}
      averaged:
        from: attempts[?trial && trial.reward_valid != false] || counted
        note: Releases without `reward_valid` count a trial with no reward as 0.
    report:
      verdict:
        cases:
          - when: names && !contains(names, metric)
            template: "none. Set `metric` to one of {{ names | join(', ') }}."
          - {when: "!scale", template: "none, since `{{ metric }}` goes above 1. Set `scale` and `pass_mark`."}
          - template: "`{{ metric }}` of at least {{ pass_mark }}, out of {{ scale }}"
    fields:
      suite_id: params.suite_id
      run_id:
        from: "[last_folder(job_folder), agent, model || 'no-model', peers[?@.dataset != dataset] && dataset][?@]"
        transform: {join: "-"}
      started_at:
        maybe: min(attempts[?trial.started_at].seconds(trial.started_at))
        else_modified: attempts[0].trial || attempts[0].config
        note: The earliest trial's start. The job's own times have no zone.
      provider.model: {maybe: model}
      runner.name: {value: harbor}
      metadata.openeval.partial:
        when: job && (!job.finished_at || length(peers[].attempts[]) < job.n_total_trials)
        value: true
      metadata.harbor: {when: job, rest: job, note: "The headline is `stats.evals.*.metrics`."}
      results:
        for: attempts
        number: {attempt: case_id}
        let:
          reward: {maybe: "get(trial.verifier_result.rewards, metric)"}
          entry: {join: counted, key: {entry.trial_name: trial.trial_name || ''}, several: last, optional: true}
          valid:
            test: trial.reward_valid != false || entry
            note: Harbor voids the reward after some errors, such as an API's. One that the job counted stands.
          scored: {test: valid && is_score(reward) && scale}
          passed: {test: scored && reward >= pass_mark}
          failure: {maybe: "[trial.exception_info, trial.step_results[].exception_info][] | [?@] | [0]"}
        fields:
          test_case_id: case_id
          attempt: {from: attempt, note: "Trials have no number, so they are counted in the order of their start."}
          passed: {from: passed, note: Partial credit is a score and not a pass.}
          duration_ms: {maybe: round((seconds(trial.finished_at) - seconds(trial.started_at)) * 1000)}
          completed_at: {maybe: trial.finished_at, transform: timestamp}
          error:
            when: failure || !trial
            fields:
              type:
                optional: true
                cases:
                  - {when: "!contains(lower(failure.exception_type), 'timeout')", value: runner_error}
                  - {when: "!passed", value: timeout, note: A trial can time out and still earn its reward.}
              code: {maybe: failure.exception_type}
              message: {from: failure.exception_message, default: The trial left no result.}
          metadata.flags:
            flags:
              several_rewards: {when: trial.verifier_result.rewards && reward == null, note: None is the `metric`.}
              reward_not_valid: {when: reward != null && !valid, note: Harbor leaves it out of its figures.}
          metadata.harbor: {when: trial, rest: trial}
        grades:
          reward: {scored: scored, raw: reward, out_of: scale}
    totals:
      passes:
        when: counted && job.finished_at && (scale || !listed[?reward > 1.000001])
        source: length(counted[?reward >= (pass_mark || 1)])
        ours: output.summary.passed
        otherwise: The job did not finish or has no such reward, or the scale is unknown.
      mean reward:
        when: mean != null && scale && job.finished_at
        source: mean
        ours: sum(output.results[].grader_results[].score) * scale / length(averaged)
        tolerance: 0.000001
        otherwise: The job did not finish or has no mean of this reward, or the scale is unknown.
        may_differ: Harbor pools a model's providers, counts trials whose folders are not here, and does not clamp.
