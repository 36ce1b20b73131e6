from mapengine.docs.markdown import escape_prose, render_code_block, render_table
from mapengine.docs.markup import format_code, format_link
from support.docs_reader import render_html
from support.docs_samples import render_markup_docs


def test_markup_in_mapping_and_input_is_escaped(workspace):
    html = render_html(render_markup_docs(workspace))
    assert [tag for tag in ("<b>", "<script", "<em>e", 'href="g', "<i>", "<u>", "<h1>h") if tag in html] == []
    field_table = html.partition("How</th>")[2].partition("</table>")[0]
    assert field_table.count("<td>") == 3 * 3
    assert "First &lt;b&gt;{0}&lt;/b&gt;\n``` ⟨rows.text⟩\n</code></pre>" in html


def test_escape_prose_keeps_code_spans_and_links():
    text = f"*a* {format_code('*b*')}\n{format_link('[c]', 'anchor')}"
    assert escape_prose(text) == r"\*a\* `*b*` [\[c\]](#anchor)"


def test_table_without_rows_is_omitted():
    assert render_table(["Heading"], []) == []


def test_code_fence_is_longer_than_backticks_in_text():
    assert render_code_block("a ```` b") == ["`````text", "a ```` b", "`````", ""]
