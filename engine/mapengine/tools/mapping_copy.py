"""Copies a mapping with its includes and its shape file, and updates its relative paths for the new location."""

import os
from pathlib import Path

from ..compiler.program import Program
from ..diagnostics import DataError, Problem
from ..drift.baseline import require_files
from ..drift.editing import format_yaml_scalar
from ..parser.includes import MappingTexts
from ..parser.yaml_nodes import YamlNode, as_node_list
from ..parser.yaml_reader import parse_yaml
from ..runtime.codes import Code
from ..writers.user_files import write_user_file


def write_copy(program: Program, destination: str) -> list[str]:
    """Copy the mapping to `destination`, a directory or a YAML file name, and return the paths of all its files.

    Raises DataError, and writes nothing, if one of those paths exists with different content.
    """
    require_files(program)
    if destination.endswith((".yaml", ".yml")) and not os.path.isdir(destination):
        directory, file_name = os.path.split(destination)
    else:
        directory = destination
        file_name = os.path.basename(program.spec.file)
    sample_paths = [os.path.relpath(path, directory or ".") for path in program.spec.sample]
    texts = build_copied_texts(program.texts, file_name, sample_paths)
    contents = {os.path.join(directory, name): text.encode() for name, text in texts.items()}
    problems = [
        Problem(
            f"The output file {path} already exists, with different content.",
            hint="Choose another directory.",
            code=Code.OUTPUT_EXISTS,
        )
        for path, content in contents.items()
        if os.path.lexists(path) and Path(path).read_bytes() != content
    ]
    if problems:
        raise DataError(problems)
    for path, content in contents.items():
        write_user_file(path, content)
    return list(contents)


def build_copied_texts(texts: MappingTexts, file_name: str, sample_paths: list[str]) -> dict[str, str]:
    """Return the texts of a copy by file name. The mapping is named `file_name`, and its sample is `sample_paths`."""
    top_level = parse_yaml(texts.text, texts.file, [])
    copied_texts = {}
    replacements: list[tuple[YamlNode, str]] = []
    if sample_paths:
        replacements += zip(as_node_list(top_level.get("sample")), map(_format_yaml_path, sample_paths), strict=False)
    elif "sample" in top_level:
        replacements.append((top_level["sample"], "[]"))
    if "shape" in top_level:
        shape_file_name = f"{os.path.splitext(file_name)[0]}.shape.json"
        replacements.append((top_level["shape"], _format_yaml_path(shape_file_name)))
        copied_texts[shape_file_name] = Path(os.path.dirname(texts.file), top_level["shape"].text).read_text("utf-8")
    copied_texts[file_name] = _replace_nodes(texts.text, replacements)
    for included_name, _, included_text in texts.included:
        copied_texts[included_name] = included_text
    return copied_texts


def _format_yaml_path(path: str) -> str:
    return format_yaml_scalar(path.replace(os.sep, "/"))


def _replace_nodes(text: str, replacements: list[tuple[YamlNode, str]]) -> str:
    """Return the YAML `text` with each node replaced by its new text. Comments and layout are preserved."""
    # Working from the end keeps the offsets of the remaining nodes valid.
    for node, new_text in sorted(replacements, key=lambda replacement: replacement[0].span.start, reverse=True):
        end = node.span.end
        if text[node.span.start] == "-":
            # The span of a block sequence extends to the next key.
            end = as_node_list(node)[-1].span.end
        # A block sequence can start in the column of its key, but any other value must be indented.
        indent = "  " if node.span.column == 1 else ""
        text = text[: node.span.start] + indent + new_text + text[end:]
    return text
