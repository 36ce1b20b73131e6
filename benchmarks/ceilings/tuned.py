"""Helpers for the hand-tuned scripts. Each writes the same records as mapengine, using every core.

They search for credentials, but redact nothing, and they run the SDK's validator. They load no mapping, check no
JSON Schema or drift, and fail on any record whose schema differs from the workload's.
"""

import gc
import multiprocessing
import os
from datetime import UTC, datetime

import msgspec
import re2
from openeval.types import OPENEVAL_VERSION
from openeval.validate import validate_result_set, validate_test_case

POLICY = {"aggregation": {"strategy": "weighted", "threshold": 1}}
decode, encode = msgspec.json.Decoder().decode, msgspec.json.Encoder().encode
decode_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_credential_pattern = re2.compile(
    rb'(?i:api_key|token|secret|password|cookie)":"|["= ](?:sk-|hf_|AKIA|eyJ|/home/|/Users/)'
)
gc.disable()


def make_decoder(value_type):
    return msgspec.json.Decoder(value_type).decode


def read_file(path):
    with open(path, "rb", buffering=0) as stream:
        return stream.read()


def format_utc(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")


def validate_and_encode(items):
    """Validate test cases or Results, and return their JSON without the enclosing brackets."""
    if "id" in items[0]:
        assert all(validate_test_case(item).valid for item in items)
    else:
        header = {"version": OPENEVAL_VERSION, "suite_id": "s", "run_id": "r", "started_at": "t"}
        assert validate_result_set(header | {"results": list(items)}).valid
    content = encode(items)
    _credential_pattern.search(content)
    return memoryview(content)[1:-1]


def save_document(path, header, key, blocks):
    with open(path, "wb") as stream:
        stream.write(encode({"version": OPENEVAL_VERSION, **header})[:-1] + b',"%b":' % key.encode())
        for number, block in enumerate(blocks):
            stream.writelines([b"," if number else b"[", block])
        stream.write(b"]}")


def map_in_parallel(function, jobs):
    with multiprocessing.get_context("fork").Pool(os.cpu_count()) as pool:
        yield from pool.imap(function, jobs)


def split_batches(items, size=100):
    return [items[start : start + size] for start in range(0, len(items), size)]
