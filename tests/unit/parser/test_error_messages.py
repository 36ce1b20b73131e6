"""The golden messages of the parser: each case is a small invalid mapping with its only error."""

import pytest

from mapengine.runtime.codes import Code
from support.helpers import ROWS, collect_problems, get_error_text

TEMPLATE_HINT = "Templates support {{ expressions }}, filters, if, for and set."
SOURCES = "sources: {rows: {files: rows.jsonl}}"
OUTPUTS = "outputs: {out: {fields: {items: {for: {row: rows}, from: row}}}}"


def with_rule(rule):
    """Return a mapping in which `rule` is a field of each item."""
    return ROWS.format(files="rows.*", fields=" " * 10 + rule)


def with_section(section):
    return f"mapengine: 1\n{SOURCES}\n{OUTPUTS}\n{section}\n"


def with_source(keys):
    return f"mapengine: 1\nsources: {{rows: {{{keys}}}}}\n{OUTPUTS}\n"


def with_formerly(entries):
    return with_source(f"files: rows.jsonl, formerly: {{{entries}}}")


def with_output(keys):
    return f"mapengine: 1\n{SOURCES}\noutputs: {{out: {{{keys}}}}}\n"


def with_entry_point(entry):
    return with_section(f"entry_points: {{{entry}}}")


# Each case has the mapping, the code, the text at which the error's span starts, the message and the hint.
# fmt: off
GOLDEN_MESSAGES = [
    # YAML.
    (with_rule("a: !row.x"), Code.YAML_SYNTAX, "!row.x", "YAML tags are not allowed. Quote an expression that starts with `!`.", ""),
    (with_rule("a: *base"), Code.YAML_SYNTAX, "*base", "The alias *base has no anchor before it.", ""),
    (with_rule("a: {value: {[x]: 1}}"), Code.YAML_SYNTAX, "[x]", "A key must be a string.", "Quote a template that starts with `{{`."),
    (with_section("---\nextra: 1"), Code.YAML_SYNTAX, "extra", "A mapping file must contain one YAML document.", ""),
    (with_rule("a: {value: 1, value: 2}"), Code.DUPLICATE_KEY, "value: 2", "Duplicate key `value`; it is also on line 10.", ""),
    (with_rule(f"a: {'9' * 5000}"), Code.MAPPING_LIMIT, "999", "The integer is longer than the limit of 3,500 characters.", ""),
    # Structure.
    ("- a", Code.MISSING_KEY, "- a", "This file is not a mapping: it must have the keys `mapengine: 1`, `sources` and `outputs`.", ""),
    (f"mapengine: 2\n{SOURCES}\n{OUTPUTS}", Code.LANGUAGE_VERSION_UNSUPPORTED, "2", "Unsupported language version 2: this mapengine reads version 1 only.", ""),
    (with_section("include: ../up.yaml"), Code.INCLUDE_INVALID, "../up", "`include` takes the name of a YAML file in the mapping's directory, not `../up.yaml`.", ""),
    (with_section("include: _missing.yaml"), Code.INCLUDE_INVALID, "_missing", "The included file `_missing.yaml` does not exist in the mapping's directory.", ""),
    (with_section("params: {limit: {note: x}}"), Code.MISSING_KEY, "{note", "This param requires the key `default`.", "The default value. `--set` must give the same type."),
    (with_rule("a: {form: row.id}"), Code.UNKNOWN_KEY, "form", "Unknown key `form` in a rule.", "Did you mean `from`?"),
    (with_rule("a: {from: row.a, note: x, zzz}"), Code.UNKNOWN_KEY, "zzz", "Unknown key `zzz` in a rule.", "Inside { }, quote a string that contains a comma."),
    (with_rule("a: {from: 3}"), Code.KEY_VALUE_INVALID, "3", "`from` must be a string, not a number.", ""),
    (with_source("files: a, unreadable: mising"), Code.KEY_VALUE_INVALID, "mising", "`unreadable` must be one of error, missing.", "Did you mean `missing`?"),
    # Rules.
    (with_rule("a:"), Code.RULE_BODY_INVALID, "a:", "`items[].a` has no rule.", "Write `null` if that is its value."),
    (with_rule("a: {from: row.id, value: 1}"), Code.RULE_BODY_INVALID, "a:", "A rule must have exactly one of from, maybe, value, test, template, fields, cases, rest, flags, unset, join; this one has from and value.", ""),
    (with_rule("a: {from: row.a, grades: {}}"), Code.MISPLACED_KEY, "grades", "`grades` is not allowed in this rule: its target accepts it only on specific fields.", ""),
    (with_rule("a: {from: row.a, several: all}"), Code.MISPLACED_KEY, "several", "`several` requires `join`.", ""),
    (with_rule("a: {fields: {}, transform: str}"), Code.MISPLACED_KEY, "transform", "`transform` requires one of from, maybe, test, template, value, rest.", ""),
    (with_rule("a: {maybe: x, for: {x: row.l}}"), Code.MISPLACED_KEY, "for", "`maybe` cannot have `for`.", "Write `from`, with `optional: true` if the list may be absent."),
    (with_rule("a: {from: row.a, default: {from: row.b}}"), Code.KEY_VALUE_INVALID, "{from: row.b", "`default` must be a constant, not a rule.", "Write `from: a || b`."),
    (with_rule("a: {cases: [{value: 1}, {value: 2}]}"), Code.MISSING_KEY, "{value: 1", "Every case except the last requires `when`.", ""),
    (with_rule("a[]: row.a"), Code.PATH_INVALID, "a[]", "`a[]` is not a valid field name.", 'Put a key with special characters in double quotes: a."b.c".'),
    (with_rule("{b: row.b, b.c: row.c}"), Code.FIELD_OVERLAP, "b.c", "`b.c` overlaps `b`: a field can have only one rule.", ""),
    # Scopes and joins.
    (with_rule("a: {from: row.a, sort: row.b}"), Code.MISPLACED_KEY, "row.b", "`sort` requires `for`.", "Use `when` for a single condition."),
    (with_rule("a: {for: {row: row.l}, from: row}"), Code.DUPLICATE_NAME, "row: row.l", "The name `row` is already defined in this scope.", ""),
    (with_rule("a: {let: {my-name: row.a}, value: 1}"), Code.NAME_INVALID, "my-name", "`my-name` is not a valid name.", "Use letters, digits and underscores. Do not start with a digit, or use true, false or null."),
    (with_rule("a: {for: row.l, value: 1}"), Code.NOT_A_TABLE, "row.l", "`row.l` is not a table.", "Name the loop variable: {item: row.l}."),
    (with_section("tables: {t: {for: {row: rows}, group: {by: rwo, into: all}}}"), Code.UNKNOWN_NAME, "rwo", "Cannot group by `rwo`: this table defines no such name.", "Did you mean `row`?"),
    (with_rule("a: {join: rows}"), Code.MISPLACED_KEY, "join", "A join is allowed only under `let`, which names its record.", ""),
    (with_rule("a: {let: {j: {join: rows, default: 1}}, from: j.a}"), Code.MISPLACED_KEY, "default", "A join cannot have `default`.", ""),
    (with_rule("a: {let: {j: {join: rows, key: {row.id: row.x}}}, from: j.a}"), Code.JOIN_INVALID, "row.id", "The left side of a join key must read `j` and no other name.", ""),
    (with_rule("a: {let: {j: {join: row.l, beside: row}}, from: j.a}"), Code.JOIN_INVALID, "row.l", "With `beside`, `join` must name a source, not `row.l`.", ""),
    # Steps and calls.
    (with_rule("a: {from: row.a, transform: {trim: x, split: y}}"), Code.KEY_VALUE_INVALID, "{trim", "A transform step must be a function name, or one function name with its arguments.", "Put several steps in a list."),
    (with_rule("a: {from: row.a, transform: {not_null: {x: 1}}}"), Code.KEY_VALUE_INVALID, "{x: 1", "A step argument must be an expression, a constant or {value: ...}.", ""),
    (with_rule("a: {from: row.a, transform: {split: roww.separator}}"), Code.UNKNOWN_NAME, "roww", "Unknown name `roww`.", "Did you mean `row`?"),
    (with_rule("a: half(1, 2)") + "define: {half: {of: n, from: n / 2}}", Code.ARGUMENT_COUNT, "half", "`half` takes (n), but is given 2 arguments.", ""),
    # JMESPath.
    (with_rule("a: rw.id"), Code.UNKNOWN_NAME, "rw", "Unknown name `rw`.", "Did you mean `row`?"),
    (with_rule("a: zebra"), Code.UNKNOWN_NAME, "zebra", "Unknown name `zebra`.", "The names in scope are params, rows, output, row. A rule for a constant is written `{value: zebra}`."),
    (with_rule("a: one") + "define: {one: {value: 1}}", Code.UNKNOWN_NAME, "one", "Unknown name `one`.", "It is a definition, so call it: `one(...)`."),
    (with_rule("a: ''"), Code.EXPRESSION_SYNTAX, "''", "The expression is empty.", ""),
    (with_rule("a: row.n +"), Code.EXPRESSION_SYNTAX, "row.n", "The expression is incomplete.", ""),
    (with_rule("a: row."), Code.EXPRESSION_SYNTAX, "row.", "The expression is incomplete.", ""),
    (with_rule("a: row.a extra"), Code.EXPRESSION_SYNTAX, "extra", "Invalid JMESPath at `extra`: unexpected token.", ""),
    (with_rule("a: length(@)"), Code.EXPRESSION_SYNTAX, "@", "There is no current value here.", "Start the path with a name."),
    (with_rule("a: length(&row)"), Code.EXPRESSION_SYNTAX, "&", "`&` is allowed only before an argument such as the key of `sort_by`.", ""),
    (with_rule("a: row.l[::0]"), Code.EXPRESSION_SYNTAX, "row.l", "The step of a slice cannot be 0.", ""),
    (with_rule(f"a: {'(' * 2000}row{')' * 2000}"), Code.MAPPING_LIMIT, "(((", "The expression is nested too deeply.", ""),
    (with_rule("a: row.l[?ok == True]"), Code.EXPRESSION_AMBIGUOUS, "True", "`True` is not a JMESPath constant.", "Write `true`."),
    (with_rule("a: row.a == None"), Code.EXPRESSION_AMBIGUOUS, "None", "`None` is not a JMESPath constant.", "Write `null`."),
    (with_rule('a: row.l[?s == "pass"]'), Code.EXPRESSION_AMBIGUOUS, '"pass"', '"pass" in double quotes is a field, not a string.', "Write 'pass' for a string, or @.pass for a field."),
    (with_rule("a: row.l[?row == 'x']"), Code.EXPRESSION_AMBIGUOUS, "row", "This filter does not read the element: the name `row` shadows its field.", "Write @.row for the element's field."),
    # Templates.
    (with_rule('a: {template: "{% if %}"}'), Code.TEMPLATE_SYNTAX, "{% if", "Invalid template: Expected an expression, got 'end of statement block'", ""),
    (with_rule("a: {template: \"{% include 'x' %}\"}"), Code.TEMPLATE_UNSUPPORTED, '"{% include', "A template cannot use Jinja's Include.", TEMPLATE_HINT),
    (with_rule('a: {template: "{{ row.keys() }}"}'), Code.TEMPLATE_UNSUPPORTED, '"{{ row', "A template cannot call a method.", TEMPLATE_HINT),
    (with_rule('a: {template: "{% if row %}{% set x = 1 %}{% endif %}"}'), Code.TEMPLATE_UNSUPPORTED, "set", "`set` is not supported inside `if`.", "Use `a if test else b`."),
    (with_rule('a: {template: "{% for k, v in row %}{% endfor %}"}'), Code.TEMPLATE_UNSUPPORTED, "for k", "A template loop must have exactly one variable.", "Loop over `object | entries`, and use .key and .value."),
    (with_rule('a: {template: "{{ row.a | round(digits=1) }}"}'), Code.TEMPLATE_UNSUPPORTED, '"{{ row', "A template supports only positional arguments.", ""),
    (with_rule("a: {template: \"{{ row.a | default('x', true) }}\"}"), Code.ARGUMENT_COUNT, "default", "`default` takes one argument.", "To replace empty values too, write `a or b`."),
    # Sources.
    (with_source("note: x"), Code.MISSING_KEY, "rows", "The source `rows` must have exactly one of `files` and `folders`.", ""),
    (with_source("files: '{stem}.json'"), Code.PATTERN_INVALID, "'{stem}", "Invalid pattern: the capture name `stem` is reserved for a field of every file.", ""),
    (with_source("files: a, content: a..b"), Code.PATH_INVALID, "a..b", "`a..b` is not a valid path, such as `a.b[].c`.", ""),
    (with_formerly("old: {folders: b}"), Code.MIGRATION_INVALID, "old", "A legacy layout of this source can have only `files` and `note`.", ""),
    (with_formerly("new: {from: old, value: 1}"), Code.MIGRATION_INVALID, "new", "A `formerly` entry cannot have both `from` and `value`.", ""),
    (with_formerly("new: {from: 'l[].old'}"), Code.MIGRATION_INVALID, "'l[]", "A field cannot move into or out of a list.", 'Write both paths in full, as in `rows[].new: {from: "rows[].old"}`.'),
    (with_formerly("new: {transform: str}"), Code.MIGRATION_INVALID, "new", "This `formerly` entry would also change current records.", "Add `from` for a legacy path, `values` for legacy values, or a `when` that selects legacy records."),
    # Outputs and entry points.
    (with_output("format: csv, fields: {a: 1}"), Code.KEY_VALUE_INVALID, "csv", "A `csv` output must have exactly one field: the list of its rows, with `for`.", "Move the other fields into the rows, or use `json` or `yaml`."),
    (with_rule("a: length(output.items)"), Code.CIRCULAR_OUTPUT, "length", "The list `items` cannot read `output`, which is built from that list.", ""),
    (with_entry_point("class: {takes: {row: rows}, gives: out}"), Code.NAME_INVALID, "class", "`class` is not a valid name for a Python function or argument.", "Start with a-z, continue with a-z, digits and `_`, and avoid Python keywords."),
    (with_entry_point("f: {takes: {params: rows}, gives: out}"), Code.DUPLICATE_NAME, "params", "The function already has an argument `params`.", ""),
    (with_entry_point("f: {takes: {}, gives: out}"), Code.KEY_VALUE_INVALID, "{}", "`takes` must have at least one argument.", ""),
    (with_entry_point("f: {takes: {row: tasks}, gives: out}"), Code.UNKNOWN_NAME, "tasks", "The mapping has no source of records named `tasks`.", "Available: rows."),
]
# fmt: on


@pytest.mark.parametrize(
    ("text", "code", "span_start", "message", "hint"), GOLDEN_MESSAGES, ids=[case[3][:50] for case in GOLDEN_MESSAGES]
)
def test_golden_message(workspace, text, code, span_start, message, hint):
    (problem,) = collect_problems(lambda: workspace.load_mapping(text))
    assert (problem.code, problem.message, problem.hint) == (code, message, hint)
    assert text[problem.place.start :].startswith(span_start)


def test_one_pass_reports_all_errors_in_order(workspace):
    fields = "é: row.a || rw.a\né: row.b\nb: row.b\nb.c: row.c"
    problems = collect_problems(lambda: workspace.load_rows_mapping(fields))
    assert [(problem.code, problem.place.line, problem.place.column) for problem in problems] == [
        (Code.UNKNOWN_NAME, 10, 23),
        (Code.DUPLICATE_KEY, 11, 11),
        (Code.FIELD_OVERLAP, 13, 11),
    ]


def test_excerpt_underlines_span_after_non_ascii_text(workspace):
    error_text = get_error_text(lambda: workspace.load_rows_mapping("é: row.a || rw.a"))
    assert "     10 |           é: row.a || rw.a\n        |                       ^^\n" in error_text
