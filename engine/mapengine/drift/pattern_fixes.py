"""Adds patterns for files and folders that got another name, and verifies them on a sample that is renamed alike."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..ir.patterns import FilePattern
from ..ir.sources import Source
from ..parser.includes import MappingTexts, parse_merged_yaml
from ..parser.yaml_nodes import YamlNode, as_node_list, list_members

# Captures' names, classes, escapes and the extension are passed over.
_NAME = re.compile(r"\{\w+(?:\.\.\.)?[:}]|\[.*?\]|\\.|\.[\w.]+$|([A-Za-z][A-Za-z0-9]*(?:[_-][A-Za-z0-9]+)*)")
_OPEN_CAPTURE = re.compile(r"\{[A-Za-z_]\w*(\.\.\.)?\}")
_WHOLE_WORDS = r"(?<![a-z])[^/]+?(?![a-z])"


class Renaming(NamedTuple):
    """In the names that fit a segment of a pattern, `old` became `new`."""

    segment: str
    old: str
    new: str

    def of_pattern(self, text: str) -> str:
        """Another source may constrain the same captures otherwise."""
        plain, parts = FilePattern(self.segment).display_text, FilePattern(text).segment_texts
        is_alike = [_literals(FilePattern(part).display_text) == _literals(plain) for part in parts]
        return "/".join(
            _NAME.sub(lambda name: self.new if name[1] == self.old else name[0], part) if alike else part
            for part, alike in zip(parts, is_alike, strict=True)
        )


def _literals(plain: str) -> str:
    return re.sub(r"\{\w+\}", "{}", plain)


def renamings(source: Source, path: str) -> Iterator[Renaming]:
    """The ways in which one other name would let a pattern take the file, unless that was tried before."""
    texts = [pattern.text for pattern in source.patterns]
    for pattern in source.patterns:
        yield from (each for each in _for_pattern(source, pattern, path) if each.of_pattern(pattern.text) not in texts)


def _for_pattern(source: Source, pattern: FilePattern, path: str) -> Iterator[Renaming]:
    parts, folder = pattern.segment_texts, path.split("/")[-2]
    if pattern.match(path) is not None:
        # One of a series of folders, such as `attempt_1`, would be taken for the only one.
        is_below = source.is_beside and len(parts) == 1 and re.fullmatch(r"[A-Za-z_-]+", folder)
        if is_below and (first := _NAME.match(parts[0])) and first[1]:
            yield Renaming(parts[0], first[1], f"{folder}/{first[1]}")
        return
    # Beside an open capture, nothing says where the new name ends.
    for at, part in ((at, part) for at, part in enumerate(parts) if not _OPEN_CAPTURE.search(part)):
        for name in (name for name in _NAME.finditer(part) if name[1]):
            before, after = part[: name.start()], part[name.end() :]
            is_constraint = before.count("{") > before.count("}")
            gap = f"(?P<renamed>{_WHOLE_WORDS})" if is_constraint else f"{{renamed:{_WHOLE_WORDS}}}"
            with suppress(ValueError):  # not every place in a constraint can hold a gap
                found = FilePattern("/".join([*parts[:at], before + gap + after, *parts[at + 1 :]])).match(path)
                if found and re.fullmatch(r"[\w-]+", new := found["renamed"] or "") and new != name[1]:
                    yield Renaming(part, name[1], new)


def with_patterns(texts: MappingTexts, renaming: Renaming) -> MappingTexts:
    """Each pattern that the renaming touches gets a second one beside it."""
    sources = [source for _, source, _ in list_members(parse_merged_yaml(texts, [])["sources"])]
    older = [
        each for source in sources for _, old, _ in list_members(source.get("formerly")) for each in as_node_list(old)
    ]
    lists = [keys[key] for keys in (*sources, *older) for key in ("files", "folders", "holds") if key in keys]
    edits = []
    for patterns in lists:
        own = [each.text for each in as_node_list(patterns)]
        for each in as_node_list(patterns):
            if (new := renaming.of_pattern(each.text)) not in own:
                edits.append((each.span, _both(patterns, each, json.dumps(new, ensure_ascii=False))))
    for place, both in sorted(edits, key=lambda edit: -edit[0].start):
        text = texts.texts_by_file[place.file]
        texts = texts.replace_text(place.file, text[: place.start] + both + text[place.end :])
    return texts


def _both(patterns: YamlNode, old: YamlNode, new: str) -> str:
    text, place = old.span.text, old.span
    if patterns is old:
        return f"[{json.dumps(old.value, ensure_ascii=False)}, {new}]"
    line_start = text.rfind("\n", 0, place.start)
    gap = ", " if text[patterns.span.start] == "[" else text[line_start : place.start]
    return text[place.start : place.end] + gap + new


@contextmanager
def copies_of(paths: list[str]) -> Iterator[list[str]]:
    """Each under its own path, since patterns can capture the folders above."""
    with TemporaryDirectory() as folder:
        copies = [os.path.join(folder, os.path.splitdrive(path)[1].lstrip("/\\")) for path in paths]
        for path, copy in zip(paths, copies, strict=True):
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            shutil.copytree(path, copy, dirs_exist_ok=True) if os.path.isdir(path) else shutil.copy2(path, copy)
        yield copies


def rename_inside(roots: list[str], renaming: Renaming) -> bool:
    """Whether there was anything to rename."""
    pattern, is_done = FilePattern(renaming.segment), False
    for folder, folders, files in (each for root in roots for each in os.walk(root, topdown=False)):
        for name in (name for name in (*files, *folders) if pattern.match(name) is not None and renaming.old in name):
            os.renames(os.path.join(folder, name), os.path.join(folder, name.replace(renaming.old, renaming.new, 1)))
            is_done = True
    return is_done
