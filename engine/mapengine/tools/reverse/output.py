"""Writes the source files of a reversal to an output directory."""

from ...diagnostics import Problem, deduplicate_problems
from ...runtime.codes import Code
from ...writers.output_directory import open_output_directory
from ...writers.provenance import Provenance
from .reversal import Reversal
from .source_files import encode_source_file


def write_reversal(reversal: Reversal, directory: str, mapping_name: str, input_roots: list[str]) -> None:
    """Write the files of `reversal` under `directory`, and record in it which were replaced or renamed.

    `input_roots` has the provenance of each reversed document, in order.
    """
    files = []
    with open_output_directory(directory, f"reverse of {mapping_name}", are_inputs=True) as output_directory:
        for path, lines in reversal.encoded_files.items():
            provenance = Provenance(input_roots, {"": {input_roots[reversal.document_index_by_path[path]]}})
            files.append(output_directory.add_file(path, encode_source_file(path, lines), provenance))
        output_directory.commit()
    reversal.replaced = [file.name for file in files if file.replaced]
    message = "A file from another input already has this path, so this one was written to a numbered directory."
    reversal.notes += deduplicate_problems(
        Problem(message, location=file.name, code=Code.PATH_COLLISION)
        for file in files
        if file.name != file.requested_name
    )
