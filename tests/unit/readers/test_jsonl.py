"""JSON Lines: byte ranges, and values outside strict JSON."""

import pytest

from mapengine.readers.jsonl import read_line_blocks


def test_values_outside_strict_json_are_preserved(workspace):
    line = '{"big": 123456789012345678901234567890, "surrogate": "a\\ud83d", "nan": [NaN, -Infinity, 1e999]}\n'
    workspace.write_file("rows.jsonl", line)
    assert workspace.run_command("apply", workspace.load_rows_mapping("row: row").file, ".").returncode == 0
    expected = '{"big":123456789012345678901234567890,"surrogate":"a\\ud83d","nan":["NaN","-Infinity","Infinity"]}'
    assert expected in (workspace.path / "out/out.json").read_text()


@pytest.mark.parametrize("range_size", [1, 2, 5, 9, 100])
def test_adjacent_ranges_read_each_line_once(workspace, range_size):
    expected = [b'{"a": 1}\n', b"\n", b'{"text": "longer than a range"}\n', b"{}"]
    content = b"".join(expected)
    path = str(workspace.write_file("rows.jsonl", content))
    starts = range(0, len(content), range_size)
    blocks = [block for start in starts for block in read_line_blocks(path, start, start + range_size)]
    assert [line for lines, _ in blocks for line in lines] == expected
    assert [location.offset for _, locations in blocks for location in locations] == [0, 9, 10, 42]
