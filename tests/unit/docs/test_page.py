"""Tests the HTML page in Chromium."""

import os
import re
import shutil

import pytest
lazy from playwright.sync_api import sync_playwright

import mapengine
from support.docs_samples import load_quiz_mapping, render_markup_docs

PHONE_VIEWPORT = {"width": 360, "height": 700}
DESKTOP_VIEWPORT = {"width": 1280, "height": 800}


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not executable and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-background-networking"])


@pytest.fixture
def open_page(browser, workspace):
    """A function that opens HTML. The test fails on a script error or a network request."""
    script_errors = []
    request_urls = []

    def open_html(html, fragment="", **context_options):
        page = browser.new_context(offline=True, **context_options).new_page()
        page.on("pageerror", lambda error: script_errors.append(error))
        page.on("request", lambda request: request_urls.append(request.url))
        page.goto(workspace.write_file("page.html", html).as_uri() + fragment)
        return page

    yield open_html
    assert script_errors == []
    assert [url for url in request_urls if not url.startswith("file:")] == []


@pytest.fixture
def quiz_html(workspace):
    return load_quiz_mapping(workspace).docs(format="html")


def get_visible_buttons(page, selector):
    return page.locator(f"{selector} button:visible").all_inner_texts()


def is_in_viewport(locator):
    box = locator.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= locator.page.viewport_size["height"]


def test_sections_and_rows_match_markdown(open_page, workspace):
    mapping = load_quiz_mapping(workspace)
    page = open_page(mapping.docs(format="html"))
    markdown = mapping.docs()
    assert page.locator("h2").all_inner_texts() == re.findall(r"(?m)^## (.*)", markdown)
    assert page.locator("tr").count() == len(re.findall(r"(?m)^\| (?!---)", markdown))


@pytest.mark.parametrize("viewport", [PHONE_VIEWPORT, DESKTOP_VIEWPORT], ids=["phone", "desktop"])
def test_tracer_follows_field_in_both_directions(open_page, quiz_html, viewport):
    page = open_page(quiz_html, "#follow-a-field", viewport=viewport)
    assert get_visible_buttons(page, ".sources") == ["error", "points", "bar"]
    assert get_visible_buttons(page, ".targets") == ["results[].passed"]
    assert page.locator(".tracer path.decides").count() == 1
    assert all(map(is_in_viewport, page.locator(".side button:visible").all()))

    page.locator(".sources").get_by_role("button", name="points").click()
    expected_targets = {"results[].passed", "results[].grader_results[marker].score", "results[].metadata.quiz"}
    assert expected_targets <= set(get_visible_buttons(page, ".targets"))
    assert "is at least the parameter bar" in page.locator(".tracer .detail").inner_text()


def test_tracer_supports_keyboard_and_search(open_page, quiz_html):
    page = open_page(quiz_html)
    page.locator(".all").focus()
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert get_visible_buttons(page, ".sources") == ["points"]
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.closest('.targets') !== null")
    page.keyboard.press("Escape")
    assert "agent.model" in get_visible_buttons(page, ".sources")
    page.get_by_placeholder("Find a field").fill("remark")
    assert get_visible_buttons(page, ".sources") == ["remark"]


def test_example_links_input_and_output_values(open_page, quiz_html):
    page = open_page(quiz_html)
    assert page.locator(".before figcaption").all_inner_texts() == ["Answer", "Parameters"]
    page.locator(".after").get_by_role("button", name='"score"').click()
    assert page.locator(".before .linked").all_inner_texts() == ['"points": 8,', '"error": null,']
    page.locator(".before").get_by_role("button", name='"topic"').click()
    assert page.locator(".after .linked").all_inner_texts() == ['"topic": "cities"']


def test_rules_are_linkable_searchable_and_printable(open_page):
    page = open_page(mapengine.load("clawbench").docs(format="html"), "#results-passed")
    assert is_in_viewport(page.locator("tr:target"))
    element_ids = page.evaluate("[...document.querySelectorAll('[id]')].map(element => element.id)")
    link_targets = page.evaluate("[...document.links].map(link => link.hash.slice(1))")
    assert len(element_ids) == len(set(element_ids))
    assert set(link_targets) <= set(element_ids)
    assert page.evaluate("window.find('runner_error')")
    page.emulate_media(media="print")
    assert page.locator("tr[id]:visible").count() == page.locator("tr[id]").count() > 50


@pytest.mark.parametrize("name", ["clawbench", "lexbench"])
def test_page_fits_phone_in_both_color_schemes(open_page, name):
    html = mapengine.load(name).docs(format="html")
    background_colors = set()
    for color_scheme in ("light", "dark"):
        page = open_page(html, color_scheme=color_scheme, viewport=PHONE_VIEWPORT)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE_VIEWPORT["width"]
        background_colors.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(background_colors) == 2


def test_markup_in_mapping_and_input_is_escaped(open_page, workspace):
    page = open_page(render_markup_docs(workspace, format="html"))
    page.locator(".targets").get_by_role("button", name="items[].text").click()
    assert page.evaluate("window.ran") is None
    assert page.locator("main b, main u, main script").count() == 0
    assert "<b>d</b> </script>" in page.locator(".tracer .detail").inner_text()
