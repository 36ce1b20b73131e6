# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: HELM to EvalPort
description: Each run folder becomes a ResultSet, with all its splits. Runs on the same instances share a Suite.
sample: ../fixtures/helm
shape: helm.shape.json
params:
  metric: {default: null, note: The stat that decides. By default the main one of HELM's leaderboards.}
  scale: {default: null, note: "That stat's best value, such as 5. Without it, only values from 0 to 1 are scores."}
  pass_mark: {default: null, note: "The lowest value that passes, on that scale. By default only the best value does."}
  started_at: {default: null, sample: "2026-03-01T10:00:00Z", note: For a run whose requests have no time.}

sources:
  specs:
    type: RunSpec
    files: run_spec.json
    has: [scenario_spec, metric_specs]
    ignore: {"*": The arguments of scenarios and annotators can hold keys.}
  states:
    type: RequestState
    files: scenario_state.json
    records: request_states
    content: [instance]
    varies: [instance.extra_data.*, "*.perturbation.*", output_mapping.*, annotations.*]
    ignore: {"*": Tokens and the prompt with its examples are large.}
  stats: {type: PerInstanceStats, files: per_instance_stats.json, varies: ["*.mean", "*perturbation.*"]}
  headlines: {type: Stat, files: stats.json, has: [sum_squared, name], varies: [mean, "*.perturbation.*"]}
  instances: {type: Instance, files: instances.json, has: [references, input, split], content: ["*"],
              varies: [extra_data.*, perturbation.*]}
  shown: {type: DisplayPrediction, files: display_predictions.json, varies: ["*"], ignore: {"*": Made for display.}}

define:
  case_id:
    of: [item]
    let: {change: item.perturbation || null, id: item.instance_id || item.id}
    template: "{{ id }}{% if change %}@{{ change.name }}-{{ digest(change) }}{% endif %}"
    note: A perturbed instance has the id of its original, and another text.
  part_of: {of: [name], from: "join('/', [name.split || 'all', name.sub_split || [], name.perturbation.name || []][])"}
  main_metrics:
    of: [spec]
    note: A run does not name its main metric. The first of these that it has decides.
    cases:
      - {when: "extract(spec.name, '^(narrative_qa|natural_qa|quac)\\b')", value: [f1_score]}
      - {when: "extract(spec.name, '^(summarization|\\w+_legal_summarization)')", value: [rouge_2]}
      - {when: "extract(spec.name, '^wmt_14')", value: [bleu_4]}
      - when: extract(spec.name, '^(boolq|imdb|raft|civil_|wikifact|babi_qa|legalbench|entity_|synthetic_reasoning:)')
        value: [quasi_exact_match]
      - value: [chain_of_thought_correctness, ifeval_strict_accuracy, math_equiv_chain_of_thought, math_equiv,
                final_number_exact_match, exact_match_indicator, f1_set_match, omni_math_accuracy, safety_score,
                wildbench_score_rescaled, test_avg, pass, exact_match, quasi_exact_match]

graders:
  metric: {handler: "helm:metric", description: The stat that the ResultSet's metadata names.}

tables:
  runs:
    for: {spec: specs}
    number: {repeat: spec.name}
    skip: [{when: "!requests && !measured && !predicted", reason: Its folder has nothing on single instances.}]
    let:
      requests: {join: states, beside: spec, several: all, optional: true}
      measured: {join: stats, beside: spec, several: all, optional: true}
      listed: {when: "!requests", join: instances, beside: spec, several: all, optional: true}
      predicted: {when: "!requests || !measured", join: shown, beside: spec, several: all, optional: true}
      cases: group_by(requests[].instance || listed || [], &case_id(@))[*][0]
      content: cases[*].[case_id(@), input, references[*].[@.output, tags]]
      suite_id: {template: "{{ spec.name | extract('^[^:]*') }}-{{ digest(content or spec.name) }}"}
  suites: {for: runs, group: {by: [suite_id], into: own}}

outputs:
  suite:
    target: evalport.suite
    for: suites
    where: own[0].cases
    fields:
      id: suite_id
      test_cases:
        for: {instance: "own[0].cases"}
        let: {right: "instance.references[?contains(tags, 'correct')].not_null(@.output.text, @.output)"}
        fields:
          id: case_id(instance)
          input: instance.input.text || instance.input.messages[].content || to_string(instance.input)
          expected_output: {maybe: "right[1] && right || right[0]", transform: to_string}
          metadata.helm: {rest: instance, note: "The choices, the split and the perturbation."}

  results:
    target: evalport.resultset
    for: runs
    let:
      figures: {join: headlines, beside: spec, several: all, optional: true}
      tries:
        for:
          asked: group_by(requests || predicted || measured, &[case_id(@.instance || @), train_trial_index])[*][0]
        note: An instance can have a request for each choice, and an entry of stats for each metric class.
        let:
          id: case_id(asked.instance || asked)
          trial: asked.train_trial_index
          own: {join: measured, key: {case_id(own): id, own.train_trial_index: trial}, several: all, optional: true}
          instance: {join: cases, key: {case_id(instance): id}, optional: true}
          found: {from: "group_by(own[].stats[?mean != null][], &name.name)[*][0]", default: []}
        fields:
          id: id
          asked: asked
          means: from_entries(found[*].[name.name, mean]) || predicted && !measured && asked.stats || {}
          part: {maybe: "part_of(found[0].name || instance)"}
      names: unique(tries[].keys(means)[])
      metric: params.metric || (main_metrics(spec)[?contains(names, @)] | [0]) || ''
      values: tries[].get(means, metric) | [?is_finite(@)]
      best:
        from: number(params.scale) || values && min(values) >= 0 && max(values) <= 1 && 1 || null
        says: the stat's best value
      mark: {maybe: number(params.pass_mark) || best, says: the pass mark}
    fields:
      suite_id: suite_id
      run_id: {template: "{{ spec.name }}{{ '-' ~ repeat if repeat > 1 else '' }}"}
      started_at: {maybe: "min(requests[].result.request_datetime)", else_modified: spec, meaning: the oldest response}
      provider.model: {maybe: spec.adapter_spec.model}
      provider.temperature: {maybe: spec.adapter_spec.temperature}
      runner.name: {value: helm}
      metadata.helm.metric: {maybe: non_empty(metric)}
      metadata.helm.stats: {maybe: "figures[?count > 0].merge(name, {mean: mean})"}
      results:
        for: {try: tries}
        let:
          value: {maybe: "get(try.means, metric)", says: the deciding stat's mean}
          state: try.asked
        fields:
          test_case_id: try.id
          attempt: {from: state.train_trial_index + 1, note: Each trial has other examples in its prompt.}
          passed: {test: best && is_finite(value) && value >= mark}
          actual_output:
            optional: true
            cases:
              - when: state.reference_index != null && requests
                maybe: get(state.instance.references, int(try.means.predicted_index)).output.text
                note: Where each choice is a request of its own, the answer is the likeliest.
              - maybe: not_null(state.result.completions[0].text, state.predicted_text)
          duration_ms: {maybe: try.means.inference_runtime * 1000, transform: round}
          error:
            when: state.result.error
            fields: {type: {value: runner_error}, message: state.result.error}
            note: HELM scores the empty completion of a request that failed.
          metadata.helm.stats: try.means
          metadata.helm.part: {maybe: try.part}
          metadata.helm.annotations: {maybe: state.annotations}
        grades:
          metric: {scored: best && is_finite(value), score: clamp(value / best), raw: {maybe: value}}
    report:
      verdict:
        template: >-
          {% if best and values %}`{{ metric }}` passes at {{ mark }} out of {{ best }}.
          {%- elif values %}None, as `{{ metric }}` has no known scale. Set `scale` and `pass_mark`.
          {%- else %}None. Set `metric` to one of: {{ names | join(', ') }}.{% endif %}
    totals:
      "mean on {{ part_of(figure.name) }}":
        for: {figure: "values && figures[?name.name == metric && !name.perturbation && count > 0] || []"}
        where: is_finite(figure.mean)
        source: figure.mean
        ours: >-
          avg(output.results[?metadata.helm.part == part_of(figure.name)].grader_results[].metadata.openeval.raw_score)
        tolerance: 0.000001
        otherwise: No `stats.json` has the metric on unperturbed instances.
