"""`mapengine explain`."""

from typing import Any

import click

from ..options import Paths, add_input_options
from ..progress import ProgressDisplay
from ..terminal import print_line
lazy from ... import api


@click.command("explain")
@click.argument("mapping_name", metavar="MAPPING")
@add_input_options
@click.option("--id", required=True, metavar="ID", help="Id of the output record.")
@click.option("--field", default="", metavar="FIELD", help="Show only this output field.")
def run_explain_command(mapping_name: str, paths: Paths, **options: Any) -> None:
    """Trace each value of an output record to its rule and input."""
    with ProgressDisplay() as progress:
        text = api.load(mapping_name).explain(*paths, progress=progress, **options)
    print_line(text.rstrip())
