"""Times mapengine and its peers as whole processes, after verifying that they write equal records."""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import call_in_subprocess, print_table_header, print_table_row, time_commands
from workloads import FIXTURES, WORKLOADS, generate_workload, write_repeated_tasks

PEERS = Path(__file__).parent / "peers"
CEILINGS = Path(__file__).parent / "ceilings"
# The scripts that are not named after their mapping.
SCRIPT_NAMES = {"inspect": "inspect_logs", "lm-eval": "lm_eval"}
MAPENGINE = str(Path(sys.executable).with_name("mapengine"))
API_SCRIPT = "import mapengine, sys; mapengine.load(sys.argv[1]).apply(sys.argv[2], jobs=int(sys.argv[3]))"
COMMAND_NAMES = ["apply", "check", "diff", "explain", "docs", "API", "reverse"]
GIGABYTE = 1e9


def prepare_input(workload_name, scale, options):
    """Return the directory of a workload's input, which is generated unless it exists."""
    return call_in_subprocess(generate_workload, workload_name, options.data, scale, options.seed)


def read_records(output_directory):
    """Return the test cases and Results that a program wrote as documents or as JSON Lines."""
    document_paths = sorted(output_directory.glob("*.json"), key=lambda path: (path.suffixes[-2], path.name))
    if document_paths:
        documents = [json.loads(path.read_bytes()) for path in document_paths]
        return [record for document in documents for record in document.get("test_cases") or document["results"]]
    lines_path = output_directory / "cases.jsonl"
    if not lines_path.exists():
        lines_path = output_directory / "stdout"
    with lines_path.open("rb") as lines:
        return [json.loads(line) for line in lines]


def verify_equal_records(output_root, program_names):
    """Exit unless every program wrote the same records as the first, and that wrote some."""
    reference_name, *peer_names = program_names
    expected = read_records(output_root / reference_name)
    if not expected:
        raise SystemExit(f"{reference_name} wrote no records.")
    for name in peer_names:
        if read_records(output_root / name) != expected:
            raise SystemExit(f"The records of {name} differ from those of {reference_name}.")


def build_peer_commands(workload_name, input_directory, output_root, options):
    """Return the command of mapengine and of each peer, by program name."""
    mapping_name = WORKLOADS[workload_name].mapping_name
    script_name = f"{SCRIPT_NAMES.get(mapping_name, mapping_name)}.py"
    has_query_peers = workload_name == "lexbench-tasks"
    prefixes = {
        "mapengine": [MAPENGINE, "apply", mapping_name, input_directory, "-o"],
        "by hand": [sys.executable, PEERS / script_name, input_directory],
        "ceiling": [sys.executable, CEILINGS / script_name, input_directory],
    }
    if has_query_peers:
        if options.jsonata_python:
            prefixes["jsonatapy"] = [options.jsonata_python, PEERS / "tasks_jsonata.py", input_directory]
        else:
            message = "Skipped jsonatapy, which has no Python 3.15 build. Use --jsonata-python to include it."
            print(message, file=sys.stderr)
        prefixes["DuckDB"] = [sys.executable, PEERS / "tasks_duckdb.py", input_directory]
    commands = {name: [*prefix, output_root / name] for name, prefix in prefixes.items()}
    if has_query_peers:
        jq_version = subprocess.check_output([options.jq, "--version"], text=True).strip()
        task_path = input_directory / "LexBench-Browser/task.jsonl"
        commands[jq_version] = [options.jq, "-c", "-f", PEERS / "tasks.jq", task_path]
    return commands


def benchmark_peers(workload_name, input_directory, output_root, options):
    commands = build_peer_commands(workload_name, input_directory, output_root, options)
    time_commands(commands, output_root, 1)
    call_in_subprocess(verify_equal_records, output_root, list(commands))
    for name, (seconds, ratio, megabytes) in time_commands(commands, output_root, options.rounds).items():
        print_table_row(input_directory.name, name, f"{seconds:.2f}", f"{ratio:.2f}", f"{megabytes:.0f}")


def read_first_id(document_path):
    """Return the id of a document's first test case or Result, which mapengine writes one per line."""
    with document_path.open("rb") as lines:
        line = next(line for line in lines if line.startswith((b'{"id"', b'{"test_case_id"')))
    return next(iter(json.loads(line.rstrip(b",\n")).values()))


def benchmark_commands(workload_name, inputs, output_root, options):
    """Time each command relative to `apply`. With no `inputs`, the mapping's sample is used."""
    mapping_name = WORKLOADS[workload_name].mapping_name
    document_directory = output_root / "documents"
    shutil.rmtree(document_directory, ignore_errors=True)
    apply_prefix = [MAPENGINE, "apply", mapping_name, *inputs, "-o"]
    subprocess.run([*apply_prefix, document_directory], check=True, stdout=subprocess.DEVNULL)
    record_id = read_first_id(max(document_directory.glob("*.json")))
    api_inputs = inputs or [FIXTURES / mapping_name]
    commands = {
        "apply": [*apply_prefix, output_root / "apply"],
        "check": [MAPENGINE, "check", mapping_name, *inputs],
        "diff": [MAPENGINE, "diff", mapping_name, mapping_name, *inputs],
        "explain": [MAPENGINE, "explain", mapping_name, *inputs, "--id", record_id],
        "docs": [MAPENGINE, "docs", mapping_name, *inputs],
        "API": [sys.executable, "-c", API_SCRIPT, mapping_name, *api_inputs, os.cpu_count()],
    }
    if mapping_name == "lexbench":
        suite_paths = document_directory.glob("*.suite.json")
        commands["reverse"] = [MAPENGINE, "reverse", mapping_name, *suite_paths, "-o", output_root / "reverse"]
    timings = time_commands(commands, output_root, options.rounds)
    ratios = [f"{timings[name].median_ratio:.1f}" if name in timings else "" for name in COMMAND_NAMES[1:]]
    label = workload_name if inputs else f"{mapping_name} sample"
    print_table_row(label, f"{timings['apply'].median_seconds:.2f} s", *ratios)


def benchmark_startup(output_root, options):
    commands = {
        "imports": [sys.executable, "-c", "import yaml, jmespath, jinja2"],
        "sample": [MAPENGINE, "apply", "clawbench", "-o", output_root / "sample"],
    }
    imports, sample = time_commands(commands, output_root, 4 * options.rounds).values()
    print(
        f"\nThe ClawBench sample takes {sample.median_seconds:.3f} s, "
        f"{sample.median_ratio:.2f} times the {imports.median_seconds:.3f} s of the imports."
    )


def benchmark_scaling(workload_name, output_root, options):
    """Time `apply` on 0.1 GB and on 1 GB of input."""
    unit_directory = prepare_input(workload_name, 1.0, options)
    unit_bytes = sum(path.stat().st_size for path in unit_directory.rglob("*") if path.is_file())
    mapping_name = WORKLOADS[workload_name].mapping_name
    commands = {}
    for name, gigabytes in (("small", 0.1), ("large", 1)):
        input_directory = prepare_input(workload_name, gigabytes * GIGABYTE / unit_bytes, options)
        commands[name] = [MAPENGINE, "apply", mapping_name, input_directory, "-o", output_root / name]
    time_commands(commands, output_root, 1)  # Fill the page cache.
    small, large = time_commands(commands, output_root, options.rounds).values()
    print_table_row(
        workload_name,
        f"{small.median_seconds:.2f}",
        f"{large.median_seconds:.2f}",
        f"{large.median_ratio:.1f}",
        f"{large.peak_megabytes:.0f}",
    )


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--parts", nargs="+", choices=["peers", "start", "commands", "scaling"], default=["peers", "start"]
    )
    parser.add_argument("--workloads", nargs="+", choices=list(WORKLOADS), default=list(WORKLOADS))
    parser.add_argument("--data", type=Path, help="a directory in which generated inputs are cached between runs")
    parser.add_argument("--scale", type=float, default=1, help="a factor for each workload's number of records")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tasks", type=Path, help="a real LexBench task file, to repeat as one more workload")
    parser.add_argument("--jq", default="jq")
    parser.add_argument("--jsonata-python", help="a Python interpreter in which jsonatapy is installed")
    return parser.parse_args()


def run_benchmarks(output_root, options):
    if "peers" in options.parts:
        print_table_header("Workload", "Program", "Seconds", "Times mapengine's", "Peak MB")
        for name in options.workloads:
            benchmark_peers(name, prepare_input(name, options.scale, options), output_root, options)
        if options.tasks:
            task_count = round(WORKLOADS["lexbench-tasks"].record_count * options.scale)
            input_directory = write_repeated_tasks(options.tasks, options.data, task_count)
            benchmark_peers("lexbench-tasks", input_directory, output_root, options)
    if "start" in options.parts:
        benchmark_startup(output_root, options)
    if "commands" in options.parts:
        print_table_header("Input", *COMMAND_NAMES)
        for name in options.workloads:
            # Both LexBench workloads have the same sample.
            if name != "lexbench-run":
                benchmark_commands(name, [], output_root, options)
            benchmark_commands(name, [prepare_input(name, options.scale, options)], output_root, options)
    if "scaling" in options.parts:
        print_table_header("Workload", "Seconds, 0.1 GB", "Seconds, 1 GB", "Ratio", "Peak MB, 1 GB")
        for name in options.workloads:
            benchmark_scaling(name, output_root, options)


def main():
    options = parse_options()
    # An installed wheel has compiled bytecode, and so do the peers' libraries.
    compileall.compile_dir(Path(__file__).parent.parent / "engine", quiet=1)
    with tempfile.TemporaryDirectory() as temporary_directory:
        options.data = options.data or Path(temporary_directory)
        run_benchmarks(Path(temporary_directory, "out"), options)


if __name__ == "__main__":
    main()
