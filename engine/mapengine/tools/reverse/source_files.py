"""Encodes rebuilt records in the format that their file's extension denotes."""

import gzip
from collections.abc import Iterable, Iterator
from typing import Any

from ...common.json_codec import decode_json, encode_json
from ...diagnostics import DataError, Problem
from ...readers.formats.registry import get_file_format
from ...runtime.codes import Code
from ...writers.csv_format import encode_csv
from ...writers.yaml_format import encode_yaml

_LINES_PER_CHUNK = 500


def encode_source_file(path: str, encoded_records: list[bytes]) -> Iterable[bytes]:
    """Return the chunks of the file `path`, given the JSON of its records. Raises DataError for other formats."""
    chunks = _encode_uncompressed(path, encoded_records)
    if path.lower().endswith(".gz"):
        return [gzip.compress(b"".join(chunks), mtime=0)]
    return chunks


def _encode_uncompressed(path: str, encoded_records: list[bytes]) -> Iterable[bytes]:
    file_format = get_file_format(path)
    if file_format == "jsonl":
        return _join_lines(encoded_records)
    records = list(map(decode_json, encoded_records))
    content = records[0] if len(records) == 1 else records
    match file_format:
        case "json":
            return [encode_json(content, indent=2), b"\n"]
        case "yaml":
            return [encode_yaml(content)]
        case "csv":
            return encode_csv(_tabulate_records(records), delimiter="\t" if ".tsv" in path.lower() else ",")
    message = "Rebuilt records can be written only as JSON, JSON Lines, YAML or CSV."
    hint = "Change the file extension in the source's `layout`."
    raise DataError([Problem(message, location=path, hint=hint, code=Code.UNWRITABLE_FORMAT)])


def _join_lines(lines: list[bytes]) -> Iterator[bytes]:
    for start in range(0, len(lines), _LINES_PER_CHUNK):
        yield b"\n".join([*lines[start : start + _LINES_PER_CHUNK], b""])


def _tabulate_records(records: list[dict[str, Any]]) -> Iterator[list[Any]]:
    """Yield the header row and a row for each record. Formulas are not escaped, since that would alter the source."""
    columns = list(dict.fromkeys(key for record in records for key in record))
    yield columns
    for record in records:
        yield [record.get(column) for column in columns]
