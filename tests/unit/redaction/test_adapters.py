"""Generated adapters contain no credentials."""

import csv
import gzip
import io
import json
import pickle
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import quote_plus

import pytest
import yaml

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import get_error_codes, read_files
from support.invented_secrets import SECRET, SECRET_WITH_SYMBOLS


def encode_csv(rows):
    output = io.StringIO()
    writer = csv.DictWriter(output, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return output.getvalue().encode()


def encode_parquet(rows):
    pyarrow = pytest.importorskip("pyarrow")
    output = io.BytesIO()
    pytest.importorskip("pyarrow.parquet").write_table(pyarrow.Table.from_pylist(rows), output)
    return output.getvalue()


def encode_zip(rows):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("row.json", json.dumps(rows[0]))
    return output.getvalue()


FILE_ENCODERS = {
    "jsonl": lambda rows: "".join(json.dumps(row) + "\n" for row in rows).encode(),
    "json.gz": lambda rows: gzip.compress(json.dumps(rows).encode()),
    "yaml": lambda rows: yaml.safe_dump(rows).encode(),
    "csv": encode_csv,
    "pkl": lambda rows: pickle.dumps(rows[0]),
    "parquet": encode_parquet,
    "zip": encode_zip,
}
QUESTIONS = """
    mapengine: 1
    sample: data
    sources:
      rows: {files: "rows.EXTENSION", settings: zorp}
    graders: {check: {handler: h}}
    outputs:
      suite:
        target: evalport.suite
        fields:
          id: {value: s}
          test_cases:
            for: {record: rows}
            let: {row: record.row || record}
            fields: {id: row.id, input: row.text}
"""


@pytest.mark.parametrize("extension", FILE_ENCODERS)
def test_adapter_contains_no_credential_and_passes_its_tests(workspace, extension):
    row = {"id": "q1", "text": "Why?", "api_key": SECRET_WITH_SYMBOLS, "password": "sunshine", "pwd": "admin"}
    row["log"] = f"mysql -pHj5Wn8Qz4Rk6 sent {quote_plus(SECRET_WITH_SYMBOLS)} and sunshine"
    if extension != "zip":
        row["zorp"] = SECRET
    workspace.write_file(f"data/rows.{extension}", FILE_ENCODERS[extension]([row]))
    package = Path(
        workspace.load_mapping(QUESTIONS.replace("EXTENSION", extension)).package("made", engine="mapengine")
    )
    test_input = repr(mapengine.read(package / f"tests/fixtures/data/rows.{extension}"))
    assert "Why?" in test_input
    assert re.findall(f"{SECRET}|Qz9|sunshine|admin|Hj5Wn8", test_input + repr(read_files(package))) == []
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-o", "pythonpath=src", "tests"]
    assert b" passed" in subprocess.run(command, cwd=package, capture_output=True, check=True).stdout


def test_package_rejects_credential_in_mapping(workspace):
    workspace.write_file("data/rows.jsonl", [{"id": "q1", "text": "Why?"}])
    mapping = workspace.load_mapping(QUESTIONS.replace("EXTENSION", "jsonl") + f"    # api_key: {SECRET}\n")
    assert get_error_codes(lambda: mapping.package("made", engine="mapengine")) == [Code.ADAPTER_CREDENTIAL]
