# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: Every Eval Ever to EvalPort
description: >-
  Each `evaluation_name` in a file of instances becomes a Suite and a ResultSet. The aggregate file gives the time and
  the headline. One without instances has no Results to convert, and is counted.
sample: ../fixtures/every-eval-ever
shape: every-eval-ever.shape.json
params:
  metric: {default: null, note: "The `evaluation_result_id` that decides, or its start. By default the first."}
  started_at: {default: null, sample: "2026-03-01T10:00:00Z", note: For instances without their aggregate file.}

sources:
  instances:
    type: InstanceLevelEvaluationLog
    files: ["*.jsonl", "*.json"]
    has: [interaction_type, evaluation_id, sample_id, evaluation]
    formerly: {messages: {from: interactions, note: Until 0.2.1.}}
    content: [input, output, messages, answer_attribution]
    varies: [evaluation.score, "messages[].role", metadata.*, "*.arguments.*", "*.additional_details.*"]
    ignore: {input: It is in the test case.}
  aggregates:
    type: EvaluationLog
    files: "*.json"
    has: [evaluation_results, evaluation_id, model_info]
    settings: [model_info, "evaluation_results[].generation_config"]
    varies: ["*score", "*.lower_is_better", "*.additional_details.*", "*.details.*", "*.generation_config.*"]
    ignore: {"evaluation_results[].generation_config": It can hold keys., "*": It says where the data came from.}

define:
  name_of: {of: [given], from: given.evaluation_result_id || 'score'}
  is_named: {of: [given, start], test: "name_of(given) == start || starts_with(name_of(given), join('', [start, ':']))"}
  as_number: {of: [given], cases: [{when: type(given) == 'boolean', from: given, values: {true: 1, false: 0}}, given]}

graders:
  is_correct: {handler: "every_eval_ever:is_correct", decides: true}
  score: {for: {name: names}, id: "score:{{ name }}", handler: "every_eval_ever:score"}

tables:
  lines:
    for: {found: files(instances), line: records(found)}
    let: {evaluation: line.evaluation_name, id: line.evaluation_id, case_id: str(line.sample_id)}
    number: {nth: [found.path, id, evaluation, case_id, line.metadata.epoch || null, name_of(line)]}
  tries:
    note: A sample has a line for each metric. It recurs for each epoch or trial.
    for: lines
    let: {epoch: line.metadata.epoch || null}
    group: {by: [found, id, evaluation, case_id, epoch, nth], into: own}
  evaluations:
    for: tries
    number: {attempt: [found.path, id, evaluation, case_id]}
    group: {by: [found, id, evaluation], into: rows}
  named_evaluations:
    for: evaluations
    let:
      run_name: {template: "{{ evaluation }}-{{ digest([id, found.stem]) }}"}
      all_lines: rows[].own[].line
      names: unique(all_lines[].name_of(@))
    number: {repeat: run_name}
  runs:
    note: An evaluation can be scored again under its id.
    for: named_evaluations
    let:
      run_id: {cases: [{when: repeat == 1, from: run_name}, {template: "{{ run_name }}-{{ repeat }}"}]}

outputs:
  suite:
    target: evalport.suite
    for: runs
    fields:
      id: run_id
      name: evaluation
      test_cases:
        for: rows
        where: attempt == 1
        let: {asked: "own[0].line.input", right: to_array(asked.reference)}
        fields:
          id: case_id
          input: {from: asked.raw || asked.formatted || case_id, note: EvalPort forbids an empty input.}
          expected_output: {maybe: "right[1] && right || right[0]", transform: to_string, note: Several are JSON.}
          metadata.every_eval_ever.choices: {maybe: asked.choices}
          metadata.every_eval_ever.formatted: {maybe: asked.formatted}

  results:
    target: evalport.resultset
    for: runs
    let:
      log:
        join: aggregates
        key: {log.evaluation_id: id}
        prefer: ["starts_with(found.stem, file(log).stem)", "nearness(file(log).path, found.path)"]
        optional: true
      promised: {maybe: log.detailed_evaluation_results.total_rows}
      time: {maybe: log.evaluation_timestamp || log.retrieved_timestamp}
      metric: params.metric || extract(all_lines[].evaluation_result_id | [0], '^[^:]*') || 'score'
      namesake: {maybe: "log.evaluation_results[?evaluation_name == evaluation] | [0]"}
      measures:
        for: {name: names}
        let:
          given: all_lines[?name_of(@) == name].evaluation
          values: given[].as_number(score)
          stated:
            maybe: (log.evaluation_results[?evaluation_result_id == name] | [0]) || !names[1] && namesake || null
          top: {maybe: stated.metric_config.max_score}
          best:
            optional: true
            cases:
              - {when: stated.metric_config.lower_is_better || min(values) < 0, value: null}
              - {when: max(values) <= 1 && (!is_finite(top) || top == 100), value: 1, note: Only the aggregate is in %.}
              - {when: is_finite(top) && top > 0 && max(values) <= top, from: top}
        fields:
          name: name
          headline: {maybe: stated.score_details.score}
          best: {maybe: best}
          has_verdict: {test: "best || given[?is_correct]", note: "A perplexity is stored as never correct."}
    fields:
      suite_id: run_id
      run_id: run_id
      started_at: {maybe: to_number(time) || time, else_modified: found}
      provider.model: all_lines[0].model_id
      runner.name: {maybe: log.eval_library.name}
      runner.version: {maybe: log.eval_library.version}
      metadata.openeval.partial: {when: promised > length(records(found)), value: true}
      metadata.every_eval_ever: {fields: {evaluation_id: id, measures: measures}}
      results:
        for: rows
        let:
          chosen: {maybe: "own[].line | [?is_named(@, metric)] | [0]"}
          shown: chosen || own[0].line
          said: {maybe: "shown.messages[?role == 'assistant' && content] | [-1].content"}
          judged:
            test: measures[?has_verdict && @.name == name_of(shown)] && (!shown.error || shown.evaluation.score > 0)
            note: A sample that crashed is stored with the score 0, although nothing judged it.
        fields:
          test_case_id: case_id
          attempt: attempt
          passed: {from: chosen.evaluation.is_correct, default: false}
          actual_output: {maybe: "not_null(to_array(shown.output.raw)[0], said)"}
          error: {when: shown.error, fields: {type: {value: runner_error}, message: shown.error}}
          metadata.every_eval_ever: {rest: shown}
        scored: chosen && (judged || chosen.evaluation.is_correct)
        grades:
          is_correct: {}
          score:
            let:
              given: {maybe: "own[].line | [?name_of(@) == name] | [0].evaluation"}
              best: {maybe: "measures[?@.name == name] | [0].best"}
            where: given
            score: {maybe: as_number(given.score) / best}
            raw: as_number(given.score)
            passed: given.is_correct
    report: {verdict: {template: "`is_correct` of `{{ metric }}`. `metric` chooses among: {{ names | join(', ') }}."}}
    totals:
      "{{ measure.name }}":
        for: {measure: "measures[?headline != null]"}
        source: measure.headline
        ours: >-
          avg(output.results[].grader_results[] | [?grader_id[6:] == measure.name].metadata.openeval.raw_score
          | [?is_finite(@)])
        tolerance: 0.0005
        may_differ: The aggregate need not be a mean, or can be in another unit, or cover other samples.

questions:
  - The converter for Inspect calls any score above 0 correct, and gives each epoch the mean of all. Is that intended?
