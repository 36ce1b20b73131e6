# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: Ragas to EvalPort
description: Each table saved from `to_pandas()` becomes a Suite and a ResultSet, with a grader for each metric.
sample: ../fixtures/ragas
shape: ragas.shape.json

params:
  metric:
    default: null
    note: The columns that are graded, separated by commas. Each must pass. By default they are Ragas's built-in metrics.
  scale: {default: null, note: "The best value, such as 5, of `metric` or else of the built-in metrics that exceed 1."}
  pass_mark: {default: null, note: "The lowest value that passes. Ragas has none, so by default only the best does."}
  started_at: {default: null, sample: "2026-03-01T09:00:00Z", note: No table has a time. By default the file's own.}

sources:
  rows:
    type: EvaluationResult
    files: ["*.csv", "*.tsv", "*.xlsx", "*.parquet", "*.json", "*.jsonl"]
    has: [user_input, response, retrieved_contexts]
    formerly:
      user_input: [{from: question, note: Until 0.2.}, {when: "!user_input && response && reference", value: ""}]
      retrieved_contexts: {from: contexts}
      reference: [{from: ground_truth}, {from: "parsed(ground_truths)[0]"}]
      response: [{from: answer}, {from: "parsed(user_input)[?type == 'ai'] | [-1].content", note: A conversation.}]
    content: [user_input, response, reference, retrieved_contexts, reference_contexts]
    varies: ["*"]

define:
  metric_key:
    of: column
    from: substitute(substitute(lower(trim(column)), '[ -]', '_'), '^ragas_|(_score)?(\(.*\))?$', '')
    note: The column's name without its case, the suffix `_score` and a mode such as `(mode=f1)`.
  is_rubric:
    of: column
    test: >-
      extract(metric_key(column), '(?x)^((domain_specific|instance|instance_specific|labelled|reference_free)_rubrics
      | (rubrics|simple_criteria)_score_with(out)?_reference | simple_criteria)$') || column == 'rubrics_score'
  is_inverted:
    of: column
    test: extract(metric_key(column), '^(harmfulness|maliciousness|noise_sensitivity(_relevant|_irrelevant)?)$')
    note: For these metrics 0 is the best value.
  is_built_in:
    of: column
    test: >-
      is_rubric(column) || is_inverted(column) || extract(metric_key(column), '(?x)^(
      faithfulness(_with_hhem)? | (answer|response|context)_relevan(cy|ce) | answer_(correctness|similarity|accuracy)
      | (llm_|non_llm_|id_based_)?context_(precision|recall)(_with(out)?_reference)? | context_(utilization|entity_recall)
      | (factual_)?correctness | coherence | conciseness | semantic_similarity | response_groundedness
      | nv_(accuracy|context_relevance|response_groundedness) | multi_modal_(faithfulness|relevance)
      | faithful_rate | relevance_rate | agent_goal_accuracy | tool_call_(accuracy|f1) | topic_adherence
      | bleu | chrf | rouge | summary | data_compare | exact_match | string_present | non_llm_string_similarity
      | llm_sql_equivalence_with_reference | sql_semantic_equivalence | quoted_spans_alignment)$')
    note: The metrics of Ragas 0.0.11 to 0.4.3. Any other column may be a custom metric or a setting.
  is_selected:
    of: column
    test: column == params.metric || contains(split(to_string(params.metric), ',')[].trim(@), column)
  has_grader:
    of: column
    cases:
      - {when: params.metric, test: is_selected(column)}
      - {when: is_built_in(column), value: true}
      - {when: "extract(column, '^(user_input|response|reference|retrieved_contexts|rubrics)$')", value: false}
      - test: >-
          column && !extract(column,
          '(?i)(?:^|[_ ])(unnamed:|id|index|key$|latency|time|ms|cost|tokens|temperature|seed|top_[kp]|size)(?:[_ ]|$)')
        note: Ids, timings and settings are only kept in metadata.
  is_summary_label:
    of: cell
    test: >-
      extract(to_string(cell), '(?ix)^\W*(?:(?:grand|overall|sub)[\s_-]?)?
      (totals?|sum|means?|averages?|avg|median|overall|summary|std|min|max|count)
      (?:[\s_](?:scores?|values?|\(.*\)))?\W*$')
  is_summary:
    of: row
    let:
      cells: entries(row)[?value]
      sample_cells:
        from: >-
          cells[?extract(key, '^(user_input|response|reference|(retrieved|reference)_context(s|_ids))$')].value
          | [?!extract(to_string(@), '(?i)^\s*(nan|n/a|-+|\[\])\s*$')]
      index_cells: cells[?!key || extract(key, '^(Unnamed:.0|index|__index_level_0__)$')].value
    test: >-
      !sample_cells || length(sample_cells) == 1 && is_summary_label(sample_cells[0])
      || index_cells[?is_summary_label(@)]
    note: It has no sample, or only a label such as Total or Mean in place of one, or such a label as its index.
  score_to_value:
    of: [score, metric]
    cases:
      - {when: metric.is_inverted, from: (1 - score) * metric.best}
      - score * metric.best
  value_to_score:
    of: [value, metric]
    cases:
      - {when: metric.is_inverted, from: 1 - value / metric.best}
      - value / metric.best
  amount: {of: cell, from: "get({true: 1, false: 0, pass: 1, fail: 0}, to_string(parsed(cell))) || parsed(cell)"}
  passages: {of: cell, from: "to_array(parsed(cell))[?@].to_string(@)", transform: non_empty}
  passes:
    of: [value, metric]
    cases:
      - {when: metric.is_inverted, test: "round(metric.best - value, 6) >= (number(params.pass_mark) || metric.best)"}
      - test: round(value, 6) >= (number(params.pass_mark) || metric.best)

graders:
  metric: {for: {metric: metrics}, id: "{{ metric.name }}", handler: "ragas:{{ metric.name }}"}

tables:
  scored_files:
    for: {run: files(rows)}
    let:
      run_name: "join('-', [run.stem, digest(records(run)[].[user_input, response])])"
      samples: records(run)[?!is_summary(@)]
      metrics:
        for: {name: "unique(samples[].keys(@)[])[?has_grader(@)]"}
        let:
          given: samples[].amount(get(@, name))
          numbers: given[?is_finite(@)]
          is_share:
            test: "!numbers[?abs(@) > 1.001] && !extract(name, 'rubric|criteria')"
            note: A cosine can fall below 0. Rubrics run to 5 or more.
          is_metric: {test: params.metric || is_built_in(name)}
        where: length(given[?type(@) != 'number']) <= length(numbers) && (params.metric || !params.scale || !is_share)
        fields:
          name: name
          is_metric: is_metric
          is_inverted: is_inverted(name)
          best: {when: is_metric, maybe: number(params.scale) || is_share && 1 || null}
          mean: {maybe: avg(numbers)}
          least: {maybe: min(numbers)}
    skip:
      - {when: "!metrics", reason: "It has no column of scores, or none that `metric` and `scale` choose."}
      - when: >-
          params.metric && !metrics[?name == params.metric]
          && length(metrics) < length(unique(split(to_string(params.metric), ',')))
        reason: It lacks one of the columns that `metric` lists.
    number: {repeat: run_name}
  runs:
    note: The same answers can be scored again, as by another judge.
    for: scored_files
    let:
      run_id: {cases: [{when: repeat == 1, from: run_name}, {template: "{{ run_name }}-{{ repeat }}"}]}

outputs:
  suite:
    target: evalport.suite
    for: runs
    fields:
      id: run_id
      test_cases:
        for: {row: records(run)}
        where: "!is_summary(row)"
        number: {position: []}
        fields:
          id: str(position)
          input: parsed(row.user_input)[?type == 'human'].content || to_string(row.user_input || '(no input)')
          expected_output: {maybe: row.reference, transform: [to_string, non_empty]}
          context: {maybe: passages(row.reference_contexts)}
          retrieval_context: {maybe: passages(row.retrieved_contexts)}
  results:
    target: evalport.resultset
    for: runs
    fields:
      suite_id: run_id
      run_id: run_id
      started_at: {else_modified: run}
      runner.name: {value: ragas}
      metadata.ragas.means: {from: "metrics[].[name, mean]", transform: from_entries, note: What Ragas prints.}
      results:
        for: {row: records(run)}
        skip: [{when: is_summary(row), reason: "It is a summary row, such as Total or Mean, and not a sample."}]
        number: {position: []}
        let: {judged: "metrics[?best && is_finite(amount(get(row, name)))]"}
        fields:
          test_case_id: str(position)
          passed: {test: "judged && !judged[?!passes(amount(get(row, name)), @)]"}
          actual_output: {maybe: row.response, transform: to_string}
          metadata.flags:
            flags: {metric_failed: {when: "judged != metrics[?best]", note: "A metric gave no score, which is not 0."}}
          metadata.ragas: {rest: row}
        grades:
          metric:
            let: {value: "amount(get(row, metric.name))"}
            raw: value
            score: {when: metric.best && is_finite(value), from: "clamp(value_to_score(value, metric))"}
            passed: passes(value, metric)
    report:
      verdict: >-
        join(' and ', metrics[?best].join('', [is_inverted && join('', [str(best), ' - ']) || '', name, ' >= ',
        str(not_null(params.pass_mark, best))])) || 'none'
      parameters that change it: {value: "metric, scale, pass_mark"}
      unscored without a scale: {maybe: "metrics[?is_metric && !best].name", transform: [{join: ", "}, non_empty]}
      unscored unless listed in metric: {maybe: "metrics[?!is_metric].name", transform: [{join: ", "}, non_empty]}
    totals:
      mean of {{ metric.name }}:
        for: {metric: "metrics[?best && least >= 0]"}
        source: metric.mean
        ours: >-
          score_to_value(avg(output.results[].grader_results[] | [?grader_id == metric.name].score), metric)
        tolerance: 0.001
