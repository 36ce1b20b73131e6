"""The command group. To add a command, create a module named after it, and list it here.

A command parses its options, calls the API and prints. It may return an `ExitStatus`. It imports the engine lazily,
so that each command loads only what it uses.
"""

import click

from .apply import run_apply_command
from .check import run_check_command
from .compile import run_compile_command
from .copy import run_copy_command
from .detect import run_detect_command
from .diff import run_diff_command
from .docs import run_docs_command
from .explain import run_explain_command
from .init import run_init_command
from .list import run_list_command
from .package import run_package_command
from .query import run_query_command
from .reverse import run_reverse_command
from .schema import run_schema_command

commands = click.Group(
    commands=[
        run_apply_command,
        run_check_command,
        run_compile_command,
        run_copy_command,
        run_detect_command,
        run_diff_command,
        run_docs_command,
        run_explain_command,
        run_init_command,
        run_list_command,
        run_package_command,
        run_query_command,
        run_reverse_command,
        run_schema_command,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    help="""Convert data with a YAML mapping, detect schema drift, and render the mapping's documentation.

    MAPPING is a file, or the name of a bundled mapping (see `mapengine list`). PATH is a file, a directory, or - for
    standard input. Without PATH, a command uses the mapping's sample input.
    """,
)
click.version_option(package_name="mapengine")(commands)
