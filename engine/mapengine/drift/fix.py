"""Fixes a mapping for fields and files that were renamed or moved, and verifies each edit before it is kept."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..compiler.loader import load_program
from ..compiler.program import Program
from ..diagnostics import MappingError
from ..executor.conversion import run_conversion
from ..executor.document_sinks import MemorySink, NullSink
from ..executor.options import ExecutionOptions
from ..parameters import resolve_params
from ..parser.includes import MappingTexts
from ..runtime.values import NO_VALUE, find_differences
from .editing import Move, analysed, with_formerly, with_rules_moved
from .findings import CheckReport, Finding
from .pattern_fixes import Renaming, copies_of, rename_inside, renamings, with_patterns

# Reads a mapping file with all that it includes.
Load = Callable[[str], MappingTexts]
_NEWER = "Newer records have it there. The rules still use the older name."


def moves_in(report: CheckReport) -> list[Move]:
    certain = (each for each in report.findings if each.is_certain)
    return list(
        dict.fromkeys(
            Move(each.source, each.path, each.new_path, each.factor, each.was_whole)
            for each in certain
            if each.new_path
        )
    )


def adapt_to_moved_fields(texts: MappingTexts, moves: list[Move], note: str = "", is_own: bool = False) -> MappingTexts:
    """The same rules, on records of the newer shape that are put back into the older."""
    for move in moves:
        # The other entries know only the older name.
        texts = with_formerly(texts, move.backwards(), note, rounds=move.was_whole, is_first=True, is_own=is_own)
    return texts


def apply_verified_fixes(program: Program, report: CheckReport, load: Load) -> MappingTexts:
    """Fields come after files, since what was not read cannot show how it changed."""
    sources, strays = program.spec.sources, (each for each in report.findings if each.file)
    options = {renaming: stray for stray in strays for renaming in renamings(sources[stray.source], stray.file)}
    for renaming, stray in options.items():
        edited = with_patterns(program.texts, renaming)
        is_verified = edited != program.texts and analysed(edited) and _follows(program, edited, renaming)
        if is_verified and _finds_enough(edited, report, stray) and _spares_others(program.texts, edited, [], load):
            return edited
    return _with_fields_moved(program, report, load)


def _follows(program: Program, edited: MappingTexts, renaming: Renaming) -> bool:
    """Whether the edit gives the sample's documents, both before and after its files are renamed."""
    sample = _sample_of(program)
    with copies_of(sample.paths) as copies:
        proof = _Proof(lambda: program.texts, replace(sample, paths=copies), [])
        return proof.holds(edited) and rename_inside(copies, renaming) and proof.holds(edited)


def _finds_enough(edited: MappingTexts, report: CheckReport, stray: Finding) -> bool:
    """One file's name is no pattern for those that were missed if each has its own, as `17.json` does."""
    program = load_program(edited)
    if not (source := program.spec.sources[stray.source]).is_beside or source.captures:
        return True
    request = replace(report.request, keep_going=True, profiles_all_fields=False)
    found = run_conversion(program, request, NullSink()).stats.profiles.get(source.name)
    gained = (found.root.type_counts.total() if found else 0) - report.records.get(source.name, 0)
    return 4 * gained > stray.count


def _with_fields_moved(program: Program, report: CheckReport, load: Load) -> MappingTexts:
    """An edit must leave the sample's documents as they were, and give the input those of its older shape."""
    moves, texts = moves_in(report), program.texts
    sample = _sample_of(program)
    proofs = [_Proof(lambda: texts, sample, moves)] if sample.paths else []
    proofs += [_Proof(lambda: adapt_to_moved_fields(texts, moves), report.request, moves)] if report.request else []
    for group in [moves, *([move] for move in moves if len(moves) > 1)]:
        others = [move for move in moves if move not in group]
        for edited in _edits(texts, group) if group else ():
            # Until the other moves are made too, the input needs them undone.
            if all(
                proof.holds(edited if proof.request is sample else adapt_to_moved_fields(edited, others))
                for proof in proofs
            ) and _spares_others(texts, edited, group, load):
                return edited
    return texts


def _sample_of(program: Program) -> ExecutionOptions:
    return ExecutionOptions(program.spec.sample, resolve_params(program.spec, {}, for_sample=True), is_sample=True)


def _spares_others(texts: MappingTexts, edited: MappingTexts, moves: list[Move], load: Load) -> bool:
    """An included file may be edited only if that is verified for every mapping that includes it."""
    changed = {file: text for _, file, text in edited.included if text != texts.texts_by_file[file]}
    # An include from elsewhere is a bundled one.
    if any(os.path.dirname(file) != os.path.dirname(texts.file) for file in changed):
        return False
    return not changed or all(_spares(other, changed, moves) for other in _neighbours(texts.file, load))


def _neighbours(file: str, load: Load) -> Iterator[MappingTexts]:
    folder, name = os.path.split(file)
    for other in sorted(os.listdir(folder or ".")):
        if other != name and other.endswith((".yaml", ".yml")):
            with suppress(MappingError):  # it is no mapping
                yield load(os.path.join(folder, other))


def _spares(other: MappingTexts, changed: dict[str, str], moves: list[Move]) -> bool:
    edited = other
    for file, text in changed.items():
        edited = edited.replace_text(file, text) if file != other.file else edited
    if edited == other or not analysed(other):
        return True
    if not (reads := analysed(edited)):
        return False
    # Its sample may lack a path that its own rules still read under the older name.
    for move in (move for move in moves if move.source in reads.spec.sources):
        is_moved = any(former.old_path == move.old for former in reads.spec.sources[move.source].migration_rules)
        if is_moved and any(read.path == move.old for read in reads.get_source_reads(move.source)):
            return False
    sample = _sample_of(load_program(other))
    return bool(sample.paths) and _Proof(lambda: other, sample, moves).holds(edited)


def _edits(texts: MappingTexts, moves: list[Move]) -> Iterator[MappingTexts]:
    """The rules go to the new path. Where one cannot, `formerly` brings the new path to the rules."""
    edited = texts
    for move in moves:
        moved = with_rules_moved(edited, move)
        edited = with_formerly(moved, move) if moved else adapt_to_moved_fields(edited, [move], _NEWER)
    yield edited
    yield adapt_to_moved_fields(texts, moves, _NEWER)
    if texts.included:
        yield adapt_to_moved_fields(texts, moves, _NEWER, is_own=True)


class _Proof:
    def __init__(self, reference: Callable[[], MappingTexts], request: ExecutionOptions, moves: list[Move]) -> None:
        self.request, self._reference = request, reference
        self._expected: Any = NO_VALUE
        # Where a record is kept whole, its keys follow the source's.
        self._names = {
            str(step) for move in moves for step in (*move.old, *move.new) if (step in move.old) != (step in move.new)
        }
        self._names |= {str(step) for move in moves for step in (*move.old[-2:], move.new[-1])}

    def holds(self, texts: MappingTexts) -> bool:
        if self._expected is NO_VALUE:
            self._expected = self._outcome(self._reference())
        outcome = self._outcome(texts)
        if outcome is None or self._expected is None:
            return False
        kept = load_program(texts).dataflow.copied_field_prefixes
        return all(self._is_only_renamed(path, kept) for path, _, _ in find_differences(self._expected, outcome))

    def _is_only_renamed(self, path: str, kept: frozenset[str]) -> bool:
        inside = (
            path.removeprefix("documents[].").removeprefix(label)
            for label in kept
            if path.startswith(f"documents[].{label}")
        )
        return any(name in rest for rest in inside for name in self._names)

    def _outcome(self, texts: MappingTexts) -> Any:
        try:
            conversion = run_conversion(
                load_program(texts), replace(self.request, keep_going=True, profiles_all_fields=False), MemorySink()
            )
        except MappingError:
            return None
        return {"documents": [draft.to_data() for draft in conversion.documents], "problems": len(conversion.problems)}
