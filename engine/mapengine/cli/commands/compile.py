"""`mapengine compile`."""

import click

lazy from ... import api


@click.command("compile")
@click.argument("mapping_name", metavar="MAPPING")
def run_compile_command(mapping_name: str) -> None:
    """Print a mapping's execution plan and generated Python code."""
    click.echo(api.load(mapping_name).python, nl=False)
