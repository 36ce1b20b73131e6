"""The manifest of an output directory, which records the owner, the input and the checksum of each written file."""

import json
import os
from contextlib import suppress

import msgspec

from ..common.atomic_files import write_atomically
from ..readers.directories import MANIFEST_NAME, read_manifest
from .provenance import AncestorHashes, InputFingerprint
from .staging import compute_file_checksum


class ManifestEntry(msgspec.Struct, kw_only=True):
    """The record of one file. `name=` gives the key on disk. The manifests of 0.1.0 lack the keys with defaults."""

    owner: str = msgspec.field(name="by")
    # There are several while a commit replaces the file.
    checksums: list[str]
    requested_name: str = msgspec.field(name="wanted", default="")
    input_hashes: AncestorHashes = msgspec.field(name="from", default_factory=dict)
    is_sample: bool = msgspec.field(name="sample", default=False)
    # Whether its owner may read the file as input.
    is_input: bool = msgspec.field(name="input", default=False)


class Manifest:
    """The entries of `directory`'s manifest by file name, and their relation to the files on disk."""

    def __init__(self, directory: str) -> None:
        """Load the manifest. Malformed entries are dropped, so that their files count as the user's."""
        self._directory = directory
        self.entries: dict[str, ManifestEntry] = {}
        for name, fields in read_manifest(directory).items():
            if _is_inside_directory(name):
                with suppress(ValueError):
                    entry = msgspec.convert(fields, ManifestEntry)
                    entry.requested_name = entry.requested_name or name
                    self.entries[name] = entry

    def get_path(self, name: str) -> str:
        """Return the path of the file `name`, whose name on disk is UTF-8 under any locale."""
        return os.path.join(self._directory, os.fsdecode(name.encode(errors="surrogateescape")))

    def exists_on_disk(self, name: str) -> bool:
        return os.path.lexists(self.get_path(name))

    def is_unmodified(self, name: str) -> bool:
        """Return True if the file `name` has an entry, and still has the content that was written."""
        return name in self.entries and compute_file_checksum(self.get_path(name)) in self.entries[name].checksums

    def is_earlier_version(self, name: str, owner: str, fingerprint: InputFingerprint) -> bool:
        """Return True if `owner` wrote the file `name` from an input that `fingerprint` supersedes."""
        entry = self.entries.get(name)
        return entry is not None and entry.owner == owner and fingerprint.supersedes(entry.input_hashes)

    def save_entries(self, entries: dict[str, ManifestEntry], staging_directory: str) -> None:
        """Replace the manifest on disk by `entries`, one on each line."""
        lines = [
            f"{json.dumps(name)}: {json.dumps(msgspec.to_builtins(entries[name]), sort_keys=True)}"
            for name in sorted(entries)
        ]
        content = "{\n" + ",\n".join(lines) + "\n}\n"
        path = os.path.join(self._directory, MANIFEST_NAME)
        write_atomically(path, content.encode(), staging_directory=staging_directory)


def _is_inside_directory(name: str) -> bool:
    return not os.path.isabs(name) and ".." not in name.replace("\\", "/").split("/")
