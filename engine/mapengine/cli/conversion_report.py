"""Formats the report of a conversion for the terminal."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..diagnostics import format_count, format_display_path, preview_value
from ..executor.report import DocumentReport, Report, ReportCount, TotalCheck
from .terminal import format_truncated_list

_MAX_LISTED_DOCUMENTS = 40
_MAX_LISTED_MASKED_PATHS = 40
_MAX_LISTED_NEW_FIELDS = 6
# From this magnitude on, a float is printed in full, because four significant digits would need an exponent.
_MIN_UNROUNDED_FLOAT = 1000


def format_report(report: Report, output_directory: str) -> Iterator[str]:
    """Yield the lines of `report`. Empty sections are omitted."""
    display_directory = format_display_path(os.path.join(output_directory, ""))
    yield f"Wrote {format_count(len(report.documents), 'file')} to {display_directory}"
    yield from _format_documents(report.documents)
    if report.skipped:
        yield "Skipped"
        for skipped in report.skipped:
            yield from _format_skipped(skipped)
    if report.flagged:
        yield "Flagged"
        for flagged in report.flagged:
            yield f"  {format_count(flagged.count, 'item')} with the flag `{flagged.subject}`: {flagged.reason}"
    if report.new_fields:
        yield "New input fields (run `mapengine check` to see how each is handled)"
        for source, paths in report.new_fields.items():
            yield f"  in source `{source}`: {format_truncated_list(paths, _MAX_LISTED_NEW_FIELDS)}"
    if report.masked:
        yield "Masked credentials or private names"
        yield from _format_masked_paths(report.masked_paths)


def _format_documents(documents: list[DocumentReport]) -> Iterator[str]:
    """Yield the lines of the first documents, and of any later one that was renamed or has a mismatched total."""
    omitted_documents = []
    for index, document in enumerate(documents):
        has_mismatch = not all(total.matches for total in document.totals)
        if index < _MAX_LISTED_DOCUMENTS or document.requested_name or has_mismatch:
            yield f"  {_format_document_name(document)}"
            yield from (f"    {line}" for line in _format_document_details(document))
        else:
            omitted_documents.append(document)
    if omitted_documents:
        replaced_count = sum(document.replaced for document in omitted_documents)
        yield f"  … and {len(omitted_documents):,} more ({replaced_count:,} replaced). Use --json to list them."


def _format_document_name(document: DocumentReport) -> str:
    text = document.name
    if document.replaced:
        text += " (replaced)"
    if document.requested_name:
        text += f" (renamed, because {document.requested_name} already exists from another input)"
    return text


def _format_document_details(document: DocumentReport) -> Iterator[str]:
    if document.counts:
        yield _format_item_counts(document)
    for name, value in document.details.items():
        yield f"{name}: {value if isinstance(value, str) else _format_value(value)}"
    for total in document.totals:
        yield _format_total(total)
    for unchecked_total in document.not_compared:
        yield f"{unchecked_total.name}: not compared with the source. {unchecked_total.reason}"
    if document.has_verdicts and not document.totals and not document.not_compared:
        yield "Not compared with the source: the mapping declares no `totals`."


def _format_item_counts(document: DocumentReport) -> str:
    """Return "2 test cases" or, for a document with verdicts, "6 results: 4 passed, 1 failed, 1 unscored"."""
    parts = []
    for name, count in document.counts.items():
        label = name.replace("_", " ")
        parts.append(f"1 {label.removesuffix('s')}" if count == 1 else f"{count:,} {label}")
    if document.has_verdicts:
        return f"{parts[0]}: {', '.join(parts[1:])}"
    return ", ".join(parts)


def _format_total(total: TotalCheck) -> str:
    status = "✓" if total.matches else f"(warning: {total.mismatch_reason})"
    source_value = _format_value(total.source)
    return f"{total.name}: {source_value} in the source, {_format_value(total.actual)} in the output {status}"


def _format_value(value: Any) -> str:
    if isinstance(value, float) and abs(value) < _MIN_UNROUNDED_FLOAT:
        return f"{value:.4g}"
    return preview_value(value)


def _format_skipped(skipped: ReportCount) -> Iterator[str]:
    subject = format_count(skipped.count, skipped.unit)
    if skipped.subject:
        subject += f" in source `{skipped.subject}`"
    yield f"  {subject}: {skipped.reason}"
    if skipped.example and skipped.count > 1:
        yield f"    {skipped.example} and {skipped.count - 1:,} more"
    elif skipped.example:
        yield f"    {skipped.example}"


def _format_masked_paths(masked_paths: dict[str, int]) -> Iterator[str]:
    for path, count in islice(masked_paths.items(), _MAX_LISTED_MASKED_PATHS):
        yield f"  {format_count(count, 'value')} at {path}"
    omitted_count = len(masked_paths) - _MAX_LISTED_MASKED_PATHS
    if omitted_count > 0:
        yield f"  … and {format_count(omitted_count, 'more path')}. Use --json to list them."
