# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
shape: to-table.shape.json
title: EvalPort to tables
description: >-
  ResultSets become `results.csv`, with a row for each Result, and `runs.csv`, with a row for each run. A Suite that is
  given with them adds its test cases' tags.
include: [_evalport.yaml]

params:
  graders: {default: id, note: "What names the score columns: each grader's `id`, or its `type`."}

sources:
  suites: {ignore: {"*": Only the tags are read.}}
  case_files: {ignore: {"*": Only the tags are read.}}
  runs:
    content: [run_id, suite_id, "results[].test_case_id", "results[].grader_results[].grader_id"]
    settings: [provider]
    varies: ["*metadata", provider.extra, summary.by_grader, "*duration_ms", "*.score", "*.attempt", "*.code",
             summary.passed]
    ignore:
      "*": A table has the figures. Answers, reasons and metadata stay in the ResultSet.

define:
  without_case:
    of: [grader_id, case_id]
    let:
      words: join('', ['_', replace(grader_id, '/', '_'), '_'])
      own: join('', ['_', replace(case_id, '/', '_'), '_'])
    optional: true
    cases: [{when: "contains(words, own)", from: "trim(replace(words, own, '_'), '_')"}]
    says: the grader's id without its test case's id, if it holds that
  status_of:
    of: result
    cases:
      - {when: result.passed == true, value: passed}
      - {when: "result.grader_results[?score != null]", value: failed}
      - {value: unscored, note: Not judged is not failed.}

tables:
  known_cases:
    for: [whole_suites, {case: cases}]
  shared_graders:
    says: graders whose id is not made from a test case's
    for: {run: runs, result: run.results, grade: result.grader_results}
    let: {grader_id: grade.grader_id}
    where: without_case(grader_id, result.test_case_id) == null
    group: {by: [grader_id], into: uses}

outputs:
  results:
    format: csv
    note: A row for each Result.
    when: runs
    fields:
      results:
        for: {run: runs, result: run.results}
        let:
          known:
            join: known_cases
            key: {known.suite.id: run.suite_id, known.case.id: result.test_case_id}
            prefer: ["nearness(file(known.suite).path, file(run).path)"]
            several: first
            optional: true
        number: {repeat: [file(run).path, run.run_id, result.test_case_id]}
        fields:
          run_id: run.run_id
          suite_id: run.suite_id
          model: {maybe: run.provider.model}
          test_case_id: result.test_case_id
          attempt: {from: result.attempt || repeat, note: Older producers repeat a case without numbering it.}
          passed: {from: result.passed, values: {true: true, false: false}}
          status: status_of(result)
          "score.{{ name }}{% if nth > 1 %}#{{ nth }}{% endif %}":
            for: {grade: result.grader_results}
            let:
              shared: {join: shared_graders, key: {shared.grader_id: grade.grader_id}, optional: true}
              by_type: {from: params.graders, values: {id: false, type: true}}
              name:
                cases:
                  - {when: by_type, from: grade.type}
                  - {when: shared, from: grade.grader_id}
                  - from: without_case(grade.grader_id, result.test_case_id) || grade.type
                    note: "`judge_7` of case 7 and `judge_8` of case 8 share the column `score.judge`."
            number: {nth: name}
            cases: [{when: grade.score != null, from: grade.score}, {value: "", note: Not judged is empty.}]
          error_type: {maybe: result.error.type}
          error: {maybe: result.error.message || result.error.type || str(result.error.code)}
          duration_ms: {maybe: result.duration_ms}
          tags: {maybe: known.case.tags, transform: {join: "; "}}

  runs:
    format: csv
    note: A row for each ResultSet. Its figures are counted from the Results, since producers' summaries differ.
    when: runs
    fields:
      runs:
        for: {run: runs}
        where: is_readable(run.version)
        let:
          valid: {from: is_valid(run), note: "Here and not in `where`, so that only one whole ResultSet is in memory."}
          statuses: map(&status_of(@), run.results)
          passed: length(statuses[?@ == 'passed'])
        fields:
          run_id: run.run_id
          suite_id: run.suite_id
          model: {maybe: run.provider.model}
          runner: {maybe: run.runner.name}
          started_at: run.started_at
          completed_at: {maybe: run.completed_at}
          total: length(statuses)
          passed: passed
          failed: length(statuses[?@ == 'failed'])
          unscored: length(statuses[?@ == 'unscored'])
          errors: length(run.results[?error])
          pass_rate: passed / length(statuses)
          avg_score: {maybe: "avg(run.results[].grader_results[].score)"}
          duration_ms: {maybe: "run.results[].duration_ms", transform: [non_empty, sum], note: The Results' sum.}
          partial: {test: run.metadata.openeval.partial || run.metadata."openeval.partial"}
          summary_passed: {maybe: run.summary.passed, note: The producer's own count.}
          file: file(run).name
    totals:
      passed:
        when: runs[].summary.passed
        source: sum(runs[].summary.passed)
        ours: sum(output.runs[?summary_passed != null].passed)
        otherwise: No ResultSet has a summary.
        may_differ: No validator holds a summary to its Results. Compare `passed` with `summary_passed`.
