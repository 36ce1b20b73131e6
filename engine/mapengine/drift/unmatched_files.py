"""An input file that resembles a source's files but was not used, and the reason."""

import os
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from ..ir.sources import Source
from ..readers.discovery import normalize_name
from ..readers.records import SourceFile
from .shape import hashed


class UnmatchedReason(Enum):
    NO_MATCHING_PATTERN = auto()
    IN_SUBDIRECTORY = auto()
    IN_UNMATCHED_DIRECTORY = auto()
    MISSING_REQUIRED_KEYS = auto()
    HAS_MOVED_KEY = auto()
    MATCHES_LEGACY_LAYOUT = auto()
    JOIN_KEY_SPELLING = auto()
    JOIN_DIRECTORY_DEPTH = auto()
    JOIN_CANDIDATES_UNUSED = auto()


# These tags are hashed into the `strangers` of shape files. Changing one invalidates what users have accepted.
STORED_TAGS = {
    UnmatchedReason.NO_MATCHING_PATTERN: "fits no",
    UnmatchedReason.IN_SUBDIRECTORY: "fits no",
    UnmatchedReason.IN_UNMATCHED_DIRECTORY: "lies in",
    UnmatchedReason.MISSING_REQUIRED_KEYS: "lacks t",
    UnmatchedReason.HAS_MOVED_KEY: "holds `",
    UnmatchedReason.MATCHES_LEGACY_LAYOUT: "was tak",
    UnmatchedReason.JOIN_KEY_SPELLING: "is not ",
    UnmatchedReason.JOIN_DIRECTORY_DEPTH: "is not ",
    UnmatchedReason.JOIN_CANDIDATES_UNUSED: "is not ",
}

_TEMPLATES = {
    UnmatchedReason.NO_MATCHING_PATTERN: "it does not match {patterns}",
    UnmatchedReason.IN_SUBDIRECTORY: "it is in the subdirectory `{directory}`, which no pattern matches",
    UnmatchedReason.IN_UNMATCHED_DIRECTORY: "its directory does not match {patterns}",
    UnmatchedReason.MISSING_REQUIRED_KEYS: "it is missing keys that the source lists under `has`",
    UnmatchedReason.HAS_MOVED_KEY: "it matches no pattern. It contains `{key}`, which the source's records are missing",
    UnmatchedReason.MATCHES_LEGACY_LAYOUT: "it was read as a legacy layout, since `{name}` does not match `{pattern}`",
    UnmatchedReason.JOIN_KEY_SPELLING: "no join matched it: the id {requested_id} is also spelled {actual_id}",
    UnmatchedReason.JOIN_DIRECTORY_DEPTH: "no join matched it: it is one level deeper, in the directory `{directory}`",
    UnmatchedReason.JOIN_CANDIDATES_UNUSED: (
        "no join matched it: {file_count} files are under the requested names, and their keys or directories differ"
    ),
}


class UnmatchedFile(NamedTuple):
    source: Source
    path: str
    reason: UnmatchedReason
    # The values that the reason's message names.
    parameters: Mapping[str, object]
    # Set if the file can be read as `source`, to find out what else changed.
    file: SourceFile | None = None
    hint: str = ""

    @property
    def fingerprint(self) -> str:
        """The entry in a shape file's `strangers` that accepts this file, and others with a similar name."""
        return hashed(STORED_TAGS[self.reason] + normalize_name(os.path.basename(self.path)))

    def format_message(self) -> str:
        explanation = _TEMPLATES[self.reason].format_map(self.parameters)
        return (
            f"{self.source.name}: `{os.path.basename(self.path)}` resembles a file of this source, but {explanation}."
        )
