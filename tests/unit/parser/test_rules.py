def test_maybe_and_bare_constants(workspace):
    fields = """
        a: {maybe: row.x.y}
        b: 0
        c: false
        d: null
        e: [1, row.n]
        f: {maybe: row.t, transform: [non_empty, upper]}
    """
    assert workspace.convert_rows(fields, [{"n": 2, "t": ""}, {"n": 2, "t": "x", "x": {"y": 0}}]) == [
        {"b": 0, "c": False, "d": None, "e": [1, 2]},
        {"a": 0, "b": 0, "c": False, "d": None, "e": [1, 2], "f": "X"},
    ]


def test_list_entry_can_have_field_named_maybe(workspace):
    items = workspace.convert_rows("l: [{maybe: row.a, b: row.a}, {maybe: row.absent}]", [{"a": 1}])
    assert items == [{"l": [{"maybe": 1, "b": 1}]}]


def test_computed_key_reads_loop_variable_of_its_rule(workspace):
    items = workspace.convert_rows('"at.{{ k }}": {for: {k: row.l}, from: k * 2}', [{"l": [1, 2]}])
    assert items == [{"at": {"1": 2, "2": 4}}]
