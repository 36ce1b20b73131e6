# EvalPort's documents as a source, from any producer.
sample: ../fixtures/evalport

params:
  validate: {default: true, note: Whether a document that is not valid EvalPort stops the conversion.}

sources:
  suites:
    type: EvalSuite
    files: ["*.json", "*.yaml", "*.yml"]
    exclude: {files: "*.promptfoo.yaml", reason: It is a promptfoo config.}
    has: [test_cases, id, version]
    formerly:
      test_cases: {value: [], when: test_cases_file && !test_cases, note: A Suite can name a file of them instead.}
    content: [id, graders, "test_cases[].id", "test_cases[].input", "test_cases[].expected_output", "test_cases[].tags",
              "test_cases[].context", "test_cases[].retrieval_context", "test_cases[].graders",
              "test_cases[].metadata.choices", "test_cases[].metadata.*.choices"]
    settings: [config.provider, "test_cases[].provider"]
    varies: ["*metadata", "*params", "*.extra", "*graders[].type", "*.weight", "*.timeout_ms"]
  case_files:
    type: TestCase
    files: "*.jsonl"
    has: [graders]
    note: For a Suite with `test_cases_file`.
    content: [id, input, expected_output, tags, context, retrieval_context, graders, metadata.choices,
              metadata.*.choices]
    settings: [provider]
    varies: [metadata, "*params", "*.extra", "graders[].type", "*weight", timeout_ms]
  runs:
    type: ResultSet
    files: ["*.json", "*.yaml", "*.yml"]
    exclude: {files: "*.promptfoo.yaml", reason: It is a promptfoo config.}
    has: [run_id, suite_id, results]

define:
  is_readable:
    of: version
    from: extract(version, '^\d+')
    values: {"0": true, "1": true}
    note: The specification has a reader refuse a higher major version.
  is_valid:
    of: document
    test: "!params.validate || is_evalport(document)"
    says: it is valid EvalPort, and any other stops the conversion
  resolved:
    of: [folder, path]
    from: substitute(join('/', [folder, substitute(path, '^\./', '')]), '[^/]+/(?R)?\.\./', '')
    says: the path, from the Suite's folder
  tally:
    of: words
    from: join(', ', group_by(words, &@)[*].join(' ', [str(length(@)), @[0]]))
    says: how many there are of each

tables:
  whole_suites:
    says: Suites
    for: {suite: suites}
    where: is_readable(suite.version)
    let:
      case_file:
        when: suite.test_cases_file && !suite.test_cases
        join: files(case_files)
        key: {case_file.path: "resolved(file(suite).folder, suite.test_cases_file)"}
        hint: The Suite names a JSON Lines file of test cases. Give that too, or a folder that holds both.
      cases: {cases: [{when: case_file, from: records(case_file)}, {from: suite.test_cases}]}
