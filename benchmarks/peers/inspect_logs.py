"""A hand-written Inspect adapter: python inspect_logs.py INPUT OUT."""

import json
import sys
import zipfile
from datetime import datetime
from pathlib import Path

from by_hand import format_utc, save_results, save_suite

VALUES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}


def build_test_case(sample):
    case = {"id": str(sample["id"]), "input": sample["input"], "expected_output": sample["target"]}
    return case | {"graders": list(sample["scores"]), "metadata": {"inspect": sample["metadata"]}}


def build_result(sample):
    grades = [
        {"grader_id": name, "type": "custom", "score": VALUES[score["value"]], "passed": score["value"] == "C"}
        | {"reason": score["explanation"]}
        | {"metadata": {"openeval": {"raw_score": score["value"]}, "answer": score["answer"]}}
        for name, score in sample["scores"].items()
    ]
    return {
        "test_case_id": str(sample["id"]),
        "attempt": sample["epoch"],
        "passed": grades[0]["passed"],
        "actual_output": sample["output"]["completion"],
        "duration_ms": round(sample["total_time"] * 1000),
        "completed_at": format_utc(datetime.fromisoformat(sample["completed_at"]).timestamp()),
        "grader_results": grades,
        "metadata": {
            "inspect": {"model_usage": sample["model_usage"]},
            "openeval": {"aggregation": {"strategy": "weighted", "threshold": 1}},
        },
    }


def main(input_directory, output_directory):
    for path in sorted(input_directory.glob("*.eval")):
        with zipfile.ZipFile(path) as archive:
            log = json.loads(archive.read("header.json"))
            samples = [json.loads(archive.read(name)) for name in archive.namelist() if name.startswith("samples/")]
        samples.sort(key=lambda sample: (sample["id"], sample["epoch"]))
        run_id = f"{log['eval']['task']}-{log['eval']['eval_id']}"
        graders = [
            {"id": name, "type": "custom", "params": {"handler": f"inspect:{name}"}} for name in samples[0]["scores"]
        ]
        save_suite(
            output_directory,
            run_id,
            [build_test_case(sample) for sample in samples if sample["epoch"] == 1],
            graders=graders,
        )
        save_results(
            output_directory,
            run_id,
            list(map(build_result, samples)),
            suite_id=run_id,
            started_at=log["stats"]["started_at"],
        )


main(*map(Path, sys.argv[1:]))
