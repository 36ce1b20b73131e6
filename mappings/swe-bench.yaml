# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: SWE-bench to EvalPort
description: >-
  Each harness report or leaderboard submission becomes a ResultSet, with a Result for each instance that was run and
  its patch from the predictions. The dataset, if it is given too, becomes the Suite.
sample: ../fixtures/swe-bench
shape: swe-bench.shape.json

params:
  suite_id: {default: swe-bench}
  started_at: {default: null, sample: "2026-03-01T09:00:00Z", note: No file has a time. By default the report's own.}

sources:
  logs:
    type: get_eval_report
    files: "{instance_id:.+__.+}/report.json"
    records: values(@)
    has: [patch_exists, patch_successfully_applied, resolved]
    unreadable: missing
    note: The harness counts an empty one as an error.
    ignore:
      "*": The outcome of each test stays in the logs.
  reports:
    type: make_run_report
    files: "*.json"
    has: [resolved_ids, error_ids, empty_patch_ids]
    formerly:
      submitted_ids: {from: "generated && [generated, no_generation][]", note: "Until 2.0, ids were listed by stage."}
      error_ids:
        when: no_generation != null
        from: "[no_logs, install_fail, reset_failed, no_apply, test_errored, test_timeout][]"
      completed_ids: {from: applied}
      resolved_ids: {from: resolved, when: "type(value) == 'array'", note: The leaderboard still writes this.}
      empty_patch_ids: {from: no_generation}
    varies: [failure_reasons.*]
    ignore:
      incomplete_ids: The instances that were never submitted. Their number follows from the totals.
      submitted_ids: These are the Results.
      generated: These are the Results.
      with_logs: It is each Result's status.
      completed_ids: These are the scored Results.
      resolved_ids: It is each Result's verdict.
      unresolved_ids: It is each Result's verdict.
      empty_patch_ids: It is each Result's status.
      error_ids: It is each Result's status.
  predictions:
    files: ["*.jsonl", "*.json"]
    records: >-
      type(@) == 'object' && !instance_id && !model_name_or_path
      && entries(@)[?type(value) == 'object'].merge({instance_id: key}, value) || @
    has: [model_patch, instance_id, model_name_or_path]
    content: model_patch
    note: A list, JSON Lines, or an object keyed by instance.
  instances:
    type: SWEbenchInstance
    files: ["*.jsonl", "*.json", "*.parquet"]
    has: [problem_statement, instance_id, repo]
    content: [problem_statement, hints_text, patch, test_patch, FAIL_TO_PASS, PASS_TO_PASS, eval_script]

graders:
  resolved: {id: gr_resolved, handler: "swebench:run_evaluation"}

define:
  marked: {of: [ids, status], from: "(ids || [])[].{id: @, status: status}"}
  is_near:
    of: [predictions, report, home]
    test: "!contains(report.stem, '.') && starts_with(predictions.path, join('', [home, '/']))"

tables:
  dataset:
    for: {instance: instances}
    skip:
      - when: "!instance.FAIL_TO_PASS && !ends_with(file(instance).name, '.jsonl') && !records(file(instance))[1]"
        reason: A lone instance with no tests is an agent's own file, and not the dataset.
    distinct: [instance.instance_id]

  prediction_files:
    for: {predictions_file: files(predictions)}
    let:
      model: {maybe: "records(predictions_file)[0].model_name_or_path"}
      prefix: {template: "{{ model | default('') | replace('/', '__') }}."}
      ids: sort(unique(records(predictions_file)[].instance_id))
      has_report: {test: "files(reports)[?starts_with(name, prefix)]"}
    distinct: [predictions_file.folder, model, "digest(records(predictions_file)[].[instance_id, model_patch])"]

  logged:
    for: {log: logs}
    let: {log_folder: "extract(file(log).folder, '(.*)/')"}
    group: {by: [log_folder], into: own_logs}

  reported_runs:
    for: {report: reports}
    let:
      origin: file(report)
      home: substitute(origin.folder, '/results$', '')
      submission: {test: home != origin.folder && origin.stem == 'results', note: The leaderboard's layout.}
      run_id: submission && extract(home, '[^/]+/[^/]+$') || origin.stem
      logs_beside: {join: logged, key: {logs_beside.log_folder: "join('/', [home, 'logs'])"}, optional: true}
      own_logs: logs_beside.own_logs || []
  unreported_runs:
    note: A run that was stopped leaves only its logs.
    for: logged
    where: "!files(reports)"
    let:
      origin: file(own_logs[0].log)
      home: substitute(log_folder, '/logs(/.*)?$', '')
      run_id: join('.', reverse(split(extract(log_folder, '[^/]+/[^/]+$'), '/')))

outputs:
  suite:
    target: evalport.suite
    note: One, if the dataset is given.
    when: dataset
    fields:
      id: params.suite_id
      test_cases:
        for: dataset
        fields:
          id: instance.instance_id
          input: instance.problem_statement
          expected_output: {unset: "Tests decide, not likeness to the gold patch. It is in metadata."}
          metadata.swe_bench: {rest: instance}

  results:
    target: evalport.resultset
    note: One for each report.
    for: "[reported_runs, unreported_runs][]"
    let:
      stated:
        note: An instance takes the first of these lists that has it.
        default: []
        from: >-
          [marked(report.resolved_ids, 'resolved'), marked(report.unresolved_ids, 'unresolved'),
           marked(report.empty_patch_ids, 'empty_patch'), marked(report.error_ids, 'error'),
           marked(report.failed_ids, 'error'), marked(report.completed_ids, 'unresolved')][]
      submitted: sort(unique(report.submitted_ids || stated[].id))
      predicted:
        join: prediction_files
        where: >-
          starts_with(run_id, predicted.prefix)
          || !predicted.has_report && (predicted.ids == submitted || is_near(predicted.predictions_file, origin, home))
        prefer:
          - starts_with(run_id, predicted.prefix) && length(predicted.prefix)
          - nearness(predicted.predictions_file.path, origin.path)[0]
          - predicted.ids == submitted
          - contains(predicted.predictions_file.path, extract(run_id, '[^.]*$'))
          - nearness(predicted.predictions_file.path, origin.path)
        optional: true
        hint: Pass only the predictions that this report was made from.
        note: The harness names a report after its model. A renamed one takes predictions with its ids, or beside it.
      logged_ids: own_logs[].file(log).instance_id
      unstated:
        cases:
          - {when: report.submitted_ids || report.unresolved_ids != null, from: "marked(submitted, 'not_evaluated')"}
          - when: "!report"
            maybe: >-
              [marked(own_logs[?log.resolved].file(log).instance_id, 'resolved'), marked(logged_ids, 'unresolved'),
               marked(predicted.ids, 'not_evaluated')][]
          - note: The leaderboard does not list what ran and failed.
            let:
              known:
                join: "[non_empty([logged_ids, predicted.ids || []][])][?@]"
                hint: This report does not list the unresolved instances. Pass its all_preds.jsonl or its logs too.
            from: marked(known, 'unresolved')
      whole_dataset:
        test: length(unique(stated[].id)) + length(report.incomplete_ids || []) >= report.total_instances
    report:
      predictions:
        cases:
          - {when: "!predicted", value: none}
          - {when: "starts_with(run_id, predicted.prefix)", from: predicted.predictions_file.name}
          - template: "{{ predicted.predictions_file.name }}, for its ids or its place. The report names no model."
    fields:
      suite_id: params.suite_id
      run_id: run_id
      started_at: {else_modified: origin}
      provider.model: {maybe: predicted.model}
      runner.name: {value: swebench}
      metadata.openeval.partial: {when: "!report", value: true}
      metadata.swe_bench:
        when: report
        rest: report
        note: The harness's counts. The leaderboard divides by the whole dataset, and `pass_rate` by the Results.
      results:
        for: {listings: "group_by([stated, unstated][], &id)"}
        let:
          instance_id: listings[0].id
          status: listings[0].status
          prediction:
            join: records(predicted && predicted.predictions_file)
            key: {prediction.instance_id: instance_id}
            several: last
            optional: true
          cause: {maybe: "get(report.failure_reasons, instance_id)"}
        skip:
          - when: status == 'not_evaluated' && whole_dataset
            reason: It has a prediction, but `--instance_ids` or the dataset left it out of the run.
        sort: [instance_id]
        fields:
          test_case_id: instance_id
          passed: status == 'resolved'
          actual_output: {maybe: prediction.model_patch}
          error:
            when: status == 'error'
            fields: {type: {value: runner_error}, message: {value: The harness could not evaluate this patch.}}
          metadata.flags:
            flags:
              no_prediction: {when: "!prediction", note: The predictions given lack this instance's patch.}
              doubtful_failure: {when: cause, note: "The harness suspects the environment, but counts the failure."}
          metadata.swe_bench: {when: prediction, rest: prediction}
        grades:
          resolved:
            scored: status == 'resolved' || status == 'unresolved'
            reason: status
            note: "No test is run on an empty patch, so like an error it is unscored, and not a pass."
    totals:
      resolved:
        when: report
        source: report.resolved_instances || length(unique(report.resolved_ids))
        ours: output.summary.passed
        otherwise: The run has no report.
      unresolved:
        when: report.unresolved_instances != null
        source: report.unresolved_instances
        ours: output.summary.failed
        otherwise: The report has no such count.
