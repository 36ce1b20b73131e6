"""The timeout on the regular expressions of a mapping."""

import pytest

from mapengine.common.regexes import compile_timeout_regex
from mapengine.runtime import limits
from mapengine.runtime.codes import Code
from mapengine.runtime.errors import BadValue
from support.helpers import get_error_codes

# It backtracks exponentially on SLOW_TEXT.
SLOW_PATTERN = r"(?:a|aa)+(?:a|aa)+z\b"
SLOW_TEXT = "a" * 90 + "zz"


def test_invalid_pattern_is_rejected():
    with pytest.raises(BadValue) as caught:
        compile_timeout_regex("(")
    assert (caught.value.code, caught.value.value) == (Code.REGEX_INVALID, "(")


def test_transform_pattern_times_out(workspace, monkeypatch):
    monkeypatch.setattr(limits, "REGEX_SECONDS", 0.1)
    mapping = workspace.load_rows_mapping(f"a: {{maybe: row.t, transform: {{extract: '{SLOW_PATTERN}'}}}}")
    rows = workspace.write_file("rows.jsonl", [{"t": SLOW_TEXT}] * 300)
    assert Code.REGEX_TIMEOUT in get_error_codes(lambda: mapping.apply(rows))


def test_file_pattern_times_out(workspace, monkeypatch):
    monkeypatch.setattr(limits, "REGEX_SECONDS", 0.1)
    yaml_pattern = SLOW_PATTERN.replace("\\", "\\\\")
    mapping = workspace.load_rows_mapping("a: row.t", files=f"{{capture:{yaml_pattern}}}.jsonl")
    workspace.write_file(f"in/{SLOW_TEXT}.jsonl", [{"t": 1}])
    assert get_error_codes(lambda: mapping.apply("in")) == [Code.REGEX_TIMEOUT]


def test_timeout_does_not_shorten_later_timeouts(workspace, monkeypatch):
    monkeypatch.setattr(limits, "REGEX_SECONDS", 0.5)
    mapping = workspace.load_rows_mapping(f"a: {{from: row.t, transform: {{extract: '{SLOW_PATTERN}|$'}}}}")
    slow_row = {"t": "a" * 20 + "zz"}  # takes more than 1 ms, and far less than the timeout
    workspace.write_file("rows.jsonl", [{"t": SLOW_TEXT}, slow_row])
    report = mapping.write("rows.jsonl", out="out", keep_going=True)
    assert [problem.location.rpartition(":")[2] for problem in report.rejected] == ["1"]
    assert mapping.apply(workspace.write_file("rows.jsonl", [slow_row])).documents["out.json"]["items"] == [{"a": ""}]
