"""Classifies discovered files, and loads their records into a context's store."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from ..common.config import ExecutionConfig
from ..readers.classification import ClassifiedFile, classify_file
from ..readers.discovery import DiscoveredFile, FileFinder
from ..readers.formats.registry import get_file_format
from ..readers.records import MEMORY_ROOT, RecordLocation
from .context import RuntimeContext

# A job reads whole files, which is quicker per byte than mapping them.
_READ_JOB_SIZE_FACTOR = 4
# Later files are assumed to have the average size of this many.
_MEASURED_FILE_COUNT = 600


class InputLoader:
    def __init__(self, context: RuntimeContext) -> None:
        self._context = context
        self._finder = FileFinder(context.program.spec, context.reader.directories, context.stats.problems)

    def discover_files(self) -> Iterator[DiscoveredFile]:
        """Yield each input file as soon as it is found, so that workers can read while the search continues."""
        options = self._context.options
        paths = [*options.paths, MEMORY_ROOT] if options.memory_files else options.paths
        self._context.store.input_roots = self._finder.resolve_roots(paths)
        return self._finder.find_files(self._context.store.input_roots)

    def load_files(self, files: Iterable[DiscoveredFile]) -> None:
        """Load `files`, and the directories that the search found to be records."""
        context = self._context
        batches = _batch_files(files, context.options.config)
        job_count, results = context.runner.submit_jobs(context, _classify_files, batches)
        for directory in self._finder.directory_records:
            if skip_reason := context.program.spec.sources[directory.source].skip:
                context.stats.count_skipped(directory.source, "file", skip_reason)
            else:
                context.store.add_file(directory, None)
        for finished_count, classified_files in enumerate(results, 1):
            for classified_file in classified_files:
                self.add_classified_file(classified_file)
            context.options.progress("Reading", finished_count, job_count)

    def add_classified_file(self, classified_file: ClassifiedFile) -> None:
        """Add a file to the store, or count it as skipped."""
        unmatched_path = classified_file.unmatched_path
        if unmatched_path:
            self._finder.record_unmatched_file(unmatched_path)
        if classified_file.skip_reason:
            source_name, reason = classified_file.skip_reason
            # A source's own reason says which files it skips, so only an unrecognized file needs an example.
            example = RecordLocation(unmatched_path) if unmatched_path and not source_name else None
            self._context.stats.count_skipped(source_name, "file", reason, example)
        elif classified_file.file:
            self._context.store.add_file(classified_file.file, classified_file.records)

    def list_unmatched_paths(self) -> list[str]:
        return sorted(self._finder.unmatched_files.values())


def _classify_files(context: RuntimeContext, files: list[DiscoveredFile]) -> list[ClassifiedFile]:
    return [classify_file(context.scanner, file) for file in files]


def _batch_files(files: Iterable[DiscoveredFile], config: ExecutionConfig) -> Iterator[list[DiscoveredFile]]:
    """Yield batches that are limited in both file count and estimated size."""
    batch: list[DiscoveredFile] = []
    batch_bytes = 0
    measured_bytes = 0
    for file_index, file in enumerate(files):
        if file_index < _MEASURED_FILE_COUNT:
            file_bytes = _measure_read_bytes(file.path)
            measured_bytes += file_bytes
        else:
            file_bytes = measured_bytes // _MEASURED_FILE_COUNT
        batch.append(file)
        batch_bytes += file_bytes
        if batch_bytes > _READ_JOB_SIZE_FACTOR * config.bytes_per_job or len(batch) == config.files_per_job:
            yield batch
            batch = []
            batch_bytes = 0
    if batch:
        yield batch


def _measure_read_bytes(path: str) -> int:
    """Return how many bytes of a file are read when it is loaded. JSON Lines files are read later, by ranges."""
    if get_file_format(path) != "jsonl":
        with suppress(OSError):
            return os.path.getsize(path)
    return 0
