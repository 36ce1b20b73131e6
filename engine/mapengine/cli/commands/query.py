"""`mapengine query`."""

import click

from ..options import encoding_option
from ..terminal import print_json, print_line
lazy from ...compiler.query import compile_query, run_query
lazy from ...converter import read, resolve_input_paths
lazy from ...diagnostics import format_count
lazy from ...redaction import Redactor, infer_secrets


@click.command("query")
@click.argument("expression")
@click.argument("file")
@encoding_option
def run_query_command(expression: str, file: str, encoding: str) -> None:
    """Evaluate a mapping expression on a file.

    A file with several records, such as JSON Lines or CSV, is read as a list.
    """
    with resolve_input_paths([file]) as (path,):
        content = read(path, encoding)
        result = run_query(compile_query(expression, is_mapping=True), content)
        # The result can hold a credential without its key, so the secrets come from the whole file.
        redactor = Redactor(infer_secrets(content))
        print_json(redactor.redact(result))
    if redactor.counts:
        masked_count = format_count(redactor.counts.total(), "value")
        print_line(f"Masked credentials or private names in {masked_count}.", stderr=True)
