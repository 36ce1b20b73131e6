"""Copies standard input and pipes to temporary files, since input is read more than once, and by byte range."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from ..diagnostics import PIPE_DIRECTORY_PREFIX

STANDARD_INPUT = "-"


def is_pipe(path: str) -> bool:
    if path in (STANDARD_INPUT, "/dev/stdin"):
        return True
    return os.path.exists(path) and stat.S_ISFIFO(os.stat(path).st_mode)


@contextmanager
def spool_pipes(paths: Iterable[str]) -> Iterator[list[str]]:
    """Yield the distinct `paths`, with each pipe replaced by a copy that exists until the block ends."""
    with ExitStack() as stack:
        yield [_spool_pipe(path, stack) if is_pipe(path) else path for path in dict.fromkeys(paths)]


def _spool_pipe(path: str, stack: ExitStack) -> str:
    """Copy the pipe `path` to a temporary directory that `stack` removes, and return the path of the copy."""
    import hashlib
    import shutil
    import tempfile

    directory = stack.enter_context(tempfile.TemporaryDirectory(prefix=PIPE_DIRECTORY_PREFIX))
    staging_path = os.path.join(directory, "staging")
    with open(staging_path, "w+b") as copy:
        if path == STANDARD_INPUT:
            shutil.copyfileobj(sys.stdin.buffer, copy)
        else:
            with open(path, "rb") as pipe:
                shutil.copyfileobj(pipe, copy)
        copy.seek(0)
        digest = hashlib.file_digest(copy, "sha256").hexdigest()
    # The path contains the digest, because only their content distinguishes two piped inputs.
    name = "stdin" if path == STANDARD_INPUT else os.path.basename(path)
    copy_path = os.path.join(directory, digest, name)
    os.renames(staging_path, copy_path)
    return copy_path
