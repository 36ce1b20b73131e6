"""`parsed` reads the values that Python, NumPy and spreadsheets print into a cell."""

import pytest

import mapengine


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("""['a', "it's"]""", ["a", "it's"]),
        ("['a b'\n 'c']", ["a b", "c"]),
        ("{'acc': np.float64(0.5), 'ok': np.True_, 1: (-2, None)}", {"acc": 0.5, "ok": True, "1": [-2, None]}),
        ("[array(['a', 'b'], dtype=object)]", [["a", "b"]]),
        ('["\\ud83d\\ude00", null]', ["😀", None]),
        ("0,5", 0.5),
        ("TRUE", True),
    ],
)
def test_printed_value_is_parsed(text, expected):
    assert mapengine.search("parsed(@)", text) == expected


@pytest.mark.parametrize(
    "text",
    ["1,234", "[1] A source [2]", "[open('x', 'w')]", "['truncated", "[" * 500 + "a" + "]" * 500],
    ids=lambda text: text[:20],
)
def test_other_text_is_unchanged(text):
    assert mapengine.search("parsed(@)", text) == text
