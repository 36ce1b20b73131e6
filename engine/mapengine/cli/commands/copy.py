"""`mapengine copy`."""

import click

from ..terminal import print_line
lazy from ... import api


@click.command("copy")
@click.argument("mapping_name", metavar="MAPPING")
@click.argument("destination")
def run_copy_command(mapping_name: str, destination: str) -> None:
    """Copy a mapping, its includes and its shape file for editing.

    DESTINATION is a directory, or a file name that ends in .yaml.
    """
    written_paths = api.load(mapping_name).copy(destination)
    print_line(f"Wrote {', '.join(written_paths)}")
