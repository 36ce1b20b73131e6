"""`mapengine schema`."""

import click

from ..terminal import print_json
lazy from ...parser.json_schema import build_json_schema
lazy from ...targets import MACRO_EXPANDER


@click.command("schema")
def run_schema_command() -> None:
    """Print the JSON Schema of mapping files, for editor validation."""
    print_json(build_json_schema(MACRO_EXPANDER.sections))
