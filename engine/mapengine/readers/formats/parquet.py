"""Reads Parquet one batch at a time, and decodes only the columns in a projection."""

import io
import os
from collections.abc import Iterator
from typing import Any, BinaryIO

import pyarrow as arrow
from pyarrow import types
from pyarrow.parquet import ParquetFile

from ...runtime import limits
from ...runtime.normalization import to_json_value
from ...runtime.paths import ANY_KEY, EACH_ELEMENT, PathTree
from ..errors import check_size, make_decode_error, make_limit_error
from ..io import is_gzipped, read_bytes
from ..records import LocatedValue, RecordLocation

_BATCH_ROWS = 1024
# For each field of a row or a struct: whether it is decoded, or else the selection among its own fields.
FieldSelection = dict[str, "bool | FieldSelection"]


class ParquetRows:
    """The rows of a file, which can be iterated more than once. A field outside `projection` is present, but null."""

    def __init__(self, path: str, projection: PathTree) -> None:
        self._path = path
        with self._open_stream() as stream:
            file = ParquetFile(stream)
            self._selection = _select_fields(file.schema_arrow, projection)
            _check_limits(file.metadata, stream.seek(0, os.SEEK_END), RecordLocation(path))

    def __iter__(self) -> Iterator[LocatedValue]:
        position = 0
        try:
            for position, row in enumerate(self._read_rows(), 1):
                yield row, RecordLocation(self._path, position=position)
        except Exception as error:  # damaged pages, and values outside Python's ranges, raise many exception types
            location = RecordLocation(self._path, position=position + 1)
            yield make_decode_error(error, location, "Parquet"), location

    def _open_stream(self) -> BinaryIO:
        return io.BytesIO(read_bytes(self._path)) if is_gzipped(self._path) else open(self._path, "rb")

    def _read_rows(self) -> Iterator[dict[str, Any]]:
        with self._open_stream() as stream:
            # Neither this nor `iter_batches` may start threads, since worker processes can be forked from this one.
            file = ParquetFile(stream, pre_buffer=False, page_checksum_verification=True)
            column_paths = list(_list_column_paths(self._selection))
            for group_index in range(file.num_row_groups):
                for batch in file.iter_batches(_BATCH_ROWS, [group_index], column_paths, use_threads=False):
                    columns = {name: _convert_column(batch[name]) for name in batch.schema.names}
                    for row_index in range(batch.num_rows):
                        row = {name: values[row_index] for name, values in columns.items()}
                        yield _add_null_fields(row, self._selection)


def _check_limits(metadata: Any, file_size: int, location: RecordLocation) -> None:
    for group_index in range(metadata.num_row_groups):
        check_size(metadata.row_group(group_index).total_byte_size, limits.FILE_BYTES, location)
    max_row_count = limits.REPEATED_VALUES + limits.COMPRESSION_RATIO * file_size
    if metadata.num_rows > max_row_count:
        raise make_limit_error(f"The file exceeds the limit of {max_row_count:,} rows for its size.", location)


def _select_fields(fields: Any, projection: PathTree) -> FieldSelection:
    """Return which of the Arrow `fields` are in `projection`. Raises ValueError if two have the same name."""
    selection: FieldSelection = {}
    for field in fields:
        if field.name in selection:
            raise ValueError(f"it has two columns named `{field.name}`")
        subtree = projection.get(field.name, projection.get(ANY_KEY)) if isinstance(projection, dict) else projection
        selection[field.name] = subtree is not None
        if types.is_struct(field.type) and isinstance(subtree, dict) and EACH_ELEMENT not in subtree:
            nested_selection = _select_fields(field.type, subtree)
            # Whether a struct is null is stored only with its fields, so at least one of them must be read.
            if any(nested_selection.values()):
                selection[field.name] = nested_selection
    return selection


def _list_column_paths(selection: FieldSelection) -> Iterator[str]:
    for name, field_selection in selection.items():
        if isinstance(field_selection, dict):
            yield from (f"{name}.{path}" for path in _list_column_paths(field_selection))
        elif field_selection:
            yield name


def _add_null_fields(value: Any, selection: bool | FieldSelection) -> Any:
    """Return `value` with null for each field that was not decoded."""
    if value is None or isinstance(selection, bool):
        return value
    return {name: _add_null_fields(value.get(name), field_selection) for name, field_selection in selection.items()}


def _convert_column(column: Any) -> list[Any]:
    """Return the JSON values of an Arrow array."""
    if types.is_string(column.type) or types.is_integer(column.type) or types.is_boolean(column.type):
        return list(column.to_pylist())
    # A float32 is cast through its decimal digits, so that 0.7 does not become 0.699999988.
    for target_type in (_convert_type(column.type, arrow.string()), _convert_type(column.type, arrow.float64())):
        if target_type != column.type:
            column = column.cast(target_type, safe=False)
    return list(to_json_value(column.to_pylist(maps_as_pydicts="strict"), decodes_bytes=True))


def _convert_type(data_type: Any, float32_replacement: Any) -> Any:
    """Return the nearest type that has a built-in Python type: times are in microseconds, and zoned ones in UTC."""
    if types.is_struct(data_type):
        return arrow.struct([field.with_type(_convert_type(field.type, float32_replacement)) for field in data_type])
    if types.is_map(data_type):
        return arrow.map_(data_type.key_type, _convert_type(data_type.item_type, float32_replacement))
    if types.is_list(data_type) or types.is_large_list(data_type) or types.is_fixed_size_list(data_type):
        element_type = _convert_type(data_type.value_type, float32_replacement)
        return data_type if element_type == data_type.value_type else arrow.large_list(element_type)
    if types.is_timestamp(data_type):
        return arrow.timestamp("us", "+00:00" if data_type.tz else None)
    if types.is_time64(data_type):
        return arrow.time64("us")
    if types.is_duration(data_type):
        return arrow.duration("us")
    return float32_replacement if types.is_float32(data_type) else data_type
