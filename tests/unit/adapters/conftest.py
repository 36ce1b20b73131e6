from functools import cache
from pathlib import Path

import pytest

import mapengine


@pytest.fixture(scope="session")
def get_bundled_adapter(tmp_path_factory):
    """A function that returns the directory of a bundled mapping's adapter, which it generates once."""
    directory = tmp_path_factory.mktemp("adapters")
    return cache(lambda name: Path(mapengine.load(name).package(directory)))
