"""The supported input formats, with one entry in `FILE_FORMATS` for each, and the functions that dispatch on them."""

import io
import os
from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import Any

from ...runtime import limits
from ...runtime.codes import Code
from ...runtime.normalization import to_json_value
from ...runtime.paths import PathTree
from ..errors import DecodeError, UserActionRequiredError, make_decode_error
from ..file_signatures import SIGNATURE_BYTES, reject_unsupported_format
from ..io import is_gzipped, read_bytes
from ..partial_decoding import decode_projected
from ..records import RecordLocation
from .base import DEFAULT_OPTIONS, DecodeOptions, Documents, FileFormat
from .json_files import decode_json_file, decode_jsonl_file

# A decoder imports its module on first use. This keeps start-up short, and lets an adapter omit unused formats.


def _decode_yaml(content: bytes, path: str, options: DecodeOptions) -> Documents:
    from .yaml_files import decode_yaml_file

    return decode_yaml_file(content, path)


def _decode_toml(content: bytes, path: str, options: DecodeOptions) -> Documents:
    import tomllib

    return [(to_json_value(tomllib.loads(content.decode("utf-8-sig"))), RecordLocation(path))]


def _decode_text(content: bytes, path: str, options: DecodeOptions) -> Documents:
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    return [({"text": text}, RecordLocation(path))]


def _decode_csv(content: bytes, path: str, options: DecodeOptions) -> Documents:
    from .csv_files import decode_csv_file

    return decode_csv_file(content, path, options.columns)


def _decode_xlsx(content: bytes, path: str, options: DecodeOptions) -> Documents:
    from .xlsx import decode_workbook

    return decode_workbook(content, path, options.columns, options.by_sheet)


def _decode_parquet(content: bytes, path: str, options: DecodeOptions) -> Documents:
    from .parquet import ParquetRows

    return ParquetRows(path, options.projection)


def _decode_pickle(content: bytes, path: str, options: DecodeOptions) -> Documents:
    return [(load_unpickler()(content), RecordLocation(path))]


@cache
def load_unpickler() -> Callable[[bytes], Any]:
    """Return the function that decodes a pickle. It is cached, because an import for each small file is slow."""
    from .pickle_scan import scan_and_unpickle

    return scan_and_unpickle


def _decode_zip(content: bytes, path: str, options: DecodeOptions) -> Documents:
    from .zip_archives import read_archive

    file = io.BytesIO(content) if is_gzipped(path) else path
    return [(read_archive(file, path, options.projection, _decode_zip_member), RecordLocation(path))]


def _decode_zip_member(content: bytes, path: str, projection: PathTree) -> Any:
    """Return the JSON value of a ZIP member. A member with a value on each line gives a list."""
    with suppress(ValueError, RecursionError):
        return decode_projected(content, projection, DEFAULT_OPTIONS.config.min_projected_value_bytes)
    values = _collect_values(read_documents(path, "json", content))
    return values[0] if len(values) == 1 else values


FILE_FORMATS = {
    file_format.name: file_format
    for file_format in [
        FileFormat("json", "JSON", ("json",), decode_json_file),
        FileFormat("jsonl", "JSON", ("jsonl", "ndjson"), decode_jsonl_file, has_rows=True),
        FileFormat("yaml", "YAML", ("yaml", "yml"), _decode_yaml),
        FileFormat("toml", "TOML", ("toml",), _decode_toml, optional_modules=("tomllib",)),
        FileFormat("text", "text", ("txt", "md"), _decode_text),
        FileFormat(
            "csv",
            "CSV",
            ("csv", "tsv"),
            _decode_csv,
            optional_modules=(".csv_files",),
            has_rows=True,
            has_string_cells=True,
            depends_on_source=True,
        ),
        FileFormat(
            "xlsx",
            "XLSX",
            ("xlsx", "xlsm"),
            _decode_xlsx,
            library="openpyxl",
            optional_modules=(".xlsx",),
            is_binary=True,
            is_compressed=True,
            has_string_cells=True,
            depends_on_source=True,
        ),
        FileFormat(
            "parquet",
            "Parquet",
            ("parquet", "pq"),
            _decode_parquet,
            signature=b"PAR1",
            library="pyarrow",
            optional_modules=(".parquet",),
            is_binary=True,
            is_compressed=True,
            has_random_access=True,
            has_rows=True,
            depends_on_source=True,
        ),
        FileFormat(
            "pickle", "pickle", ("pickle", "pkl"), _decode_pickle, optional_modules=(".pickle_scan",), is_binary=True
        ),
        FileFormat(
            "zip",
            "ZIP",
            ("zip",),
            _decode_zip,
            signature=b"PK\3\4",
            optional_modules=(".zip_archives",),
            is_binary=True,
            is_compressed=True,
            has_random_access=True,
            depends_on_source=True,
        ),
    ]
}
_FORMAT_NAMES_BY_EXTENSION = {
    extension: file_format.name for file_format in FILE_FORMATS.values() for extension in file_format.extensions
}


def get_file_format(file_name: str) -> str:
    """Return the name of the format that the extension of `file_name` denotes, ignoring `.gz`, or ""."""
    extension = file_name.lower().removesuffix(".gz").rpartition(".")[2]
    return _FORMAT_NAMES_BY_EXTENSION.get(extension, "")


def detect_format(path: str) -> str:
    """Return the format for the extension of `path`, or else for the file's signature. The default is JSON."""
    if format_name := get_file_format(path):
        return format_name
    prefix = read_bytes(path, 0, SIGNATURE_BYTES)
    for file_format in FILE_FORMATS.values():
        if file_format.signature and prefix.startswith(file_format.signature):
            return file_format.name
    return "json"


def is_opened_by_decoder(path: str, format_name: str) -> bool:
    """Return True if the format's decoder reads the file itself, so that it need not be in memory."""
    return FILE_FORMATS[format_name].has_random_access and not is_gzipped(path)


def read_documents(
    path: str, format_name: str, content: bytes | None = None, options: DecodeOptions = DEFAULT_OPTIONS
) -> Documents:
    """Return the top-level values of a file. Those of a pickle still need `to_json_value`. Raises DecodeError.

    `content` is the decompressed file, if the caller has read it.
    """
    file_format = FILE_FORMATS[format_name]
    if content is None:
        content = read_bytes(path, 0, SIGNATURE_BYTES) if is_opened_by_decoder(path, format_name) else read_bytes(path)
    if options.encoding and not file_format.is_binary:
        content = _transcode_to_utf8(content, options.encoding, path)
    # Any content is valid text, even HTML or nothing.
    if format_name != "text":
        reject_unsupported_format(content, path)
        if not content or content.isspace() or content == BOM_UTF8:
            if format_name == "jsonl":
                return []
            raise DecodeError("The file is empty.", RecordLocation(path))
    try:
        if file_format.library:
            _require_library(file_format, path)
        return file_format.decode(content, path, options)
    except DecodeError:
        raise
    except ModuleNotFoundError:  # an adapter has only the decoders for the extensions that its mapping names
        message = f"This package has no {file_format.label} reader."
        hint = "Save the file as JSON."
        raise UserActionRequiredError(message, RecordLocation(path), Code.READER_NOT_INSTALLED, hint) from None
    except Exception as error:  # a damaged pickle or archive can raise any exception
        raise make_decode_error(error, RecordLocation(path), file_format.label) from None


def read_file_content(path: str, encoding: str = "") -> Any:
    """Return the content of a file as one JSON value. Raises DecodeError.

    Several top-level values give a list, and several sheets give an object.
    """
    format_name = detect_format(path)
    values = _collect_values(read_documents(path, format_name, options=DecodeOptions(encoding, by_sheet=True)))
    if format_name == "xlsx" and len(values[0]) <= 1:
        return next(iter(values[0].values()), [])
    if format_name == "pickle":
        try:
            values = to_json_value(values, os.path.getsize(path) * limits.COMPRESSION_RATIO)
        except Exception as error:  # the stubs in a damaged pickle can raise any exception
            raise make_decode_error(error, RecordLocation(path), "pickle") from None
    if len(values) == 1 and (isinstance(values[0], list) or not FILE_FORMATS[format_name].has_rows):
        return values[0]
    return values


def _collect_values(documents: Documents) -> list[Any]:
    """Return the values without their locations. Raises the first DecodeError among them."""
    values = []
    for value, _ in documents:
        if isinstance(value, DecodeError):
            raise value
        values.append(value)
    return values


def _transcode_to_utf8(content: bytes, encoding: str, path: str) -> bytes:
    try:
        return content.decode(encoding).encode()
    except UnicodeError:
        message = f"The file is not valid {encoding} text."
        raise DecodeError(message, RecordLocation(path), code=Code.WRONG_ENCODING) from None


def _require_library(file_format: FileFormat, path: str) -> None:
    if find_spec(file_format.library) is None:
        message = f"Reading {file_format.label} requires {file_format.library}, which is not installed."
        hint = f"Run: pip install {file_format.library}"
        raise UserActionRequiredError(message, RecordLocation(path), Code.READER_NOT_INSTALLED, hint)
