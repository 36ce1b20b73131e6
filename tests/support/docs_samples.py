"""Invented mappings and input for the tests of the docs."""

import json

# Has the special characters of Markdown, HTML and Jinja.
MARKUP_TEXT = "a | b `c` <b>d</b> </script><script>window.ran = 1</script> *e* [f](g)\n# h ``` {{ i }}"
MARKUP_FIELDS = f"""
    text: {{from: row.text, note: {json.dumps(MARKUP_TEXT)}, says: {json.dumps(MARKUP_TEXT)}}}
    prompt: {{template: "First <b>{{0}}</b>\\n``` {{{{ row.text }}}}\\n"}}
    {json.dumps(json.dumps("<i>|</i>"))}: row."<u>"
"""
QUIZ_MAPPING = """\
mapengine: 1
title: Quiz to EvalPort
sample: quiz
params:
  bar: {default: 5, note: The points that pass.}
sources:
  answers:
    type: Answer
    files: answers.jsonl
    ignore:
      remark: It is the grader's reason.
      log: It is private.
    formerly:
      points: {from: marks, note: Until v2.}
  settings:
    type: Settings
    files: settings.json
    ignore: {"*": Only the model is needed.}
define:
  tidy: {of: text, template: "{{ text | trim | lower }}-{{ text | length }}"}
graders:
  marker: {handler: "quiz:marker"}
outputs:
  results:
    target: evalport.resultset
    for: {setting: settings}
    fields:
      suite_id: {value: quiz}
      run_id: setting.agent.model
      started_at: {value: "2026-01-01T00:00:00Z"}
      results:
        for: {answer: answers}
        let:
          healthy: {test: answer.error == null}
        fields:
          test_case_id: tidy(answer.id)
          passed:
            cases:
              - {when: "!healthy", value: false, note: A crash is no pass.}
              - answer.points >= params.bar
          actual_output: "answer.log[?role == 'pupil'] | [-1].text"
          error: {when: "!healthy", fields: {message: answer.error}}
          metadata.quiz: {rest: answer}
        scored: healthy
        grades:
          marker: {raw: answer.points, out_of: 10, reason: answer.remark}
    totals:
      mean: {when: setting.mean, source: setting.mean, ours: output.summary.avg_score, tolerance: 0.01}
questions: [Is five the right bar?]
"""


def load_quiz_mapping(workspace, *replacements):
    """Write the quiz's sample, and load its mapping with each `(old, new)` of `replacements` applied to the text."""
    log = [{"role": "tutor", "text": "whispered hint", "cookie": "crumbs"}, {"role": "pupil", "text": "Paris"}]
    passed_answer = {"id": "Q1", "points": 8, "error": None, "remark": "Right.", "log": log, "topic": "cities"}
    crashed_answer = passed_answer | {"id": "Q0", "points": 0, "error": "Crashed."}
    settings = {"agent": {"model": "heron", "endpoint": "backroom"}, "owner": "someone"}
    workspace.write_file("quiz/answers.jsonl", [crashed_answer, passed_answer])
    workspace.write_file("quiz/settings.json", settings)
    text = QUIZ_MAPPING
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return workspace.load_mapping(text)


def render_markup_docs(workspace, **options):
    """Return the docs of a mapping that has markup characters in its notes, keys, template and input."""
    mapping = workspace.load_rows_mapping(MARKUP_FIELDS)
    return mapping.docs({"text": MARKUP_TEXT, "<u>": MARKUP_TEXT}, **options)
