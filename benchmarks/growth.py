"""Measures how each bundled mapping's time and memory grow when one case of its sample is repeated 10 times as often.

Usage: python benchmarks/growth.py [NAME...]

The source's totals do not match the repeated input, so no documents are written.
"""

import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from sample_growth import write_grown_sample
from timing import MAXRSS_PER_MEGABYTE, call_in_subprocess, print_table_header, print_table_row

import mapengine
from mapengine import catalog
from mapengine.common.gc_control import suspend_gc
from mapengine.executor.conversion import run_conversion
from mapengine.executor.document_sinks import NullSink
from mapengine.executor.options import ExecutionOptions
from mapengine.parameters import resolve_params

SMALL_COPY_COUNT = 500
LARGE_COPY_COUNT = 5000


class ConversionCost(NamedTuple):
    item_count: int
    problem_count: int
    cpu_seconds: float
    peak_megabytes: float


def measure_conversion(mapping_name, input_directory):
    program = mapengine.load(mapping_name)._program
    params = resolve_params(program.spec, {}, for_sample=True)
    options = ExecutionOptions([str(input_directory)], params, keep_going=True)
    start_time = time.process_time()
    with suspend_gc():
        conversion = run_conversion(program, options, NullSink())
    cpu_seconds = time.process_time() - start_time
    item_count = sum(array.length for document in conversion.documents for array in document.arrays.values())
    peak_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_PER_MEGABYTE
    return ConversionCost(item_count, len(conversion.problems), cpu_seconds, peak_megabytes)


def measure_grown_sample(mapping_name, copy_count):
    with tempfile.TemporaryDirectory() as temporary_directory:
        input_directory = Path(temporary_directory, mapping_name)
        call_in_subprocess(write_grown_sample, mapping_name, input_directory, copy_count)
        return call_in_subprocess(measure_conversion, mapping_name, input_directory)


def main():
    print_table_header("Mapping", "Items", "Rejected", "Seconds", "Times as long", "More KB per item")
    for mapping_name in sys.argv[1:] or catalog.list_bundled_mappings():
        small = measure_grown_sample(mapping_name, SMALL_COPY_COUNT)
        large = measure_grown_sample(mapping_name, LARGE_COPY_COUNT)
        added_kilobytes = (large.peak_megabytes - small.peak_megabytes) * 1024
        added_item_count = max(1, large.item_count - small.item_count)
        print_table_row(
            mapping_name,
            f"{small.item_count:,} and {large.item_count:,}",
            large.problem_count,
            f"{large.cpu_seconds:.2f}",
            f"{large.cpu_seconds / small.cpu_seconds:.1f}",
            f"{added_kilobytes / added_item_count:.1f}",
        )


if __name__ == "__main__":
    main()
