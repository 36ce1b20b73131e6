"""`mapengine list`."""

import click

from ..terminal import print_line
lazy from ... import api, catalog
lazy from ...diagnostics import MappingError


@click.command("list")
def run_list_command() -> None:
    """List the bundled mappings."""
    paths_by_name = catalog.list_bundled_mappings()
    name_width = max(map(len, paths_by_name), default=0)
    for name, path in paths_by_name.items():
        try:
            title = api.load(path).title
        except MappingError as error:
            title = f"(invalid: {error.problems[0].message})"
        print_line(f"{name:<{name_width}}  {title}")
