"""The standards that output documents can be held to: EvalPort, a JSON Schema, or none."""

from ..diagnostics import Problem
from ..ir.outputs import Output
from ..runtime.codes import Code
from ..runtime.errors import suggest_name
from .base import Target
from .evalport import input_validation  # noqa: F401  # Importing it registers the function `is_evalport`.
from .evalport.documents import ResultSetTarget, SuiteTarget
from .evalport.macros import RESULT_SET, SUITE, EvalPortMacroExpander

MACRO_EXPANDER = EvalPortMacroExpander()

_TARGET_CLASSES = {"": Target, "none": Target, SUITE: SuiteTarget, RESULT_SET: ResultSetTarget}
_FORMAT_TITLES = {"json": "JSON", "jsonl": "JSON Lines", "csv": "CSV", "yaml": "YAML"}


def create_target(output: Output, problems: list[Problem]) -> Target:
    """Return the target that `output` names. If it is unusable, add to `problems` and return the permissive one."""
    target = _instantiate_target(output, problems)
    if type(target) is Target:
        target.title = _FORMAT_TITLES.get(output.format, target.title)
    target.suffix = target.suffix.removesuffix("json") + output.format
    output.list_key = target.list_key
    target.configure_for_output(output)
    return target


def _instantiate_target(output: Output, problems: list[Problem]) -> Target:
    if output.target in _TARGET_CLASSES:
        return _TARGET_CLASSES[output.target]()

    if not output.target.lower().endswith(".json"):
        message = f"Unknown target `{output.target}`."
        hint = suggest_name(output.target, _TARGET_CLASSES)
        hint = hint or f"Use {SUITE}, {RESULT_SET}, or the path of a JSON Schema file that ends in .json."
        problems.append(Problem(message, output.target_span, hint=hint, code=Code.UNKNOWN_TARGET))
        return Target()

    from .json_schema import SchemaTarget

    try:
        return SchemaTarget(output.target, output.target_span.file)
    except ValueError as error:
        message = f"Cannot load the target schema: {error}."
        problems.append(Problem(message, output.target_span, code=Code.INVALID_TARGET_SCHEMA))
        return Target()
