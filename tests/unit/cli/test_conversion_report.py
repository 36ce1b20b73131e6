from mapengine.cli.conversion_report import format_report
from mapengine.executor.report import DocumentReport, Report, ReportCount, TotalCheck, UncheckedTotal

EXPECTED_TEXT = """\
Wrote 3 files to out/
  quiz.suite.json (replaced)
    1 test case
  run-2.results.json (renamed, because run.results.json already exists from another input)
    1,200 results: 1,199 passed, 1 failed
    metric: accuracy
    passed: 1199 in the source, 1199 in the output ✓
    mean: 0.5 in the source, 0.3333 in the output (warning: The source rounds.)
    cost: not compared with the source. There is no summary.
  other.results.json
    1 result: 1 passed
    Not compared with the source: the mapping declares no `totals`.
Skipped
  3 files in source `runs`: It matches no submission.
    runs/a.json and 2 more
  1 task: It is hidden.
Flagged
  2 items with the flag `rejudged`: It was judged again.
New input fields (run `mapengine check` to see how each is handled)
  in source `runs`: a, b, c, d, e, f and 1 more
Masked credentials or private names
  1 value at results[].error.message"""


def test_report_has_expected_wording():
    result_set = DocumentReport(
        "run-2.results.json",
        "results",
        {"results": 1200, "passed": 1199, "failed": 1},
        [TotalCheck("passed", 1199, 1199, True), TotalCheck("mean", 0.5, 1 / 3, False, "The source rounds.")],
        [UncheckedTotal("cost", "There is no summary.")],
        has_verdicts=True,
        details={"metric": "accuracy"},
        requested_name="run.results.json",
    )
    report = Report(
        documents=[
            DocumentReport("quiz.suite.json", "suite", {"test_cases": 1}, [], [], replaced=True),
            result_set,
            DocumentReport("other.results.json", "results", {"results": 1, "passed": 1}, [], [], has_verdicts=True),
        ],
        skipped=[
            ReportCount("runs", "file", 3, "It matches no submission.", "runs/a.json"),
            ReportCount("", "task", 1, "It is hidden."),
        ],
        flagged=[ReportCount("rejudged", "", 2, "It was judged again.")],
        new_fields={"runs": list("abcdefg")},
        masked_paths={"results[].error.message": 1},
    )
    assert "\n".join(format_report(report, "out")) == EXPECTED_TEXT


def test_long_report_still_lists_document_with_mismatched_total():
    documents = [DocumentReport(f"{index}.json", "out", {}, [], []) for index in range(50)]
    documents[44].replaced = True
    documents[45].totals.append(TotalCheck("runs", 2, 1, False, "Runs can be repeated."))
    assert list(format_report(Report(documents), "out"))[-4:] == [
        "  39.json",
        "  45.json",
        "    runs: 2 in the source, 1 in the output (warning: Runs can be repeated.)",
        "  … and 9 more (1 replaced). Use --json to list them.",
    ]
