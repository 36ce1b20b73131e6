"""Declarative mappings: one YAML file converts data, checks itself, and renders its own docs."""

# The imports are lazy, so that the command line can handle Ctrl-C before any of them runs.
lazy from .api import Mapping, detect, load, transform
lazy from .compiler.query import search
lazy from .converter import Converted, read
lazy from .diagnostics import DataError, MapengineError, MappingError, Problem
lazy from .drift.findings import CheckReport, Finding
lazy from .executor.report import Report
lazy from .runtime.codes import Code
lazy from .runtime.errors import BadValue

__all__ = [
    "BadValue",
    "CheckReport",
    "Code",
    "Converted",
    "DataError",
    "Finding",
    "MapengineError",
    "Mapping",
    "MappingError",
    "Problem",
    "Report",
    "detect",
    "load",
    "read",
    "search",
    "transform",
]
