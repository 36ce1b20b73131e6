"""Applies each invented change to a copy of the real data, and prints the outcome.

Usage: PYTHONPATH=tests python -m drift_corpus.upstream_changes [REGEX | --write]
"""

import argparse
import json
import os
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import mapengine
from drift_corpus.outcomes import CANARY, Outcome
from drift_corpus.upstream_cases import BREAKING_CHANGES, CANARY_EDITS, HARMLESS_CHANGES, INPUTS, PASS_THROUGH_CHANGES
from mapengine.runtime.values import find_differences
from support.helpers import SHARED, read_files

# The changes that `--fix` repairs, one per line.
FIXED_CHANGES_PATH = Path(__file__).with_name("upstream_fixed.txt")
# Documents take the modification time where their source has no timestamp.
MODIFICATION_TIME = 1e9
# These hold copies of source fields, or digests of them, which are expected to change with the source.
COPIED_KEYS = ("metadata", "run_id", "check")


class Change(NamedTuple):
    mapping_name: str
    label: str

    def __str__(self):
        return f"{self.mapping_name}: {self.label}"


ALL_CHANGES = [
    Change(mapping_name, label)
    for table in (BREAKING_CHANGES, HARMLESS_CHANGES)
    for mapping_name, changes in table.items()
    for label in changes
]


def remove_copied_keys(value):
    if isinstance(value, list):
        return list(map(remove_copied_keys, value))
    if isinstance(value, dict):
        return {key: remove_copied_keys(member) for key, member in value.items() if key not in COPIED_KEYS}
    return value


def convert_directory(mapping, directory):
    """Return the comparable part of the documents, and whether they contain CANARY. Raises DataError."""
    for path in directory.rglob("*"):
        os.utime(path, (MODIFICATION_TIME, MODIFICATION_TIME))
    documents = list(mapping.apply(directory).documents.values())
    return {"has_leak": CANARY in json.dumps(documents), "documents": remove_copied_keys(documents)}


def get_summaries(output):
    return [output["has_leak"], *(document.get("summary") for document in output["documents"])]


def fix_repeatedly(mapping, directory):
    """Return `mapping` after as many runs of `--fix` as change it."""
    while True:
        fixed_mapping = mapping.fixed(mapping.check(directory))
        if fixed_mapping.texts == mapping.texts:
            return mapping
        mapping = fixed_mapping


class ChangeRunner:
    """Keeps each mapping's unchanged input, and its output, under `working_directory`."""

    def __init__(self, working_directory):
        self._working_directory = working_directory
        self._baselines = {}

    def run_change(self, change):
        """Return the Outcome of `change`, and the error message or first difference that explains it."""
        old_directory, expected = self._get_baseline(change.mapping_name)
        mapping = mapengine.load(change.mapping_name)
        is_harmless = change.label in HARMLESS_CHANGES.get(change.mapping_name, ())
        table = HARMLESS_CHANGES if is_harmless else BREAKING_CHANGES
        with tempfile.TemporaryDirectory() as temporary_directory:
            new_directory = shutil.copytree(old_directory, Path(temporary_directory, "input"))
            for change_directory in table[change.mapping_name][change.label]:
                change_directory(new_directory)
            if read_files(new_directory) == read_files(old_directory):
                raise ValueError(f"`{change}` changed no file.")
            try:
                actual = convert_directory(mapping, new_directory)
            except mapengine.DataError as error:
                message = error.problems[0].message
                if is_harmless:
                    return Outcome.FALSE_ALARM, message
                outcome, difference = self._run_fix(mapping, old_directory, new_directory, expected)
                return outcome, difference or message
        if is_harmless:
            expected = actual | {"has_leak": False}
        elif change in PASS_THROUGH_CHANGES:
            expected = get_summaries(expected)
            actual = get_summaries(actual)
        if actual == expected:
            return Outcome.CONVERTED, ""
        return Outcome.SILENT, next(find_differences(expected, actual))

    @staticmethod
    def _run_fix(mapping, old_directory, new_directory, expected):
        fixed_mapping = fix_repeatedly(mapping, new_directory)
        if fixed_mapping.texts == mapping.texts:
            return Outcome.STOPPED, None
        outcome = Outcome.FIXED
        for directory in (new_directory, old_directory):
            try:
                actual = convert_directory(fixed_mapping, directory)
            except mapengine.DataError:
                outcome = Outcome.STOPPED
                continue
            if actual != expected:
                return Outcome.WRONG_FIX, next(find_differences(expected, actual))
        return outcome, None

    def _get_baseline(self, mapping_name):
        """Return the directory of the unchanged input, with canaries planted, and its output."""
        if mapping_name not in self._baselines:
            directory = self._working_directory / mapping_name / "input"
            for relative_path in INPUTS[mapping_name]:
                (directory / relative_path).parent.mkdir(parents=True, exist_ok=True)
                (SHARED / relative_path).copy(directory / relative_path)
            for plant_canary in CANARY_EDITS.get(mapping_name, ()):
                plant_canary(directory)
            output = convert_directory(mapengine.load(mapping_name), directory)
            if output["has_leak"]:
                raise ValueError(f"`{mapping_name}` exports an ignored value of the unchanged input.")
            self._baselines[mapping_name] = directory, output
        return self._baselines[mapping_name]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    selection = parser.add_mutually_exclusive_group()
    selection.add_argument("regex", nargs="?", default="", help="run only the changes whose `mapping: label` matches")
    selection.add_argument("--write", action="store_true", help=f"rewrite {FIXED_CHANGES_PATH.name}")
    options = parser.parse_args()
    outcomes = {}
    with tempfile.TemporaryDirectory() as working_directory:
        runner = ChangeRunner(Path(working_directory))
        for change in ALL_CHANGES:
            if re.search(options.regex, str(change)):
                outcomes[change], details = runner.run_change(change)
                print(f"{outcomes[change]}: {change}: {details!s:.170}", flush=True)
    print(dict(Counter(map(str, outcomes.values()))))
    if options.write:
        lines = [f"{change}\n" for change, outcome in outcomes.items() if outcome is Outcome.FIXED]
        FIXED_CHANGES_PATH.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
