"""The shapes that a mapping was last accepted with, as its shape file has them."""

import os
from functools import lru_cache

from ..compiler.program import Program
from ..diagnostics import MappingError, Problem, format_display_path
from ..parser.includes import FileReader
from ..runtime.codes import Code
from .shape import SchemaBaseline, parse_file

Baselines = dict[str, SchemaBaseline]
# What a user accepted for a bundled mapping, whose own files are not theirs to change.
LOCAL_FOLDER = ".mapengine"


def local_file(name: str) -> str:
    return os.path.abspath(os.path.join(LOCAL_FOLDER, f"{name}.shape.json"))


def require_files(program: Program) -> None:
    """Raise MappingError if the mapping's sample or shape file is missing, which would disable the drift check."""
    required_files = [("sample", path) for path in program.spec.sample]
    if program.spec.shape_file:
        required_files.append(("shape file", program.spec.shape_file))
    for description, path in required_files:
        if not os.path.exists(path):
            problem = Problem(
                f"The mapping's {description} does not exist.",
                location=format_display_path(path),
                hint="Restore it, or remove its key from the mapping. To move a mapping, use `mapengine copy`.",
                code=Code.BASELINE_MISSING,
            )
            raise MappingError([problem])


def stored_shapes(file: str, read: FileReader) -> Baselines | None:
    text = read(file) if file else None
    return None if text is None else _parsed(text, file)


@lru_cache(maxsize=32)
def _parsed(text: str, file: str) -> Baselines:
    try:
        return parse_file(text)
    except ValueError as error:
        problem = Problem(
            f"Cannot read the shape file: {error}.",
            location=format_display_path(file),
            hint="Restore it from version control.",
            code=Code.SHAPE_FILE_INVALID,
        )
        raise MappingError([problem]) from None


def migrate_baselines(shapes: Baselines, program: Program) -> Baselines:
    return {name: shapes[name].upgraded(source) for name, source in program.spec.sources.items() if name in shapes}
