"""Compiles byte patterns with RE2, whose search time is linear in the input size.

No other module of this package imports RE2. Their patterns have the same meaning in `re`.
"""

from functools import cache
from typing import Any

import re2


@cache
def compile_pattern(pattern: str) -> Any:
    """Return a compiled pattern that matches bytes and has the interface of `re.Pattern`."""
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # the input can contain lone surrogates, which are invalid UTF-8
    return re2.compile(pattern.encode(), options)
