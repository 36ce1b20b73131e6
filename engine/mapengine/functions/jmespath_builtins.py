"""The registry entries of the functions that the JMESPath specification defines."""

import math

from ..runtime import arithmetic, containers, conversions, strings
from ..runtime.paths import ANY_KEY, EACH_ELEMENT
from ..runtime.values import get_json_type
from .dataflow import ArgumentRole, FunctionDataflow, Operation, TypeHandling
from .phrases import NounPhrase, PredicatePhrase
from .registry import Function, register_functions

_PASSED = (ArgumentRole.PASSED,)
_DECIDES = (ArgumentRole.DECIDES,)
_PASSED_BY_KEY = (ArgumentRole.PASSED, ArgumentRole.DECIDES)
_SELECTS_ELEMENT = FunctionDataflow(Operation.RESTRUCTURE, _PASSED_BY_KEY, argument_path=(EACH_ELEMENT,))

# Numbers.
register_functions(
    Function("abs", "number", arithmetic.compute_absolute_value),
    Function("avg", "array", arithmetic.compute_mean, phrase=NounPhrase("the mean of {}")),
    Function("ceil", "number", math.ceil, phrase="rounded up"),
    Function("floor", "number", math.floor, phrase="rounded down"),
    Function("sum", "array", arithmetic.compute_sum, phrase=NounPhrase("the sum of {}")),
)

# Strings.
register_functions(
    Function(
        "ends_with",
        "string, string",
        strings.ends_with,
        phrase=PredicatePhrase("{} ends with {}", "{} does not end with {}"),
    ),
    Function("join", "string, array", strings.join_strings, phrase="joined with {0}", takes_subject_last=True),
    Function(
        "starts_with",
        "string, string",
        strings.starts_with,
        phrase=PredicatePhrase("{} starts with {}", "{} does not start with {}"),
    ),
)

# Arrays and objects.
register_functions(
    Function(
        "contains",
        "array|string, any",
        containers.contains_value,
        FunctionDataflow(Operation.TEST_MEMBERSHIP),
        phrase=PredicatePhrase("{} contains {}", "{} does not contain {}"),
    ),
    Function("keys", "object", list, FunctionDataflow(argument_roles=_DECIDES), phrase=NounPhrase("the keys of {}")),
    Function(
        "length",
        "string|array|object",
        len,
        FunctionDataflow(Operation.COUNT, _DECIDES),
        phrase=NounPhrase("the length of {}"),
    ),
    Function(
        "map",
        "expression, array",
        containers.map_elements,
        FunctionDataflow(
            Operation.RESTRUCTURE, (ArgumentRole.PASSED, ArgumentRole.ITERATED), result_path=(EACH_ELEMENT,)
        ),
    ),
    Function("max", "array", containers.find_maximum, phrase=NounPhrase("the greatest of {}")),
    Function("max_by", "array, expression", containers.find_maximum_by_key, _SELECTS_ELEMENT),
    Function("merge", "object...", containers.merge_objects, FunctionDataflow(Operation.MERGE, _PASSED)),
    Function("min", "array", containers.find_minimum, phrase=NounPhrase("the least of {}")),
    Function("min_by", "array, expression", containers.find_minimum_by_key, _SELECTS_ELEMENT),
    Function("not_null", "any...", containers.find_first_non_null, FunctionDataflow(Operation.COALESCE, _PASSED)),
    Function("reverse", "array|string", containers.reverse_sequence, FunctionDataflow(argument_roles=_PASSED)),
    Function("sort", "array", containers.sort_elements, FunctionDataflow(argument_roles=_PASSED), phrase="sorted"),
    Function(
        "sort_by",
        "array, expression",
        containers.sort_by_key,
        FunctionDataflow(Operation.RESTRUCTURE, _PASSED_BY_KEY),
        phrase="sorted by {0}",
    ),
    Function(
        "values",
        "object",
        containers.list_member_values,
        FunctionDataflow(Operation.RESTRUCTURE, _PASSED, argument_path=(ANY_KEY,), result_path=(EACH_ELEMENT,)),
        phrase=NounPhrase("the values of {}"),
    ),
)

# Types.
register_functions(
    Function(
        "to_array",
        "any",
        conversions.to_array,
        FunctionDataflow(argument_roles=_PASSED, type_handling=TypeHandling.CONVERTS),
        phrase="as a list",
    ),
    Function(
        "to_number",
        "any",
        conversions.to_number_or_null,
        FunctionDataflow(type_handling=TypeHandling.INSPECTS),
        phrase="as a number if it is one",
    ),
    Function(
        "to_string",
        "any",
        conversions.value_to_string,
        FunctionDataflow(argument_roles=_PASSED, type_handling=TypeHandling.CONVERTS, preserves_enum_value=True),
        phrase="as text",
    ),
    Function(
        "type",
        "any",
        get_json_type,
        FunctionDataflow(argument_roles=_DECIDES, type_handling=TypeHandling.INSPECTS),
        phrase=NounPhrase("the JSON type of {}"),
    ),
)
