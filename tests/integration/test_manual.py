"""The manual's examples run and show their current output, and its links resolve."""

import re
import runpy

import pytest

from support.helpers import MAPPING_NAMES, ROOT

MANUAL = runpy.run_path(str(ROOT / "docs/update_manual.py"))


@pytest.mark.parametrize("page", MANUAL["PAGES"], ids=lambda page: page.name)
def test_page_is_up_to_date(page):
    text = page.read_text("utf-8")
    assert MANUAL["update_page"](text) == text


def test_relative_links_resolve():
    linked_paths = [
        page.parent / link
        for page in MANUAL["PAGES"]
        for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text("utf-8"))
    ]
    assert [path for path in linked_paths if not path.exists()] == []
    assert {ROOT / f"docs/mappings/{name}.md" for name in MAPPING_NAMES} <= set(linked_paths)
