"""Decoding and keeping only the values that rules read."""

import json
import zipfile

import mapengine
from mapengine.readers.partial_decoding import decode_projected
from mapengine.readers.projection import RecordProjector
from mapengine.runtime.paths import ANY_KEY, EACH_ELEMENT, WHOLE_VALUE
from support.helpers import FIXTURES


def test_projected_decoding_keeps_all_keys_and_only_required_values():
    text = "x" * 2000
    value = {"a": [{"id": 1, "log": text}], "b": {"k": {"v": 2, "w": text}}, "c": text, "d": {"e": text}}
    projection = {"a": {EACH_ELEMENT: {"id": WHOLE_VALUE}}, "b": {ANY_KEY: {"v": WHOLE_VALUE}}, "d": WHOLE_VALUE}
    expected = {"a": [{"id": 1, "log": None}], "b": {"k": {"v": 2, "w": None}}, "c": None, "d": {"e": text}}
    assert decode_projected(json.dumps(value).encode(), projection, 0) == expected


def test_unread_archive_member_is_not_decoded(workspace):
    path = workspace.write_file("riddles.eval", (FIXTURES / "inspect/riddles.eval").read_bytes())
    expected = mapengine.load("inspect").apply(path).documents
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("unread.json", "{not JSON")
    assert mapengine.load("inspect").apply(path).documents == expected


def test_projected_objects_are_interned_only_if_equal_as_json():
    projector = RecordProjector()
    first, second, boolean = (
        projector.project_value({"about": {"n": value, "log": "…"}}, {"about": {"n": WHOLE_VALUE}})["about"]
        for value in (1, 1, True)
    )
    assert first == {"n": 1}
    assert first is second
    assert boolean["n"] is True
