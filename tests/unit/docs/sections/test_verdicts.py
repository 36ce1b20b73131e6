import json
import re

import pytest

import mapengine
from mapengine.docs.examples import Examples
from mapengine.executor.document_sinks import ReplaySink
from mapengine.executor.tracing import iterate_frames
from mapengine.readers.records import Record
from support.docs_reader import PhraseEvaluator, get_section, is_number, parse_tables
from support.docs_samples import load_quiz_mapping


def parse_verdict_tables(markdown):
    """Return the rows of each table in the verdict section, without the headings."""
    return [rows for _, *rows in parse_tables(get_section(markdown, "How the verdict"))]


def test_decision_row_has_note_of_its_case(workspace):
    decision_rows, _ = parse_verdict_tables(load_quiz_mapping(workspace).docs())
    assert decision_rows == [
        ["`error` is present", "`false`", "A crash is no pass."],
        ["`points` is at least the parameter `bar`", "`true`", ""],
        ["Otherwise", "`false`", ""],
    ]


def test_grader_row(workspace):
    _, grader_rows = parse_verdict_tables(load_quiz_mapping(workspace).docs())
    score = "`points` ÷ `10`, clamped to between 0 and 1."
    assert grader_rows == [["`marker`", score, "The result passes.", "Scored if `error` is absent."]]


def test_condition_with_says_is_linked_and_defined(workspace):
    markdown = load_quiz_mapping(workspace, ("== null}", "== null, says: [it ran, it crashed]}")).docs()
    decision_rows, _, term_rows = parse_verdict_tables(markdown)
    assert decision_rows[0][0] == "[It crashed](#t-healthy)"
    assert term_rows == [["It ran", "Whether `error` is absent.<br>If not, it crashed."]]


@pytest.fixture(scope="module", params=["lexbench", "lexbench2", "browsergym", "clawbench"])
def documented_sample(request):
    """The verdict tables of a bundled mapping, and each result of its sample with an evaluator on its input records."""
    mapping = mapengine.load(request.param)
    markdown = mapping.docs()
    default_type = re.search("those of `(.*?)`", get_section(markdown, "How the verdict"))[1]
    sources = mapping._spec.sources
    with mapping._create_options((mapping.sample,), None, "") as options:
        conversion = mapping._convert(options, ReplaySink())
        runs = Examples(mapping._program, conversion).runs[mapping._spec.outputs["results"]]
    evaluated_results = []
    for run in runs:
        # The first tables describe the first form of a result, and ClawBench's task-level results have the second.
        if run.replay.item.get("metadata", {}).get("granularity") == "task":
            continue
        records = dict.fromkeys(source.type for source in sources.values())
        for record in [*frame.records for frame in iterate_frames(run.replay.trace.root)]:
            if isinstance(record, Record):
                records[sources[record.file.source].type] = record
        evaluated_results.append((run.replay.item, PhraseEvaluator(markdown, records, default_type, options.params)))
    return parse_verdict_tables(markdown), evaluated_results


def test_decision_table_reproduces_sample_verdicts(documented_sample):
    (decision_rows, *_), evaluated_results = documented_sample
    matched_indexes = set()
    for result, evaluator in evaluated_results:
        index = evaluator.find_matching_row(decision_rows)
        assert decision_rows[index][1] == f"`{json.dumps(result['passed'])}`"
        matched_indexes.add(index)
    # The sample must exercise the table: all rows that are not errors, except at most one.
    verdict_row_count = sum(row[1] != "an error" for row in decision_rows)
    assert len(matched_indexes) >= verdict_row_count - 1 > 0


def evaluate_grade(evaluator, grader_row, has_result_passed):
    """Return the `(score, passed)` that a row of the grader table states."""
    _, score_text, pass_text, when_text = grader_row
    if not evaluator.evaluate_condition(re.search(r"Scored if (.*?)\.(<br>|$)", when_text)[1]):
        return None, False
    has_passed = has_result_passed if pass_text == "The result passes." else evaluator.evaluate_condition(pass_text)
    score = int(has_passed) if score_text.startswith("1 if it passes") else evaluator.evaluate_value(score_text)
    return (score, has_passed) if is_number(score) else (None, False)


def list_loop_keys(evaluator, when_text):
    """Return a key for each grade of a grader row: [None] without a loop, and [] for a loop that cannot be evaluated."""
    if loop := re.match(r"One for each of the entries of (.*?)\.<br>", when_text):
        return list(evaluator.evaluate_value(loop[1]))
    return [] if "One for each" in when_text else [None]


def test_grader_table_reproduces_sample_scores(documented_sample):
    (_, grader_rows, *_), evaluated_results = documented_sample
    checked_count = 0
    for result, evaluator in evaluated_results:
        for grader_row in grader_rows:
            name, _, _, when_text = grader_row
            grades = result["grader_results"]
            if len(grader_rows) > 1:
                grades = [grade for grade in grades if name.strip("`") in grade["grader_id"]]
            for grade, key in zip(grades, list_loop_keys(evaluator, when_text), strict=False):
                evaluator.current_key = key
                assert (grade["score"], grade["passed"]) == evaluate_grade(evaluator, grader_row, result["passed"])
                checked_count += 1
    assert checked_count > 0
