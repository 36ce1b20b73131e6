"""The code, location and message of each kind of invalid input file."""

import gzip
import pickle

import pyarrow as arrow
import pytest

from mapengine.runtime.codes import Code
from support.input_files import encode_parquet, encode_xlsx, get_read_problem

PARQUET = encode_parquet([{"id": "1", "text": "a"}, {"id": "2", "text": "b"}])
SHEET = [["id", "text"], [1, "a"]]
NOT_UTF8 = "The file is not valid UTF-8, or it is truncated inside a character."

# The file name, its content, the code, the location and the message.
# fmt: off
GOLDEN_ERRORS = [
    ("rows.jsonl", '{"a": 1}\n\n{"a": "cu', Code.UNREADABLE, "rows.jsonl:3", "Invalid JSON: the data is truncated."),
    ("rows.jsonl", '{"a": 1}\n7\n', Code.RECORD_NOT_OBJECT, "rows.jsonl:2", "A record must be an object, not a number."),
    ("rows.json", '{\n"a": 1\n"b": 2}', Code.UNREADABLE, "rows.json:3", "Invalid JSON: Expecting ',' delimiter at column 1."),
    ("rows.json", "", Code.UNREADABLE, "rows.json", "The file is empty."),
    ("rows.jsonl", '{"a": 1}\n{"a": 2}\n'.encode("utf-16"), Code.WRONG_ENCODING, "rows.jsonl", NOT_UTF8),
    ("rows.csv", "a,b\né,1".encode("latin-1"), Code.WRONG_ENCODING, "rows.csv", NOT_UTF8),
    ("rows.yaml", "a: é!".encode("latin-1"), Code.WRONG_ENCODING, "rows.yaml", NOT_UTF8),
    ("rows.csv", "a,b\n1,2\n3\n4,5\n", Code.UNREADABLE, "rows.csv:3", "Invalid CSV: the row's cell count is 1, but the header's is 2."),
    ("rows.csv", "Results, March\nid,text\n1,a\n", Code.UNREADABLE, "rows.csv:1", "Invalid CSV: the row may be the header or a title. Remove the title, or the spaces after the header's delimiters."),
    ("rows.csv", "a,a\n1,2\n", Code.UNREADABLE, "rows.csv:1", "Invalid CSV: the header has 2 columns named `a`."),
    ("rows.yaml", '1: a\n"1": b', Code.UNREADABLE, "rows.yaml:2", "Invalid YAML: two entries of one mapping have the key `1`. Rename or remove one."),
    ("rows.yaml", "a: 1\n[b]: 2", Code.UNREADABLE, "rows.yaml:2", "Invalid YAML: a key must be a scalar, not a sequence or a mapping."),
    ("rows.pkl", pickle.dumps({1: "a", "1": "b"}), Code.UNREADABLE, "rows.pkl", "Invalid pickle: two keys of one object both become the JSON key `1`."),
    ("rows.json.gz", gzip.compress(b"{}")[:-5], Code.UNREADABLE, "rows.json.gz", "Invalid gzip: the data is truncated."),
    ("rows.parquet", encode_parquet(arrow.table([[1], [2]], ["a", "a"])), Code.UNREADABLE, "rows.parquet", "Invalid Parquet: it has two columns named `a`."),
    ("rows.parquet", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n", Code.UNREADABLE, "rows.parquet", "The file is a Git LFS pointer."),
    ("rows.xlsx", encode_xlsx(a=[["a"], [1], ["=A2*2"]]), Code.UNREADABLE, "rows.xlsx:3", "Invalid XLSX: a formula in the row has no stored value. Open the file in a spreadsheet program, and save it."),
    ("rows.xlsx", encode_xlsx(a=SHEET, b=SHEET), Code.AMBIGUOUS_SHEET, "rows.xlsx", "The sheets `a` and `b` could each contain the records."),
    ("rows.xml", '<?xml version="1.0"?>\n<a/>', Code.UNKNOWN_FORMAT, "rows.xml", "The file's format (XML) is not supported."),
    ("rows.csv", "<rows>\n<row>1,2</row>\n</rows>", Code.UNKNOWN_FORMAT, "rows.csv", "The file's format (XML) is not supported."),
    ("rows.json", "<!DOCTYPE html>\n<title>Sign in</title>", Code.UNKNOWN_FORMAT, "rows.json", "The file's format (HTML) is not supported."),
    ("rows.json", "```json\n{}\n```", Code.UNKNOWN_FORMAT, "rows.json", "The file's format (Markdown) is not supported."),
    ("rows.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", Code.UNKNOWN_FORMAT, "rows.xls", "The file's format (legacy or encrypted Office) is not supported."),
]
# fmt: on


def format_test_id(value):
    return value[:30] if isinstance(value, str) else ""


@pytest.mark.parametrize(("name", "content", "code", "location", "message"), GOLDEN_ERRORS, ids=format_test_id)
def test_invalid_file_gives_golden_error(workspace, name, content, code, location, message):
    problem = get_read_problem(workspace, name, content)
    assert (problem.code, problem.location, problem.message) == (code, location, message)


@pytest.mark.parametrize(
    ("name", "content", "format_label", "location"),
    [
        ("rows.yaml", "a: 1\n b: 2", "YAML", "rows.yaml:2"),
        ("rows.yaml", "a: !!python/object/apply:os.getcwd []", "YAML", "rows.yaml:1"),
        ("rows.pkl", pickle.dumps({"a": 1})[:-3], "pickle", "rows.pkl"),
        ("rows.parquet", PARQUET[:-9], "Parquet", "rows.parquet"),
        ("rows.parquet", b"PAR1" + bytes(40) + PARQUET[44:], "Parquet", "rows.parquet (record 1)"),
        ("rows.xlsx", encode_xlsx(a=SHEET)[:-30], "XLSX", "rows.xlsx"),
    ],
    ids=format_test_id,
)
def test_library_error_is_located(workspace, name, content, format_label, location):
    problem = get_read_problem(workspace, name, content)
    assert (problem.code, problem.location) == (Code.UNREADABLE, location)
    assert problem.message.startswith(f"Invalid {format_label}: ")
