"""`mapengine diff`."""

import os
from typing import Any

import click

from ..options import Paths, add_input_options, resolve_paths
from ..progress import ProgressDisplay
from ..terminal import print_line
lazy from ... import api, catalog


@click.command("diff")
@click.argument("old_name", metavar="OLD")
@click.argument("new_name", metavar="NEW")
@add_input_options
@click.option(
    "--was", multiple=True, callback=resolve_paths, metavar="PATH", help="Input for OLD. Default: the same as for NEW."
)
def run_diff_command(old_name: str, new_name: str, paths: Paths, **options: Any) -> None:
    """Compare the rules and the output of two mappings.

    NEW is a mapping. OLD is a mapping, or a git revision of NEW.
    """
    new_mapping = api.load(new_name)
    if os.path.isfile(old_name) or old_name in catalog.list_bundled_mappings():
        old_mapping = api.load(old_name)
    else:
        old_mapping = new_mapping.at_revision(old_name)
    with ProgressDisplay() as progress:
        text = new_mapping.diff(old_mapping, *paths, progress=progress, **options)
    print_line(text.rstrip())
