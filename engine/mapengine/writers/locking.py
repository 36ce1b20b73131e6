"""Keeps two processes from writing to one output directory at the same time.

`filelock` is not used because it leaves its lock file behind, and is slow to import.
"""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..common.filenames import STAGING_PREFIX
from ..diagnostics import DataError, Problem, format_display_path
from ..runtime.codes import Code

_LOCK_FILE_NAME = STAGING_PREFIX + "lock"
# ENOENT means that the last holder deleted the lock file after this process opened it.
_CONTENTION_ERRNOS = (errno.EAGAIN, errno.EWOULDBLOCK, errno.EACCES, errno.EDEADLK, errno.ENOENT)


@contextmanager
def lock_directory(directory: str) -> Iterator[bool]:
    """Hold an exclusive lock on `directory`. Raises DataError if another process holds it.

    Yields True, or False if the file system does not support locks, as is common on clusters.
    """
    lock_path = os.path.join(directory, _LOCK_FILE_NAME)
    with open(lock_path, "ab") as stream:
        try:
            _lock_file(stream.fileno())
            is_locked = True
            # The last holder deletes the lock file, so the path may name a newer file than the one that was locked.
            is_contended = not os.path.samestat(os.fstat(stream.fileno()), os.stat(lock_path))
        except OSError as error:
            is_locked = False
            is_contended = error.errno in _CONTENTION_ERRNOS
        if is_contended:
            message = "Another mapengine process is writing to this output directory."
            hint = "Wait for it to finish, or choose another output directory with -o."
            location = format_display_path(directory)
            raise DataError([Problem(message, location=location, hint=hint, code=Code.OUTPUT_LOCKED)])
        try:
            yield is_locked
        finally:
            with suppress(OSError):
                os.remove(lock_path)


def _lock_file(descriptor: int) -> None:
    """Lock an open file without blocking. Raises OSError."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
