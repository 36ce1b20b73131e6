# yaml-language-server: $schema=../docs/mapping.schema.json
mapengine: 1
shape: to-inspect.shape.json
title: EvalPort to Inspect
description: Each Suite becomes a JSON Lines dataset that Inspect's `json_dataset` loads, with the same ids.
include: [_evalport.yaml]

sources:
  suites: {ignore: {"*": "A dataset holds only samples. The name, the model and the limits belong to the task."}}
  case_files: {ignore: {"*": The model and the limits belong to the task.}}
  runs: {skip: It is a ResultSet.}

define:
  letters_of:
    of: [answer, choices, is_position]
    note: Inspect's `choice()` scorer wants letters. Producers give letters, a choice's text, or its position.
    let:
      alphabet: split('A B C D E F G H I J K L M N O P Q R S T U V W X Y Z', ' ')
      options: "enumerate(choices)[].{index: index, text: trim(value), letter: get(alphabet, index)}"
      answers:
        note: Several are a list, or a line each.
        cases:
          - {when: "type(parsed(answer)) == 'array'", from: "parsed(answer)[].trim(to_string(@))"}
          - from: split(answer, `"\n"`)[].trim(@)
    optional: true
    cases:
      - when: is_position && !answers[?!extract(@, '^[0-9]+$')]
        from: options[?contains(answers, str(index))].letter
      - {when: "!answers[?!contains(options[].letter, @)]", from: answers}
      - {when: "options[?text == trim(answer)]", from: "options[?text == trim(answer)].letter | [:1]"}
      - {when: "!answers[?!contains(options[].text, @)]", from: "options[?contains(answers, text)].letter"}

outputs:
  dataset:
    format: jsonl
    note: One for each Suite.
    for: whole_suites
    where: "is_valid(merge(suite, {test_cases: cases}))"
    name: {template: "{{ suite.id }}.inspect"}
    fields:
      samples:
        for: {case: cases}
        skip: [{when: "!case.input", reason: "Its input is empty, which Inspect refuses."}]
        let:
          listed: {maybe: "case.metadata.choices || (case.metadata.*.choices | [0])"}
          choices:
            when: type(listed) == 'array' && listed && !listed[?type(@) != 'string' || !trim(@)]
            from: listed
            note: EvalPort has no field for them. Inspect refuses a blank choice.
          letters:
            when: choices && case.expected_output
            maybe: letters_of(case.expected_output, choices, case.metadata.lm_eval != null)
        fields:
          id: case.id
          input:
            cases:
              - when: type(case.input) == 'array'
                for: {turn: case.input}
                fields: {role: {value: user}, content: turn}
              - from: case.input
          target:
            optional: true
            cases:
              - {when: length(letters) == 1, from: "letters[0]"}
              - {when: letters, from: letters}
              - maybe: case.expected_output
          choices: {maybe: choices}
          metadata.suite_id: suite.id
          metadata.expected_output: {when: letters, from: case.expected_output}
          metadata.graders:
            for: {entry: case.graders}
            let: {shared: {when: "type(entry) == 'string'", join: suite.graders, key: {shared.id: entry}}}
            from: shared || entry
            note: Each in full, for the task's scorer.
          metadata.flags:
            flags:
              target_is_no_choice:
                when: choices && case.expected_output && !letters
                note: The reference names none of the choices, so `choice()` would fail every answer.
          metadata.tags: {maybe: case.tags}
          metadata.context: {maybe: case.context}
          metadata.retrieval_context: {maybe: case.retrieval_context}
          metadata.tools_called: {maybe: case.tools_called}
          metadata.expected_tools: {maybe: case.expected_tools}
          metadata.evalport: {maybe: case.metadata, note: The test case's own metadata.}
    report:
      graders with no equivalent:
        let: {counted: "tally(output.samples[].metadata.graders[].type)"}
        template: "{{ counted }}. A dataset has no scorers: they are in `metadata.graders`, for your task's own."

decisions:
  Graders: >-
    In Inspect a scorer belongs to the task, and not to the dataset. So no grader is translated, each is kept in its
    sample's metadata, and the report counts them.
  Context: It stays in metadata. EvalPort's reference runner shows it to the judge, and not to the model.
