"""Glob matching."""

import pytest

from mapengine.runtime.globs import Glob


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ("data/**/rows.jsonl", "/in/data/rows.jsonl", {}),
        ("data/**/rows.jsonl", "/in/DATA/a/b/rows.jsonl.gz", {}),
        ("data/**/**/rows.jsonl", "/data/rows.jsonl", {}),
        ("data/**/rows.jsonl", "/in/metadata/rows.jsonl", None),
        ("data/**/rows.jsonl", "/in/data/old_rows.jsonl", None),
        ("data/*/rows.jsonl", "/in/data/rows.jsonl", None),
        ("data/rows.jsonl", "/in/data.gz/rows.jsonl", None),
        ("data/**", "/in/data", None),
        ("data/**", "/in/data/a/b", {}),
        ("data/**.json", "/in/data/a/b.json", {}),
        ("data/{run}/**/v.json", "/data/home/data/r1/v.json", {"run": "r1"}),
        ("{run}/**/v.json", "/in/r1/logs/v.json", {"run": "r1"}),
        ("{run:r.*}/**/v.json", "/in/r1/a/b/v.json", {"run": "r1"}),
        ("{run:r.*}/**/v.json", "/in/r1/v.json", {"run": "r1"}),
        ("logs/{model...}/{run}/v.json", "/logs/org/name/r1/v.json", {"model": "org/name", "run": "r1"}),
        ("logs/{model...}/v.json", "/logs/v.json", None),
        ("{run...}/judge_{model...}.json", "/in/r1/judge_org/name.json", {"run": "/in/r1", "model": "org/name"}),
        ("{model:[^/]+/[^/]+}/v.json", "/in/org/name/v.json", {"model": "org/name"}),
    ],
)
def test_match_returns_captures(text, path, expected):
    assert Glob(text).match(path) == expected


def test_repeated_globstars_do_not_backtrack_exponentially():
    assert Glob("**/a/" * 15 + "b/v.json").match("a/" * 60 + "v.json") is None
