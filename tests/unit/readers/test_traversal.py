"""Directory traversal by glob, and its use by `holds` and `exclude`."""

from hypothesis import given, settings
from hypothesis import strategies as st

from mapengine.readers.directories import DirectoryCache, InMemoryFile
from mapengine.readers.records import MEMORY_ROOT
from mapengine.readers.traversal import find_matches
from mapengine.runtime.globs import Glob

SEGMENTS = ["a", "b", "*", "a*", "**", "a**", "**b", "{c#}", "{c#...}", "a{c#...}", "{c#:.*b}", "{c#:a/b}"]
GLOBS = st.lists(st.sampled_from(SEGMENTS), min_size=1, max_size=4).map(
    lambda segments: Glob("/".join(segment.replace("#", str(index)) for index, segment in enumerate(segments)))
)
PATHS = st.tuples(st.lists(st.sampled_from(["a", "b", "ab"]), max_size=4), st.sampled_from(["A", "B", "aB", "b.gz"]))


@settings(max_examples=500, deadline=None)
@given(GLOBS, st.lists(PATHS, min_size=1, max_size=20))
def test_traversal_agrees_with_path_matching(glob, relative_paths):
    paths = {"/".join([MEMORY_ROOT, *parents, name]) for parents, name in relative_paths}
    directories = DirectoryCache(dict.fromkeys(paths, InMemoryFile("rows", [])))
    expected = {path: captures for path in paths if (captures := glob.match_from(path, 1)) is not None}
    assert find_matches(directories, MEMORY_ROOT, glob) == expected
    # A suffix match is a traversal that starts at one of the file's ancestors.
    for path in paths:
        components = path.split("/")
        is_found = any(
            path in find_matches(directories, path.rpartition("/")[0], glob, parent_count)
            for parent_count in range(len(components))
        )
        assert is_found == (glob.match(path) is not None)


def test_holds_and_exclude_match_any_depth(workspace):
    for name in ("r1/v.json", "r2/a/b/v.json", "r3/other.txt", "old/r4/v.json", "old/a/r5/v.json"):
        workspace.write_file(f"in/{name}", {"n": 1})
    mapping = workspace.load_mapping("""
        mapengine: 1
        sources:
          runs: {folders: "{id:r[0-9]}", holds: "**/v.json", exclude: {files: "in/old/**/r*", reason: Obsolete.}}
        outputs: {out: {fields: {items: {for: {run: runs}, from: run.id}}}}
    """)
    assert mapping.apply("in").documents["out.json"]["items"] == ["r1", "r2"]
    assert mapping.apply("in/r2/a/b").documents["out.json"]["items"] == ["r2"]
