# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: promptfoo to EvalPort
description: >-
  Each output file (JSON, YAML or JSON Lines) becomes a Suite of its tests, and a ResultSet for each pair of a prompt
  and a provider. The repetitions of `--repeat` are attempts.
sample: ../fixtures/promptfoo
shape: promptfoo.shape.json

params:
  started_at: {default: null, sample: "2026-03-01T09:00:00Z", note: For files with no time. By default the file's own.}

sources:
  exports:
    type: OutputFile
    files: ["*.json", "*.yaml", "*.yml"]
    records: >-
      (stats.successes != null || results && version && (table || prompts))
      && {evalId: null, results: @, config: {}, shareableUrl: null} || @
    has: [evalId, results, config, shareableUrl]
    note: The Node API's summary, which has no envelope, is read as its `results`.
    formerly:
      evalId: {value: null, when: results.table && !evalId, note: Early files of output version 2.}
      results.prompts: {from: results.table.head.prompts, note: Until output version 3.}
    content:
      - results.results[].vars
      - results.results[].prompt.raw
      - results.results[].response.output
      - results.results[].testCase.vars
      - results.results[].testCase.assert[].value
      - results.results[].gradingResult.componentResults[].assertion.value
      - results.prompts[].raw
      - results.table.body[].test.vars
      - results.table.body[].test.assert[].value
    settings:
      - config.providers
      - config.env
      - config.defaultTest.options
      - results.results[].testCase.provider
      - results.results[].testCase.options.provider
      - results.results[].testCase.assert[].provider
      - results.results[].testCase.assert[].assert[].provider
    varies: ["*.vars.*", "*.metadata.*", "*.namedScore*", "*.tokenUsage.*", "*.tokensUsed.*", "*.response.*",
             "*.assert[].*", "*.assertion.*", "*.options.*", "*.metrics.*", results.stats.*, config.*,
             "*.response.output", "*.componentResults[].score"]
    ignore:
      config: It can hold keys. Each record repeats its own test.
      metadata: It describes the machine. The version is read.
      runtimeOptions: Settings of the command line.
      shareableUrl: A link to a private report.
      vars: The names of the tests' variables, which each test case has.
      results.results[].response.metadata.http: Its headers can hold cookies and keys.
      results.results[].metadata.http: Its headers can hold cookies and keys.
      results.version: The layout shows it.
      results.table: It repeats the records. Their order, tests and final grading are read.
  lines:
    type: EvaluateResult
    files: "*.jsonl"
    has: [testIdx, promptIdx, testCase, success]
    content: [vars, prompt.raw, response.output, testCase.vars, "testCase.assert[].value",
              "gradingResult.componentResults[].assertion.value"]
    settings: [testCase.provider, testCase.options.provider, "testCase.assert[].provider",
               "testCase.assert[].assert[].provider"]
    varies: ["*vars.*", "*metadata.*", "*namedScore*", tokenUsage.*, "*.tokensUsed.*", response.*, "*.assert[].*",
             "*.assertion.*", "*.options.*", response.output, "*.componentResults[].score"]
    ignore:
      response.metadata.http: Its headers can hold cookies and keys.
      metadata.http: Its headers can hold cookies and keys.

define:
  grader_broke:
    of: result
    test: >-
      result.metadata.graderError
      || result.componentResults[?!pass] && !result.componentResults[?!pass && !metadata.graderError]
    note: Its judge gave no verdict or, in an assert-set, only such members failed.
  compares:
    of: assertion
    test: assertion.type == 'select-best' || assertion.type == 'max-score'
    note: These compare the outputs of a test, after all other assertions.

graders:
  outcome: {id: gr_outcome, handler: "promptfoo:outcome", decides: true}
  assertion:
    for: {assertion: "enumerate(test.assert || [])"}
    id: gr_{{ case_id }}_{{ assertion.number }}
    handler: promptfoo:{{ assertion.value.type }}
    params: {assertion: assertion.value}
    note: promptfoo's assertions do not behave exactly like EvalPort's of the same name, so they are `custom`.

tables:
  ratings:
    for: {export: exports}
    let:
      origin: file(export)
      eval_id: export.evalId || join('-', [origin.stem, digest(export.results.timestamp || export.results.stats)])
      verdicts:
        maybe: export.results.table.body[].outputs[].[pass, score] || export.results.results[].[success, score]
    distinct: [eval_id, verdicts]
    number: {copy: [eval_id]}
    note: An eval can be exported twice. With other verdicts, as after a person's rating, it is a run of its own.
  evals: {for: ratings, let: {suite_id: {template: "{{ eval_id }}{% if copy > 1 %}-{{ copy }}{% endif %}"}}}
  version_3:
    for: [evals, {record: "!export.results.table && export.results.results || []"}]
  version_2:
    note: Records have no place of their own, and only the table has the tests and the last word on the verdict.
    for: [evals, {line: "enumerate(export.results.table.body || [])"}, {cell: enumerate(line.value.outputs)}]
    where: cell.value
    let:
      record:
        join: export.results.results
        key: {record.prompt.raw: cell.value.prompt, record.latencyMs || 0: cell.value.latencyMs || 0}
        prefer:
          - record.gradingResult == cell.value.gradingResult
          - ends_with(cell.value.text, to_string(record.response.output || record.error || ''))
          - (record.provider.label || record.provider.id) == cell.value.provider
          - length(to_string(record.response.output || ''))
        several: first
  json_lines:
    for: {origin: files(lines), record: records(origin)}
    let: {suite_id: "join('-', [origin.stem, digest(records(origin)[0].id || '')])"}

  rows:
    for: "[version_3, version_2, json_lines][]"
    let:
      column: record.promptIdx || cell.index
      position: record.testIdx || line.index
      test: {from: record.testCase || line.value.test, default: {}}
      repeated:
        test: record.repeatGroupId || (export.runtimeOptions.repeat || export.config.evaluateOptions.repeat) > 1
      case_id:
        cases:
          - {when: record.metadata.evalport.id, from: record.metadata.evalport.id, note: "`to-promptfoo` wrote it."}
          - {when: record.repeatGroupId, from: record.repeatGroupId}
          - {when: repeated, from: "digest([test.vars, test.assert])", note: Older releases do not mark repetitions.}
          - from: str(position)
    sort: [suite_id, column, position]
  tests:
    for: rows
    group: {by: [suite_id, case_id], into: tries}
  suites:
    for: tests
    group: {by: [suite_id], into: own_tests}
  columns:
    note: Records that share a test are different systems, not attempts.
    for: rows
    group: {by: [export, origin, suite_id, column], into: column_rows}

outputs:
  suite:
    target: evalport.suite
    note: One for each output file.
    for: suites
    fields:
      id: suite_id
      name: {maybe: "own_tests[0].tries[0].export.config.description", transform: non_empty}
      test_cases:
        for: own_tests
        let: {record: "tries[0].record", test: "tries[0].test"}
        sort: ["tries[0].position"]
        fields:
          id: case_id
          input:
            cases:
              - {when: record.vars, from: tojson(record.vars), note: Each prompt fills these variables in.}
              - from: record.prompt.raw || '{}'
          metadata.promptfoo: {rest: test}

  results:
    target: evalport.resultset
    note: One for each prompt and provider.
    for: columns
    let:
      prompt: {maybe: "get(export.results.prompts, column)"}
      counted: {from: "sum(prompt.metrics.[testPassCount, testFailCount, testErrorCount][?@])", default: 0}
      provider: {maybe: "column_rows[0].record.provider"}
    fields:
      suite_id: suite_id
      run_id: join('-', [suite_id, str(column), prompt.provider || provider.label || provider.id || 'no-provider'])
      started_at: {maybe: export.results.timestamp, transform: timestamp, else_modified: origin}
      provider.model: {maybe: provider.id || prompt.provider}
      runner.name: {value: promptfoo}
      runner.version: {maybe: export.metadata.promptfooVersion}
      metadata.promptfoo.prompt: {maybe: prompt, note: "The prompt, with promptfoo's figures for this pair."}
      metadata.promptfoo.stats: {maybe: export.results.stats, note: The headline of the whole file.}
      results:
        for: column_rows
        number: {attempt: case_id}
        let:
          passed: {cases: [{when: cell, from: cell.value.pass}, {from: record.success}]}
          grading: {maybe: cell.value.gradingResult || record.gradingResult}
          listed: enumerate(grading.componentResults || [])
          members: listed[?value.componentResults].range(number, number + length(value.componentResults))[] || []
          components: {from: "listed[?!contains(members, index)].value", note: A set's members are listed after it.}
          errored:
            test: record.failureReason == 2 || record.failureReason != 1 && record.error && !grading
            note: "`error` is also filled for a failed assertion."
          undecided:
            test: "!passed && components[?!pass] && !components[?!pass && !grader_broke(@)]"
            note: It failed only because a judge gave no verdict.
        fields:
          test_case_id: case_id
          attempt: {when: repeated, from: attempt}
          passed: {from: passed, note: With a `threshold` it can be true although an assertion failed.}
          actual_output:
            when: record.response.output != '[output stripped]'
            maybe: record.response.output
            transform: to_string
          duration_ms: {maybe: record.latencyMs, transform: round}
          error:
            when: errored || undecided
            fields:
              type:
                cases:
                  - {when: "extract(record.error, '^Evaluation (?:timed out|exceeded max)')", value: timeout}
                  - {when: record.response.output && !record.response.error, value: runner_error, note: Grading broke.}
                  - value: provider_error
              message: {maybe: record.error}
          metadata.flags:
            flags:
              grader_error: {when: "listed[?value.metadata.graderError]", note: promptfoo scored a broken judge as 0.}
          metadata.promptfoo: {rest: record, note: "The weighted score, the rendered prompt, tokens and cost."}
        scored: "!errored && !undecided"
        grades:
          outcome: {reason: {maybe: grading.reason}}
          assertion:
            let:
              place: length(enumerate(test.assert)[?index < assertion.index && !compares(value)])
              graded:
                join: enumerate(components)
                where: >-
                  graded.value.assertion.type == assertion.value.type
                  || graded.index == place && !test.assert[?type == graded.value.assertion.type]
                prefer: [graded.value.assertion == assertion.value, graded.index == place]
                several: first
                optional: true
            scored: graded && (graded.value.pass || !grader_broke(graded.value))
            raw: {maybe: graded.value.score}
            passed: graded.value.pass
            reason: {maybe: graded.value.reason}
    totals:
      passed:
        when: prompt.metrics.testPassCount != null && !column_rows[?test.assert[?compares(@)]]
        source: prompt.metrics.testPassCount
        ours: output.summary.passed
        otherwise: The file has no count, or one that older releases take before they compare outputs.
      results:
        when: counted >= length(column_rows)
        source: counted
        ours: output.summary.total
        otherwise: The file does not count all of its results.
