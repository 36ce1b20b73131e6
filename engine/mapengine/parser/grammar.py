"""Every key of the mapping language. The parser, the JSON Schema and the manual's tables are derived from it."""

from collections.abc import Collection, Hashable
from typing import NamedTuple

FORMAT_VERSION = 1
INPUT_FORMATS = ("json", "jsonl", "yaml", "csv", "xlsx", "parquet", "toml", "text", "pickle", "zip")


class KeySpec(NamedTuple):
    """The type and the description of one key."""

    # A basic type of `json_schema`, a section, "map of X", "list of X", "one or list of X", or the allowed values.
    value_type: str | tuple[str, ...]
    description: str
    required: bool = False


_LOOP_KEYS = {
    "for": KeySpec(
        "loop", "Loop variables with the lists to iterate over, or a table, whose names become visible. A list nests."
    ),
    "let": KeySpec("map of rule", "Named values and joins, in order. Each can use the names before it."),
    "where": KeySpec("expression", "Keeps the rows for which this is true."),
    "skip": KeySpec("list of skip", "Skips rows, and counts them in the report."),
    "sort": KeySpec("expressions", "Sorts the rows by these values."),
    "distinct": KeySpec("expressions", "Keeps only the first row for each combination of these values."),
    "number": KeySpec("map of expressions", "Named counters. Each numbers, from 1, the rows that have equal values."),
}
BODY_KEYS = {
    "from": KeySpec("expression", "A JMESPath expression."),
    "maybe": KeySpec("expression", "Like `from`, but omits the field if the value is absent or null."),
    "value": KeySpec("any", "A constant. A number, true, false or null needs no `value`."),
    "test": KeySpec("expression", "A condition, written as true or false. An absent path in it is null."),
    "template": KeySpec("string", "A Jinja template."),
    "fields": KeySpec(
        "map of rule", "An object, with a rule for each field. A dotted key nests, and one with `{{ }}` is a template."
    ),
    "cases": KeySpec("list of rule", "The first of these rules whose `when` is true."),
    "rest": KeySpec("expression", "An object without its ignored fields and those that other rules copy exactly."),
    "flags": KeySpec("map of flag", "The names of the flags that apply. They are counted in the report."),
    "unset": KeySpec("string", "Writes nothing. The string is the reason."),
    "join": KeySpec("expression", "Under `let`: selects a record of this source, table or list."),
}
JOIN_KEYS = {
    "key": KeySpec(
        "map of expressions", "Join: expressions on the candidate, each with the value to equal, or a list of values."
    ),
    "beside": KeySpec("expression", "Join: opens the source's files next to this record, or inside this directory."),
    "prefer": KeySpec("expressions", "Join: breaks ties, in this order. True and larger values win."),
    "several": KeySpec(
        ("error", "first", "last", "all"), "Join: the result if several records match. Identical records count as one."
    ),
    "hint": KeySpec("string", "Join: the hint in the error for no match or a tie."),
}
# The keys of a rule that affect only the generated docs.
DOCS_KEYS = ("note", "says", "fold")
_NOTE_KEY = {"note": KeySpec("string", "An explanation for the generated docs.")}
_RULE_KEYS = {
    **BODY_KEYS,
    "transform": KeySpec("steps", "Functions applied in order: a name, or a name with its arguments."),
    "values": KeySpec("map of any", "A lookup table, applied last. An unlisted value is an error."),
    "when": KeySpec("expression", "Applies the rule only if this is true."),
    "default": KeySpec("any", "The constant to use if the value is absent or null, or if `when` is false."),
    "optional": KeySpec("boolean", "Omits the field if the value is absent or null."),
    **_NOTE_KEY,
    "says": KeySpec("strings", "Its wording in the generated docs. For a condition, a second string is the negation."),
    "fold": KeySpec("boolean", "True omits it from the summary in the generated docs, and false includes it."),
    **_LOOP_KEYS,
    "credentials": KeySpec("expression", "On a document's list: more values to redact like a source's `settings`."),
    **JOIN_KEYS,
}

SECTIONS: dict[str, dict[str, KeySpec]] = {
    "mapping": {
        "mapengine": KeySpec("number", "The version of the mapping language: 1.", required=True),
        "title": KeySpec("string", "The heading of the generated docs."),
        "description": KeySpec("string", "The first paragraph of the generated docs."),
        "sample": KeySpec("strings", "Paths of example input, relative to this file."),
        "shape": KeySpec("string", "The shape file, relative to this file: the schema of the last accepted input."),
        "include": KeySpec("strings", "YAML files in the same directory. Their keys are merged, and never overridden."),
        "params": KeySpec("map of param", "Values that `--set` can change, read as `params.NAME`."),
        "sources": KeySpec("map of source", "The input files.", required=True),
        "define": KeySpec("map of definition", "Named rules, called like functions. Each can call those before it."),
        "tables": KeySpec("map of table", "Named intermediate rows."),
        "outputs": KeySpec("map of output", "The documents to write.", required=True),
        "entry_points": KeySpec("map of entry_point", "Named Python functions that each convert one record."),
        "framework": KeySpec("strings", "Pip requirements for the upstream framework. They become an adapter's extra."),
        "decisions": KeySpec("map of string", "Design decisions for the generated docs, each under its heading."),
        "questions": KeySpec("strings", "Open questions for the upstream maintainer."),
    },
    "param": {
        "default": KeySpec("any", "The default value. `--set` must give the same type.", required=True),
        "sample": KeySpec("any", "The value when the sample is converted."),
        **_NOTE_KEY,
    },
    "entry_point": {
        "takes": KeySpec("map of string", "The required arguments, in order, each with its source.", required=True),
        "may_take": KeySpec("map of string", "The optional arguments, each with its source."),
        "gives": KeySpec("string", "The output of which the function returns one item.", required=True),
        "params": KeySpec("map of any", "Values for parameters that the caller does not set."),
        "note": KeySpec("string", "Text for the function's docstring."),
    },
    "source": {
        "type": KeySpec("string", "The upstream type name of these records, for the generated docs."),
        "files": KeySpec("strings", "Patterns for the end of a file's path. The first match gives the captures."),
        "folders": KeySpec("strings", "Patterns for directories that are themselves records."),
        "holds": KeySpec("strings", "With `folders`: the directory must contain a match for one of these patterns."),
        "exclude": KeySpec(
            "one or list of exclusion", "Files that match a pattern but are not part of this source. They are counted."
        ),
        "has": KeySpec("strings", "Keys that identify a file by its first record. `a.b` also matches a nested key."),
        "format": KeySpec(INPUT_FORMATS, "Overrides the format that the file extension implies."),
        "records": KeySpec("expression", "Selects the records from a file's content, which is `@`."),
        "unreadable": KeySpec(("error", "missing"), "How to treat an empty or truncated file."),
        "skip": KeySpec("string", "Skips these files, and counts them in the report. The string is the reason."),
        "ignore": KeySpec("map of string", "Paths that are not copied to the output, each with its reason."),
        "formerly": KeySpec("map of one or list of former", "For each current path, its form in legacy records."),
        "content": KeySpec("strings", "Paths of eval content, such as choices and patches, which masking keeps exact."),
        "settings": KeySpec(
            "strings", "Paths of the run's settings. Values not recognized as harmless are redacted everywhere."
        ),
        "varies": KeySpec("strings", "Paths, with `*`, under which new keys and values are data and not schema drift."),
        "layout": KeySpec("string", "A template for the path of a record that is reversed or passed in memory."),
        "path_attribute": KeySpec("string", "The attribute of a Python object that has its file or directory path."),
        **_NOTE_KEY,
    },
    "exclusion": {
        "files": KeySpec("strings", "Patterns, as in a source.", required=True),
        "reason": KeySpec("string", "The reason that the report shows.", required=True),
    },
    "former": {
        "from": KeySpec(
            "expression", "The legacy path, whose value moves to the current path, or an expression on the record."
        ),
        "value": KeySpec("any", "A constant, for a field that legacy records lack."),
        "when": KeySpec("expression", "Selects the legacy records. It reads the record, and the legacy `value`."),
        "transform": KeySpec("steps", "Functions that convert the legacy value, for example to another unit."),
        "values": KeySpec("map of any", "Legacy values, each with its current value. Other values are unchanged."),
        "files": KeySpec(
            "strings", "Instead of the keys above: the patterns of a legacy layout. The entry's key names the layout."
        ),
        "folders": KeySpec("strings", "Like `files`, for a source of directories."),
        **_NOTE_KEY,
    },
    "table": {
        **_LOOP_KEYS,
        "for": _LOOP_KEYS["for"]._replace(required=True),
        "group": KeySpec("group", "Merges the rows that have equal values for some names."),
        **_NOTE_KEY,
        "says": KeySpec("string", "The name of its rows in the generated docs."),
    },
    "group": {
        "by": KeySpec("strings", "The names to group by. They stay visible.", required=True),
        "into": KeySpec("string", "A name for the rows of each group.", required=True),
    },
    "output": {
        "target": KeySpec(
            "string", "`evalport.suite`, `evalport.resultset`, or a JSON Schema file relative to the mapping."
        ),
        "format": KeySpec(("json", "jsonl", "csv", "yaml"), "The file format. The default is JSON."),
        "name": KeySpec("rule", "The file name, without its extension. The default is the document's id."),
        "when": KeySpec("expression", "Writes the documents only if this is true."),
        **_LOOP_KEYS,
        "fields": BODY_KEYS["fields"]._replace(required=True),
        "totals": KeySpec("map of total", "Figures in the source that the output must reproduce."),
        "report": KeySpec("map of rule", "More lines for the report on each document, such as the metric used."),
        "mask": KeySpec("boolean", "`false` writes credentials and home directory names without masking."),
        **_NOTE_KEY,
    },
    "rule": _RULE_KEYS,
    "skip": {
        "when": KeySpec("expression", "Skips the rows for which this is true.", required=True),
        "reason": KeySpec("string", "The reason that the report shows.", required=True),
    },
    "flag": {
        "when": KeySpec("expression", "The flag applies if this is true.", required=True),
        "note": KeySpec("string", "Its meaning, for the report and the generated docs.", required=True),
    },
    "total": {
        "source": KeySpec("expression", "The figure in the source.", required=True),
        "ours": KeySpec("expression", "The same figure, computed from `output`.", required=True),
        "when": KeySpec("expression", "Compares only if this is true."),
        "for": _LOOP_KEYS["for"]._replace(
            description="Compares once for each row. The total's name can be a template."
        ),
        "let": _LOOP_KEYS["let"],
        "where": _LOOP_KEYS["where"],
        "otherwise": KeySpec("string", "The reason that the report shows if `when` is false."),
        "tolerance": KeySpec("number", "The largest allowed difference, for a rounded figure."),
        "may_differ": KeySpec("string", "Makes a difference a warning. The string explains how one can arise."),
    },
    "definition": {"of": KeySpec("strings", "The names of its arguments."), **_RULE_KEYS},
}


def is_rule_block(keys: Collection[Hashable]) -> bool:
    """Return whether a list entry with `keys` is a rule, as opposed to the fields of an object.

    `maybe` is a plausible field name, so it makes a rule only if all other keys are rule keys too.
    """
    if any(key in keys for key in BODY_KEYS if key != "maybe"):
        return True
    return "maybe" in keys and all(key in _RULE_KEYS for key in keys)
