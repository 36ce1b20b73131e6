# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: Inspect to EvalPort
description: >-
  Each `.eval` or `.json` log becomes a Suite and a ResultSet. Epochs are attempts. Every scorer is a grader, and so is
  each key of a score that is a dictionary. The log's headline score gives the verdict.
sample: ../fixtures/inspect
shape: inspect.shape.json
include: [_scales.yaml]

sources:
  logs:
    type: EvalLog
    files: ["*.eval", "*.json"]
    format: zip
    records: >-
      (header || _journal) && merge(header || _journal.start, {samples: values(samples || {}), reductions: reductions})
      || @
    has: [eval, version, plan]
    note: An `.eval` log is a ZIP of a header and one member per sample. It is put into the shape of a `.json` log.
    formerly:
      samples[].scores.score: {from: "samples[].score", note: Version 1 had one scorer.}
      results.scores:
        when: results.scorer
        from: "[{name: results.scorer.name, scorer: 'score', metrics: results.metrics}]"
      reductions: {from: results.sample_reductions}
    content:
      - samples[].input
      - samples[].choices
      - samples[].target
      - samples[].output.completion
      - samples[].output.choices
      - samples[].scores.*.answer
    settings: [eval.model_args, eval.model_base_url, eval.model_roles, eval.model_generate_config]
    varies:
      - status
      - "*.content[].type"
      - eval.config.*
      - eval.metrics
      - eval.packages.*
      - eval.scorers[].*
      - results.scores[].*
      - results.scores[].metrics.*.params
      - reductions[].*
      - samples[].metadata.*
      - samples[].model_usage.*
      - samples[].scores.*
    ignore:
      "*": Transcripts, events and settings, which are large and can hold keys.

graders:
  measure:
    for: {measure: measures}
    id: "{{ measure.id }}"
    handler: inspect:{{ measure.scorer }}
    decides: measure.id == chosen && params.pass_mark == null

define:
  texts_of:
    of: content
    from: "content[?type == 'text'].text || [content][?type(@) == 'string' && @]"
  # What a score is worth.
  id_of: {of: [scorer, key], from: "join('.', [scorer, key][?@ != null])"}
  keys_of: {of: values, from: "unique(values[?type(@) == 'object'].keys(@)[])"}
  part_of:
    of: [value, key]
    optional: true
    cases:
      - {when: key == null, from: value}
      - {when: type(value) == 'object', from: "get(value, key)"}
  is_given: {of: value, test: value != null && (type(value) != 'number' || is_finite(value)), note: NaN is unscored.}
  usual_number:
    of: value
    optional: true
    note: Inspect's `value_to_float()`.
    let:
      letters: {value: {C: 1, P: 0.5, I: 0, N: 0}}
      words: {value: {"yes": 1, "true": 1, "no": 0, "false": 0}}
      text: to_string(value)
    from: not_null(get(letters, text), get(words, lower(text)), to_number(value))
  number_of:
    of: [value, own_words]
    optional: true
    cases:
      - {when: type(value) != 'string' || to_number(value) != null, from: usual_number(value)}
      - {when: own_words, from: "get(own_words, value)"}
      - {from: "not_null(usual_number(value), 0)", note: Inspect counts a stray word as 0.}
  score_of:
    of: [sample, measure]
    let: {value: {maybe: "part_of(get(sample.scores, measure.scorer).value, measure.key)"}}
    optional: true
    cases:
      - {when: measure.best && is_given(value), maybe: "number_of(value, measure.own_words) / measure.best"}
  # How Inspect gets from scores to its headline.
  is_built_in:
    of: [name, metrics]
    let: {names: to_string(metrics)}
    test: contains(names, join('', ['"inspect_ai/', name, '"'])) && !contains(names, join('', [':"', name, '"']))
    note: A task's own metric can have the name of a built-in one, but lacks its prefix.
  reduced:
    of: [scores, reducer]
    optional: true
    note: Inspect's reducers, which make one score of a sample's epochs.
    let: {k: {maybe: "int(extract(reducer, '_([0-9]+)$'))"}, correct: "length(scores[?@ == 1])"}
    cases:
      - {when: reducer == 'max', from: max(scores)}
      - {when: "starts_with(reducer, 'at_least_')", test: correct >= k, values: {true: 1, false: 0}}
      - {when: "starts_with(reducer, 'pass_at_')", from: "pass_at_k(length(scores), correct, k)"}
      - {from: avg(scores), note: "The mean. Any other reducer is compared only where there is one epoch."}
  figure_from:
    of: [results, figure, lead]
    let:
      cases: "group_by(results, &test_case_id)[*].not_null([].grader_results[] | [?grader_id == lead.id].score)"
      is_unreduced: {test: "figure.reducer == 'mean' && (figure.is_unreduced || figure.counted == length(cases[]))"}
    from: "avg(is_unreduced && cases[] || cases[?@].reduced(@, figure.reducer)) * lead.best"

tables:
  scorings:
    for: {log: logs}
    skip:
      - {when: "!log.samples", reason: "The log holds no samples, and a ResultSet cannot be empty."}
    let:
      eval_id:
        template: "{{ log.eval.task }}-{{ log.eval.eval_id | default(log.eval.run_id ~ '-' ~ log.eval.task_id) }}"
      all_scores: {maybe: "sort(log.samples[].to_string([id, epoch, keys(scores || {}), scores.*.value]))"}
    sort: [eval_id, length(file(log).stem)]
    distinct: [eval_id, digest(all_scores)]
    number: {copy: [eval_id]}
    note: "`inspect score` writes a copy with the same id. One with other scores is a run of its own."
  runs:
    for: scorings
    let:
      run_id: {template: "{{ eval_id }}{% if copy > 1 %}-{{ copy }}{% endif %}"}
      reported: {from: "log.results.scores[?metrics]", default: []}
      declared: {from: "reported[].not_null(scorer, name) || log.eval.scorers[].split(name, '/')[-1]", default: []}
      scorers: {from: "unique([declared, log.samples[].keys(scores || {})[]][]) || ['none']", default: [none]}
      headline:
        from: log.results.headline || log.eval.headline_metric || {}
        note: What the task declares as its headline, or else the first score, as in Inspect's viewer.
      lead_scorer: headline.scorer || (reported[?name == headline.score].scorer | [0]) || scorers[0]
      lead_keys: {from: "keys_of(log.samples[].get(scores, lead_scorer).value)", default: []}
      lead_key:
        maybe: >-
          [headline.score, headline.metric, reported[?scorer == lead_scorer].[name, keys(metrics)[0]][]][]
          | [?contains(lead_keys, @)] | [0]
        note: Of a dictionary, the key that Inspect reports first.
      chosen: "params.metric || id_of(lead_scorer, lead_key)"
      measures:
        note: A scorer, or one key of a scorer's dictionaries, with how its values are read as numbers.
        for:
          - scorer: scorers
          - key: "keys_of(log.samples[].get(scores, scorer).value) || [null]"
        let:
          id: id_of(scorer, key)
          given:
            for: {sample: log.samples}
            let: {score: {maybe: "get(sample.scores, scorer)"}}
            where: score
            from: "{id: str(sample.id), value: part_of(score.value, key), edited: length(score.history || []) > 0}"
          values: "unique(given[?is_given(value)].value)"
          reduction: >-
            (log.reductions || [])[?@.scorer == scorer && contains([null, 'mean', 'median', 'mode', 'max'], reducer)]
            | [0].samples || []
          words:
            note: Where all epochs of a sample got one word, its reduction is that word's number.
            for: {tries: "group_by(given[?!edited], &@.id)"}
            let:
              word: tries[0].value
              together: {join: reduction, key: {str(together.sample_id): "tries[0].id"}, optional: true}
              amount: {maybe: "part_of(together.value, key)"}
            where: type(word) == 'string' && to_number(word) == null && is_finite(amount) && !tries[?value != word]
            fields: {key: word, value: amount}
          own_words:
            when: words[?value != number_of(@.key, null)]
            from: from_entries(group_by(words, &@.key)[*][0])
          strays: values[?usual_number(@) == null]
          is_readable:
            test: >-
              own_words || !strays || contains(values, 'I')
              || values[?usual_number(@) > 0] && !strays[?contains(['A', 'B', 'D', 'E', 'F'], @)]
            note: Other words can be the task's own way to say correct, and among grades from A, a C is not Inspect's.
        fields:
          id: id
          scorer: scorer
          key: {maybe: key}
          own_words: {maybe: own_words}
          best:
            when: "is_readable && !values[?type(@) == 'array']"
            maybe: "best_of(values[].number_of(@, own_words), id == chosen)"
          is_as_scored: "!given[?edited || value == null]"
      lead: measures[?id == chosen] | [0]

outputs:
  suite:
    target: evalport.suite
    note: One for each log.
    for: runs
    fields:
      id: run_id
      name: log.eval.task
      test_cases:
        for: {tries: "group_by(log.samples, &id)"}
        let: {sample: "tries[0]"}
        sort: sample.id
        fields:
          id: {from: sample.id, transform: str}
          input:
            cases:
              - {when: "type(sample.input) == 'string'", from: sample.input || '(no text)'}
              - for: {message: sample.input}
                from: texts_of(message.content) || ['(no text)']
                transform: {join: "\n"}
                default: (no text)
                note: The text of each message.
          expected_output: {when: sample.target, from: sample.target, transform: [to_array, {join: "\n"}]}
          metadata.choices: {maybe: sample.choices}
          metadata.inspect: {maybe: sample.metadata, transform: non_empty}

  results:
    target: evalport.resultset
    note: One for each log.
    for: runs
    let:
      submitted: {maybe: "unique([log.eval.dataset.sample_ids, log.samples[].id][].str(@))"}
      epochs: sort(unique(log.samples[].epoch))
      early_stops: {from: log.results.early_stopping.early_stops, default: []}
      is_partial:
        test: log.status != 'success' || length(log.samples) + length(early_stops) < log.results.total_samples
      figures:
        for:
          - score: reported[?not_null(@.scorer, name) == lead.scorer && name == (lead.key || name)]
          - metric: entries(score.metrics)
        let:
          kind: {maybe: "split(metric.key == 'all' && metric.value.params.metric.name || metric.key, '/')[-1]"}
          reducer: score.reducer || 'mean'
        where: >-
          lead.best && contains(['accuracy', 'mean'], kind) && is_finite(metric.value.value)
          && metric.value.params.all != 'groups'
          && (extract(reducer, '^(mean|max|at_least_[0-9]+|pass_at_[0-9]+)$') || epochs == [1])
        fields:
          value: metric.value.value
          reducer: reducer
          counted: {maybe: score.scored_samples}
          is_unreduced: {test: "log.eval.config.epochs_reducer == []"}
          is_built_in:
            test: >-
              reducer == 'mean' && !metric.value.params
              && is_built_in(kind, log.eval.metrics || log.eval.scorers[].metrics)
        note: The accuracy or mean of the measure that gives the verdict. `all` is that of `grouped()`.
      figure: figures[?reducer == headline.reducer] | [0] || figures[0]
    fields:
      suite_id: run_id
      run_id: run_id
      started_at: {from: log.stats.started_at || log.eval.created, transform: timestamp}
      completed_at: {when: log.stats.completed_at, from: log.stats.completed_at, transform: timestamp}
      provider.model: log.eval.model
      runner.name: {value: inspect_ai}
      runner.version: {maybe: log.eval.packages.inspect_ai}
      metadata.openeval.partial: {when: is_partial, value: true}
      metadata.inspect.status: {from: log.status, default: started}
      metadata.inspect.headline: {maybe: log.results.headline}
      metadata.inspect.scores: {maybe: log.results.scores, note: Inspect's metrics.}
      results:
        for: {sample_id: submitted, epoch: epochs}
        let:
          sample: {join: log.samples, key: {str(sample.id): sample_id, sample.epoch: epoch}, optional: true}
          stop: {join: early_stops, key: {str(stop.id): sample_id, stop.epoch: epoch}, optional: true}
          verdict: {maybe: "score_of(sample, lead)"}
          answer: {maybe: "texts_of(sample.output.completion || sample.output.choices[0].message.content)"}
        fields:
          test_case_id: sample_id
          attempt: epoch
          passed: {test: "passes(verdict, lead.best)"}
          actual_output: {when: answer, from: answer, transform: {join: "\n"}, note: What the scorers read.}
          duration_ms: {maybe: round(sample.total_time * 1000)}
          completed_at: {when: sample.completed_at, from: sample.completed_at, transform: timestamp}
          error:
            when: sample.error || !sample && !stop
            fields:
              type: {value: runner_error}
              message: {from: sample.error.message, default: The log does not hold this sample.}
          metadata.flags:
            flags:
              stopped_early: {when: stop, note: Early stopping skipped this epoch on purpose.}
              edited: {when: "sample.scores.*.history[]", note: A score was edited after the run.}
              invalidated: {when: sample.invalidation, note: The sample was marked as invalid after the run.}
          metadata.inspect.early_stop: {maybe: stop.reason}
          metadata.inspect.model_usage: {maybe: sample.model_usage, transform: non_empty}
          metadata.inspect.limit: {maybe: sample.limit}
        scored: verdict != null
        grades:
          measure:
            let: {given: {maybe: "get(sample.scores, measure.scorer)"}, score: {maybe: "score_of(sample, measure)"}}
            raw: {maybe: "not_null(part_of(given.value, measure.key), given.value)"}
            score: score
            passed: {test: "measure.id == chosen && passes(score, measure.best) || score == 1"}
            reason: {maybe: given.explanation || given.reason}
            metadata: {answer: {maybe: given.answer}}
          pass_mark: {when: params.pass_mark != null}
    report:
      verdict: "verdict_in_words(chosen, lead.best || null, measures[].id)"
    totals:
      headline:
        when: figure
        source: figure.value
        ours: figure_from(output.results, figure, lead)
        tolerance: 0.000001
        otherwise: The measure that gives the verdict has no accuracy or mean that follows from its scores.
        may_differ: The metric or reducer can be the task's own, or samples were edited or lost after it was computed.
      built-in metric:
        when: figure.is_built_in && lead.is_as_scored && !is_partial
        source: figure.value
        ours: figure_from(output.results, figure, lead)
        tolerance: 0.000001
        otherwise: The log does not show that the headline is Inspect's own mean of just these scores.

decisions:
  Accuracy is not the pass rate: >-
    Inspect averages each case's scored epochs first, and then the cases. `pass_rate` counts every Result alike.
