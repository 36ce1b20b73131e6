"""The registry entries of the functions that mapengine adds to JMESPath."""

from ..runtime import arithmetic, containers, conversions, record_files, strings, times
from ..runtime.paths import ANY_KEY, EACH_ELEMENT
from . import literal_parsing, masking, regex_matching
from .dataflow import ArgumentRole, FunctionDataflow, Operation, TypeHandling
from .phrases import NounPhrase, OperatorPhrase, PredicatePhrase, StepPhrase
from .registry import Function, register_functions

_PASSED = (ArgumentRole.PASSED,)
_DECIDES = (ArgumentRole.DECIDES,)
_PASSED_BY_KEY = (ArgumentRole.PASSED, ArgumentRole.DECIDES)
_CONVERSION = FunctionDataflow(type_handling=TypeHandling.CONVERTS)
_ENUM_NORMALIZATION = FunctionDataflow(preserves_enum_value=True)

# Conversions.
register_functions(
    Function(
        "str",
        "string|number|boolean",
        conversions.scalar_to_string,
        FunctionDataflow(
            argument_roles=_PASSED, type_handling=TypeHandling.CONVERTS, preserves_enum_value=True, loses_only_type=True
        ),
        phrase="as text",
        examples={"str(`7.0`)": "7", "str(`true`)": "true"},
    ),
    Function(
        "boolean",
        "string|number|boolean",
        conversions.to_boolean,
        phrase="as true or false",
        examples={"boolean('FALSE')": False, "boolean('')": None},
    ),
    Function(
        "number",
        "string|number",
        conversions.to_number,
        _CONVERSION,
        phrase="as a number",
        examples={"number('2.5')": 2.5, "number('0,5')": 0.5},
    ),
    Function(
        "int",
        "string|number",
        conversions.to_integer,
        _CONVERSION,
        phrase="as a whole number",
        examples={"int('7')": 7, "int(`7.0`)": 7},
    ),
    Function("tojson", "any", conversions.to_json, phrase="as JSON", examples={'tojson(`{"a": [1]}`)': '{"a": [1]}'}),
    Function(
        "fromjson",
        "string",
        literal_parsing.parse_json,
        phrase="read as JSON",
        examples={"fromjson('[1, null]')": [1, None]},
    ),
    Function(
        "python",
        "string|number|boolean",
        conversions.to_python_literal,
        phrase="as a Python literal",
        examples={"python('say \"hi\"')": "'say \"hi\"'"},
    ),
    Function(
        "parsed",
        "any",
        literal_parsing.parse_literal,
        FunctionDataflow(type_handling=TypeHandling.INSPECTS),
        phrase="as the value that it spells",
        examples={"parsed('0.5')": 0.5, "parsed('[1, None]')": [1, None], "parsed('')": None, "parsed('n/a')": "n/a"},
    ),
    Function(
        "digest",
        "any",
        conversions.compute_digest,
        FunctionDataflow(argument_roles=_DECIDES),
        phrase=NounPhrase("a short hash of {}"),
        examples={"digest('a')": "ac8d8342"},
    ),
    Function(
        "redact",
        "any",
        masking.mask_credentials,
        FunctionDataflow(preserves_value=True),
        phrase="with credentials masked",
        examples={"redact('wss://host?token=abc123')": "wss://host?token=***"},
    ),
)

# Strings.
register_functions(
    Function(
        "lower",
        "string",
        strings.to_lowercase,
        _ENUM_NORMALIZATION,
        phrase="in lower case",
        examples={"lower('Done')": "done"},
    ),
    Function(
        "upper",
        "string",
        strings.to_uppercase,
        _ENUM_NORMALIZATION,
        phrase="in upper case",
        examples={"upper('eur')": "EUR"},
    ),
    Function(
        "trim",
        "string, string?",
        strings.trim_string,
        _ENUM_NORMALIZATION,
        phrase=StepPhrase(("trimmed", "trimmed of the characters {}")),
        examples={"trim(' a ')": "a", "trim('_a.', '._')": "a"},
    ),
    Function(
        "split",
        "string, string",
        strings.split_string,
        phrase="split at {0}",
        examples={"split('a+b', '+')": ["a", "b"]},
    ),
    Function(
        "replace",
        "string, string, string",
        strings.replace_substring,
        phrase="with {0} replaced by {1}",
        examples={"replace('a.b', '.', '/')": "a/b"},
    ),
    Function(
        "substitute",
        "string, string, string",
        regex_matching.replace_matches,
        phrase="with each match of {0} replaced by {1}",
        examples={"substitute('a:b/c', '[:/]', '_')": "a_b_c"},
    ),
    Function(
        "extract",
        "string, string",
        regex_matching.extract_match,
        phrase="cut to the first match of {0}",
        examples={"extract('v==1.2', '==(.+)')": "1.2", "extract('a', 'b')": None},
    ),
    Function(
        "nearness",
        "string, string",
        strings.compute_path_nearness,
        phrase=NounPhrase("the nearness of the path {} to {}"),
        examples={"nearness('a/b/c', 'a/d')": [1, -2]},
    ),
)

# Numbers.
register_functions(
    Function(
        "is_finite",
        "any",
        arithmetic.is_finite,
        phrase=PredicatePhrase("{} is a finite number", "{} is not a finite number"),
        examples={"is_finite(`1.5`)": True, "is_finite(number('NaN'))": False},
    ),
    Function(
        "is_score",
        "number|null",
        arithmetic.is_score,
        phrase=PredicatePhrase("{} is a finite number", "{} is not a finite number"),
        examples={"is_score(`0.5`)": True, "is_score(`null`)": False},
    ),
    Function(
        "add", "number, number", arithmetic.add_numbers, phrase=OperatorPhrase("+"), examples={"add(`1`, `2`)": 3}
    ),
    Function(
        "subtract",
        "number, number",
        arithmetic.subtract_numbers,
        phrase=OperatorPhrase("\N{MINUS SIGN}"),
        examples={"subtract(`3`, `1`)": 2},
    ),
    Function(
        "multiply",
        "number, number",
        arithmetic.multiply_numbers,
        phrase=OperatorPhrase("\N{MULTIPLICATION SIGN}", is_multiplicative=True),
        examples={"multiply(`1.5`, `1000`)": 1500.0},
    ),
    Function(
        "divide",
        "number, number",
        arithmetic.divide_numbers,
        phrase=OperatorPhrase("\N{DIVISION SIGN}", is_multiplicative=True),
        examples={"divide(`65`, `100`)": 0.65},
    ),
    Function(
        "floor_divide",
        "number, number",
        arithmetic.floor_divide_numbers,
        phrase="divided by {0} and rounded down",
        examples={"floor_divide(`7`, `2`)": 3},
    ),
    Function(
        "modulo", "number, number", arithmetic.compute_remainder, phrase="modulo {0}", examples={"modulo(`7`, `2`)": 1}
    ),
    Function(
        "round",
        "number, number?",
        arithmetic.round_number,
        phrase=StepPhrase(("rounded", "rounded to {} places")),
        examples={"round(`2.6`)": 3, "round(`0.6666`, `2`)": 0.67},
    ),
    Function(
        "clamp",
        "number, number?, number?",
        arithmetic.clamp_number,
        phrase=StepPhrase(
            ("clamped to between 0 and 1", "clamped to between {} and 1", "clamped to between {} and {}")
        ),
        examples={"clamp(`1.05`)": 1, "clamp(`-3`, `-1`, `5`)": -1},
    ),
    Function(
        "pass_at_k",
        "number, number, number",
        arithmetic.estimate_pass_at_k,
        phrase=NounPhrase("pass@k for {} trials, {} passes and k = {}"),
        examples={"pass_at_k(`4`, `1`, `2`)": 0.5},
    ),
    Function(
        "pass_hat_k",
        "number, number, number",
        arithmetic.estimate_pass_hat_k,
        phrase=NounPhrase("pass^k for {} trials, {} passes and k = {}"),
        examples={"pass_hat_k(`4`, `3`, `2`)": 0.5},
    ),
)

# Times.
register_functions(
    Function(
        "timestamp",
        "string|number",
        times.format_timestamp,
        _CONVERSION,
        phrase="as a UTC time",
        examples={
            "timestamp('2026-07-01 12:00+02:00')": "2026-07-01T10:00:00Z",
            "timestamp(`86400`)": "1970-01-02T00:00:00Z",
        },
    ),
    Function(
        "seconds",
        "string|number",
        times.to_unix_seconds,
        _CONVERSION,
        phrase="in Unix seconds",
        examples={"seconds('1970-01-02T00:00:00Z')": 86400.0},
    ),
)

# Arrays and objects.
register_functions(
    Function(
        "non_empty",
        "any",
        containers.replace_empty_with_null,
        FunctionDataflow(Operation.DROP_IF_EMPTY, _PASSED, preserves_value=True),
        phrase="unless it is empty",
        examples={"non_empty('')": None, "non_empty(`false`)": False},
    ),
    Function(
        "get",
        "object|array, string|number",
        containers.get_member,
        FunctionDataflow(Operation.LOOK_UP, _PASSED_BY_KEY),
        phrase=NounPhrase("the member of {} at {}"),
        examples={"get(`{\"a\": 1}`, 'a')": 1, "get(`[]`, `0`)": None},
    ),
    Function(
        "entries",
        "object",
        containers.list_entries,
        FunctionDataflow(Operation.RESTRUCTURE, _PASSED, argument_path=(ANY_KEY,), result_path=(EACH_ELEMENT, "value")),
        phrase=NounPhrase("the entries of {}"),
        examples={'entries(`{"a": 1}`)': [{"key": "a", "value": 1}]},
    ),
    Function(
        "from_entries",
        "array",
        containers.build_object,
        phrase="as an object",
        examples={"from_entries([['a', `1`]])": {"a": 1}},
    ),
    Function("zip", "array...", containers.zip_arrays, examples={"zip(['a', 'b'], `[1, 2]`)": [["a", 1], ["b", 2]]}),
    Function(
        "range",
        "number, number?",
        containers.build_range,
        examples={"range(`3`)": [0, 1, 2], "range(`1`, `3`)": [1, 2]},
    ),
    Function(
        "enumerate",
        "array",
        containers.enumerate_elements,
        FunctionDataflow(
            Operation.RESTRUCTURE, _PASSED, argument_path=(EACH_ELEMENT,), result_path=(EACH_ELEMENT, "value")
        ),
        phrase="numbered",
        examples={"enumerate(['a'])": [{"index": 0, "number": 1, "value": "a"}]},
    ),
    Function(
        "unique",
        "array",
        containers.remove_duplicates,
        FunctionDataflow(argument_roles=_PASSED),
        phrase="without repeats",
        examples={"unique(['b', 'a', 'b'])": ["b", "a"]},
    ),
    Function(
        "group_by",
        "array, expression",
        containers.group_by_key,
        FunctionDataflow(Operation.RESTRUCTURE, _PASSED_BY_KEY, result_path=(EACH_ELEMENT,)),
        phrase="grouped by {0}",
        examples={"group_by(['a', 'b', 'aa'], &length(@))": [["a", "b"], ["aa"]]},
    ),
)

# Records and their files.
register_functions(
    Function(
        "file",
        "object",
        record_files.get_record_file,
        FunctionDataflow(Operation.GET_FILE, _DECIDES),
        phrase=NounPhrase("the file of {}"),
    ),
    Function("files", "array", record_files.list_source_files, FunctionDataflow(Operation.LIST_FILES)),
    Function(
        "records",
        "object",
        record_files.list_file_records,
        FunctionDataflow(Operation.LIST_RECORDS),
        phrase=NounPhrase("the records in {}"),
    ),
    Function(
        "modified",
        "object",
        record_files.get_modification_time,
        FunctionDataflow(Operation.GET_MODIFICATION_TIME, _DECIDES),
        phrase=NounPhrase("the modification time of {}"),
    ),
)
