"""Locates, reads and saves mapping files, including the mappings bundled with mapengine."""

import codecs
import os
from pathlib import Path

from .diagnostics import MappingError, Problem, format_display_path
from .parser.includes import FileReader, MappingTexts, collect_mapping_texts
from .runtime import limits
from .runtime.codes import Code
from .runtime.errors import suggest_name
from .writers.user_files import write_user_file


def _find_bundled_directory() -> Path:
    """Return the directory of the bundled mappings: inside the package in a wheel, and at the root in a checkout."""
    package_directory = Path(os.path.abspath(__file__)).parent
    wheel_directory = package_directory / "bundled" / "mappings"
    if wheel_directory.is_dir():
        return wheel_directory
    return package_directory.parent.parent / "mappings"


def list_bundled_mappings() -> dict[str, str]:
    """Return the path of each bundled mapping by name. Files whose names start with `_` are only for inclusion."""
    paths = {path.stem: str(path) for path in _find_bundled_directory().glob("[!_]*.yaml")}
    return dict(sorted(paths.items()))


def locate_mapping(name_or_path: str) -> str:
    """Return the absolute path of a mapping file or, if there is no such file, of the bundled mapping of that name."""
    if os.path.isfile(name_or_path):
        return os.path.abspath(name_or_path)
    bundled_paths = list_bundled_mappings()
    if name_or_path in bundled_paths:
        return bundled_paths[name_or_path]
    message = f"`{name_or_path}` is neither a mapping file nor the name of a bundled mapping."
    suggestion = suggest_name(Path(name_or_path).stem, bundled_paths)
    hint = suggestion or f"The bundled mappings are {', '.join(bundled_paths)}."
    raise MappingError([Problem(message, hint=hint, code=Code.MAPPING_NOT_FOUND)])


def read_mapping(path: str) -> str:
    """Return the text of a mapping file. Raises MappingError if it is unreadable, not UTF-8 or too large."""
    try:
        with open(path, encoding="utf-8-sig") as stream:
            text = stream.read(limits.MAPPING_BYTES + 1)
    except OSError as error:
        raise _build_read_error(path, str(error.strerror)) from None
    except UnicodeDecodeError:
        raise _build_read_error(path, "it is not valid UTF-8") from None
    if len(text) > limits.MAPPING_BYTES:
        raise _build_read_error(path, f"it is larger than the limit of {limits.MAPPING_BYTES // limits.MEGABYTE} MB")
    return text


def _build_read_error(path: str, reason: str) -> MappingError:
    message = f"Cannot read the mapping {format_display_path(path)}: {reason}."
    return MappingError([Problem(message, code=Code.MAPPING_UNREADABLE)])


def read_optional_file(path: str) -> str | None:
    """Return the text of an included file or a shape file, or None if it does not exist."""
    return read_mapping(path) if os.path.isfile(path) else None


def load_mapping_texts(file: str, text: str, read_file: FileReader = read_optional_file) -> MappingTexts:
    """Return `text` with its includes, which are searched for beside `file`, then in the bundled directory."""
    return collect_mapping_texts(file, text, read_file, str(_find_bundled_directory()))


def save_mapping(path: str, text: str) -> None:
    """Write `text` to `path` atomically, preserving the byte-order mark and line endings of an existing file."""
    old_content = Path(path).read_bytes() if os.path.isfile(path) else b""
    if b"\r\n" in old_content:
        text = text.replace("\n", "\r\n")
    encoding = "utf-8-sig" if old_content.startswith(codecs.BOM_UTF8) else "utf-8"
    write_user_file(path, text.encode(encoding))
