import pytest

from mapengine.analysis.coverage import FieldTreatment
from mapengine.analysis.field_usage import FieldUsage
from mapengine.runtime.paths import parse_path
from support.analysis import analyze_fields


def analyze_usage(fields, **options):
    dataflow = analyze_fields(fields, **options)
    return FieldUsage(dataflow, dataflow.spec.sources["rows"], verdict_rules=set(), open_rules=set())


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("row.a", True),
        ("{when: row.a, from: row.a}", True),
        ("{from: row.a, transform: [non_empty, redact]}", True),
        ("{from: row.a, transform: lower}", False),
        ("{from: row.a, values: {old: new}}", False),
        ("row.a.b", False),
    ],
)
def test_is_only_copied(rule, expected):
    assert analyze_usage(f"x: {rule}").is_only_copied(("a",)) is expected


@pytest.mark.parametrize(
    ("pattern", "path", "is_variable", "has_variable_value"),
    [
        ("a.b", "a.b.c", True, True),
        ("a.*", "a.b", True, False),
        ("a.*", "a", False, False),
        ("*_counts", "a[].error_counts", True, True),
        ("a[].b", "a[].b", True, True),
    ],
)
def test_varies_pattern(pattern, path, is_variable, has_variable_value):
    usage = analyze_usage("x: row.a", source_keys=f'varies: ["{pattern}"]')
    assert (usage.is_variable(parse_path(path)), usage.has_variable_value(parse_path(path))) == (
        is_variable,
        has_variable_value,
    )


def test_ignored_wildcard_makes_unread_paths_private():
    usage = analyze_usage("x: row.a", source_keys='ignore: {"*": Unused.}')
    assert (usage.is_private(("a",)), usage.is_private(("b",))) == (False, True)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("a", FieldTreatment.MAPPED),
        ("a.nested", FieldTreatment.MAPPED),
        ("b.other", FieldTreatment.KEPT),
        ("b.key", FieldTreatment.IGNORED),
        ("c", FieldTreatment.DROPPED),
    ],
)
def test_coverage_classifies_path(path, expected):
    usage = analyze_usage("x: row.a\ny: {rest: row.b}", source_keys="ignore: {b.key: Secret.}")
    assert usage.coverage.classify_path(parse_path(path)) is expected
