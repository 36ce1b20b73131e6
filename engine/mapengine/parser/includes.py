"""Reads the files that a mapping includes, and merges them into it. An include adds keys, and never overrides one."""

import os
import re
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from ..diagnostics import MappingError, Problem, format_display_path
from ..runtime.codes import Code
from .yaml_nodes import YamlNode, as_node_list
from .yaml_reader import parse_yaml

# Returns the text of the file at a path, or None if it does not exist.
FileReader = Callable[[str], str | None]
_INCLUDE_KEY = re.compile(r"""\binclude["']?\s*:""")


class MappingTexts(NamedTuple):
    """The text of a mapping file and of all files that it includes, so that it can be parsed without file access."""

    file: str
    text: str
    # The name under `include`, the path and the text of each included file.
    included: tuple[tuple[str, str, str], ...] = ()

    @property
    def texts_by_file(self) -> dict[str, str]:
        """Each text by the path of its file."""
        return {self.file: self.text} | {file: text for _, file, text in self.included}

    def replace_text(self, file: str, text: str) -> "MappingTexts":
        """Return a copy in which `file` has the content `text`."""
        included = tuple((name, path, text if path == file else old_text) for name, path, old_text in self.included)
        return MappingTexts(self.file, text if file == self.file else self.text, included)


def collect_mapping_texts(file: str, text: str, read_file: FileReader, fallback_directory: str = "") -> MappingTexts:
    """Return `text` with the files that it includes, directly or indirectly.

    Each is read from the directory of `file`, or else from `fallback_directory`. Raises MappingError if one is missing.
    """
    directories = [directory for directory in (os.path.dirname(file), fallback_directory) if directory]
    included: dict[str, tuple[str, str, str]] = {}
    pending = deque(_scan_includes(file, text))
    while pending:
        include = pending.popleft()
        if include.text not in included:
            path, included_text = _read_include(include, directories, read_file)
            included[include.text] = include.text, path, included_text
            pending += _scan_includes(path, included_text)
    return MappingTexts(file, text, tuple(included.values()))


def _read_include(include: YamlNode, directories: list[str], read_file: FileReader) -> tuple[str, str]:
    """Return the path and the text of the file that `include` names, in the first of `directories` that has it."""
    name = include.text
    if name != os.path.basename(name) or not name.endswith((".yaml", ".yml")):
        message = f"`include` takes the name of a YAML file in the mapping's directory, not `{name}`."
        raise MappingError([Problem(message, include.span, code=Code.INCLUDE_INVALID)])
    for directory in directories:
        path = os.path.join(directory, name)
        text = read_file(path)
        if text is not None:
            return path, text
    message = f"The included file `{name}` does not exist in the mapping's directory."
    raise MappingError([Problem(message, include.span, code=Code.INCLUDE_INVALID)])


def _scan_includes(file: str, text: str) -> list[YamlNode]:
    """Return the `include` entries of `text`, without the cost of parsing it if it has no such key."""
    return _list_includes(parse_yaml(text, file, [])) if _INCLUDE_KEY.search(text) else []


def _list_includes(root: YamlNode) -> list[YamlNode]:
    return [include for include in as_node_list(root.get("include")) if isinstance(include.value, str)]


def parse_merged_yaml(texts: MappingTexts, problems: list[Problem]) -> YamlNode:
    """Return one tree for all `texts`. Included keys come first, so the including file can use their names."""
    included_files = {name: (file, text) for name, file, text in texts.included}
    visited_files = {texts.file}

    def parse_with_includes(file: str, text: str) -> YamlNode:
        root = parse_yaml(text, file, problems)
        base = None
        for include in _list_includes(root):
            included_file, included_text = included_files[include.text]
            if included_file in visited_files:
                continue
            visited_files.add(included_file)
            included_root = parse_with_includes(included_file, included_text)
            included_root.members.pop("include", None)
            included_root.members.pop("mapengine", None)
            base = _merge_nodes(base, included_root, "", problems)
        return _merge_nodes(base, root, "", problems)

    return parse_with_includes(texts.file, texts.text)


def _merge_nodes(base: YamlNode | None, addition: YamlNode, parent_key: str, problems: list[Problem]) -> YamlNode:
    """Return the deep merge of two blocks. If either is not a block, report the conflict and return `addition`."""
    if base is None:
        return addition
    if not (base.is_block and addition.is_block):
        location = f"{format_display_path(base.span.file)}, line {base.span.line}"
        if parent_key:
            message = f"`{parent_key}` is already set in {location}."
        else:
            message = f"This file cannot be merged with {location}: both must have keys at the top level."
        hint = "A mapping can add keys to the files that it includes, but cannot override them."
        problems.append(Problem(message, addition.span, hint=hint, code=Code.INCLUDE_CONFLICT))
        return addition
    members = {
        key: _merge_nodes(base.members.get(key), member, str(key), problems) for key, member in addition.members.items()
    }
    return YamlNode(base.members | members, addition.span, base.key_spans | addition.key_spans)
