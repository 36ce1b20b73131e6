"""A hand-written lm-evaluation-harness adapter: python lm_eval.py INPUT OUT."""

import json
import sys
from pathlib import Path

from by_hand import format_utc, save_results, save_suite


def build_test_case(line):
    requests = list(line["arguments"].values())
    case = {"id": str(line["doc_id"]), "input": requests[0]["arg_0"], "expected_output": line["target"]}
    metadata = {"choices": [request["arg_1"] for request in requests], "lm_eval": {"doc": line["doc"]}}
    return case | {"graders": line["metrics"], "metadata": metadata}


def build_result(line):
    grades = [
        {"grader_id": name, "type": "custom", "score": line[name], "passed": line[name] == 1}
        | {"metadata": {"openeval": {"raw_score": line[name]}}}
        for name in line["metrics"]
    ]
    source_fields = {key: value for key, value in line.items() if key not in ("doc", "arguments")}
    metadata = {"lm_eval": source_fields, "openeval": {"aggregation": {"strategy": "weighted", "threshold": 1}}}
    return {"test_case_id": str(line["doc_id"]), "passed": grades[0]["passed"], "grader_results": grades} | {
        "metadata": metadata
    }


def main(input_directory, output_directory):
    for path in sorted(input_directory.glob("*/samples_*.jsonl")):
        task, _, stamp = path.stem.removeprefix("samples_").rpartition("_")
        summary = json.loads(path.with_name(f"results_{stamp}.json").read_bytes())
        with path.open(encoding="utf-8") as stream:
            lines = [json.loads(line) for line in stream]
        graders = [
            {"id": name, "type": "custom", "params": {"handler": f"lm_eval:{name}"}} for name in lines[0]["metrics"]
        ]
        save_suite(output_directory, f"{task}-{stamp}", list(map(build_test_case, lines)), graders=graders)
        fields = {"suite_id": f"{task}-{stamp}", "started_at": format_utc(summary["date"])}
        save_results(output_directory, f"{task}-none-{stamp}", list(map(build_result, lines)), **fields)


main(*map(Path, sys.argv[1:]))
