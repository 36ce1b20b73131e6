"""The stable codes of diagnostics. Programs and tests depend on these, and never on the wording of a message."""

from enum import StrEnum


class Code(StrEnum):
    OTHER = "other"
    EDIT = "edit"
    UNKNOWN_NAME = "unknown-name"
    UNREADABLE = "unreadable"
    NOTHING_TO_CONVERT = "nothing-to-convert"

    # Mapping files.
    YAML_SYNTAX = "yaml-syntax"
    "A mapping file is not one valid YAML document, or uses a YAML tag."
    MAPPING_LIMIT = "mapping-limit"
    "A mapping or an expression exceeds a limit on its size or nesting depth."
    LANGUAGE_VERSION_UNSUPPORTED = "language-version-unsupported"
    "The mapping's `mapengine` key names a language version that this release cannot read."
    INCLUDE_INVALID = "include-invalid"
    "An `include` entry is not the name of an existing YAML file in the mapping's directory."
    INCLUDE_CONFLICT = "include-conflict"
    "A mapping sets a key that an included file also sets."
    DUPLICATE_KEY = "duplicate-key"
    "A YAML block of a mapping has the same key twice."
    UNKNOWN_KEY = "unknown-key"
    "A mapping has a key that the language does not define."
    MISSING_KEY = "missing-key"
    "A mapping lacks a required key."
    MISPLACED_KEY = "misplaced-key"
    "A key is not allowed where it is, or conflicts with another key of its block."
    KEY_VALUE_INVALID = "key-value-invalid"
    "The value of a mapping's key has the wrong type or form."
    RULE_BODY_INVALID = "rule-body-invalid"
    "A rule has no body, or more than one."
    FIELD_OVERLAP = "field-overlap"
    "Two rules write the same field."
    NAME_INVALID = "name-invalid"
    "A declared name is not a valid identifier."
    DUPLICATE_NAME = "duplicate-name"
    "A name is declared twice in one scope."
    PATH_INVALID = "path-invalid"
    "A field path in a mapping is malformed."
    PATTERN_INVALID = "pattern-invalid"
    "A file pattern in a mapping is malformed."
    NOT_A_TABLE = "not-a-table"
    "A `for` without a loop variable iterates over something other than a table."
    JOIN_INVALID = "join-invalid"
    "A join's `key` reads the wrong names, or its `beside` is not used with a source."
    MIGRATION_INVALID = "migration-invalid"
    "A `formerly` entry is contradictory, or would change current records."
    CIRCULAR_OUTPUT = "circular-output"
    "A document's list reads `output`, which is built from that list."
    EXPRESSION_SYNTAX = "expression-syntax"
    "An expression is not valid JMESPath."
    EXPRESSION_AMBIGUOUS = "expression-ambiguous"
    "An expression reads a field where it appears to mean a constant, or a name instead of a field."
    TEMPLATE_SYNTAX = "template-syntax"
    "A template is not valid Jinja."
    TEMPLATE_UNSUPPORTED = "template-unsupported"
    "A template uses a Jinja feature that mappings do not support."

    # Analysis of a mapping.
    SOURCE_NOT_READABLE = "source-not-readable"
    "An expression references a source that is skipped, or that is only joined with `beside`."
    IGNORED_FIELD_COPIED = "ignored-field-copied"
    "A rule copies an object that contains a field listed under its source's `ignore`."

    # Compilation.
    CODE_TOO_DEEP = "code-too-deep"
    "Loops or expressions are nested more deeply than Python can compile."
    REGEX_INVALID = "regex-invalid"
    "A regular expression has a syntax error."

    # Values in rules.
    FIELD_ABSENT = "field-absent"
    "A rule reads a field that the record does not have."
    VALUE_NULL = "value-null"
    "A value that a rule requires is null."
    VALUE_TYPE = "value-type"
    "A value is not the object, array or string that a path, a slice or a loop requires."
    VALUE_COMPARISON = "value-comparison"
    "The operands of a comparison have types that cannot be compared."
    VALUE_UNPRINTABLE = "value-unprintable"
    "A template prints null, an array or an object."
    VALUE_INVALID = "value-invalid"
    "A custom transform rejects a value, or an expression fails on one for a reason that has no other code."
    LOOKUP_MISS = "lookup-miss"
    "A value is not a key of the rule's `values` table."
    NO_MATCHING_CASE = "no-matching-case"
    "The `when` of every case is false, and the rule has no default."
    COMPUTED_KEY_COLLISION = "computed-key-collision"
    "A key template gives a key that the object already has."
    TEMPLATE_ITERATION_LIMIT = "template-iteration-limit"
    "The loops of a template exceed the iteration limit."
    REGEX_TIMEOUT = "regex-timeout"
    "A regular expression exceeded its timeout."

    # Function arguments.
    ARGUMENT_COUNT = "argument-count"
    "A function is called with too few or too many arguments."
    ARGUMENT_TYPE = "argument-type"
    "An argument of a function, or an element of one, has a type that the function does not accept."
    ARGUMENT_VALUE = "argument-value"
    "An argument has an accepted type but a value that the function rejects, such as a divisor of 0."
    UNPARSABLE_VALUE = "unparsable-value"
    "A value cannot be converted to the number, boolean, time or JSON value that a function expects."
    RESULT_TOO_LARGE = "result-too-large"
    "A function or a template would build a string or an array that exceeds the size limit."

    # Input files.
    # (none yet)

    # Execution.
    # (none yet)

    # Target validation.
    # (none yet)

    # Output directories.
    # (none yet)

    # Schema drift.
    DRIFT_FIELD_MISSING = "drift-field-missing"
    "A field that the mapping reads or ignores was removed, renamed or moved."
    DRIFT_TYPE_CHANGED = "drift-type-changed"
    "A field has a JSON type that it did not have in the shape file."
    DRIFT_ENUM_CHANGED = "drift-enum-changed"
    "An enum value that a rule tests for was replaced, or a placeholder string replaced null."
    DRIFT_SCALE_CHANGED = "drift-scale-changed"
    "A field's numbers are on another scale, or in another unit."
    DRIFT_DEFAULT_CHANGED = "drift-default-changed"
    "The schema's default for a field differs from the mapping's."
    DRIFT_FIELD_CONFLICT = "drift-field-conflict"
    "A new field contradicts a field that the mapping reads."
    DRIFT_UNMATCHED_FILE = "drift-unmatched-file"
    "A file resembles a source's files, but no pattern or join matched it."
    DRIFT_NEW_FIELD = "drift-new-field"
    "The input has a field that the shape file does not list."
    DRIFT_UNMAPPED_FIELD = "drift-unmapped-field"
    "The input has a field that is neither mapped nor ignored."
    DRIFT_NOT_SKIPPABLE = "drift-not-skippable"
    "`--keep-going` was given, but it does not skip schema drift."
    ACCEPT_REJECTED = "accept-rejected"
    "`check --accept` was given an input that does not convert."
    BASELINE_MISSING = "baseline-missing"
    "The mapping's sample or shape file does not exist."
    SHAPE_FILE_INVALID = "shape-file-invalid"
    "A shape file is malformed, or has an unsupported version."
    SOURCE_SCHEMA_INVALID = "source-schema-invalid"
    "The schema given to `check --schema` cannot be loaded."

    # Docs.
    # (none yet)

    # Tools.
    # (none yet)

    # Adapters.
    ADAPTER_UNSUPPORTED = "adapter-unsupported"
    """The mapping has an output, a transform or an entry point name that an adapter cannot have."""
    ADAPTER_TEST_INPUT = "adapter-test-input"
    """The input for an adapter's tests cannot be decoded, or does not convert inside the package."""
    ADAPTER_CREDENTIAL = "adapter-credential"
    """The mapping or its shape file contains a credential, which the adapter would publish."""

    # Usage.
    MAPPING_NOT_FOUND = "mapping-not-found"
    """No mapping file, bundled mapping or git revision has the given name."""
    MAPPING_UNREADABLE = "mapping-unreadable"
    """A mapping file cannot be opened, is not UTF-8, or is too large."""
    INPUT_REQUIRED = "input-required"
    """The call has no input, and cannot use the mapping's sample."""
    INPUT_NOT_FOUND = "input-not-found"
    """An input path does not exist."""
    UNKNOWN_PARAMETER = "unknown-parameter"
    """A parameter was set that the mapping does not declare."""
    PARAMETER_TYPE = "parameter-type"
    """A parameter was set to a value of another type than its default."""
    INVALID_OPTION = "invalid-option"
    """An option has an invalid value, or cannot be used with this mapping or another option."""
    OTHER_MAPPING_MATCHES = "other-mapping-matches"
    """The input does not match this mapping, but matches a bundled one."""
    OUTPUT_EXISTS = "output-exists"
    """An output file already exists, and would not be safe to overwrite."""
    DOCS_OUT_OF_DATE = "docs-out-of-date"
    """`docs --check` found that the file differs from the mapping's docs."""
    SYSTEM_ERROR = "system-error"
    """The operating system reported an error, or the process ran out of memory or stack."""
