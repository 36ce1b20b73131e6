"""mapengine and its adapters, installed into new environments. Run with `pytest -m installs`."""

import json
import shutil
import subprocess
import sys

import pytest

import mapengine
from support.helpers import FIXTURES, IMPORTER_NAMES, MAPPING_NAMES, ROOT, read_files

pytestmark = pytest.mark.installs

BENCHMARK_NAMES = ["lexbench", "browsergym", "clawbench"]
BROWSERGYM_SCRIPT = """
import dataclasses, importlib.util, json
from browsergym.experiments import AbstractAgentArgs, EnvArgs, ExpArgs
from browsergym.experiments.loop import StepInfo, yield_all_exp_results
from browsergym_openeval_adapter import from_openeval, results_to_openeval, run_to_result, task_to_testcase, to_openeval
from openeval.validate import validate_result_set

@dataclasses.dataclass
class Arguments(AbstractAgentArgs):
    model_name: str = ""
    def make_agent(self): pass

def record_episode(directory, model, seed, reward):
    experiment = ExpArgs(agent_args=Arguments(model_name=model), env_args=EnvArgs(task_name="shop.price", task_seed=seed))
    experiment.prepare(directory)
    chat = [{"role": "assistant", "message": "Hi."}, {"role": "assistant", "message": model}]
    obs = {"chat_messages": chat, "goal_object": ({"type": "text", "text": "The price?"},)}
    step = StepInfo(step=0, obs=obs, reward=reward, terminated=True, truncated=False, stats={})
    step.save_step_info(experiment.exp_dir, save_screenshot=False)
    experiment.save_summary_info([step], experiment.exp_dir, None, None)

for seed in (1, 2):
    record_episode("./results/my_run", "heron", seed, seed - 1)
result_set = results_to_openeval(yield_all_exp_results("./results/my_run"))
assert validate_result_set(result_set).valid and importlib.util.find_spec("mapengine") is None
episodes = sorted(yield_all_exp_results("./results/my_run"), key=lambda episode: episode.exp_args.env_args.task_seed)
suite = to_openeval(episodes)
assert [run_to_result(episode) for episode in episodes] == result_set["results"]
assert [task_to_testcase(episode)["id"] for episode in episodes] == [case["id"] for case in suite["test_cases"]]
assert [EnvArgs(**record["env_args"]) for record in from_openeval(suite)] == [episode.exp_args.env_args for episode in episodes]
record_episode("./results/my_run", "wren", 1, 1)
result_sets = results_to_openeval(yield_all_exp_results("./results/my_run"))
print(json.dumps([[(r["test_case_id"], r["passed"], r["actual_output"]) for r in document["results"]] for document in [result_set, *result_sets]]))
"""


def run_process(*command, cwd=None):
    """Return the standard output of a command that must succeed."""
    process = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=cwd, check=False)
    assert process.returncode == 0, process.stdout[-3000:] + process.stderr[-3000:]
    return process.stdout


def create_environment(directory, *requirements, python=sys.executable):
    """Return the `bin` directory of a new virtual environment that has `requirements`."""
    run_process(python, "-m", "venv", directory)
    run_process(directory / "bin/pip", "install", "--quiet", *requirements)
    return directory / "bin"


@pytest.fixture
def checkout(tmp_path):
    """A new git repository with one commit, which has the files of the working tree."""
    directory = tmp_path / "checkout"
    listing = run_process("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, directory / name)
    for arguments in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm all"):
        run_process("git", *arguments.split(), cwd=directory)
    return directory


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_engine_works_without_checkout(workspace, checkout, source):
    if source == "wheel":
        run_process(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", "dist", checkout)
        url = next(workspace.path.glob("dist/*.whl")).as_uri()
    else:
        url = f"git+file://localhost{checkout}"
    executable = create_environment(workspace.path / "env", f"mapengine[parquet,xlsx] @ {url}") / "mapengine"
    shutil.rmtree(checkout)
    for name in MAPPING_NAMES:
        run_process(executable, "apply", name, "--pretty", "-o", name)
        assert read_files(FIXTURES / "expected" / name).items() < read_files(name).items()
    run_process(executable, "docs", "clawbench", "-o", "page.html")
    run_process(executable, "package", "clawbench", "-o", "adapters")


def test_make_demo_installs_and_converts(checkout):
    assert "6 results: 4 passed, 1 failed, 1 unscored" in run_process("make", "demo", cwd=checkout)


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """The directory of each importer's adapter, by the mapping's name."""
    directory = tmp_path_factory.mktemp("adapters")
    return {name: mapengine.load(name).package(directory, license="Apache-2.0") for name in IMPORTER_NAMES}


@pytest.fixture(scope="module")
def bin_directory(tmp_path_factory, packages):
    """The `bin` directory of an environment that has all the adapters."""
    return create_environment(tmp_path_factory.mktemp("env"), *(f"{path}[test]" for path in packages.values()))


@pytest.fixture(scope="module")
def oldest_bin_directory(tmp_path_factory, packages):
    """The `bin` directory of a Python 3.11 environment that has the benchmarks' adapters, and BrowserGym.

    BrowserGym cannot be installed on Python 3.15, since the greenlet release that it pins does not build there.
    """
    if not shutil.which("python3.11"):
        pytest.skip("Python 3.11 is not installed")
    requirements = [f"{packages[name]}[test]" for name in BENCHMARK_NAMES]
    # browsergym-experiments imports tqdm without requiring it.
    requirements += [f"{packages['browsergym']}[browsergym]", "tqdm"]
    return create_environment(tmp_path_factory.mktemp("env"), *requirements, python="python3.11")


@pytest.mark.parametrize("name", IMPORTER_NAMES)
def test_installed_adapter_passes_its_tests_and_matches_engine(workspace, packages, bin_directory, name):
    assert "mapengine" not in run_process(bin_directory / "pip", "list")
    assert " passed" in run_process(bin_directory / "pytest", "-q", cwd=packages[name])
    module = f"{name.replace('-', '_')}_openeval_adapter"
    script = f"import json, sys, {module} as adapter; print(json.dumps(adapter.convert(sys.argv[1]).documents))"
    documents = json.loads(run_process(bin_directory / "python", "-c", script, FIXTURES / name))
    assert documents == mapengine.load(name).apply(FIXTURES / name).documents


@pytest.mark.parametrize("name", BENCHMARK_NAMES)
def test_adapter_passes_its_tests_on_oldest_python(packages, oldest_bin_directory, name):
    assert " passed" in run_process(oldest_bin_directory / "pytest", "-q", cwd=packages[name])


def test_browsergym_adapter_accepts_upstream_objects(workspace, oldest_bin_directory):
    heron_results = [["shop.price_1", False, "heron"], ["shop.price_2", True, "heron"]]
    wren_results = [["shop.price_1", True, "wren"]]
    last_line = run_process(oldest_bin_directory / "python", "-c", BROWSERGYM_SCRIPT).splitlines()[-1]
    assert json.loads(last_line) == [heron_results, heron_results, wren_results]
