"""ZIP archives: no member is lost to a name collision."""

import itertools
import json
import warnings
import zipfile

import pytest

import mapengine
from mapengine.runtime.codes import Code
from support.helpers import collect_problems


def read_members(members, compression=zipfile.ZIP_STORED):
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile("log.zip", "w", compression) as archive:
        for name, content in members:
            archive.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return mapengine.read("log.zip")


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ({"a/1.json": 1, "a.json": {"1": 2}}, {"a": {"1": 1}, "a.json": {"1": 2}}),
        ({"a.json": 1, "a.JSON": 2}, {"a": 1, "a.JSON": 2}),
        ({"d/a.Json": 1, "d/a.JSON": 2}, {"d": {"a.Json": 1, "a.JSON": 2}}),
        ({"a/1.json": 1, "a.json": 2, "a.JSON": 3}, {"a": {"1": 1}, "a.json": 2, "a.JSON": 3}),
        ({"a/b/c.json": 1, "a/b.json": 2, "A.json": 3}, {"a": {"b/c": 1, "b": 2}, "A": 3}),
    ],
)
def test_colliding_members_are_kept_in_any_order(workspace, members, expected):
    for ordering in itertools.permutations(members.items()):
        assert read_members(ordering) == expected


def test_collision_of_full_names_is_error(workspace):
    (problem,) = collect_problems(lambda: read_members([("a/1.json", 1), ("a.json", 2), ("a.json.json", 3)]))
    assert "`a.json` and `a.json.json`" in problem.message
    assert (problem.code, problem.location) == (Code.UNREADABLE, "log.zip")


def test_repeated_member_name_takes_last_entry(workspace):
    assert read_members([("a.json", 1), ("a.json", 2)], zipfile.ZIP_ZSTANDARD) == {"a": 2}


def test_member_with_several_lines_keeps_every_value(workspace):
    assert read_members([("a.json", '{"n": 1}\n{"n": 2}\n')]) == {"a": [{"n": 1}, {"n": 2}]}
    (problem,) = collect_problems(lambda: read_members([("a.json", '{"n": 1}\n{"n"')]))
    assert problem.location == "log.zip/a.json:2"
