import pytest

from mapengine.analysis.copies import find_paths_omitted_by_rest
from mapengine.runtime.paths import UNLESS_NULL, WHOLE_VALUE
from support.analysis import analyze_fields


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("row.a", {"a": UNLESS_NULL}),
        ("inner.c", {"a": {"b": {"c": UNLESS_NULL}}}),
        ("{when: row, from: row.a}", {"a": UNLESS_NULL}),
        ("{from: row.a, values: {p: 1, q: 2}}", {"a": UNLESS_NULL}),
        ("{from: row.a, values: {p: 1, q: 1}}", {}),
        ("{when: row.flag, from: row.a}", {}),
        ("{from: row.a, default: 0}", {}),
        ("lower(row.a)", {}),
    ],
)
def test_rest_omits_exact_copies_and_ignored_paths(rule, expected):
    dataflow = analyze_fields(
        f"x: {rule}\nothers: {{rest: row}}",
        source_keys="ignore: {key: Secret.}",
        list_keys="let: {outer: row.a, inner: outer.b}",
    )
    (omitted_paths,) = find_paths_omitted_by_rest(dataflow.spec, dataflow).values()
    assert omitted_paths == {"key": WHOLE_VALUE} | expected
