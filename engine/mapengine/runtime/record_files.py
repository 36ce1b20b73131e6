"""The implementations of the expression functions that navigate between records and their files.

`files` and `records` need the whole input, so in a mapping they compile to calls on the runtime context. Their
implementations here are reached only by a standalone query, which has no sources.
"""

from typing import Any

from .codes import Code
from .errors import BadValue
from .times import format_timestamp


def get_record_file(record: Any) -> Any:
    """Returns the file of a record: an object with `path`, `folder`, `name`, `stem` and its pattern's captures."""
    try:
        return record.file
    except AttributeError:
        raise BadValue("The object is not a record of a source.", record, code=Code.ARGUMENT_TYPE) from None


def get_modification_time(record: Any) -> str:
    """Returns the modification time of a file, or of a record's file. For in-memory input, it is the current time."""
    return format_timestamp(get_record_file(record).get_modified_time())


def list_source_files(source: Any) -> Any:
    """Returns the files of a source."""
    raise BadValue("`files` is available only in a mapping.", code=Code.ARGUMENT_TYPE)


def list_file_records(file: Any) -> Any:
    """Returns the records in one file."""
    raise BadValue("`records` is available only in a mapping.", code=Code.ARGUMENT_TYPE)
