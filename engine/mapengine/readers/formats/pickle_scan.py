"""Scans a pickle's opcodes with RE2, so that an ordinary pickle skips the slower check in `runtime/pickles.py`."""

import pickle
import re
from typing import Any

from ...redaction.regex_backend import compile_pattern
from ...runtime.pickles import unpickle

# A length byte, followed by that many bytes. Nested like this, the automaton has one state for each length.
_LENGTH_PREFIXED = "(?:" * 255 + r"\xff" + "".join(rf".|\x{length:02x})" for length in range(254, -1, -1))
# A run of the opcodes that protocols 4 and 5 commonly use, with their arguments. It stops at a long string or a tuple.
_COMMON_OPCODES = (
    r"(?s)(?:"
    r"[\x94(}\])NuesabR\x81\x88\x89\x8f-\x93]"  # no argument
    r"|[hK\x80]."  # BINGET, BININT1, PROTO
    rf"|[\x8cC\x8a]{_LENGTH_PREFIXED}"  # SHORT_BINUNICODE, SHORT_BINBYTES, LONG1
    r"|M.."  # BININT2
    r"|[Jj]...."  # BININT, LONG_BINGET
    r"|[G\x95].{8}"  # BINFLOAT, FRAME
    r")*"
)
# A tuple that is not immediately wrapped in another tuple, or repeated by reference.
_SIMPLE_TUPLE = re.compile(rb"(?s)[\x85-\x87t](?!\x94?(?:\x85|(?:h.|j....)++[\x85-\x87t]\x94?[hj]))")
# Fewer tuples cannot nest deeply enough to overflow the stack.
_MAX_TUPLE_COUNT = 20_000
_LENGTH_BYTES = 4


def scan_and_unpickle(content: bytes) -> Any:
    return unpickle(content, has_only_common_opcodes)


def has_only_common_opcodes(content: bytes) -> bool:
    """Return True if the pickle is complete, and has no opcode sequence that could exhaust the unpickler."""
    match_common_opcodes = compile_pattern(_COMMON_OPCODES).match
    offset = 0
    tuple_count = 0
    while offset < len(content) and tuple_count < _MAX_TUPLE_COUNT:
        offset = match_common_opcodes(content, offset).end()
        opcode = content[offset : offset + 1]
        if opcode in (pickle.BINUNICODE, pickle.BINBYTES):
            data_offset = offset + 1 + _LENGTH_BYTES
            offset = data_offset + int.from_bytes(content[offset + 1 : data_offset], "little")
        elif _SIMPLE_TUPLE.match(content, offset):
            offset += 1
            tuple_count += 1
        else:
            return opcode == pickle.STOP
    return False
