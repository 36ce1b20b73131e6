"""The compile cache, through `mapengine.load`."""

import os
import sys

import pytest

import mapengine
from mapengine.compiler import cache
from mapengine.compiler.loader import clear_loaded_programs
from mapengine.parser import mapping as mapping_parser
from support.helpers import MAPPING_NAMES, ROOT, convert_sample

SMALL_MAPPING = "mapengine: 1\nsources: {rows: {files: rows.jsonl}}\noutputs: {out: {fields: {a: 1+70001}}}"


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_dir", lambda name: str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def mapping_file(workspace):
    return workspace.write_file("m.yaml", SMALL_MAPPING)


def load_mapping(file):
    """Load `file` as a new process would. Return the mapping, and whether it came from the cache."""
    clear_loaded_programs()
    parse_mapping = mapping_parser.parse_mapping
    parse_calls = []

    def record_call(*arguments):
        parse_calls.append(arguments)
        return parse_mapping(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mapping_parser, "parse_mapping", record_call)
        return mapengine.load(file), not parse_calls


def is_cache_hit(file):
    return load_mapping(file)[1]


@pytest.mark.parametrize("name", MAPPING_NAMES)
def test_cached_mapping_equals_compiled_mapping(name):
    compiled, is_first_hit = load_mapping(name)
    cached, is_second_hit = load_mapping(name)
    assert (is_first_hit, is_second_hit) == (False, True)
    assert convert_sample(cached) == convert_sample(compiled)
    assert cached._program.traced.source == compiled._program.traced.source
    assert cached.docs() == (ROOT / "docs" / "mappings" / f"{name}.md").read_text("utf-8")


def test_edited_include_invalidates_entry(workspace):
    text = "mapengine: 1\ninclude: [_labels.yaml]\nsources: {rows: {files: rows.jsonl}}\noutputs: {out: {fields: {a: label()}}}"
    file = workspace.write_file("m.yaml", text)
    rows = workspace.write_file("rows.jsonl", [{}])
    for label in ("old", "new"):
        workspace.write_file("_labels.yaml", f"define: {{label: {{value: {label}}}}}")
        mapping, _ = load_mapping(file)
        assert mapping.apply(rows).documents == {"out.json": {"a": label}}


@pytest.mark.parametrize("module_path", ["top.py", "package/module.py", "package/subpackage/module.py"])
def test_edited_engine_module_invalidates_entry(workspace, mapping_file, monkeypatch, module_path):
    for package in ("engine", "engine/package", "engine/package/subpackage"):
        workspace.write_file(f"{package}/__init__.py", "")
    module = workspace.write_file(f"engine/{module_path}", "")
    monkeypatch.setattr(cache, "_ENGINE_DIRECTORY", str(workspace.path / "engine"))
    load_mapping(mapping_file)
    workspace.write_file("engine/__pycache__/top.pyc", "")
    assert is_cache_hit(mapping_file)
    os.utime(module, (1, 1))
    assert not is_cache_hit(mapping_file)
    assert is_cache_hit(mapping_file)


def test_upgraded_parser_library_invalidates_entry(workspace, mapping_file, monkeypatch):
    module = workspace.write_file("libraries/invented_parser/__init__.py", "")
    monkeypatch.syspath_prepend(workspace.path / "libraries")
    monkeypatch.setattr(cache, "_PARSER_LIBRARIES", ["invented_parser"])
    load_mapping(mapping_file)
    assert is_cache_hit(mapping_file)
    module.write_text("__version__ = '2'")
    assert not is_cache_hit(mapping_file)


def test_truncated_entry_is_replaced(mapping_file, cache_directory):
    load_mapping(mapping_file)
    (entry,) = cache_directory.iterdir()
    entry.write_bytes(entry.read_bytes()[:-99])
    assert not is_cache_hit(mapping_file)
    assert is_cache_hit(mapping_file)


def test_entry_with_changed_byte_is_ignored(mapping_file, cache_directory):
    load_mapping(mapping_file)
    (entry,) = cache_directory.iterdir()
    content = entry.read_bytes()
    for offset in range(0, len(content), len(content) // 20):
        entry.write_bytes(content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1 :])
        assert not is_cache_hit(mapping_file)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_entry_writable_by_others_is_replaced(mapping_file, cache_directory):
    load_mapping(mapping_file)
    (entry,) = cache_directory.iterdir()
    assert entry.stat().st_mode & 0o077 == 0
    entry.chmod(0o666)
    assert not is_cache_hit(mapping_file)
    assert is_cache_hit(mapping_file)


def test_mapping_loads_without_writable_cache_directory(mapping_file, cache_directory):
    cache_directory.touch()
    load_mapping(mapping_file)
    assert not is_cache_hit(mapping_file)


def test_relative_cache_directory_is_not_used(workspace, mapping_file, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_dir", lambda name: "~/.cache/mapengine")
    load_mapping(mapping_file)
    assert not is_cache_hit(mapping_file)
    assert list(workspace.path.iterdir()) == [mapping_file]
