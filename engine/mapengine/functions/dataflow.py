"""Describes how a function's result depends on its arguments, so that no static analysis needs to name a function."""

from enum import Enum, auto
from typing import NamedTuple

from ..runtime.paths import FieldPath


class Operation(Enum):
    """How the result is derived. The subject is the first argument that is not an `&expression`."""

    COMPUTE = auto()
    "A new value, for which every argument is read whole."
    RESTRUCTURE = auto()
    "The value at `argument_path` of the passed argument, placed at `result_path` of the result."
    COALESCE = auto()
    "The first argument that is not null."
    MERGE = auto()
    "An object that has the members of all arguments, under the same keys."
    DROP_IF_EMPTY = auto()
    "The subject, or null if it is empty."
    LOOK_UP = auto()
    "The member or element of the subject whose key is the second argument."
    COUNT = auto()
    "The size of the subject, for which its elements are not read."
    TEST_MEMBERSHIP = auto()
    "Whether the second argument is in the subject."
    GET_FILE = auto()
    "The file that contains the subject, which is a record."
    GET_MODIFICATION_TIME = auto()
    "The modification time of that file."
    LIST_FILES = auto()
    "The files of the subject, which is the name of a source."
    LIST_RECORDS = auto()
    "The records in the subject, which is a file."


class ArgumentRole(Enum):
    """What one argument contributes to the result."""

    PASSED = auto()
    "The result contains it or parts of it, at most reordered or written as a string."
    FEEDS = auto()
    "The result is computed from its content."
    DECIDES = auto()
    "It selects, orders or is measured, and none of its content is in the result."
    ITERATED = auto()
    "Its elements reach the result only through the function's `&expression`."


class TypeHandling(Enum):
    """How a function treats an argument whose type has changed upstream."""

    STRICT = auto()
    CONVERTS = auto()
    "It converts several types to one, so a change among those is harmless."
    INSPECTS = auto()
    "It branches on the type, so the mapping expects any type."


class FunctionDataflow(NamedTuple):
    """The defaults are safe for any function: it reads all its arguments whole, and they all feed its result."""

    operation: Operation = Operation.COMPUTE
    # One role for each argument. The last one also applies to any further arguments.
    argument_roles: tuple[ArgumentRole, ...] = (ArgumentRole.FEEDS,)
    # For `Operation.RESTRUCTURE`. `entries` moves the values at `*` to `[].value`.
    argument_path: FieldPath = ()
    result_path: FieldPath = ()
    type_handling: TypeHandling = TypeHandling.STRICT
    # The result is the subject itself, whatever its type, unless that is masked or empty.
    preserves_value: bool = False
    # The result is the subject's enum value, at most in another case, trimmed, or written as a string.
    preserves_enum_value: bool = False
    # The result is the subject as a string, from which `reverse` restores it if it knows the original type.
    loses_only_type: bool = False

    def get_argument_role(self, index: int) -> ArgumentRole:
        return self.argument_roles[min(index, len(self.argument_roles) - 1)]
