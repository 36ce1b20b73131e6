from support.docs_reader import find_rule_text, get_section, get_summary, parse_tables
from support.docs_samples import load_quiz_mapping


def parse_field_rows(markdown):
    _, *rows = parse_tables(get_section(markdown, "Where each field goes"))[0]
    return rows


def test_says_replaces_rule_only_in_summary(workspace):
    markdown = load_quiz_mapping(workspace, ("tidy(answer.id)\n", "{from: tidy(answer.id), says: Tidied}\n")).docs()
    assert ["`id`", "result `test_case_id`", "Tidied."] in parse_field_rows(markdown)
    assert find_rule_text(markdown, "results[].test_case_id") == "[Tidy](#t-tidy) for `Answer.id`."


def test_folded_field_appears_only_in_reference(workspace):
    markdown = load_quiz_mapping(workspace, ("{rest: answer}", "{rest: answer, fold: true}")).docs()
    assert "metadata.quiz" not in get_summary(markdown)
    assert find_rule_text(markdown, "results[].metadata.quiz") == "The rest of `Answer`."


def test_unfolded_field_survives_row_limit(workspace):
    fields = "".join(f"f{number}: row.f{number} + 1\n" for number in range(40))
    rows = parse_field_rows(workspace.load_rows_mapping(fields + "last: {from: row.z, fold: false}").docs())
    assert len(rows) == 25
    assert rows[-1][0] == "`z`"


def test_source_field_is_traced_through_built_object(workspace):
    mapping = workspace.load_rows_mapping("a: {let: {pair: '{left: row.x, right: row.y}'}, from: pair.left.inner}")
    assert parse_field_rows(mapping.docs())[0][0] == "`x.inner`"
