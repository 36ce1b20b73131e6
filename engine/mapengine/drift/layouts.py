"""Finds files that have a source's keys, but that its patterns no longer take, where its rules then fell back."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ..analysis.abstract_values import find_record_sources
from ..executor.context import RuntimeContext
from ..ir.rules import Join
from ..ir.sources import Source
from ..readers.beside import find_beside
from ..readers.discovery import normalize_name
from ..readers.formats.registry import get_file_format
from ..readers.records import MEMORY_ROOT, SourceFile, make_file
from ..runtime.limits import MEGABYTE
from .names import words_of
from .shape import SchemaBaseline, hashed
from .unmatched_files import UnmatchedFile, UnmatchedReason

# One file of a name may be empty or cut off.
_TRIES_PER_NAME = 3
_MOST_TRIED, _LARGEST = 60, 50 * MEGABYTE
_OF_ONE_RECORD = ("json", "yaml", "toml", "pickle")
_HASH = re.compile("[0-9a-f]{12}")
_BINARY = ("zip", "text", "parquet")


class UnmatchedFileFinder:
    def __init__(self, context: RuntimeContext, shapes: dict[str, SchemaBaseline]) -> None:
        self.context, self.shapes = context, shapes
        self.spec, self.reads, self.reader = context.program.spec, context.program.dataflow, context.reader
        # For each source, what the joins that found none of its records were looking for.
        self.missed = {
            name: set().union(*(context.stats.missed_join_keys[number] for number in numbers))
            for name, source in self.spec.sources.items()
            if (numbers := self.joins_of(context, source))
        }

    @staticmethod
    def joins_of(context: RuntimeContext, source: Source) -> list[int]:
        """The numbers of the joins on a source that found nothing."""
        rules, flows = context.program.spec.rules, context.program.dataflow.symbol_values
        joins = ((number, rules[number].body) for number in context.stats.missed_join_keys)
        return [
            number
            for number, join in joins
            if isinstance(join, Join) and source.name in find_record_sources(flows[join.candidate])
        ]

    def strays(self) -> Iterator[UnmatchedFile]:
        for name, source in self.spec.sources.items():
            if not source.skip:
                search = self._of_folders if source.is_directory else self._beside if source.is_beside else self._walked
                accepted = self.shapes.get(name, SchemaBaseline()).strangers
                yield from {
                    stray.fingerprint: stray for stray in search(source) if stray.fingerprint not in accepted
                }.values()

    def _beside(self, source: Source) -> Iterator[UnmatchedFile]:
        """In a folder where it was looked for in vain, or in one below."""
        tried: list[str] = []
        for folder in sorted(self.missed.get(source.name, ())):
            paths = list(self._files_under(folder, 1))
            if paths and not self._taken(source, folder):
                for path in paths:
                    if not any(self._fits(each, path) for each in self.spec.sources.values() if each is not source):
                        tried.append(path)
        seen = self.context.stats.profiles.get(source.name)
        own = {file["path"] for file, _ in seen.first_records} if seen else set()
        # A folder's one file can take the folder's place.
        tried += [
            path
            for path in self.context.store.unmatched_paths
            if "/".join(_stem(path)) in self.missed.get(source.name, ())
        ]
        if source.captures:
            # A series can lose some of its files, and the join still find another.
            depths, stems = {path.count("/") for path in own}, set(map(_stem, own))
            tried += [
                path
                for path in self.context.store.unmatched_paths
                if path.count("/") in depths and not _is_a_copy(path, stems)
            ]
            tried += (path for folder in sorted(set(map(os.path.dirname, own))) for path in self._sunk(source, folder))
        yield from self._with_its_keys(source, tried)
        # A text has no keys, so its name must tell.
        if not own and self.reader.get_format(plain := source.patterns[0].display_text, source) == "text":
            namesakes = (path for path in tried if _stem(path)[1] == _stem(plain)[1] and get_file_format(path))
            yield from (
                UnmatchedFile(source, path, UnmatchedReason.NO_MATCHING_PATTERN, {"patterns": _patterns(source)})
                for path in islice(namesakes, 1)
            )

    def _sunk(self, source: Source, folder: str) -> Iterator[str]:
        """Files of a series that are only in a subfolder, which is no record's own."""
        paths = list(self._files_under(folder, 1))
        taken = set(map(os.path.basename, self._taken(source, folder))) if paths else set()
        walked = [each for each in self.spec.sources.values() if not each.is_beside]
        for path in (each for each in paths if os.path.basename(each) not in taken and self._fits(source, each)):
            near = (each for each in paths if os.path.dirname(each) == os.path.dirname(path))
            if not any(self._fits(other, each) for each in near for other in walked):
                yield path

    def _taken(self, source: Source, folder: str) -> list[str]:
        with suppress(OSError):
            return [
                path
                for pattern in source.patterns
                for path in find_beside(self.reader.directories, folder, pattern, {})
            ]
        return []

    def holding(self, source: Source, keys: set[str]) -> Iterator[UnmatchedFile]:
        """Files that no pattern takes, and that consist of keys which the source's records no longer have."""
        seen = self.context.stats.profiles[source.name]
        depths = {file["path"].count("/") + below for file, _ in seen.first_records for below in (0, 1)}
        shape, present = (
            self.shapes.get(source.name, SchemaBaseline()),
            {key for each in seen.root.key_sets for key in each},
        )
        near = (
            path
            for path in self.context.store.unmatched_paths
            if path.count("/") in depths and get_file_format(path) not in _BINARY
        )
        for path in islice(near, _MOST_TRIED):
            record = self._first_record(
                make_file(path, source.name, {}, self.reader.get_format(path, source)), MEGABYTE
            )
            lost = (
                [key for key in record if key not in present and shape.get((key,))] if isinstance(record, dict) else []
            )
            if keys.intersection(lost) and 2 * len(lost) >= len(record):
                parameters = {"key": min(keys.intersection(lost))}
                hint = "Declare a source for this file, and join it."
                stray = UnmatchedFile(source, path, UnmatchedReason.HAS_MOVED_KEY, parameters, hint=hint)
                yield from [stray] if stray.fingerprint not in shape.strangers else []

    def _walked(self, source: Source) -> Iterator[UnmatchedFile]:
        own = [file["path"] for file in self.context.get_files(source.name)]
        # Beside files that were taken, one of another format is an export, unless each file is one record.
        seen = self.context.stats.profiles.get(source.name)
        formats = set(map(get_file_format, own)) | (
            {*_OF_ONE_RECORD} if seen and seen.root.type_counts.total() == len(own) > 1 else set()
        )
        untaken = [
            path
            for path in self.context.store.unmatched_paths
            if not own or get_file_format(path) in formats or self._fits(source, path)
        ]
        if own and untaken and source.name not in self.missed:
            # No rule fell back, so another file must lie as the source's do, and be no copy of one.
            places, stems = {_place(path) for path in own}, {_stem(path) for path in own}
            untaken = [
                path
                for path in untaken
                if self._fits(source, path) or (_place(path) in places and not _is_a_copy(path, stems))
            ]
        yield from self._with_its_keys(source, untaken)
        yield from self._in_an_older_layout(source)

    def _of_folders(self, source: Source) -> Iterator[UnmatchedFile]:
        """A folder record that is gone shows in the files that were to be read inside it."""
        joins = (rule.body for rule in self.spec.rules if isinstance(rule.body, Join) and rule.body.beside)
        inside = [
            self.spec.sources[join.candidates.text]
            for join in joins
            if source.name in self.reads.anchor_sources[join.candidate]
        ]
        for folder in sorted(self.missed.get(source.name, ())):
            for path in self._files_under(folder, 3) if os.path.isabs(folder) else ():
                if any(self._fits(each, path) for each in inside):
                    yield UnmatchedFile(
                        source, path, UnmatchedReason.IN_UNMATCHED_DIRECTORY, {"patterns": _patterns(source)}
                    )

    def _in_an_older_layout(self, source: Source) -> Iterator[UnmatchedFile]:
        """An older layout is often looser, and then takes files of a newer one that no join can find."""
        wanted = self.missed.get(source.name, set())
        # Those of today's layout have all its captures.
        today = [name for each in source.patterns if each not in source.legacy_layouts for name in each.captures]
        files = self.context.get_files(source.name) if source.legacy_layouts else []
        doubtful = (file for file in files if not (self.context.store.is_used(file) and all(map(file.get, today))))
        for file in islice(doubtful, _MOST_TRIED * 10):
            for pattern in source.patterns:
                if pattern.match(file["path"]) is not None:
                    break
                captures = pattern.unconstrained.match(file["path"]) or {}
                steps = zip(file["path"].split("/")[::-1], pattern.segments[::-1], strict=False)
                odd = next((part for part, segment in steps if not segment.match_name(part)), "")
                is_sought = any(value in wanted and value not in file.values() for value in captures.values())
                # A hash is no name that an older layout would have captured.
                if (is_sought and not self.context.store.is_used(file)) or (captures and _HASH.search(odd)):
                    parameters = {"name": odd, "pattern": pattern.text}
                    yield UnmatchedFile(source, file["path"], UnmatchedReason.MATCHES_LEGACY_LAYOUT, parameters)
                    return

    def _with_its_keys(self, source: Source, paths: list[str]) -> Iterator[UnmatchedFile]:
        own_format = self.reader.get_format(source.patterns[0].display_text, source)
        tries: Counter[str] = Counter()
        for path in paths:
            format, form = get_file_format(path), normalize_name(os.path.basename(path))
            if tries[form] >= _TRIES_PER_NAME or tries.total() >= _MOST_TRIED:
                continue
            if format and (format == own_format or not {format, own_format} & set(_BINARY) or len(source.patterns) > 1):
                tries[form] += 1
                file = make_file(
                    path, source.name, dict.fromkeys(source.captures), self.reader.get_format(path, source)
                )
                if self._is_like(source, file):
                    reason, parameters = self._find_reason(source, path)
                    yield UnmatchedFile(source, path, reason, parameters, file)

    def _find_reason(self, source: Source, path: str) -> tuple[UnmatchedReason, dict[str, str]]:
        """Return why `source` did not read `path`, and the parameters of that reason."""
        if not self._fits(source, path):
            return UnmatchedReason.NO_MATCHING_PATTERN, {"patterns": _patterns(source)}
        if source.is_beside:
            return UnmatchedReason.IN_SUBDIRECTORY, {"directory": path.split("/")[-2]}
        return UnmatchedReason.MISSING_REQUIRED_KEYS, {}

    def _is_like(self, source: Source, file: SourceFile) -> bool:
        shape = self.shapes.get(source.name, SchemaBaseline())
        known = {hashed(key): shape.paths[key,].presence for key in shape.keys_in(())}
        usual = {key for key, presence in known.items() if presence == "always"}
        usual |= {key for key, presence in known.items() if presence == "mostly" and len(usual) < 2}
        usual = usual or {
            hashed(str(read.path[0]))
            for read in self.reads.get_source_reads(source.name)
            if read.path and read.required
        }
        record = self._first_record(file)
        keys = {hashed(str(key)) for key in record} if isinstance(record, dict) else set()
        if self._wraps(source, record):
            return True
        # It is no mere digest, nearly all its keys are known, and a new one stands for a key of `has` that it lacks.
        fit = source.compute_key_coverage(record) if source.has else 1
        most_new = max((len(keys) + 1) / 4, fit >= 0.5 and self._fits(source, file["path"]))
        if fit < 1 and 0 < len(keys - {*known}) <= most_new and 3 * len(keys) > len(usual):
            return True
        inner = (
            [(key, each) for key, value in record.items() if isinstance(value, dict) for each in value] if keys else []
        )
        if len(source.has) < 2 and fit == 1 and keys <= known.keys() and (len(keys) > 2 or any(map(shape.get, inner))):
            return True
        if len(usual) < 2 and len(source.has) < 2:
            # Its keys say nothing, so its name must.
            own = {
                word
                for pattern in source.patterns
                for word in words_of(pattern.display_text.rpartition("/")[2].partition(".")[0])
            }
            return record is not None and not own.isdisjoint(words_of(file["name"].partition(".")[0]))
        is_familiar = 3 * len(keys & {*known, *usual}) >= len(keys)
        has_the_usual = len(usual) > 1 and len(keys & usual) >= 0.75 * len(usual)
        return (len(source.has) > 1 and source.compute_key_coverage(record) == 1) or (has_the_usual and is_familiar)

    def _wraps(self, source: Source, record: Any) -> bool:
        """Whether little else is in it than a record, or than the one value by which the source's files are known."""
        if not isinstance(record, dict) or len(record) > 4 or not source.has:
            return False
        inner = [each for each in record.values() if isinstance(each, dict)]
        inner += [each for holder in inner if len(holder) == 1 for each in holder.values() if isinstance(each, dict)]
        if len(source.has) > 1:
            return not self.context.get_files(source.name) and any(
                source.compute_key_coverage(each) == 1 for each in inner
            )
        known = set(map(hashed, self.shapes.get(source.name, SchemaBaseline()).keys_in((source.has[0].text,))))
        return any(len(each) > 2 and known.issuperset(hashed(str(key)) for key in each) for each in inner)

    def _first_record(self, file: SourceFile, largest: int = _LARGEST) -> Any:
        with suppress(OSError):
            if file.format == "lines" or os.path.getsize(file["path"]) < largest:
                return next((value for value, _ in self.reader.sample_records(file)), None)
        return None

    def _fits(self, source: Source, path: str) -> bool:
        return not source.is_directory and any(pattern.match(path) is not None for pattern in source.patterns)

    def _files_under(self, folder: str, depth: int) -> Iterator[str]:
        with suppress(OSError):
            listing = self.reader.directories.list_directory(folder) if not folder.startswith(MEMORY_ROOT) else None
            yield from (f"{folder}/{name}" for name in sorted(listing.files)[:200]) if listing else ()
            for name in sorted(listing.subdirectories)[:20] if listing and depth else ():
                yield from self._files_under(f"{folder}/{name}", depth - 1)


def _place(path: str) -> tuple[int, str]:
    """Equal for files that lie equally deep, under one folder a little way up."""
    return path.count("/"), "/".join(path.split("/")[:-4])


def _stem(path: str) -> tuple[str, str]:
    folder, _, name = path.rpartition("/")
    return folder, name.removesuffix(".gz").rpartition(".")[0]


def _is_a_copy(path: str, stems: set[tuple[str, str]]) -> bool:
    """Whether its name holds that of a file beside it, as `rows (1).json` and `old_rows.json` do."""
    folder, stem = _stem(path)
    return any((folder, part) in stems for end in range(len(stem)) for part in (stem[: end + 1], stem[end:]))


def _patterns(source: Source) -> str:
    return " or ".join(f"`{pattern.display_text}`" for pattern in source.patterns[-2:])
