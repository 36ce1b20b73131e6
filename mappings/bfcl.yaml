# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
title: Berkeley Function Calling Leaderboard to EvalPort
description: Each model and category in `result/` and `score/` becomes a ResultSet. With `data/`, it has a Suite too.
sample: ../fixtures/bfcl
shape: bfcl.shape.json
params:
  started_at: {default: null, sample: "2026-03-01T10:00:00Z", note: No file has a time. By default the result file's.}

sources:
  answers:
    type: result entry
    files: "BFCL_{version:v[0-9]+}_{category}_result.json"
    formerly:
      version 1: {files: "gorilla_openfunctions_{version:v1}_test_{category}_result.json"}
      id: {from: idx, note: "In version 1 it is a position, or absent."}
    exclude: {files: "*_prereq_result.json", reason: These chats only fill the memory. BFCL does not score them.}
    content: result
    varies: [result]
    ignore: {inference_log: &log It is large and holds the state of every simulated service.}
  scores:
    type: score entry
    files: ["BFCL_{version:v[0-9]+}_{category}_score.json", "{category:[a-z_]+}_score.json"]
    has: [correct_count, total_count, accuracy]
    note: The headline, then the failures. Until January 2025 their `id` was a position among the sorted answers.
    content: [possible_answer, model_result, model_result_decoded, decoded_result]
    varies: ["*"]
    ignore: {prompt: It is the test case., model_result_raw: It is the answer., inference_log: *log}
  truths:
    files: "possible_answer/BFCL_{version:v[0-9]+}_{dataset}.json"
    content: ground_truth
    varies: ["ground_truth[]"]
  questions:
    type: test entry
    files: "BFCL_{version:v[0-9]+}_{dataset:[^/]+(?<!_score)(?<!_result)}.json"
    exclude: {files: "*_format_sensitivity.json", reason: It only lists ids of other categories.}
    has: [question]
    content: [question, function, initial_config]
    varies: ["*", question]

define:
  home:
    of: [found]
    from: substitute(found.folder, '/(live|non_live|multi_turn|agentic(/memory/\w+)?|format_sensitivity)$', '')
  twin: {of: [found], from: "substitute(home(found), '(?i)(result|score)s?', '')", note: Alike for a run's two files.}
  index_in: {of: [id], from: "to_number(extract(to_string(id), '[0-9]+(?=[-:]|$)')) || 0"}
  leaf: {of: [path], from: "extract(path, '[^/]*$')"}

graders:
  checker: {handler: "bfcl:checker", description: BFCL's own checker for the category.}

tables:
  graded:
    note: Each score file belongs to one result file, so a run that was not scored cannot borrow another's.
    for: {score_file: files(scores)}
    let:
      owner:
        join: files(answers)
        key: {owner.category: score_file.category, leaf(twin(owner)): leaf(twin(score_file))}
        prefer: nearness(twin(owner), twin(score_file))
        optional: true
      closeness: {maybe: "nearness(twin(score_file), twin(owner))"}
    skip: [{when: "!owner", reason: "It lists only failures, and its result file is not given."}]
  runs:
    for: {run: files(answers)}
    skip: [{when: "!records(run)", reason: It has no answers.}]
    let:
      model: leaf(home(run))
      category: run.category
      version: run.version
      suite_id: {template: "bfcl-{{ version }}-{{ category }}"}
    number: {repeat: [model, suite_id]}
  categories: {for: runs, group: {by: [suite_id, category, version], into: own}}

outputs:
  suite:
    target: evalport.suite
    for: categories
    let:
      dataset: {from: "extract(category, '^(memory|web_search)_') || category", note: Several categories share these.}
      asked:
        join: files(questions)
        key: {asked.dataset: dataset, asked.version: version}
        prefer: nearness(asked.path, own[0].run.path)
        several: first
        optional: true
    where: asked
    fields:
      id: suite_id
      test_cases:
        for: {entry: records(asked)}
        distinct: entry.id
        let:
          truth: {join: truths, key: {truth.id: entry.id, file(truth).version: version}, several: first, optional: true}
        fields:
          id: replace(entry.id, dataset, category)
          input: "entry.question[].content || entry.question"
          expected_output: {maybe: truth.ground_truth, transform: to_string}
          metadata.bfcl: {rest: entry, note: The functions and the messages with their roles.}

  results:
    target: evalport.resultset
    for: runs
    let:
      mine: {join: graded, key: {mine.owner.path: run.path}, prefer: mine.closeness, optional: true}
      headline: {maybe: "records(mine.score_file)[0]"}
      failures: {from: "records(mine.score_file)[1:]", default: []}
      is_current: {test: headline.total_count >= length(records(run))}
    fields:
      suite_id: suite_id
      run_id: {template: "{{ model }}-{{ suite_id }}{{ '-' ~ repeat if repeat > 1 else '' }}"}
      started_at: {else_modified: run}
      provider.model: model
      runner.name: {value: bfcl}
      metadata.bfcl: {when: headline, rest: headline}
      results:
        for: {line: "enumerate(sort_by(records(run), &index_in(id)))"}
        let:
          answer: line.value
          case_id: {template: "{{ answer.id if type(answer.id) == 'string' else category ~ '_' ~ line.index }}"}
          failure: {join: failures, key: {failure.id: [case_id, line.number]}, optional: true}
        number: {attempt: case_id}
        fields:
          test_case_id: case_id
          attempt: {when: attempt > 1, from: attempt}
          passed: {test: is_current && !failure, note: Only failures are listed.}
          actual_output: {maybe: answer.result, transform: to_string}
          duration_ms: {maybe: "sum(to_array(answer.latency)[]) * 1000", transform: round}
          error:
            when: starts_with(to_string(answer.result), 'Error during inference')
            fields: {type: {value: runner_error}, message: answer.result}
          metadata.bfcl: {rest: answer}
        grades:
          checker:
            scored: is_current || failure
            reason: {maybe: failure.error_type || failure.error.error_type}
            unscored: {value: "There is no score file, or it is older than some answers."}
            metadata: {bfcl: {when: failure, rest: failure}}
    totals:
      correct_count and total_count:
        when: is_current
        source: "[headline.correct_count, headline.total_count]"
        ours: "[output.summary.passed, output.summary.total]"
        otherwise: No score file covers every answer.
