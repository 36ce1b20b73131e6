"""Parses the entries under `entry_points`."""

import keyword
import re
from collections.abc import Collection

from ..diagnostics import SourceSpan
from ..ir.mapping import EntryPoint
from ..runtime.codes import Code
from ..runtime.errors import suggest_name
from .context import ParseContext
from .yaml_nodes import YamlNode, list_members

_PYTHON_NAME = re.compile(r"[a-z][a-z0-9_]*")
# Every generated function has this argument.
_RESERVED_ARGUMENT = "params"


class EntryPointParser:
    """The sources, outputs and parameters of the mapping must be parsed first."""

    def __init__(self, context: ParseContext) -> None:
        self._context = context
        self._spec = context.spec

    def parse_entry_point(self, block: YamlNode, name: str, span: SourceSpan) -> EntryPoint:
        self._check_python_name(name, span)
        self._check_arguments(block)
        if "gives" in block:
            outputs = self._spec.outputs.values()
            list_outputs = [output.name for output in outputs if len(output.streamed_lists) == 1 or output.target]
            self._check_reference(block["gives"].text, block["gives"].span, "output with one list", list_outputs)
        for parameter_name, _, parameter_span in list_members(block.get("params")):
            self._check_reference(parameter_name, parameter_span, "parameter", self._spec.params)
        return EntryPoint(
            name=name,
            span=span,
            takes=block.get_json_value("takes", {}),
            may_take=block.get_json_value("may_take", {}),
            gives=block.get_text("gives"),
            params=block.get_json_value("params", {}),
            note=block.get_text("note"),
        )

    def _check_arguments(self, block: YamlNode) -> None:
        required_arguments = block.get("takes")
        if required_arguments and not required_arguments.members and not required_arguments.is_incomplete:
            message = "`takes` must have at least one argument."
            self._context.report_error(Code.KEY_VALUE_INVALID, message, required_arguments.span)
        sources = self._spec.sources.values()
        record_sources = [source.name for source in sources if not source.is_directory and not source.skip]
        used_names = {_RESERVED_ARGUMENT}
        for name, source_node, span in [*list_members(required_arguments), *list_members(block.get("may_take"))]:
            self._check_python_name(name, span)
            if name in used_names:
                self._context.report_error(Code.DUPLICATE_NAME, f"The function already has an argument `{name}`.", span)
            used_names.add(name)
            self._check_reference(source_node.text, source_node.span, "source of records", record_sources)

    def _check_python_name(self, name: str, span: SourceSpan) -> None:
        if not _PYTHON_NAME.fullmatch(name) or keyword.iskeyword(name):
            message = f"`{name}` is not a valid name for a Python function or argument."
            hint = "Start with a-z, continue with a-z, digits and `_`, and avoid Python keywords."
            self._context.report_error(Code.NAME_INVALID, message, span, hint)

    def _check_reference(self, name: str, span: SourceSpan, description: str, valid_names: Collection[str]) -> None:
        if name not in valid_names:
            hint = suggest_name(name, valid_names) or f"Available: {', '.join(valid_names) or 'none'}."
            message = f"The mapping has no {description} named `{name}`."
            self._context.report_error(Code.UNKNOWN_NAME, message, span, hint)
