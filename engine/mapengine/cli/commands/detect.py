"""`mapengine detect`."""

import click

from ..options import Paths
from ..terminal import ExitStatus, format_source_counts, print_line
lazy from ... import api


@click.command("detect")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
def run_detect_command(paths: Paths) -> ExitStatus:
    """List the bundled mappings that match the input, best first."""
    counts_by_mapping = api.detect(*paths)
    if not counts_by_mapping:
        print_line("No bundled mapping matches this input. Run `mapengine init` to generate a new one.", stderr=True)
        return ExitStatus.FAILURE
    name_width = max(map(len, counts_by_mapping))
    for name, counts in counts_by_mapping.items():
        print_line(f"{name:<{name_width}}  matching paths, by source: {format_source_counts(counts)}")
    return ExitStatus.SUCCESS
