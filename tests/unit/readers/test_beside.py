"""The files that a `beside` join finds."""

import pytest


def convert_with_beside(workspace, pattern, fields="{n: match.n}", anchor_pattern="run.json"):
    """Return the list of joined records for each run."""
    mapping = workspace.load_mapping(f"""
        mapengine: 1
        sources:
          runs: {{files: "{anchor_pattern}"}}
          verdicts: {{files: "{pattern}"}}
        outputs:
          out:
            fields:
              items:
                for: {{run: runs}}
                let:
                  verdict_list: {{join: verdicts, beside: run, several: all, optional: true}}
                fields:
                  matches: {{for: {{match: verdict_list}}, fields: {fields}}}
    """)
    return [item["matches"] for item in mapping.apply("in").documents["out.json"]["items"]]


def test_beside_matches_any_depth_and_terminates_on_link_cycles(workspace):
    workspace.write_file("in/r1/run.json", {"id": 1})
    workspace.write_file("in/other/v.json", {"n": "sibling"})
    workspace.write_file("external/v.json", {"n": 3})
    for number, directory in enumerate(["", "a/", "a/b/"]):
        workspace.write_file(f"in/r1/{directory}v.json", {"n": number})
    links = {"in/r1/a/b/up": "..", "in/r1/top": "..", "in/r1/0": "a", "in/r1/z": "../../external"}
    for path, target in (links | {"external/back": "../in/r1/a", "external/root": "../in"}).items():
        (workspace.path / path).symlink_to(target)
    assert convert_with_beside(workspace, "**/v.json") == [[{"n": 0}, {"n": 1}, {"n": 2}, {"n": 3}]]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("logs/{part...}/v.json", ["a", "a/b"]),
        ("logs/{part}/**/v.json", ["a", "a"]),
        ("{part}/logs/*/v.json", ["r1"]),
        ("in/{part}/**/b/v.json", ["r1"]),
    ],
)
def test_beside_returns_captures(workspace, pattern, expected):
    for name in ("run.json", "logs/a/v.json", "logs/a/b/v.json"):
        workspace.write_file(f"in/r1/{name}", {"n": 1})
    assert convert_with_beside(workspace, pattern, "{part: file(match).part}") == [
        [{"part": part} for part in expected]
    ]


@pytest.mark.parametrize("prefix", ["{run}", "{run...}", "{group}/{run}"])
def test_beside_prefers_anchor_captures(workspace, prefix):
    for number, directory in enumerate(["in/r1", "in/r1/r2"]):
        workspace.write_file(f"{directory}/run.json", {"id": number})
        workspace.write_file(f"{directory}/v.json", {"n": number})
    assert convert_with_beside(workspace, f"{prefix}/v.json", anchor_pattern=f"{prefix}/run.json") == [
        [{"n": 0}],
        [{"n": 1}],
    ]


def test_beside_capture_matches_subdirectories_and_never_anchor(workspace):
    for number, directory in enumerate(["r1", "r1/first", "r2"]):
        workspace.write_file(f"in/{directory}/run.json", {"n": number})
    assert convert_with_beside(workspace, "{attempt}/run.json", anchor_pattern="in/*/run.json") == [[{"n": 1}], []]
