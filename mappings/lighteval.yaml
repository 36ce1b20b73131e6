# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: Lighteval to EvalPort
description: Each details file (from `--save-details`) becomes a Suite and a ResultSet, with its run's headline.
sample: ../fixtures/lighteval
shape: lighteval.shape.json

params:
  metric: {default: null, note: The metric that gives the verdict. By default the first that is a score.}
  scale: {default: null, note: "That metric's best value, such as 10. Without it, only values from 0 to 1 are scores."}
  pass_mark: {default: null, note: "The lowest value that passes. By default only the best value does."}

sources:
  details:
    type: DetailsLogger.Detail
    files:
      - "details/{model...}/{run:[0-9]{4}-[0-9T:.-]+}/details_{task}_{stamp:[0-9]{4}-[0-9T:.-]+}.parquet"
      - "details_{task}_{stamp:[0-9]{4}-[0-9T:.-]+}.parquet"
    has: [doc, metric, model_response]
    formerly:
      doc.query: {from: example, note: Until 0.10. From 0.4 to 0.7 every cell is printed as text.}
      doc.choices: {from: choices, transform: parsed}
      doc.gold_index: {from: gold_index, transform: parsed}
      doc.golds: {from: gold, transform: parsed}
      doc.specific: {from: specifics, transform: parsed}
      metric: {from: metrics, transform: parsed}
      model_response.input: {from: full_prompt}
      model_response.text: {from: predictions, transform: parsed}
    content: [doc, model_response]
    varies: [metric.*, doc.specific.*]
    ignore: {"*": "Token ids, logits, images, settings and the few-shot examples, which the prompt holds."}
  summaries:
    type: EvaluationTracker.results
    files: "results_{stamp:[0-9]{4}-[0-9T:.-]+}.json"
    has: [config_general, results]
    formerly: {config_tasks.*.metrics: {from: config_tasks.*.metric}}
    settings: [config_general]
    varies: [results.*, config_tasks.*]
    ignore: {"*": "Settings that can hold keys, hashes, and averages over tasks. `start_time` is no date."}

define:
  plain: {of: task, maybe: "substitute(task, '[^A-Za-z0-9]+', '_')", note: People replace the `|` in a file's name.}
  for_task:
    of: [by_task, task]
    let: {names: {maybe: "[plain(task), substitute(plain(task), '_[0-9]+$', '')]"}}
    maybe: max_by(entries(by_task)[?contains(names, plain(key))], &length(key)).value
    note: Older releases list a task's settings without its number of shots.
  for_metric: {of: [setting, name], cases: [{when: type(setting) == 'object', from: "get(setting, name)"}, setting]}
  amount: {of: value, cases: [{when: type(value) == 'boolean', from: value && 1 || 0}, value]}

graders:
  metric:
    for: {metric: metrics}
    id: "{{ metric.name }}"
    handler: lighteval:{{ metric.name }}
    decides: metric == lead && params.pass_mark == null
  pass_mark: {when: params.pass_mark != null, handler: "mapengine:pass_mark", decides: true}

tables:
  headlines_alone:
    for: {summary: summaries}
    skip: [{when: "!files(details)", reason: It holds no samples. Run Lighteval with `--save-details`.}]
  scored_files:
    for: {run: files(details)}
    let:
      run_name: "join('-', [run.task || run.stem, run.stamp][?@])"
      has_ids:
        test: length(unique(records(run)[?doc.id].doc.id)) == length(records(run))
        note: Older files have no ids, and those of two splits repeat. Then rows are numbered from 0.
      summary:
        join: summaries
        key: {file(summary).stamp: run.stamp}
        prefer: nearness(file(summary).path, run.path)
        optional: true
      figures: {maybe: "for_task(summary.results, run.task)"}
      config: {maybe: "for_task(summary.config_tasks, run.task)"}
      metrics:
        for: {name: "unique(records(run)[].keys(metric)[])"}
        let:
          given: records(run)[].amount(get(metric, name))
          declared: {maybe: "config.metrics[?contains(to_array(metric_name), name)] | [0]"}
          is_measure:
            test: "!given || given[?type(@) != 'number'] || for_metric(declared.higher_is_better, name) == false"
            note: Perplexity and corpus metrics such as BLEU store their inputs, and no score.
          is_share: {test: "!is_measure && !given[?@ < 0 || @ > 1.000001] && !extract(name, 'judge_score|distance')"}
          is_chosen: {test: "name == params.metric || !params.metric && !is_measure && is_share == !params.scale"}
        fields:
          name: name
          best: {when: "!is_measure", maybe: is_chosen && number(params.scale) || is_share && 1 || null}
          is_chosen: is_chosen
          is_mean:
            test: "(for_metric(declared.corpus_level_fn, name) || extract(run.name, 'drop|tiny') || 'mean') == 'mean'"
            note: Early releases do not say. Then DROP takes the maximum, and tinyBenchmarks an estimate.
      lead: {maybe: "metrics[?is_chosen] | [0]"}
      mark: {maybe: number(params.pass_mark) || lead.best}
    skip: [{when: "params.metric && !lead", reason: Its task lacks the metric that `metric` names.}]
    number: {repeat: run_name}
  runs:
    note: Two models can start at the same time, and a run can be scored again.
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
        number: {position: []}
        let:
          choices: row.doc.choices
          golds: row.doc.golds || to_array(row.doc.gold_index)[?@ >= 0].get(choices || [], @)[]
        fields:
          id: &case_id has_ids && str(row.doc.id) || str(position - 1)
          input: {from: "row.doc.query || golds[0] || '(no query)'", note: A perplexity task can have only its text.}
          expected_output: {maybe: "golds[0]", transform: to_string, note: The first of the right answers.}
          metadata.lighteval.choices: {maybe: choices}
          metadata.lighteval.gold_index: {maybe: row.doc.gold_index}
          metadata.lighteval.golds: {when: "golds[1:]", from: golds}
          metadata.lighteval.specific: {maybe: row.doc.specific}
  results:
    target: evalport.resultset
    for: runs
    fields:
      suite_id: run_id
      run_id: run_id
      started_at:
        {maybe: "run.stamp && substitute(run.stamp, '[-:]', '')", else_modified: run, meaning: the local time of saving}
      provider.model: {maybe: summary.config_general.model_name || run.model}
      runner.name: {value: lighteval}
      metadata.lighteval.results: {maybe: figures, note: The task's headline figures.}
      results:
        for: {row: records(run)}
        number: {position: []}
        let:
          value: {when: lead.best, maybe: "amount(get(row.metric, lead.name))"}
          texts: row.model_response.text[][] | [?type(@) == 'string']
        fields:
          test_case_id: *case_id
          passed: &passed {test: value >= mark}
          actual_output: {maybe: "texts[0]", note: "Multiple choice has likelihoods, and no text."}
          metadata.lighteval.prompt: {maybe: row.model_response.input}
          metadata.lighteval.texts: {when: "row.model_response.text != texts[:1]", maybe: row.model_response.text}
          metadata.lighteval.text_post_processed: {maybe: row.model_response.text_post_processed}
          metadata.lighteval.reasonings: {maybe: row.model_response.reasonings, transform: non_empty}
          metadata.lighteval.logprobs: {maybe: row.model_response.logprobs, transform: non_empty}
        scored: is_finite(value)
        grades:
          metric:
            let: {own: {maybe: "amount(get(row.metric, metric.name))"}}
            raw: {maybe: own}
            score: {when: metric.best && is_finite(own), from: clamp(own / metric.best)}
            passed: own >= metric.best
          pass_mark: {when: params.pass_mark != null, passed: *passed}
    report:
      verdict: "lead.best && join(' >= ', [lead.name, str(mark)]) || 'none'"
      parameters that change it: {value: "metric, scale, pass_mark"}
    totals:
      headline:
        when: lead.best && lead.is_mean && is_finite(get(figures, lead.name))
        source: get(figures, lead.name)
        ours: "avg(output.results[].grader_results[] | [?grader_id == lead.name].score) * lead.best"
        tolerance: 0.000001
        otherwise: The results file is not given, or no metric that is a mean of scores gives the verdict.
