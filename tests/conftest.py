import pytest
from hypothesis import settings

from mapengine.common.config import ExecutionConfig
from mapengine.converter import Converter
from support.helpers import Workspace

# One commit always runs the same examples. `--hypothesis-profile=default` draws new ones.
settings.register_profile("reproducible", derandomize=True)
settings.load_profile("reproducible")


@pytest.fixture(scope="session", autouse=True)
def cache_directory(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Workspace(tmp_path)


@pytest.fixture
def small_jobs(monkeypatch):
    """Divide even a sample into many jobs, and project every record, in the workers too."""
    config = ExecutionConfig(
        rows_per_job=1,
        files_per_job=1,
        bytes_per_job=300,
        min_partition_file_bytes=0,
        max_retained_bytes=0,
        min_projected_file_bytes=0,
        min_projected_value_bytes=0,
    )
    monkeypatch.setattr(Converter, "_config", config)
    return config
