"""Reads a mapping, and the files that it includes, from a git revision."""

import posixpath
import subprocess
from pathlib import Path

from ..diagnostics import MappingError, Problem
from ..parser.includes import FileReader
from ..runtime.codes import Code


def read_revision(revision: str, mapping_path: str) -> tuple[str, FileReader]:
    """Return the mapping's text at `revision`, and a function that reads its sibling files at the same commit.

    `revision` is `COMMIT` or `COMMIT:PATH`, as `git show` takes it. Raises MappingError if git cannot show the file.
    """
    commit, separator, path = revision.partition(":")
    working_directory = None
    if not separator:
        path = f"./{Path(mapping_path).name}"
        working_directory = Path(mapping_path).parent

    def run_git_show(file_name: str) -> subprocess.CompletedProcess[str]:
        object_name = f"{commit}:{posixpath.join(posixpath.dirname(path), file_name)}"
        command = ["git", "show", "--end-of-options", object_name]
        return subprocess.run(
            command, cwd=working_directory, capture_output=True, encoding="utf-8-sig", errors="replace", check=False
        )

    def read_sibling_file(sibling_path: str) -> str | None:
        process = run_git_show(Path(sibling_path).name)
        return process.stdout if process.returncode == 0 else None

    try:
        process = run_git_show(posixpath.basename(path))
    except OSError:
        raise _build_revision_error(revision, "git is not installed.") from None
    if process.returncode != 0:
        raise _build_revision_error(revision, process.stderr.strip().partition("\n")[0])
    return process.stdout, read_sibling_file


def _build_revision_error(revision: str, hint: str) -> MappingError:
    message = f"`{revision}` is neither a mapping nor a git revision of the mapping."
    return MappingError([Problem(message, hint=hint, code=Code.MAPPING_NOT_FOUND)])
