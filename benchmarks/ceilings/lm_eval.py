"""The ceiling of the lm-eval workload: python lm_eval.py INPUT OUT."""

import sys
from pathlib import Path

from msgspec import Raw, defstruct
from tuned import (
    POLICY,
    decode,
    decode_members,
    make_decoder,
    map_in_parallel,
    save_document,
    split_batches,
    validate_and_encode,
)

decode_requests = make_decoder(dict[str, defstruct("Request", [("arg_0", Raw), ("arg_1", Raw)])])


def convert_line(text):
    line = decode_members(text)
    case_id, metrics, requests = (
        str(decode(line["doc_id"])),
        decode(line["metrics"]),
        decode_requests(line.pop("arguments")),
    )
    case = {"id": case_id, "input": decode(requests["gen_args_0"].arg_0), "expected_output": line["target"]}
    metadata = {"choices": [request.arg_1 for request in requests.values()], "lm_eval": {"doc": line.pop("doc")}}
    grades = [
        {"grader_id": name, "type": "custom", "score": score, "passed": score == 1}
        | {"metadata": {"openeval": {"raw_score": score}}}
        for name in metrics
        for score in [decode(line[name])]
    ]
    result = {"test_case_id": case_id, "passed": grades[0]["passed"], "grader_results": grades}
    return case | {"graders": metrics, "metadata": metadata}, result | {
        "metadata": {"lm_eval": line, "openeval": POLICY}
    }


def convert_file(path):
    task, _, stamp = path.stem.removeprefix("samples_").rpartition("_")
    with path.open("rb") as stream:
        pairs = [
            list(map(validate_and_encode, zip(*map(convert_line, batch), strict=True)))
            for batch in split_batches(stream.readlines(), 32)
        ]
    save_document(
        output_directory / f"{task}-{stamp}.suite.json", {"id": task}, "test_cases", [cases for cases, _ in pairs]
    )
    save_document(
        output_directory / f"{task}-none-{stamp}.results.json",
        {"suite_id": task},
        "results",
        [results for _, results in pairs],
    )


input_directory, output_directory = map(Path, sys.argv[1:])
list(map_in_parallel(convert_file, list(input_directory.glob("*/samples_*.jsonl"))))
