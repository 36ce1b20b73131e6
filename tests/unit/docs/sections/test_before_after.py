import pytest

from support.docs_samples import load_quiz_mapping


@pytest.mark.parametrize("docs_format", ["markdown", "html"])
def test_ignored_value_is_shown_only_if_output_has_it(workspace, docs_format):
    docs = load_quiz_mapping(workspace).docs(format=docs_format)
    assert "Paris" in docs
    assert [value for value in ("whispered", "crumbs", "backroom", "someone") if value in docs] == []
