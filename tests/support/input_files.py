"""Builds input files in binary formats, and reads files through a mapping that copies each record."""

import io

import openpyxl
import pyarrow as arrow
import pyarrow.parquet

from support.helpers import collect_problems


def encode_parquet(table, **options):
    """Return a Parquet file of `table`, which is an Arrow table or a list of rows."""
    if isinstance(table, list):
        table = arrow.Table.from_pylist(table)
    stream = io.BytesIO()
    arrow.parquet.write_table(table, stream, **options)
    return stream.getvalue()


def encode_xlsx(**sheets):
    """Return a workbook with the rows of each sheet. A sheet named `hidden` is hidden."""
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    workbook.save(stream)
    return stream.getvalue()


def convert_items(mapping, *inputs, **options):
    return mapping.apply(*inputs, **options).documents["out.json"]["items"]


def load_source_mapping(workspace, fields, source_keys):
    """Return the mapping of `Workspace.load_rows_mapping`, with `source_keys` as the keys of its source."""
    return workspace.load_mapping(workspace.load_rows_mapping(fields).text.replace('files: "rows.*"', source_keys))


def read_records(workspace, *paths):
    """Return the records of the files named `rows.*` under `paths`."""
    return [item["row"] for item in convert_items(workspace.load_rows_mapping("row: row"), *paths)]


def get_read_problem(workspace, name, content):
    """Write a file, and return the first problem of reading it."""
    path = workspace.write_file(name, content)
    return collect_problems(lambda: read_records(workspace, path))[0]
