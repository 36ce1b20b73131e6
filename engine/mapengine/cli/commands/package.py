"""`mapengine package`."""

import os
from typing import Any

import click

from ..terminal import print_line
lazy from ... import api


@click.command("package")
@click.argument("mapping_name", metavar="MAPPING")
@click.option(
    "-o", "--out", "parent_directory", required=True, metavar="DIR", help="Directory to create the package in."
)
@click.option("--license", default="", metavar="SPDX", help="SPDX identifier of its license, such as Apache-2.0.")
@click.option("--license-file", default="", metavar="FILE", help="License text to copy to LICENSE.")
@click.option(
    "--framework",
    multiple=True,
    metavar="REQUIREMENT",
    help="Optional dependency that installs the source's own code, such as 'tool>=1.2,<2'.",
)
@click.option(
    "--test-input", multiple=True, metavar="PATH", help="Input for its tests. Default: a minimal part of the sample."
)
@click.option(
    "--engine", metavar="REQUIREMENT", help="Depend on this mapengine requirement instead of vendoring the runtime."
)
def run_package_command(mapping_name: str, parent_directory: str, **options: Any) -> None:
    """Generate a standalone EvalPort adapter package."""
    package_directory = api.load(mapping_name).package(parent_directory, **options)
    print_line(f"Wrote {os.path.join(package_directory, '')}")
