"""Pickles are loaded as inert data."""

import collections
import datetime
import enum
import os
import pathlib
import pickle

import numpy
import pytest

import mapengine
from mapengine.runtime.normalization import to_json_value
from mapengine.runtime.pickles import unpickle


class ShellCommand:
    def __reduce__(self):
        return os.system, ("touch executed",)


class Mode(enum.Enum):
    FAST = "fast"


class SlottedObject:
    __slots__ = ("a",)


class ListSubclass(list):
    pass


def test_pickled_function_is_not_called(workspace):
    path = workspace.write_file("a.pkl", pickle.dumps({"x": ShellCommand()}))
    assert mapengine.read(path) == {"x": "touch executed"}
    assert not (workspace.path / "executed").exists()


@pytest.mark.parametrize("protocol", [2, 4, 5])
def test_common_types_are_decoded(protocol):
    slotted = SlottedObject()
    slotted.a = 1
    cyclic = {}
    cyclic["self"] = cyclic
    time_zone = datetime.timezone(datetime.timedelta(hours=2))
    cases = [
        (datetime.datetime(2026, 3, 1, 9, 30, 5, 7), "2026-03-01T09:30:05.000007"),
        (datetime.datetime(2026, 3, 1, tzinfo=time_zone), "2026-03-01T00:00:00+02:00"),
        (datetime.date(2026, 3, 1), "2026-03-01"),
        (pathlib.PurePosixPath("/a/b"), "/a/b"),
        (Mode.FAST, "fast"),
        (numpy.int64(-7), -7),
        (numpy.float32(0.5), 0.5),
        (numpy.bool_(True), True),
        (numpy.zeros(3), "<array>"),
        (collections.OrderedDict(a=(1, 2)), {"a": [1, 2]}),
        (collections.defaultdict(list), {}),
        (ListSubclass([1, 2]), [1, 2]),
        (slotted, {"a": 1}),
        (cyclic, {"self": None}),
    ]
    content = pickle.dumps([value for value, _ in cases], protocol)
    assert to_json_value(unpickle(content)) == [expected for _, expected in cases]


def test_limits_are_checked_without_scan_function():
    with pytest.raises(ValueError, match="limit"):
        unpickle(b")" + b"\x85" * 200 + b".")
