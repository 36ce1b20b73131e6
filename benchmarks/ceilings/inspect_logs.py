"""The ceiling of the Inspect workload: python inspect_logs.py INPUT OUT."""

import glob
import sys
import zipfile
from datetime import datetime

from msgspec import Raw, Struct, defstruct
from tuned import POLICY, decode, format_utc, make_decoder, map_in_parallel, save_document, validate_and_encode

Score = defstruct("Score", [("value", str), ("answer", Raw), ("explanation", Raw)])
Output = defstruct("Output", [("completion", Raw)])


class Sample(Struct):
    id: int
    epoch: int
    input: str
    target: Raw
    output: Output
    scores: dict[str, Score]
    metadata: Raw
    model_usage: Raw
    total_time: float
    completed_at: str


def build_test_case(sample):
    case = {"id": str(sample.id), "input": sample.input, "expected_output": sample.target}
    return case | {"graders": list(sample.scores), "metadata": {"inspect": sample.metadata}}


def build_result(sample):
    grades = [
        {"grader_id": name, "type": "custom", "score": float(score.value == "C"), "passed": score.value == "C"}
        | {"reason": score.explanation, "metadata": {"openeval": {"raw_score": score.value}, "answer": score.answer}}
        for name, score in sample.scores.items()
    ]
    result = {"test_case_id": str(sample.id), "attempt": sample.epoch, "passed": grades[0]["passed"]}
    result |= {"actual_output": sample.output.completion, "duration_ms": round(sample.total_time * 1000)}
    result |= {
        "completed_at": format_utc(datetime.fromisoformat(sample.completed_at).timestamp()),
        "grader_results": grades,
    }
    return result | {"metadata": {"inspect": {"model_usage": sample.model_usage}, "openeval": POLICY}}


def convert_log(path):
    with zipfile.ZipFile(path) as archive:
        eval_header = decode(archive.read("header.json"))["eval"]
        samples = list(
            map(
                make_decoder(Sample), (archive.read(name) for name in archive.namelist() if name.startswith("samples/"))
            )
        )
    samples.sort(key=lambda sample: sample.id)
    name = f"{eval_header['task']}-{eval_header['eval_id']}"
    save_document(
        f"{output_directory}/{name}.suite.json",
        {"id": name},
        "test_cases",
        [validate_and_encode(list(map(build_test_case, samples)))],
    )
    save_document(
        f"{output_directory}/{name}.results.json",
        {"suite_id": name},
        "results",
        [validate_and_encode(list(map(build_result, samples)))],
    )


input_directory, output_directory = sys.argv[1:]
list(map_in_parallel(convert_log, glob.glob(f"{input_directory}/*.eval")))
