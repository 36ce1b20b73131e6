"""Writes a single file at a path that the user chose, outside any manifest."""

import errno
import os
import stat

from ..common.atomic_files import write_atomically
from ..diagnostics import DataError, Problem, format_display_path
from ..runtime.codes import Code


def write_user_file(path: str, content: bytes) -> None:
    """Create or replace `path` atomically, following symlinks and keeping its mode. Raises DataError."""
    path = os.path.realpath(path)
    try:
        mode = None
        if os.path.exists(path):
            if not os.path.isfile(path):
                raise OSError(errno.EISDIR, "Not a regular file")
            mode = stat.S_IMODE(os.stat(path).st_mode)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        write_atomically(path, content, mode=mode)
    except OSError as error:
        message = f"Cannot write the file: {error.strerror}."
        raise DataError([Problem(message, location=format_display_path(path), code=Code.WRITE_FAILED)]) from None
