"""A mapping's functions of single records. Each call is a conversion that must give exactly one item."""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from typing import Any

from ..diagnostics import DataError, Problem, format_count
from ..ir.mapping import EntryPoint, MappingSpec
from ..runtime.codes import Code
from ..runtime.validation import Document
from .conversion import Conversion

# Called with the name of an entry point, its arguments by name, and the mapping's parameters.
EntryPointCaller = Callable[[str, dict[str, Any], Any], Document]


def build_entry_function(entry_point: EntryPoint, call_entry_point: EntryPointCaller) -> Callable[..., Document]:
    """Return a function with the name, the signature and the docstring of `entry_point`."""
    signature = Signature(
        [
            *(Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in entry_point.takes),
            *(Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=None) for name in entry_point.may_take),
            Parameter("params", Parameter.KEYWORD_ONLY, default=None),
        ]
    )

    def convert_records(*positional: Any, **keywords: Any) -> Document:
        arguments = signature.bind(*positional, **keywords).arguments
        params = arguments.pop("params", None)
        return call_entry_point(entry_point.name, arguments, params)

    convert_records.__name__ = convert_records.__qualname__ = entry_point.name
    convert_records.__doc__ = entry_point.note
    convert_records.__signature__ = signature  # type: ignore[attr-defined]
    return convert_records


def group_arguments_by_source(
    spec: MappingSpec, entry_point: EntryPoint, arguments: dict[str, Any]
) -> dict[str, list[Any]]:
    """Return the records or paths for each source. Raises DataError if a required one is missing."""
    inputs: dict[str, list[Any]] = {}
    for name, source_name in (entry_point.takes | entry_point.may_take).items():
        argument = arguments.get(name)
        path_attribute = spec.sources[source_name].path_attribute
        if path_attribute and isinstance(argument, Mapping):
            # Without the files beside it, the record would look like a run that produced nothing.
            argument = argument.get(path_attribute)
            if not argument:
                raise _make_argument_error(entry_point, f"`{name}` needs `{path_attribute}`, the path of its files.")
        if argument is not None:
            inputs.setdefault(source_name, []).append(argument)
        elif name in entry_point.takes:
            raise _make_argument_error(entry_point, f"`{name}` must be a record, not None.")
    return inputs


def extract_single_item(entry_point: EntryPoint, conversion: Conversion) -> Document:
    """Return the one item of the entry point's output. Raises DataError if there are none or several."""
    target = conversion.program.targets[entry_point.gives]
    items = []
    for document in conversion.documents:
        if document.output_name == entry_point.gives:
            data = document.to_data()
            items += [(item, data) for list_key in document.arrays for item in data[list_key]]
    if len(items) == 1:
        return target.detach_item(*items[0])
    if items:
        hint = "Pass one record for each argument, all of the same task."
    else:
        hint = " ".join(f"Skipped: {line.reason}" for line in conversion.build_report().skipped)
    message = f"These records give {format_count(len(items), target.item_noun)}, expected 1."
    label = f"entry_points.{entry_point.name}"
    raise DataError([Problem(message, entry_point.span, label, hint=hint, code=Code.ENTRY_POINT_ITEM_COUNT)])


def _make_argument_error(entry_point: EntryPoint, message: str) -> DataError:
    return DataError([Problem(message, location=entry_point.name, code=Code.ENTRY_POINT_ARGUMENT)])
