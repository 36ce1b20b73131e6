"""Conversion of dict keys to JSON."""

import datetime

import pytest

from mapengine.runtime.normalization import to_json_value


def test_keys_become_strings():
    value = {2: "a", True: "b", None: "c", 0.5: "d", datetime.date(2026, 3, 1): "e"}
    assert to_json_value(value) == {"2": "a", "true": "b", "null": "c", "0.5": "d", "2026-03-01": "e"}


@pytest.mark.parametrize(("key", "json_key"), [(1, "1"), (True, "true"), (None, "null")])
def test_colliding_keys_are_rejected(key, json_key):
    with pytest.raises(ValueError, match=f"`{json_key}`"):
        to_json_value([{"other": 0, key: 1, json_key: 2}])
