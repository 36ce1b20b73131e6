"""The section "What goes in and comes out": the input files, the output documents and the parameters."""

from collections import defaultdict
from collections.abc import Iterator

from ...diagnostics import preview_value
from ...ir.sources import Source
from ..blocks import Block, Paragraph, ReviewRow, TableBlock
from ..context import ReviewContext
from ..english.names import format_type_name
from ..english.sentences import describe_clauses, describe_requirement
from ..entries import FieldEntry
from ..markup import format_code, format_code_series


def build_overview(context: ReviewContext) -> Iterator[Block]:
    files_by_type: dict[str, list[str]] = defaultdict(list)
    for source in context.spec.sources.values():
        if not source.skip:
            files_by_type[format_type_name(source)].append(_describe_files(source))
    yield TableBlock(["In", "From"], [ReviewRow([type_name, files]) for type_name, files in files_by_type.items()])
    for document in context.documents:
        description = document.note or _describe_document_count(context, document)
        yield Paragraph(description, lead=f"Out: {context.format_document_title(document)}.")
    if context.spec.params:
        rows = [
            ReviewRow([format_code(name), format_code(preview_value(parameter.default, name)), parameter.note])
            for name, parameter in context.spec.params.items()
        ]
        yield TableBlock(["Parameter", "Default", "Meaning"], rows)


def _describe_files(source: Source) -> str:
    patterns = [pattern for pattern in source.holds or source.patterns if pattern not in source.legacy_layouts]
    description = format_code_series((pattern.display_text for pattern in patterns), "or")
    if source.holds:
        description = f"A folder with {description}"
    elif source.is_directory:
        description = f"The folder {description}"
    return f"{description}. {source.note}" if source.note else description


def _describe_document_count(context: ReviewContext, document: FieldEntry) -> str:
    requirement = describe_requirement(document.condition, context.phrases)
    count = describe_clauses(document.clauses, context.phrases) or ["One."]
    return " ".join(requirement + count)
