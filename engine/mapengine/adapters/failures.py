"""Explains a failure of an adapter's code by its traceback, which spares the package a traced copy of that code."""

import ast
import linecache
import re
from collections.abc import Callable
from functools import partial
from traceback import extract_tb, walk_tb
from typing import Any
from weakref import WeakSet

from ..compiler.linking import FunctionKind, LinkedModule
from ..executor.context import RuntimeContext
from ..executor.rows import find_records
from ..ir.rules import Rule
from ..redaction import collect_secrets, redact
from ..runtime.codes import Code
from ..runtime.errors import AlreadyReportedError, BadValue, NullResultError
from ..runtime.values import NO_VALUE

# Once a table is missing, further failures may only follow from that.
_lacking_rows: WeakSet[RuntimeContext] = WeakSet()


def explaining(module: LinkedModule) -> LinkedModule:
    return module._replace(functions={key: partial(_again, *key, each) for key, each in module.functions.items()})


def _again(
    role: FunctionKind, rule: Rule, function: Callable[..., Any], engine: RuntimeContext, *arguments: Any
) -> Any:
    assert engine.trace
    with engine.trace.rule(rule):
        try:
            return function(engine, *arguments)
        except AlreadyReportedError:
            raise
        except Exception as error:
            raise (
                AlreadyReportedError if engine in _lacking_rows else _explained(error, function.__code__.co_filename)
            ) from None
    if role is not FunctionKind.ROWS:
        return None
    _lacking_rows.add(engine)
    return []


def _explained(error: Exception, file: str) -> BadValue:
    steps = zip(walk_tb(error.__traceback__), extract_tb(error.__traceback__), strict=True)
    ours = [(frame.f_locals, at) for (frame, _), at in steps if at.filename == file]
    at = ours[-1][1]
    span = ast.Pass(
        lineno=at.lineno or 0, col_offset=at.colno or 0, end_lineno=at.end_lineno, end_col_offset=at.end_colno
    )
    code = " ".join((ast.get_source_segment("".join(linecache.getlines(file)), span) or at.line or "").split())

    if isinstance(error, BadValue):
        bad = error
        if isinstance(error, NullResultError):
            argument = re.sub(r"^require_non_null[(] ?(.*?) ?[)]$", lambda call: call[1], code)
            bad.message = f"`{argument}` is null."
    elif isinstance(error, KeyError):
        bad = BadValue(f"`{code}` is absent.", code=Code.FIELD_ABSENT, path=error.args)
    else:
        bad = BadValue(f"`{code}` failed: {str(error) or type(error).__name__}.", code=Code.VALUE_INVALID)
    bad.hint = f"{bad.hint} The error occurred at line {at.lineno} of conversion.py.".lstrip()

    # The record that the code names, or else the innermost.
    names = {name: value for variables, _ in ours for name, value in variables.items()}
    values = [*map(names.get, re.findall(r"\w+", code)), *reversed(names.values())]
    records = [record for value in values for record in find_records(value)]
    bad.record = bad.record or next(iter(records), None)
    # The value has left its key behind, so the records say whether it is a credential.
    if bad.value is not NO_VALUE:
        bad.value = redact(bad.value, secrets=collect_secrets(records, is_settings=False))
    return bad
