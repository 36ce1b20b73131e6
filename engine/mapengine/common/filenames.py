"""File name conventions that readers, the executor and writers share."""

import unicodedata

# Starts the name of every temporary file or directory that mapengine creates beside its output.
STAGING_PREFIX = ".mapengine-staging-"


def normalize_filename(name: str) -> str:
    """Return a key that is equal for names that collide on a case-insensitive or Unicode-normalizing file system."""
    return unicodedata.normalize("NFKD", name).casefold()
