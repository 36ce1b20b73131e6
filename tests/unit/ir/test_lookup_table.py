"""The keys of a lookup table keep their JSON types in every command."""

TYPED_TABLE = "{true: a, 1: b, false: c, 0: d, '1': e}"
TYPED_KEYS = [True, 1, False, 0, "1"]


def test_lookup_distinguishes_booleans_from_numbers(workspace):
    rows = [{"key": key} for key in [*TYPED_KEYS, 1.0]]
    items = workspace.convert_rows(f"a: {{from: row.key, values: {TYPED_TABLE}}}", rows)
    assert [item["a"] for item in items] == list("abcdeb")


def test_merged_formerly_table_distinguishes_booleans_from_numbers(workspace):
    workspace.write_file("_base.yaml", "sources: {rows: {formerly: {key: {values: {true: a, 0: d}}}}}")
    mapping = workspace.load_mapping("""
        mapengine: 1
        include: _base.yaml
        sources: {rows: {files: rows.jsonl, formerly: {key: {values: {1: b, false: c}}}}}
        outputs: {out: {fields: {keys: "rows[].key"}}}
    """)
    rows = workspace.write_file("rows.jsonl", [{"key": key} for key in TYPED_KEYS])
    assert mapping.apply(rows).documents["out.json"]["keys"] == ["a", "b", "c", "d", "1"]


def test_reverse_restores_key_type(workspace):
    text = workspace.load_rows_mapping(f"a: {{from: row.key, values: {TYPED_TABLE}}}\nother: {{rest: row}}").text
    mapping = workspace.load_mapping(text.replace('"rows.*"', '"rows.*", layout: rows.jsonl'))
    records = mapping.reverse({"items": [{"a": result, "other": {}} for result in "abcde"]}).records
    assert [repr(record["key"]) for record in records] == [repr(key) for key in TYPED_KEYS]


def test_docs_distinguish_booleans_from_numbers(workspace):
    mapping = workspace.load_rows_mapping(f"a: {{from: row.key, values: {TYPED_TABLE}}}")
    assert '`true` gives `"a"`, `1` gives `"b"`' in mapping.docs()


def test_docs_diff_distinguishes_booleans_from_numbers(workspace):
    old_mapping = workspace.load_rows_mapping("a: {from: row.key, values: {true: a}}")
    new_mapping = workspace.load_rows_mapping("a: {from: row.key, values: {1: a}}")
    changes = new_mapping.docs(since=old_mapping)
    assert '`true` gives `"a"`' in changes
    assert '`1` gives `"a"`' in changes
