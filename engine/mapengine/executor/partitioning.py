"""Splits the input files into partitions, and the files that all partitions share."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ..readers.classification import select_best_candidate
from ..readers.discovery import DiscoveredFile
from .context import RuntimeContext

# Whether the files are large enough for partitions is decided by this many, so that small ones are not all listed.
_SAMPLED_FILE_COUNT = 200


class PartitionFile(NamedTuple):
    # Its position among all files of the partitioned source.
    position: int
    byte_count: int
    file: DiscoveredFile


class SplitInput(NamedTuple):
    """Without `partition_files`, the input is one partition, which consists of the shared files."""

    shared_files: Iterable[DiscoveredFile]
    # Each of these starts as a partition of its own.
    partition_files: list[PartitionFile]


def split_input(context: RuntimeContext, files: Iterator[DiscoveredFile]) -> SplitInput:
    """Return the partitions of `files`. They depend on the mapping and the file sizes, but never on `jobs`."""
    plan = context.program.partition_plan
    config = context.options.config
    if plan is None or context.options.memory_files:
        return SplitInput(files, [])
    listed_files, sampled_sizes = _sample_file_sizes(files, plan.source_name)
    if sum(sampled_sizes) < config.min_partition_file_bytes * len(sampled_sizes):
        return SplitInput(chain(listed_files, files), [])
    listed_files += files

    shared_files, partition_files = _separate_files(context, listed_files, plan.source_name)
    partitioned_bytes = sum(partition_file.byte_count for partition_file in partition_files)
    is_large = len(partition_files) > 1 and partitioned_bytes > config.max_local_jobs * config.bytes_per_job
    if is_large and sum(map(_get_file_size, shared_files)) <= config.max_shared_bytes:
        return SplitInput(shared_files, partition_files)
    return SplitInput(listed_files, [])


def _sample_file_sizes(files: Iterator[DiscoveredFile], source_name: str) -> tuple[list[DiscoveredFile], list[int]]:
    """Consume and return the first of `files`, with the sizes of those that may belong to `source_name`."""
    listed_files = []
    sizes = []
    for file in files:
        listed_files.append(file)
        if source_name in _list_candidate_sources(file):
            sizes.append(_get_file_size(file))
            if len(sizes) == _SAMPLED_FILE_COUNT:
                break
    return listed_files, sizes


def _separate_files(
    context: RuntimeContext, files: list[DiscoveredFile], source_name: str
) -> tuple[list[DiscoveredFile], list[PartitionFile]]:
    """Return the files that may belong to another source, and those that can belong only to `source_name`."""
    sources = context.program.spec.sources
    other_sources = {name for name, source in sources.items() if name != source_name and not source.skip}
    candidates = [file for file in files if source_name in _list_candidate_sources(file)]
    ambiguous_files = [file for file in candidates if other_sources & _list_candidate_sources(file)]
    _, detected_sources = context.runner.submit_jobs(context, _detect_source, ambiguous_files)
    detections = zip(ambiguous_files, detected_sources, strict=True)
    foreign_paths = {file.path for file, detected_source in detections if detected_source != source_name}
    own_files = {file.path: file for file in candidates if file.path not in foreign_paths}
    partition_files = [
        PartitionFile(index, _get_file_size(file), file) for index, file in enumerate(own_files.values())
    ]
    return [file for file in files if file.path not in own_files], partition_files


def _detect_source(context: RuntimeContext, file: DiscoveredFile) -> str | None:
    candidate, _ = select_best_candidate(context.reader, file, {})
    return candidate.source if candidate else None


def _list_candidate_sources(file: DiscoveredFile) -> set[str]:
    return {candidate.source for candidate in file.candidates}


def _get_file_size(file: DiscoveredFile) -> int:
    """Return the size of a file that some source may read, and otherwise 0."""
    return os.path.getsize(file.path) if file.candidates and os.path.isfile(file.path) else 0
