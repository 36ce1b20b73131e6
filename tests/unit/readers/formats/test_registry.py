"""Every format, in the variants that programs write, gives the same records."""

import gzip
import json
import pickle
import sys
from codecs import BOM_UTF8
from importlib.util import find_spec, resolve_name

import pytest

import mapengine
from mapengine.parser.grammar import INPUT_FORMATS
from mapengine.readers.formats.registry import FILE_FORMATS
from mapengine.runtime.codes import Code
from support.helpers import collect_problems, get_error_codes
from support.input_files import encode_parquet, encode_xlsx, load_source_mapping, read_records

ROWS = [{"id": "1", "text": 'naïve, "quoted"\u2028line'}, {"id": "2", "text": "价格"}]
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS).encode()
CSV_TEMPLATE = '{0}id{1}text\n{0}1{1}"naïve, ""quoted""\u2028line"\n{0}2{1}价格\n'
CSV = CSV_TEMPLATE.format("", ",")
SHEET = [["id", "text"], [1, ROWS[0]["text"]], [2, ROWS[1]["text"]]]
FILES = {
    "rows.jsonl": JSONL,
    "bom/rows.jsonl": BOM_UTF8 + JSONL,
    "crlf/rows.jsonl": JSONL.replace(b"\n", b"\r\n"),
    "blank lines/rows.jsonl": b"\n" + JSONL.replace(b"\n", b"\n  \n"),
    "no newline/rows.jsonl": JSONL.rstrip(),
    "größer/ROWS.JSONL": JSONL,
    "array/rows.jsonl": json.dumps(ROWS, indent=1),
    "rows.json": BOM_UTF8 + json.dumps(ROWS).encode(),
    "lines/rows.json": JSONL,
    "rows.jsonl.gz": gzip.compress(JSONL[:20]) + gzip.compress(JSONL[20:]),
    "rows.yaml": json.dumps(ROWS),
    "documents/rows.yml": "\n---\n".join(map(json.dumps, ROWS)),
    "rows.csv": CSV,
    "excel/rows.csv": BOM_UTF8 + CSV_TEMPLATE.format("", ";").replace("\n", "\r\n").encode(),
    "title/rows.csv": "Export of March,\n,\n" + CSV + ",\n",
    "empty columns/rows.csv": CSV_TEMPLATE.format(",", ",,,"),
    "spaced/rows.csv": CSV_TEMPLATE.format("", ", "),
    "rows.csv.gz": gzip.compress(CSV.encode()),
    "rows.parquet": encode_parquet(ROWS, row_group_size=1),
    "rows.parquet.gz": gzip.compress(encode_parquet(ROWS)),
    "rows.xlsx": encode_xlsx(a=SHEET, hidden=SHEET),
    "title/rows.xlsx": encode_xlsx(
        a=[["Export of March"], [], *([None, row[0], None, row[1]] for row in SHEET), [" "]]
    ),
    **{f"protocol {protocol}/rows.pkl": pickle.dumps(ROWS, protocol) for protocol in range(6)},
}


@pytest.mark.parametrize("name", FILES)
def test_file_variant_gives_same_records(workspace, name):
    workspace.write_file(name, FILES[name])
    assert read_records(workspace, workspace.path) == ROWS


def test_grammar_accepts_exactly_the_registered_formats():
    assert set(INPUT_FORMATS) == FILE_FORMATS.keys()


def test_optional_modules_exist():
    names = [name for file_format in FILE_FORMATS.values() for name in file_format.optional_modules]
    assert [name for name in names if not find_spec(resolve_name(name, "mapengine.readers.formats"))] == []


def test_signature_identifies_file_with_unknown_extension(workspace):
    assert mapengine.read(workspace.write_file("export.dat", encode_parquet(ROWS))) == ROWS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"), [("rows.csv", "a\ncafé"), ("rows.jsonl", '{"a": "café"}\n'), ("rows.yaml", "a: café")]
)
def test_encoding_option_decodes_text(workspace, name, text, encoding):
    mapping = workspace.load_rows_mapping("a: row.a")
    path = workspace.write_file(name, text.encode(encoding))
    assert workspace.run_command("apply", mapping.file, path, "--encoding", f"rows={encoding}").returncode == 0
    assert mapengine.read("out/out.json") == {"items": [{"a": "café"}]}
    assert workspace.run_command("query", "to_array(@)[0].a", path, "--encoding", encoding).stdout == '"café"\n'


def test_encoding_is_never_guessed(workspace):
    mapping = workspace.load_rows_mapping("a: row.a")
    path = workspace.write_file("rows.csv", "a\ncafé".encode("cp1252"))
    (problem,) = collect_problems(lambda: mapping.apply(path))
    assert problem.code is Code.WRONG_ENCODING
    assert "--encoding rows=cp1252" in problem.hint
    assert get_error_codes(lambda: mapping.apply(path, encoding="latin-0")) == [Code.INVALID_OPTION]
    assert get_error_codes(lambda: mapping.apply(path, encoding="ascii")) == [Code.WRONG_ENCODING]


@pytest.mark.parametrize(("extension", "library"), [("parquet", "pyarrow"), ("xlsx", "openpyxl")])
def test_missing_library_is_reported_under_generic_pattern(workspace, monkeypatch, extension, library):
    workspace.write_file(f"in/rows.{extension}", FILES[f"rows.{extension}"])
    mapping = load_source_mapping(workspace, "a: row.id", f'files: "*.{extension}", has: [other]')
    monkeypatch.setitem(sys.modules, library, None)
    (problem,) = collect_problems(lambda: mapping.apply("in"))
    assert (problem.code, problem.hint) == (Code.READER_NOT_INSTALLED, f"Run: pip install {library}")
