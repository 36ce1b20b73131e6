"""Finds joins that fell back although what they sought is in the input, as when one side spells its ids anew."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice

from ..diagnostics import preview_value
from ..executor.context import RuntimeContext
from ..ir.rules import Join, Rule
from ..ir.sources import Source
from ..readers.document_reader import SEEKABLE_JSONL
from ..readers.records import SourceFile
from .layouts import UnmatchedFileFinder
from .shape import MANY
from .unmatched_files import UnmatchedFile, UnmatchedReason

# A change of spelling shows in any few records.
_FILES, _LINES_FILES = 400, 2

Tokens = tuple[str, ...]
# A file that a join did not match, the reason, and the parameters of that reason.
_Evidence = tuple[SourceFile, UnmatchedReason, dict[str, str]]


def unmatched(context: RuntimeContext) -> Iterator[UnmatchedFile]:
    spec, misses = context.program.spec, context.stats.missed_join_keys
    keyed = {number: sought for number, sought in misses.items() if sought and _is_keyed(spec.rules[number])}
    for source in spec.sources.values():
        numbers = [number for number in UnmatchedFileFinder.joins_of(context, source) if number in keyed]
        if not numbers or not (files := context.get_files(source.name)):
            continue
        unfit = (
            file
            for file in files
            if not (context.store.is_used(file) or file["path"] in context.stats.join_candidate_paths)
        )
        unused = list(islice(unfit, _FILES))
        offered = _offered(context, source, unused)
        for number in numbers:
            sought, count = keyed[number], context.stats.join_miss_counts[number]
            # A record that is in one list under another id is itself sought in vain in the others.
            columns = [*offered, *(dict.fromkeys(keyed[each] - sought, files[0]) for each in keyed if each != number)]
            found = next(filter(None, (_respelt(sought, column) for column in columns)), None)
            if (
                found := found
                or _deeper(sought, files[:_FILES])
                or (_passed_over(sought, unused) if count >= MANY else None)
            ):
                file, reason, parameters = found
                yield UnmatchedFile(source, file["path"], reason, parameters, hint=_hint(spec.rules[number]))
                break


def _is_keyed(rule: Rule) -> bool:
    return isinstance(rule.body, Join) and not rule.body.beside


def _hint(rule: Rule) -> str:
    assert isinstance(rule.body, Join)
    sides = [side for theirs, ours in rule.body.keys for side in (theirs, *ours[:1])]
    keys = ", ".join(dict.fromkeys(f"`{side.text}`" for side in sides))
    condition = ", and has a `where`" if rule.body.where else ""
    return (
        f"The join `{rule.label}` compares {keys}{condition}. If the format of a key changed, convert it in that rule."
    )


def _offered(context: RuntimeContext, source: Source, unused: list[SourceFile]) -> list[dict[str, SourceFile]]:
    """For each capture and each key that rules compute with, its values and a file that has each."""
    keys = [str(path[0]) for path in context.program.field_usage[source.name].value_paths if len(path) == 1]
    files = context.get_files(source.name)
    lines = islice((file for file in files if file.format == SEEKABLE_JSONL), _LINES_FILES)
    rows = chain(
        ((file, row) for file in lines for row, _ in context.reader.sample_records(file)),
        (
            (file, row)
            for file in files
            if file.format != SEEKABLE_JSONL and not file.is_directory
            for row in context.get_records(file)
            if not row.is_used
        ),
    )
    columns: dict[tuple[bool, str], dict[str, SourceFile]] = defaultdict(dict)
    for file, row in islice(rows, 2 * _FILES):
        for key in keys if isinstance(row, dict) else ():
            if isinstance(value := row.get(key), str | int) and len(str(value)) < 200:
                columns[False, key][str(value)] = file
    for file, capture in ((file, capture) for file in unused for capture in source.captures if file.get(capture)):
        columns[True, capture][file[capture]] = file
    return list(columns.values())


def _tokens(text: str) -> Tokens:
    """Without case, punctuation and leading zeros."""
    return tuple(token.lstrip("0") or "0" for token in re.findall(r"[^\W\d_]+|\d+", text.casefold()))


def _respelt(sought: set[str], column: dict[str, SourceFile]) -> _Evidence | None:
    """Keys that differ from the column's values only in spelling, or all by one prefix."""
    ours, theirs = (
        {_tokens(text): text for text in sorted(one - other) if not text.startswith("/")}
        for one, other in ((sought, {*column}), ({*column}, sought))
    )
    by_prefix: dict[Tokens, dict[str, str]] = defaultdict(dict)
    for longer, shorter in ((ours, theirs), (theirs, ours)):
        for tokens in longer:
            for cut in (cut for cut in range(min(len(tokens), 5)) if tokens[cut:] in shorter):
                one, other = (tokens, tokens[cut:]) if longer is ours else (tokens[cut:], tokens)
                by_prefix[tokens[:cut]][ours[one]] = theirs[other]
    for prefix, pairs in by_prefix.items():
        key, value = min(pairs.items())
        is_systematic = len(pairs) > 2 and 2 * len(pairs) >= min(len(ours), len(theirs))
        if is_systematic or (not prefix and len(key) > 5):
            parameters = {"requested_id": preview_value(key), "actual_id": preview_value(value)}
            return column[value], UnmatchedReason.JOIN_KEY_SPELLING, parameters
    return None


def _deeper(sought: set[str], files: list[SourceFile]) -> _Evidence | None:
    """A capture of folders also takes a new one below the folder that was meant."""
    for file in files:
        for name in file.keys() - {"path", "folder"}:
            above, _, folder = str(file[name]).rpartition("/")
            if above.startswith("/") and above in sought:
                return file, UnmatchedReason.JOIN_DIRECTORY_DEPTH, {"directory": folder}
    return None


def _passed_over(sought: set[str], unused: list[SourceFile]) -> _Evidence | None:
    """Many files lie under two of the names that were sought, so something in them no longer fits."""
    names = set(map(_tokens, sought))

    def is_sought(folder: str) -> bool:
        tokens = _tokens(folder)
        return any(tokens[cut:] in names for cut in range(min(len(tokens), 2)))

    named = [file for file in unused if sum(map(is_sought, set(file["path"].split("/")[-5:]))) > 1]
    if len(named) < MANY:
        return None
    return named[0], UnmatchedReason.JOIN_CANDIDATES_UNUSED, {"file_count": f"{len(named):,}"}
