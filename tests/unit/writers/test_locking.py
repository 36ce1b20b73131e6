import errno

from mapengine.runtime.codes import Code
from mapengine.writers.output_directory import open_output_directory
from support.helpers import get_error_codes, read_files
from support.output_mappings import write_documents


def test_concurrent_write_is_rejected(workspace):
    with open_output_directory("out", "other owner"):
        assert get_error_codes(lambda: write_documents(workspace, {"a": 1})) == [Code.OUTPUT_LOCKED]


def test_write_succeeds_without_lock_support(workspace, monkeypatch):
    def raise_unsupported(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", raise_unsupported)
    write_documents(workspace, {"a": 1})
    assert set(read_files("out")) == {"a.json", ".mapengine-manifest"}
