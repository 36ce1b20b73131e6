import pytest

from mapengine.analysis.abstract_values import FILE_PREFIX, Origin
from mapengine.docs.context import ReviewContext
from mapengine.docs.field_uses import UseKind
from mapengine.runtime.paths import format_path

DECIDES, FEEDS, COPIES, REST = UseKind


def find_rule_uses(workspace, rule):
    context = ReviewContext(workspace.load_rows_mapping(f"field: {rule}")._program, conversion=None)
    (entry,) = [entry for entry in context.iterate_entries() if entry.label == "items[].field"]
    return entry.uses


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("row.z || row.a", [("z", COPIES), ("a", COPIES)]),
        ("row.z + row.a", [("z", FEEDS), ("a", FEEDS)]),
        ("{when: row.z, from: row.a}", [("z", DECIDES), ("a", COPIES)]),
        ("{when: row.a, from: row.a}", [("a", COPIES)]),
        ("{rest: row.z}", [("z", REST)]),
        ("length(row.z)", [("z", DECIDES)]),
        ("str(row.z)", [("z", COPIES)]),
        ("\"row.list[?z == 'x'].a\"", [("list[].a", COPIES), ("list[].z", DECIDES)]),
        ('"get(row.z, row.a)"', [("z.*", COPIES), ("a", DECIDES)]),
        ('"max_by(row.list, &z).a"', [("list[].a", COPIES), ("list[].z", DECIDES)]),
        ('"[row.z, row.a][].b"', [("z[].b", COPIES), ("a[].b", COPIES)]),
        ('"(row.z || row.a).b"', [("z.b", COPIES), ("a.b", COPIES)]),
        ('"upper(row.z && row.a)"', [("z", DECIDES), ("a", FEEDS)]),
        ("{let: {pair: '{left: row.x, right: row.y && row.z}'}, from: pair.left.inner}", [("x.inner", COPIES)]),
    ],
)
def test_uses_have_kind_and_order_of_mention(workspace, rule, expected):
    uses = find_rule_uses(workspace, rule)
    assert [(format_path(origin.path), kind) for origin, kind in uses.items()] == expected


def test_file_attribute_of_computed_record_is_used(workspace):
    uses = find_rule_uses(workspace, '"file(max_by(rows, &a)).name"')
    assert uses[Origin(FILE_PREFIX + "rows", ("name",))] is FEEDS
