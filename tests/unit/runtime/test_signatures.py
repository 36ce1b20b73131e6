import pytest

from mapengine.runtime.codes import Code
from mapengine.runtime.errors import BadValue
from mapengine.runtime.signatures import add_type_checks
from mapengine.runtime.values import NonFinite

# One signature for each specialized wrapper, with arguments that it accepts.
VALID_CALLS = [
    ("string", ["a"]),
    ("number", [NonFinite("inf")]),
    ("string, number", ["a", 1]),
    ("string, number?, number?", ["a", 1, 2.5]),
    ("string, number, array", ["a", 1, []]),
    ("object...", [{}, {}, {}]),
]


def collect_arguments(*arguments):
    return list(arguments)


def replace_each_argument(arguments, replacement):
    return [[*arguments[:index], replacement, *arguments[index + 1 :]] for index in range(len(arguments))]


@pytest.mark.parametrize(("signature", "arguments"), VALID_CALLS)
@pytest.mark.parametrize("null_passes", [False, True])
def test_valid_arguments_reach_implementation(signature, arguments, null_passes):
    assert add_type_checks("f", signature, collect_arguments, null_passes)(*arguments) == arguments


@pytest.mark.parametrize(("signature", "arguments"), VALID_CALLS)
@pytest.mark.parametrize(("invalid_value", "null_passes"), [(True, False), (True, True), (None, False)])
def test_invalid_argument_is_rejected_at_any_index(signature, arguments, invalid_value, null_passes):
    function = add_type_checks("f", signature, collect_arguments, null_passes)
    for invalid_arguments in replace_each_argument(arguments, invalid_value):
        with pytest.raises(BadValue) as caught:
            function(*invalid_arguments)
        assert (caught.value.code, caught.value.value) == (Code.ARGUMENT_TYPE, invalid_value)


@pytest.mark.parametrize(("signature", "arguments"), VALID_CALLS)
def test_null_passes_at_any_index(signature, arguments):
    function = add_type_checks("f", signature, collect_arguments, null_passes=True)
    for null_arguments in replace_each_argument(arguments, None):
        assert function(*null_arguments) is None


def test_accepted_null_reaches_implementation():
    function = add_type_checks("f", "number|null, number", collect_arguments, null_passes=True)
    assert function(None, NonFinite("inf")) == [None, NonFinite("inf")]
