"""Chooses the final name of each staged file, so that it replaces only an earlier version of itself."""

import os
from collections.abc import Callable, Iterator
from itertools import count

from ..common.filenames import normalize_filename
from ..diagnostics import DataError, Problem, format_display_path
from ..runtime.codes import Code
from .manifest import Manifest
from .staging import StagedFile, compute_file_checksum

_CONFLICT_HINT = "Move or delete the file, or choose another output directory with -o."


class NameResolver:
    """Resolves the names of the files that `owner` commits to the directory of `manifest`."""

    def __init__(self, manifest: Manifest, owner: str) -> None:
        self._manifest = manifest
        self._owner = owner
        # Holds normalized names, since two names may be one file on a case-insensitive file system.
        self._taken_names: set[str] = set()
        # The shortest name comes first, so `a.json` is preferred to `a-2.json`.
        self._names_by_requested_name: dict[str, list[str]] = {}
        for name in sorted(manifest.entries, key=lambda name: (len(name), name)):
            self._names_by_requested_name.setdefault(manifest.entries[name].requested_name, []).append(name)

    def resolve_names(self, files: list[StagedFile]) -> None:
        """Set `name` and `replaced` on each of `files`. Raises DataError if a file of the user's has one's name."""
        # A stronger claim to an existing name wins over a weaker one, whatever the order of the files.
        for has_claim in (self._has_same_input, self._supersedes_input, self._has_same_content, self._replaces_sample):
            for file in files:
                if not file.name:
                    self._claim_existing_name(file, has_claim)
        self._reject_conflicts(files)

        manifest = self._manifest
        self._taken_names.update(normalize_filename(name) for name in manifest.entries if manifest.exists_on_disk(name))
        for file in files:
            if not file.name:
                file.name = next(name for name in _generate_candidate_names(file) if self._is_available(name))
                self._taken_names.add(normalize_filename(file.name))
            file.replaced = manifest.exists_on_disk(file.name) and not self._has_same_content(file, file.name)

    def _claim_existing_name(self, file: StagedFile, has_claim: Callable[[StagedFile, str], bool]) -> None:
        for name in self._names_by_requested_name.get(file.requested_name, [file.requested_name]):
            if normalize_filename(name) not in self._taken_names and has_claim(file, name):
                file.name = name
                self._taken_names.add(normalize_filename(name))
                return

    def _has_same_input(self, file: StagedFile, name: str) -> bool:
        if not self._supersedes_input(file, name):
            return False
        return self._manifest.entries[name].input_hashes == file.fingerprint.input_hashes

    def _supersedes_input(self, file: StagedFile, name: str) -> bool:
        return self._manifest.is_earlier_version(name, self._owner, file.fingerprint)

    def _has_same_content(self, file: StagedFile, name: str) -> bool:
        path = self._manifest.get_path(name)
        has_same_size = os.path.isfile(path) and os.path.getsize(path) == os.path.getsize(file.staged_path)
        return has_same_size and compute_file_checksum(path) == file.checksum

    def _replaces_sample(self, file: StagedFile, name: str) -> bool:
        """Return True if `name` is the requested name, and holds the unmodified output of the mapping's sample."""
        entry = self._manifest.entries.get(name)
        if entry is None or name != file.requested_name:
            return False
        return entry.is_sample and entry.owner == self._owner and self._manifest.is_unmodified(name)

    def _reject_conflicts(self, files: list[StagedFile]) -> None:
        """Raise DataError if one of `files` would overwrite a file that the user wrote or edited.

        Writing under another name would leave two similar files, and hide the conflict. Only the output of a sample,
        which should never fail, is renamed.
        """
        problems = []
        for file in files:
            if not self._conflicts_with_user_file(file):
                continue
            if file.is_sample:
                file.name = ""
            else:
                problems.append(self._make_conflict_problem(file.name or file.requested_name))
        if problems:
            raise DataError(problems)

    def _conflicts_with_user_file(self, file: StagedFile) -> bool:
        name = file.name or file.requested_name
        belongs_to_other_run = not file.name and name in self._manifest.entries
        if belongs_to_other_run or not self._manifest.exists_on_disk(name):
            return False
        return not self._manifest.is_unmodified(name) and not self._has_same_content(file, name)

    def _make_conflict_problem(self, name: str) -> Problem:
        location = format_display_path(self._manifest.get_path(name))
        if name in self._manifest.entries:
            message = "The output file already exists, and was edited after mapengine wrote it."
            return Problem(message, location=location, hint=_CONFLICT_HINT, code=Code.OUTPUT_MODIFIED)
        message = "The output file already exists, and mapengine did not write it."
        return Problem(message, location=location, hint=_CONFLICT_HINT, code=Code.OUTPUT_EXISTS)

    def _is_available(self, name: str) -> bool:
        return normalize_filename(name) not in self._taken_names and not self._manifest.exists_on_disk(name)


def _generate_candidate_names(file: StagedFile) -> Iterator[str]:
    """Yield the requested name, and then its variants for 2, 3, ... or, for a sample, for sample, sample-2, ..."""
    yield file.requested_name
    if file.is_sample:
        yield file.rename(file.requested_name, "sample")
    for number in count(2):
        yield file.rename(file.requested_name, f"sample-{number}" if file.is_sample else str(number))
