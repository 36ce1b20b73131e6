"""Commits files to an output directory, so that each appears atomically and no file of the user's is changed."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from ..common.filenames import STAGING_PREFIX
from ..diagnostics import DataError, Problem, format_display_path
from ..runtime.codes import Code
from .locking import lock_directory
from .manifest import Manifest, ManifestEntry
from .name_resolution import NameResolver
from .provenance import InputFingerprint, Provenance
from .staging import Renamer, StagedFile, write_staged_file

_STAGING_DIRECTORY_PREFIX = STAGING_PREFIX + "files"


def _move_to_subdirectory(name: str, discriminator: str) -> str:
    return f"{discriminator}/{name}"


class OutputDirectory:
    """Stages files for `path`, and then commits them. Create one with `open_output_directory`.

    A file is replaced only by the same `owner`, from the same input. An owner reads its own files as input only if
    they were written with `are_inputs`.
    """

    def __init__(self, path: str, owner: str, are_inputs: bool) -> None:
        self.staging_directory = os.path.join(path, f"{_STAGING_DIRECTORY_PREFIX}-{os.urandom(4).hex()}")
        self._path = path
        self._owner = owner
        self._are_inputs = are_inputs
        self._files: list[StagedFile] = []

    def add_file(
        self, name: str, chunks: Iterable[bytes], provenance: Provenance, rename: Renamer = _move_to_subdirectory
    ) -> StagedFile:
        """Stage `chunks` as the file `name`. `rename` gives alternatives if another run's file has that name."""
        return self.add_staged_file(name, write_staged_file(self.staging_directory, chunks), provenance, rename)

    def add_staged_file(
        self, name: str, staged: tuple[str, str], provenance: Provenance, rename: Renamer
    ) -> StagedFile:
        """Like `add_file`, where `staged` is the result of `write_staged_file`, which a worker may have called."""
        staged_path, checksum = staged
        fingerprint = InputFingerprint(provenance, self._path)
        file = StagedFile(name, rename, staged_path, checksum, fingerprint, provenance.is_sample)
        self._files.append(file)
        return file

    def commit(
        self, is_outdated: Callable[[str], bool] = lambda name: False, provenance: Provenance | None = None
    ) -> None:
        """Move the staged files to their final names. Raises DataError, and changes nothing, if a name conflicts.

        An unmodified file of an earlier run on the input `provenance` is deleted if this run does not write it, and
        `is_outdated` is true for its requested name.
        """
        manifest = Manifest(self._path)
        NameResolver(manifest, self._owner).resolve_names(self._files)
        new_entries = {file.name: self._make_entry(file, manifest) for file in self._files}

        # While files are moved, the manifest has both checksums, so that a run after a crash recognizes either version.
        interim_entries = manifest.entries | new_entries
        for name in new_entries.keys() & manifest.entries.keys():
            checksums = new_entries[name].checksums + manifest.entries[name].checksums
            interim_entries[name] = replace(new_entries[name], checksums=checksums)
        manifest.save_entries(interim_entries, self.staging_directory)

        for file in self._files:
            path = manifest.get_path(file.name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            os.replace(file.staged_path, path)
        if provenance is not None:
            outdated_names = [
                name
                for name, entry in manifest.entries.items()
                if name not in new_entries and is_outdated(entry.requested_name)
            ]
            self._delete_earlier_versions(outdated_names, manifest, provenance)
        manifest.save_entries(manifest.entries | new_entries, self.staging_directory)

    def _make_entry(self, file: StagedFile, manifest: Manifest) -> ManifestEntry:
        old_entry = manifest.entries.get(file.name)
        if old_entry and file.checksum in old_entry.checksums:
            # An identical file that another run wrote from real input still belongs to that run.
            has_real_input = bool(old_entry.input_hashes) and not old_entry.is_sample
            if has_real_input and not manifest.is_earlier_version(file.name, self._owner, file.fingerprint):
                return replace(old_entry, checksums=[file.checksum])
        return ManifestEntry(
            owner=self._owner,
            checksums=[file.checksum],
            requested_name=file.requested_name,
            input_hashes=file.fingerprint.input_hashes,
            is_sample=file.is_sample,
            is_input=self._are_inputs,
        )

    def _delete_earlier_versions(self, names: list[str], manifest: Manifest, provenance: Provenance) -> None:
        for name in names:
            fingerprint = InputFingerprint(provenance, self._path)
            if manifest.is_earlier_version(name, self._owner, fingerprint) and manifest.is_unmodified(name):
                path = manifest.get_path(name)
                os.remove(path)
                del manifest.entries[name]
                # This stops at the first non-empty directory, which is the output directory at the latest.
                with suppress(OSError):
                    os.removedirs(os.path.dirname(path))


@contextmanager
def open_output_directory(path: str, owner: str, are_inputs: bool = False) -> Iterator[OutputDirectory]:
    """Create and lock the directory `path`, which stays unchanged unless `commit` is called.

    Raises DataError if another process holds the lock, and for any OSError inside the `with` block.
    """
    path = os.path.abspath(path)
    existed = os.path.isdir(path)
    output_directory = OutputDirectory(path, owner, are_inputs)
    try:
        os.makedirs(path, exist_ok=True)
        with lock_directory(path) as is_locked:
            # Without a lock, a staging directory may belong to a process that is still running.
            if is_locked:
                _delete_abandoned_staging_directories(path)
            try:
                os.mkdir(output_directory.staging_directory)
                yield output_directory
            finally:
                shutil.rmtree(output_directory.staging_directory, ignore_errors=True)
    except OSError as error:
        message = f"Cannot write the output: {error.strerror}."
        raise DataError([Problem(message, location=format_display_path(path), code=Code.WRITE_FAILED)]) from None
    finally:
        if not existed:
            # This succeeds only if nothing was committed.
            with suppress(OSError):
                os.rmdir(path)


def _delete_abandoned_staging_directories(path: str) -> None:
    for name in os.listdir(path):
        if name.startswith(_STAGING_DIRECTORY_PREFIX):
            shutil.rmtree(os.path.join(path, name), ignore_errors=True)
