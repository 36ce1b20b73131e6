"""`sort` and `prefer` use one total order over all JSON types."""

import pytest

ASCENDING_KEYS = [None, False, True, 0, 1, "", [None], [False], {}, {"a": None}, {"a": 1}, {"b": 0, "a": 2}, {"b": 0}]


@pytest.fixture
def descending_rows(workspace):
    rows = [{"index": index, "key": key} for index, key in enumerate(ASCENDING_KEYS)]
    return workspace.write_file("rows.jsonl", rows[::-1])


def test_sort_orders_every_json_type(workspace, descending_rows):
    mapping = workspace.load_mapping("""
        mapengine: 1
        sources: {rows: {files: rows.jsonl}}
        outputs: {out: {fields: {items: {for: {row: rows}, sort: row.key, fields: {index: row.index}}}}}
    """)
    items = mapping.apply(descending_rows).documents["out.json"]["items"]
    assert [item["index"] for item in items] == list(range(len(ASCENDING_KEYS)))


def test_prefer_orders_every_json_type(workspace, descending_rows):
    mapping = workspace.load_mapping("""
        mapengine: 1
        sources: {rows: {files: rows.jsonl}}
        outputs:
          out:
            fields:
              items:
                for: {row: rows}
                let: {best: {join: rows, where: best.index <= row.index, prefer: best.key}}
                fields: {index: best.index}
    """)
    items = mapping.apply(descending_rows).documents["out.json"]["items"]
    assert [item["index"] for item in items] == list(reversed(range(len(ASCENDING_KEYS))))
