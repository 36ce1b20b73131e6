# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: AlpacaEval to EvalPort
description: The instructions become the Suite, and each `annotations.json` a ResultSet. A win over the baseline passes.
sample: ../fixtures/alpaca-eval
shape: alpaca-eval.shape.json

params:
  suite_id: {default: alpaca-eval, note: The files do not name their set of instructions.}
  started_at: {default: null, sample: "2026-03-01T09:00:00Z", note: For older files. By default the file's own time.}

sources:
  annotations:
    type: annotation
    files: ["{run_name}/{judge_name}/annotations.json", "*.json", "*.jsonl"]
    exclude: {files: "annotations_seed*.json", reason: "It is the annotator's cache, which mixes all runs."}
    has: [preference, output_1, output_2]
    formerly: {preference: {values: {0: 1.5}, note: A draw was 0.}}
    content: [instruction, output_1, output_2]
    varies: ["*"]
  leaderboards: {type: leaderboard, files: leaderboard.csv, varies: ["*"]}

graders:
  preference: {handler: "alpaca_eval:preference", description: A judge compares the answer with the baseline's.}

tables:
  pairs:
    for: {run: files(annotations), pair: records(run)}
    let:
      model: {maybe: pair.generator_2, note: Number 2 is the model under test. Number 1 is the baseline.}
      case_id: {template: "{{ pair.instruction | digest }}-{{ pair.instruction | length }}", note: There is no id.}
  runs: {for: pairs, group: {by: [run, model], into: judged}}

outputs:
  suite:
    target: evalport.suite
    when: pairs
    fields:
      id: params.suite_id
      test_cases:
        for: {same: "group_by(pairs, &case_id)"}
        fields: {id: "same[0].case_id", input: "same[0].pair.instruction", tags: {maybe: "same[:1].pair.dataset"}}
  results:
    target: evalport.resultset
    for: runs
    let:
      headline:
        join: leaderboards
        beside: run
        where: contains([model || 'Current model', run.run_name], headline."")
        prefer: headline."" == run.run_name
        optional: true
        note: The table lists other models too. `--name` names this row and the run's folder.
    fields:
      suite_id: params.suite_id
      run_id: "join('-', [model || run.run_name || run.stem, judged[0].pair.annotator || null][?@])"
      started_at: {maybe: "min(judged[].pair.preference_date)", else_modified: run, meaning: the first annotation}
      provider.model: {maybe: model}
      runner.name: {value: alpaca_eval}
      metadata.alpaca_eval.leaderboard: {when: headline, rest: headline, note: With the length-controlled win rate.}
      results:
        for: judged
        number: {attempt: case_id}
        fields:
          test_case_id: case_id
          attempt: attempt
          passed: {test: pair.preference > 1.5 && pair.preference <= 2, note: "A draw scores 0.5, and is no win."}
          actual_output: {maybe: pair.output_2, transform: str}
          metadata.alpaca_eval: {rest: pair, note: "The baseline's answer, and the judge's reply."}
        scored: is_score(pair.preference) && pair.preference >= 1 && pair.preference <= 2
        grades:
          preference: {score: pair.preference - 1, raw: pair.preference, note: AlpacaEval drops any other value.}
    totals:
      win rate:
        when: headline.win_rate && output.summary.avg_score != null
        source: number(headline.win_rate)
        ours: output.summary.avg_score * 100
        tolerance: 0.005
        otherwise: No `leaderboard.csv` beside the annotations lists this model, or no answer was judged.
      wins:
        when: headline.n_wins
        source: int(headline.n_wins)
        ours: output.summary.passed
        otherwise: No `leaderboard.csv` beside the annotations lists this model.
