"""Parquet: type conversion and column projection."""

import datetime
import decimal
import uuid

import pyarrow as arrow

from mapengine.runtime.codes import Code
from support.helpers import get_error_codes
from support.input_files import convert_items, encode_parquet, load_source_mapping, read_records


def test_arrow_types_become_json_values(workspace):
    columns = {
        "date": (datetime.date(2026, 3, 1), arrow.date32(), "2026-03-01"),
        "timestamp": (1772355600_000000123, arrow.timestamp("ns", "Asia/Tokyo"), "2026-03-01T09:00:00+00:00"),
        "timestamps": ([1500], arrow.list_(arrow.timestamp("ns")), ["1970-01-01T00:00:00.000001"]),
        "duration": (1500, arrow.duration("ms"), 1.5),
        "decimal": (decimal.Decimal("12.50"), arrow.decimal128(38, 18), 12.5),
        "large_decimal": (decimal.Decimal(10**30 + 1), arrow.decimal128(38, 0), 10**30 + 1),
        "float32": ({"a": [0.7, None]}, arrow.struct({"a": arrow.list_(arrow.float32())}), {"a": [0.7, None]}),
        "non_finite": ([float("nan"), float("-inf")], arrow.list_(arrow.float32(), 2), ["NaN", "-Infinity"]),
        "binary_text": ("café".encode(), arrow.binary(), "café"),
        "image": ({"bytes": b"\x89PNG", "path": "a.png"}, None, {"bytes": "<4 bytes>", "path": "a.png"}),
        "map": ([(1, 0.1)], arrow.map_(arrow.int8(), arrow.float32()), {"1": 0.1}),
        "dictionary": ("a", arrow.dictionary(arrow.int8(), arrow.string()), "a"),
        "uuid": (uuid.UUID(int=1).bytes, arrow.uuid(), "00000000-0000-0000-0000-000000000001"),
    }
    table = arrow.table({name: arrow.array([value], data_type) for name, (value, data_type, _) in columns.items()})
    records = read_records(workspace, workspace.write_file("rows.parquet", encode_parquet(table)))
    assert records == [{name: expected for name, (_, _, expected) in columns.items()}]


def test_unread_columns_are_not_decoded(workspace):
    out_of_range = arrow.array([2**62, 2**62], arrow.timestamp("us"))
    null_mask = arrow.array([False, True])
    struct = arrow.StructArray.from_arrays([arrow.array([1, 2]), out_of_range], ["n", "time"], mask=null_mask)
    table = arrow.table({"old": ["a", "b"], "doc": struct, "time": out_of_range})
    path = workspace.write_file("rows.parquet", encode_parquet(table))
    source_keys = 'files: "*.parquet", has: [time, doc], formerly: {id: {from: old}}'
    mapping = load_source_mapping(workspace, "id: row.id\nn: {maybe: row.doc.n}", source_keys)
    assert convert_items(mapping, path) == [{"id": "a", "n": 1}, {"id": "b"}]
    assert get_error_codes(lambda: read_records(workspace, path)) == [Code.UNREADABLE]


def test_projection_is_per_source_and_includes_settings(workspace):
    mapping = workspace.load_mapping("""
        mapengine: 1
        sources:
          tasks: {files: "*.parquet", has: [question]}
          runs: {files: "*.parquet", has: [log], settings: [config]}
        outputs:
          suite:
            target: evalport.suite
            fields:
              id: "tasks[0].question"
              test_cases: {for: {run: runs}, fields: {id: {value: a}, input: {value: b}, metadata.log: run.log}}
        graders: {person: {type: human}}
    """)
    run = {"log": "sent k9x2m4q7v1z8", "config": {"api_key": "k9x2m4q7v1z8"}}
    workspace.write_file("in/a.parquet", encode_parquet([{"question": "Why?"}]))
    workspace.write_file("in/b.parquet", encode_parquet([run]))
    (suite,) = mapping.apply("in").suites
    assert (suite["id"], suite["test_cases"][0]["metadata"]) == ("Why?", {"log": "sent ***"})
