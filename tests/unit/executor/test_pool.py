"""Documents and reports are the same wherever the jobs run."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import mapengine
from support.helpers import FIXTURES, MAPPING_NAMES, convert_sample, read_documents


def write_sample(name, output_directory, **options):
    """Return the files and the report that the sample of the mapping `name` gives."""
    mapping = mapengine.load(name)
    output_directory = Path(output_directory).absolute()
    # The report's paths are relative to the working directory.
    with chdir(FIXTURES):
        report = mapping.write(mapping.sample, out=output_directory, **options)
    return read_documents(output_directory), report


@pytest.fixture(scope="module")
def expected_results(tmp_path_factory):
    return {name: write_sample(name, tmp_path_factory.mktemp(name)) for name in MAPPING_NAMES}


@pytest.fixture(scope="module", params=["fork", "spawn", "threads"])
def executor(request):
    if request.param == "threads":
        executor = ThreadPoolExecutor(3)
    else:
        executor = ProcessPoolExecutor(2, multiprocessing.get_context(request.param))
    with executor:
        yield executor


# Python warns about forking beside the threads of the other executors.
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.parametrize("name", MAPPING_NAMES)
def test_results_are_independent_of_executor(workspace, expected_results, small_jobs, executor, name):
    assert write_sample(name, "out", executor=executor) == expected_results[name]


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("name", MAPPING_NAMES)
def test_results_are_independent_of_jobs(workspace, expected_results, small_jobs, jobs, name):
    assert write_sample(name, "out", jobs=jobs) == expected_results[name]


def test_small_input_starts_no_worker(monkeypatch):
    monkeypatch.delattr("mapengine.executor.pool.WorkerPool")
    assert convert_sample(mapengine.load("clawbench"), jobs=8).result_sets


@pytest.mark.filterwarnings("ignore")
def test_dask_cluster_gives_same_results(workspace, expected_results, small_jobs):
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        for name in ("lexbench", "clawbench", "browsergym"):
            assert write_sample(name, name, executor=client.get_executor(pure=False)) == expected_results[name]
