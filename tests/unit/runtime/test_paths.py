import ast

import pytest

from mapengine.runtime.paths import (
    ANY_KEY,
    EACH_ELEMENT,
    UNLESS_NULL,
    WHOLE_VALUE,
    build_path_tree,
    format_path,
    get_list_prefix,
    has_prefix,
    iterate_values,
    parse_path,
    project_paths,
    remove_paths,
)


def build_tree(*path_texts, leaf=WHOLE_VALUE):
    return build_path_tree((parse_path(text), leaf) for text in path_texts)


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("a.b[].c", ("a", "b", EACH_ELEMENT, "c")),
        ("a.*", ("a", ANY_KEY)),
        ('a."b.c"', ("a", "b.c")),
        ('"*"."0".""', ("*", "0", "")),
    ],
)
def test_path_round_trips(text, path):
    assert parse_path(text) == path
    assert format_path(path) == text


@pytest.mark.parametrize("text", ["", "a..b", "a[0]", 'a."b'])
def test_invalid_path_is_rejected(text):
    with pytest.raises(ValueError):
        parse_path(text)


@pytest.mark.parametrize(
    ("path", "prefix", "expected"),
    [("a.b", "a", True), ("a", "a.b", False), ("a.b.c", "a.*", True), ("a.*", "a.b", True), ("a[]", "a.*", False)],
)
def test_has_prefix(path, prefix, expected):
    assert has_prefix(parse_path(path), parse_path(prefix)) is expected


@pytest.mark.parametrize(("path", "expected"), [("a[].b.*.c", "a[].b.*"), ("a.b", "")])
def test_list_prefix_ends_at_last_wildcard(path, expected):
    assert format_path(get_list_prefix(parse_path(path))) == expected


def test_tree_repr_is_python_literal():
    tree = build_tree("a[].b", "c.*")
    assert ast.literal_eval(repr(tree)) == tree


def test_whole_value_replaces_subtree_in_any_order():
    assert build_tree("a.b", "a") == build_tree("a", "a.b") == {"a": WHOLE_VALUE}


def test_named_key_includes_wildcard_subtree():
    assert build_tree("a.x", "*.y") == {"a": {"x": WHOLE_VALUE, "y": WHOLE_VALUE}, ANY_KEY: {"y": WHOLE_VALUE}}


def test_iterate_values_yields_keys_and_skips_mismatches():
    value = {"a": [{"n": 1}, {}], "b": {"n": 2}, "c": [{"n": 3}]}
    assert list(iterate_values(value, parse_path("*[].n"))) == [(("a", "n"), 1), (("c", "n"), 3)]


def test_projection_keeps_truth_and_unexpected_types():
    value = {"a": [{"x": 1, "y": 2}], "b": {"y": 2}, "c": "text", "d": 4}
    assert project_paths(value, build_tree("a[].x", "b.x", "c.x")) == {"a": [{"x": 1}], "b": {"y": None}, "c": "text"}


def test_remove_paths_returns_copy():
    value = {"a": [{"x": 1, "y": 2}], "b": {"k": {"x": 1}}}
    assert remove_paths(value, build_tree("a[].x", "b.*.x")) == {"a": [{"y": 2}], "b": {"k": {}}}
    assert value == {"a": [{"x": 1, "y": 2}], "b": {"k": {"x": 1}}}


def test_unless_null_leaf_keeps_null():
    assert remove_paths({"a": 1, "b": None}, build_tree("a", "b", leaf=UNLESS_NULL)) == {"b": None}
