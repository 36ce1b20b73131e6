"""Writes a file so that a reader sees either its old content or all of its new content."""

import os
from contextlib import suppress

from .filenames import STAGING_PREFIX

_DEFAULT_MODE = 0o666


def write_atomically(
    path: str, content: bytes, *, mode: int | None = None, staging_directory: str | None = None
) -> None:
    """Write `content` to a temporary file, and rename that to `path`. A symlink at `path` is replaced, not followed.

    `mode` gives the exact permission bits; by default the umask decides them. The temporary file is created in
    `staging_directory`, which defaults to the parent of `path` and must be on the same file system. Raises OSError.
    """
    directory = staging_directory or os.path.dirname(path)
    temporary_path = os.path.join(directory, STAGING_PREFIX + os.urandom(8).hex())
    creation_mode = _DEFAULT_MODE if mode is None else mode
    try:
        with open(temporary_path, "xb", opener=lambda name, flags: os.open(name, flags, creation_mode)) as stream:
            stream.write(content)
        if mode is not None:
            os.chmod(temporary_path, mode)  # The umask may have cleared bits of `creation_mode`.
        os.replace(temporary_path, path)
    finally:
        with suppress(OSError):
            os.remove(temporary_path)
