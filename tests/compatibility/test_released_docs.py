"""The docs of the mappings of 0.1.0, which use no `says` or `fold`."""

import re

import pytest

from support.docs_reader import get_section, parse_tables, render_html
from support.helpers import RELEASED, load_released_mapping


@pytest.fixture(scope="module", params=sorted(path.stem for path in (RELEASED / "mappings").glob("*.yaml")))
def mapping(request):
    return load_released_mapping(request.param)


@pytest.fixture(scope="module")
def markdown(mapping):
    return mapping.docs()


def render_plain_text(markdown):
    return re.sub(r"<[^>]+>|`", "", render_html(markdown)).strip()


def test_every_note_is_shown(mapping, markdown):
    text = render_plain_text(markdown)
    assert [rule.note for rule in mapping._spec.rules if render_plain_text(rule.note) not in text] == []


def test_links_match_anchors(markdown):
    assert set(re.findall(r"\]\(#([\w-]+)\)", markdown)) == set(re.findall(r'<a name="([\w-]+)">', markdown))


def test_template_syntax_appears_only_in_examples(markdown):
    assert "{{" not in re.sub(r'(?s)```jsonc.*?```|`[\[{"][^`]*`', "", markdown)


def test_field_tables_have_at_most_25_rows(markdown):
    tables = parse_tables(get_section(markdown, "Where each field goes"))
    assert sum(len(rows) for _, *rows in tables) <= 25
