import stat

import pytest

from mapengine.common.atomic_files import write_atomically
from support.helpers import read_files


def test_write_replaces_content_and_leaves_no_temporary_file(tmp_path):
    (tmp_path / "file").write_bytes(b"old")
    write_atomically(str(tmp_path / "file"), b"new")
    assert read_files(tmp_path) == {"file": b"new"}


@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_mode_is_exact(tmp_path, mode):
    write_atomically(str(tmp_path / "file"), b"", mode=mode)
    assert stat.S_IMODE((tmp_path / "file").stat().st_mode) == mode


def test_symlink_is_replaced_and_its_target_is_unchanged(tmp_path):
    (tmp_path / "target").write_bytes(b"old")
    (tmp_path / "link").symlink_to("target")
    write_atomically(str(tmp_path / "link"), b"new")
    assert read_files(tmp_path) == {"link": b"new", "target": b"old"}


def test_failed_rename_leaves_no_temporary_file(tmp_path):
    (tmp_path / "directory").mkdir()
    with pytest.raises(IsADirectoryError):
        write_atomically(str(tmp_path / "directory"), b"new")
    assert read_files(tmp_path) == {}
