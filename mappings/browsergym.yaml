# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: BrowserGym to EvalPort
description: >-
  Converts BrowserGym and AgentLab result folders, with neither installed. Each task and seed becomes a test case, each
  episode a Result, and each agent configuration a ResultSet. Pickles are read as data, and never run.
sample: ../fixtures/browsergym
shape: browsergym.shape.json

params:
  pass_reward: {default: 1.0, note: The reward at which an episode passes. BrowserGym itself has no pass flag.}
  suite_id: {default: browsergym, note: The folders do not name their benchmark.}

sources:
  episodes:
    type: ExpArgs
    files: exp_args.pkl
    exclude:
      files: "{hidden:[_.][^/]*}/*"
      reason: Its folder starts with `_` or `.`, as that of a re-run episode does, and BrowserGym skips it too.
    path_attribute: exp_dir
    note: Folder names are not parsed, since people change them.
    settings: [agent_args, env_args]
    ignore:
      agent_args: It can hold keys. Chosen fields are carried, and a hash tells configurations apart.
      env_args.storage_state: Cookies.
      env_args.task_kwargs: It can hold passwords.
      "*": Browser and logging settings, a local path, and an `err_msg` that is written before the run.
  summaries:
    type: summary_info
    files: summary_info.json
    unreadable: missing
    note: It is written last, so a killed episode has none, or a part of one.
    varies: [stats.*]
  goals:
    type: goal_object
    files: goal_object.pkl.gz
    records: "{parts: @}"
    unreadable: missing
    content: parts
    ignore: {"parts[].image_url": "Images are large, and an EvalPort input is text."}
  steps:
    type: StepInfo
    files: "step_{number:[0-9]+}.pkl.gz"
    unreadable: missing
    note: They are opened from the last, until one holds the chat.
    content: obs.chat_messages
    ignore: {"*": &pages "Page content and the agent's reasoning, which are large and can be private."}
  first_steps:
    type: StepInfo
    files: "step_{zero:0+}.pkl.gz"
    unreadable: missing
    note: Step 0 gives the goal, if that has no file.
    ignore: {"*": *pages}
  packages: {type: package_versions, files: package_versions.txt}

graders:
  reward:
    id: gr_reward
    handler: browsergym:reward
    description: The reward of the task's own validator, which needs the live environment.
    params: {threshold: params.pass_reward}

outputs:
  suite:
    target: evalport.suite
    when: cases
    note: One, with a test case for each task and seed.
    fields:
      id: params.suite_id
      test_cases:
        for: cases
        fields:
          id: case_id
          input:
            from: case_goal || task_name
            says: The first goal text that an episode of this task and seed saved, or else the task's name
          expected_output: {unset: BrowserGym saves no gold answer.}
          tags: {from: task_name, transform: [{extract: "^[^.]*"}, to_array], says: The part before the first dot}
          metadata.flags:
            flags:
              no_goal: {when: "!case_goal", note: "No goal text was saved, so the input is the task's name."}
              goal_has_images: {when: "repeats[?has_images]", note: The goal's images are not carried.}
          metadata.browsergym.task_name: task_name
          metadata.browsergym.task_seed: {maybe: seed}

  results:
    target: evalport.resultset
    for: agents
    note: One for each agent configuration.
    fields:
      suite_id: params.suite_id
      run_id:
        from: "[agent.agent_name || 'agent', model, extract(queued || '', '^[0-9-]*'), digest([agent, queued])][]"
        transform: {join: _}
        says: The agent's name, its model, the date, and a hash that tells apart configurations and runs
      started_at:
        maybe: min([seconds(started), output.results[].seconds(completed_at)][])
        else_modified: attempts[0].episode
        says: >-
          When the first episode's browser started, unless in a parallel run another ended sooner. Without step files it
          is `exp_date`, a local time without a zone, which is read as UTC.
      completed_at: {maybe: "max(output.results[].seconds(completed_at))", transform: timestamp}
      provider.model: {maybe: model}
      provider.temperature: {maybe: agent.chat_model_args.temperature || agent.temperature}
      provider.max_tokens: {maybe: agent.chat_model_args.max_new_tokens}
      runner.name: {value: browsergym}
      runner.version: {maybe: installed.text, transform: {extract: "(?m)^browsergym[-_]core==(.+)$"}, fold: true}
      metadata.browsergym.agent_name: {maybe: agent.agent_name}
      metadata.browsergym.agent_digest: {from: digest(agent), fold: true}
      metadata.browsergym.avg_reward:
        {maybe: avg_reward, says: "The mean of the stored finite rewards, as AgentLab takes it, errors included"}
      metadata.browsergym.n_err: {from: "length(attempts[?summary.err_msg != null])", fold: true}
      results:
        for: attempts
        number: {attempt: case_id}
        credentials: "{secret: agent.chat_model_args.model_url}"
        fields:
          test_case_id: case_id
          attempt: {from: attempt, says: "Counts the episodes of a task and seed, which can be drawn twice"}
          passed:
            from: graded && is_finite(summary.cum_reward) && round(summary.cum_reward, 6) >= params.pass_reward
            note: >-
              `terminated` only says that the episode ended, which a wrong answer also causes. The reward is a sum, so
              it is rounded first.
          actual_output:
            maybe: last_step.obs.chat_messages[1:] | [?role == 'assistant' || role == 'infeasible'] | [-1].message
            transform: to_string
            says: The agent's last message after the fixed greeting. A task that needs only clicks has none
          duration_ms:
            maybe: '[summary."stats.cum_step_elapsed", summary."stats.cum_agent_elapsed"][?is_finite(@)]'
            transform: [non_empty, sum, {multiply: 1000}, round]
            says: Their sum, in milliseconds
            note: It omits the last browser step, which BrowserGym does not time.
          completed_at:
            when: finished && last_step.profiling.env_stop > 0
            from: timestamp(last_step.profiling.env_stop)
            fold: true
          error:
            when: summary.err_msg != null || !finished
            says: Only if there is an `err_msg`, or the episode did not end. Its type is `runner_error`
            note: Reaching the step limit is an ordinary outcome. An agent can also report an error and still succeed.
            fields:
              type: {value: runner_error}
              code: {test: summary.err_msg != null, values: {true: err_msg, false: incomplete}}
              message:
                from: summary.err_msg
                default: The episode was queued, running or killed, or its summary is cut off.
          metadata.flags:
            flags:
              other_goal:
                when: goal_text && goal_text != case.case_goal
                note: Its test case has the first trial's goal. This trial's own is in metadata.
          metadata.browsergym.cum_reward: {maybe: summary.cum_reward}
          metadata.browsergym.cum_raw_reward: {maybe: summary.cum_raw_reward}
          metadata.browsergym.n_steps: {maybe: summary.n_steps}
          metadata.browsergym.stack_trace: {maybe: summary.stack_trace}
          metadata.browsergym.summary_info: {when: summary, rest: summary, note: "`stats.*`, and the ending."}
          metadata.browsergym.exp_id: {maybe: episode.exp_id}
          metadata.browsergym.exp_name: {maybe: episode.exp_name}
          metadata.browsergym.exp_date: {maybe: episode.exp_date}
          metadata.browsergym.max_steps: {maybe: episode.env_args.max_steps}
          metadata.browsergym.goal: {maybe: goal_text, says: "This episode's own goal text, which can vary"}
          metadata.browsergym.raw_reward:
            {maybe: last_step.task_info.RAW_REWARD_GLOBAL, note: MiniWoB's own. `cum_raw_reward` is always 0.}
        grades:
          reward:
            scored: graded
            raw: summary.cum_reward
            note: The sum is unbounded. An episode that did not end is stored with reward 0, though nothing graded it.
            unscored:
              cases:
                - {when: "!finished", value: The episode did not finish.}
                - {when: "!is_finite(summary.cum_reward)", value: The reward is not a number.}
                - value: "AssistantBench's test tasks have no gold answers, so the reward means nothing."
        let:
          last_step:
            {join: steps, beside: episode, where: last_step.obs.chat_messages, several: last, optional: true,
             says: the last step with a chat}
          case: {join: cases, key: {case.case_id: case_id}, several: first}
    let:
      model: {maybe: agent.chat_model_args.model_name || agent.model_name}
      queued: {maybe: "attempts[0].episode.exp_date"}
      opening: {join: first_steps, beside: "attempts[].episode", several: first, optional: true}
      started: {cases: [{when: opening.profiling.env_start > 0, from: opening.profiling.env_start}, queued]}
      installed: {join: packages, beside: "attempts[].episode", several: first, optional: true}
      avg_reward: {maybe: "avg(attempts[?is_finite(summary.cum_reward)].summary.cum_reward)", transform: {round: 3}}
    totals:
      episodes with the pass reward:
        source: length(attempts[?graded].summary.cum_reward | [?is_finite(@) && @ >= params.pass_reward - 0.0000005])
        ours: output.summary.passed
      average reward:
        when: avg_reward != null && output.summary.avg_score != null
        source: avg_reward
        ours: round(output.summary.avg_score, 3)
        may_differ: AgentLab counts an error's reward too, unclamped. EvalPort leaves unscored episodes out.
        otherwise: No episode was scored.

tables:
  trials:
    says: the episodes
    for: {episode: episodes}
    sort: episode.exp_date
    let:
      task_name: episode.env_args.task_name
      seed: episode.env_args.task_seed
      case_id: {template: "{{ task_name }}_{{ seed | default('None') }}"}
      agent: episode.agent_args
      summary: {join: summaries, beside: episode, optional: true}
      finished: {test: summary.terminated || summary.truncated, says: [the episode ended, the episode did not end]}
      graded:
        test: finished && !starts_with(task_name, 'assistantbench.test.')
        says: [the episode was graded, the episode was not graded]
        note: AssistantBench's test tasks have no gold answers.
      superseded:
        test: latest && latest.exp_date != episode.exp_date && latest.agent_args == agent
        says: [the episode was run again, the episode was not run again]
        let:
          latest:
            when: episode.exp_id
            join: episodes
            key: {latest.exp_id || '': episode.exp_id, latest.env_args.task_name: task_name}
            prefer: latest.exp_date
            several: first
            says: the latest episode with its id and task
      goal: {join: goals, beside: episode, optional: true}
      has_images: {test: "goal.parts[?type == 'image_url']"}
      goal_parts: {maybe: "goal.parts[?type == 'text'].text", transform: [{join: "\n"}, non_empty]}
      first_step: {when: "!goal_parts", join: first_steps, beside: episode, optional: true}
      goal_text: {maybe: goal_parts || first_step.obs.goal, note: Runs from before October 2024 have no goal file.}
  repeated: {for: trials, group: {by: [case_id, task_name, seed], into: repeats}, says: the tasks and seeds}
  cases: {for: repeated, let: {case_goal: "repeats[?goal_text] | [0].goal_text || null"}}
  agents:
    note: Agents that differ in any argument are kept apart, as AgentLab does. One name can cover several models.
    for: trials
    skip: [{when: superseded, reason: "It was run again: a later episode has its `exp_id`."}]
    group: {by: [agent], into: attempts}

framework: browsergym-experiments>=0.14.3,<0.15
entry_points:
  task_to_testcase:
    {takes: {exp_result: episodes}, gives: suite, note: &episode "It takes an ExpResult, or its folder."}
  run_to_result: {takes: {exp_result: episodes}, gives: results, note: *episode}

decisions:
  Passing follows the reward: >-
    An episode can be `terminated` without an error and still be wrong: of 92 public episodes, 20 ended so with a reward
    of 0.
  Chosen fields only: Agent and task arguments can hold keys, cookies and passwords, so they are never copied whole.
questions:
  - Is a reward of 1 the right bar for the benchmarks that give partial credit, such as AssistantBench and WebLINX?
  - Could `summary_info.json` hold the task, the seed, the goal and the final answer? Then no pickle would need reading.
