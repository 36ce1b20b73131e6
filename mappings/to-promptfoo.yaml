# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
shape: to-promptfoo.shape.json
title: EvalPort to promptfoo
description: >-
  Each Suite becomes a promptfoo config. Its test cases are the tests, and EvalPort's standard graders their assertions.
include: [_evalport.yaml]

params:
  provider: {default: null, note: "The model, by promptfoo's id. Or give `promptfoo eval --providers`."}

sources:
  suites: {ignore: {"*": "A test has no place for it, or the run's own options set it."}}
  case_files: {ignore: {"*": "A test has no place for it, or the run's own options set it."}}
  runs: {skip: It is a ResultSet.}

define:
  as_text:
    of: text
    says: the text, escaped so that promptfoo's rendering gives it back
    note: promptfoo renders templates, loads `file://` and `package:`, and drops a final line end.
    template: >-
      {% if text | extract('^(file://|package:)') %}{{ '{{ "" }}' }}{% endif %}
      {{- text | substitute('\\{(?=[{%#])', '{{ "{" }}') | replace('#}', '{{ "#" }}}') }}
      {%- if text | ends_with('\n') %}{{ '{{ "" }}' }}{% endif %}
  as_label:
    of: text
    says: the text, with an invisible U+2060 in any template that reads the environment
    note: promptfoo expands these everywhere in a config, and a label has no escape.
    from: substitute(text, '(?s)\{(?=[{%].*\benv\b)', `"{\u2060"`)
  standard:
    of: grader
    says: the grader's type, if it is a standard one that promptfoo has
    note: Any other word is a valid type too, however much it looks like one of these.
    maybe: >-
      extract(replace(grader.type, 'model graded', 'llm_judge'),
      '^(?:exact_match|contains|regex|json_schema|json_path|semantic_similarity|llm_judge)\Z')
  has_equivalent:
    of: [grader, case]
    says: [promptfoo has an equivalent, promptfoo has no equivalent]
    let: {kind: standard(grader)}
    cases:
      - {when: kind == 'exact_match', test: case.expected_output != null}
      - {when: kind == 'semantic_similarity', test: case.expected_output}
      - {when: kind == 'llm_judge', test: grader.params.prompt}
      - when: kind == 'json_path'
        test: extract(grader.params.path, '^\$(?:\.[A-Za-z_][A-Za-z0-9_]*|\[(?:0|[1-9][0-9]*)\])*\Z')
        note: Only a path of names and positions.
      - test: kind
  counts:
    of: [grader, is_weighted]
    test: "!is_weighted || grader.weight != 0"
    says: [it counts towards the verdict, it has no weight]
  rubric:
    of: [prompt, input, expected, context]
    says: the judge's prompt, with its placeholders filled in
    note: What is filled in is not searched for further placeholders. promptfoo shows its judge the answer itself.
    from: >-
      join(input, split(replace(prompt, '{output}', '(the output above)'), '{input}')[*]
      .join(expected, split(@, '{expected}')[*].replace(@, '{context}', context)))

  exact_match:
    of: [options, expected]
    let:
      trims: {test: options.trim_whitespace != false}
      folds: {test: options.ignore_case == true}
      trimmed: {cases: [{when: trims, from: trim(expected)}, {from: expected}]}
    fields:
      type: {value: equals}
      value: {cases: [{when: folds, from: as_text(lower(trimmed))}, {from: as_text(trimmed)}]}
      transform:
        when: trims || folds
        template: "String(output){{ '.trim()' if trims else '' }}{{ '.toLowerCase()' if folds else '' }}"
  regex:
    of: options
    note: promptfoo's `regex` takes no flags, and JavaScript none inside the pattern.
    let:
      given: join('', [options.flags || '', extract(options.pattern, '^\(\?([ims]+)\)') || ''])
      flags: substitute(given, '(.)(?=.*\1)', '')
      pattern: substitute(options.pattern, '^\(\?[ims]+\)', '')
    cases:
      - {when: "!flags", fields: {type: {value: regex}, value: as_text(pattern)}}
      - fields:
          type: {value: javascript}
          value:
            template: new RegExp({{ pattern | tojson }}, {{ flags | tojson }}).test(output)
            transform: as_text
  json_path:
    of: options
    let:
      path: options.path[1:]
      expected: tojson(to_string(options.expected))
      comparison:
        from: options.operator || 'eq'
        values: {eq: String(found) === String, ne: String(found) !== String, contains: String(found).includes,
                 gt: Number(found) > Number, gte: Number(found) >= Number, lt: Number(found) < Number,
                 lte: Number(found) <= Number}
    template: "[JSON.parse(output){{ path }}].some(found => found !== undefined && {{ comparison }}({{ expected }}))"
  assertion_for:
    of: [grader, case, input]
    says: the grader's assertion
    let: {kind: standard(grader), options: "grader.params || {}"}
    cases:
      - when: kind == 'exact_match'
        from: exact_match(options, case.expected_output)
      - when: kind == 'contains'
        fields:
          type: {cases: [{when: options.ignore_case == true, value: icontains}, {value: contains}]}
          value: as_text(options.substring)
      - when: kind == 'regex'
        from: regex(options)
      - when: kind == 'json_schema'
        fields:
          type: {value: is-json}
          value:
            from: as_text(tojson(from_entries(entries(options.schema)[?key != '$schema'])))
            note: As text, since promptfoo would fetch a `$ref`. Its validator refuses an unfamiliar `$schema`.
      - when: kind == 'json_path'
        fields: {type: {value: javascript}, value: as_text(json_path(options))}
      - when: kind == 'semantic_similarity'
        fields: {type: {value: similar}, value: as_text(case.expected_output), threshold: options.threshold}
      - let:
          threshold: number(not_null(options.threshold, 1))
          filled: rubric(options.prompt, input, case.expected_output || '', join(`"\n"`, case.context || []))
        fields:
          type: {value: llm-rubric}
          value:
            template: "{{ filled }}\nIt passes if the score is at least {{ threshold }}."
            transform: as_text
            note: promptfoo also asks its judge for a verdict, which must not be stricter than the threshold.
          threshold: {from: threshold, note: The reference runner's default is 1.}

outputs:
  config:
    format: yaml
    note: One for each Suite.
    for: whole_suites
    where: "is_valid(merge(suite, {test_cases: cases}))"
    name: {template: "{{ suite.id }}.promptfoo"}
    fields:
      description: as_label(suite.name || suite.id)
      prompts: [{value: "{{ input }}"}]
      providers: {when: params.provider, from: "[params.provider]"}
      tests:
        for: {case: cases}
        let:
          input: {from: case.input, transform: [to_array, {join: "\n"}], note: The reference runner joins turns too.}
          graders:
            for: {entry: case.graders}
            let: {shared: {when: "type(entry) == 'string'", join: suite.graders, key: {shared.id: entry}}}
            from: shared || entry
          policy:
            maybe: >-
              case.metadata.openeval.aggregation || case.metadata."openeval.aggregation"
              || suite.metadata.openeval.aggregation || suite.metadata."openeval.aggregation"
          is_weighted: {test: policy.strategy == 'weighted'}
          is_graded: {test: "graders[?has_equivalent(@, case) && counts(@, is_weighted)]"}
        fields:
          description: as_label(case.id)
          vars.input: as_text(input)
          threshold: {when: is_weighted && is_graded, from: policy.threshold}
          assert:
            - for: {grader: graders}
              skip:
                - when: "!has_equivalent(grader, case)"
                  reason: promptfoo has no equivalent. Its test names it under `metadata.evalport.not_run`.
              let:
                weight: {when: is_weighted, from: "{weight: not_null(grader.weight, 1)}", default: {}}
              from: "merge(assertion_for(grader, case, input), {metric: as_text(grader.id)}, weight)"
            - when: "!is_graded"
              note: A test without assertions would pass. This one fails, and is read back as unscored.
              value:
                type: javascript
                value: "({pass: false, score: 0, reason: 'Not graded: no equivalent.', metadata: {graderError: true}})"
          metadata.evalport.id: {from: as_label(case.id), note: The `promptfoo` mapping reads it back.}
          metadata.evalport.suite_id: as_label(suite.id)
          metadata.evalport.tags: {maybe: "case.tags[].as_label(@)"}
          metadata.evalport.not_run:
            maybe: "graders[?!has_equivalent(@, case)].{id: as_label(id), type: as_label(type)}"
            transform: non_empty
          metadata.evalport.judges:
            maybe: >-
              unique(graders[?contains(['llm_judge', 'semantic_similarity'], standard(@))].params.model)[].as_label(@)
            transform: non_empty
          metadata.flags:
            flags:
              not_graded: {when: "!is_graded", note: No grader that counts has an equivalent. The test always fails.}
              stricter:
                when: is_graded && policy && !contains(['all', 'weighted'], policy.strategy)
                note: The Suite lets some graders fail, and promptfoo needs every assertion to pass.
    report:
      graders with no equivalent:
        from: tally(output.tests[].metadata.evalport.not_run[].type) || 'none'
      judges:
        when: output.tests[].metadata.evalport.judges[]
        let: {models: "unique(output.tests[].metadata.evalport.judges[])"}
        template: The Suite names {{ models | join(', ') }}. promptfoo uses its default unless `--grader` names one.

decisions:
  Models: >-
    No provider is taken from a Suite. Its names are not promptfoo's ids, and such an id can run a command.
  Code: A `code` grader has no equivalent, since EvalPort does not say how its source is called.
  Metadata: A test case's own is left out, since promptfoo would follow a `$ref` in it.
