# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: lm-evaluation-harness to EvalPort
description: >-
  Each `samples_*.jsonl` (written with `--log_samples`) becomes a Suite, and a ResultSet for each of its filters. The
  `results_*.json` of the same run gives the model and the headline. Every metric is a grader, and the first whose
  values are scores from 0 to 1 gives the verdict.
sample: ../fixtures/lm-eval
shape: lm-eval.shape.json
include: [_scales.yaml]

params:
  started_at: {default: null, note: The start of a run whose files hold no time. By default their modification time.}

sources:
  samples:
    type: SampleResult
    files: "samples_{task}_{stamp:[0-9]{4}-[0-9T.-]+}.jsonl"
    has: [doc_id, doc, filtered_resps]
    note: One line per document and filter. The task's name is only in the file's name.
    formerly:
      mid-2024: {files: "samples_{task}_{stamp:[0-9]{4}-[0-9T.-]+}.json"}
      with another start: {files: "*_{stamp:[0-9]{4}-[0-9T.-]+}.jsonl"}
      up to 0.4.2, or renamed: {files: "*.jsonl"}
      arguments:
        when: type(arguments) == 'array' && type(arguments[0]) == 'array'
        from: >-
          from_entries(enumerate(arguments)[].[join('_', ['gen_args', str(index)]), {arg_0: value[0], arg_1: value[1]}])
        note: Up to 0.4.2.
      metrics:
        when: filter == null && metrics == null
        from: >-
          keys(@)[?!contains(['doc_id', 'doc', 'target', 'arguments', 'resps', 'filtered_resps'], @)
          && !ends_with(@, '_hash')]
        note: Up to 0.4.6, a line names neither its metrics nor its filter.
    content: [doc, target, arguments, resps, filtered_resps]
    varies: ["*"]
    ignore:
      doc: It is in the test case's metadata.
      arguments: The prompts are the test case's input.
  summaries:
    type: EvalResults
    files: ["results_{stamp:[0-9]{4}-[0-9T.-]+}.json", "*_{stamp:[0-9]{4}-[0-9T.-]+}.json", "*.json"]
    has: [results, configs]
    note: An `--output_path` that ends in `.json` gives it another name.
    formerly:
      model_name:
        when: model_source == null
        from: "extract(to_string(config.model_args), '(?:^|,)(?:pretrained|model)=([^,]+)') || config.model"
        note: Up to 0.4.2, and in results that a script saved from `simple_evaluate()`.
    settings: [config, model_name]
    varies: [config.model_args, results.*, groups.*, configs.*, higher_is_better.*, n-samples.*]
    ignore:
      "*": Settings that can hold keys, and a description of the machine.

graders:
  metric:
    for: {metric: metrics}
    id: "{{ metric.name }}"
    handler: lm_eval:{{ metric.name }}
    decides: contains(deciding, metric.name) && params.pass_mark == null

define:
  number_of:
    of: [value, is_mean]
    optional: true
    cases:
      - {when: type(value) == 'boolean', from: value, values: {true: 1, false: 0}}
      - {when: value == -1 && !is_mean, value: null, note: "As in RULER, the metric does not apply to the document."}
      - {when: type(value) != 'number' || is_finite(value), from: value}
  score_of:
    of: [line, metric]
    when: metric.best
    maybe: number_of(get(line, metric.name), metric.is_mean) / metric.best
  old_name_of:
    of: reported
    maybe: join('_', [substitute(to_string(reported.summary.config.model_args), '[/=]', '__'), reported.task])
    note: The name of a samples file up to 0.4.2.
  texts_of:
    of: prompt
    cases:
      - when: "type(prompt) == 'array' && starts_with(to_string(prompt[0]), '[{\"role\"')"
        from: fromjson(prompt[0])[].to_string(content)
        note: For a chat API, the prompt is the JSON of its messages.
      - from: "[to_string(prompt || '')]"

tables:
  scorings:
    for: {samples_file: files(samples)}
    let:
      same_run:
        join: summaries
        key: {file(same_run).stamp || '': samples_file.stamp || 'none'}
        prefer: nearness(file(same_run).path, samples_file.path)
        optional: true
      folder: "!same_run && samples_file.folder"
      near: {join: summaries, key: {file(near).folder: folder}, several: all, optional: true}
      label: substitute(samples_file.stem, '_[0-9]{4}-[0-9T.-]+$', '')
      named:
        for:
          each: same_run && [same_run] || near || []
          listed_task: unique([keys(each.results), keys(each.configs || {})][])
        where: >-
          (same_run || !(samples_file.stamp && file(each).stamp))
          && ends_with(join('_', ['', samples_file.task || label]), join('_', ['', listed_task]))
        from: "{summary: each, task: listed_task}"
      by_name:
        join: named
        prefer: [old_name_of(by_name) == samples_file.stem, length(by_name.task)]
        optional: true
        hint: Keep each run in a folder of its own.
        note: Without a time in both names, it is the summary in the same folder whose task ends the file's name.
      summary: {maybe: same_run || by_name.summary}
      task:
        from: samples_file.task || by_name.task || contains(samples_file.stem, '__') && 'unnamed' || label
        note: Up to 0.4.2 the file's name starts with the model's arguments, which can hold a key.
      own_stamp:
        cases:
          - {when: samples_file.stamp, from: samples_file.stamp}
          - from: "digest([split(samples_file.folder, '/')[-1], samples_file.stem, summary.date || null])"
      config: {maybe: "get(summary.configs, task)"}
      listed: {for: {line: records(samples_file)}, from: line.metrics}
      names: unique(listed[]) || ['none']
      metrics:
        for: {name: names}
        let:
          declared: {maybe: "config.metric_list[?metric == name] | [0]"}
          is_mean:
            test: >-
              contains(['mean', 'nanmean'], declared.aggregation)
              || declared && !declared.aggregation && contains(['acc', 'acc_norm', 'exact_match'], name)
          numbers: map(&number_of(get(@, name), is_mean), records(samples_file))
          is_chosen: name == (params.metric || names[0])
          is_cost:
            test: get(get(summary.higher_is_better, task), name) == false || declared.higher_is_better == false
        fields:
          name: name
          is_mean: is_mean
          all_scores: digest(numbers)
          applies_to: enumerate(numbers)[?value != null].index
          best: {when: "!is_cost", maybe: "best_of(numbers[?@ != null], is_chosen)"}
      scaled: metrics[?best]
      deciding:
        cases:
          - {when: params.metric, from: "[params.metric]"}
          - when: scaled && unique(scaled[].applies_to[]) == scaled[].applies_to[]
            from: scaled[].name
            note: Where each document has one of the metrics, as in RULER, that one gives its verdict.
          - from: "[scaled[0].name || names[0]]"
      deciders: scaled[?contains(deciding, name)]
    distinct: [task, own_stamp, summary.model_name || null, "metrics[].all_scores"]
    number: {copy: [task, own_stamp]}
    note: A file of the same name with another model or other scores is a run of its own.
  task_files:
    for: scorings
    let:
      stamp: {template: "{{ own_stamp }}{% if copy > 1 %}-{{ copy }}{% endif %}"}
      suite_id: {template: "{{ task }}-{{ stamp }}"}
  lines:
    for: [task_files, {line: records(samples_file)}]
    number: {turn: [suite_id, line.doc_id]}
  filters:
    for: lines
    let:
      filter:
        from: "line.filter || get(config.filter_list, turn - 1).name || turn > 1 && str(turn) || 'none'"
        note: Without names, a document's lines follow the order of the task's filters.
    group: {by: [suite_id, filter], into: filter_lines}

outputs:
  suite:
    target: evalport.suite
    note: One for each samples file.
    for: task_files
    fields:
      id: suite_id
      test_cases:
        for: {filtered: "group_by(records(samples_file), &doc_id)"}
        let:
          line: filtered[0]
          requests: values(line.arguments)
          prompts: unique(requests[*].arg_0)[*].texts_of(@)[] | [?@]
          continuations: {from: "unique(requests[?type(arg_1) == 'string'].arg_1)", default: []}
        fields:
          id: {from: line.doc_id, transform: str}
          input:
            let: {sent: "prompts || continuations[?@] || [to_string(line.doc)]"}
            from: sent[1] && sent || sent[0]
            note: The prompt as it was sent. Where each choice has its own, as in Winogrande, all of them.
          expected_output:
            from: to_string(line.target)
            note: For multiple choice it is the choice's index, and for several answers their list.
          metadata.choices: {from: continuations, when: continuations, note: The texts whose likelihood was measured.}
          metadata.lm_eval.doc: line.doc

  results:
    target: evalport.resultset
    note: One for each task and filter.
    for: filters
    let:
      run: {join: task_files, key: {run.suite_id: suite_id}}
      summary: {maybe: run.summary}
      metrics: run.metrics
      deciding: run.deciding
      figures: {maybe: "get(summary.results, run.task)"}
      documents: {maybe: 'get(summary."n-samples", run.task).effective'}
      lead: run.deciders[0]
      headline: {when: lead, maybe: "get(figures, join(',', [lead.name, filter]))"}
    fields:
      suite_id: suite_id
      run_id: {template: "{{ run.task }}-{{ filter }}-{{ run.stamp }}"}
      started_at:
        cases:
          - {when: summary.date, from: summary.date, transform: timestamp}
          - when: run.samples_file.stamp
            from: run.own_stamp
            transform: [{extract: "^[^.]+"}, {replace: ["-", ""]}, timestamp]
            note: The time in the file's name has no zone, and is read as UTC.
          - {from: params.started_at || modified(run.samples_file), transform: timestamp}
      provider.model: {maybe: summary.model_name, transform: non_empty}
      runner.name: {value: lm-evaluation-harness}
      runner.version: {maybe: summary.lm_eval_version}
      metadata.openeval.partial:
        when: documents > length(filter_lines)
        value: true
        note: The file has fewer lines than the run had documents.
      metadata.started_at_source:
        when: "!(summary.date || run.samples_file.stamp || params.started_at)"
        value: the modification time of the samples file
      metadata.lm_eval.task: run.task
      metadata.lm_eval.filter: filter
      metadata.lm_eval.results: {maybe: figures, note: The task's headline figures.}
      metadata.lm_eval.groups: {maybe: summary.groups, note: "Those of the run's groups, such as MMLU."}
      results:
        for: {row: filter_lines}
        let:
          line: row.line
          response: line.resps[0][0]
          request: values(line.arguments)[0]
          verdict: {maybe: "min(run.deciders[].score_of(line, @))"}
          stored_metric:
            when: verdict == null && line.metrics
            join: keys(line)
            where: contains(line.metrics, stored_metric)
            several: first
            hint: The line names its metrics under `metrics`, but has a field for none of them.
        fields:
          test_case_id: {from: line.doc_id, transform: str}
          passed: {test: "passes(verdict, lead.best)"}
          actual_output:
            when: request.arg_1 != null && type(response) == 'string'
            from: response
            note: Only a request to generate has an answer. The others have likelihoods.
          metadata.lm_eval: {rest: line, note: "The metrics' values, and the responses before and after the filter."}
        scored: verdict != null
        grades:
          metric:
            let: {score: {maybe: "score_of(line, metric)"}}
            raw: {maybe: "get(line, metric.name)"}
            score: score
            passed: {test: "contains(deciding, metric.name) && passes(score, metric.best) || score == 1"}
          pass_mark: {when: params.pass_mark != null}
    report:
      verdict: "verdict_in_words(join(' or ', deciding), lead.best || null, run.names)"
    totals:
      headline:
        when: is_finite(headline)
        source: headline
        ours: "avg(output.results[].grader_results[] | [?grader_id == lead.name].score) * lead.best"
        tolerance: 0.000001
        otherwise: The results file is not given, or no metric's values are scores.
        may_differ: The task can have an aggregation of its own, or the file fewer lines than the run had documents.
      declared mean:
        when: is_finite(headline) && lead.is_mean && documents <= length(filter_lines)
        source: headline
        ours: "avg(output.results[].grader_results[] | [?grader_id == lead.name].score) * lead.best"
        tolerance: 0.000001
        otherwise: The results file does not show that the headline is the mean of just these lines.
