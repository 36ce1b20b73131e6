"""Grouped and deduplicated rows, and the totals that check a document."""

import pytest

from mapengine.runtime.codes import Code
from support.helpers import collect_problems

GROUPED_MAPPING = """
    mapengine: 1
    params: {floor: {default: 0}}
    sources: {sales: {files: "{shop}/sales.jsonl"}}
    tables:
      shops:
        for: {sale: sales}
        skip: [{when: sale.amount < params.floor, reason: Too small.}]
        let: {shop: file(sale).shop}
        group: {by: shop, into: shop_sales}
    outputs:
      out:
        for: shops
        name: shop
        fields:
          sum: sum(output.sales[].amount)
          sales: {for: shop_sales, fields: {amount: sale.amount}}
        totals:
          count: {source: "shop_sales[0].sale.total", ours: length(output.sales)}
"""
CONDITIONAL_TOTALS = """
    totals:
      plain: {when: "rows[0].total", source: "rows[0].total", ours: length(output.items)}
      custom: {when: "rows[0].total", source: "rows[0].total", ours: length(output.items), otherwise: No count is given.}
"""


@pytest.fixture
def grouped_mapping(workspace):
    workspace.write_file("a/sales.jsonl", [{"amount": 1, "total": 2}, {"amount": 5, "total": 2}])
    workspace.write_file("b/sales.jsonl", [{"amount": 7, "total": 1}])
    return workspace.load_mapping(GROUPED_MAPPING)


def test_each_group_becomes_document(workspace, grouped_mapping):
    assert grouped_mapping.apply(workspace.path).documents == {
        "a.json": {"sum": 6, "sales": [{"amount": 1}, {"amount": 5}]},
        "b.json": {"sum": 7, "sales": [{"amount": 7}]},
    }


def test_mismatched_total_fails(workspace, grouped_mapping):
    (problem,) = collect_problems(lambda: grouped_mapping.apply(workspace.path, params={"floor": "2"}))
    assert (problem.rule, problem.value) == ("totals.count", "2 in the source, 1 in a.json")


@pytest.mark.parametrize(
    ("params", "expected_code"), [({"floor": "low"}, Code.PARAMETER_TYPE), ({"flor": 1}, Code.UNKNOWN_PARAMETER)]
)
def test_invalid_parameter_is_rejected(workspace, grouped_mapping, params, expected_code):
    (problem,) = collect_problems(lambda: grouped_mapping.apply(workspace.path, params=params))
    assert problem.code == expected_code
    assert "`floor`" in str(problem)


def test_unchecked_total_has_reason(workspace):
    mapping = workspace.load_mapping(workspace.load_rows_mapping("id: row.id").text + CONDITIONAL_TOTALS)
    (document,) = mapping.apply(workspace.write_file("rows.jsonl", [{"id": 1}])).report.documents
    reasons = {total.name: total.reason for total in document.not_compared}
    assert "`rows[0].total`" in reasons["plain"]
    assert reasons["custom"] == "No count is given."
    output = workspace.run_command("apply", "m.yaml", "rows.jsonl").stdout
    assert reasons["plain"] in output
    assert reasons["custom"] in output


def test_distinct_counts_copies_and_conflicts_separately(workspace):
    text = workspace.load_rows_mapping("id: row.id").text.replace(
        "{row: rows}", "{row: rows}\n        distinct: row.id"
    )
    rows = workspace.write_file("rows.jsonl", [{"id": 1, "n": n} for n in (1, 1, 2, 3)])
    conflicts, copies = workspace.load_mapping(text).apply(rows).report.skipped
    assert (conflicts.count, copies.count) == (2, 1)
    assert "`row.id`" in conflicts.reason
    assert "`row.id`" not in copies.reason
