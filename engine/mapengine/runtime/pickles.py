"""Loads a pickle as inert data. Nothing that it names is imported or called: every global becomes a stub class."""

import datetime
import io
import pickle
import pickletools
import struct
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from . import limits
from .normalization import OpaqueObject

# The `struct` format character of each NumPy type code.
_STRUCT_FORMATS = {
    "b1": "?",
    "f2": "e",
    "f4": "f",
    "f8": "d",
    "i1": "b",
    "i2": "h",
    "i4": "i",
    "i8": "q",
    "u1": "B",
    "u2": "H",
    "u4": "I",
    "u8": "Q",
}
# The state of a `date` has no time fields.
_DATE_STATE_BYTES = 4
# The high bit of a `datetime`'s month byte holds its `fold`.
_MONTH_MASK = 0x7F

# The number of values in a tuple with references expanded, and its depth. Any other value has (1, 1).
_Extent = tuple[int, int]


def unpickle(content: bytes, is_within_limits: Callable[[bytes], bool] | None = None) -> Any:
    """Return the pickled value, with an OpaqueObject for each instance. A damaged pickle can raise any exception.

    Checking the limits takes twenty times as long as loading, so it is skipped if the faster test `is_within_limits`
    returns True.
    """
    if is_within_limits is None or not is_within_limits(content):
        _check_limits(content)
    return _InertUnpickler(io.BytesIO(content)).load()


class _InertUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        return _make_stub_class(module, name)


class _ObjectStub(OpaqueObject):
    """Accepts every operation that an unpickler performs on an instance, and records its arguments and state."""

    def __new__(cls, *arguments: Any, **_: Any) -> Any:
        instance = super().__new__(cls)
        instance.arguments = arguments
        return instance

    def __init__(self, *_: Any, **__: Any) -> None:
        """Ignore the arguments, which `dict.__init__` would reject."""

    def __call__(self, *arguments: Any) -> Any:
        return _ObjectStub(*arguments)

    def __setstate__(self, state: Any) -> None:
        has_slots = type(state) is tuple and len(state) == 2 and isinstance(state[1], dict)
        parts = state if has_slots else [state]
        for part in parts:
            if isinstance(part, dict):
                # Pydantic stores a model's fields under `__dict__`.
                self.update(part["__dict__"] if isinstance(part.get("__dict__"), dict) else part)
            elif part is not None:
                self["state"] = part

    def extend(self, items: Any) -> None:
        if not self.arguments or type(self.arguments[0]) is not list:
            self.arguments = ([],)
        self.arguments[0].extend(items)

    def append(self, item: Any) -> None:
        self.extend([item])

    add = append


class _EmptyObjectStub(_ObjectStub):
    """An object whose arguments are classes, not data, such as a `defaultdict`."""

    def to_value(self) -> Any:
        return {}


class _ArrayStub(_ObjectStub):
    def __setstate__(self, state: Any) -> None:
        """Discard the elements."""

    def to_value(self) -> Any:
        return "<array>"


class _PathStub(_ObjectStub):
    def to_value(self) -> Any:
        parts = [part.replace("\\", "/") for part in self.arguments if isinstance(part, str)]
        return "/".join(parts).replace("//", "/")


class _DatetimeStub(_ObjectStub):
    def to_value(self) -> Any:
        state = _decode_bytes(self.arguments[0])
        date = datetime.date(int.from_bytes(state[:2]), state[2] & _MONTH_MASK, state[3])
        if len(state) == _DATE_STATE_BYTES:
            return date
        hour, minute, second = state[4:7]
        microsecond = int.from_bytes(state[7:10])
        time_zone = _decode_time_zone(self.arguments[1]) if len(self.arguments) > 1 else None
        return datetime.datetime.combine(date, datetime.time(hour, minute, second, microsecond, time_zone))


class _NumpyScalarStub(_ObjectStub):
    def to_value(self) -> Any:
        dtype = self.arguments[0]
        data = _decode_bytes(self.arguments[1])
        type_code = dtype.arguments[0]
        is_big_endian = dtype["state"][1] == ">"
        if type_code.startswith("U"):
            return data.decode("utf-32-be" if is_big_endian else "utf-32-le").rstrip("\0")
        if type_code not in _STRUCT_FORMATS:
            return f"<numpy {type_code}>"
        byte_order = ">" if is_big_endian else "<"
        return struct.unpack(byte_order + _STRUCT_FORMATS[type_code], data)[0]


def _decode_bytes(value: Any) -> bytes:
    """Return a pickled bytes value. Before protocol 3, it is stored as a call that encodes a Latin-1 string."""
    return value if isinstance(value, bytes) else str.encode(value.arguments[0], "latin-1")


def _decode_time_zone(stub: Any) -> datetime.tzinfo | None:
    """Return the named time zone or the fixed offset that `stub` stands for, or None."""
    first_argument = next(iter(getattr(stub, "arguments", ())), None)
    if isinstance(first_argument, str):
        import zoneinfo

        return zoneinfo.ZoneInfo(first_argument)
    if isinstance(first_argument, _ObjectStub):
        return datetime.timezone(datetime.timedelta(*first_argument.arguments))
    return None


@lru_cache(maxsize=1024)
def _make_stub_class(module: str, name: str) -> type:
    return type(name, (_select_stub_base(module, name),), {"__module__": module})


def _select_stub_base(module: str, name: str) -> type:
    package = module.partition(".")[0]
    match package, name:
        case "datetime", "datetime" | "date":
            return _DatetimeStub
        case "pathlib", _:
            return _PathStub
        case "numpy", "scalar":
            return _NumpyScalarStub
        case "numpy", "_reconstruct" | "_frombuffer":
            return _ArrayStub
        case _, "defaultdict" | "_reconstructor":
            return _EmptyObjectStub
    return _ObjectStub


def _check_limits(content: bytes) -> None:
    """Simulate the opcodes without building values. Raises ValueError if loading would exhaust time or memory.

    The causes are a huge memo index, and a tuple that is too large or too deep to hash as a key.
    """
    stack: list[_Extent | None] = []  # None is a mark
    memo: dict[int, _Extent | None] = {}
    max_size = limits.REPEATED_VALUES + len(content)
    for opcode, argument, _ in pickletools.genops(content):
        match opcode.name:
            case "MEMOIZE":
                memo[len(memo)] = stack[-1]
            case "PUT" | "BINPUT" | "LONG_BINPUT":
                if (argument or 0) > len(content):
                    raise ValueError("it has a memo index that exceeds its size")
                memo[argument or 0] = stack[-1]
            case "GET" | "BINGET" | "LONG_BINGET":
                stack.append(memo[argument or 0])
            case "DUP":
                stack.append(stack[-1])
            case "MARK":
                stack.append(None)
            case _:
                operands = _pop_operands(stack, opcode)
                size, depth = _measure_tuple(operands) if opcode.name.startswith("TUPLE") else (1, 1)
                if size > max_size or depth > limits.NESTING_DEPTH:
                    raise ValueError("its tuples nest or repeat beyond the limit")
                stack.extend((size, depth) for _ in opcode.stack_after)


def _pop_operands(stack: list[_Extent | None], opcode: pickletools.OpcodeInfo) -> list[_Extent]:
    """Remove the values that `opcode` consumes from `stack`, and return them without marks."""
    operands = []
    operand_count = len(opcode.stack_before)
    if pickletools.markobject in opcode.stack_before:
        operands = list(iter(stack.pop, None))
        operand_count = opcode.stack_before.index(pickletools.markobject)
    for _ in range(operand_count):
        if operand := stack.pop():
            operands.append(operand)
    return operands


def _measure_tuple(elements: list[_Extent]) -> _Extent:
    size = 1 + sum(size for size, _ in elements)
    depth = 1 + max((depth for _, depth in elements), default=0)
    return size, depth
