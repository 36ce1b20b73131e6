"""Measures the wall time and peak memory of commands."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

# `ru_maxrss` is in bytes on macOS, and in kilobytes elsewhere.
MAXRSS_PER_MEGABYTE = 1 << 20 if sys.platform == "darwin" else 1 << 10


class Measurement(NamedTuple):
    seconds: float
    # Of the largest process.
    peak_megabytes: float


class Timing(NamedTuple):
    median_seconds: float
    # The median, over rounds, of this command's time divided by the first command's.
    median_ratio: float
    peak_megabytes: float


def call_in_subprocess(function, *arguments):
    """Return `function(*arguments)`. This process stays small, since a child's peak memory starts at its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def measure_command(command, output_directory):
    """Run `command` once, with `output_directory` emptied and standard output written to a file in it."""
    shutil.rmtree(output_directory, ignore_errors=True)
    output_directory.mkdir(parents=True)
    with (output_directory / "stdout").open("wb") as stdout:
        start_time = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=stdout)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start_time
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"Exit status {process.returncode} from {command}.")
    return Measurement(seconds, usage.ru_maxrss / MAXRSS_PER_MEGABYTE)


def time_commands(commands, output_root, round_count):
    """Run `commands` in turn `round_count` times, and return a Timing for each.

    `commands` maps a name to an argument list. Each command's output directory is `output_root / name`.
    """
    measurements = {name: [] for name in commands}
    for _ in range(round_count):
        for name, command in commands.items():
            measurements[name].append(measure_command(command, output_root / name))
    reference_runs = next(iter(measurements.values()))
    timings = {}
    for name, runs in measurements.items():
        ratios = [run.seconds / reference.seconds for run, reference in zip(runs, reference_runs, strict=True)]
        timings[name] = Timing(
            statistics.median(run.seconds for run in runs),
            statistics.median(ratios),
            max(run.peak_megabytes for run in runs),
        )
    return timings


def print_table_header(*columns):
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def print_table_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
