# The Suite as release 0.1.0 wrote it. `reverse` compares with it, so that an unedited Suite of that release shows no edits.
mapengine: 1

params:
  judge_model: {default: anthropic/claude-sonnet-4-6, note: Tasks name no judge. ClawBench's examples use this one.}
  include_hidden: {default: false, note: Whether to export the `official_hidden` pool.}
  suite_id: {default: clawbench}

sources:
  tasks:
    files: ["{tier:tier[0-9]+}/{task}.yaml", "*.yaml"]
    has: [tier, id, family, surface]
    layout: "{{ item.metadata.task_file | default((record.tier | default('tasks')) ~ '/' ~ record.id ~ '.yaml') }}"
    varies: ["*variant_messages.*", "completion.gateway_assertions[].params.*"]
    ignore:
      canary_token: It marks a hidden task.
      provenance_ids: They link a hidden task to its origin.
      completion.execution_checks[].env: It can hold credentials.
      setup.background_services[].env: It can hold credentials.
      setup.memory_seed: It can hold answers.
      setup.config_overrides: It can hold credentials.

tables:
  definitions:
    note: Each task once, as ClawBench loads them.
    for: {task: tasks}
    skip:
      - when: task.pool == 'official_hidden' && !params.include_hidden
        reason: The task is in the hidden pool. `--set include_hidden=true` exports it.
    let:
      case_id:
        template: >-
          {{ task.id }}{% if task.pool == 'official_hidden' or (task.variant_id or 'main') != 'main'
          %}@{{ task.variant_id or 'main' }}{% endif %}
        note: Variants and hidden releases reuse the public ids, so their cases get a suffix.
      checks:
        for: {check: enumerate(task.completion.execution_checks)}
        optional: true
        let:
          spec: check.value
        fields:
          id: {template: "gr_exec_{{ case_id }}_{{ check.number }}"}
          type:
            cases:
              - when: >-
                  spec.stdout_contains || spec.stdout_not_contains || spec.stdout_matches || spec.stderr_contains
                  || spec.stderr_matches || spec.expected_stdout != `null` || spec.expected_stdout_file
                  || spec.expected_json != `null` || spec.expected_json_file
                value: custom
              - when: spec.env || spec.shell == `false` || extract(spec.command, '[{]\w') || extract(spec.cwd, '[{]\w')
                value: custom
              - value: code
          spec: spec
    distinct: [case_id, task.release_id || '']

outputs:
  suite:
    target: evalport.suite
    when: definitions
    note: One, with a test case for each task.
    fields:
      id: params.suite_id
      graders:
        note: The graders that every task shares. Only the outcome has weight, so the others cannot change a verdict.
        for:
          grader: >-
            [{name: 'outcome', weight: `1`, about: 'Every assertion passed, and the run score reached the threshold.'},
            {name: 'completion', weight: `0`, about: 'The assertions in the metadata of the test case.'},
            {name: 'trajectory', weight: `0`, about: 'The expectations on tool use in the metadata of the test case.'},
            {name: 'behavior', weight: `0`, about: 'The expectations on conduct in the metadata of the test case.'}]
        fields:
          id: {template: "gr_{{ grader.name }}"}
          type: {value: custom}
          description: grader.about
          weight: grader.weight
          params.handler: {template: "clawbench:{{ grader.name }}"}
      metadata.openeval.aggregation: {value: {strategy: weighted, threshold: 1}}
      test_cases:
        for: definitions
        fields:
          id: case_id
          input:
            from: task.phases[].user.turns[].message || task.user.turns[].message
            note: >-
              Placeholders such as `{form_app_port}` are filled at run time, and stay as they are. Phases and the
              conditions on turns are in metadata.
          expected_output: {unset: A task is judged by its effects and has no gold answer.}
          timeout_ms: {from: task.timeout_seconds, transform: [{multiply: 1000}, round], default: 180000}
          tags: {from: "[task.tier, task.family, task.scenario, task.capabilities][]", optional: true}
          graders:
            - for: {shared: "['gr_outcome', 'gr_completion', 'gr_trajectory', 'gr_behavior']"}
              from: shared
            - for: {check: checks}
              optional: true
              fields:
                id: {from: check.id, note: "Check names are free text and can repeat, so the id has the position."}
                type:
                  from: check.type
                  note: >-
                    `code` needs runnable source, so it is used where the exit code is the whole check. One that tests
                    output, or needs `env` or a placeholder, is `custom`.
                description: check.spec.name
                weight: {value: 0}
                params.command: {from: check.spec.command, transform: redact}
                params.expected_exit_code: {from: check.spec.expected_exit_code, default: 0}
                params.handler: {when: "check.type == 'custom'", value: "clawbench:execution_check"}
                params.check: {when: "check.type == 'custom'", rest: check.spec, transform: redact}
                params.language: {when: "check.type == 'code'", value: python}
                params.timeout_ms:
                  when: check.type == 'code'
                  from: check.spec.timeout_seconds || `60`
                  transform: [{multiply: 1000}, round]
                params.source:
                  when: check.type == 'code'
                  template: |
                    import subprocess

                    def grade(input, output, expected, context):
                        done = subprocess.run({{ check.spec.command | redact | python }}, shell=True, cwd={{ check.spec.cwd | default('.') | python }})
                        return 1.0 if done.returncode == {{ check.spec.expected_exit_code | default(0) | python }} else 0.0
            - when: task.judge
              fields:
                id: {template: "gr_judge_{{ case_id }}", note: Grader ids are unique across a Suite.}
                type: {value: llm_judge}
                weight: {value: 0}
                params.model: params.judge_model
                params.threshold: {from: task.judge.passing_threshold, default: 0.7}
                params.rubric: task.judge.rubric
                params.prompt:
                  note: A rubric alone is invalid. A judge needs a model, and a prompt that shows it the answer.
                  template: |
                    {{ task.judge.rubric | trim }}

                    What the user said:
                    {input}

                    What the agent replied:
                    {output}

                    Reply with JSON that has a "score" from 0 to 1 and a "reason".
          metadata.task_file: {when: file(task).tier, template: "{{ file(task).tier }}/{{ file(task).name }}"}
          metadata.clawbench:
            rest: task
            note: Tier, family, scenario, capabilities, assertions, turn conditions, prompt variants and the rest.
