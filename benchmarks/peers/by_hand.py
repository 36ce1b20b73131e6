"""Helpers for the hand-written adapters."""

import json
import math
from datetime import UTC, datetime

from openeval.types import OPENEVAL_VERSION
from openeval.validate import validate_result_set, validate_suite


def format_utc(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")


def save_document(document, validation, path):
    if not validation.valid:
        raise SystemExit(validation.errors[:3])
    path.write_text(json.dumps(document, ensure_ascii=False), "utf-8")


def save_suite(output_directory, suite_id, cases, **fields):
    suite = {"version": OPENEVAL_VERSION, "id": suite_id, **fields, "test_cases": cases}
    save_document(suite, validate_suite(suite), output_directory / f"{suite_id}.suite.json")


def save_results(output_directory, run_id, results, **fields):
    scores = [grade["score"] for result in results for grade in result["grader_results"] if grade["score"] is not None]
    passed = sum(result["passed"] for result in results)
    summary = {"total": len(results), "passed": passed, "avg_score": math.fsum(scores) / len(scores)}
    document = {"version": OPENEVAL_VERSION, "run_id": run_id, **fields, "summary": summary, "results": results}
    save_document(document, validate_result_set(document), output_directory / f"{run_id}.results.json")
