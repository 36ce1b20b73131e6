from support.docs_reader import get_section, parse_tables
from support.docs_samples import load_quiz_mapping

UNWRITTEN = "All that no rule writes. In the example input:"


def parse_dropped_rows(markdown):
    _, *rows = parse_tables(get_section(markdown, "What is dropped"))[0]
    return rows


def test_ignored_fields_are_listed_unless_copied(workspace):
    assert parse_dropped_rows(load_quiz_mapping(workspace).docs()) == [
        ["`Answer`", "`log` (apart from what rules take of `[].text`)", "It is private."],
        ["`Settings`", f"{UNWRITTEN} `owner`; `agent.endpoint`", "Only the model is needed."],
    ]


def test_field_dropped_without_reason_is_listed(workspace):
    markdown = workspace.load_rows_mapping("a: row.a").docs({"a": 1, "forgotten": 2})
    assert parse_dropped_rows(markdown) == [["`rows`", f"{UNWRITTEN} `forgotten`", "The mapping gives no reason."]]


def test_unselected_member_of_built_object_is_dropped(workspace):
    mapping = workspace.load_rows_mapping("a: {let: {pair: '{left: row.x, right: row.y}'}, from: pair.left.inner}")
    (row,) = parse_dropped_rows(mapping.docs({"x": {"inner": 1, "outer": 2}, "y": 3}))
    assert row[1] == f"{UNWRITTEN} `y`; `x.outer`"
