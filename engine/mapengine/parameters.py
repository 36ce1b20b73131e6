"""Validates the caller's parameter values and encodings, and applies the mapping's defaults."""

from collections.abc import Collection, Mapping
from typing import Any

from .common.json_codec import decode_json
from .diagnostics import MappingError, Problem, preview_value
from .ir.mapping import MappingSpec
from .runtime.codes import Code
from .runtime.errors import suggest_name
from .runtime.values import add_article, get_json_type

# In a dict of encodings by source, the key of the encoding for all other sources.
_ALL_SOURCES = ""


def resolve_params(spec: MappingSpec, overrides: Mapping[str, Any], for_sample: bool) -> dict[str, Any]:
    """Return every parameter's value: from `overrides`, else its sample value if `for_sample`, else its default.

    A command line supplies only strings, so a string is parsed as JSON if the default has another type.
    Raises MappingError for unknown names and for values whose type differs from the default's.
    """
    params = {name: param.sample if for_sample else param.default for name, param in spec.params.items()}
    problems = []
    for name, value in overrides.items():
        if name not in spec.params:
            problems.append(_build_unknown_parameter_problem(name, spec.params))
            continue
        params[name] = value
        expected_type = get_json_type(spec.params[name].default)
        if expected_type == "null":
            continue
        if isinstance(value, str) and expected_type != "string":
            params[name] = _parse_json_or_keep(value)
        if get_json_type(params[name]) != expected_type:
            message = f"The parameter `{name}` must be {add_article(expected_type)}."
            problems.append(Problem(message, value=preview_value(value, name), code=Code.PARAMETER_TYPE))
    if problems:
        raise MappingError(problems)
    return params


def _build_unknown_parameter_problem(name: str, declared_names: Collection[str]) -> Problem:
    if declared_names:
        hint = suggest_name(name, declared_names) or f"Its parameters are: {', '.join(declared_names)}."
    else:
        hint = "It declares no parameters."
    return Problem(f"The mapping has no parameter `{name}`.", hint=hint, code=Code.UNKNOWN_PARAMETER)


def _parse_json_or_keep(text: str) -> Any:
    try:
        return decode_json(text.encode(errors="replace"))
    except (ValueError, RecursionError):
        return text


def resolve_encodings(sources: Collection[str], requested: str | dict[str, str]) -> dict[str, str]:
    """Return the encoding of each source that has one. `requested` is one encoding, or a dict of them by source.

    Raises MappingError for an unknown source or encoding.
    """
    encodings = {_ALL_SOURCES: requested} if isinstance(requested, str) else requested
    for source, encoding in encodings.items():
        if source != _ALL_SOURCES and source not in sources:
            message = f"Cannot set the encoding of `{source}`: the mapping has no such source."
            raise MappingError([Problem(message, hint=suggest_name(source, sources), code=Code.INVALID_OPTION)])
        validate_encoding(encoding)
    default_encoding = encodings.get(_ALL_SOURCES, "")
    resolved = {source: encodings.get(source, default_encoding) for source in sources}
    return {source: encoding for source, encoding in resolved.items() if encoding}


def validate_encoding(encoding: str) -> None:
    """Raise MappingError unless `encoding` is empty or the name of a text encoding."""
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        hint = "Use the name of a Python codec, such as cp1252 or utf-16."
        raise MappingError([Problem(f"Unknown encoding `{encoding}`.", hint=hint, code=Code.INVALID_OPTION)]) from None
