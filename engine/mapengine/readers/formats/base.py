"""The interface between the registry of file formats and their decoders."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from ...common.config import DEFAULT_CONFIG, ExecutionConfig
from ...runtime.paths import WHOLE_VALUE, PathTree
from ..records import LocatedValue

# The top-level values of a file. They can be iterated more than once.
Documents = Iterable[LocatedValue]


class DecodeOptions(NamedTuple):
    # The text encoding of the file, if it is not UTF-8.
    encoding: str = ""
    # The top-level keys that the mapping names. They identify a table's header row, and a workbook's sheet.
    columns: Collection[str] = ()
    # The paths that must be decoded. A decoder may return null for other fields.
    projection: PathTree = WHOLE_VALUE
    # Whether a workbook is decoded as one object, with the rows of each sheet under its name.
    by_sheet: bool = False
    config: ExecutionConfig = DEFAULT_CONFIG


DEFAULT_OPTIONS = DecodeOptions()
# Takes the content and the path of a file. It may raise any exception, which the registry converts to a DecodeError.
Decoder = Callable[[bytes, str, DecodeOptions], Documents]


class FileFormat(NamedTuple):
    # The value of a source's `format` key.
    name: str
    # The name in messages.
    label: str
    extensions: tuple[str, ...]
    decode: Decoder
    # The first bytes of a file, which identify the format if the extension is unknown.
    signature: bytes = b""
    # The optional distribution that `decode` imports.
    library: str = ""
    # The modules that an adapter needs only for this format. Those of this package start with a dot.
    optional_modules: tuple[str, ...] = ()
    # A binary format ignores `DecodeOptions.encoding`.
    is_binary: bool = False
    is_compressed: bool = False
    # Whether `decode` opens an uncompressed file itself, and so receives only its first bytes.
    has_random_access: bool = False
    # Whether the documents are rows, so that a file with one of them still holds a list.
    has_rows: bool = False
    # Whether every value is a string, as in a spreadsheet.
    has_string_cells: bool = False
    # Whether `columns`, `projection` or `by_sheet` can determine whether decoding fails.
    depends_on_source: bool = False
